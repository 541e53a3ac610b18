from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

import companion
from companion.engine.layering import overrides_giving
from companion.engine.odds import odds_of
from companion.games.registry import GAMES
from tests import oracle
from tests.exhaustive import every_roll, possible


def figures(**setup):
    return dict(odds_of(GAMES["runepunk"].check(setup)).figures)


def throws():
    """Every throw as its 3d6 and its run of Chaos dice, with its chance. A run of twelve is longer than any counts."""
    runs = [(8,) * eights + (last,) for eights in range(12) for last in range(1, 8 + (eights == 11))]
    bases = Counter(map(sum, product(range(1, 7), repeat=3)))
    return [(base, run, Fraction(ways, 216 * 8 ** len(run))) for base, ways in bases.items() for run in runs]


@cache
def total_of(base, run, bonus):
    total = base + bonus
    for face in run:
        total += face
        if face < 8 or total >= 50:
            return total
    raise AssertionError("the run is too short")


def test_a_reroll_in_hand_is_worth_what_playing_it_out_gives():
    rolls = list(every_roll("runepunk"))
    success = sum(chance for roll, chance in rolls if roll.total >= 15)
    again = sum(chance for roll, chance in rolls if roll.total < 15 and roll.reroll_allowed)
    assert figures() == {"Any success": Fraction(2587, 4608), "With one re-roll": success + again * success}


@pytest.mark.parametrize(("modifier", "theirs", "per_level"), [(0, 0, -1), (25, 30, -5), (10, 3, 4)])
def test_a_reroll_in_a_contest_is_worth_what_it_gives_with_the_other_sides_dice_standing(modifier, theirs, per_level):
    actions = Counter()
    for base, run, chance in throws():
        actions[total_of(base, run, modifier), run[0] == 1] += chance
    levels = {total: oracle.runepunk_level(total) for total, _ in actions}
    reactions = Counter()
    for base, run, chance in throws():
        reactions[tuple(total_of(base, run, theirs + level * per_level) for level in range(5)), run[0] == 1] += chance

    def wins(action, reaction):
        return action[0] > reaction[0][levels[action[0]]]

    given_reaction = {each: sum(chance for a, chance in actions.items() if wins(a, each)) for each in reactions}
    given_action = {each: sum(chance for r, chance in reactions.items() if wins(each, r)) for each in actions}
    free_actions = {each: chance for each, chance in actions.items() if not each[1]}
    free_reactions = {each: chance for each, chance in reactions.items() if not each[1]}
    ours = sum(
        chance * given_reaction[each] * (1 + sum(first for a, first in free_actions.items() if not wins(a, each)))
        for each, chance in reactions.items()
    )
    theirs_too = sum(
        chance
        * (
            given_action[each]
            - sum(first for r, first in free_reactions.items() if wins(each, r)) * (1 - given_action[each])
        )
        for each, chance in actions.items()
    )
    found = figures(opposed=True, modifier=modifier, vs_modifier=theirs, per_level=per_level)
    assert (found["With one re-roll"], found["If they re-roll"]) == (ours, theirs_too)


def test_only_the_first_chaos_die_forbids_a_reroll():
    assert companion.roll("runepunk", faces=[1, 1, 1, 8, 1]).reroll_allowed
    assert companion.roll("runepunk", faces=[1, 1, 1, 2, 1, 1, 1, 1], opposed=True).reroll_allowed


def test_a_contest_tells_each_sides_level(cli):
    printed = cli("roll", "runepunk", "--opposed", "--modifier", "-2", "--faces", "1,1,2,3,1,1,1,1")
    assert printed.startswith("Win by 1 (Critical failure against Critical failure)")


@pytest.mark.parametrize("size", [2, 6, 12])
def test_minions_match_icepool(size):
    total = oracle.runepunk_total(-2)
    successes = (size @ (total >= 15)).map(lambda count: f"successes_{count}")
    assert possible(companion.odds("runepunk", minions=size, modifier=-2)) == oracle.chances(successes)
    critical = (size @ (total <= 5)).probability(">", 0)
    assert figures(minions=size, modifier=-2)["Any critical failure"] == critical


def test_minions_are_one_entry_that_counts_successes_and_critical_failures(cli):
    roll = cli("roll", "runepunk", "--minions", "3", "--faces", "1 1 1 1 6 6 6 8 2 4 4 4 4", "--json")
    assert (roll["outcome"], roll["total"]) == ("successes_2", 2)
    assert "2 of 3 (1 critical failure" in cli("history")


@pytest.mark.parametrize(("base", "wanted", "change"), [(None, 4, 4), (4, None, None), (4, 6, 2)])
def test_a_change_from_or_to_no_minions_replaces_the_number(base, wanted, change):
    assert overrides_giving(GAMES["runepunk"], {"minions": base}, {"minions": wanted}) == {"minions": change}
