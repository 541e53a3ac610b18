"""A Draw Steel fight in the window."""

import pytest
from PySide6.QtTest import QTest

from companion.gui.dialogs.amend import AmendDialog
from tests.heroes import hero
from tests.statblocks import full_statblock, write


@pytest.fixture
def fight(gm, tmp_path, open_files):
    """Odile and Pell against two chiefs and a squad. Odile's Dart is aimed at Reed Chief 1."""
    heroes = [write(tmp_path / f"{name}.ds-hero", hero(4, name)) for name in ("Odile", "Pell")]
    monsters = [full_statblock(stamina="12"), full_statblock("Reedling", "Minion Harrier", "4")]
    open_files(*heroes, write(tmp_path / "reeds.json", monsters))
    gm.menu("File", "Import files")
    gm.wait(lambda: "now uses Draw Steel rules" in gm.reads())
    gm.click("Close", "Monsters…")
    gm.type("Search the monsters", "leader level 1")
    gm.click("How many: more", "Bring to the table")
    gm.answer("Search the monsters", "minion")
    gm.click("Close", "Odile", "Dart (melee)", "Target Reed Chief 1")
    return gm


def state(user, name):
    return user.find(name).accessibleDescription().split(". ")[1]


def test_the_list_and_the_odds_tell_damage_drops_and_potencies(fight):
    assert fight.worth("Dart (melee)").startswith("Dart (melee): +3, 7.3 damage, tier 3 28%.")
    assert fight.figures == {"expected damage": "7.3", "prone": "72%", "critical hit": "3%"}


def test_a_circumstance_previews_its_worth_and_lasts_one_roll(fight):
    QTest.mouseMove(fight.find("Flanking"))
    fight.wait(lambda: fight.window.odds.charts.outcomes.columns[2].previewed_percent == "45%")
    fight.click("Flanking", "More modifiers", "Aided", "More modifiers")
    assert "(flanking and aided)" in fight.reads()
    assert (len(fight.all("Aided")), fight.all("Hidden"), fight.all("Enemy adjacent")) == (1, [], [])
    fight.click("Roll")
    assert fight.formula == "2d10 + 3 on Reed Chief 1"


def test_apply_is_one_click_and_its_condition_gives_the_next_hero_an_edge(fight, load_dice):
    load_dice(6, 6)
    fight.click("Roll")
    assert fight.result_rows == {"Reed Chief 1": "7 damage | 12 → 5 | prone"}
    fight.click("Apply", "Pell")
    assert (state(fight, "Reed Chief 1"), fight.all("Apply")) == ("5 of 12 · prone", [])
    assert "edge +2 (Reed Chief 1 is prone)" in fight.reads()
    fight.click("More modifiers", "Ignore target prone")
    assert fight.formula == "2d10 + 3 on Reed Chief 1"
    fight.click("Undo")
    assert state(fight, "Reed Chief 1") == "12 of 12"


def test_surges_are_chosen_before_applying(fight, load_dice):
    load_dice(6, 6)
    fight.click("Roll", "Spend surges")
    fight.pick("2 surges: 6 more damage")
    assert fight.result_rows["Reed Chief 1"].startswith("13 damage | 12 → down")
    fight.press("P")
    assert (state(fight, "Reed Chief 1"), fight.find("Target Reed Chief 1").isChecked()) == ("down", False)
    fight.click("Target all foes")
    assert fight.formula.endswith("on Reed Chief 2 and Reedling squad")


def test_choosing_more_surges_than_the_hero_has_is_pointed_out(table):
    table.click("Korva", "Hammer blow", "Target Warden", "Roll", "Spend surges")
    table.pick("2 surges: 4 more damage")
    assert "too few surges" not in table.reads()
    table.click("Spend surges")
    table.pick("3 surges: 6 more damage")
    assert "Korva has too few surges." in table.reads()


def test_amending_or_voiding_offers_to_correct_the_damage(fight, load_dice):
    load_dice(4, 4)
    fight.click("Roll", "Apply", "Amend", "Edge", "Amend", "Correct the damage")
    assert state(fight, "Reed Chief 1") == "5 of 12 · prone"
    fight.press("V")
    fight.click("Correct the damage")
    assert state(fight, "Reed Chief 1") == "12 of 12"


def test_amending_a_roll_on_one_target_offers_no_list_that_would_drop_them(fight):
    fight.click("Roll", "Amend")
    fields = fight.window.findChild(AmendDialog).form.fields
    assert "edges" in fields
    assert "targets" not in fields


def test_an_area_on_a_squad_and_the_squads_answer(fight, load_dice):
    fight.click("Target Reedling squad", "Flood")
    fight.choose("Reedling squad: Minions hit", "2 minions")
    box = fight.find("Reedling squad: Minions hit")
    assert box.visibleRegion().boundingRect() == box.rect()
    assert fight.worth("Dart (melee)").startswith("Dart (melee): +3, for 1 target.")
    assert "How many drop: none (58.3%), 1 (41.7%)" in fight.reads()
    load_dice(9, 9, 6, 6)
    fight.click("Roll", "Apply", "Reedling squad", "Target Pell")
    assert state(fight, "Reedling squad") == "3 of 4 minions"
    fight.choose("Pell: Attacked by", "2 attacking")
    fight.click("Roll", "Apply", "Free strike")
    assert state(fight, "Pell") == "29 of 42"


def test_a_statblock_is_shown_beside_the_move_as_plain_text(fight):
    fight.click("Reed Chief 2")
    assert "One creature. Effect: It hoots." in fight.reads(fight.window.odds)
    fight.click("Show the sheet")
    assert "Slippery: It is <b>hard</b> to hold." in fight.reads()
    assert fight.worth("Fog").startswith("Fog: 3 Malice")


def test_each_target_of_a_test_rolls_their_own_and_one_can_spend_a_token(fight, load_dice):
    fight.click("Hero tokens")
    fight.answer("Hero tokens", 2)
    load_dice(1, 1, 5, 5, 9, 9)
    fight.click("Reed Chief 2", "Fog", "Target all heroes", "Roll", "Re-roll one hero…")
    fight.pick("Hero token for Odile")
    fight.click("Apply")
    assert (state(fight, "Odile"), state(fight, "Pell")) == ("40 of 42", "37 of 42")
    assert fight.find("Hero tokens").text() == "Tokens 1"


def test_stamina_and_conditions_by_hand_and_the_save_that_ends_one(fight, load_dice):
    fight.click("Stamina and conditions of Pell")
    fight.choose("Type of damage", "Cold")
    fight.answer("Amount", 9)
    fight.click("Stamina and conditions of Pell")
    fight.type("Amount", 1)
    fight.click("Heal", "Stamina and conditions of Pell", "Prone")
    fight.choose("It lasts", "Save ends")
    fight.click("Weakened", "Save against weakened")
    assert (state(fight, "Pell"), fight.formula) == ("36 of 42 · prone · weakened", "1d10 vs 6")
    load_dice(2)
    fight.click("Roll", "Hero token")
    assert state(fight, "Pell") == "36 of 42 · prone"


def test_the_next_fights_monsters_start_afresh(fight):
    fight.click("Reed Chief 1", "Jab")
    fight.click("Monsters…", "Clear the foes")
    fight.type("Search the monsters", "chief")
    fight.click(
        "How many: more", "Bring to the table", "Bring to the table", "How many: less", "Bring to the table", "Close"
    )
    fight.click("Reed Chief 1")
    assert (fight.find("Cudgel").isChecked(), len(fight.all("Reed Chief 5"))) == (True, 1)


def test_a_rolls_dice_can_be_used_on_the_right_target(fight, load_dice):
    load_dice(6, 6)
    fight.click("Roll", "Apply", "Target Reed Chief 2", "More")
    fight.pick("Reuse these dice")
    fight.click("Apply")
    assert (state(fight, "Reed Chief 1"), state(fight, "Reed Chief 2")) == ("12 of 12", "5 of 12 · prone")
    assert ["voided" in line for line in fight.log] == [False, True]


def test_the_foes_are_cleared_in_one_step_which_can_be_undone(fight):
    fight.menu("Characters", "Clear the foes")
    assert [fight.all(name) for name in ("Reed Chief 1", "Reedling squad")] == [[], []]
    fight.click("Undo")
    assert state(fight, "Reedling squad") == "4 of 4 minions"


def test_a_montage_is_tallied_in_the_window_and_on_the_display(fight, load_dice):
    fight.press("Ctrl+P")
    fight.menu("Table", "Start a montage")
    load_dice(9, 9)
    fight.click("Start", "Test", "Roll", "More for the montage")
    fight.pick("Count a failure")
    for window in (fight.window, fight.window.display):
        assert "Moderate montage: 1 of 3 successes, 1 of 2 failures" in fight.reads(window.montage)
        assert "Total success 39.6%" in fight.reads(window.montage)
    fight.click("Secret")
    assert "%" not in fight.reads(fight.window.display.montage)
    fight.click("More for the montage")
    fight.pick("End the montage")
    assert fight.window.montage.isHidden()


def test_the_forecast_of_a_great_many_damage_dice_comes_after_the_odds(gm, cli, tmp_path):
    effects = {f"tier_{tier}": f"{tier + 16}d99 damage" for tier in (1, 2, 3)}
    meteor = {"name": "Meteor", "system": "power-roll", "effects": effects}
    cli("import", write(tmp_path / "mage.json", [{"name": "Mage", "rolls": [meteor]}]))
    gm.wait(lambda: bool(gm.all("Mage")))
    gm.click("Mage")
    assert gm.odds == ["55%", "35%", "10%"]
    gm.wait(lambda: gm.figures.get("expected damage") == "877.5")


def test_the_history_tells_how_stamina_came_to_be_and_takes_back_an_old_mistake(fight, load_dice):
    fight.click("Stamina and conditions of Reed Chief 1")
    fight.answer("Amount", 5)
    load_dice(6, 6)
    fight.click("Roll", "Apply")
    assert fight.events[:2] == [
        "Applied Odile · Dart (melee) on Reed Chief 1 (Reed Chief 1: 8 → 1, prone)",
        "Reed Chief 1 takes 5 damage (Reed Chief 1: 12 → 8)",
    ]
    fight.click_row("History", "takes 5 damage", right=True)
    fight.pick("Undo this change")
    assert state(fight, "Reed Chief 1") == "5 of 12 · prone"
    assert fight.result_rows["Reed Chief 1"] == "7 damage | 12 → 5 | prone"
    assert fight.events[0].endswith("12 → 5, prone)")
    fight.press("Ctrl+Z")
    assert state(fight, "Reed Chief 1") == "1 of 12 · prone"


def test_the_history_filtered_by_a_character_has_what_was_done_to_them(fight):
    fight.click("Reed Chief 2", "Target Pell", "Free strike", "Filter")
    fight.choose("Filter by character", "Pell")
    assert fight.events[0].startswith("Reed Chief 2’s free strike on Pell")
    fight.choose("Filter by character", "Odile")
    assert not any("free strike" in line for line in fight.events)


def test_a_move_is_marked_as_an_escape_from_its_menu(fight, load_dice):
    fight.click("Stamina and conditions of Odile", "Grabbed", "Close")
    fight.right_click("Dart (melee)")
    fight.pick("Escapes from being grabbed")
    load_dice(6, 6)
    fight.click("Roll", "Apply")
    assert (state(fight, "Odile"), state(fight, "Reed Chief 1")) == ("40 of 42", "5 of 12 · prone")
