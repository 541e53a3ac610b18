from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton


def test_the_player_display_follows_the_table_and_has_no_controls(party, load_dice):
    party.press("Ctrl+P")
    display = party.window.display
    load_dice(9, 9)
    party.press("2", "Alt+1", "Ctrl+R")
    assert "Korva · Hammer" in party.reads(display)
    assert "Tier 3" in party.reads(display)
    assert [column.percent for column in display.chart.outcomes.columns] == ["36%", "43%", "21%"]
    assert not [each for each in display.findChildren(QAbstractButton) if each.isVisible()]
    QTest.mouseDClick(display, Qt.MouseButton.LeftButton)
    assert display.isFullScreen()


def test_the_player_display_hides_foes_until_the_campaign_shows_them(table, load_dice):
    table.press("Ctrl+P")
    display = table.window.display
    load_dice(9, 9)
    table.click("Marsh Witch", "Roll")
    assert "Tier 3" in table.reads(display)
    assert not any(word in table.reads(display) for word in ("2d10", "damage", "9 + 9"))
    table.menu("File", "Campaign settings")
    table.click("Players see the foes’ numbers", "Save")
    assert all(word in table.reads(display) for word in ("2d10", "damage", "9 + 9"))


def test_the_player_display_keeps_a_secret_until_it_is_revealed_or_shown(table):
    table.press("Ctrl+2", "Ctrl+P", "2", "S")
    table.choose("Difficulty", "Epic -20")
    table.click("Roll")
    table.save_roll("Lurk")
    table.press("S", "S")
    table.restart()
    table.press("Ctrl+P")
    assert not any(word in table.reads(table.window.display) for word in ("Korva", "epic", "3d6"))
    table.click("Reveal")
    assert "secret" not in table.reads(table.window.display)
    table.click("Secret", "Roll", "Show the odds to players")
    assert "Lurk, epic" in table.reads(table.window.display)


def test_the_display_is_not_owned_by_the_gms_window_but_closes_with_it(gm):
    gm.press("Ctrl+P")
    display = gm.window.display
    assert display.windowHandle().transientParent() is None
    gm.window.close()
    assert not display.isVisible()


def test_the_bars_take_the_room_that_the_spread_leaves(gm):
    gm.press("Ctrl+P")
    chart = gm.window.display.chart
    assert chart.outcomes.height() > 0.9 * chart.height()
