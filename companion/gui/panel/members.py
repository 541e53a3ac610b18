"""The list of targets, heroes or opponents in a roll that has several."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QMenu, QPushButton, QScrollArea, QSizePolicy, QWidget

from companion.gui.commands.keys import add_command
from companion.gui.models.campaign import CampaignModel
from companion.gui.panel.fields import Field
from companion.gui.widgets.basic import button, label, literal, menu_button, named
from companion.gui.widgets.layouts import STRETCH, clear, column, holder, row
from companion.systems.controls import MOST_MEMBERS, Control, Counter, Group, Members, Toggle
from companion.systems.game import Game

Member = dict[str, Any]


class MemberList(Field):
    """A row has the member's name, which opens all their controls, and a button for each that lasts one roll."""

    opened = Signal(object, int)

    def __init__(self, control: Members, game: Game, live: CampaignModel) -> None:
        super().__init__(control)
        self.members, self._game, self._live = control, game, live
        self._quick = [c for c in control.fields if c.group is Group.FLEETING and isinstance(c, Counter | Toggle)]
        self._names: list[str] = []
        self._buttons: list[list[QPushButton]] = []
        self._rows = column(gap=4)
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._list_candidates)
        self.add = named(menu_button("Add…", self._menu, "quiet"), f"Add to {control.label}", control.help)
        self.setLayout(column(row(label(control.label, "heading"), STRETCH, self.add), self._rows, gap=2))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    @property
    def sheet(self) -> Game:
        """The controls of one member, as a game of their own for a form to show."""
        return replace(self._game, controls=self.members.fields, modes=None, reminder="")

    def show_value(self, value: list[Member]) -> None:
        super().show_value(value)
        members = self.members.listed(value)
        if [name for name, _ in members] != self._names:
            if len(members) > len(self._names):
                QTimer.singleShot(30, self, self._come_into_view)
            self._names = [name for name, _ in members]
            clear(self._rows)
            self._buttons = []
            for index, name in enumerate(self._names):
                self._rows.addWidget(self._row(index, name))
        for buttons, (_, own) in zip(self._buttons, members, strict=True):
            for control, toggle in zip(self._quick, buttons, strict=True):
                toggle.setChecked(bool(own[control.key]))
                toggle.setText(control.describe(own[control.key]) if own[control.key] > 1 else _short(control))
        self.add.setEnabled(len(value) < MOST_MEMBERS)

    def put(self, index: int, *members: Member) -> None:
        """Puts these in the place of one member."""
        self.edited.emit(self.key, [*self.value[:index], *members, *self.value[index + 1 :]])

    def _come_into_view(self) -> None:
        area = self.parentWidget()
        while area and not isinstance(area, QScrollArea):
            area = area.parentWidget()
        if isinstance(area, QScrollArea):
            area.ensureWidgetVisible(self, 0, 4)

    def _row(self, index: int, name: str) -> QWidget:
        title = named(button(name, partial(self.opened.emit, self, index), "member"), f"Edit {name}", f"Edit {name}.")
        toggles = []
        for control in self._quick:
            toggle = button(f"{name}: {_short(control)}", partial(self._step, index, control), "segment", control.help)
            toggle.setCheckable(True)
            toggle.setProperty("tone", control.tone)
            toggles.append(toggle)
        self._buttons.append(toggles)
        line = row(gap=3)
        for part, share in ((title, 4), *((toggle, 3) for toggle in toggles)):
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            line.addWidget(part, share)
        line.addWidget(named(button("×", partial(self.put, index), "quiet"), f"Remove {name}", f"Remove {name}."))
        return holder(line)

    def _step(self, index: int, control: Counter | Toggle) -> None:
        now = self.value[index].get(control.key, control.default)
        after = not now if isinstance(control, Toggle) else control.after(now)
        self.put(index, {**self.value[index], control.key: after})

    def _list_candidates(self) -> None:
        self._menu.clear()
        add_command(self._menu, f"A new {self.members.member.lower()}", partial(self.put, len(self.value), {}))
        self._menu.addSeparator()
        for character in self._live.seated:
            rolls = [roll for roll in character.rolls if self.members.from_saved and roll.system == self._game.id]
            if not rolls:
                add_command(self._menu, literal(character.name), partial(self._seat, {"name": character.name}))
            for roll in rolls:
                member = self.members.member_from(character.name, roll.name, roll.setup)
                add_command(self._menu, literal(f"{character.name} · {roll.name}"), partial(self._seat, member))

    def _seat(self, member: Member) -> None:
        """Someone with a name takes the place of a blank that has not been touched."""
        untouched = (place for place, each in enumerate(self.value) if not any(each.values()))
        self.put(next(untouched, len(self.value)), member)


def _short(control: Control) -> str:
    return control.steps[0] if isinstance(control, Counter) else control.label
