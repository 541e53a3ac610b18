"""Whom a roll is against, and what they answer with."""

import pytest

from tests.statblocks import write


@pytest.fixture
def sample(gm):
    gm.click("Try a sample table")
    return gm


def ringed(user):
    return list(user.window.context.selection.roll.target_ids_by_name)


def test_the_opponent_is_shown_beside_roll_and_one_click_clears_them(sample):
    sample.press("Ctrl+2")
    assert (sample.formula, sample.all("Opposed")) == ("3d6 + Chaos die + 4 against Toll Keeper", [])
    sample.click("Clear the targets")
    assert (sample.formula, len(sample.all("Opposed"))) == ("3d6 + Chaos die + 4", 1)


def test_an_opponent_answers_with_the_move_of_the_same_name(sample):
    sample.press("Ctrl+3")
    sample.click("Spirit")
    assert sample.find("Toll Keeper answers with").currentText() == "Spirit d8"
    listed = sample.worth("Speed")
    sample.click("Speed", "Roll")
    assert listed.endswith(f"wins {sample.odds[-1]}.")
    assert "Speed, Champion" in sample.result_rows["Toll Keeper"]
    assert "Toll Keeper with Speed" in sample.log[0]
    assert sample.window.record.history.model.rows[1].log_lines == ["Speed against Toll Keeper’s Speed"]


def test_an_answer_that_was_chosen_stays(sample):
    sample.press("Ctrl+3")
    sample.choose("Toll Keeper answers with", "Spirit d8")
    sample.click("Speed")
    assert sample.find("Toll Keeper answers with").currentText() == "Spirit d8"


def test_the_command_line_still_answers_with_the_first_move(sample, cli):
    odds = cli("odds", "kung-fu", "--who", "Brannock", "--move", "Speed", "--at", "Toll Keeper", "--json")
    first = cli("odds", "kung-fu", "--who", "Brannock", "--move", "Speed", "--at", "Toll Keeper:Fists", "--json")
    assert odds == first


def test_with_nobody_ringed_it_says_whom_power_level_is_compared_with(sample):
    sample.press("Ctrl+3")
    assert "Nobody is ringed" not in sample.reads()
    sample.click("Clear the targets")
    assert "Power Level 2 is compared with the 1 that is set under Opponent" in sample.reads()


def test_for_a_move_with_one_target_another_ring_replaces_the_first(sample):
    sample.click("Target Bridge Troll")
    assert ringed(sample) == ["Bridge Troll"]
    sample.click("Ground slam", "Target Toll Keeper")
    assert ringed(sample) == ["Toll Keeper", "Bridge Troll"]


def test_a_foe_who_is_felled_by_hand_stops_being_a_target(sample):
    sample.click("Stamina and conditions of Toll Keeper")
    sample.answer("Amount", 40)
    sample.restart()
    assert (ringed(sample), sample.formula) == ([], "2d10 + 2")


def test_a_move_for_allies_has_targets_of_its_own(sample):
    sample.click("Perrin", "Marching song")
    assert (ringed(sample), sample.all("Target Toll Keeper")) == ([], [])
    sample.click("Target Issa", "Stern word")
    assert ringed(sample) == ["Toll Keeper"]
    sample.click("Marching song")
    assert ringed(sample) == ["Issa"]


def test_a_move_is_made_one_for_oneself_on_the_sheet(sample, cli, tmp_path):
    sample.click("Edit the sheet")
    sample.choose("Move 1: For", "Oneself")
    sample.click("Save")
    assert (sample.formula, sample.all("Target Issa")) == ("2d10 + 2", [])
    exported = cli("characters", "--json")
    sample.click("Leave the sample table")
    cli("import", write(tmp_path / "again.json", exported))
    assert cli("characters", "--json")[0]["rolls"][0]["aimed_at"] == "self"


def test_an_opponent_with_no_re_rolls_left_has_no_odds_with_one(table):
    table.press("Ctrl+2")
    table.click("Warden", "Target Tam")
    table.wait(lambda: "if they re-roll" in table.figures)
    table.click("Target Ilse")
    table.wait(lambda: table.formula.endswith("Ilse") and "with one re-roll" in table.figures)
    assert "if they re-roll" not in table.figures
