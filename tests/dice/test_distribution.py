import operator
from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.dice import distribution
from companion.dice.die import Die
from companion.dice.distribution import Distribution
from companion.dice.keeping import sum_of_best
from companion.dice.percent import percent, percentage_points_text
from companion.dice.pool import Pool

WEIGHTS = st.dictionaries(st.integers(-6, 9), st.integers(1, 10**12), min_size=1, max_size=7)


@pytest.mark.parametrize("block", [20, 24_000])
@given(WEIGHTS, WEIGHTS)
def test_packed_addition_equals_pair_by_pair(monkeypatch, block, left, right):
    monkeypatch.setattr(distribution, "_BLOCK_BYTES", block)
    left, right = Distribution(left), Distribution(right)
    assert (left + right).weights == left.combine(right, operator.add).weights


@given(WEIGHTS, st.integers(1, 4), st.data())
def test_sums_and_kept_dice_equal_brute_force(weights, count, data):
    keep = data.draw(st.integers(1, count))
    faces = sorted(weights.items(), reverse=data.draw(st.booleans()))
    kept, whole = Counter(), Counter()
    for throw in product(range(len(faces)), repeat=count):
        ways = prod(faces[index][1] for index in throw)
        kept[sum(faces[index][0] for index in sorted(throw)[:keep])] += ways
        whole[sum(faces[index][0] for index in throw)] += ways
    assert sum_of_best(faces, count, keep).weights == kept
    assert Distribution(weights).repeated(count).weights == whole


@pytest.mark.parametrize(("sides", "explosions"), [(4, 15), (8, 10), (10, 9), (12, 9)])
def test_open_ended_dice_stop_at_one_in_a_billion(sides, explosions):
    assert Pool(1, Die(sides), explode_on=Die(sides).highest_face_range).distribution().highest == sides * (
        explosions + 1
    )


@pytest.mark.parametrize(
    ("chance", "text"),
    [
        ("0", "0%"),
        ("1", "100%"),
        ("9/25", "36%"),
        ("1/10", "10%"),
        ("2587/4608", "56.14%"),
        ("2057/28311552", "0.0073%"),
        ("999/1000", "99.9%"),
        ("99999/100000", ">99.9%"),
        ("1/187033", "1 in 187,033"),
        ("1/34000000", "1 in 34 million"),
        ("1e-400", "1 in 1.0e400"),
    ],
)
def test_percentages_never_round_to_impossible_or_certain(chance, text):
    assert percent(Fraction(chance)) == text


def test_whole_percentages_do_not_round_to_certain_either():
    assert percent(Fraction("0.996"), places=0) == "99.6%"


def test_a_tiny_difference_is_not_shown_as_none():
    assert [percentage_points_text(Fraction(change)) for change in ("-0.15", "0", "1e-9")] == ["−15", "", "≈0"]
