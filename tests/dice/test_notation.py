import json
import re
from fractions import Fraction
from pathlib import Path

import icepool
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import companion
from companion.dice.notation.grammar import parse
from companion.dice.notation.words import in_words
from companion.dice.work_budget import BRIEF_BUDGET, OutOfReachError, work_budget
from companion.launch import main
from tests import oracle
from tests.exhaustive import every_roll, rolled_odds
from tests.statblocks import write

ROOT = Path(__file__).parents[2]
CASES = json.loads((ROOT / "tests" / "cases" / "notation.json").read_text("utf-8"))
MANUAL = (ROOT / "docs" / "notation.md").read_text("utf-8")
ACCEPTED = re.findall(r"^\| `(.+?)` \|.*\| (-?\d+) \| (-?\d+) \| ([-\d.]+) \|$", MANUAL, re.MULTILINE)
REFUSED = re.findall(r"^\| `(.+?)` \|", MANUAL.partition("## What is refused")[2], re.MULTILINE)


def totals(text):
    return {int(total): chance for total, chance in companion.odds(text).items()}


def figures(text):
    odds = totals(text)
    return min(odds), max(odds), float(sum(total * chance for total, chance in odds.items()))


@pytest.mark.parametrize("case", [case for case in CASES if "mean" in case], ids=lambda case: case["text"])
def test_cases(case):
    assert figures(case["text"]) == (case["min"], case["max"], pytest.approx(case["mean"], abs=1e-6))


@pytest.mark.parametrize(("text", "low", "high", "mean"), ACCEPTED)
def test_the_manuals_examples(text, low, high, mean):
    assert figures(text) == (int(low), int(high), pytest.approx(float(mean), abs=0.005))


def test_the_manuals_examples_were_found():
    assert len(ACCEPTED) > 10
    assert len(REFUSED) > 5


@pytest.mark.parametrize("text", [*(case["text"] for case in CASES if "refused" in case), *REFUSED])
def test_refusals_name_a_column(text):
    with pytest.raises(companion.InputError, match=r"^Column \d+"):
        companion.roll(text)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("4d6r1", "Column 4.*ro1.*rr1"),
        ("5d10>7", "Column 5.*cs>7.*cs>=7.*target"),
        ("/r 2d6+", "Column 8.*unfinished"),
        ("1d8 d6", "Column 5.*operator"),
        ("1d8 2d6", "Column 5.*operator"),
        ("(2d6", "closing bracket"),
        ("2d6 x2", r"2x 2d6 to repeat it, or \(2d6\)\*2 to multiply it"),
        ("2d6 fire dF", "could be dice"),
        ("1d8 fire+dex", "could be dice"),
        ("4d6 drop lowest", "4d6dl1"),
        ("3d6! 2", "!=2"),
        ("d6]" + "r" * 300 + "j4", "could be dice"),
        ("2d6 adv", r"max\(2d6, 2d6\)"),
        ("2d6dl2", "no dice"),
        ("4d6kh3kl2kh", "already"),
        ("d6rr<6!", "never end"),
        ("3+4", "no dice"),
        ("(" * 21 + "d6" + ")" * 21, "20 deep"),
        ("-" * 300 + "d6", "20 deep"),
        ("d6" + "+1" * 200, "400 characters"),
        ("d6" + "*9999" * 4, "at most"),
    ],
)
def test_errors_say_where_and_what_to_write(text, words):
    with pytest.raises(companion.InputError, match=words):
        companion.roll(text)


@pytest.mark.parametrize("text", ["4 D 6 KH 3 – 1", "4 d6 dl − 1 damage", "/ROLL4d6k3—1#x", "-1+4d6d1 kobold's roll"])
def test_case_spacing_and_dashes(text):
    assert totals(text) == totals("4d6kh3-1")


@pytest.mark.parametrize(
    "text",
    ["2d3ro1kl1*2-dF", "d2!+d3ro<3", "2d2!kh2", "2d2!1dh1", "2d2!kl2cs=1", "2d2!!cs>3", "2d2!cs2", "-d4/d2", "3dFdh"],
)
def test_every_sequence_of_faces_gives_exactly_the_odds(text):
    assert rolled_odds(text) == companion.odds(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("d20+5 adv", icepool.d20.highest(2) + 5),
        ("d4+d20 with disadvantage stealth", icepool.d20.lowest(2) + icepool.d4),
        ("d20+1 attack with advantage", icepool.d20.highest(2) + 1),
        ("max(d8, 2d4-1)", icepool.highest(icepool.d8, 2 @ icepool.d4 - 1)),
        ("min(d6, d4, 3)", icepool.lowest(icepool.d6, icepool.d4, 3)),
        ("{d8, d6}kh1", icepool.highest(icepool.d8, icepool.d6)),
        ("{d8, d6, d4}kl2", icepool.lowest(icepool.d8, icepool.d6, icepool.d4, keep=2)),
        ("3d6min3", 3 @ icepool.d6.clip(3)),
        ("3d6mi3kh2", icepool.d6.clip(3).highest(3, 2)),
        ("5d4dh1dl1", icepool.d4.pool(5)[1:4].sum()),
        ("3d6kh2dl1", icepool.d6.highest(3)),
        ("3d10cs>=8cf=1", 3 @ icepool.d10.map(lambda face: (face >= 8) - (face == 1))),
        ("2d4!o", 2 @ icepool.d4.explode(depth=1)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_rollers_forms_match_icepool_and_every_sequence_of_faces(text, expected):
    assert totals(text) == oracle.chances(expected)
    assert rolled_odds(text) == companion.odds(text)


def test_repeats_and_several_rolls_are_each_thrown_on_their_own():
    pairs = rolled_odds("2x 2d3kh1; d4+1", lambda roll: tuple(part.total for part in roll.parts))
    best, last = icepool.d3.highest(2), icepool.d4 + 1
    assert pairs == oracle.chances(icepool.tupleize(best, best, last))
    assert totals("6x 4d6kh3") == totals("4d6kh3")


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("4d6 e", "4d6!o"),
        ("4d6 ie", "4d6!"),
        ("4d6 e6", "4d6!o"),
        ("4d6 ie5", "4d6!>=5"),
        ("6d10 t7", "6d10cs>=7"),
        ("6d10 t8 f1", "6d10cs>=8cf<=1"),
        ("6d10t8f1", "6d10cs>=8cf<=1"),
        ("2d6 x3", "3x 2d6"),
        ("2d10+2 edge", "2d10+2+2"),
        ("2d10+2 with a bane", "2d10+2-2"),
        ("2d20 take highest", "2d20kh1"),
        ("8d6 half", "(8d6)/2"),
        ("1d8 crit", "2d8"),
        ("8d6 ! Fireball", "8d6 # Fireball"),
        ("8d6 ! dragon breath", "8d6 # dragon breath"),
        ("4d6d1 crit", "(4d6d1)*2"),
        ("4d6 re-roll ones", "4d6ro1"),
    ],
)
def test_words_that_mean_a_rule_are_refused_with_our_spelling(text, offered):
    with pytest.raises(companion.InputError, match=rf"Write {re.escape(offered)}[ .]"):
        companion.roll(text)
    assert companion.roll(offered).faces


@pytest.mark.parametrize(
    "text",
    [
        *(
            "4d6 minus lowest",
            "4d6 reroll 2 or less",
            "4d6 explode on 5 or more",
            "4d6 exploding once",
            "d20 best of 2",
        ),
        *("2d20 keep second highest", "d20+3 Bane", "3d20 keep middle", "4d6 top three", "2d20 higher", "8d6 quarter"),
    ],
)
def test_no_spelling_is_offered_that_might_mean_something_else(text):
    with pytest.raises(companion.InputError, match=r"would change nothing\. Write each rule in notation"):
        companion.roll(text)


def test_only_notations_own_letters_are_read_as_notation():
    assert totals("4D6 ! KH3") == totals("4d6 ! k 3") == totals("4d6!kh3")
    with pytest.raises(companion.InputError):
        companion.roll("d6 \u0131r2")


def test_the_modifier_is_for_the_first_roll_and_its_repeats():
    assert [part.total for part in next(every_roll("2x d1; d1", modifier=5))[0].parts] == [6, 6, 1]


@pytest.mark.parametrize(("text", "words"), [("d66", "d6*10+d6"), ("1d20cs>19", "critical"), ("2d6ro<2", "<=2")])
def test_the_echo_says_where_another_tool_reads_it_differently(text, words):
    assert words in " ".join(parse(text).notes)


@pytest.mark.parametrize(
    ("text", "ours", "theirs"),
    [("3d6kh2dl1", "1 of 3", 2), ("5d6dl1dl1", "3 of 5", 4), ("5d6kh3kl2", "2 of 5", 0), ("2d6!kh2dl1", "1 of 5", 2)],
)
def test_the_echo_says_how_two_keeps_differ_in_other_rollers(text, ours, theirs):
    (note,) = parse(text).notes
    assert note.endswith(f"keeps {ours}: rollers that apply each rule to all the dice keep {theirs}")


@pytest.mark.parametrize("text", ["5d6dh1dl1", "5d6!dh1dl1", "5d6kh3kh2", "2d6!!kh2dl1"])
def test_two_keeps_that_every_roller_reads_alike_have_no_note(text):
    assert parse(text).notes == ()


@pytest.mark.parametrize("text", ["3d6kh2dl1", "2x d66", "d20; 2d6ro<2"])
def test_roll_prints_the_cautions_that_odds_does(cli, capsys, text):
    echo = cli("odds", text).splitlines()[0]
    assert main(["roll", text, "--json"]) == 0
    printed = capsys.readouterr()
    (caution,) = printed.err.splitlines()
    assert caution.removeprefix("table-companion: ").removesuffix(".") in echo
    assert json.loads(printed.out)["faces"]


def test_roll_prints_the_cautions_of_a_saved_move(cli, capsys, tmp_path):
    move = {"name": "Omen", "system": "dice", "setup": {"expression": "d66"}}
    cli("import", write(tmp_path / "seer.json", [{"name": "Seer", "rolls": [move]}]))
    assert main(["roll", "dice", "--who", "Seer", "--move", "Omen"]) == 0
    assert "d66 is one die" in capsys.readouterr().err


@given(st.integers(1, 4), st.integers(3, 6), st.sampled_from(["", "ro1", "rr1"]), st.booleans(), st.data())
def test_pools_match_icepool(count, sides, reroll, compound, data):
    kept, highest, counting = data.draw(st.tuples(st.integers(1, count), st.booleans(), st.booleans()))
    die = icepool.d(sides).reroll([1], depth={"": 0, "ro1": 1, "rr1": "inf"}[reroll])
    if compound:
        die = die.explode(depth=next(n for n in range(99) if die.probability(sides) ** n <= Fraction(1, 10**9)))
    pool = die.pool(count).highest(kept) if highest else die.pool(count).lowest(kept)
    expected = pool.keep_outcomes(lambda face: face >= 3).size() if counting else pool.sum()
    text = f"{count}d{sides}{reroll}{'!!' * compound}k{'h' if highest else 'l'}{kept}{'cs>=3' * counting}"
    assert totals(text) == oracle.chances(expected)


def test_added_dice_are_kept_like_any_other_as_in_icepool():
    assert totals("3d6!kh2") == oracle.chances(icepool.d6.explode_to_pool(3, depth=12).highest(2).sum())


def test_arithmetic_matches_icepool():
    assert totals("(2d6-7)*d4/-d3+2*3") == oracle.chances((2 @ icepool.d6 - 7) * icepool.d4 // -icepool.d3 + 6)


def test_all_dice_are_thrown_before_any_follow_up():
    result = companion.roll("d6!+2d4ro1*2 # hit", faces=[6, 1, 3, 2, 1])
    assert result.total == 16
    assert result.steps == ("6! + 2 + (1 + 3 [re-rolled 1]) * 2 = 16", "hit")


def test_words():
    assert in_words(parse("4d6ro1!!kh3[fire]/2").term) == (
        "four 6-sided dice (re-roll 1 once, 6 rolls again and adds on, keep the highest 3) [fire] "
        "divided by 2, rounding down"
    )


def test_a_roll_works_where_its_odds_are_out_of_reach(cli):
    assert len(companion.odds("1000d6")) == 5001
    with pytest.raises(OutOfReachError):
        companion.odds("1000d1000")
    assert len(cli("roll", "1000d1000", "--target", "500000", "--json")["faces"]) == 1000


def test_expressions_on_the_command_line(cli):
    assert cli("odds", "-1+d2", "--json")["outcomes"][0] == {"id": "0", "label": "0", "probability": "1/2"}
    assert [each["probability"] for each in cli("odds", "--target", "7", "2d6", "--json")["outcomes"]] == [
        "5/12",
        "7/12",
    ]
    rolled = cli("roll", "4d6kh3", "--faces", "1,2,3,4", "--json")
    assert (rolled["system"], rolled["outcome"]) == ("4d6kh3", "9")
    assert cli("history", "--json") == [rolled]


PIECES = [*"d%F+-*/()![]#<>= 0123679", "d6", "2d4", "kh", "kl", "dl", "ro", "rr", "cs", "!!", "fire", "−", "/r "]


@settings(max_examples=600)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=12).map(lambda pieces: "d4" + "".join(pieces)))
@example("d6" + "+1" * 199)
@example("d6" + "[]" * 199)
@example("d6cs>" + "9" * 300)
def test_any_text_gives_a_result_or_an_input_error(text):
    try:
        result = companion.roll(text, seed=1)
        with work_budget(BRIEF_BUDGET // 10):
            assert companion.odds(text)[result.outcome] > 0
    except companion.InputError as error:
        assert str(error)
