"""The odds before a roll: the charts, each target's choices, and the same figures as text."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QSizePolicy, QStackedLayout

from companion.engine.chances import Odds
from companion.engine.report import figure_lines, outcome_lines, spread_lines, tally_line
from companion.engine.second_throws import WITH_A_SECOND_THROW
from companion.gameplay.odds.planned_view import PlannedView, total_or_margin_to_mark
from companion.gui.context import Context
from companion.gui.views.odds_view import OddsView
from companion.gui.views.target_rows import TargetRows
from companion.gui.widgets.basic import ShrinkingLabel, button, label, named
from companion.gui.widgets.layouts import GUTTER, Card, CardBacking, LeftoverHeightBox, SnugArea, column, row
from companion.gui.widgets.names import NameLabel
from companion.words import joined

_LEAST_FOR_CHARTS = 130
_TITLE_SIZE = 13
_HEADER_SPACING = 48  # The pixels that the header's margins and gaps take.


class OddsCard(Card):
    """The card with the selected roll's odds: as charts or as text, above a row for each target."""

    def __init__(self, context: Context) -> None:
        super().__init__("odds")
        self._context = context
        self.charts = OddsView(context.theme)
        self.targets = TargetRows(context)
        self.title = NameLabel(context.theme, size=_TITLE_SIZE, colour="muted")
        self.caption = ShrinkingLabel(role="small")
        self.caption.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.problem = label(role="name", wrap=True)
        self.problem.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.text = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Odds as text")
        self.as_text_button = button(
            "As text", self.refresh, "quiet", "Show the same figures as text, for reading or copying."
        )
        self.as_text_button.setCheckable(True)

        self._pages = QStackedLayout()
        for page in (self.charts, self.text, self.problem):
            self._pages.addWidget(page)
        self._target_area = SnugArea(CardBacking(column(self.targets)))
        header = row(self.title, self.caption, self.as_text_button, grow=self.title)
        self._body = LeftoverHeightBox(self._pages, least=_LEAST_FOR_CHARTS)
        self.fill(column(header, self._body, self._target_area, gap=4, grow=self._body))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        # A click on the chart passes through to this card, whose ``mousePressEvent`` shrinks the result.
        self.charts.outcomes.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.charts.round_button.clicked.connect(self._open_round)
        context.odds.changed.connect(self.refresh)
        context.theme.changed.connect(self.refresh)
        context.results.shown_changed.connect(self._follow_result)
        context.campaign.animation.changed.connect(self._mark_rolled_total)

    def least_height(self) -> int:
        """Return the height that the card needs for its bars, and for a lone target's row."""
        height = self._context.theme.px(_LEAST_FOR_CHARTS) + self.title.sizeHint().height() + 2 * GUTTER
        if self.targets.count == 1:
            height += self.targets.sizeHint().height()
        return height

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Shrink the result on a click here, so that the odds have their full height again."""
        self._context.results.shrink()

    def copy(self) -> None:
        """Put the selected roll's odds on the clipboard, as text."""
        QApplication.clipboard().setText(_odds_as_text(self._context.odds.view(gm=True)))

    def refresh(self) -> None:
        """Show the selected roll's odds as charts or as text; or if there are none, say why."""
        model = self._context.odds
        roll = self._context.selection.roll
        view = model.view(gm=True)
        odds = view.odds
        compared = _odds_to_outline(odds, model.compared_odds)
        if roll.name or roll.targets:  # The heading has something to name.
            self.title.setText(view.heading)
        else:
            self.title.setText("Odds before you roll")
        self._show_caption(has_outline=bool(compared) and not self.as_text_button.isChecked())
        self.targets.show_roll(roll, odds)
        # The charts' least height shrinks with the theme's scale, but does not grow with it.
        self._body.setMinimumHeight(min(_LEAST_FOR_CHARTS, self._context.theme.px(_LEAST_FOR_CHARTS)))
        self._follow_result()
        if odds is None:
            self.problem.setText("\n".join([view.placeholder, *view.notes]))
            self._pages.setCurrentWidget(self.problem)
        elif self.as_text_button.isChecked():
            self.text.setPlainText(_odds_as_text(view))
            self._pages.setCurrentWidget(self.text)
        else:
            # Targets who roll back have their odds beside their choices, so the charts need no row for each.
            targets_roll_back = roll.targets and roll.targeting and roll.targeting.targets_answer
            self.charts.show_odds(view, compared, model.previewing, with_target_rows=not targets_roll_back)
            self._pages.setCurrentWidget(self.charts)

    def _open_round(self) -> None:
        """Open the dialog in which the GM chooses who follows up this round, and with which move."""
        from companion.gui.dialogs.round_plan import RoundPlanDialog  # Imported late, for a quicker start.

        if matchup := self._context.odds.matchup:
            RoundPlanDialog(self, self._context, matchup).open()

    def _show_caption(self, has_outline: bool) -> None:
        """Say what the chart's dashed outline means, if the title leaves room for that."""
        compared_caption = self._context.odds.compared_caption
        title_width = self._context.theme.text_width(self.title.text(), _TITLE_SIZE, bold=True)
        room = self.width() - self.as_text_button.width() - title_width - _HEADER_SPACING
        if has_outline and self.caption.fontMetrics().horizontalAdvance(compared_caption) < room:
            self.caption.setText(compared_caption)
        else:
            self.caption.setText("")

    def _follow_result(self) -> None:
        """Update the card for the result that is shown: mark its total, and make room for it.

        The rows of several targets are hidden while the result is shown in full, as it has a row for each of them too.
        """
        result_lists_targets = self._context.results.shown_is_expanded and self.targets.count > 1
        self._target_area.setVisible(self.targets.count > 0 and not result_lists_targets)
        self._mark_rolled_total()

    def _mark_rolled_total(self) -> None:
        """Point at the shown result's total in the chart, but not while its dice are still landing."""
        marked = None
        if not self._context.campaign.animation.withholds_verdict:
            marked = total_or_margin_to_mark(self._context.results.shown, self._context.selection.roll)
        self.charts.mark(marked)


def _odds_to_outline(odds: Odds | None, compared: Odds | None) -> Odds | None:
    """Return the ``compared`` odds if they can be drawn over the same bars and differ from them, or else None."""
    if not odds or not compared:
        return None
    if odds.comparable_with(compared) and compared.chances() != odds.chances():
        return compared
    return None


def _odds_as_text(view: PlannedView) -> str:
    """Return a roll's formula, outcomes, figures and totals as lines of text; or why it has no odds."""
    odds = view.odds
    if odds is None:
        return view.placeholder
    lines = [joined("\n", f"{view.heading}: {view.formula}", view.modifier_reasons_text), ""]
    if odds.outcomes_are_totals:
        lines += figure_lines(odds, view.forecast)
    else:
        lines += outcome_lines(odds, view.forecast)  # These end with the figures.
    if view.second_throw_chance_text:
        lines.append(f"{WITH_A_SECOND_THROW}: {view.second_throw_chance_text}")
    if view.round_figure:
        lines.append(joined(". ", view.round_figure.text, view.round_figure.why_unknown))
    lines += map(tally_line, odds.tallies)
    if odds.spread:
        lines += ["", *spread_lines(odds.spread)]
    return "\n".join(lines)
