"""Fights, rounds and turns."""

import pytest

from companion.errors import InputError
from companion.gameplay.fight import by_hand
from companion.gameplay.fight.turns import next_turn_change
from tests.gameplay.fight import POWER, sheet
from tests.gameplay.table import RUNEPUNK
from tests.statblocks import full_statblock, write


@pytest.fixture
def fight(empty):
    counters = {"Fury": 0, "Surges": 2, "Recoveries": 3, "Victories": 3}
    korva = sheet("Korva", resource="Fury", resource_per_turn="1d3", max_recoveries=8, counters=counters)
    tam = sheet("Tam", resource="Focus", resource_per_turn="2", counters={"Victories": 2})
    empty.seat(korva, tam, sheet("Ogre", foe=True), sheet("Wyrm", foe=True, turns=2))
    empty.start_fight()
    return empty


def trackers(laptop):
    table = laptop.session.table
    return (
        [each.trackers for each in table.characters.values()],
        table.fight_state(POWER),
        laptop.count("foes", "Malice"),
    )


def test_five_heroes_with_three_victories_give_nine_malice_and_then_seven_more(empty):
    empty.seat(*(sheet(name, counters={"Victories": 3}) for name in "ABCDE"))
    empty.start_fight()
    assert empty.count("foes", "Malice") == 9
    empty.next_round()
    assert empty.count("foes", "Malice") == 16


def test_the_mean_of_the_victories_is_rounded_down_and_the_dead_add_no_malice(fight):
    assert fight.count("foes", "Malice") == 2 + 2 + 1
    fight.hurt("Korva", 44)
    fight.hurt("Tam", 45)
    fight.next_round()
    assert fight.count("foes", "Malice") == 5 + 1 + 2


def test_a_hero_gains_their_victories_at_the_start_and_their_amount_at_each_turn(fight):
    assert (fight.count("Korva", "Fury"), fight.count("Tam", "Focus")) == (3, 2)
    fight.turn("Korva", 2)
    fight.turn("Tam")
    assert (fight.count("Korva", "Fury"), fight.count("Tam", "Focus")) == (5, 4)


def test_one_button_takes_everyone_through_a_round_and_a_solo_twice(fight):
    said = [fight.turn("Tam"), fight.turn("Wyrm"), fight.turn("Korva", 1), fight.turn("Korva")]
    assert said == ["Start Tam’s turn", "Start Wyrm’s turn", "Start Korva’s turn", "End Korva’s turn"]
    assert next_turn_change(fight.session.table, fight.games[POWER], fight.character("Tam")) is None
    said = [fight.turn(who) for who in ("Wyrm", "Ogre", "Wyrm", "Wyrm", "Wyrm")]
    assert said[2:] == ["End Ogre’s turn", "Start round 2", "Start Wyrm’s turn"]


def test_the_end_of_a_turn_ends_its_conditions_and_makes_each_save(fight):
    fight.turn("Tam")
    for condition, ends in [("slowed", "turn"), ("dazed", "save"), ("weakened", "save"), ("prone", "")]:
        fight.inflict("Tam", condition, ends)
    fight.inflict("Korva", "slowed", "turn")
    fight.turn("Tam", 6, 5)
    assert fight.state("Tam").startswith("30 of 30 · weakened · prone ·")
    assert "slowed" in fight.state("Korva")


def test_a_save_that_was_rolled_during_the_turn_is_not_rolled_again_at_its_end(fight):
    fight.inflict("Tam", "dazed")
    fight.inflict("Tam", "slowed")
    fight.turn("Tam")
    fight.pick("Tam", "Save against dazed")
    fight.roll(1)
    fight.turn("Tam", 9)
    assert fight.state("Tam").startswith("30 of 30 · dazed · 2 victories")


def test_defending_lasts_until_the_next_turn_and_surprise_until_the_round_ends(fight):
    fight.turn("Ogre")
    fight.inflict("Ogre", "defending", "")
    fight.inflict("Ogre", "surprised", "")
    fight.turn("Ogre")
    assert fight.state("Ogre") == "30 of 30 · defending · surprised"
    fight.next_round()
    assert fight.state("Ogre") == "30 of 30 · defending"
    fight.turn("Ogre")
    assert fight.state("Ogre") == "30 of 30"


def test_the_fights_end_takes_what_lasts_a_fight_and_a_respite_restores_the_rest(fight):
    fight.hurt("Korva", 9)
    fight.edit_wounds(by_hand.grant_temporary, "Korva", 5)
    for who, condition in [("Korva", "slowed"), ("Korva", "unconscious"), ("Ogre", "slowed")]:
        fight.inflict(who, condition, "")
    with pytest.raises(InputError, match="End the fight first"):
        fight.session.turns.rest(fight.games[POWER])
    fight.end_fight(with_award=True)
    assert fight.state("Korva") == "21 of 30 · unconscious · Fury 0 · 3 recoveries · 4 victories"
    assert (fight.state("Ogre"), fight.count("foes", "Malice")) == ("30 of 30 · slowed", None)
    fight.session.turns.rest(fight.games[POWER])
    assert fight.state("Korva") == "30 of 30 · unconscious · Fury 0 · 8 recoveries"


@pytest.mark.parametrize(
    "step",
    [
        lambda fight: fight.turn("Korva", 9, 3),
        lambda fight: fight.turn("Tam", 9),
        lambda fight: fight.end_fight(with_award=True),
    ],
    ids=["another’s turn", "the end of a turn", "the end of the fight"],
)
def test_each_step_is_undone_and_redone_whole(fight, step):
    fight.turn("Tam")
    fight.inflict("Tam", "dazed", "save")
    fight.inflict("Tam", "slowed", "turn")
    before = trackers(fight)
    step(fight)
    after = trackers(fight)
    assert after != before
    fight.undo()
    assert trackers(fight) == before
    fight.redo()
    assert trackers(fight) == after


def test_a_wrong_die_for_a_save_leaves_the_turn_as_it_was(fight):
    fight.turn("Tam")
    fight.inflict("Tam", "dazed", "save")
    before = trackers(fight)
    with pytest.raises(InputError):
        fight.turn("Tam", 11)
    assert trackers(fight) == before


def test_a_hero_who_joins_late_gains_their_resource_and_one_from_another_game_adds_no_malice(fight):
    vex = {"name": "Vex", "stats": {RUNEPUNK: {"minions": 2}}}
    fight.seat(sheet("Wren", resource="Focus", resource_per_turn="2"), vex)
    fight.turn("Wren")
    fight.next_round()
    assert (fight.count("Wren", "Focus"), fight.count("foes", "Malice")) == (2, 5 + 3 + 2)


def test_a_monster_that_is_sent_away_on_its_turn_does_not_come_back_with_it(fight, tmp_path):
    fight.import_files(write(tmp_path / "chief.json", full_statblock()))
    fight.bring("Reed Chief")
    fight.turn("Reed Chief")
    fight.clear_foes()
    fight.bring("Reed Chief")
    assert fight.session.table.fight_state(POWER).acting_character_id is None


def test_a_fight_outlasts_a_restart(fight):
    fight.turn("Tam")
    fight.restart(killed=True)
    assert fight.turn("Tam") == "End Tam’s turn"


def test_any_game_has_turns_of_its_own(laptop):
    laptop.start_fight(RUNEPUNK)
    said = [laptop.turn(who, system=RUNEPUNK) for who in ("Korva", "Ogre", "Ogre", "Ogre")]
    assert said[-2:] == ["End Ogre’s turn", "Start round 2"]  # Tam and the imp have no sheet in this game.
    assert laptop.session.table.fight_state(POWER).round == 0
