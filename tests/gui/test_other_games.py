"""The games that ship as homebrews, and notation's other forms, played in the window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.gui.test_lab import figures
from tests.statblocks import write


def switch(user, title):
    user.menu("File", "Campaign settings")
    user.click(f"We play {title}", "Save")


def play(user, title):
    switch(user, title)
    bar = user.window.tabs
    QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(bar.count() - 1).center())
    user.settle()


@pytest.fixture
def genesys(gm):
    play(gm, "Genesys")
    return gm


def test_a_game_has_no_tab_until_it_is_chosen_and_keeps_its_rolls_when_switched_off(gm, load_dice):
    assert gm.homebrew_tabs == []
    gm.menu("File", "Campaign settings")
    assert "John Harper" in gm.reads()
    assert "independent" in gm.reads()
    gm.click("Save")
    play(gm, "Blades in the Dark")
    assert gm.homebrew_tabs == ["Blades in the Dark"]
    assert gm.odds == ["25%", "44.4%", "27.8%", "2.8%"]
    load_dice(6, 6)
    gm.click("Roll")
    gm.restart()
    assert gm.homebrew_tabs == ["Blades in the Dark"]
    assert "Critical" in gm.log[0]
    switch(gm, "Blades in the Dark")
    assert gm.homebrew_tabs == []
    assert "Critical" in gm.log[0]


def test_a_new_homebrew_can_start_from_one(gm):
    gm.menu("File", "New homebrew")
    gm.choose("Start from", "Ironsworn")
    gm.answer("Name", "Our vows")
    assert gm.homebrew_tabs == ["Our vows"]
    assert gm.figures == {"match": "10%"}


def test_amending_keeps_hope_and_fear_apart(gm, load_dice):
    play(gm, "Daggerheart")
    load_dice(4, 8)
    gm.click("Roll")
    assert gm.result == "Failure with Fear"
    gm.click("Amend", "Bonus: more", "Amend")
    assert gm.result == "Success with Fear"
    assert gm.dice == "Hope 4, Fear 8"


def test_real_symbol_dice_give_tags_and_tallies(genesys, cli):
    assert genesys.figures["triumph"] == "8.3%"
    assert genesys.all("Spread: Advantage less threat")
    genesys.click("Enter my dice…", "sa", "blank", "T", "tt", "ft")
    assert genesys.result == "Success"
    assert "Threat 2, Triumph" in genesys.reads()
    genesys.click("Amend", "Setback: more", "Amend", "f")
    assert genesys.result == "Failure"
    assert cli("history", "--csv").count("Threat 2, Triumph") == 2
    (roll,) = cli("history", "--json")
    assert roll["faces"] == ["sa", "-", "T", "tt", "ft", "f"]
    assert (roll["tags"], roll["tallies"]) == (["triumph"], {"advantage": -2})


def test_a_secret_roll_shows_no_tag(genesys, load_dice):
    load_dice(1, 1, 12, 1, 1)
    genesys.press("Ctrl+P")
    genesys.click("Secret", "Roll")
    assert genesys.log == ["GM: rolled in secret"]
    assert "Triumph" not in genesys.reads(genesys.window.result) + genesys.reads(genesys.window.display)


def test_the_lab_measures_a_tag(genesys):
    genesys.press("Ctrl+5")
    genesys.choose("Vary", "Proficiency")
    genesys.choose("Measure", "Triumph")
    assert [row[1] for row in figures(genesys)[:3]] == ["0%", "8.33%", "15.97%"]


def test_a_stat_of_the_sheet_follows_its_character(gm, cli, tmp_path):
    characters = [{"name": "Mina", "stats": {"homebrew:vampire": {"hunger": 3}}}, {"name": "Jon"}]
    cli("import", write(tmp_path / "a.json", {"version": 2, "characters": characters}))
    gm.wait(lambda: bool(gm.all("Mina")))
    play(gm, "Vampire")
    gm.click("Mina")
    assert "Hunger 3" in gm.formula
    gm.click("Jon")
    assert "Hunger 1" in gm.formula


def test_two_rolls_are_one_entry(gm, load_dice):
    gm.press("Ctrl+4")
    gm.type("Expression", "d20+5 adv; 2d6+3")
    load_dice(5, 17, 3, 2)
    gm.click("Against: A number", "Roll")
    assert gm.result == "Success, then 8"
    assert len(gm.log) == 1


def test_a_saved_move_whose_words_mean_a_rule_opens_and_says_what_to_write(gm, cli, tmp_path):
    move = {"name": "Fireball", "system": "dice", "setup": {"expression": "8d6 half"}}
    cli("import", write(tmp_path / "a.json", [{"name": "Mina", "rolls": [move]}]))
    gm.wait(lambda: bool(gm.all("Mina")))
    gm.press("Ctrl+4")
    gm.click("Mina", "Fireball")
    assert "Write (8d6)/2" in gm.reads()
    assert not gm.find("Roll").isEnabled()
