import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from companion.gui.models.background import JobRunner


def test_every_power_roll_control_moves_the_chart(gm):
    assert gm.odds == ["55%", "35%", "10%"]
    gm.click("Characteristic: more", "Characteristic: more")
    assert gm.odds == ["36%", "43%", "21%"]
    assert gm.window.odds.charts.outcomes.bars.heights == [0.36, 0.43, 0.21]
    gm.click("Second edge")
    assert gm.odds == ["0%", "36%", "64%"]
    gm.click("Bane")
    assert gm.odds == ["21%", "43%", "36%"]
    assert "net edge +2" in gm.reads()
    gm.click("Second bane", "Skill (+2)")
    gm.type("Bonus", "-11")
    assert gm.formula == "2d10 - 7"
    gm.choose("Rules", "2d6 draft")
    assert gm.formula == "2d6 - 9"
    assert not gm.all("Skill (+2)")


def test_a_double_edge_shifts_the_colours_of_the_totals(gm):
    def tones():
        return {each.low: each.tone for each in gm.window.odds.charts.spreads.totals.bins}

    assert [tones()[total] for total in (11, 12, 16, 17)] == ["bad", "mixed", "mixed", "good"]
    gm.click("Second edge")
    assert [tones()[total] for total in (11, 12)] == ["mixed", "good"]


def test_the_price_of_a_move_shows_on_hover_and_after_the_click(gm):
    def price():
        texts = [text.words for text in gm.window.odds.charts.outcomes.chances_drawing.texts]
        return " ".join(text for text in texts if text[-1] in "%→" or text[0] in "+−")

    edge = gm.find("Edge")
    QTest.mouseMove(gm.window.windowHandle(), QPoint(600, 5))
    QTest.mouseMove(gm.window.windowHandle(), edge.mapTo(gm.window, edge.rect().center()))
    assert price() == "55% → 36% 35% → 43% 10% → 21%"
    assert gm.odds[0] == "55%"
    QTest.mouseMove(gm.window.windowHandle(), QPoint(600, 5))
    assert price() == "55% 35% 10%"
    gm.click("Edge")
    assert price() == "36% −19 43% +8 21% +11"
    assert "Dashed: before your last change" in gm.reads()


def test_the_odds_are_also_text(gm):
    gm.click("As text")
    text = gm.find("Odds as text").toPlainText()
    assert "Tier 1 (11 or lower): 55%" in text
    assert "Total 20: 1% (Tier 3), at least 1%" in text
    gm.press("Ctrl+Shift+C")
    assert QApplication.clipboard().text() == text
    QApplication.clipboard().clear()
    gm.click("Roll")
    gm.find("Odds as text").setFocus()
    gm.press("Ctrl+A", "Ctrl+C")
    assert QApplication.clipboard().text() == text


def test_a_roll_shows_its_dice_steps_marker_and_log_entry(gm, load_dice, cli):
    gm.type("Characteristic", 2)
    load_dice(8, 7)
    gm.click("Roll")
    assert gm.result == "Tier 3"
    assert "8 + 7, characteristic +2 = 17" in gm.reads()
    assert gm.dice == "d10 8, d10 7"
    assert gm.window.odds.charts.spreads.totals.rolled_value == 17
    assert "Tier 3 (8 + 7 + 2 = 17)" in gm.log[-1]
    assert cli("history", "--json")[0]["faces"] == [8, 7]


def test_runepunk_controls_and_rerolls(gm, load_dice):
    gm.press("Ctrl+2")
    assert gm.figures == {"any success": "56.1%", "with one re-roll": "74.9%"}
    assert gm.odds[-1] == "0.0073%"
    load_dice(1, 1, 2, 1)
    gm.press("Ctrl+R")
    assert gm.result == "Critical failure"
    assert not gm.find("Re-roll").isEnabled()
    assert gm.find("Re-roll").text() == "Re-roll\nA Chaos 1 forbids a re-roll."
    gm.choose("Difficulty", "Hard -3")
    gm.click("Modifier: more")
    load_dice(1, 1, 2, 2, 3, 4, 5, 8, 2)
    gm.click("Roll", "Re-roll")
    assert gm.result == "Success 2"
    assert not gm.find("Re-roll").isEnabled()
    assert "Chaos die 8 exploded, Chaos die 2" in gm.dice
    gm.choose("Difficulty", "Standard 0")
    gm.click("Opposed", "Modifier: less")
    assert gm.odds == ["43.5%", "5.9%", "50.6%"]
    assert gm.all("Spread of margins")
    gm.click("Reaction per level: more", "Reaction per level: more")
    assert gm.odds == ["50.8%", "7%", "42.2%"]
    gm.type("Opponent: Modifier", 4)
    assert gm.formula.endswith("vs 3d6 + Chaos die + 4")


@pytest.mark.parametrize("side", ["", "Opponent: "])
def test_every_kung_fu_control_on_either_side(gm, side):
    gm.press("Ctrl+3")
    gm.click("Opponent" if side else "Your side")
    for name, formula in [
        ("Trait die: d12", "2d12"),
        ("Busted", "1d12"),
        ("Boosted", "2d12"),
        ("Boosted", "1d12"),
        ("Power Level: more", "2d12"),
        ("Champion", "3d12"),
        ("Bonus dice: more", "4d12 keep 3"),
        ("Modifier: less", "4d12 keep 3 - 1"),
    ]:
        gm.click(side + name)
        assert gm.formula == (f"2d8 vs {formula}" if side else f"{formula} vs 2d8")


def test_kung_fu_against_a_target_with_exploding_dice(gm, load_dice):
    gm.press("Ctrl+3")
    gm.click("Power Level: more", "Trait die: d4", "Exploding dice")
    gm.click("Against: A number")
    gm.type("Target", 12)
    assert gm.odds == ["87.9%", "12.1%"]
    assert not gm.all("Power Level")
    gm.click("Bonus dice: more")
    load_dice(4, 3, 4, 4, 1, 2)
    gm.click("Roll")
    assert gm.dice == "d4 10 exploded, d4 3 dropped, d4 5 exploded"
    assert gm.result == "Success"


def test_costly_odds_arrive_later_and_stale_ones_are_dropped(gm):
    gm.press("Ctrl+3")
    gm.click("Trait die: d12", "Champion", "Boosted", "Exploding dice")
    gm.type("Bonus dice", 19)
    assert "Working out" in gm.reads()
    assert gm.find("Roll").isEnabled()
    gm.click("Bonus dice: more")
    assert gm.odds[-1] == ">99.9%"
    gm.click("Bonus dice: less", "Bonus dice: less")
    assert "Working out" in gm.reads()
    gm.press("Ctrl+1")
    gm.wait(lambda: not any(job.busy for job in gm.window.context.odds.findChildren(JobRunner)))
    assert gm.odds == ["55%", "35%", "10%"]


def test_tabs_keep_their_own_setups(gm):
    gm.press("Ctrl+2")
    gm.click("Modifier: more", "Roll")
    gm.press("Ctrl+3", "E")
    assert gm.formula == "2d8 vs 2d8"
    assert gm.result is None
    gm.press("Ctrl+1")
    assert gm.formula == "2d10"
    gm.press("Ctrl+2")
    assert gm.formula == "3d6 + Chaos die + 1"


def test_theme_tab_edition_size_and_history_are_remembered(gm):
    gm.choose("Rules", "2d6 draft")
    gm.press("Ctrl+R", "Ctrl+2")
    gm.menu("View", "Light theme")
    gm.menu("View", "Rolls with motion")
    log = gm.log
    gm.restart()
    assert gm.window.tabs.currentIndex() == 1
    assert gm.log == log
    assert gm.window.context.settings.preferences.geometry
    assert gm.window.grab().toImage().pixelColor(3, 300).lightness() > 200
    gm.press("Ctrl+1", "Ctrl+R")
    assert gm.formula == "2d6"
    gm.watches_rolls = True
    gm.click("Roll")
    assert gm.result.startswith("Tier")


def test_the_charts_follow_a_change_of_theme(gm):
    gm.window.grab()
    gm.press("Ctrl+T")
    assert gm.find("Odds of each outcome").grab().toImage().pixelColor(2, 2).lightness() > 200


def test_modifiers_last_one_roll_unless_kept_and_repeat_brings_them_back(party, cli):
    party.click("Boosted", "Bonus dice: more", "Roll")
    assert party.formula == "2d12 vs 2d8"
    party.press("R")
    assert [len(roll["faces"]) for roll in cli("history", "--json")] == [6, 6]
    party.press("2", "Alt+1", "E")
    party.click("Save this roll", "Always roll with: 1 edge")
    party.answer("Name", "Charge")
    party.click("Bane", "Roll")
    assert party.formula == "2d10 + 4"
    party.menu("Table", "Keep modifiers")
    party.click("Bane", "Roll")
    assert party.formula == "2d10 + 2"


def test_a_double_click_on_roll_is_one_roll(gm):
    gm.click("Edge")
    QTest.mouseDClick(
        gm.window.windowHandle(), Qt.MouseButton.LeftButton, pos=gm.find("Roll").mapTo(gm.window, QPoint(9, 9))
    )
    gm.settle()
    assert len(gm.log) == 1
