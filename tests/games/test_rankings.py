"""The best dice, sets and first-throw re-rolls, with the manual's examples; and the shipped games' controls."""

import re
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

import companion
from companion.dice.die import Die
from companion.dice.faces import TypedFaces
from companion.dice.named_pool import NamedPool
from companion.dice.pool import Pool
from companion.dice.reading_odds import read_together
from companion.dice.readings import Reading
from companion.engine.rolling import roll_game
from companion.games.homebrew.reading import parse_homebrew
from companion.games.homebrew.shipped import shipped_game, shipped_path
from tests.games.test_homebrew import MANUAL

EXAMPLES = {re.search('name = "(.*)"', text)[1]: text for text in re.findall(r"```toml\n(version.*?)```", MANUAL, re.S)}


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "game.toml").write_text(text, "utf-8")
        return tmp_path / "game.toml"

    return save


def game(total, pools='red = "2d4"\nblue = "2d6"\ngreen = { count = 1, faces = "- 2 2 5" }', more=""):
    outcomes = '[outcomes]\nlow = "otherwise"\nhigh = "total > 3"'
    return f'version = 2\nname = "T"\ntotal = "{total}"\n[pools]\n{pools}\n{outcomes}\n[tallies]\nn = "total"\n{more}'


def test_the_best_two_of_mixed_dice(saved):
    throws = list(product(*(range(1, sides + 1) for sides in (6, 6, 8, 8, 10, 12))))
    wins = sum(sum(face for face in sorted(faces)[-2:] if face > 1) >= 15 for faces in throws)
    assert companion.odds(saved(EXAMPLES["Best two"]))["success"] == Fraction(wins, len(throws))


def test_sets_among_ten_dice(saved, cli):
    odds = cli("odds", saved(EXAMPLES["Sets"]), "--json")
    assert odds["outcomes"][1]["probability"] == "7410226/9765625"
    assert Fraction(odds["tallies"]["widest_set"]["1"]) == Fraction(3628800, 10**10)


def test_a_die_from_00_to_99(saved):
    path = saved(EXAMPLES["Doubles"])
    assert companion.odds(path)["success"] == Fraction(40, 100)
    results = [companion.roll(path, faces=[face]) for face in (33, 0, 7)]
    assert [(each.total, each.tags) for each in results] == [(33, ("critical",)), (0, ("critical",)), (7, ())]


def test_rerolling_only_a_first_throw(saved):
    path = saved(EXAMPLES["Roll and keep"])
    assert round(float(companion.odds(path)["success"]), 4) == 0.3524
    assert companion.roll(path, faces=[1, 10, 1, 1], trait=2, skill=0).total == 12


def largest(numbers):
    return max(Counter(numbers).values(), default=0)


@pytest.mark.parametrize(
    ("total", "expected"),
    [
        ("best(dice, 3) - lowest(red)", lambda d: sum(sorted(d)[-3:]) - min(d[:2])),
        ("nth(dice, 4) + sum(blue)", lambda d: sorted(d)[-4] + sum(d[2:4])),
        ("nth(red, 3) + best(blue > 2, 5) + green", lambda d: sum(n for n in d[2:4] if n > 2) + d[4]),
        (
            "10 * largest_set(dice > 1) + largest_set(red)",
            lambda d: 10 * largest(n for n in d if n > 1) + largest(d[:2]),
        ),
        ("highest_set(dice, 2)", lambda d: max((n for n in d if d.count(n) >= 2), default=0)),
        ("best(dice, 2) * 10 + nth(blue, 1)", lambda d: sum(sorted(d)[-2:]) * 10 + max(d[2:4])),
    ],
)
def test_odds_and_rolls_equal_a_brute_force(saved, cli, total, expected):
    throws = list(product(range(1, 5), range(1, 5), range(1, 7), range(1, 7), (0, 2, 2, 5)))
    counts = Counter(map(expected, throws))
    tally = cli("odds", saved(game(total)), "--json")["tallies"]["n"]
    assert tally == {str(n): str(Fraction(count, len(throws))) for n, count in counts.items()}
    read = parse_homebrew("t", game(total))
    for faces in throws[::37]:
        assert roll_game(read, {}, TypedFaces([*faces[:4], faces[4] or "-"])).total == expected(faces)


def test_a_second_throw_counts_the_dice_that_stand(saved, cli):
    path = saved(game("largest_set(dice)", 'red = "4d6"', '[second_throw]\ndice = "red < 5"'))
    assert cli("odds", path, "--json")["second_throw"] is None
    assert cli("odds", path, "--after", "5,5,6,1", "--json")["tallies"]["n"] == {"2": "5/6", "3": "1/6"}


@pytest.mark.parametrize(
    ("text", "faces", "chosen"),
    [
        (EXAMPLES["Best two"], [6, 1, 2, 8, 6, 1], [0, 3]),
        (EXAMPLES["Sets"], [8, 2, 2, 8, 2, 1, 3, 4, 5, 6], [0, 3]),
        (game("red", 'red = "3d6"', 'width = "largest_set(red)"'), [4, 1, 4], [0, 2]),
        (shipped_game("homebrew:blades").homebrew_text, [3, 5], [1]),
        (shipped_game("homebrew:shadowrun").homebrew_text, [1, 2, 3, 4, 5, 6, 6, 6], []),
    ],
)
def test_kept_dice_and_sets_are_marked(text, faces, chosen):
    (hand,) = roll_game(parse_homebrew("t", text), {}, TypedFaces(faces)).hands
    assert [place for place, die in enumerate(hand.dice) if die.singled_out] == chosen


def test_a_tally_out_of_reach_leaves_the_outcomes_their_odds(saved, cli):
    text = game("red", 'red = "1d6"\na = "1d999"\nb = "1d999"', 'big = "a * b"')
    odds = cli("odds", saved(text), "--json")
    assert (odds["outcomes"][1]["probability"], odds["tallies"]["big"]) == ("1/2", None)
    assert "Big: ?" in cli("odds", saved(text))


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (game("best(dice)"), "write it as in best"),
        (game("best(dice + 1, 2)"), "write it as in best"),
        (game("nth(red, blue)"), "Only its first part"),
        (game("red % blue"), "divide by zero"),
        (game("best(red, 2)", 'red = "3d6!"'), "Write !!"),
        (game("best(red, 2)", 'red = "3d6+1"'), "is one number"),
        (game("red", 'red = { dice = "3d6!", reroll_first = "1" }'), "reroll_first: it needs"),
        (game("red", 'red = { dice = "3d6", reroll_first = "low" }'), "a face or a range"),
        (game("red", 'red = { count = 1, faces = "0..999" }'), "from 2 to 100"),
        (
            game("red", 'red = "{high}d6"', '[values]\nhigh = "2 + typo"'),
            "Its own error is: values.high: 'typo' is not known",
        ),
        (game("largest_set(red)", 'red = { count = 3, faces = "s -" }', '[symbols]\ns = "star"'), "has symbols"),
    ],
)
def test_a_mistake_is_named(text, advice):
    with pytest.raises(companion.InputError, match=advice):
        parse_homebrew("t", text)


def odds(name, **controls):
    return companion.odds(shipped_path(f"homebrew:{name}"), **controls)


@pytest.mark.parametrize(("control", "sign"), [("advantage", 1), ("disadvantage", -1)])
def test_daggerhearts_d6(control, sign):
    throws = list(product(range(1, 13), range(1, 13), range(1, 7)))
    wins = sum(hope > fear and hope + fear + sign * d6 >= 13 for hope, fear, d6 in throws)
    assert odds("daggerheart", **{control: True})["success_hope"] == Fraction(wins, len(throws))


def test_the_other_added_controls():
    assert odds("daggerheart", advantage=True, disadvantage=True) == odds("daggerheart")
    assert odds("pathfinder", fortune=True, misfortune=True) == odds("pathfinder")
    assert odds("pathfinder", fortune=True)["critical_success"] == Fraction(39, 400)
    assert odds("pathfinder", misfortune=True)["critical_success"] == Fraction(1, 400)
    assert list(odds("savage-worlds", extra=True).values())[:2] == [0, Fraction(1, 2)]
    assert list(odds("cthulhu", skill=150).values()) == [Fraction(n, 100) for n in (1, 0, 24, 45, 29, 1)]


def test_a_pool_whose_dice_all_stand_adds_only_what_they_show_however_large():
    pool = NamedPool("red", "", "", Pool(1, Die(6)))
    huge = Reading(sum, {"red": lambda face: face * 10**14})
    assert list(read_together([pool], [huge], standing={"red": [2]})) == [([2 * 10**14], 1)]
