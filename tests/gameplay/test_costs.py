"""What a move spends, and actions that can be used only so often."""

import pytest

from companion.errors import InputError
from companion.gameplay.choosing.costs import price_of
from companion.gameplay.fight import by_hand, counting
from companion.launch import main
from tests.gameplay.fight import POWER, listed_roll, sheet


@pytest.fixture
def fight(empty):
    crack = listed_roll("Crack", "8 damage", spends={"fury": 3})
    brace = {"name": "Brace", "system": POWER, "action": "triggered", "spends": {"Fury": 1}}
    riposte = listed_roll("Riposte", "2 damage", action="triggered")
    villainy = [listed_roll(name, "1 damage", action="villain") for name in ("First", "Second")]
    roar = listed_roll("Roar", "1 damage", spends={"Malice": 2})
    korva = sheet("Korva", crack, riposte, abilities=[brace], counters={"Fury": 4, "Surges": 3})
    empty.seat(korva, sheet("Ogre", *villainy, roar, foe=True))
    empty.pick("Korva", "Crack")
    empty.target("Ogre")
    return empty


def price(laptop, who, move):
    user = laptop.character(who)
    return price_of(laptop.session.table, laptop.games[POWER], user, user.move_named(move))


def test_a_move_pays_once_and_voiding_it_refunds(fight):
    entry = fight.roll(5, 5)
    fight.apply(entry)
    fight.amend(entry, bonus=5)
    fight.correct(entry)
    assert fight.count("Korva", "Fury") == 1
    fight.void(entry)
    assert fight.count("Korva", "Fury") == 4
    fight.void(entry, voided=False)
    assert fight.count("Korva", "Fury") == 1


def test_a_move_that_cannot_be_paid_for_is_still_rolled_and_pays_nothing(fight):
    fight.roll(5, 5)
    assert price(fight, "Korva", "Crack").shortage_words == "Not enough Fury left for Crack: 1 of 3"
    unpaid = fight.roll(5, 5)
    fight.void(unpaid)
    assert fight.count("Korva", "Fury") == 1


def test_a_turn_can_be_undone_after_its_resource_was_spent(fight):
    fight.set_stat("Korva", POWER, "resource", "FURY")
    fight.set_stat("Korva", POWER, "resource_per_turn", "2")
    fight.roll(5, 5)
    fight.start_fight()
    fight.turn("Korva")
    fight.roll(5, 5)
    assert fight.count("Korva", "Fury") == 0
    fight.undo()
    assert fight.count("Korva", "Fury") == 1
    fight.redo()
    assert fight.count("Korva", "Fury") == 0


def test_a_cost_comes_back_only_once_a_roll_and_its_reroll_are_both_voided(empty):
    spell = {"name": "Spell", "system": "runepunk", "spends": {"Mana": 3}}
    empty.seat({"name": "Vex", "stats": {"runepunk": {"counters": {"Mana": 5}}}, "rolls": [spell]})
    empty.pick("Vex", "Spell")
    first = empty.roll(1, 1, 1, 2)
    second = empty.reroll(first, 2, 2, 2, 2)
    empty.void(first)
    assert empty.state("Vex", "runepunk") == "Mana 2"
    empty.void(second)
    assert empty.state("Vex", "runepunk") == "Mana 5"


def test_a_heros_secret_roll_is_paid_for_when_it_is_revealed(fight):
    fight.secret()
    entry = fight.roll(5, 5)
    assert fight.count("Korva", "Fury") == 4
    fight.session.reveal(entry.id)
    assert fight.count("Korva", "Fury") == 1


def test_a_talent_can_go_into_debt(fight):
    fight.set_stat("Korva", POWER, "resource", "Fury")
    fight.set_stat("Korva", POWER, "resource_debt", 3)
    for _ in range(3):
        fight.roll(5, 5)
    assert fight.count("Korva", "Fury") == -2


def test_a_monster_pays_from_the_foes_malice(fight):
    fight.start_fight()
    fight.pick("Ogre", "Roar")
    fight.roll(5, 5)
    assert fight.count("foes", "Malice") == 0


def test_a_move_with_no_roll_pays_and_uses_up_the_triggered_action_until_the_next_round(fight):
    fight.start_fight()
    fight.pick("Korva", "Brace")
    fight.edit(lambda editor: by_hand.use_without_roll(editor, fight.shown))
    assert (fight.count("Korva", "Fury"), price(fight, "Korva", "Riposte").used_up_words) == (3, "used this round")
    fight.next_round()
    assert price(fight, "Korva", "Riposte").used_up_words == ""


def test_each_villain_action_is_used_once_a_fight_and_one_a_round(fight):
    def used():
        return [price(fight, "Ogre", name).used_up_words for name in ("First", "Second")]

    fight.start_fight()
    fight.pick("Ogre", "First")
    fight.roll(5, 5)
    assert used() == ["used", "not this round"]
    fight.next_round()
    assert used() == ["used", ""]
    fight.end_fight()
    fight.start_fight()
    assert used() == ["", ""]


def test_surges_on_a_target_whom_an_amendment_removes_are_given_back_and_not_spent_again(fight):
    fight.seat(sheet("Imp"))
    fight.target("Ogre", "Imp")
    entry = fight.roll(5, 5)
    on_ogre = next(extra for extra in fight.offer(entry).extras if (extra.target_name, extra.amount) == ("Ogre", 2))
    entry = fight.amend(fight.apply(entry, on_ogre), targets=[{"name": "Imp"}])
    assert fight.count("Korva", "Surges") == 1
    fight.correct(entry)
    assert fight.count("Korva", "Surges") == 3
    entry = fight.take_back(entry)
    assert fight.offer(entry, on_ogre).extras_spent == 0
    fight.apply(entry, on_ogre)
    assert fight.count("Korva", "Surges") == 3


def test_surges_are_paid_on_apply_and_come_back_when_it_is_taken_back(fight):
    entry = fight.roll(5, 5)
    two_surges = next(extra for extra in fight.offer(entry).extras if extra.amount == 2)
    fight.apply(entry, two_surges)
    assert (fight.count("Korva", "Surges"), fight.state("Ogre")) == (1, "18 of 30")
    fight.take_back(entry)
    assert fight.count("Korva", "Surges") == 3


def test_a_recovery_heals_a_third_rounded_down(empty):
    empty.seat(sheet("Tam", max_stamina=20, stamina=-2, counters={"Recoveries": 1}))
    empty.edit_wounds(counting.spend_recovery, "Tam")
    assert empty.state("Tam") == "4 of 20"


def test_the_dead_cannot_spend_a_recovery(empty):
    empty.seat(sheet("Tam", stamina=-20, counters={"Recoveries": 1}))
    with pytest.raises(InputError, match="Tam is dead"):
        empty.edit_wounds(counting.spend_recovery, "Tam")


def test_the_command_line_pays_only_if_it_can(fight, capsys):
    command = ["roll", POWER, "--who", "Korva", "--move", "Crack", "--at", "Ogre", "--apply"]
    assert (main(command), fight.count("Korva", "Fury")) == (0, 1)
    assert (main(command), fight.count("Korva", "Fury"), fight.state("Ogre")) == (0, 1, "14 of 30")
    assert capsys.readouterr().err.count("nothing was paid") == 1
