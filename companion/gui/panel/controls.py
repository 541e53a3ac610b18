"""Lays out the controls that a roll offers. It shows values and reports edits, and holds no setup of its own."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import groupby

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from companion.engine.controls import Control, Layer, Notation, Toggle
from companion.gameplay.choosing.panel import Offered
from companion.gui.panel.fields import Field, field_for
from companion.gui.theme import Theme
from companion.gui.widgets.basic import button, escape_ampersands, label, make_exclusive, named
from companion.gui.widgets.layouts import STRETCH, as_widget, column, row

_MOST_ON_A_SHARED_PAGE = 2  # An opponent with more controls than this gets a page of their own.
_ROW_GAP = 4
_ROOMY_ROW_GAP = 7
_LETTERS_PER_ROW = 34
_PADDING_IN_LETTERS = 4  # Added to each field's share of a row, so that a short label is not squeezed.
_SIDES = ("Your side", "Opponent")
_ROLLERS_PAGE = 0
_OPPONENTS_PAGE = 1


class ControlPanel(QWidget):
    """A field for each offered control. An opponent with more than a couple gets a page of their own."""

    edited = Signal(str, object)  # A control's key, and the value that the user asks for.
    hovered = Signal(str, object)  # A key, and the value that a click under the pointer would ask for.
    left = Signal()  # The pointer is no longer on such a value.
    enter_pressed = Signal()  # In the field for a dice expression.
    odds_wanted = Signal()  # ``visible_options`` has changed.

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme
        self.fields: dict[str, Field] = {}
        self._offered: Sequence[Offered] = ()
        self._visible: list[Field] = []
        self._laid_out_for: object = None  # All that the layout depends on, as it was when last laid out.
        self._page_titles = _SIDES  # The titles of the roller's page and the opponent's.
        self._roomy = False  # Whether the controls are given more height.
        self._filling_fields = False  # While it is True, edits that the fields report are ignored.
        self._on_opponents_page = False
        self._make_side_switch()
        self._more = named(
            button("More…", self._show_again, "quiet"), "More modifiers", "Show or hide the rarer modifiers."
        )
        self._more.setCheckable(True)
        self._headings = {
            Layer.ROLL: as_widget(row(label("This roll only", "heading"), STRETCH, self._more)),
            Layer.HOUSE: as_widget(row(label("House rules", "heading"), STRETCH)),
        }
        self._layout = column(self._side_switch, *self._headings.values(), gap=_ROW_GAP)
        self.setLayout(self._layout)

    def _make_side_switch(self) -> None:
        """Make the two buttons that turn to the roller's page and the opponent's. ``_arrange`` gives them titles."""
        self._side_buttons = [button("", role="segment", tip="Show this side’s controls.") for _ in _SIDES]
        for side_button in self._side_buttons:
            side_button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        make_exclusive(self, self._side_buttons, self._show_side)
        self._side_buttons[_ROLLERS_PAGE].setChecked(True)
        self._side_switch = as_widget(row(*self._side_buttons, gap=4))

    def show_controls(self, offered: Sequence[Offered], sides: tuple[str, str] = _SIDES, roomy: bool = False) -> None:
        """Show these controls with their values. Those that are seldom used wait behind More, unless they are set.

        ``sides`` are the titles of the roller's page and the opponent's. ``roomy`` gives the controls more height.
        """
        self._offered = offered
        self._page_titles = sides
        self._roomy = roomy
        opponents_controls = [offer for offer in offered if offer.control.belongs_to_opponent]
        paged = len(opponents_controls) > _MOST_ON_A_SHARED_PAGE  # Whether each side has a page of its own.
        if paged:
            shown = [offer for offer in offered if _is_on_open_page(offer.control, self._on_opponents_page)]
        else:
            shown = list(offered)
            self._on_opponents_page = False
            self._side_buttons[_ROLLERS_PAGE].setChecked(True)
        self._more.setVisible(any(offer.seldom_used for offer in shown))
        if not self._more.isChecked():
            shown = [offer for offer in shown if offer.is_set or not offer.seldom_used]
        self._fill_fields(shown, paged)

    def _fill_fields(self, shown: Sequence[Offered], paged: bool) -> None:
        """Put each control's value in its field. The fields are laid out again only if they or the pages differ."""
        # A half-typed number box reports its value when it loses the focus, as it may here. That value was meant for
        # the old controls, so edits are ignored until the new ones are filled.
        self._filling_fields = True
        controls_and_layers = [(id(offer.control), offer.layer) for offer in shown]
        layout_inputs = (controls_and_layers, paged, self._page_titles, self._roomy)
        if layout_inputs != self._laid_out_for:
            self._laid_out_for = layout_inputs
            self._arrange(shown, paged)
        for field, offer in zip(self._visible, shown, strict=True):
            field.show_value(offer.value)
        self._filling_fields = False

    def visible_options(self) -> list[tuple[str, object]]:
        """Return the options that have a place to show their odds, each as its control's key and its value."""
        return [(field.key, value) for field in self._visible for value in field.visible_options()]

    def show_odds(self, odds: Mapping[tuple[str, object], str]) -> None:
        """Give each field the odds of its options. ``odds`` is keyed by the pairs that ``visible_options`` returns."""
        for field in self._visible:
            odds_by_option = {value: figure for (key, value), figure in odds.items() if key == field.key}
            field.show_odds(odds_by_option)

    def make_field(self, control: Control) -> Field:
        """Return a new widget for a control. A subclass overrides this to handle more kinds of control."""
        if isinstance(control, Notation):
            from companion.gui.panel.notation import NotationField  # Imported late, for a quicker start.

            field = NotationField(control)
            field.line.returnPressed.connect(self.enter_pressed)
            return field
        return field_for(control, self.theme)

    def _arrange(self, shown: Sequence[Offered], paged: bool) -> None:
        """Lay out the controls under their layers' headings. If ``paged``, a switch picks whose side is shown."""
        self._empty_layout()
        self._visible = [self._get_or_make_field(offered.control, paged) for offered in shown]
        if self._roomy:
            self._layout.setSpacing(_ROOMY_ROW_GAP)
        else:
            self._layout.setSpacing(_ROW_GAP)
        self._layout.addWidget(self._side_switch)
        for side_button, title in zip(self._side_buttons, self._page_titles, strict=True):
            side_button.setAccessibleName(title)
            side_button.setText(escape_ampersands(title))
        self._add_rows(shown)
        self._side_switch.setVisible(paged)
        for heading in self._headings.values():
            is_in_layout = self._layout.indexOf(heading) >= 0
            heading.setVisible(is_in_layout)
        for field in self.fields.values():
            field.set_roomy(self._roomy)
            field.setVisible(field in self._visible)

    def _add_rows(self, shown: Sequence[Offered]) -> None:
        """Add the visible fields to the layout, with a layer's heading before its first field.

        Neighbouring switches that last one roll share rows. Every other field has a row to itself.
        """
        runs = groupby(shown, key=lambda offer: (offer.layer, _shares_a_row(offer)))
        for (layer, share_rows), neighbours in runs:
            heading = self._headings.get(layer)
            if heading is not None and self._layout.indexOf(heading) < 0:  # It has not been added yet.
                self._layout.addWidget(heading)
            fields = [self.fields[offer.control.key] for offer in neighbours]
            lines = [[field] for field in fields]
            if share_rows:
                lines = _side_by_side(fields)
            for line in lines:
                self._layout.addLayout(_row_of(line))

    def _empty_layout(self) -> None:
        """Take everything out of the layout and its rows, without deleting any widget."""
        while item := self._layout.takeAt(0):
            line = item.layout()
            while line and line.count():
                line.takeAt(0)

    def _get_or_make_field(self, control: Control, paged: bool) -> Field:
        """Return a control's field, making it only when first shown: most never are, and each one slows the start.

        ``paged`` says that the opponent's controls are on a page of their own.
        """
        field = self.fields.get(control.key)
        if field and field.control is control:
            return field
        if field:  # It was made for another control with the same key, such as another game's.
            field.hide()
            field.deleteLater()
        field = self.fields[control.key] = self.make_field(control)
        if control.belongs_to_opponent and not paged:  # It stands among the roller's controls, so it says whose it is.
            _, opponent = self._page_titles
            field.retitle(f"{opponent}’s {control.label.lower()}")
        field.edited.connect(self._report)
        field.hovered.connect(self.hovered)
        field.left.connect(self.left)
        field.odds_wanted.connect(self.odds_wanted)
        if control.hotkey:
            QShortcut(QKeySequence(control.hotkey), field, partial(field.cycle, by=1))
            QShortcut(QKeySequence(f"Shift+{control.hotkey}"), field, partial(field.cycle, by=-1))
        return field

    def _report(self, key: str, value: object) -> None:
        """Pass on an edit that the user made. Fields also report as they are filled or hidden, which is no edit."""
        if self._filling_fields:
            return
        field_is_visible = self.sender() in self._visible
        if field_is_visible:
            self.edited.emit(key, value)

    def _show_side(self, place: int) -> None:
        """Turn to the page whose button is at this place: 0 for the roller's, and 1 for the opponent's."""
        wants_opponents_page = place == _OPPONENTS_PAGE
        if self._on_opponents_page != wants_opponents_page:
            self._on_opponents_page = wants_opponents_page
            self._show_again()

    def _show_again(self) -> None:
        """Show the same offered controls afresh, after the page has been turned or More has been pressed."""
        self.show_controls(self._offered, self._page_titles, self._roomy)
        self.odds_wanted.emit()


def _side_by_side(fields: Sequence[Field]) -> list[list[Field]]:
    """Put fields in rows, as many to a row as their labels leave room for."""
    rows: list[list[Field]] = []
    letters_in_row = 0
    for field in fields:
        if not rows or letters_in_row + _letters(field) > _LETTERS_PER_ROW:
            rows.append([])
            letters_in_row = 0
        rows[-1].append(field)
        letters_in_row += _letters(field)
    return rows


def _row_of(fields: Sequence[Field]) -> QBoxLayout:
    """Return a row in which a field with a longer label is somewhat wider."""
    line = row(gap=6)
    for field in fields:
        line.addWidget(field, stretch=_letters(field) + _PADDING_IN_LETTERS)
    return line


def _letters(field: Field) -> int:
    """Return a field's width in letters: its label, and a space on each side."""
    return len(f" {field.control.label} ")


def _is_on_open_page(control: Control, opponents_page_is_open: bool) -> bool:
    """Return whether a control belongs on the page that is open, which is the roller's or the opponent's.

    The scene and the house rules are on both, except for what describes the opponent.
    """
    if control.belongs_to_opponent:
        return opponents_page_is_open
    if control.layer in (Layer.SCENE, Layer.HOUSE):
        return True
    return not opponents_page_is_open


def _shares_a_row(offered: Offered) -> bool:
    """Return whether a control may stand beside others in a row. Only the switches that last one roll do."""
    return isinstance(offered.control, Toggle) and offered.control.layer is Layer.ROLL
