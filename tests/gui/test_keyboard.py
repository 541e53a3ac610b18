import runpy
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton

from companion.gui import keys
from tests.statblocks import write


def test_every_control_is_named_and_can_be_reached_by_keyboard(party):
    party.click("Roll", "Filter")
    for tab in range(1, party.window.tabs.count() + 1):
        party.press(f"Ctrl+{tab}")
        reached = set()
        for _ in range(70):
            QTest.keyClick(party.window.focusWidget(), Qt.Key.Key_Tab)
            reached.add(party.window.focusWidget())
        assert all(each.accessibleName() for each in reached)
        buttons = [each for each in party.window.findChildren(QAbstractButton) if each.isVisible() and each.isEnabled()]
        # A number's − and + are the arrow keys in its box, as is moving within a group of buttons.
        buttons = [each for each in buttons if each.isChecked() or not each.group()]
        assert {each for each in buttons if each.property("role") not in ("step", None)} <= reached


def test_tab_follows_the_layout(gm):
    gm.press("Ctrl+2")
    gm.find("Save this roll").setFocus()
    order = []
    for _ in range(4):
        gm.press("Tab")
        order.append(gm.window.focusWidget().accessibleName())
    assert order == ["Modifier", "Difficulty", "Opposed", "Roll"]


def test_e_and_b_step_unless_a_text_field_has_the_focus(gm):
    seen = []
    for key in "EEEBBB":
        gm.press(key)
        seen.append(gm.odds[0])
    assert seen == ["36%", "0%", "55%", "72%", "90%", "55%"]
    gm.click("Bonus")
    gm.press("E")
    assert gm.odds[0] == "55%"


def test_help_lists_the_keys(gm):
    assert "Table Companion" in gm.window.windowTitle()
    gm.press("F1")
    assert "Ctrl+R" in gm.reads()
    assert "Banes or Boosted; Shift goes back" in gm.reads()
    gm.click("Close")
    gm.menu("Help", "About")
    assert "independent" in gm.reads()


def test_a_turn_is_played_from_the_keyboard(table):
    table.press("3", "Ctrl+K", "Down", "Down", "Space", "T", "Down", "Space", "E", "Ctrl+R")
    assert table.log[0].startswith("Tam · Quake on Bog Raider 2")


def test_thirty_characters_can_all_be_reached_from_the_keyboard(gm, cli, tmp_path):
    cli("import", write(tmp_path / "in.json", [{"name": f"N{n}", "foe": n > 9, "rolls": []} for n in range(1, 31)]))
    gm.wait(lambda: bool(gm.all("N30")))
    gm.find("GM").setFocus()
    gm.press(*["Down"] * 30, "Return")
    last = gm.find("N30")
    assert last.isChecked()
    assert last.visibleRegion().boundingRect() == last.rect()


def test_the_arrow_keys_choose_among_buttons_that_exclude_each_other(gm):
    gm.press("Ctrl+3")
    gm.find("Trait die: d8").setFocus()
    gm.press("Right")
    assert gm.formula == "2d10 vs 2d8"


def test_the_arrow_keys_choose_the_kind_of_roll(table):
    table.click("Korva")
    table.find("Ability").setFocus()
    table.press("Right")
    assert table.all("Might")


def keys_on(platform, monkeypatch):
    monkeypatch.setattr(sys, "platform", platform)
    module = runpy.run_path(keys.__file__)
    return [
        *(key for key, _ in module["KEYS"].values()),
        QKeySequence(module["PEEK"]).toString(),
        module["FULL_SCREEN"],
    ]


@pytest.mark.parametrize("platform", ["darwin", "win32"])
def test_no_key_does_two_things(platform, monkeypatch):
    bound = keys_on(platform, monkeypatch)
    assert len(set(bound)) == len(bound)


def test_a_mac_keeps_its_own_keys(monkeypatch):
    assert {"F9", "Shift+F9", "F11", "Ctrl+M", "Ctrl+H"}.isdisjoint(keys_on("darwin", monkeypatch))


def test_alt_and_a_digit_choose_from_the_list_on_show(table):
    table.press("2", "Ctrl+3", "Alt+3")
    assert table.find("Drunken step").isChecked()
