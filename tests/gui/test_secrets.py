import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from companion.gui.keys import PEEK


@pytest.mark.parametrize(
    ("tab", "faces"), [(1, (1, 1, 10, 10)), (2, (1, 1, 1, 1, 6, 6, 6, 8, 3)), (3, (1, 1, 8, 8, 8, 8, 1, 1))]
)
def test_the_worst_and_best_secret_rolls_look_and_read_the_same(gm, load_dice, monkeypatch, tab, faces):
    monkeypatch.setattr("companion.storage.recorder.timestamp", lambda: "2030-01-01T20:00:00+00:00")
    gm.press(f"Ctrl+{tab}", "Ctrl+P")
    load_dice(*faces)
    seen = []
    for _ in range(2):
        gm.menu("File", "New campaign")
        gm.answer("Name", "Secrets")
        gm.watches_rolls = True
        gm.click("Secret", "Roll")
        assert gm.find("Peek")
        assert gm.result == "Rolled in secret"
        widgets = [each for each in gm.window.findChildren(QWidget) if each.isVisible()]
        words = [(w.accessibleName(), w.accessibleDescription(), w.toolTip(), w.isEnabled()) for w in widgets]
        seen.append((gm.window.grab().toImage(), gm.window.display.grab().toImage(), set(words), gm.log))
    assert seen[0] == seen[1]


def test_a_secret_shows_only_while_peek_is_held_until_it_is_revealed(gm, load_dice):
    gm.press("Ctrl+P", "S")
    load_dice(9, 9)
    gm.click("Roll")
    assert "keeping this roll secret" in gm.reads(gm.window.display)
    assert "2d10" not in gm.reads(gm.window.display)
    QTest.mousePress(gm.find("Peek"), Qt.MouseButton.LeftButton)
    assert gm.result == "Tier 3"
    assert "Rolled in secret" in gm.reads(gm.window.display)
    QTest.mouseRelease(gm.find("Peek"), Qt.MouseButton.LeftButton)
    assert gm.result == "Rolled in secret"
    QTest.keyPress(gm.window.focusWidget(), PEEK)
    assert gm.result == "Tier 3"
    assert gm.window.odds.charts.spreads.totals.rolled_value is None
    QTest.keyRelease(gm.window.focusWidget(), PEEK)
    gm.click("Reveal")
    assert gm.result == "Tier 3"


@pytest.fixture
def secret(gm, load_dice):
    """The window after a secret roll of 18."""
    load_dice(9, 9)
    gm.press("S", "Ctrl+R")
    return gm


def test_a_search_does_not_find_a_secret_result(secret):
    secret.type("Search the history", "tier")
    assert secret.log == []


def test_the_command_line_prints_a_secret_only_when_asked(secret, cli):
    assert cli("history", "--json") == []
    assert "Tier" not in cli("history", "--csv")
    assert cli("history", "--json", "--secrets")[0]["total"] == 18


def test_a_secret_does_not_count_towards_luck(secret):
    secret.menu("Table", "Are my dice cursed")
    secret.finish_job()
    assert "0 throws" in secret.reads()


@pytest.mark.parametrize(("choices", "rolls"), [([], 0), (["Include secret rolls"], 1)])
def test_a_secret_is_exported_only_when_asked(secret, save_as, choices, rolls):
    exported = save_as("history.csv")
    secret.menu("File", "Export history")
    secret.click(*choices, "Export")
    secret.finish_job()
    assert len(exported.read_text("utf-8").splitlines()) == 1 + rolls


def test_secret_covers_a_repeat_and_a_reroll(gm, load_dice):
    load_dice(2, 2, 2, 2)
    gm.press("Ctrl+2", "Ctrl+R", "S", "Ctrl+Shift+R", "Ctrl+R", "S", "R")
    assert ["secret" in line for line in gm.log] == [True, False, True, False]
