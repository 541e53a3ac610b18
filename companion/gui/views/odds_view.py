"""One roll's odds as charts, with what each outcome does. The odds card and the player display each have one."""

import math
from collections.abc import Sequence
from functools import cache

from PySide6.QtCore import QRect
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from companion.engine.chances import Odds
from companion.engine.report import dropped_line, grouped_parts
from companion.engine.situation import Wording
from companion.gameplay.odds.planned_view import PlannedView
from companion.gui.charts.figures import effects_drawing, remarks_drawing, tiles_drawing
from companion.gui.charts.outcomes import OutcomeChart
from companion.gui.charts.rows import TargetBar, rows_drawing
from companion.gui.theme import Theme
from companion.gui.views.spreads import Spreads
from companion.gui.widgets.basic import button, named
from companion.gui.widgets.drawing import Drawing, StyledText
from companion.gui.widgets.drawing_view import DrawingView, ScrollingDrawing

# Heights at the usual scale.
_LEAST_FOR_BARS = 118
_BARS_BEFORE_SPREAD = 140
_LEAST_FOR_SPREAD = 78
_LEAST_FOR_ROWS = 54
_LEAST_FOR_A_TILE = 46
_GAP = 5
_PERCENT_FOR_SPREAD = 30  # Of the height that it shares with the bars.


class OddsView(QWidget):
    """The charts of one roll. A ``brief`` view, which is read from afar, has no spread of totals under its bars.

    The bars are always shown. The rest gets what room they leave, in this order: remarks, each outcome's effect, the
    figures, the rows of targets, and the spread. It places its parts itself, as Qt's layouts cannot leave one out.
    """

    def __init__(self, theme: Theme, brief: bool = False) -> None:
        super().__init__()
        self._theme = theme
        self._brief = brief
        self.outcomes = OutcomeChart(theme)
        self.effects = DrawingView(theme, "What each outcome does")
        self.remarks = DrawingView(theme, "Remarks")
        self.figures = DrawingView(theme, "Figures")
        self.rows_area = ScrollingDrawing(theme, "Odds for each")
        self.spreads = Spreads(theme)
        self._top_to_bottom = (self.outcomes, self.effects, self.remarks, self.figures, self.rows_area, self.spreads)
        for part in self._top_to_bottom:
            part.setParent(self)
        # The tile with the odds for the round is only a drawing, so this see-through button lies over it for clicks.
        self.round_button = button("", role="over_tile")
        self.round_button.setParent(self.figures)
        self.rows: Sequence[TargetBar] = ()
        self._rows_differ = False
        self._view = PlannedView()
        self._aside = ""  # The caller's own remark under the bars, such as the formula.
        self._marked: int | None = None  # The total that was rolled, at which the spread points.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        theme.changed.connect(self._arrange)

    def show_odds(
        self,
        view: PlannedView,
        compared: Odds | None = None,
        previewing: bool = False,
        with_target_rows: bool = True,
    ) -> None:
        """Chart a view's odds, with an outline of the ``compared`` odds.

        Those are the odds from before the last change; or if ``previewing``, the odds with the choice being pointed at.
        Without ``with_target_rows`` there are no rows of targets, as the caller shows their odds elsewhere.
        """
        assert view.odds
        self._view = view
        self.rows = ()
        if with_target_rows:
            self.rows = _target_bars(view)
        distinct_chances = {tuple(row.odds.chances().values()) for row in self.rows}
        self._rows_differ = len(distinct_chances) > 1
        self._arrange()
        if not view.odds.outcomes_are_totals:
            self.outcomes.show_odds(view.odds, compared, previewing)

    def show_aside(self, aside: str) -> None:
        """Add a remark of the caller's own under the bars, such as the formula. It replaces the last such remark."""
        height_before = self.remarks.drawing.bottom
        self._aside = aside
        if self._view.odds:
            self._draw_remarks(self._view.odds)
        if self.remarks.drawing.bottom != height_before:
            self._arrange()

    def mark(self, marked: int | None) -> None:
        """Point at the total that was rolled, or at none."""
        if marked != self._marked:
            self._marked = marked
            self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Share the new height out among the parts, as no Qt layout does that for this view."""
        self._arrange()

    def _arrange(self) -> None:
        """Stack the parts that have room from top to bottom, and hide the rest.

        The targets' rows and the chart of totals are filled in last, and only if they are shown.
        """
        odds = self._view.odds
        if odds is None:
            return
        with_bars = self._has_row_bars(odds)

        @cache  # The rows are drawn to measure them and again to show them, usually at the same width.
        def rows_for_width(width: int) -> Drawing:
            return rows_drawing(self._theme, width, rows=self.rows, with_bars=with_bars)

        rows_height = math.ceil(rows_for_width(self.width()).bottom)
        heights = self._heights(odds, rows_height)
        top = 0
        for part in self._top_to_bottom:
            if part in heights:
                part.setGeometry(QRect(0, top, self.width(), heights[part]))
                top += heights[part] + self._theme.px(_GAP)
            part.setVisible(part in heights)
        if self.rows_area in heights:
            self.rows_area.show_drawing_for_width(rows_for_width)
            self.rows_area.canvas.setAccessibleDescription(". ".join(row.line for row in self.rows))
        if self.spreads in heights:
            self.spreads.show_odds(odds, self._marked)

    def _heights(self, odds: Odds, rows_height: int) -> dict[QWidget, int]:
        """Share the height out, and return what each part gets. A part that is left out is not shown.

        This also draws the texts and the figures, as that is how their heights are found.
        """
        px = self._theme.px
        gap = px(_GAP)
        room = self.height() - px(_LEAST_FOR_BARS)  # Texts, figures and rows take from this in turn, if they fit.
        heights: dict[QWidget, int] = {}
        # The tile with the round's odds is the only way to open the round's dialog. So the texts must leave room for
        # that tile, unless there is a warning to show.
        kept_for_round = 0
        has_round_tile = self._view.round_figure and not self._brief
        warnings = self._view.notes
        if has_round_tile and not warnings:
            kept_for_round = px(_LEAST_FOR_A_TILE) + gap
        for part, height in self._draw_texts(odds):
            if 0 < height <= room - gap - kept_for_round:
                heights[part] = height
                room -= height + gap
        if height := self._draw_figures(most_height=room - gap):
            heights[self.figures] = height
            room -= height + gap
        if self.rows:
            can_scroll = not self._brief and room - gap >= px(_LEAST_FOR_ROWS)
            if rows_height <= room - gap or can_scroll:
                heights[self.rows_area] = min(rows_height, room - gap)
                room -= heights[self.rows_area] + gap

        return heights | self._heights_of_charts(odds, room=room + px(_LEAST_FOR_BARS))

    def _heights_of_charts(self, odds: Odds, room: int) -> dict[QWidget, int]:
        """Give the bars all the ``room``, less a share for the spread of totals if there is plenty."""
        px = self._theme.px
        if odds.outcomes_are_totals:  # The spread is the only chart.
            return {self.spreads: room}
        has_room_for_spread = room >= px(_BARS_BEFORE_SPREAD + _LEAST_FOR_SPREAD) + px(_GAP)
        if odds.spread and has_room_for_spread and not self._brief:
            for_spread = max(px(_LEAST_FOR_SPREAD), room * _PERCENT_FOR_SPREAD // 100)
            return {self.spreads: for_spread, self.outcomes: room - for_spread - px(_GAP)}
        return {self.outcomes: room}

    def _draw_texts(self, odds: Odds) -> list[tuple[QWidget, int]]:
        """Lay out the remarks, and the effects that say what each outcome does.

        Returns those two widgets, each with its height. The remarks come first, as they have first claim on the room.
        """
        forecast = self._view.forecast
        wordings = []
        if forecast.wordings:
            wordings = [forecast.wordings.get(outcome.id, Wording()) for outcome in odds.weights]
        width = self.width()
        return [
            (self.remarks, self._draw_remarks(odds)),
            (self.effects, self.effects.draw(effects_drawing, width, wordings)),
        ]

    def _draw_figures(self, most_height: int) -> int:
        """Draw a tile for each figure that fits in ``most_height``, and return their height; or 0 if none fits.

        The figure for the whole round of a fight comes first, and ``round_button`` is laid over its tile.
        """
        tiles = [(name.lower(), value) for name, value in self._view.figures]
        round_figure = None
        if self._view.round_figure and not self._brief:  # A brief view has it among the remarks, which take less room.
            round_figure = self._view.round_figure
            tiles.insert(0, (f"{round_figure.name} ▾", round_figure.value))
        height = self.figures.draw(tiles_drawing, self.width(), tiles)
        while tiles and height > most_height:
            tiles = tiles[:-1]
            height = self.figures.draw(tiles_drawing, self.width(), tiles)
        self.round_button.setVisible(bool(round_figure and tiles))
        if round_figure and tiles:
            first_tile, *_ = self.figures.drawing.named_areas.values()
            self.round_button.setGeometry(first_tile.toRect())
            named(self.round_button, "This round", f"{round_figure.text}. Click to change who follows up.")
        return height

    def _draw_remarks(self, odds: Odds) -> int:
        """Lay out the move's effect, the warnings and the asides, and return their height."""
        view = self._view
        forecast = view.forecast
        remarks = [StyledText(note, colour="bad") for note in view.notes]
        if view.round_figure and self._brief:  # A full view gives the round's odds a tile among the figures instead.
            remarks.append(StyledText(view.round_figure.text, bold=True))
        asides = [self._aside, view.hint, dropped_line(forecast), view.why_unknown]
        if self._rows_differ and not odds.has_overall_outcome:
            first_target = self.rows[0].names[0]
            asides.insert(0, f"The large bars are for {first_target}.")
        remarks += [StyledText(aside, colour="muted") for aside in asides if aside]
        # ``draw`` calls the function ``remarks_drawing`` with the theme and the other arguments.
        return self.remarks.draw(remarks_drawing, self.width(), remarks, view.effect)

    def _has_row_bars(self, odds: Odds) -> bool:
        """Return whether each row needs a bar of its own, because the large bars do not show every row's odds."""
        large_bars_are_for_the_group = odds.has_overall_outcome and bool(odds.members_odds)
        return self._rows_differ or large_bars_are_for_the_group


def _target_bars(view: PlannedView) -> list[TargetBar]:
    """Return a row for each target or member. Those with the same odds share one.

    There are no rows if a single one would only repeat the large bars.
    """
    assert view.odds
    rows = []
    for names, own_odds, expected_harm in grouped_parts(view.odds, view.forecast):
        if expected_harm and len(names) > 1:
            rows.append(TargetBar(names, own_odds, f"each: {expected_harm}"))
        else:
            rows.append(TargetBar(names, own_odds, expected_harm))
    is_one_plain_row = len(rows) == 1 and not rows[0].note
    large_bars_are_for_the_group = view.odds.has_overall_outcome
    if is_one_plain_row and not large_bars_are_for_the_group:
        return []
    return rows
