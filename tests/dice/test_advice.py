"""Following a refusal's advice keeps the meaning. What is meant is written with icepool, and not in our notation."""

import operator
import re

import icepool
import pytest
from icepool import d4, d6, d8, d10, d20, d100

import companion
from companion.dice.notation import advice, foreign
from companion.dice.notation.grammar import parse_rolls
from companion.dice.notation.text import NotationError
from tests import oracle

ADVANTAGE = d20.highest(2)
DISADVANTAGE = d20.lowest(2)


def refusal(typed):
    with pytest.raises(NotationError) as raised:
        parse_rolls(typed)
    return raised.value.problem


def offers(typed):
    """Return each piece of notation that a refusal offers, without the words on what it is for."""
    sentence = re.search(r"Write (?!each rule|any dice)(.*?)\.(?: |$)", refusal(typed))
    if sentence is None:
        return []
    return [re.split(" to | for ", offer)[0] for offer in sentence[1].split(", or ")]


def assert_means(notation, meant):
    """Check the odds of some notation. ``meant`` is a die, or a list with a die for each repeat."""
    if not isinstance(meant, list):
        meant = [meant]
    odds = {int(total): chance for total, chance in companion.odds(notation).items()}
    expected = oracle.chances(meant[0])
    assert len(parse_rolls(notation)) == len(meant), notation
    # Endless explosions are cut off at different depths, below one in a billion.
    for total in odds.keys() | expected.keys():
        assert abs(odds.get(total, 0) - expected.get(total, 0)) < 1e-8, notation


def exploding(die, *faces):
    return die.explode(faces, depth=25)


def once(die, *faces):
    return die.explode(faces, depth=1)


def rerolls(count, die, *faces):
    """Return the totals with some faces re-rolled once, and re-rolled every time."""
    return [count @ die.reroll(faces, depth=1), count @ die.reroll(faces, depth="inf")]


def successes(count, die, succeeding, failing=()):
    return count @ die.map(lambda face: (face in succeeding) - (face in failing))


def fours_up_with_fives_exploding():
    added_by_a_face = {1: 0, 2: 0, 3: 0, 4: 1, 5: 1 + icepool.Again, 6: 1}
    return icepool.Die(list(added_by_a_face.values()), again_depth=15)


# Each has what was typed, and the meaning of each offer in turn.
RULES_IN_WORDS = {
    "kh": {"4d6 keep the highest 3": [d6.highest(4, 3)], "2d20+1 take best": [ADVANTAGE + 1]},
    "kl": {"4d6 keep two lowest dice": [d6.lowest(4, 2)], "2d20 worst": [DISADVANTAGE]},
    "dh": {"4d6 drop highest": [d6.lowest(4, 3)], "4d6kl2 drop highest": [d6.lowest(4)]},
    "dl": {"4d6 discard the 2 lowest": [d6.highest(4, 2)], "4d6kh3 drop lowest": [d6.highest(4, 2)]},
    "keep": {"4d6 keep 3": [d6.highest(4, 3)], "4d6 drop three": [d6.highest(4)]},
    "explode": {"2d6 exploding": [2 @ exploding(d6, 6)], "d6+1 explode on 5": [exploding(d6, 5) + 1]},
    "reroll": {
        "2d6 reroll twos": rerolls(2, d6, 2),
        "2d6 re-roll": rerolls(2, d6, 1),
        "d20 reroll 1s with advantage": [die.highest(2) for die in rerolls(1, d20, 1)],
    },
    "edge": {"2d10+1 with an edge": [2 @ d10 + 3]},
    "bane": {"2d10+1 bane": [2 @ d10 - 1]},
    "half": {
        "2d6+1 half damage": [(2 @ d6 + 1) // 2],
        "3x d8 resisted": [[d8 // 2] * 3],
        "d20 halved with disadvantage": [DISADVANTAGE // 2],
    },
    "double": {"d6+1 doubled": [d6 * 2 + 2]},
    "triple": {"d6-1 triple damage": [d6 * 3 - 3]},
    "critical": {
        "d8+2d6+3 crit": [2 @ d8 + 4 @ d6 + 3, (d8 + 2 @ d6 + 3) * 2],
        "2 d 6 crit": [4 @ d6, (2 @ d6) * 2],
        "4d6kh3 critical": [d6.highest(4, 3) * 2],
    },
    "twice": {"d6+1 twice": [[d6 + 1] * 2]},
}
OTHER_ROLLERS_RULES = {
    "e": {
        "2d6 e5": [2 @ once(d6, 5, 6), 2 @ exploding(d6, 5, 6)],
        "2d6e5": [2 @ once(d6, 5), 2 @ exploding(d6, 5)],
        "d6 e": [once(d6, 6), exploding(d6, 6)],
    },
    "ie": {"d6 ie5": [exploding(d6, 5, 6)], "d6 ie6": [exploding(d6, 6)]},
    "ra": {"d6ra5": [once(d6, 5)]},
    "xo": {"2d6xo5": [2 @ once(d6, 5)], "d6xo<3": [once(d6, 1, 2)]},
    "x": {
        "2d6 x3": [[2 @ d6] * 3, (2 @ d6) * 3, 2 @ exploding(d6, 3)],
        "d6 x3 + 1": [[d6 + 1] * 3, d6 * 3 + 1, exploding(d6, 3) + 1],
        "d6x>4": [exploding(d6, 5, 6)],
    },
    "r": {"2d6 r2": rerolls(2, d6, 1, 2)},
    "ir": {"2d6 ir2": [2 @ d6.reroll([1, 2], depth="inf")]},
    "t": {
        "3d10+1 t7": [successes(3, d10, [7, 8, 9, 10]) + 1],
        "d4 + 2d6 t5": [d4 + successes(2, d6, [5, 6])],
        "d6!5 t4": [fours_up_with_fives_exploding()],
    },
    "f": {
        "3d10 t9 f2": [successes(3, d10, [9, 10], failing=[1, 2])],
        "3d10cs<3f10": [successes(3, d10, [1, 2], failing=[10])],
    },
}
OTHER_ADVICE = {
    "2d6 ! Fireball": [2 @ d6, 2 @ exploding(d6, 6)],
    "d6! ! Fireball": [exploding(d6, 6)],
    "d20 ! attack with advantage": [ADVANTAGE],
    "2d6 fire + d4 cold": [2 @ d6 + d4],
    "d20 stealth - 2 with disadvantage": [DISADVANTAGE - 2],
    "6d10<3": [successes(6, d10, [1, 2]), successes(6, d10, [1, 2, 3])],
    "5d10>8+1": [successes(5, d10, [9, 10]) + 1, successes(5, d10, [8, 9, 10]) + 1],
    "d100<=45": [successes(1, d100, range(1, 46))],
    "2x 3d6 ≥ 5": [[successes(3, d6, [5, 6])] * 2],
    "3d6=<2": [successes(3, d6, [1, 2])],
    "3d6==2": [successes(3, d6, [2])],
    "4dF<=-1": [successes(4, icepool.Die([-1, 0, 1]), [-1])],
}
MEANINGS = dict(OTHER_ADVICE)
for cases in (*RULES_IN_WORDS.values(), *OTHER_ROLLERS_RULES.values()):
    MEANINGS |= cases


def test_every_kind_of_advice_has_a_case():
    assert RULES_IN_WORDS.keys() == advice._WHOLE_PHRASES.keys()
    assert OTHER_ROLLERS_RULES.keys() == foreign._OURS.keys()


@pytest.mark.parametrize("typed", MEANINGS)
def test_what_is_offered_keeps_the_meaning(typed):
    for notation, meant in zip(offers(typed), MEANINGS[typed], strict=True):
        assert_means(notation, meant)


@pytest.mark.parametrize(
    "typed",
    [
        "4d6 reroll ≤2",
        "4d6 reroll 2-",
        "4d6 explode ≥5",
        "4d6 explode low",
        "4d6 reroll 2 dice",
        "4d6 reroll high",
        "4d6 lowest drop",
        "4d6 keep 3 dice low",
        "4d6 keep half",
        "8d6 ignore resistance",
        "2d6 double dice",
        "4d6! explode",
        "4d6! e6",
        "4d6ra6",
        "dF t4 e6",
        "6d10x10>=8",
        "(2d6+d8) t4",
        "2d6 plus dF",
        "2d6 plus strength",
        "5+d20>=15",
        "d20+d4>=15",
        "d20>2d6",
        "3d6<>2",
    ],
)
def test_nothing_is_offered_that_would_mean_something_else(typed):
    assert offers(typed) == []


@pytest.mark.parametrize(
    ("sign", "compare"), [("<", operator.lt), ("<=", operator.le), (">", operator.gt), ("=>", operator.ge)]
)
def test_the_target_that_is_offered_keeps_the_comparison(sign, compare):
    problem = refusal(f"d20+2 {sign} 15 with advantage")
    roll, target = re.search(r"write (.*) and set a target of (\d+)", problem).groups()
    outcome = "success"
    if "“failure” then means" in problem:
        outcome = "failure"
    assert companion.odds(roll, target=int(target))[outcome] == compare(ADVANTAGE + 2, 15).probability(True)


def test_no_target_is_offered_for_an_exact_total():
    assert refusal("2d6+1=7").endswith("write 2d6+1 and read the chance of 7.")


@pytest.mark.parametrize(("condition", "faces"), [("2", [2]), ("<3", [1, 2]), (">4", [5, 6]), ("<=1", [1])])
def test_a_bare_reroll_keeps_its_condition(condition, faces):
    for rule, meant in zip(offers(f"2d6r{condition}"), rerolls(2, d6, *faces), strict=True):
        assert_means(f"2d6{rule}", meant)


@pytest.mark.parametrize(
    ("typed", "example", "meant"),
    [
        ("2d6+1 adv", "max(2d6+1, 2d6+1)", (2 @ d6 + 1).highest(2)),
        ("2d6+1 dis", "min(2d6+1, 2d6+1)", (2 @ d6 + 1).lowest(2)),
        ("d20 stealth adv", "d20+4 adv stealth", ADVANTAGE + 4),
        ("4d6 minimum 3", "4d6min3", 4 @ d6.clip(3)),
        ("6d10 successes", "6d10cs>=7", successes(6, d10, [7, 8, 9, 10])),
        ("8d6/2 round up", "(8d6+1)/2", (8 @ d6).map(lambda total: total // 2 + total % 2)),
        ("4dF.2", "4dF", 4 @ icepool.Die([-1, 0, 1])),
        ("4dF.1", "4d6cs6cf1", 4 @ icepool.Die([-1, 0, 0, 0, 0, 1])),
        ("4d6max3", "min(d6, 3)", icepool.Die([1, 2, 3, 3, 3, 3])),
        ("floor(d8/2)", "d6/2", icepool.Die([0, 1, 1, 2, 2, 3])),
        ("ceil(d8/2)", "(d6+2)/3", icepool.Die([1, 1, 1, 2, 2, 2])),
        ("round(d8/2)", "(d6+2)/4", icepool.Die([0, 1, 1, 1, 1, 2])),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_example_does_what_the_refusal_says(typed, example, meant):
    assert f" {example}" in refusal(typed)
    assert_means(example, meant)


@pytest.mark.parametrize(
    ("typed", "named"),
    [
        ("4dF.2+1", "dF.2"),
        ("4d6max3", "a cap on each die (max3)"),
        ("4d6 ma3", "a cap on each die (ma3)"),
        ("2d6!p", "penetrating dice (!p)"),
        ("2d6!!p>4", "penetrating dice (!!p)"),
        ("2d6!pkh1", "penetrating dice (!p)"),
        ("d20 + FLOOR(5/2)", "floor()"),
        ("abs(dF)", "abs()"),
        ("4d6s", "sorting"),
        ("4dFsa + 1", "sorting"),
        ("4d6kh3sd", "sorting"),
        ("4d6!sdkh3", "sorting"),
    ],
)
def test_what_we_lack_is_named(typed, named):
    assert re.match(rf"{re.escape(named)} (is|are) not supported", refusal(typed))


@pytest.mark.parametrize("typed", ["d6 round (first)", "d6 [max3]", "d6 # floor(2)", "d6 sd", "d6 go!p", "d6 rods"])
def test_a_comment_is_not_taken_for_what_we_lack(typed):
    assert_means(typed, d6)


def test_a_word_that_is_joined_to_the_dice_is_not_taken_for_sorting():
    assert "does not belong here" in refusal("2d6slashing")
