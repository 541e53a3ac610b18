"""The study of how many rolls it takes to reach a number of successes."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import comb

from msgspec.structs import replace

from companion.dice.percent import decimal_text
from companion.dice.work_budget import charge_work, product_steps
from companion.errors import InputError
from companion.lab.comparing import setup_columns
from companion.lab.findings import meaning_of_success, sentences_by_setup
from companion.lab.further_measures import successes_words
from companion.lab.measures import ANY_SUCCESS
from companion.lab.question import Question
from companion.lab.study import Chart, Gap, Place, Row, Study

MOST_ROLLS_LISTED = 200
_NEARLY_SURE = Fraction(99, 100)
_PRODUCTS_PER_CHANCE = 10  # Fractions are reduced at each step, which costs about this many multiplications.


def study(question: Question) -> Iterator[Study]:
    """Chart how many rolls it takes to get some number of successes: the chance of needing 1 roll, 2 rolls and so on.

    The chart goes on until every setup is nearly sure to have got there. An empty study is yielded at first and after
    each setup, which lets the job be stopped. The last one yielded is complete.
    """
    successes_wanted = question.measure_parameter
    counting_words = question.counting.value  # "exactly", "at least" or "at most".
    empty = Study(
        title=f"Chance of needing {counting_words} this many rolls for {successes_words(successes_wanted)}",
        caption=question.caption,
        chart=Chart.LINES,
        rows_title="Rolls",
        rows=[],
        columns=setup_columns(question),
    )
    yield empty
    chances: list[Fraction | Gap] = []  # Each setup's chance to succeed in one roll, or why that is unknown.
    for setup in question.setups:
        try:
            chances.append(ANY_SUCCESS.read(setup))
        except InputError as refusal:
            chances.append(Gap.of(refusal))
        yield empty
    roll_counts = _numbers_of_rolls(chances, successes_wanted)
    rows = [Row(str(rolls), number=rolls) for rolls in roll_counts]
    done = replace(empty, rows=rows, cells=_cells(question, chances, roll_counts))
    means_in_words = [_mean_in_words(chance, successes_wanted) for chance in chances]
    yield done.with_finding(sentences_by_setup(question.setup_names, means_in_words), meaning_of_success(question))


def _numbers_of_rolls(chances: Sequence[Fraction | Gap], successes: int) -> range:
    """Return the numbers of rolls to chart: from the fewest possible, until every setup is nearly sure to be done."""
    fewest_rolls = most_rolls = successes  # Each success takes a roll.
    for chance in chances:
        if isinstance(chance, Fraction) and chance > 0:
            most_rolls = max(most_rolls, _rolls_to_be_nearly_sure(chance, successes))
    return range(fewest_rolls, most_rolls + 1)


def _cells(
    question: Question, success_chances: list[Fraction | Gap], roll_counts: range
) -> dict[Place, Fraction | Gap]:
    """Return each setup's chance of needing each number of rolls. A column is a setup, and a row a number of rolls."""
    successes_wanted = question.measure_parameter
    cells: dict[Place, Fraction | Gap] = {}
    for column, chance in enumerate(success_chances):
        if isinstance(chance, Gap):
            cells |= {(row, column): chance for row in range(len(roll_counts))}
        else:
            exactly = [_chance_of_needing(rolls, chance, successes_wanted) for rolls in roll_counts]
            figures = question.counting.row_figures(exactly)  # Added up, if the user chose "at least" or "at most".
            cells |= {(row, column): figure for row, figure in enumerate(figures)}
    return cells


def _chance_of_needing(rolls: int, chance: Fraction, successes: int) -> Fraction:
    """Return the chance that the last success comes on exactly this roll. The others fall anywhere before it."""
    bits = rolls * chance.denominator.bit_length()  # About how long the numbers below get, which sets their cost.
    charge_work(_PRODUCTS_PER_CHANCE * product_steps(bits, bits))
    failures = rolls - successes
    ways_to_place_earlier_successes = comb(rolls - 1, successes - 1)
    return ways_to_place_earlier_successes * chance**successes * (1 - chance) ** failures


def _rolls_to_be_nearly_sure(chance: Fraction, successes: int) -> int:
    """Return how many rolls give the successes 99 times in 100, or else the most that are listed."""
    chance_so_far = Fraction()
    last = successes + MOST_ROLLS_LISTED - 1
    for rolls in range(successes, last):
        chance_so_far += _chance_of_needing(rolls, chance, successes)
        if chance_so_far >= _NEARLY_SURE:
            return rolls
    return last


def _mean_in_words(chance: Fraction | Gap, successes: int) -> str:
    """Return one setup's clause of the finding. It is empty if the setup has no figures."""
    if isinstance(chance, Gap):
        return ""
    if chance == 0:
        return "it never succeeds"
    return f"the mean number of rolls is {decimal_text(successes / chance)}"
