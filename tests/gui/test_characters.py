"""Characters, their moves and the sheet editor."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from tests.gui.user import User


@pytest.fixture
def other(party, qtbot, folder):
    """A second window on the same campaign."""
    user = User(qtbot, folder)
    yield user
    user.quit()


def names(cli):
    return [(sheet["name"], [roll["name"] for roll in sheet["rolls"]]) for sheet in cli("characters", "--json")]


def type_through(user, *texts):
    """Types each text into whichever field has the keyboard, and presses Enter after it."""
    for text in texts:
        QTest.keyClicks(user.front().focusWidget(), text)
        user.press("Return")


def test_a_hero_with_five_characteristics_and_six_abilities_is_typed_into_one_dialog(gm, cli):
    gm.press("Ctrl+N")
    type_through(gm, "Korva", "2", "+1", "0", "-1", "1", "30", "", "", "Climb, Track", "Fire 5, all: 1", "")
    for number, uses in enumerate(["M", "A", "M, A", "reason", "I", "P"], 1):
        assert len(gm.window.findChildren(QDialog)) == 1
        type_through(gm, f"Ability {number}", uses, "melee, strike", "3 damage", "6 damage", "9 damage; push 2")
    gm.press("Return")
    (korva,) = cli("characters", "--json")
    scores = {"might": 2, "agility": 1, "reason": 0, "intuition": -1, "presence": 1}
    assert korva["stats"] == {
        "power-roll": scores | {"max_stamina": 30, "skills": ["Climb", "Track"], "immunities": {"fire": 5, "all": 1}}
    }
    assert korva["rolls"][0]["keywords"] == ["melee", "strike"]
    assert [roll["setup"].get("characteristic", 0) for roll in korva["rolls"]] == [2, 1, 2, 0, -1, 1]
    assert gm.worth("Ability 1") == "Ability 1: +2, 5.6 damage, tier 3 21%."


def test_a_mistake_in_the_sheet_is_named_and_nothing_typed_is_lost(gm):
    gm.press("Ctrl+N")
    gm.type("Name", "Korva")
    gm.type("Move 1: Name", "Hammer")
    gm.type("Move 1: Uses", "luck")
    gm.click("Save")
    assert "Hammer: it cannot use 'luck'" in gm.reads()
    assert gm.find("Move 1: Uses").hasFocus()
    gm.press("Escape")
    assert "press Cancel to drop them" in gm.reads()
    gm.type("Move 1: Uses", "M")
    gm.type("Might", "two")
    gm.click("Save")
    assert "Might must be a whole number" in gm.reads()
    gm.type("Might", "2")
    gm.press("Ctrl+Return")
    assert gm.formula == "2d10 + 2"


def test_raising_might_or_power_level_is_one_edit(table):
    table.click("Korva", "Edit the sheet")
    table.type("Might", 4)
    table.click("Save")
    assert [table.worth(move).split()[2] for move in ("Hammer blow", "Thrown axe")] == ["+4,", "+4,"]
    table.press("Ctrl+3")
    table.click("Target Warden", "Edit the sheet")
    table.type("Power Level", 3)
    table.click("Save", "Crane style")
    assert table.formula == "3d12 against Warden"


def test_saving_a_sheet_unchanged_changes_nothing(table, cli):
    before = cli("characters", "--json")
    for tab in "1234":
        table.press(f"Ctrl+{tab}", "2", "Ctrl+E", "Ctrl+Return")
    table.press("Ctrl+Z")
    assert "You undid “the import”" in table.reads()
    table.click("Redo")
    assert cli("characters", "--json") == before


def test_the_sheet_reorders_and_deletes_moves(table, cli):
    table.click("Warden", "Edit the sheet", "Move 2: Move up", "Move 3: Delete", "Save")
    assert dict(names(cli))["Warden"][:4] == ["Shield rush", "Hammer blow", "Thrown axe", "Rune hacking"]


def test_the_blank_move_stays_last_in_the_sheet(table):
    table.click("Warden", "Edit the sheet", "Move 4: Move down", "Move 5: Move up")
    tops = [table.find(f"Move {number}: Move up").mapTo(table.front(), QPoint()).y() for number in (3, 4, 5)]
    assert (tops, table.all("Move 6: Move up")) == (sorted(tops), [])


def test_who_and_what_take_two_keys(party, cli):
    party.press("2", "Alt+1")
    assert party.formula == "2d10 + 2"
    party.press("3", "Alt+1")
    assert party.formula == "2d12 vs 2d8"
    party.press("2", "Alt+2", "Ctrl+R")
    assert party.log[0].startswith("Korva · Sneak")
    assert cli("characters", "--json")[0]["rolls"][0] == {
        "name": "Hammer",
        "system": "power-roll",
        "setup": {"characteristic": 2},
    }


def test_the_gm_rolling_leaves_a_players_modifiers(party):
    party.press("Ctrl+1")
    party.click("Korva", "Edge", "GM", "Bane", "Roll", "Korva")
    assert party.formula == "2d10 + 4"


def test_renaming_reordering_and_deleting_can_all_be_undone_and_redone(party, cli):
    start = names(cli)
    party.press("2", "Alt+2", "Ctrl+R")
    party.menu("Characters", "This skill", "Rename")
    party.answer("Name", "Creep")
    party.menu("Characters", "Move down")
    party.right_click("Korva")
    party.pick("Rename")
    party.answer("Name", "zoë")
    assert "already a character" in party.reads()
    party.answer("Name", "R&D <b>")
    assert names(cli) == [("Zoë", ["Kick"]), ("R&D <b>", ["Hammer", "Creep"])]
    party.right_click("Creep")
    party.pick("Delete")
    party.menu("Characters", "Delete")
    assert names(cli) == [("Zoë", ["Kick"])]
    assert "Korva" in party.log[0]
    party.click("Undo")
    party.press(*["Ctrl+Z"] * 4)
    assert names(cli) == start
    party.press("Ctrl+Shift+Z")
    assert names(cli)[0] == ("Korva", ["Hammer", "Creep"])


def test_an_offer_to_undo_goes_when_something_else_is_changed(party):
    party.menu("Characters", "Delete")
    party.add_character("Tam")
    assert not party.all("Undo")


def test_a_move_updated_and_undone_rolls_its_old_number(party, cli):
    party.press("2", "Alt+1")
    party.click("Bonus: more", "Bonus: more")
    party.menu("Characters", "This move", "Keep these modifiers")
    assert (party.formula, party.find("Bonus").text()) == ("2d10 + 4", "0")
    party.press("Ctrl+Z", "Ctrl+R")
    assert cli("history", "--json")[0]["setup"]["bonus"] == 0


def test_a_second_window_rolls_a_move_as_it_now_is(party, other, cli):
    other.press("2", "Alt+1")
    party.press("2", "Alt+1", "Ctrl+E")
    party.type("Move 1: Bonus", 2)
    party.click("Save")
    other.wait(lambda: other.formula == "2d10 + 4")
    other.click("Roll")
    assert cli("history", "--json")[0]["setup"]["bonus"] == 2


def test_a_move_can_be_saved_with_its_difficulty_or_without(party):
    party.press("2", "Alt+2")
    party.choose("Difficulty", "Hard -3")
    party.save_roll("Creep")
    party.click("Save this roll", "Save the difficulty or the opponent too")
    party.answer("Name", "Vault")
    party.choose("Difficulty", "Easy +5")
    party.click("Creep")
    assert party.find("Difficulty").currentText() == "Easy +5"
    party.click("Vault")
    assert party.find("Difficulty").currentText() == "Hard -3"


def test_an_emptied_box_does_not_reach_the_next_game(party, cli):
    party.press("3", "Ctrl+4")
    party.type("Expression", "8d6+3")
    party.save_roll("Fireball")
    party.press("Ctrl+1")
    party.type("Bonus", "")
    party.press("Alt+2", "Ctrl+R")
    assert (party.formula, cli("history", "--json")[0]["system"]) == ("8d6 + 3", "8d6+3")
    party.press("Ctrl+2")
    party.type("Modifier", "")
    party.press("Ctrl+1")
    assert (party.formula, party.find("Bonus").text()) == ("2d10", "0")


@pytest.mark.parametrize(("secret", "command", "key"), [(False, "Void", "voided"), (True, "Reveal", "secret")])
def test_a_menu_acts_on_the_roll_that_it_was_opened_for(party, other, cli, secret, command, key):
    for user in (party, other) * secret:
        user.press("S")
    party.click("Roll", "More")
    menu = QApplication.activePopupWidget()
    other.window.roll_commands.roll()
    party.wait(lambda: party.window.context.results.shown.id == 2)
    assert QApplication.activePopupWidget() is menu
    party.pick(command)
    assert [roll[key] for roll in cli("history", "--json", "--secrets")] == [not secret, secret]


def test_a_dialog_left_open_does_not_save_over_another_windows_edit(party, other, cli):
    party.press("2", "Alt+1", "Ctrl+E")
    party.type("Move 1: Tier 1", "3 damage")
    other.press("2", "Alt+1", "Ctrl+E")
    other.type("Move 1: Bonus", 2)
    other.click("Save")
    party.click("Save")
    hammer = cli("characters", "--json")[0]["rolls"][0]
    assert (hammer["setup"], hammer["effects"]) == ({"characteristic": 2, "bonus": 2}, {"tier_1": "3 damage"})


def test_a_dialog_for_a_deleted_character_does_not_save_onto_the_gm(party, other, cli):
    party.click("Save this roll")
    other.click("Zoë")
    other.menu("Characters", "Delete")
    party.wait(lambda: party.window.setup.who.text() == "GM")
    party.answer("Name", "Sweep")
    assert "Zoë has been deleted" in party.reads()
    assert names(cli) == [("Korva", ["Hammer", "Sneak"])]


def test_campaign_settings_hold_the_house_rules_and_hide_games(party):
    party.menu("File", "Campaign settings")
    party.choose("Rules", "2d6 draft")
    party.click("We play Runepunk", "We play Kung Fu Demigods", "Save")
    party.restart()
    party.press("2", "Ctrl+2")
    assert party.formula == "2d6 + 2"
    assert [party.window.tabs.isTabVisible(index) for index in range(5)] == [True, False, False, True, True]
    party.press("Alt+2")
    assert "Runepunk is hidden" in party.reads()
