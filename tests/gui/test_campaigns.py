from contextlib import closing

from companion.storage.campaign import Campaign


def new_campaign(user, name):
    user.menu("File", "New campaign")
    user.answer("Name", name)


def test_a_new_campaign_starts_empty_whatever_its_name(party, cli):
    party.click("Roll")
    new_campaign(party, "One/shot?")
    assert party.window.windowTitle().startswith("One/shot?")
    assert party.log == cli("characters", "--json") == []


def test_a_renamed_campaign_is_among_the_recent_ones(party, cli):
    party.click("Roll")
    party.menu("File", "Rename campaign")
    party.answer("Name", "Fridays")
    new_campaign(party, "Mondays")
    party.menu("File", "Recent campaigns", "Fridays")
    assert len(party.log) == len(cli("history", "--json")) == 1


def test_characters_are_handed_to_another_campaign_once(party, cli, save_as, open_files):
    handed, sheets = save_as("party.json"), cli("characters", "--json")
    party.menu("File", "Export characters")
    party.finish_job()
    new_campaign(party, "Mondays")
    open_files(handed)
    for words in ("2 characters added", "2 already here"):
        party.menu("File", "Import files")
        party.finish_job()
        assert words in party.reads()
        party.click("Close")
    assert cli("characters", "--json") == sheets
    assert party.all("Zoë")


def test_a_copy_of_an_open_campaign_is_one_file_with_its_latest_roll(party, save_as, open_files):
    party.click("Roll")
    log, copy = party.log, save_as("copy").with_suffix(".sqlite")
    party.menu("File", "Save a copy")
    party.finish_job()
    assert list(copy.parent.glob("*copy*")) == [copy]
    open_files(copy)
    party.menu("File", "Open campaign")
    assert (party.window.context.campaign.stored.path, party.log) == (copy, log)


def test_a_copy_never_takes_the_place_of_the_open_campaign(gm, save_as):
    gm.click("Roll")
    save_as(gm.window.context.campaign.stored.path)
    gm.menu("File", "Save a copy")
    gm.wait(lambda: "is a campaign that is open" in gm.reads())


def test_a_campaign_in_a_synced_folder_is_warned_of(gm, tmp_path, open_files):
    with closing(Campaign(tmp_path / "Dropbox" / "ours.sqlite", create=True)) as campaign:
        campaign.rename("Ours")
    open_files(campaign.path)
    gm.menu("File", "Open campaign")
    assert "seems to be on Dropbox" in gm.reads()


def test_a_hundred_rolls_later_a_restart_finds_everything_as_it_was(party, cli):
    party.menu("View", "Rolls with motion")
    for turn in range(100):
        party.press(*[("2", "Ctrl+1"), ("2", "Ctrl+2"), ("3", "Ctrl+3"), ("1", "S")][turn % 4], "Ctrl+R")
    party.press("2", "Ctrl+1", "E", "Ctrl+R", "V", "B", "Ctrl+=")

    def state():
        size = party.find("Roll").font().pixelSize()
        return (
            party.log[:40],
            party.formula,
            party.result,
            party.find("Hammer").isChecked(),
            size,
            cli("characters", "--json"),
        )

    before = state()
    party.restart()
    assert state() == before
    assert before[4] > 21
    view = party.find("History")
    for _ in range(4):
        view.scrollToBottom()
        party.settle()
    assert len(party.log) == len(cli("history", "--json", "--secrets")) == 101
