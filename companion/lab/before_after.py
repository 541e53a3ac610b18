"""The study of how often each outcome becomes each other, when one throw is judged twice."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from typing import NamedTuple

from companion.dice.percent import percent
from companion.engine.outcomes import Outcome
from companion.errors import InputError
from companion.lab.findings import sentences_by_setup
from companion.lab.question import Question
from companion.lab.same_throw import outcome_pair_chances, throws_alike
from companion.lab.setups import LabSetup
from companion.lab.study import CellWork, Chart, Column, Row, Study, fill_cells


class _Leap(NamedTuple):
    """A change from one outcome to another. Each is given by its place among the outcomes."""

    old: int
    new: int


def study(question: Question) -> Iterator[Study]:
    """Tabulate, for the same throws, how often each outcome before a change becomes each outcome after it."""
    outcomes = question.outcomes or ()
    pairs = question.before_and_after_pairs()
    names = _pair_names(question)
    row_groups = [""]  # A lone pair's rows need no title.
    if len(pairs) > 1:
        row_groups = names
    outcome_count = len(outcomes)
    jobs = []
    for index, (setup_before, setup_after) in enumerate(pairs):
        # Each pair has its own square block of cells, below that of the pair before.
        rows = range(index * outcome_count, (index + 1) * outcome_count)
        places = list(product(rows, range(outcome_count)))
        jobs.append(CellWork(places=places, work_out=partial(_cell_chances, setup_before, setup_after, outcomes)))
    return fill_cells(_empty_study(question, outcomes, row_groups), jobs, partial(_concluded, names))


def _empty_study(question: Question, outcomes: Sequence[Outcome], row_groups: Sequence[str]) -> Study:
    """Return the table with no figures yet: a column for each outcome, and in each group a row for each outcome."""
    before_name, after_name = _before_and_after_names(question)
    rows = []
    for group in row_groups:
        rows += [Row(outcome.label, group, outcome.tone) for outcome in outcomes]
    return Study(
        title="Before and after, as shares of all throws",
        caption=question.caption,
        chart=Chart.HEAT,
        rows_title=f"Before ({before_name})",
        rows=rows,
        columns_title=f"After ({after_name})",
        columns=[Column(outcome.label, outcome.tone) for outcome in outcomes],
    )


def _pair_names(question: Question) -> list[str]:
    """Return a name for each pair of setups that is compared."""
    if question.axes:  # Each setup is compared with itself, at the two ends of what is varied.
        return question.setup_names
    return question.setup_names[1:]  # The first setup is the "before" of every pair, which is named for its "after".


def _before_and_after_names(question: Question) -> tuple[str, str]:
    """Return what "before" and "after" stand for, such as "Extra modifier +0" and "Extra modifier +5"."""
    if question.axes:
        (axis,) = question.axes
        variable = axis.variable
        return f"{variable.title} {variable.label(axis.first)}", f"{variable.title} {variable.label(axis.last)}"
    first_name, *other_names = question.setup_names
    if len(other_names) == 1:
        return first_name, other_names[0]
    return first_name, "each other setup"


def _cell_chances(before: LabSetup | None, after: LabSetup | None, outcomes: Sequence[Outcome]) -> list[Fraction]:
    """Return the chance of each (outcome before, outcome after) pair, in one flat list, row by row."""
    if before is None or after is None:
        raise InputError("One of the two cannot be rolled.")
    if not throws_alike(before.check, after.check):
        raise InputError("The two throw different dice. Put whatever is added in a modifier, not in the dice.")
    changes = outcome_pair_chances(before.check, after.check)
    return [changes.get((old, new), Fraction()) for old, new in product(outcomes, outcomes)]


def _concluded(names: Sequence[str], done: Study) -> Study:
    """Complete the study with a finding on its longest *leap*: the biggest change of outcome that any throw makes.

    ``names`` has a name for each pair of setups that is compared. If there is only one pair, the finding also tells how
    often a throw does better and worse.
    """
    leaps = _possible_leaps(done)
    if not leaps:
        if done.figures:
            return done.with_finding("No throw changes its outcome.")
        return done.with_finding()  # Every cell is a gap, and the finding says why.
    longest = max(leaps, key=lambda leap: abs(leap.new - leap.old))
    outcome_count = len(done.columns)
    # Each pair has its own block of rows. In it, a row is the outcome before, and a column is the outcome after.
    block_starts = range(0, len(done.rows), outcome_count)
    leap_cells = [(block_start + longest.old, longest.new) for block_start in block_starts]
    # For each pair, the share of throws that make the leap.
    leap_shares = [done.cell_text(cell) for cell in leap_cells]
    leap_words = f"go from {done.columns[longest.old].name} to {done.columns[longest.new].name}"
    has_several_pairs = len(leap_cells) > 1
    if has_several_pairs:
        named_shares = sentences_by_setup(names, leap_shares)
        return done.with_finding(f"Of all throws, this many {leap_words}.", named_shares, marked=leap_cells)
    leap_sentence = f"{leap_shares[0]} {leap_words}."  # Such as "5% go from Failure to Success."
    return done.with_finding(_better_and_worse(done), leap_sentence, marked=leap_cells)


def _possible_leaps(done: Study) -> list[_Leap]:
    """Return the changes of outcome that some throw makes, in any pair of setups."""
    outcome_count = len(done.columns)
    leaps = []
    for (row, outcome_after), chance in done.figures.items():
        outcome_before = row % outcome_count  # Each pair has its own block of rows.
        if chance and outcome_before != outcome_after:
            leaps.append(_Leap(old=outcome_before, new=outcome_after))
    return leaps


def _better_and_worse(study: Study) -> str:
    """Say how often a throw does better after the change, and how often worse, in a study of one pair of setups."""
    better = worse = Fraction()
    # A cell's row is the outcome before, and its column the outcome after. Both run from the worst to the best.
    for (outcome_before, outcome_after), chance in study.figures.items():
        if outcome_after > outcome_before:
            better += chance
        elif outcome_after < outcome_before:
            worse += chance
    return f"Of all throws, {percent(better)} do better and {percent(worse)} worse."
