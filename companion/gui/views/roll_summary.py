"""What Roll will throw, against whom, and why. It stands just above the button."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QResizeEvent

from companion.gameplay.odds.planned_view import PlannedView
from companion.gui.charts.figures import shortened_to_lines
from companion.gui.theme import Theme
from companion.gui.widgets.basic import named
from companion.gui.widgets.drawing import CENTRE, Drawing, StyledText
from companion.gui.widgets.drawing_view import DrawingView
from companion.gui.widgets.rows import RowButton
from companion.words import joined

# Sizes at the usual scale.
_HEIGHT = 62
_FORMULA_SIZES = (21, 18, 15)
_REASON_SIZES = (13, 12)
_CHIP_PADDING = 9
_GAP = 8


class _TargetChip(RowButton):
    """Says whom the roll is against. A click clears the targets."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, height=24)
        self.setCheckable(False)
        self.words = ""

    def paintEvent(self, event: QPaintEvent) -> None:
        """Draw the words in a rounded outline, which is filled while the chip has the pointer or the keyboard."""
        inset = 1  # So that the outline is not clipped at the widget's edge.
        area = QRectF(self.rect()).adjusted(inset, inset, -inset, -inset)
        padding = self.theme.px(_CHIP_PADDING) - inset
        drawing = Drawing(self.theme)
        drawing.add_text_in(area.adjusted(padding, 0, -padding, 0), self.words, side=CENTRE)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(self.theme["focus"], 1))
            if self.underMouse() or self.hasFocus():
                painter.setBrush(self.theme["raised"])
            corner_radius = self.theme.px(11)
            painter.drawRoundedRect(area, corner_radius, corner_radius)
            drawing.paint(painter, area)


class RollSummary(DrawingView):
    """The lines above Roll that say what will be rolled, and why.

    Its height never changes, so that the modifiers above it never move under the pointer.

    If the reasons for the modifiers do not fit, they go in ``reasons_left_out``, for the odds to show instead.
    """

    left_out_changed = Signal()

    def __init__(self, theme: Theme, clear_targets: Callable[[], object]) -> None:
        super().__init__(theme, "What will be rolled")
        self.chip = _TargetChip(theme)
        self.chip.setParent(self)
        self.chip.clicked.connect(lambda: clear_targets())
        self.formula = ""
        self.against = ""  # The words that name the targets, for the chip.
        self.reasons_left_out = ""  # The same as ``_why`` if that does not fit, and otherwise empty.
        self._why = ""  # The reasons for the modifiers.
        theme.changed.connect(self._lay_out)
        self._lay_out()

    def show_roll(self, view: PlannedView) -> None:
        """Show a roll's formula, whom it is against, and the reasons for its modifiers."""
        formula = view.formula
        if view.targets_text:  # The chip names the targets, so the formula gives only the roller's side.
            formula = view.own_formula
        why = ""
        if formula:
            why = view.modifier_reasons_text or "no modifiers"
        if view.targets_text != self.against:
            self.chip.words = f"{view.targets_text}  ×"
            named(self.chip, "Clear the targets", f"This roll is {view.targets_text}. Click to roll without them.")
            self.chip.update()
        if (formula, view.targets_text, why) != (self.formula, self.against, self._why):
            self.formula = formula
            self.against = view.targets_text
            self._why = why
            self.setAccessibleDescription(joined(". ", joined(" ", formula, view.targets_text), why))
            self._lay_out()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def _lay_out(self) -> None:
        """Draw the formula, and under it the reasons, at the largest of ``_REASON_SIZES`` at which they fit.

        If they fit at none, they are not drawn, and their text is kept in ``reasons_left_out``.
        """
        drawing = Drawing(self._theme)
        four_small_lines = 4 * drawing.line_height(min(_REASON_SIZES))
        self.setFixedHeight(max(drawing.px(_HEIGHT), four_small_lines))
        reasons_top = self._add_formula(drawing) + 1
        room_for_reasons = self.height() - reasons_top
        left_out = self._why
        for size in _REASON_SIZES:
            if drawing.line_height(size) > room_for_reasons:
                continue  # Not even one line fits, so there is no need to measure the text.
            if drawing.text_height(self._why, self.width(), size) <= room_for_reasons:
                drawing.add_paragraph(
                    StyledText(text=self._why, size=size, colour="muted"), 0, reasons_top, self.width(), CENTRE
                )
                left_out = ""
                break
        self.chip.setVisible(bool(self.against))
        self.show_drawing(drawing)
        if left_out != self.reasons_left_out:
            self.reasons_left_out = left_out
            self.left_out_changed.emit()

    def _add_formula(self, drawing: Drawing) -> float:
        """Add the formula, with the chip that names the targets beside it or else below it. Returns where they end."""
        width = self.width()
        chip_width, chip_height = self._chip_size(drawing)
        gap = 0
        if self.against:
            gap = drawing.px(_GAP)

        # Centre the two on one line, at the largest size at which they fit.
        line_height = drawing.line_height(_FORMULA_SIZES[0])
        chip_fits_in_line = chip_height <= line_height + 2  # It may overhang a little.
        for size in _FORMULA_SIZES:
            formula = StyledText(self.formula, size, bold=True)
            spare = width - drawing.width_of(formula) - gap - chip_width
            if spare >= 0 and chip_fits_in_line:
                formula_right = drawing.add_text_from(formula, left=spare / 2, middle=line_height / 2)
                chip_top = max(0, line_height - chip_height) // 2
                self.chip.setGeometry(round(formula_right + gap), chip_top, chip_width, chip_height)
                return line_height
        return self._add_formula_above_chip(drawing)

    def _add_formula_above_chip(self, drawing: Drawing) -> float:
        """Add the formula at its smallest, wrapping if need be, with any chip under it. Returns where they end."""
        width = self.width()
        # ``shortened_to_lines`` measures plain text, which is narrower than the bold formula.
        width_to_measure_in = width * 0.8
        short_formula = shortened_to_lines(drawing, self.formula, width_to_measure_in, most_lines=2)
        small_formula = StyledText(short_formula, _FORMULA_SIZES[-1], bold=True)
        formula_bottom = drawing.add_paragraph(small_formula, 0, 0, width, CENTRE)
        if not self.against:
            return formula_bottom
        chip_width, chip_height = self._chip_size(drawing)
        self.chip.setGeometry((width - chip_width) // 2, round(formula_bottom), chip_width, chip_height)
        return formula_bottom + chip_height

    def _chip_size(self, drawing: Drawing) -> tuple[int, int]:
        """Return the width and height of the chip that names the targets. With no targets, both are 0."""
        if not self.against:
            return 0, 0
        padding = 2 * drawing.px(_CHIP_PADDING)
        width = min(self.width(), drawing.text_width(self.chip.words) + padding)
        return width, drawing.text_height(self.chip.words, width - padding) + drawing.px(6)
