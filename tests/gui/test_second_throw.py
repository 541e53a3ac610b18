"""A re-roll's odds on its button, and picking the dice of a second throw."""

import pytest


def play(gm, title):
    gm.menu("File", "Campaign settings")
    gm.click(f"We play {title}", "Save")
    gm.press("Ctrl+6")


@pytest.fixture
def rolled(gm, load_dice):
    play(gm, "Vampire")
    assert gm.figures["success with a second throw"] == "83.7%"
    load_dice(5, 2, 7, 1, 3)
    gm.click("Roll")
    return gm


def picked(gm):
    return [number for number in range(1, 5) if gm.find(f"Die {number}").isChecked()]


def test_the_odds_follow_each_click_on_a_die_and_those_dice_are_thrown(rolled, load_dice):
    assert (picked(rolled), rolled.find("Re-roll").text()) == ([1, 2, 4], "Re-roll\nsuccess 50%")
    assert rolled.all("Die 5") == []
    rolled.click("Die 1")
    assert (picked(rolled), rolled.find("Re-roll").text()) == ([2, 4], "Re-roll\nsuccess 25%")
    load_dice(6, 9)
    rolled.click("Re-roll")
    assert [die.value for die in rolled.window.result.view.board.dice] == [5, 6, 7, 9, 3]
    assert rolled.all("Die 1") == []


def test_with_no_die_picked_there_is_nothing_to_click(rolled):
    rolled.click("Die 1", "Die 2", "Die 4")
    assert not rolled.find("Re-roll").isEnabled()


def test_real_dice_are_asked_for_only_for_those_thrown_again(gm):
    play(gm, "Year Zero")
    gm.click("Enter my dice…")
    gm.answer("Faces", "1 3 4")
    gm.click("Push")
    assert "Next, roll the Base d6 again" in gm.reads()
    gm.answer("Faces", "6 1")
    assert [die.value for die in gm.window.result.view.board.dice] == [1, 6, 1]
