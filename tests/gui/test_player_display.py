from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton

from tests.statblocks import statblock, write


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
    assert not any(word in table.reads(table.window.display) for word in ("Korva ·", "Lurk", "epic", "3d6"))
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
    assert chart.outcomes.height() > 0.8 * chart.height()


def hide(user, name):
    user.right_click(name)
    user.pick("Hidden from the players")


def test_during_a_foes_turn_it_shows_the_party_and_the_foes_as_anyone_sees_them(table):
    table.press("Ctrl+P")
    table.click("Korva", "Roll", "Warden")
    display = table.window.display
    described = display.party.canvas.accessibleDescription()
    assert "Tam: 23, Fury 2, 2 surges. Ilse: 9, winded, weakened, Fury 2" in described
    assert "Bog Raider 1: prone. Bog Raider 2. Bog Raider 3. Reed Archers: 5 left. Marsh Witch." in described
    assert described.endswith("Warden: winded. Jade Ogre: winded")
    assert display.result.height() > display.height() / 2


def test_a_figure_that_leaves_out_a_foes_defences_says_so(table, load_dice):
    table.press("Ctrl+P")
    table.click("Korva", "Target Giant Leech")
    assert table.figures["expected damage"] == "5.6"
    assert "7.6 | expected damage, before defences" in table.reads(table.window.display)
    load_dice(5, 5)
    table.click("Roll", "Apply")
    shown = table.reads(table.window.display.result)
    assert ("before defences | 8 damage" in shown, "16" in shown) == (True, False)


def test_a_hidden_foe_is_on_neither_side_of_any_roll_until_they_are_brought_out(table):
    table.press("Ctrl+P")
    hide(table, "Warden")
    for clicks in (["Warden", "Target Korva"], ["Roll"], ["Tam", "Target Warden"], ["Roll"]):
        table.click(*clicks)
        assert "Warden" not in table.reads(table.window.display)
    assert "hidden" in table.find("Warden").accessibleDescription()
    hide(table, "Warden")
    assert "Tam · Hammer blow on Warden" in table.reads(table.window.display)


def test_a_hidden_foe_is_not_named_as_the_cause_of_a_bane(table):
    table.press("Ctrl+P")
    table.click("Stamina and conditions of Korva")
    table.choose("Caused by", "By Warden")
    table.click("Taunted", "Close")
    hide(table, "Warden")
    table.click("Korva", "Target Jade Ogre", "Roll")
    assert "taunted by Warden" in table.reads()
    assert "Warden" not in table.reads(table.window.display)
    table.right_click("Warden")
    table.pick("Rename")
    table.answer("Name", "Keeper")
    assert "Warden" not in table.reads(table.window.display)


def test_a_hidden_foes_roll_stays_hidden_when_their_coming_is_undone(gm, cli, tmp_path):
    cli("import", write(tmp_path / "imp.json", statblock()))
    gm.wait(lambda: bool(gm.all("Monsters…")))
    gm.press("Ctrl+P")
    gm.click("Monsters…", "Hidden from the players", "Bring to the table", "Close", "Mud Imp", "Roll")
    assert "hidden from the players" in gm.log[0]
    gm.press("Ctrl+Z")
    assert (gm.all("Mud Imp"), "Mud Imp" in gm.reads(gm.window.display)) == ([], False)


def test_the_party_does_not_tell_which_game_a_secret_roll_is_in(table):
    table.press("Ctrl+P", "S")
    before = table.reads(table.window.display)
    table.press("Ctrl+3")
    assert table.reads(table.window.display) == before


def test_the_windows_keys_work_while_the_display_has_the_focus(gm):
    gm.press("Ctrl+P")
    display = gm.window.display
    display.activateWindow()
    gm.wait(display.isActiveWindow)
    QTest.keyClick(display, Qt.Key.Key_E)
    QTest.keyClick(display, Qt.Key.Key_R, Qt.KeyboardModifier.ControlModifier)
    assert len(gm.log) == 1
    assert " + 2 = " in gm.log[0]
