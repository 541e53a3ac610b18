from collections import Counter
from fractions import Fraction
from functools import partial
from itertools import product
from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st

import companion
from companion.engine.odds import odds_of
from tests.exhaustive import check_of, every_roll, possible, rolled_odds

odds = partial(companion.odds, "power-roll", edition="released")
roll = partial(companion.roll, "power-roll", edition="released")
TEAM = [{"die": 4, "busted": True}, {"die": 4, "power_level": 3, "busted": True, "modifier": -1}]


def full_odds(system="power-roll", **setup):
    return odds_of(check_of(system, setup))


@pytest.mark.parametrize(
    "setup",
    [
        *({"difficulty": name, "banes": 2, "bonus": 3} for name in ("none", "easy", "medium", "hard")),
        {"opposed": True, "edges": 2, "vs_banes": 2},
        {"saving_throw": True, "save_on": 4},
        {"difficulty": "hard", "group": [{"edges": 2}, {"characteristic": 3}]},
    ],
)
@pytest.mark.slow
def test_every_sequence_of_faces_gives_exactly_the_odds(setup):
    assert rolled_odds("power-roll", edition="released", **setup) == possible(odds(**setup))


@pytest.mark.parametrize(
    ("system", "setup"),
    [
        ("power-roll", {"edition": "released", "edges": 1, "targets": [{"banes": 2}, {"edges": 1}]}),
        ("kung-fu", {"die": 4, "power_level": 2, "busted": True, "team": TEAM}),
    ],
)
def test_each_members_odds_are_what_their_rolls_give(system, setup):
    whole = full_odds(system, **setup)
    overall, by_member = Counter(), [Counter() for _ in whole.members_odds]
    for made, chance in every_roll(system, **setup):
        overall[made.outcome_id] += chance
        for members_odds, part in zip(by_member, made.parts, strict=True):
            members_odds[part.outcome_id] += chance
    assert overall == possible(whole.chance_by_outcome_id())
    assert by_member == [possible(part.chance_by_outcome_id()) for _, part in whole.members_odds]


@given(
    st.lists(st.fixed_dictionaries({"bonus": st.integers(-5, 9), "edges": st.integers(0, 2)}), min_size=1, max_size=4),
    st.sampled_from(["easy", "medium", "hard"]),
)
def test_a_group_test_equals_brute_force(group, difficulty):
    expected = Counter()
    for results in product(*(odds(difficulty=difficulty, **hero).items() for hero in group)):
        share = {
            word: Fraction(sum(word in name for name, _ in results), len(group)) for word in ("succ", "rew", "cons")
        }
        if share["succ"] >= 0.5:
            outcome = "success_reward" if share["rew"] >= 0.5 else "success"
        else:
            outcome = "failure_consequence" if share["cons"] > 0.5 else "failure"
        expected[outcome] += prod(chance for _, chance in results)
    assert possible(odds(group=group, difficulty=difficulty)) == possible(expected)


def test_opponents_who_share_a_roll_are_not_independent():
    assert companion.odds("kung-fu", team=[{}, {}])["beats_2"] > companion.odds("kung-fu")["win"] ** 2


def test_the_largest_team_has_exact_odds():
    giant = {"die": 12, "bonus_dice": 20, "boosted": True, "champion": True}
    assert sum(companion.odds("kung-fu", exploding=True, team=[giant] * 12, **giant).values()) == 1


def test_a_total_of_eleven_with_an_edge_against_the_second_target_only():
    result = roll(characteristic=2, targets=[{}, {"name": "Orc", "edges": 1}], faces=[5, 4])
    assert result.parts == (("Target 1", "tier_1"), ("Orc", "tier_2"))


def test_faults_reported_against_other_tools():
    assert roll(opposed=True, characteristic=2, edges=2, faces=[5, 5, 1, 1]).total == 16
    assert roll(characteristic=-3, difficulty="hard", faces=[10, 9]).outcome == "success_reward"
    assert roll(skill=True, difficulty="easy", faces=[5, 5]).total == 12
    with pytest.raises(companion.InputError, match="saving throw"):
        roll(saving_throw=True, edges=1)


def test_only_a_released_ability_is_a_critical_hit():
    assert roll(faces=[10, 9], banes=2).critical
    assert not roll(faces=[9, 9], bonus=9).critical
    assert not roll(faces=[10, 9], difficulty="easy").critical
    assert not roll(faces=[10, 10], edition="playtest").critical


@pytest.mark.parametrize(
    ("setup", "words"),
    [
        ({"edition": "playtest", "difficulty": "hard"}, "released"),
        ({"opposed": True, "difficulty": "hard"}, "not opposed"),
        ({"group": [{}]}, "needs a difficulty"),
        ({"group": [], "difficulty": "easy"}, "at least one hero"),
        ({"targets": [{"edges": 10}]}, "0 to 9"),
        ({"targets": [{"bonus": 1}]}, "name, edges, banes"),
        ({"targets": [{"name": None}]}, "must be text"),
        ({"targets": [{}] * 13}, "up to 12"),
    ],
)
def test_bad_setups(setup, words):
    with pytest.raises(companion.InputError, match=words):
        odds(**setup)
