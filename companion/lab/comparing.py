"""Studies that vary nothing: the setups as they are, side by side."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial

from msgspec.structs import replace

from companion.dice.distribution import Distribution
from companion.dice.percent import decimal_text, percent
from companion.engine.outcomes import SUCCESS, Outcome
from companion.errors import InputError
from companion.lab.counting import Counting
from companion.lab.findings import meaning_of_success, sentences_by_setup
from companion.lab.further_measures import SHAPE_OF_TOTAL
from companion.lab.measures import FOR_ANY_OUTCOMES, Measure, chance_of
from companion.lab.question import EVERY_OUTCOME, EVERY_TOTAL, SUCCESS_IN_BRIEF, TOTAL_IN_BRIEF, Question
from companion.lab.setups import LabSetup
from companion.lab.study import SETUP_TONES, CellWork, Chart, Column, Gap, Place, Row, Study, fill_cells

MOST_TOTALS = 1000


def study(question: Question) -> Iterator[Study]:
    """Compare the setups as they are, yielding the study as it fills in."""
    if question.measure_key == EVERY_OUTCOME:
        return _every_outcome(question)
    if question.measure_key == EVERY_TOTAL:
        return _every_total(question)
    if question.measure_key == TOTAL_IN_BRIEF:
        return _chart_measures(question, SHAPE_OF_TOTAL)
    if question.measure_key == SUCCESS_IN_BRIEF:
        return _chart_measures(question, FOR_ANY_OUTCOMES)
    return _chart_measures(question, [question.measures[question.measure_key]])


def setup_columns(question: Question) -> list[Column]:
    """Return a column for each setup, in its own colour. A lone setup needs no name, so its column is "Chance"."""
    if len(question.setups) > 1:
        setup_names = question.setup_names
    else:
        setup_names = ["Chance"]
    return [Column(name, tone) for name, tone in zip(setup_names, SETUP_TONES, strict=False)]


def _every_outcome(question: Question) -> Iterator[Study]:
    """Chart each outcome's chance in each setup, and conclude with the chance of success."""
    outcomes = question.outcomes or ()
    empty = Study(
        title=f"Every outcome{question.counting.in_title}",
        caption=question.caption,
        chart=Chart.BARS,
        rows_title="Outcome",
        rows=[Row(outcome.label, tone=outcome.tone) for outcome in outcomes],
        columns=setup_columns(question),
    )
    jobs = []
    for column, setup in enumerate(question.setups):
        whole_column = [(row, column) for row in range(len(outcomes))]
        jobs.append(CellWork(places=whole_column, work_out=partial(_outcome_chances, setup, question.counting)))
    return fill_cells(empty, jobs, partial(_with_success_finding, question, outcomes))


def _with_success_finding(question: Question, outcomes: Sequence[Outcome], done: Study) -> Study:
    """Return the study with a finding that gives each setup's chance of success, as in "A: 62% for any success"."""
    successes = [outcome for outcome in outcomes if SUCCESS in outcome.tags]
    if not successes:
        successes = [outcomes[-1]]  # The game calls no outcome a success, so the best stands in.
    success_name = successes[0].label
    if len(successes) > 1:
        success_name = "any success"
    clauses = []
    for column, setup in enumerate(question.setups):
        has_figures = (0, column) in done.figures  # Figures are kept by (row, column), and a column is filled whole.
        if has_figures:
            clauses.append(f"{percent(chance_of(successes, setup))} for {success_name}")
        else:
            clauses.append("")  # This setup has no figures, so the finding leaves it out.
    return done.with_finding(sentences_by_setup(question.setup_names, clauses))


def _outcome_chances(setup: LabSetup, counting: Counting) -> list[Fraction]:
    """Return the chance of exactly, at least or at most each of a setup's outcomes, as ``counting`` says."""
    return counting.row_figures(list(setup.odds.chances().values()))


def _every_total(question: Question) -> Iterator[Study]:
    """Chart each total's chance in each setup.

    The rows are not known until every setup is worked out. Until then the empty study is yielded after each one, which
    gives the caller a chance to abandon the work.
    """
    columns = setup_columns(question)
    empty = Study(
        title=f"Every total{question.counting.in_title}",
        caption=question.caption,
        chart=Chart.LINES,
        rows_title="Total",
        rows=[],
        columns=columns,
    )
    yield empty
    spreads: list[Distribution | Gap] = []
    for setup in question.setups:
        try:
            odds = setup.odds  # They are worked out here, and refused if they are out of reach.
            assert odds.spread
            spreads.append(odds.spread.distribution)
        except InputError as refusal:
            spreads.append(Gap.of(refusal))
        yield empty
    yield _with_totals(empty, spreads, question)


def _with_totals(empty: Study, spreads: Sequence[Distribution | Gap], question: Question) -> Study:
    """Fill an ``empty`` study with a row for each total, and with its finding, the line that sums it up.

    ``spreads`` has the distribution of each setup's totals, or a Gap if that could not be worked out.
    """
    possible_totals: list[int] = []
    for spread in spreads:
        if isinstance(spread, Distribution):
            possible_totals += spread.weights.keys()
    totals = _evenly_spaced(possible_totals)
    cells: dict[Place, Fraction | Gap] = {}
    setup_findings = []
    for column, spread in enumerate(spreads):
        if isinstance(spread, Gap):
            cells |= {(row, column): spread for row in range(len(totals))}
            setup_findings.append("")  # This setup has no figures, so the finding leaves it out.
            continue
        chances = [Fraction(spread.weights.get(total, 0), spread.total_weight) for total in totals]
        figures = question.counting.row_figures(chances)  # For "at least" or "at most", the chances are accumulated.
        for row, figure in enumerate(figures):
            cells[row, column] = figure
        setup_findings.append(_mean_and_worth_of_plus_one(spread))
    rows = [Row(str(total), number=total) for total in totals]
    return replace(empty, rows=rows, cells=cells).with_finding(sentences_by_setup(question.setup_names, setup_findings))


def _evenly_spaced(totals: Sequence[int]) -> range:
    """Return these totals and the impossible ones between them, so that an axis of them is true to scale.

    For example, 2, 4 and 8 give 2, 4, 6 and 8. Raises InputError if that makes too many; or if ``totals`` is empty,
    which means that every setup's odds were out of reach.
    """
    if not totals:
        raise InputError("The exact odds of these dice are out of reach: there are too many possibilities.")
    lowest = min(totals)
    distances_from_lowest = [total - lowest for total in totals]
    step = math.gcd(*distances_from_lowest) or 1  # For a lone total, the divisor is 0.
    spaced = range(lowest, max(totals) + 1, step)
    if len(spaced) > MOST_TOTALS:
        raise InputError(
            f"The Lab lists at most {MOST_TOTALS:,} totals, and these dice span more. Vary Target instead."
        )
    return spaced


def _mean_and_worth_of_plus_one(values: Distribution) -> str:
    """Say what the mean total is, and how much a +1 can raise the chance of reaching a number, in percentage points.

    A +1 helps only the total that fell one short, so at best it adds the chance of the likeliest total. On 2d6 that
    total is 7, so +1 is worth up to 16.7 points.
    """
    chance_of_likeliest = Fraction(max(values.weights.values()), values.total_weight)
    worth = decimal_text(100 * chance_of_likeliest, places=1)
    return f"the mean is {decimal_text(values.mean)}, and +1 is worth up to {worth} points against a number"


def _chart_measures(question: Question, measures: Sequence[Measure]) -> Iterator[Study]:
    """Chart the chosen measures, with a row for each setup."""
    if len(question.setups) > 1:
        setup_names = question.setup_names
    else:
        setup_names = [question.setups[0].game.title]
    label_by_measure_key = question.measure_labels
    empty = Study(
        title=label_by_measure_key[question.measure_key],
        caption=question.caption,
        chart=Chart.BARS,
        rows_title="Setup",
        rows=[Row(name) for name in setup_names],
        columns=[Column(measure.label, measure.tone, measure.unit) for measure in measures],
    )
    jobs = []
    for row, setup in enumerate(question.setups):
        for column, measure in enumerate(measures):
            jobs.append(CellWork(places=[(row, column)], work_out=partial(_one_figure, measure, setup)))
    return fill_cells(empty, jobs, lambda done: done.with_finding(meaning_of_success(question)))


def _one_figure(measure: Measure, setup: LabSetup) -> list[Fraction]:
    """Return a measure of a setup as a list of one, because a job returns a figure for each of its cells."""
    return [measure.read(setup)]
