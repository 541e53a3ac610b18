"""The list of targets, heroes or opponents in a whole setup."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QLabel, QPushButton, QSizePolicy, QWidget

from companion.engine.controls import MOST_MEMBERS, Layer, Members, Setup, SmallCount, Toggle
from companion.gui.panel.fields import Field
from companion.gui.widgets.basic import button, label, named
from companion.gui.widgets.layouts import STRETCH, as_widget, clear, column, row

Member = dict[str, Any]
EditMember = Callable[[str, Setup, Callable[[Member], None]], None]  # Takes a name, its values, and how to save them.


class MemberList(Field):
    """A row for each member. Clicking their name opens a dialog with all their controls.

    The *quick* controls, which are the switches and small counts that last one roll, also have buttons in the row.
    """

    def __init__(self, control: Members, edit_member: EditMember) -> None:
        super().__init__(control)
        self._list_control = control
        self._edit_member = edit_member
        self._quick_controls = [  # Each of these has a button in every member's row.
            field for field in control.fields if field.layer is Layer.ROLL and isinstance(field, SmallCount | Toggle)
        ]
        # These three lists have an item for each row.
        self._names: list[str] = []
        self._quick_buttons_by_row: list[list[QPushButton]] = []
        self._details: list[QLabel] = []
        self._rows = column(gap=4)
        self.add = button("Add", self._add_member, role="quiet")
        named(self.add, f"Add to {control.label}", control.help)
        self.setLayout(column(row(label(control.label, "heading"), STRETCH, self.add), self._rows, gap=2))

    def show_value(self, value: list[Member] | None) -> None:
        """Show a row for each member. The rows are built again only if the names have changed."""
        value = value or []
        super().show_value(value)
        members = self._list_control.named_setups(value)  # Each one's name, and their values by control key.
        names = [name for name, _ in members]
        if names != self._names:
            self._rebuild_rows(names)
        for place, (_name, values) in enumerate(members):
            self._show_member(place, values)
        self.add.setEnabled(len(value) < MOST_MEMBERS)

    def _show_member(self, place: int, values: Setup) -> None:
        """Show one member's values in their row: some on buttons, and the rest in words."""
        member_controls = self._list_control.fields
        controls_without_buttons = [control for control in member_controls if control not in self._quick_controls]
        self._details[place].setText(self._list_control.details(values, controls_without_buttons))
        for control, toggle in zip(self._quick_controls, self._quick_buttons_by_row[place], strict=True):
            toggle.setChecked(bool(values[control.key]))
            toggle.setText(control.button_text(values[control.key]))

    def _rebuild_rows(self, names: list[str]) -> None:
        """Replace the rows with one for each name. They show no values until ``show_value`` fills them."""
        self._names = names
        clear(self._rows)
        self._quick_buttons_by_row = []
        self._details = []
        for index, name in enumerate(names):
            self._rows.addWidget(self._row(index, name))

    def replace_member(self, index: int, *members: Member) -> None:
        """Replace the member at ``index`` with ``members``.

        With none, that removes the member. An index past the end adds one, and an empty dict has all the defaults.
        """
        edited = [*self.value[:index], *members, *self.value[index + 1 :]]
        self.edited.emit(self.key, edited or None)  # A setup has None, not an empty list, for no members.

    def _add_member(self) -> None:
        """Add a member at the end. It has no values of its own, and so takes every default."""
        self.replace_member(len(self.value), {})

    def _remove_member(self, index: int) -> None:
        self.replace_member(index)  # Nobody takes their place.

    def _row(self, index: int, name: str) -> QWidget:
        """Build one member's row: their name and a button to remove them, above their details and quick buttons.

        The details' label and the quick buttons are kept, so that ``_show_member`` can show the values in them.
        """
        title = button(name, partial(self._edit, index), role="member")
        named(title, f"Edit {name}", tip=f"Edit {name}.")
        quick_buttons = [self._quick_button(index, name, control) for control in self._quick_controls]
        self._quick_buttons_by_row.append(quick_buttons)
        details = label(role="small", wrap=True)
        details.setIndent(3)
        self._details.append(details)
        line = row(gap=3)
        # A minimum width of 1 lets each part be narrower than its text, so that the stretches alone share the row.
        details.setMinimumWidth(1)
        line.addWidget(details, stretch=4)
        for quick_button in quick_buttons:
            quick_button.setMinimumWidth(1)
            line.addWidget(quick_button, stretch=3)
        title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        remove = button("×", partial(self._remove_member, index), role="quiet")
        named(remove, f"Remove {name}", tip=f"Remove {name}.")
        return as_widget(column(row(title, remove, grow=title), line, gap=0))

    def _quick_button(self, index: int, name: str, control: SmallCount | Toggle) -> QPushButton:
        """Return the button in a member's row that sets one of their controls for this roll, such as an edge."""
        text_when_off = control.button_text(value=0)
        # This text becomes the button's name for a screen reader. ``show_value`` sets the text that is seen.
        spoken_name = f"{name}: {text_when_off}"
        quick_button = button(spoken_name, partial(self._step, index, control), role="segment", tip=control.help)
        quick_button.setCheckable(True)
        quick_button.setProperty("tone", control.tone)
        return quick_button

    def _step(self, index: int, control: SmallCount | Toggle) -> None:
        """Handle a press of one member's quick button: flip the switch, or go on to the next count."""
        member = self.value[index]
        next_value = control.next_value(member.get(control.key, control.default))
        self.replace_member(index, {**member, control.key: next_value})

    def _edit(self, index: int) -> None:
        """Open the dialog for the member at ``index``. Saving it replaces that member."""
        name, values = self._list_control.named_setups(self.value)[index]
        self._edit_member(name, values, partial(self.replace_member, index))
