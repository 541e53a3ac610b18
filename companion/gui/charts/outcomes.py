"""The large chart: one bar for each outcome, with another setup's odds as a dashed outline."""

from msgspec import Struct
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from companion.dice.percent import percent, points
from companion.engine.chances import Odds
from companion.engine.outcomes import Outcome
from companion.engine.report import outcome_lines, totals_giving
from companion.gui.charts.bars import BarChart
from companion.gui.theme import Theme

_WIDTH = 0.88
_SMALLEST_NAME = 13
_LARGEST_NAME = 17
_LETTER_WIDTH = 0.54  # Of an average letter, as a share of the text's size.
_LINE = 18
_MOST_WIDE = 7


class OutcomeBar(Struct, frozen=True):
    outcome: Outcome
    height: float
    percent: str
    detail: str
    outline: float | None
    difference: str


class OutcomeChart(BarChart):
    above = 44

    def __init__(self, theme: Theme) -> None:
        self.columns: list[OutcomeBar] = []
        super().__init__(theme, "Odds of each outcome")

    def zoom(self) -> float:
        room = float(min(self.width() / 700, self.height() / 190)) / self.theme.scale
        return max(0.6, min(room * 1.3, max(1, float(self.width()) / self.theme.px(700))))

    def show_odds(self, odds: Odds, compared: Odds | None = None, previewing: bool = False) -> None:
        """Show the odds, with any ``compared`` ones as outlines: those from before a change, or a preview of one."""
        compared_chances = {}
        if compared:
            compared_chances = compared.chances()
        self.columns = []
        for outcome, chance in odds.chances().items():
            outline = None
            gain = ""
            if outcome in compared_chances:
                other = compared_chances[outcome]
                outline = float(other)
                # The difference is always what the change gains.
                gain = points(chance - other)
                if previewing:
                    gain = points(other - chance)
            detail = totals_giving(odds, outcome)
            self.columns.append(
                OutcomeBar(
                    outcome=outcome,
                    height=float(chance),
                    percent=percent(chance, places=1),
                    detail=detail,
                    outline=outline,
                    difference=gain,
                )
            )
        self.below = 30
        if any(len(self._name_lines(column)) > 1 for column in self.columns):
            self.below += _LINE
        if any(column.detail for column in self.columns):
            self.below += _LINE
        self.draw_bars(
            [column.height for column in self.columns],
            [column.outcome.tone for column in self.columns],
            _WIDTH,
            tallest=max(column.outline or 0 for column in self.columns),
        )
        gains = [f"{column.outcome.label} {column.difference} points" for column in self.columns if column.difference]
        self.setAccessibleDescription(". ".join(outcome_lines(odds) + gains))

    def annotate(self, painter: QPainter) -> None:
        """Write each outcome's chance above its bar, and its name and effect below."""
        room = self.width() / max(1, len(self.columns)) - 6
        words = [self._name_lines(column) for column in self.columns]
        longest_line = max((len(line) for lines in words for line in lines), default=1)
        size_that_fits = room / self.px(_LETTER_WIDTH) / longest_line
        name_size = max(_SMALLEST_NAME, min(_LARGEST_NAME, size_that_fits))
        for index, (column, lines) in enumerate(zip(self.columns, words, strict=True)):
            foot = self.point(index + 0.5, 0)
            if not column.height:
                painter.setPen(self.theme["line"])
                painter.drawLine(foot - QPointF(room * 0.45, 0), foot + QPointF(room * 0.45, 0))
            if column.outline:
                self.draw_outline(painter, index, _WIDTH, column.outline)
            self._write_chance(painter, index, column, room)
            for number, line in enumerate(lines):
                at = self.point(index + 0.5, 0, down=22 + _LINE * number)
                self.write(painter, at, room, line, size=name_size, colour=column.outcome.tone, bold=True)
            self.write(
                painter, self.point(index + 0.5, 0, down=self.below - 7), room, column.detail, size=13, colour="muted"
            )

    def _name_lines(self, column: OutcomeBar) -> list[str]:
        """Return an outcome's name on one line or two. It breaks at a comma, or where many bars make them narrow."""
        name = column.outcome.label
        if ", " in name or len(self.columns) > _MOST_WIDE:
            return name.split(" ", 1)
        return [name]

    def _write_chance(self, painter: QPainter, index: int, column: OutcomeBar, room: float) -> None:
        """Write a bar's chance on top of it, with the change beside that if there is room, and otherwise above."""
        top = self.point(index + 0.5, max(column.height, column.outline or 0), down=-9)
        difference_fits_beside = room > self.px(180)
        # Cut short, "1 in 4.8 million" would read as likely.
        unreadable = column.percent.startswith("1 in") and self.theme.width(column.percent, 11, bold=True) > room - 8
        if unreadable:
            words = "<0.001%"
        else:
            words = column.percent
        if difference_fits_beside:
            width = self.write(painter, top, room - 8, words, size=32, bold=True)
            offset = QPointF(width / 2 + self.px(25), -self.px(2))
        else:
            self.write(painter, top, room - 8, words, size=25, bold=True)
            offset = QPointF(0, -self.px(23))
        self.write(painter, top + offset, self.px(46), column.difference, size=14, colour="muted")
