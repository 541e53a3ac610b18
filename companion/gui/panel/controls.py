"""Lays out the controls that a roll offers. It shows values and reports edits, and holds no setup of its own."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from companion.engine.controls import Control, Layer, Notation, SmallCount, Toggle
from companion.gameplay.choosing.panel import Offered
from companion.gui.panel.fields import Field, Steps, field_for
from companion.gui.panel.notation import NotationField
from companion.gui.theme import Theme
from companion.gui.widgets.basic import button, label, literal, named, one_of
from companion.gui.widgets.layouts import STRETCH, column, holder, row

_MOST_STACKED, _LETTERS_A_ROW = 2, 34
_HEADINGS = {Layer.ROLL: "This roll only", Layer.HOUSE: "House rules"}
_SIDES = ("Your side", "Opponent")


class ControlPanel(QWidget):
    """An opponent with more than a couple of controls gets a page of their own, behind a switch."""

    edited = Signal(str, object)
    hovered = Signal(str, object)
    left = Signal()
    entered = Signal()
    odds_wanted = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme
        self.fields: dict[str, Field] = {}
        self._offered: Sequence[Offered] = ()
        self._visible: list[Field] = []
        self._shape: object = None
        self._sides, self._roomy, self._showing = _SIDES, False, False
        self._pages = [button("", role="segment", tip="Show this side’s controls.") for _ in _SIDES]
        for page in self._pages:
            page.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._theirs = False
        one_of(self, self._pages, self._show_side)
        self._pages[0].setChecked(True)
        self._switch = holder(row(*self._pages, gap=4))
        self._more = named(button("More…", self._turn_page, "quiet"), "More modifiers", "Show or hide the rarer ones.")
        self._more.setCheckable(True)
        self._headings = {
            layer: holder(row(label(words, "heading"), STRETCH, *[self._more] * (layer is Layer.ROLL)))
            for layer, words in _HEADINGS.items()
        }
        self._layout = column(self._switch, *self._headings.values(), gap=4)
        self.setLayout(self._layout)

    def show_controls(self, offered: Sequence[Offered], sides: tuple[str, str] = _SIDES, roomy: bool = False) -> None:
        """``roomy`` gives the controls more height, for when nothing else wants it."""
        self._offered, self._sides, self._roomy = offered, sides, roomy
        paged = sum(each.control.is_opponents for each in offered) > _MOST_STACKED
        if not paged:
            self._theirs = False
            self._pages[0].setChecked(True)
        shown = [each for each in offered if not paged or _on_page(each.control, self._theirs)]
        self._more.setVisible(any(each.seldom_used for each in shown))
        shown = [
            each
            for each in shown
            if not each.seldom_used or each.value != each.control.default or self._more.isChecked()
        ]
        # A number box that is half typed reports a value as it loses the focus, which is not for the new controls.
        self._showing = True
        shape = [(id(each.control), each.layer) for each in shown], paged, sides, roomy
        if shape != self._shape:
            self._shape = shape
            self._arrange(shown, paged)
        for field, each in zip(self._visible, shown, strict=True):
            field.show_value(each.value)
        self._showing = False

    def options_on_show(self) -> list[tuple[str, object]]:
        """Return the options that have a place to show their odds, each as its control's key and its value."""
        return [(field.key, value) for field in self._visible for value in field.options_on_show()]

    def show_odds(self, odds: Mapping[tuple[str, object], str]) -> None:
        for field in self._visible:
            field.show_odds({value: figure for (key, value), figure in odds.items() if key == field.key})

    def make_field(self, control: Control) -> Field:
        if isinstance(control, Notation):
            field = NotationField(control)
            field.line.returnPressed.connect(self.entered)
            return field
        return field_for(control, self.theme)

    def _arrange(self, shown: Sequence[Offered], paged: bool) -> None:
        while item := self._layout.takeAt(0):
            while (pair := item.layout()) and pair.takeAt(0):
                pass
        self._visible = [self._field(offered.control, paged) for offered in shown]
        self._layout.setSpacing(7 if self._roomy else 4)
        self._layout.addWidget(self._switch)
        for page, side in zip(self._pages, self._sides, strict=True):
            named(page, side, page.accessibleDescription()).setText(literal(side))
        runs = groupby(zip(shown, self._visible, strict=True), lambda pair: (pair[0].layer, _shares_a_row(pair[0])))
        for (layer, in_rows), run in runs:
            fields = [field for _, field in run]
            if layer in self._headings and self._layout.indexOf(self._headings[layer]) < 0:
                self._layout.addWidget(self._headings[layer])
            for line in _side_by_side(fields) if in_rows else ([field] for field in fields):
                self._layout.addLayout(_row_of(line))
        self._switch.setVisible(paged)
        for heading in self._headings.values():
            heading.setVisible(self._layout.indexOf(heading) >= 0)
        for field in self.fields.values():
            field.set_roomy(self._roomy)
            field.setVisible(field in self._visible)

    def _field(self, control: Control, paged: bool) -> Field:
        """Return a field is made when it is first shown: most never are, and each one slows the start."""
        field = self.fields.get(control.key)
        if field and field.control is control:
            return field
        if field:
            field.hide()
            field.deleteLater()
        field = self.fields[control.key] = self.make_field(control)
        if control.is_opponents and not paged:
            field.retitle(f"{self._sides[1]}’s {control.label.lower()}")
        field.edited.connect(self._report)
        field.hovered.connect(self.hovered)
        field.left.connect(self.left)
        field.odds_wanted.connect(self.odds_wanted)
        if isinstance(field, Steps) and isinstance(control, SmallCount) and control.hotkey:
            QShortcut(QKeySequence(control.hotkey), field, field.cycle)
        return field

    def _report(self, key: str, value: object) -> None:
        if not self._showing and self.sender() in self._visible:
            self.edited.emit(key, value)

    def _show_side(self, place: int) -> None:
        if self._theirs != bool(place):
            self._theirs = bool(place)
            self._turn_page()

    def _turn_page(self) -> None:
        self.show_controls(self._offered, self._sides, self._roomy)
        self.odds_wanted.emit()


def _side_by_side(fields: Sequence[Field]) -> list[list[Field]]:
    """As many to a row as their labels leave room for."""
    rows: list[list[Field]] = []
    for field in fields:
        if not rows or sum(_letters(each) for each in (*rows[-1], field)) > _LETTERS_A_ROW:
            rows.append([])
        rows[-1].append(field)
    return rows


def _row_of(fields: Sequence[Field]) -> QBoxLayout:
    line = row(gap=6)
    for field in fields:
        line.addWidget(field, _letters(field) + 4)
    return line


def _letters(field: Field) -> int:
    return len(field.control.label) + 2


def _on_page(control: Control, theirs: bool) -> bool:
    for_both = control.layer in (Layer.SCENE, Layer.HOUSE) and not control.is_opponents
    return for_both or control.is_opponents == theirs


def _shares_a_row(offered: Offered) -> bool:
    return isinstance(offered.control, Toggle) and offered.control.layer is Layer.ROLL
