"""Arranges a game's controls: the actor's, the opponent's, then those of the whole roll."""

from collections.abc import Iterable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QBoxLayout, QLabel, QSizePolicy, QWidget

from companion.gui.panel.fields import Field, Steps, field_for
from companion.gui.theme import Theme
from companion.gui.widgets import button, column, holder, label, row
from companion.systems.controls import Control, Counter, Group, Setup, Toggle
from companion.systems.game import MODE, Game

_MOST_STACKED = 2
_FIRST_CALL = 100  # On spare height, before the reminder gets any.


class _Reminder(QWidget):
    """The rules in brief, where the controls leave room for all of it."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self._text = label(text, "muted", wrap=True)
        self._text.setParent(self)

    def resizeEvent(self, event: QResizeEvent) -> None:
        height = self._text.heightForWidth(self.width())
        self._text.setGeometry(0, 14, self.width(), height)
        self._text.setVisible(height + 28 <= self.height())


class Form(QWidget):
    """An opponent with more than a couple of controls gets a page of its own, behind a switch."""

    edited = Signal(str, object)
    hovered = Signal(str, object)
    left = Signal()

    def __init__(self, game: Game, theme: Theme) -> None:
        super().__init__()
        self.game = game
        self.fields: dict[str, Field] = {}
        self._theme = theme
        self._draft: Setup = game.defaults
        self._headings: list[tuple[QLabel, list[str]]] = []
        self._opponents = [control.key for control in game.panel if control.opponents]
        self._paged = len(self._opponents) > _MOST_STACKED
        self._facing_opponent = False

        self.side_buttons = [
            button(game.sides[0], lambda: self._face(False), "segment", "Show the controls of the side that rolls."),
            button(game.sides[1], lambda: self._face(True), "segment", "Show the opponent’s controls."),
        ]
        for side in self.side_buttons:
            side.setCheckable(True)
        self._sides = holder(row(*self.side_buttons, gap=4))
        self._layout = column(self._sides, gap=5)
        self.setLayout(self._layout)

        rules = sorted((c for c in game.panel if c.group is Group.RULES), key=lambda c: (c.remembered, c.key != MODE))
        self._add_side(opponent=False)
        if self._paged:
            self._add_side(opponent=True)
        self._add(rules)
        if not self._paged:
            self._add_side(opponent=True)
        self._layout.addWidget(_Reminder(game.reminder), 1)

    def show_setup(self, draft: Setup) -> None:
        self._draft = draft
        shown = self.game.shown(draft)
        contested = self._paged and any(key in shown for key in self._opponents)
        self._facing_opponent &= contested
        self._sides.setVisible(contested)
        for index, side in enumerate(self.side_buttons):
            side.setChecked(index == self._facing_opponent)
        for control in self.game.panel:
            on_page = not contested or control.group is Group.RULES or control.opponents == self._facing_opponent
            field = self.fields[control.key]
            field.setVisible(control.key in shown and on_page)
            if control.key in shown:
                field.show_value(shown[control.key])
        for heading, keys in self._headings:
            heading.setVisible(any(not self.fields[key].isHidden() for key in keys))

    def _face(self, opponent: bool) -> None:
        self._facing_opponent = opponent
        self.show_setup(self._draft)

    def _add_side(self, opponent: bool) -> None:
        side = [control for control in self.game.panel if control.opponents == opponent]
        sheet_heading = self.game.sides[1] if opponent and not self._paged else ""
        for group, words in ((Group.SHEET, sheet_heading), (Group.FLEETING, "This roll only")):
            controls = [control for control in side if control.group is group]
            if controls and words:
                heading = label(words, "heading")
                heading.setAlignment(Qt.AlignmentFlag.AlignBottom)
                heading.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
                heading.setMaximumHeight(self._theme.px(32))
                self._headings.append((heading, [control.key for control in controls]))
                self._layout.addWidget(heading, _FIRST_CALL)
            self._add(controls)

    def _add(self, controls: Iterable[Control]) -> None:
        pair: QBoxLayout | None = None
        for control in controls:
            field = self.fields[control.key] = field_for(control, self._theme)
            field.edited.connect(self.edited)
            field.hovered.connect(self.hovered)
            field.left.connect(self.left)
            if isinstance(field, Steps) and isinstance(control, Counter) and control.hotkey:
                QShortcut(QKeySequence(control.hotkey), field, field.cycle)
            if not (isinstance(control, Toggle) and control.group is Group.FLEETING):
                self._layout.addWidget(field, _FIRST_CALL)
            elif pair is None or pair.count() == 2:
                pair = row(field, gap=8)
                self._layout.addLayout(pair, _FIRST_CALL)
            else:
                pair.addWidget(field)
