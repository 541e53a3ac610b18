"""A form for a whole setup, with no character behind it: for the Lab, and for amending a roll."""

from collections.abc import Callable, Collection
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit

from companion.engine.control_set import ControlSet
from companion.engine.controls import Control, Members, Setup
from companion.gameplay.choosing.panel import setup_controls
from companion.gui.panel.controls import ControlPanel
from companion.gui.panel.fields import Field
from companion.gui.panel.members import Member, MemberList
from companion.gui.theme import Theme
from companion.gui.widgets.basic import named
from companion.gui.widgets.dialog import Dialog
from companion.words import MOST_NAME, tidy


class SetupForm(ControlPanel):
    """A panel that holds its own ``draft``, which keeps the values of hidden controls for when they come back.

    The controls whose keys are in ``left_out`` are never shown. Those in ``greyed_keys`` cannot be edited.
    """

    changed = Signal()

    def __init__(self, controls: ControlSet, theme: Theme, draft: Setup, left_out: Collection[str] = ()) -> None:
        super().__init__(theme)
        self._left_out = left_out
        self._controls = controls
        self.greyed_keys: Collection[str] = ()
        self.edited.connect(self._set)
        self._show(draft)

    def grey_out(self, keys: Collection[str]) -> None:
        """Grey out the controls whose values are set elsewhere."""
        self.greyed_keys = keys
        for key, field in self.fields.items():
            field.setEnabled(key not in keys)

    def make_field(self, control: Control) -> Field:
        """Return a new widget for a control, which here may also be a list of a group's members."""
        if isinstance(control, Members):
            return MemberList(control, partial(self._edit_member, control))
        field = super().make_field(control)
        field.setEnabled(control.key not in self.greyed_keys)
        return field

    def _edit_member(self, members: Members, name: str, values: Setup, save: Callable[[Member], None]) -> None:
        """Open a dialog for one member of a team or a group, and pass the changed member to ``save``."""
        controls_of_one_member = ControlSet(title=members.member_word, controls=members.fields)
        form = SetupForm(controls_of_one_member, self.theme, values)
        # A member with no name of their own has a numbered ``name``, such as "Target 2".
        name_field = named(QLineEdit(values.get("name", ""), placeholderText=name), "Name")

        def submit() -> None:
            save({**form.draft, "name": tidy(name_field.text(), "A name", MOST_NAME)})

        dialog = Dialog(self, name)
        dialog.fill(name_field, form, accept="Save", submit=submit)
        dialog.open()

    def _set(self, key: str, value: object) -> None:
        """Put a field's edit into the draft, show the controls that then apply, and report the change."""
        self._show(self._controls.with_value(self.draft, key, value))
        self.changed.emit()

    def _show(self, draft: Setup) -> None:
        """Keep a new draft, and show the controls that apply to it."""
        self.draft = draft
        offers = [offer for offer in setup_controls(self._controls, draft) if offer.control.key not in self._left_out]
        self.show_controls(offers, self._controls.side_titles)
