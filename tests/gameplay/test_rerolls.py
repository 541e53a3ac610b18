import pytest

from companion.dice.faces import RandomFaces, TypedFaces
from companion.engine.roll import ACTOR, OPPONENT
from companion.errors import InputError
from companion.gameplay.history.luck import TableLuck
from tests.gameplay.table import RUNEPUNK


@pytest.fixture
def contest(laptop):
    """Korva's 9 against the Ogre's 17."""
    laptop.pick("Korva", "Sneak")
    laptop.target("Ogre")
    return laptop.roll(1, 1, 1, 2, 4, 4, 4, 3)


def left(laptop, name):
    laptop.session.refresh()
    return laptop.character(name).trackers[RUNEPUNK]["counters"]["Re-rolls"]


def test_the_actor_rerolls_and_the_opponents_dice_stand_at_the_new_level(laptop, contest):
    roll = laptop.session.reroll(contest.id, ACTOR, TypedFaces([5, 5, 5, 5])).roll
    assert (roll.faces, roll.summary) == ((5, 5, 5, 5, 4, 4, 4, 3), "24 against 15")


def test_the_opponent_rerolls_and_the_actors_dice_stand(laptop, contest):
    roll = laptop.session.reroll(contest.id, OPPONENT, TypedFaces([1, 1, 1, 2])).roll
    assert roll.summary == "9 against 7"
    assert (left(laptop, "Korva"), left(laptop, "Ogre")) == (1, 1)


def test_each_side_may_reroll_once(laptop, contest):
    second = laptop.session.reroll(contest.id, OPPONENT, TypedFaces([6, 6, 6, 2]))
    with pytest.raises(InputError, match="A re-roll is final"):
        laptop.session.reroll(second.id, OPPONENT, RandomFaces())
    assert laptop.session.reroll(second.id, ACTOR, TypedFaces([2, 2, 2, 2])).roll.summary == "12 against 22"


def test_a_chaos_1_forbids_only_its_own_sides_reroll(laptop):
    laptop.pick("Korva", "Sneak")
    laptop.target("Ogre")
    entry = laptop.roll(1, 1, 1, 2, 4, 4, 4, 1)
    with pytest.raises(InputError, match="Chaos 1 forbids"):
        laptop.session.reroll(entry.id, OPPONENT, RandomFaces())
    assert laptop.session.reroll(entry.id, ACTOR, RandomFaces()).reroll_of == entry.id


def test_a_sheet_that_counts_rerolls_runs_out(laptop, contest):
    laptop.session.reroll(contest.id, ACTOR, RandomFaces())
    laptop.session.refresh()
    with pytest.raises(InputError, match="Korva has no re-rolls left"):
        laptop.session.reroll(laptop.roll(1, 1, 1, 2, 4, 4, 4, 3).id, ACTOR, RandomFaces())


def test_voiding_a_reroll_gives_it_back_once(laptop, contest):
    again = laptop.session.reroll(contest.id, ACTOR, RandomFaces())
    for _ in range(2):
        laptop.session.actions.void(again.id, True)
    assert left(laptop, "Korva") == 1
    laptop.session.actions.void(again.id, False)
    assert left(laptop, "Korva") == 0


def test_a_reroll_whose_dice_a_later_one_kept_cannot_be_voided(laptop, contest):
    second = laptop.session.reroll(contest.id, ACTOR, TypedFaces([5, 5, 5, 5]))
    laptop.session.reroll(second.id, OPPONENT, RandomFaces())
    with pytest.raises(InputError, match="Void that one first"):
        laptop.session.actions.void(second.id, True)


def test_dice_that_stand_are_counted_once_for_luck(laptop, contest):
    laptop.session.reroll(contest.id, ACTOR, TypedFaces([5, 5, 5, 5]))
    luck = TableLuck()
    list(luck.read(laptop.session.campaign))
    assert luck.luck_of(None, real=True).faces["d6"].total() == 9
