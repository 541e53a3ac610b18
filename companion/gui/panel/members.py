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
    """A row for each member. Their name opens all their controls; those that last one roll also have buttons."""

    def __init__(self, control: Members, edit_member: EditMember) -> None:
        super().__init__(control)
        self.members = control
        self._edit_member = edit_member
        self._quick = [
            field for field in control.fields if field.layer is Layer.ROLL and isinstance(field, SmallCount | Toggle)
        ]
        self._names: list[str] = []
        self._buttons: list[list[QPushButton]] = []
        self._details: list[QLabel] = []
        self._rows = column(gap=4)
        self.add = button("Add", lambda: self.put(len(self.value), {}), "quiet")
        named(self.add, f"Add to {control.label}", control.help)
        self.setLayout(column(row(label(control.label, "heading"), STRETCH, self.add), self._rows, gap=2))

    def show_value(self, value: list[Member] | None) -> None:
        """Show a row for each member. The rows are built again only if the names have changed."""
        value = value or []
        super().show_value(value)
        members = self.members.listed(value)
        if [name for name, _ in members] != self._names:
            self._names = [name for name, _ in members]
            clear(self._rows)
            self._buttons = []
            self._details = []
            for index, name in enumerate(self._names):
                self._rows.addWidget(self._row(index, name))
        for buttons, details, (_, values) in zip(self._buttons, self._details, members, strict=True):
            details.setText(
                self.members.details(values, [field for field in self.members.fields if field not in self._quick])
            )
            for control, toggle in zip(self._quick, buttons, strict=True):
                toggle.setChecked(bool(values[control.key]))
                toggle.setText(control.button_text(values[control.key]))
        self.add.setEnabled(len(value) < MOST_MEMBERS)

    def put(self, index: int, *members: Member) -> None:
        """Replace the member at ``index`` with ``members``. With none, that removes the member."""
        edited = [*self.value[:index], *members, *self.value[index + 1 :]]
        self.edited.emit(self.key, edited or None)  # A setup has None, not an empty list, for no members.

    def _row(self, index: int, name: str) -> QWidget:
        """Build one member's row: their name, a button to remove them, and their quick switches."""
        title = named(button(name, partial(self._edit, index), "member"), f"Edit {name}", f"Edit {name}.")
        toggles = []
        for control in self._quick:
            toggle = button(
                f"{name}: {control.button_text(0)}", partial(self._step, index, control), "segment", control.help
            )
            toggle.setCheckable(True)
            toggle.setProperty("tone", control.tone)
            toggles.append(toggle)
        self._buttons.append(toggles)
        details = label(role="small", wrap=True)
        details.setIndent(3)
        self._details.append(details)
        line = row(gap=3)
        for part, share in ((details, 4), *((toggle, 3) for toggle in toggles)):
            part.setMinimumWidth(1)
            line.addWidget(part, share)
        title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        remove = named(button("×", partial(self.put, index), "quiet"), f"Remove {name}", f"Remove {name}.")
        return as_widget(column(row(title, remove, grow=title), line, gap=0))

    def _step(self, index: int, control: SmallCount | Toggle) -> None:
        after = control.after(self.value[index].get(control.key, control.default))
        self.put(index, {**self.value[index], control.key: after})

    def _edit(self, index: int) -> None:
        name, values = self.members.listed(self.value)[index]
        self._edit_member(name, values, partial(self.put, index))
