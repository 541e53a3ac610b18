"""What a re-roll would give, and second throws in the record."""

from collections import Counter
from fractions import Fraction

import pytest
from msgspec.structs import replace

from companion.dice.faces import FaceNeededError, TypedFaces
from companion.engine.roll import ACTOR, OPPONENT
from companion.errors import InputError
from companion.gameplay.history.luck import TableLuck
from companion.gameplay.rolls.reroll_advice import dice_pick, reroll_advice, reroll_odds
from companion.gameplay.rolls.rerolling import reroll_offers
from companion.games.homebrew.reading import parse_homebrew
from tests.gameplay.fight import sheet
from tests.games.test_second_throws import homebrew

VAMPIRE = "homebrew:vampire"


def playing(laptop, system, **values):
    options = laptop.session.table.options
    laptop.edit(lambda editor: editor.edit_options("add", options, replace(options, added_games=(system,))))
    laptop.choose(lambda now: now.with_game(system))
    laptop.set(**values)
    return laptop


def brief(laptop, entry, side=ACTOR, picked=None):
    return reroll_advice(entry, laptop.session.table, side, picked).brief


def by_throwing_every_way(laptop, entry, side, faces=()):
    """The odds of a re-roll's outcome, from really making it with each sequence of faces."""
    try:
        roll = laptop.session.actions.unstored_reroll(entry, side, TypedFaces(faces))
    except FaceNeededError as needed:
        chances = Counter()
        for face in needed.wanted.die.faces:
            for outcome, chance in by_throwing_every_way(laptop, entry, side, (*faces, face)).items():
                chances[outcome] += chance / len(needed.wanted.die.faces)
        return chances
    return {roll.outcome_by_member.get(side, roll.outcome_id): Fraction(1)}


def assert_exact(laptop, entry, side):
    odds = reroll_odds(entry.roll, laptop.session.table.game(entry.system), side)
    possible = {outcome: chance for outcome, chance in odds.chance_by_outcome_id().items() if chance}
    assert possible == by_throwing_every_way(laptop, entry, side)


@pytest.mark.slow
@pytest.mark.parametrize(("side", "faces"), [(ACTOR, [1, 1, 1, 2, 6, 6, 5, 8]), (OPPONENT, [6, 6, 4, 7, 1, 1, 1, 2])])
def test_in_a_contest_the_other_sides_dice_stand_even_if_they_must_then_explode_further(empty, side, faces):
    empty.choose(lambda now: now.with_game("runepunk"))
    empty.set(opposed=True, modifier=27, vs_modifier=28)
    assert_exact(empty, empty.roll(*faces), side)


def test_in_a_group_test_the_others_dice_stand(empty):
    empty.seat(sheet("A"), sheet("B"), sheet("C"))
    empty.choose(lambda now: now.with_character(empty.character("A").id).with_kind("test"))
    empty.set(difficulty="medium", test_by="group")
    empty.target("A", "B", "C")
    entry = empty.roll(9, 9, 1, 1, 2, 2)
    assert_exact(empty, entry, "B")
    assert brief(empty, entry, "B") == "success 64%"
    assert brief(empty, entry, "A") == "no better"


def test_a_reroll_that_could_make_things_worse_says_so(empty):
    empty.choose(lambda now: now.with_game("runepunk"))
    assert brief(empty, empty.roll(2, 2, 2, 2)) == "success 56.1%, worse 0.29%"
    assert brief(empty, empty.roll(4, 4, 4, 4)) == "better 17.5%, fails 43.9%"


def test_a_lost_contest_gives_the_chance_to_win_against_the_dice_that_stand(empty):
    empty.choose(lambda now: now.with_game("runepunk"))
    empty.set(opposed=True, modifier=3, vs_modifier=4)
    assert brief(empty, empty.roll(3, 5, 3, 4, 5, 6, 1, 6)) == "wins 29.8%"


def test_a_push_throws_only_its_dice_and_is_final(empty):
    playing(empty, "homebrew:year-zero", base=3, skill=2, gear=1)
    first = empty.roll(1, 3, 4, 1, 5, 1)
    assert brief(empty, first) == "success 51.8%, base ones 100%, gear ones 100%"
    pushed = empty.reroll(first, 1, 2, 6, 3)
    assert [die.value for die in pushed.roll.hands[0].dice] == [1, 1, 2, 6, 3, 1]
    assert (pushed.roll.outcome_id, pushed.roll.tallies) == (
        "success",
        {"successes": 1, "base_ones": 2, "gear_ones": 1},
    )
    assert [offer.refusal for offer in reroll_offers(pushed, empty.session.table)] == ["A re-roll is final."]
    luck = TableLuck()
    list(luck.read(empty.session.campaign))
    assert luck.luck_of(None, real=True).faces["d6"].total() == 10


def test_amending_a_second_throw_keeps_both_throws_and_asks_only_for_new_dice(empty):
    playing(empty, "homebrew:year-zero", base=2)
    pushed = empty.reroll(empty.roll(1, 3), 4)
    amended = empty.amend(pushed, 2, 6, skill=1)
    assert [die.value for die in amended.roll.hands[0].dice] == [1, 4, 6]
    assert empty.amend(amended, skill=0).roll.faces == (1, 3, 4)


def test_an_amendment_after_which_no_second_throw_was_allowed_is_refused(empty):
    playing(empty, "homebrew:cthulhu", skill=40)
    pushed = empty.reroll(empty.roll("50", 5), "90", 1)
    with pytest.raises(InputError, match="allow no second throw"):
        empty.amend(pushed, skill=60)


def test_the_player_picks_up_to_three_dice_and_a_void_gives_the_counter_back(empty):
    empty.seat({"name": "Vee", "stats": {VAMPIRE: {"counters": {"Willpower": 1}}}})
    playing(empty, VAMPIRE, pool=6, hunger=1, difficulty=3).choose(
        lambda now: now.with_character(empty.character("Vee").id)
    )
    empty.set(pool=6, hunger=1)
    first = empty.roll(5, 2, 7, 1, 3, 1)
    pick = dice_pick(first, empty.session.table, None)
    assert [pick.pickable.index(die) for die in pick.picked] == [3, 1, 4]
    assert brief(empty, first) == "success 50%"
    assert brief(empty, first, picked=pick.pickable[:2]) == "success 25%"
    assert brief(empty, first, picked=()) == "pick a die first"
    with pytest.raises(InputError, match="at most 3 dice"):
        empty.session.reroll(first.id, ACTOR, TypedFaces([6] * 4), pick.pickable[:4])
    second = empty.session.reroll(first.id, ACTOR, TypedFaces([10, 10]), pick.pickable[:2])
    empty.session.refresh()
    assert (second.roll.outcome_id, empty.session.table.counter_value(first.character_id, VAMPIRE, "Willpower")) == (
        "critical",
        0,
    )
    empty.void(second)
    assert empty.session.table.counter_value(first.character_id, VAMPIRE, "Willpower") == 1


def test_an_offer_is_refused_once_the_file_has_lost_its_second_throw(empty):
    games = empty.games = dict(empty.games) | {"homebrew:t": parse_homebrew("homebrew:t", homebrew("[second_throw]"))}
    empty.restart()
    empty.choose(lambda now: now.with_game("homebrew:t"))
    first = empty.roll(1, 2, 3)
    empty.games = games | {"homebrew:t": parse_homebrew("homebrew:t", homebrew(""))}
    empty.restart()
    with pytest.raises(InputError, match="no longer has a second throw"):
        empty.reroll(first, 4, 4, 4)
