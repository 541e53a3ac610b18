"""A study: a table of exact figures, how to chart it, and what it shows in a line."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from fractions import Fraction
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from companion.dice.percent import decimal_text, percent, percentage_points_text
from companion.dice.work_budget import OutOfReachError
from companion.errors import InputError
from companion.words import joined


class Unit(Enum):
    CHANCE = auto()
    POINTS = auto()  # A difference between two chances.
    NUMBER = auto()

    def text(self, figure: Fraction) -> str:
        """Return a figure as it is written in this unit. For example, 1/4 as a chance is "25%"."""
        if self is Unit.POINTS:
            # ``percentage_points_text`` gives "" for a difference of 0, which would leave the cell blank.
            return percentage_points_text(figure) or "0"
        if self is Unit.CHANCE:
            return percent(figure)
        return decimal_text(figure)


class Chart(Enum):
    LINES = auto()  # A line for each column.
    STACKS = auto()  # A bar for each row, in a part for each column.
    BARS = auto()  # A bar for each cell.
    HEAT = auto()


class Gap(Struct, frozen=True):
    """A cell that has no figure. It shows the ``sign`` instead, and ``why`` gives the reason."""

    sign: str
    why: str

    @staticmethod
    def of(refusal: InputError) -> "Gap":
        """Return the gap for a cell whose figure was refused: "?" if it is too costly, and otherwise a dash."""
        if isinstance(refusal, OutOfReachError):
            return _UNKNOWN
        return Gap("–", str(refusal))


class Row(Struct, frozen=True):
    """A row of a study.

    Rows with the same ``group`` are listed together under that title. A row's ``tone``, or colour, overrules that of
    the columns.
    """

    name: str
    group: str = ""
    tone: str = ""
    number: int | None = None  # The name as a number, where the rows are the values of a number.


class Column(Struct, frozen=True):
    name: str
    tone: str = "mixed"
    unit: Unit = Unit.CHANCE


Place = tuple[int, int]  # A row and a column.
SETUP_TONES = ("mixed", "great", "dire", "good", "best", "bad")
_PENDING = Gap("…", "Still being worked out.")
_UNKNOWN = Gap("?", "The exact odds are out of reach: there are too many possibilities.")


class Study(Struct, frozen=True, kw_only=True):
    """A table of figures, which is ``complete`` once no cell is waiting.

    ``marked_cells`` are the cells that the ``finding`` speaks of. ``chance_to_solve_for`` is the chance that was solved
    for, and ``homebrew_text`` is TOML for a game that the study has found.
    """

    title: str
    caption: str
    chart: Chart
    rows_title: str
    rows: Sequence[Row]
    columns: Sequence[Column]
    columns_title: str = ""
    cells: Mapping[Place, Fraction | Gap] = {}
    complete: bool = False
    finding: str = ""
    marked_cells: frozenset[Place] = frozenset()
    chance_to_solve_for: Fraction | None = None
    homebrew_text: str = ""

    @property
    def has_row_groups(self) -> bool:
        """Whether the rows are listed in titled groups, one for each of several setups."""
        return any(row.group for row in self.rows)

    @property
    def figures(self) -> dict[Place, Fraction]:
        """The cells that have a figure, without the gaps."""
        return {place: cell for place, cell in self.cells.items() if isinstance(cell, Fraction)}

    def cell_text(self, place: Place) -> str:
        """Return what a cell shows: its figure in the column's unit, or the sign of a gap."""
        cell = self.cells.get(place, _PENDING)
        if isinstance(cell, Gap):
            return cell.sign
        _, column = place
        return self.columns[column].unit.text(cell)

    def tooltip_text(self, place: Place) -> str:
        """Return a cell's text for a tooltip: its figure, or else the reason why it has none."""
        cell = self.cells.get(place, _PENDING)
        if isinstance(cell, Gap):
            return cell.why
        return self.cell_text(place)

    def with_finding(self, *sentences: str, marked: Iterable[Place] = ()) -> "Study":
        """Return a copy that is marked complete, with the ``sentences`` as its finding.

        ``marked`` are the cells that the sentences speak of.

        A cell with no figure is a gap, and shows a sign such as "?". The finding ends with one reason for each sign.
        The signs themselves are not mentioned, because a line chart does not draw them.
        """
        gaps = [cell for cell in self.cells.values() if isinstance(cell, Gap)]
        # Later entries overwrite earlier ones, so going in reverse keeps the reason of the first gap with each sign.
        reason_by_sign = {gap.sign: gap.why for gap in reversed(gaps)}
        note = ""
        if reason_by_sign and self.figures:
            note = "Some figures are missing."
        finding = joined(" ", *sentences, note, *reason_by_sign.values())
        return replace(self, complete=True, finding=finding, marked_cells=frozenset(marked))

    def texts_to_rename(self, except_columns: Collection[str]) -> list[str]:
        """Return the texts that the user may rename: the title, then each column's name not in ``except_columns``."""
        if self.chart is Chart.HEAT:  # A heat map's columns cannot be renamed.
            return [self.title]
        return [self.title, *(column.name for column in self.columns if column.name not in except_columns)]

    def with_names(self, renamed: Mapping[str, str]) -> "Study":
        """Return a copy with the user's own words for the title and the columns.

        ``renamed`` maps a default text to the user's replacement for it.
        """
        columns = [replace(column, name=renamed.get(column.name, column.name)) for column in self.columns]
        return replace(self, title=renamed.get(self.title, self.title), columns=columns)

    def spreadsheet(self) -> list[list[str | float]]:
        """Return the table with its heading. Chances are fractions of 1, as a spreadsheet's percent format expects."""
        heading: list[str | float] = [self.rows_title]
        heading += [joined(": ", self.columns_title, column.name) for column in self.columns]
        has_row_groups = self.has_row_groups
        if has_row_groups:
            heading.insert(0, "Setup")
        lines = [heading]
        for index, row in enumerate(self.rows):
            line: list[str | float] = [row.name]
            if row.number is not None:
                line = [row.number]  # So that the spreadsheet reads a number, and not text.
            if has_row_groups:
                line.insert(0, row.group)
            line += [_for_spreadsheet(self.cells[index, column]) for column in range(len(self.columns))]
            lines.append(line)
        return lines


class CellWork(NamedTuple):
    """One job of a study: ``work_out`` returns a figure for each of the ``places``."""

    places: Sequence[Place]
    work_out: Callable[[], Iterable[Fraction]]


def fill_cells(study: Study, jobs: Iterable[CellWork], conclude: Callable[[Study], Study]) -> Iterator[Study]:
    """Yield the study empty, then after each job, and last as ``conclude`` completes it.

    A job that is refused leaves gaps, and the others go on.
    """
    yield study
    for places, work_out in jobs:
        found: Iterable[Fraction | Gap]
        try:
            found = list(work_out())
        except InputError as refusal:
            found = [Gap.of(refusal)] * len(places)
        new_cells = dict(zip(places, found, strict=True))
        study = replace(study, cells={**study.cells, **new_cells})
        yield study
    yield conclude(study)


def _for_spreadsheet(cell: Fraction | Gap) -> str | float:
    """Return a cell as a number; or for a gap, "unknown" if the odds are out of reach and otherwise a blank."""
    if isinstance(cell, Gap):
        if cell == _UNKNOWN:
            return "unknown"
        return ""
    return float(cell)
