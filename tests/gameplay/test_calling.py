"""Calling several players for one roll."""

import pytest

from companion.errors import InputError
from companion.gameplay.choosing.resolving import resolve
from companion.gameplay.players.calling import calls_for, open_calls


def called(laptop, *names):
    requests = calls_for(laptop.now, [laptop.character(name).id for name in names])
    return [resolve(each, laptop.session.table) for each in requests]


def test_each_makes_the_test_with_their_own_characteristic_and_no_one_elses_skill(laptop):
    laptop.pick("Korva", "Might")
    laptop.set(difficulty="hard", banes=1, test_skill="Climb")
    rolls = called(laptop, "Korva", "Tam")
    assert [(each.heading, each.check.formula) for each in rolls] == [
        ("Might, hard test", f) for f in ("2d10 + 2", "2d10 - 3")
    ]


def test_someone_without_the_move_types_their_numbers_against_the_same_opponent(laptop):
    laptop.pick("Korva", "Sneak")
    laptop.target("Ogre")
    (roll,) = called(laptop, "Tam")
    assert roll.request.missing_move_name == "Sneak"
    assert (roll.move, roll.setup["modifier"], roll.setup["vs_modifier"]) == (None, 0, 2)


@pytest.mark.parametrize(
    ("who", "move", "names", "words"),
    [
        ("Korva", "Hammer", [], "at least one"),
        ("Korva", "Hammer", ["Imp"], "not open"),
        ("Ogre", "Club", ["Tam"], "heroes"),
    ],
)
def test_a_call_that_makes_no_sense_is_refused(laptop, who, move, names, words):
    laptop.pick(who, move)
    with pytest.raises(InputError, match=words):
        called(laptop, *names)


def test_a_group_test_is_not_sent_to_several(laptop):
    laptop.pick("Korva", "Might")
    laptop.set(test_by="group")
    laptop.target("Korva", "Tam")
    with pytest.raises(InputError, match="made once"):
        called(laptop, "Korva", "Tam")


def test_a_call_for_another_roll_is_replaced_but_one_for_this_roll_is_not(laptop):
    korva, tam = (laptop.character(name).id for name in ("Korva", "Tam"))
    laptop.pick("Korva", "Sneak")
    laptop.session.call_for_roll([korva])
    laptop.choose(lambda now: now.with_game("power-roll"))
    laptop.pick("Korva", "Might")
    laptop.set(banes=1)
    laptop.session.call_for_roll([tam])
    laptop.session.call_for_roll([korva, tam])
    calls = open_calls(laptop.session.campaign)
    rolls = [resolve(calls[each].request, laptop.session.table) for each in (korva, tam)]
    assert [(roll.name, roll.setup["banes"]) for roll in rolls] == [("Might", 0), ("Might", 1)]
