"""Arranges a game's controls: the actor's, the opponent's, then those of the whole roll."""

from collections.abc import Iterable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QBoxLayout, QLineEdit, QSizePolicy, QWidget

from companion.gui.dialogs.frame import Dialog
from companion.gui.models.campaign import CampaignModel
from companion.gui.panel.fields import Field, Steps, field_for
from companion.gui.panel.members import MemberList
from companion.gui.panel.notation import NotationField
from companion.gui.panel.sides import Sides
from companion.gui.theme import Theme
from companion.gui.widgets.basic import label, named
from companion.gui.widgets.layouts import column, holder, row
from companion.systems.controls import Control, Counter, Group, Members, Notation, Setup, Toggle
from companion.systems.game import MODE, Game
from companion.words import MOST_NAME, tidy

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
    """It offers each new draft through ``drafted``, and changes only when its owner calls ``show_setup``.

    An opponent with more than a couple of controls gets a page of its own, behind a switch.
    """

    drafted = Signal(object)
    hovered = Signal(object)
    left = Signal()
    entered = Signal()

    def __init__(self, game: Game, theme: Theme, live: CampaignModel) -> None:
        super().__init__()
        self.game = game
        self.fields: dict[str, Field] = {}
        self._theme, self._live = theme, live
        self._places: dict[str, QWidget] = {}
        self.draft: Setup = game.defaults
        self._hidden_when_empty: list[tuple[QWidget, list[str]]] = []
        self._opponents = [control.key for control in game.panel if control.opponents]
        self._paged = len(self._opponents) > _MOST_STACKED
        self._facing_opponent = False

        self._sides = Sides(game, live, self._paged)
        self._sides.faced.connect(self._face)
        self._sides.filled.connect(self._fill)
        self._layout = column(self._sides, gap=5)
        self.setLayout(self._layout)

        rules = sorted(
            (c for c in game.panel if c.group is Group.RULES),
            key=lambda c: (c.remembered, isinstance(c, Members), c.key != MODE),
        )
        self._add_side(opponent=False)
        if self._paged:
            self._add_side(opponent=True)
        gap = QWidget()
        gap.setMaximumHeight(10)
        self._layout.addWidget(gap, _FIRST_CALL)
        self._add(rules)
        if not self._paged:
            self._add_side(opponent=True)
            self._layout.addWidget(self._sides)
        self._layout.addWidget(_Reminder(game.reminder), 1)

    def show_setup(self, draft: Setup) -> None:
        self.draft = draft
        shown = self.game.shown(draft)
        opposed = any(key in shown for key in self._opponents)
        contested = self._paged and opposed
        self._facing_opponent &= contested
        self._sides.setVisible(opposed)
        self._sides.show_facing(self._facing_opponent)
        visible = set()
        for control in self.game.panel:
            on_page = not contested or control.group is Group.RULES or control.opponents == self._facing_opponent
            if control.key in shown and on_page:
                visible.add(control.key)
                if control.key not in self.fields:
                    self._build(control)
                self.fields[control.key].show_value(shown[control.key])
        for key, field in self.fields.items():
            field.setVisible(key in visible)
        for widget, keys in self._hidden_when_empty:
            widget.setVisible(not visible.isdisjoint(keys))

    def _face(self, opponent: bool) -> None:
        self._facing_opponent = opponent
        self.show_setup(self.draft)

    def _edit(self, key: str, value: object) -> None:
        self.drafted.emit(self.game.changed(self.draft, key, value))

    def _hover(self, key: str, value: object) -> None:
        self.hovered.emit(self.game.changed(self.draft, key, value))

    def _fill(self, saved: Setup, opponent: bool) -> None:
        self.drafted.emit(self.game.filled(self.draft, saved, opponent))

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
                self._hidden_when_empty.append((heading, [control.key for control in controls]))
                self._layout.addWidget(heading, _FIRST_CALL)
            self._add(controls)

    def _build(self, control: Control) -> None:
        """A field is made when it is first shown: most never are, and each one slows the start."""
        field: Field
        if isinstance(control, Notation):
            field = NotationField(control)
            field.line.returnPressed.connect(self.entered)
        elif isinstance(control, Members):
            field = MemberList(control, self.game, self._live)
            field.opened.connect(self._edit_member)
        else:
            field = field_for(control, self._theme)
        field.edited.connect(self._edit)
        field.hovered.connect(self._hover)
        field.left.connect(self.left)
        if isinstance(field, Steps) and isinstance(control, Counter) and control.hotkey:
            QShortcut(QKeySequence(control.hotkey), field, field.cycle)
        self.fields[control.key] = field
        place = self._places.pop(control.key)
        layout = (place.parentWidget() or self).layout()
        assert layout
        layout.replaceWidget(place, field)
        place.deleteLater()

    def _edit_member(self, members: MemberList, index: int) -> None:
        name, own = members.members.listed(members.value)[index]
        dialog, form = Dialog(self, name), Form(members.sheet, self._theme, self._live)
        field = named(QLineEdit(own.get("name", ""), placeholderText=name), "Name")
        form.show_setup(own)
        form.drafted.connect(form.show_setup)

        def save() -> None:
            members.put(index, {**form.draft, "name": tidy(field.text(), "A name", MOST_NAME)})

        dialog.fill(field, form, accept="Save", submit=save, grow=form)
        dialog.open()

    def _add(self, controls: Iterable[Control]) -> None:
        pair: QBoxLayout | None = None
        for control in controls:
            place = self._places[control.key] = QWidget()
            place.hide()
            if not (isinstance(control, Toggle) and control.group is Group.FLEETING):
                self._layout.addWidget(place, 0 if isinstance(control, Members | Notation) else _FIRST_CALL)
            elif pair is None or pair.count() == 2:
                pair = row(place, gap=8)
                self._layout.addWidget(both := holder(pair), _FIRST_CALL)
                both.setObjectName("pair")
                self._hidden_when_empty.append((both, [control.key]))
            else:
                self._hidden_when_empty[-1][1].append(control.key)
                pair.addWidget(place)
