"""The window through a screen reader, from the keyboard, and with names that run from right to left."""

import pytest
from PySide6.QtGui import QAccessible, QTextLayout
from PySide6.QtWidgets import QAbstractButton, QWidget

from companion.gui.direction import left_to_right
from tests.gui.ink import inks_of
from tests.statblocks import write


def activate(user, *names):
    """Does a control's first action, which is what a screen reader's "activate" does."""
    for name in names:
        interface = QAccessible.queryAccessibleInterface(user.find(name))
        actions = interface.actionInterface()
        assert actions.actionNames()[0] == "Toggle"
        actions.doAction("Toggle")
        user.settle()


@pytest.fixture
def announcements(monkeypatch):
    said = []
    monkeypatch.setattr(QAccessible, "updateAccessibility", lambda event: said.append(event.message()))
    return said


def test_activating_secret_makes_the_roll_secret(gm):
    activate(gm, "Secret")
    gm.click("Roll")
    assert gm.result == "Rolled in secret"


def test_activating_a_modifier_or_a_switch_changes_the_odds(gm):
    activate(gm, "Edge", "Skill (+2)")
    assert gm.formula == "2d10 + 4"
    activate(gm, "Edge")
    assert (gm.formula, gm.find("Edge").isChecked()) == ("2d10 + 2", False)


def test_a_turn_is_set_up_by_activating_rows_rings_and_tabs(table):
    activate(table, "Tam", "Quake", "Target all foes", "Target Warden", "Jade Ogre: Edge", "More modifiers")
    assert table.all("Aided")
    table.click("Roll")
    assert table.log[0].startswith("Tam · Quake on 7 foes")
    activate(table, "Test", "Difficulty: Hard", "Show the sheet")
    assert table.window.odds.title.text().endswith("hard test")
    assert table.all("Sheet to read")


def test_every_checkable_button_acts_when_it_is_activated(table):
    table.click("Korva", "Target all foes")
    activated = 0
    for tab in range(1, 6):
        table.press(f"Ctrl+{tab}")
        for button in table.window.findChildren(QAbstractButton):
            if button.isCheckable() and button.isVisible() and button.isEnabled() and not button.group():
                clicks = []
                connection = button.clicked.connect(lambda *_, clicks=clicks: clicks.append(1))
                QAccessible.queryAccessibleInterface(button).actionInterface().doAction("Toggle")
                button.disconnect(connection)
                assert clicks == [1], button.accessibleName()
                activated += 1
    assert activated > 40


def test_results_and_notices_are_announced(gm, load_dice, announcements):
    load_dice(8, 7)
    gm.click("Roll")
    gm.menu("Characters", "Clear the foes")
    assert announcements == ["GM · Power Roll: Tier 2 (8 + 7 = 15)", "There are no foes at the table."]


def test_no_description_is_html(table):
    table.menu("Table", "Start a montage")
    table.click("Start", "Korva", "Ability", "Target all foes", "Roll", "Stamina and conditions of Ilse")
    descriptions = []
    for widget in table.window.findChildren(QWidget):
        descriptions.append(QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Description))
    assert sum(map(bool, descriptions)) > 50
    assert [text for text in descriptions if "<p" in text] == []


def test_boost_bust_and_difficulty_have_keys(party):
    party.press("B")
    assert party.formula == "3d12 vs 2d8"
    party.press("B", "U")
    assert party.formula == "1d12 vs 2d8"
    party.press("Ctrl+2", "H")
    assert party.find("Difficulty").currentText() == "Hard -3"
    party.press("Shift+H", "Shift+H")
    assert party.find("Difficulty").currentText().startswith("Routine")


def test_each_list_is_one_tab_stop(table):
    table.press("Ctrl+3", "2")
    table.find("Korva").setFocus()
    stops = []
    while table.window.focusWidget().accessibleName() != "Boosted":
        table.press("Tab")
        stops.append(table.window.focusWidget().accessibleName())
    assert len(stops) <= 12
    assert (stops.count("Iron fist"), stops.count("Target Bog Raider 1"), "Tam" in stops) == (1, 1, False)


def from_left_to_right(text, parts):
    layout = QTextLayout(text)
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    return sorted(parts, key=lambda part: line.cursorToX(text.index(part) + 1)[0])


@pytest.mark.parametrize("name", ["שרה", "سارة", "בת שבע", "\u202eOrc"])
def test_a_name_does_not_turn_the_line_around(qapp, name):
    text = f"{name}: 30 → 20"
    assert from_left_to_right(text, ["30", "20"]) == ["20", "30"]
    assert from_left_to_right(left_to_right(text), ["30", "20"]) == ["30", "20"]


def test_damage_to_a_hebrew_name_is_drawn_in_order(gm, cli, tmp_path):
    sarah = {"name": "שרה", "stats": {"power-roll": {"max_stamina": 30}}, "rolls": []}
    cli("import", write(tmp_path / "in.json", [sarah]))
    gm.wait(lambda: bool(gm.all("שרה")))
    gm.click("Stamina and conditions of שרה")
    gm.answer("Amount", 10)
    inks = inks_of(gm.find("History").viewport())
    (change,) = (ink for ink in inks if "30 → 20" in ink.text)
    name = next(ink for ink in inks if "שרה" in ink.text and ink.area.top() == change.area.top())
    assert name.area.right() <= change.area.left() + 1
