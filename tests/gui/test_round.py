"""“Down this round” in the list of moves, on its tile, in its dialog and on the player display."""

import pytest
from msgspec.structs import replace

from tests.gameplay.fight import listed_roll
from tests.gameplay.test_round_odds import trio
from tests.statblocks import write

WITH_BOTH = "down this round, with Ilse and Wren ▾"


@pytest.fixture
def fight(gm, cli, tmp_path):
    characters = trio()
    characters[0]["rolls"].append(listed_roll("Tap", "1 damage"))
    characters[2]["rolls"].append(listed_roll("Poke", "2 damage"))
    characters[3]["rolls"].append(listed_roll("Maul", "5 damage", "5 damage", "30 damage"))
    gm.choose("Rules", "Draw Steel")
    cli("import", write(tmp_path / "fight.json", characters))
    gm.wait(lambda: bool(gm.all("Korva")))
    gm.click("Korva", "Hammer", "Target Warden")
    assert gm.all("This round") == []
    gm.click("Start a fight")
    return gm


def test_the_list_and_the_tile_give_the_chance_and_follow_an_edge(fight):
    assert fight.figures[WITH_BOTH] == "82.4%"
    assert "down this round 82.4%" in fight.worth("Hammer")
    assert "down this round 2.8%" in fight.worth("Tap")
    fight.click("Edge")
    assert fight.figures[WITH_BOTH] == "89.4%"


def test_the_dialog_lists_nobody_once_the_last_ally_cannot_follow_up(fight):
    fight.click("This round")
    campaign = fight.window.context.campaign
    for name in ("Ilse", "Wren"):
        assert fight.all(f"{name}’s move")
        ally = campaign.table.character_named(name)
        campaign.edit(lambda editor, ally=ally: editor.update_characters("delete", [ally.id], removed))
        fight.wait(lambda name=name: not fight.all(f"{name}’s move"))


def removed(character):
    return replace(character, removed=True)


def test_the_gm_can_leave_someone_out_or_choose_their_move_for_this_round_only(fight):
    fight.click("This round", "Ilse")
    assert "Warden is down by the end of the round 10.1% of the time." in fight.reads()
    fight.click("Ilse")
    fight.choose("Wren’s move", "Poke · 2 damage")
    fight.click("Close")
    assert fight.figures[WITH_BOTH] == "3.6%"
    fight.menu("Table", "Start round 2")
    assert fight.figures[WITH_BOTH] == "82.4%"


def test_the_dialog_keeps_its_size_and_shows_everyone(table):
    table.click("Start a fight", "Korva", "Target Jade Ogre", "This round")
    before = table.front().geometry(), table.find("Tam’s move").currentText()
    table.click("Tam")
    assert (table.front().geometry(), table.find("Tam’s move").currentText()) == before
    assert not table.find("Wren’s move").visibleRegion().isEmpty()


def test_the_tile_stays_beside_a_result_with_larger_text(fight):
    fight.press("Ctrl+=", "Ctrl+=")
    fight.click("Roll")
    assert fight.all("This round")


def test_a_roller_who_has_acted_is_said_to_roll_again(fight):
    fight.click("Start Korva’s turn", "End Korva’s turn")
    assert "down this round, with another roll by Korva, Ilse and Wren ▾" in fight.figures


def test_the_gms_choices_do_not_come_back_in_the_next_fight(fight):
    fight.click("This round", "Ilse", "Close", "Round 1")
    fight.pick("End the fight")
    fight.click("Start a fight")
    assert fight.figures[WITH_BOTH] == "82.4%"


def test_a_foe_has_it_against_a_hero(fight):
    fight.click("Warden", "Maul", "Target Ilse")
    assert fight.figures["down this round, with nobody else ▾"] == "21%"
    assert "drops it" not in fight.figures


def test_the_player_display_has_it_only_where_foes_numbers_are_shown(fight):
    fight.menu("View", "Player display")
    assert "this round" not in fight.reads(fight.window.display)
    fight.menu("File", "Campaign settings")
    fight.click("Players see the foes’ numbers", "Save")
    assert "82.4% down this round, with Ilse and Wren" in fight.reads(fight.window.display)
