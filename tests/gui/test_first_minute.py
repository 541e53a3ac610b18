"""A newcomer's way in: the sample table, the guide, and a first sheet."""

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QTextDocument
from PySide6.QtTest import QTest

from tests.gui.test_characters import type_through


@pytest.mark.parametrize(("tab", "move"), [(1, "Anvil swing on"), (2, "Brawling against"), (3, "Fists against")])
def test_the_sample_table_is_ready_to_roll_in_each_game(gm, tab, move):
    gm.press(f"Ctrl+{tab}")
    gm.click("Try a sample table", "Roll")
    assert gm.log[0].startswith(f"Brannock · {move} Toll Keeper")


def test_one_click_leaves_the_sample_and_the_campaign_is_as_it_was(gm, cli):
    gm.click("Roll")
    log = gm.log
    gm.click("Try a sample table", "Roll")
    gm.restart()
    gm.click("Leave the sample table")
    assert (gm.log, cli("characters", "--json"), gm.all("Leave the sample table")) == (log, [], [])


def test_the_sample_is_made_only_once(gm):
    gm.click("Try a sample table", "Roll", "Leave the sample table")
    gm.menu("Help", "Try a sample table")
    assert len(gm.log) == 1


def test_someone_with_no_characters_sees_no_roster_and_no_sheet(gm):
    gm.click("Roll")
    assert [name for name in ("GM", "Show the sheet", "Edit the sheet", "Clear the targets") if gm.all(name)] == []
    assert "With characters" not in gm.reads()


def test_help_opens_the_guide_with_its_pictures_and_its_links(gm):
    gm.menu("Help", "Guide")
    pages = gm.find("The guide")
    assert pages.toPlainText().startswith("A GM's guide")
    picture = pages.document().resource(QTextDocument.ResourceType.ImageResource, QUrl("images/first.png"))
    assert 300 < picture.width() < pages.width()
    pages.setSource(QUrl("rules.md#judging-luck"))
    assert pages.cursorForPosition(pages.rect().topLeft()).position() > pages.toPlainText().index("Runepunk")


def test_a_kung_fu_hero_with_three_traits_takes_nine_presses_of_enter(gm, cli):
    gm.press("Ctrl+3", "Ctrl+N")
    texts = ["Jade", "2", "Fists", "d10", "Speed", "d6", "Spirit", "12", ""]
    type_through(gm, *texts)
    (jade,) = cli("characters", "--json")
    assert [(roll["name"], roll["setup"]["die"]) for roll in jade["rolls"]] == [
        ("Fists", 10),
        ("Speed", 6),
        ("Spirit", 12),
    ]


def test_a_trait_is_saved_with_its_boost_and_bonus_dice(gm):
    gm.press("Ctrl+3", "Ctrl+N")
    gm.type("Name", "Jade")
    gm.type("Trait 1: Name", "Fists")
    gm.type("Trait 1: Bonus dice", 1)
    gm.click("Trait 1: Boosted", "Save", "Roll")
    assert gm.formula == "4d8 keep 3 vs 2d8"


def test_a_skills_texts_are_folded_away_until_they_are_wanted(gm, cli):
    gm.press("Ctrl+2", "Ctrl+N")
    gm.type("Name", "Vex")
    gm.type("Skill 1: Name", "Stealth")
    assert not gm.all("Skill 1: Failure")
    gm.click("Skill 1: Texts")
    gm.type("Skill 1: Failure", "You are seen")
    gm.click("Save", "Edit the sheet")
    assert gm.find("Skill 1: Failure").text() == "You are seen"


@pytest.mark.parametrize(("tab", "field"), [(1, "Minions"), (1, "Free strike"), (2, "Minions"), (3, "Champion")])
def test_a_hero_is_shown_no_field_that_only_a_foe_needs(gm, tab, field):
    gm.press(f"Ctrl+{tab}", "Ctrl+N")
    assert not gm.all(field)
    gm.click("A foe")
    assert gm.all(field)


@pytest.mark.parametrize(("click", "stays_open"), [("Name", False), ("A foe", True), ("Move 1: Delete", True)])
def test_escape_drops_no_change_to_a_sheet(table, click, stays_open):
    table.click("Korva", "Edit the sheet", click)
    QTest.keyClick(table.front(), Qt.Key.Key_Escape)
    assert (table.front() is not table.window) == stays_open
