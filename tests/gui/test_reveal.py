"""The moment of a roll."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest


@pytest.fixture
def watcher(gm):
    gm.watches_rolls = True
    return gm


def shown_at(user, milliseconds):
    clock = user.window.context.campaign.animation.clock
    clock.setCurrentTime(milliseconds)
    user.settle()
    return [text.words for text in user.find("Result").drawing.texts]


def roll_and_hold(user):
    QTest.mouseClick(user.find("Roll"), Qt.MouseButton.LeftButton)
    user.window.context.campaign.animation.clock.pause()


def test_the_dice_land_then_the_total_then_the_verdict(watcher, load_dice):
    load_dice(8, 6)
    roll_and_hold(watcher)
    assert [shown_at(watcher, time) for time in (100, 300, 450)] == [[], ["8", "6"], ["8", "6", "14"]]
    assert shown_at(watcher, 600)[:4] == ["8", "6", "14", "Tier 2"]
    assert watcher.window.context.campaign.animation.clock.duration() < 900


def test_the_roll_is_stored_first_and_nothing_gives_it_away(watcher, load_dice, cli):
    watcher.press("Ctrl+P")
    load_dice(8, 6)
    roll_and_hold(watcher)
    shown_at(watcher, 450)
    assert cli("history", "--json")[0]["total"] == 14
    assert (watcher.log, watcher.window.odds.charts.spreads.totals.rolled_value) == ([], None)
    assert "Tier" not in watcher.reads(watcher.window.display.result)
    assert "Tier" not in watcher.find("Result").accessibleDescription()
    shown_at(watcher, 600)
    assert (len(watcher.log), watcher.window.odds.charts.spreads.totals.rolled_value) == (1, 14)
    assert "Tier 2" in watcher.reads(watcher.window.display.result)


def test_left_alone_it_reaches_the_verdict(watcher):
    watcher.click("Roll")
    watcher.wait(lambda: len(watcher.log) == 1)
    assert watcher.result.startswith("Tier")


@pytest.mark.parametrize("skip", [lambda user: user.press("X"), lambda user: user.click("As text")])
def test_any_input_skips_ahead(watcher, skip):
    roll_and_hold(watcher)
    skip(watcher)
    assert (len(watcher.log), watcher.result[:4]) == (1, "Tier")


def test_a_key_during_the_roll_acts_on_the_table_as_it_now_is(table, load_dice):
    table.click("Korva", "Target Warden", "Edge")
    table.watches_rolls = True
    load_dice(5, 5)
    roll_and_hold(table)
    assert not table.all("Apply")
    table.press("P")
    assert "7 of 30" in table.find("Warden").accessibleDescription()
    assert not table.find("Edge").isChecked()


def test_an_exploding_die_shows_its_first_face_before_it_bursts(watcher, load_dice):
    watcher.press("Ctrl+3")
    watcher.click("Exploding dice", "Against: A number")
    load_dice(8, 2, 3)
    roll_and_hold(watcher)
    first, second = shown_at(watcher, 300), shown_at(watcher, 450)
    assert (first[0], second[0] in ("10", "11")) == ("8", True)
    assert "The d8 explodes!" in shown_at(watcher, 600)


def test_a_rare_result_says_how_rare(gm, load_dice):
    gm.press("Ctrl+2")
    load_dice(6, 6, 6, 8, 8, 8, 8)
    gm.click("Roll")
    assert (gm.result, "1 in 13,700" in gm.reads()) == ("Success 4", True)
    load_dice(4, 4, 4, 4)
    gm.click("Roll")
    assert "1 in" not in gm.reads(gm.window.result)


def test_a_heros_colour_is_the_same_in_the_roster_the_history_and_the_display(table):
    table.press("Ctrl+P")
    table.click("Tam", "Roll")
    colour = table.window.context.theme[f"hero{table.find('Tam').creature.colour}"]
    history = table.window.record.history
    drawings = [
        table.find("Tam").drawing,
        history.view.itemDelegate().drawing_of(history.model.rows[1]),
        table.window.display.party.canvas.drawing,
    ]
    assert all(colour in [box.colour for box in drawing.boxes] for drawing in drawings)
    assert len({table.find(name).creature.colour for name in ("Korva", "Tam", "Ilse", "Wren")}) == 4
