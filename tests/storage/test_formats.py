"""Each folder in campaigns/ was made by the version that first wrote its format, with what that version printed."""

import json
import shutil
import sqlite3
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import pytest

import companion
from companion.engine.roll import ACTOR
from companion.errors import UnusableCampaignError
from companion.exchange.character_file import listed_characters
from companion.gameplay.odds.stored_odds import store_all_owed_odds
from companion.gameplay.rolls.rerolling import reroll_offers
from companion.launch import main
from companion.storage import migrations
from companion.storage.backups import backups_of
from companion.storage.campaign import Campaign
from tests.gameplay.table import Laptop

FIXTURES = Path(__file__).parent / "campaigns"


@pytest.fixture
def path(folder):
    return folder / "campaigns" / "My campaign.sqlite"


def install(name, path):
    """Returns what is expected of it."""
    path.parent.mkdir(parents=True)
    shutil.copy(FIXTURES / name / "campaign.sqlite", path)
    for settings in (FIXTURES / name).glob("settings.json"):
        shutil.copy(settings, path.parent.parent)
    return json.loads((FIXTURES / name / "expected.json").read_text("utf-8"))


def query(path, sql):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(sql).fetchall()


def old_keys(printed, expected):
    """Later releases may add keys, but may not drop or change one."""
    return [
        {key: old_keys(new[key], old[key]) if key == "rolls" else new[key] for key in old}
        for new, old in zip(printed, expected, strict=True)
    ]


@pytest.fixture
def upgraded(path, folder):
    install("format-1-party", path)
    laptop = Laptop(folder)
    yield laptop
    laptop.close()


def test_every_format_has_a_fixture():
    assert all((FIXTURES / f"format-{version}").is_dir() for version in range(1, len(migrations.MIGRATIONS) + 1))


@pytest.mark.parametrize("name", sorted(each.name for each in FIXTURES.iterdir()))
def test_a_campaign_of_each_format_opens_whole(cli, path, name):
    expected = install(name, path)
    assert old_keys(cli("history", "--json", "--secrets"), expected["history"]) == expected["history"]
    assert old_keys(cli("characters", "--json"), expected["characters"]) == expected["characters"]
    assert cli("roll", "kung-fu", "--json")["id"] == len(expected["history"]) + 1


def test_every_saved_roll_of_format_1_has_the_odds_that_it_had(cli, path):
    rolls = [(each["name"], roll) for each in install("format-1-party", path)["characters"] for roll in each["rolls"]]
    for who, roll in rolls:
        if not roll["system"].startswith("homebrew:"):
            printed = cli("odds", roll["system"], "--who", who, "--move", roll["name"], "--json")["outcomes"]
            odds = {each["id"]: Fraction(each["probability"]) for each in printed}
            assert odds == companion.odds(roll["system"], **roll["setup"]), roll["name"]


def test_the_remembered_edition_becomes_the_house_rule(upgraded):
    assert upgraded.session.table.house_rules("power-roll") == {"edition": "released"}


def test_who_is_at_the_table_and_open_to_phones_comes_through(upgraded):
    table = upgraded.session.table
    assert [each.name for each in table.characters_at_table.values()] == ["GM", "Korva", "Mei", "Bo", "Mud Imp"]
    assert [each.name for each in table.characters_open_to_phones.values()] == ["Korva"]
    assert [each.name for each in table.not_deleted if each.foe] == ["Mud Imp", "Bog Hag"]


def test_a_power_level_that_every_trait_shares_moves_to_the_sheet(upgraded):
    assert upgraded.character("Mei").stats == {"kung-fu": {"power_level": 2, "champion": True}}
    assert upgraded.character("Bo").stats == {}


def test_the_unsaved_setups_of_settings_version_1_come_through(upgraded):
    assert (upgraded.shown.character.name, upgraded.shown.heading) == ("Korva", "Sneak, heroic")
    upgraded.choose(lambda now: now.with_game("power-roll"))
    assert (upgraded.shown.heading, upgraded.formula) == ("Hammer", "2d10 + 5")
    upgraded.choose(lambda now: now.with_character(1).with_game("dice"))
    assert upgraded.shown.setup["expression"] == "4d6kh3"


def test_only_the_actor_may_reroll_a_contest_of_format_1(upgraded):
    duel = next(
        entry
        for _, batch in upgraded.session.campaign.history.batches()
        for entry in batch
        if entry.move_name == "Duel"
    )
    assert [offer.side for offer in reroll_offers(duel, upgraded.session.table)] == [ACTOR]


def test_migrating_leaves_every_stored_roll_as_it_is(cli, path):
    install("format-1-party", path)
    questions = "SELECT * FROM rolls", "SELECT sql FROM sqlite_master WHERE name = 'rolls'"
    before = [query(path, sql) for sql in questions]
    cli("history")
    assert [query(path, sql) for sql in questions] == before


def test_a_backup_of_the_old_format_is_made_first(cli, path):
    install("format-1-party", path)
    sheets = query(path, "SELECT * FROM characters")
    cli("history")
    (backup,) = [each for each in backups_of(path) if "format 1" in each.name]
    assert (query(backup, "PRAGMA user_version"), query(backup, "SELECT * FROM characters")) == ([(1,)], sheets)


def test_a_migration_that_fails_changes_nothing(path, capsys):
    install("format-1-party", path)
    query(path, "UPDATE characters SET sheet = '{\"rolls\": 3' WHERE id = 4")
    before = query(path, "SELECT * FROM sqlite_master"), query(path, "SELECT * FROM characters")
    assert main(["history"]) == 1
    assert "damaged" in capsys.readouterr().err
    assert (query(path, "SELECT * FROM sqlite_master"), query(path, "SELECT * FROM characters")) == before


def test_an_open_connection_stops_writing_once_a_newer_version_has_migrated_the_file(path):
    with closing(Campaign(path, create=True)) as campaign:
        campaign.rename("Fridays")
        query(path, "PRAGMA user_version = 99")
        with pytest.raises(UnusableCampaignError, match="newer version"):
            campaign.rename("Mondays")
    assert query(path, "SELECT name FROM campaign") == [("Fridays",)]


def test_what_changes_every_turn_is_stored_apart_from_the_sheet(upgraded, path):
    sheets, korva = query(path, "SELECT * FROM characters"), upgraded.character("Korva")
    upgraded.edit(
        lambda editor: editor.edit_character("wound", korva, korva.with_stat("power-roll", "stamina", 5, tracker=True))
    )
    assert query(path, "SELECT * FROM characters") == sheets
    assert upgraded.character("Korva").stats_in("power-roll") == {"stamina": 5}


def test_odds_that_format_1_left_out_are_made_good(path):
    install("format-1", path)
    ((roll_id, chances),) = query(
        path, "SELECT id, json_extract(versions, '$[#-1].chances') FROM rolls WHERE system = 'kung-fu' LIMIT 1"
    )
    query(path, f"UPDATE rolls SET versions = json_remove(versions, '$[#-1].chances') WHERE id = {roll_id}")
    with closing(Campaign(path)) as campaign:
        assert len(list(store_all_owed_odds(campaign))) == 1
        made_good = campaign.late_odds.chances_of(campaign.history.entry(roll_id, secrets=True))
    assert [each.chance for each in made_good] == [each[-1] for each in json.loads(chances)]


@pytest.mark.parametrize("version", [2, 3])
def test_a_character_file_of_each_version_is_read_whole(cli, version):
    file = Path(__file__).with_name("files") / f"characters-{version}.json"
    cli("import", file)
    expected = json.loads(file.read_text("utf-8"))["characters"]
    assert old_keys(cli("characters", "--json"), expected) == expected


def test_a_homebrew_of_version_2_keeps_its_odds(cli):
    file = Path(__file__).with_name("files") / "homebrew-2.toml"
    expected = json.loads(file.with_suffix(".json").read_text("utf-8"))
    assert old_keys([cli("odds", file, "--json")], [expected]) == [expected]


def test_a_conversion_that_keeps_failing_keeps_one_backup(path, capsys):
    install("format-2", path)
    ((sound,),) = query(path, "SELECT sheet FROM characters WHERE id = 4")
    query(path, "UPDATE characters SET sheet = '{' WHERE id = 4")
    assert [main(["roll", "d6"]) for _ in range(3)] == [1, 1, 1]
    assert len(backups_of(path)) == 1
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE characters SET sheet = ? WHERE id = 4", (sound,))
    assert main(["history"]) == 0
    assert [each.stem.split(" ", 2)[2] for each in backups_of(path) if "format" in each.name] == ["format 2"]


def test_a_failed_conversion_spares_the_backup_of_an_earlier_one(path, cli):
    install("format-2", path)
    cli("history")
    shutil.copy(FIXTURES / "format-2" / "campaign.sqlite", path)
    query(path, "UPDATE characters SET sheet = '{' WHERE id = 4")
    assert [main(["history"]) for _ in range(2)] == [1, 1]
    assert len([each for each in backups_of(path) if "format 2" in each.name]) == 2


@pytest.fixture
def mid_fight(path, folder):
    """A campaign that format 2 left in the middle of a fight, with things to undo and to redo."""
    expected = install("format-2-fight", path)
    with closing(Laptop(folder)) as laptop:
        laptop.expected = expected
        yield laptop


def table_as_listed(laptop):
    laptop.session.refresh()
    sheets = [each.get("stats") for each in listed_characters(laptop.session.table.characters.values(), {})]
    return with_stamina_spelt_out([sheets, laptop.tokens])


def with_stamina_spelt_out(table):
    for stats in filter(None, table[0]):
        if "max_stamina" in stats["power-roll"]:
            stats["power-roll"].setdefault("stamina", stats["power-roll"]["max_stamina"])
    return table


def entry(laptop, roll_id):
    return laptop.session.campaign.history.entry(roll_id)


def test_a_roll_that_was_applied_in_format_2_still_shows_so(mid_fight):
    assert [bool(entry(mid_fight, n).apply_record) for n in range(1, 9)] == mid_fight.expected["applied"]
    assert mid_fight.view(entry(mid_fight, 1)).changes == ("Ogre: 40 → 30, frightened",)
    assert entry(mid_fight, 4).changed_since_applied


def test_each_undo_and_redo_of_format_2_gives_the_table_that_it_gave(mid_fight):
    tables = [with_stamina_spelt_out(table) for table in mid_fight.expected["undoing"]]
    mid_fight.redo()
    for expected in tables:
        assert table_as_listed(mid_fight) == expected
        mid_fight.undo()
    for expected in reversed(tables):
        mid_fight.redo()
        assert table_as_listed(mid_fight) == expected


def test_rolls_of_format_2_are_corrected_by_replay(mid_fight):
    mid_fight.take_back(entry(mid_fight, 1))
    assert mid_fight.state() == "40 of 40 · frightened"
    mid_fight.correct(entry(mid_fight, 4))
    assert mid_fight.state("Korva") == "30 of 30"


def test_voiding_a_reroll_of_format_2_gives_it_back(mid_fight):
    mid_fight.void(entry(mid_fight, 6))
    mid_fight.void(entry(mid_fight, 8))
    assert (mid_fight.tokens, mid_fight.state("Korva", "runepunk")) == (3, "1 re-roll")


def test_a_move_called_escape_grab_in_format_2_still_escapes(mid_fight):
    assert {
        move.name: move.escaped_condition for move in mid_fight.character("Tam").moves if "Escape" in move.name
    } == {
        "Escape Grab": "grabbed",
        "Escape Grab and Strike": "",
    }


def test_a_second_throw_and_a_rounds_plan_of_format_3_are_read_whole(path, folder):
    install("format-3", path)
    laptop = Laptop(folder)
    pushed = laptop.session.campaign.history.newest("homebrew:year-zero")
    assert (pushed.roll.faces, pushed.roll.thrown_again) == ((1, 3, 4, 6, 2), ("/Base d6/1", "/Base d6/2"))
    assert laptop.session.table.options.round_plan.move_ids == {3: 1}
    laptop.close()


def test_the_ledger_of_format_3_is_read_whole(cli, path):
    expected = install("format-3", path)["events"]
    assert old_keys([each for each in cli("history", "--json", "--events") if "event" in each], expected) == expected
