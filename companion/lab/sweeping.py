"""Studies that vary something: a sweep of one variable, and a grid of two."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import product

from companion.engine.outcomes import Outcome
from companion.lab.counting import Counting
from companion.lab.findings import (
    describe_extremes,
    exchange_rate_finding,
    meaning_of_success,
    sentences_by_setup,
    solve_for_aim,
)
from companion.lab.measures import Measure, chance_of
from companion.lab.question import EVERY_OUTCOME, Question
from companion.lab.setups import LabSetup
from companion.lab.study import SETUP_TONES, CellWork, Chart, Column, Place, Row, Study, fill_cells
from companion.lab.variables import Axis

_LETTERS_ACROSS = 85  # About how many letters fit across a grid.


def sweep(question: Question) -> Iterator[Study]:
    """Study one variable, with a row for each value.

    The columns are the outcomes of one setup, or one measure of each setup.
    """
    if question.measure_key == EVERY_OUTCOME:
        return _every_outcome(question)
    return _one_measure(question)


def grid(question: Question) -> Iterator[Study]:
    """Study two variables as a grid: one runs across the columns, and the other down the rows.

    With several setups, each has its own block of rows.
    """
    measure = question.measures[question.measure_key]
    groups = [""]  # A lone setup's rows need no title.
    if len(question.setups) > 1:
        groups = question.setup_names
    if _first_axis_runs_down(*question.axes):
        down, across = question.axes
    else:
        across, down = question.axes
    rows = []
    for group in groups:
        rows += _rows(down, group)
    study = Study(
        title=f"{measure.label}, by {across.variable.title} and {down.variable.title}",
        caption=question.caption,
        chart=Chart.HEAT,
        rows_title=down.variable.title,
        rows=rows,
        columns_title=across.variable.title,
        columns=[Column(label, unit=measure.unit) for label in across.labels],
        chance_to_solve_for=question.chance_to_solve_for,
    )
    jobs = _grid_jobs(question, measure, across, down)
    return fill_cells(study, jobs, conclude=partial(_concluded_grid, question, across))


def _grid_jobs(question: Question, measure: Measure, across: Axis, down: Axis) -> list[CellWork]:
    """Return a job for each cell of a grid. The rows run through ``down`` once for each setup."""
    first_axis_runs_down = down is question.axes[0]
    jobs = []
    for row, (setup, position_down) in enumerate(product(question.setups, down.positions)):
        for column, position_across in enumerate(across.positions):
            # The positions must be in the order of the question's axes.
            if first_axis_runs_down:
                positions = (position_down, position_across)
            else:
                positions = (position_across, position_down)
            work_out = partial(_figures_at, question, [measure], setup, positions)
            jobs.append(CellWork(places=[(row, column)], work_out=work_out))
    return jobs


def _concluded_grid(question: Question, across: Axis, done: Study) -> Study:
    """Complete a grid with its finding. ``across`` is the axis of its columns.

    If a chance is being solved for, the finding names each setup's closest cells. Otherwise it compares the two rows,
    if there are two, as in "Boosted is worth between 2 and 3 bonus dice."
    """
    if done.chance_to_solve_for is None:
        sentence, marked = exchange_rate_finding(done, _present_column(across))
        return done.with_finding(sentence, meaning_of_success(question), marked=marked)
    places = list(product(range(len(done.rows)), range(len(done.columns))))
    # The places run row by row, and each setup has an equal block of rows.
    cells_per_setup = len(places) // len(question.setups)
    places_by_setup = [places[start : start + cells_per_setup] for start in range(0, len(places), cells_per_setup)]
    return solve_for_aim(question, done, places_by_setup, partial(_cell_name, done))


def _present_column(across: Axis) -> int:
    """Return the column of the value that the variable has now, or the first column if that value is not shown."""
    position = across.variable.present_position or 0  # A variable that is unset has no position, and counts as 0.
    if position in across.positions:
        return across.positions.index(position)
    return 0


def _cell_name(study: Study, place: Place) -> str:
    """Name a grid's cell by its column and its row, as in "Bonus dice 2 with Boosted on"."""
    row, column = place
    return f"{study.columns_title} {study.columns[column].name} with {study.rows_title} {study.rows[row].name}"


def _row_name(study: Study, place: Place) -> str:
    """Name a sweep's cell by its row, as in "Difficulty Hard"."""
    row, _ = place
    return f"{study.rows_title} {study.rows[row].name}"


def _rows(axis: Axis, group: str = "") -> list[Row]:
    """Return a row for each of an axis's values. ``group`` is the title, if any, under which they are listed.

    Unless the values are the options of a choice or a toggle, each row also holds its value as a number.
    """
    if axis.variable.options:
        return [Row(label, group) for label in axis.labels]
    return [Row(label, group, number=position) for label, position in zip(axis.labels, axis.positions, strict=True)]


def _first_axis_runs_down(first: Axis, second: Axis) -> bool:
    """Return whether a grid's first axis should be its rows, instead of its columns."""
    if len(first.positions) == 2 and len(second.positions) > 2:
        # Two values, such as off and on, become the rows if the other axis fits across. A finding such as "Boosted is
        # worth between 2 and 3 bonus dice" can be given only for a grid of two rows (see ``exchange_rate_finding``).
        return _letters_across(second) <= _LETTERS_ACROSS
    # Otherwise the first axis goes down only if it is too wide to fit across, and the second is narrower.
    return _letters_across(first) > max(_LETTERS_ACROSS, _letters_across(second))


def _letters_across(axis: Axis) -> int:
    """Return about how wide an axis would be as columns, in letters."""
    words = " ".join(axis.labels).split()
    widest_figure = len("88.88% ")
    longest_word = max(map(len, words), default=0)  # Headings wrap between words.
    return len(axis.labels) * max(widest_figure, longest_word)


def _every_outcome(question: Question) -> Iterator[Study]:
    """Chart the chance of each outcome of one setup, as one thing is varied."""
    [axis] = question.axes
    [setup] = question.setups
    outcomes = question.outcomes or ()  # From the worst to the best.
    measures = _measure_of_each(outcomes, question.counting)
    study = Study(
        title=f"Every outcome{question.counting.in_title}, by {axis.variable.title}",
        caption=question.caption,
        chart=_chart_for_every_outcome(outcomes, axis, question.counting),
        rows_title=axis.variable.title,
        rows=_rows(axis),
        columns=[Column(outcome.label, outcome.tone) for outcome in outcomes],
    )
    jobs = []
    for row, position in enumerate(axis.positions):
        places = [(row, column) for column in range(len(measures))]
        jobs.append(CellWork(places=places, work_out=partial(_figures_at, question, measures, setup, (position,))))
    # This study draws no conclusion. With no sentences, ``with_finding`` only completes it and explains any gaps.
    return fill_cells(study, jobs, conclude=Study.with_finding)


def _measure_of_each(outcomes: Sequence[Outcome], counting: Counting) -> list[Measure]:
    """Return a measure of each outcome's chance: exactly it, at least it or at most it. Outcomes come worst first."""
    measures = []
    for place, outcome in enumerate(outcomes):
        if counting is Counting.AT_LEAST:
            counted = outcomes[place:]
        elif counting is Counting.AT_MOST:
            counted = outcomes[: place + 1]
        else:
            counted = (outcome,)
        measures.append(
            Measure(key=outcome.id, label=outcome.label, read=partial(chance_of, counted), tone=outcome.tone)
        )
    return measures


def _chart_for_every_outcome(outcomes: Sequence[Outcome], axis: Axis, counting: Counting) -> Chart:
    """Choose the kind of chart that shows all the outcomes best, as one thing is varied."""
    each_has_own_colour = len({outcome.tone for outcome in outcomes}) == len(outcomes)
    if axis.variable.continuous and each_has_own_colour:
        return Chart.LINES
    if counting is Counting.EXACTLY:
        return Chart.STACKS
    return Chart.HEAT  # These chances overlap, so they cannot be stacked.


def _one_measure(question: Question) -> Iterator[Study]:
    """Study one measure along one variable, with a column for each setup."""
    (axis,) = question.axes
    measure = question.measures[question.measure_key]
    columns = [Column(name, tone, measure.unit) for name, tone in zip(question.setup_names, SETUP_TONES, strict=False)]
    chart = Chart.LINES
    if len(columns) == 1:
        # With no other setup to tell it from, the column is named for the measure.
        columns = [Column(measure.label, measure.tone, measure.unit)]
        if not axis.variable.continuous:
            chart = Chart.BARS
    study = Study(
        title=f"{measure.label}, by {axis.variable.title}",
        caption=question.caption,
        chart=chart,
        rows_title=axis.variable.title,
        rows=_rows(axis),
        columns=columns,
        chance_to_solve_for=question.chance_to_solve_for,
    )
    jobs = []
    for row, position in enumerate(axis.positions):
        for column, setup in enumerate(question.setups):
            work_out = partial(_figures_at, question, [measure], setup, (position,))
            jobs.append(CellWork(places=[(row, column)], work_out=work_out))
    return fill_cells(study, jobs, partial(_concluded_sweep, question))


def _concluded_sweep(question: Question, done: Study) -> Study:
    """Complete a sweep, which has a column for each setup, with its finding.

    If a chance is being solved for, the finding names each setup's closest row. Otherwise it gives each setup's range,
    as in "from 10% at -2 to 60% at +3".
    """
    places_by_setup = []  # For each setup, the (row, column) of every cell in its column.
    for column in range(len(done.columns)):
        places_by_setup.append([(row, column) for row in range(len(done.rows))])
    if done.chance_to_solve_for is not None:
        return solve_for_aim(question, done, places_by_setup, partial(_row_name, done))
    ranges = sentences_by_setup(question.setup_names, [describe_extremes(done, places) for places in places_by_setup])
    return done.with_finding(ranges, meaning_of_success(question))


def _figures_at(
    question: Question, measures: Sequence[Measure], setup: LabSetup, positions: Sequence[int]
) -> list[Fraction]:
    """Return each measure's figure for the setup at ``positions``, which has one position for each axis."""
    varied = question.setup_at(setup, *positions)
    return [measure.read(varied) for measure in measures]
