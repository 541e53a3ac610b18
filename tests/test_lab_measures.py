"""The Lab's measures of totals, damage, re-rolls and rolls in a row, and its file."""

import json
import re
import statistics
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest

from companion.errors import InputError
from companion.games.homebrew.reading import parse_homebrew
from companion.games.homebrew.shipped import shipped_game
from companion.games.registry import GAMES
from companion.lab.answering import answer
from companion.lab.counting import Counting
from companion.lab.dice_counts import dice_counts
from companion.lab.examples import EXAMPLES
from companion.lab.question import Question, Varied
from companion.lab.question_file import is_same_question, question_text, read_question
from companion.lab.setups import LabSetup

YEAR_ZERO = shipped_game("homebrew:year-zero")
RELEASED = Path(__file__).parent / "cases" / "version-1.question"


def setup(system, damage="", **flags):
    game = GAMES.get(system, YEAR_ZERO)
    return LabSetup(game, game.validate(game.flag_set.validated_setup(flags)), damage_by_outcome_text=damage)


def study(*setups, **asked):
    *_, done = answer(Question(setups, **asked))
    return done


def figures(*setups, **asked):
    return list(study(*setups, **asked).figures.values())


def test_the_shape_of_a_total():
    totals = sorted(sum(sorted(faces)[1:]) for faces in product(range(1, 7), repeat=4))
    mean, deviation, *percentiles = figures(setup("dice", expression="4d6kh3"), wanted_measure="total in brief")
    assert mean == Fraction(sum(totals), 1296)
    assert float(deviation) == pytest.approx(statistics.pstdev(totals), abs=1e-12)
    assert percentiles == [totals[129], totals[647], totals[1166]]
    assert figures(
        setup("dice", expression="d20"), wanted_measure="percentile", parameter_by_measure={"percentile": 25}
    ) == [5]


def test_at_least_and_at_most():
    d4 = setup("dice", expression="d4")
    assert figures(d4, counting=Counting.AT_LEAST) == [Fraction(n, 4) for n in (4, 3, 2, 1)]
    assert figures(d4, counting=Counting.AT_MOST) == [Fraction(n, 4) for n in (1, 2, 3, 4)]
    expected = [1, Fraction(45, 100), Fraction(10, 100)]
    assert figures(setup("power-roll"), counting=Counting.AT_LEAST) == expected
    assert figures(setup("power-roll"), counting=Counting.AT_LEAST, varied=(Varied("edges", (0, 0)),)) == expected


def test_expected_damage_takes_numbers_and_dice():
    assert figures(setup("power-roll", "2, 1.5, max(d2, d2) - 2"), wanted_measure="damage") == [Fraction(1625, 1000)]
    assert "Tier 1 / Tier 2 / Tier 3" in study(setup("power-roll", "2, 5"), wanted_measure="damage").finding


def test_a_reroll_follows_the_games_own_rule_or_else_is_the_whole_roll_again():
    pushed, chaos_forbids, plain = figures(
        setup("year-zero", base=1),
        setup("runepunk", modifier=-30),
        setup("dice", expression="d4", target=4),
        wanted_measure="re-roll",
    )
    assert (pushed, plain) == (Fraction(1, 6) + Fraction(4, 36), Fraction(7, 16))
    once = figures(setup("runepunk", modifier=-30), wanted_measure="in brief")[0]
    assert chaos_forbids == once + (1 - once - Fraction(1, 8)) * once


def test_a_second_throw_is_not_taken_for_a_plain_reroll_when_no_outcome_is_a_success():
    text = """
        version = 2
        name = "Pushing"
        total = "sixes"
        pools = { base = "2d6" }
        values = { sixes = "count(base == 6)" }
        outcomes = { miss = "otherwise", hit = "sixes > 0" }
        second_throw = { label = "Push", dice = ["base > 1"] }
    """
    game = parse_homebrew("homebrew:pushing", text)
    done = study(LabSetup(game, game.defaults), wanted_measure="re-roll")
    assert done.figures == {}
    assert "success = true" in done.finding


def test_rolls_to_reach_some_successes():
    coin = setup("dice", expression="d2", target=2)
    asked = {"wanted_measure": "rolls needed", "parameter_by_measure": {"rolls needed": 2}}
    assert figures(coin, **asked)[:3] == [Fraction(1, 4), Fraction(2, 8), Fraction(3, 16)]
    assert study(coin, **asked).finding == "The mean number of rolls is 4."
    assert figures(coin, counting=Counting.AT_MOST, **asked)[-1] >= Fraction(99, 100)
    assert figures(coin, varied=(Varied("target", (1, 3)),), **asked) == [2, 4]


def test_the_number_of_dice_can_be_varied():
    done = study(
        setup("dice", expression="d6 + 2d8kh1"), varied=(Varied("expression count d6", (1, 3)),), wanted_measure="mean"
    )
    assert list(done.figures.values()) == [n * Fraction(7, 2) + Fraction(93, 16) for n in (1, 2, 3)]
    assert (done.rows_title, "Nd6 + 2d8kh1" in done.caption) == ("Number of d6s", True)
    counts = dice_counts("e", "4d6dl1 + 4dF + D% [or 2d4] + 2d6 # not 1d8")
    assert [(each.key, each.count) for each in counts] == [("e count d6", 4), ("e count df", 4), ("e count d%", 1)]


def test_each_worked_example_ends_in_its_answer():
    assert [example.word_conclusion(list(answer(example.question))[-1]) for example in EXAMPLES] == [
        "So a Boost is strong, but not broken at any size of die: it always adds 30 to 37 points.",
        "So it takes 3 bonus dice to match a Boost.",
        "So yes: this Champion beats all four at once 52% of the time.",
        "So set the difficulty to Hard -3.",
        "So it is easier on smaller dice: +5 does it 31% of the time on 2d6, 13% on 2d8, 0% on 2d10.",
    ]


def test_a_finding_names_no_sign_that_a_line_chart_lacks():
    done = study(
        setup("dice", expression="d2", target=2), varied=(Varied("target", (1, 3)),), wanted_measure="rolls needed"
    )
    assert done.finding.endswith("Some figures are missing. This roll never succeeds.")


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.title)
def test_a_question_comes_back_from_its_file(example):
    games = {each.game.id: each.game for each in example.question.setups}
    read = read_question(question_text(example.question), games, is_users_own=False)
    assert list(answer(read))[-1] == list(answer(example.question))[-1]


def test_a_file_of_version_1_opens_with_the_homebrew_that_it_carries():
    question = read_question(RELEASED.read_text("utf-8"), GAMES, is_users_own=False)
    done = list(answer(question))[-1].with_names(question.renamed)
    assert (question.name, done.title) == ("Is a push worth it?", "Pushing")
    assert done.figures[0, 0] == Fraction(10, 36)


def test_a_friends_homebrew_is_not_mistaken_for_an_installed_one_of_that_name():
    text = question_text(Question((setup("year-zero"),)))
    installed = {YEAR_ZERO.id: shipped_game("homebrew:blades")}
    assert read_question(text, installed, is_users_own=False).setups[0].game.title == "Year Zero"
    assert read_question(text, installed, is_users_own=True).setups[0].game is installed[YEAR_ZERO.id]


def test_two_versions_of_one_homebrew_stay_apart_however_often_a_question_is_passed_on():
    others = parse_homebrew(YEAR_ZERO.id, YEAR_ZERO.homebrew_text.replace("successes > 0", "successes > 1"))
    theirs = read_question(question_text(Question((setup("year-zero"),))), {others.id: others}, is_users_own=False)
    question = Question((*theirs.setups, LabSetup(others, others.defaults)))
    for is_users_own in (False, True):
        question = read_question(question_text(question), GAMES, is_users_own)
        assert [each.game.homebrew_text for each in question.setups] == [YEAR_ZERO.homebrew_text, others.homebrew_text]


def test_an_edit_that_makes_a_kept_value_unfit_is_told_and_makes_no_copy():
    text = question_text(Question((setup("year-zero", base=8),)))
    edited = parse_homebrew(YEAR_ZERO.id, YEAR_ZERO.homebrew_text.replace("max = 10, default", "max = 6, default"))
    warnings = []
    read_question(text, {edited.id: edited}, is_users_own=True, warn=warnings.append)
    assert warnings == ["In a setup of Year Zero, base 8 no longer fits this game, and is left out."]
    assert is_same_question(
        question_text(Question((setup("year-zero"),))), Question((LabSetup(edited, edited.defaults),))
    )


def test_the_manuals_file():
    manual = (Path(__file__).parents[1] / "docs" / "files.md").read_text("utf-8")
    text = re.search(r"## Questions.*?```json\n(.*?)```", manual, re.DOTALL)[1]
    assert list(answer(read_question(text, GAMES, is_users_own=False)))[-1].figures[0, 0] == Fraction(21, 2)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": "other"}, "not a question"),
        ({"version": 2}, "need an update"),
        ({"varied": [{"key": "Base"}]}, "can vary: base, skill"),
        ({"measure": "luck"}, "these setups have: success"),
        ({"setups": []}, "length >= 1"),
        ({"setups": [{"system": "dice"}] * 7}, "length <= 6"),
        ({"setups": [{"system": "homebrew:lost"}]}, "does not carry"),
        ({"setups": [{"system": "dice", "setup": {"modifier": "x"}}]}, "modifier"),
        ({"setups": [{"system": "x"}], "homebrews": {"x": "version = 2"}}, "has a mistake"),
        ({"numbers": {"percentile": 100}}, "<= 99"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(change, cause):
    text = json.dumps(json.loads(RELEASED.read_text("utf-8")) | change)
    with pytest.raises(InputError, match=cause):
        read_question(text, GAMES, is_users_own=False)


@pytest.mark.parametrize(("expression", "count"), [("6x4d6kh3", 4), ("2xd20", 1), ("4dFkh3", 4)])
def test_dice_can_be_varied_with_repeats_or_a_rule_joined_to_them(expression, count):
    [found] = dice_counts("expression", expression)
    assert found.count == count
