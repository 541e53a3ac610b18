"""The sheet editor: a character's stats and all their moves in one game, as one form."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QBoxLayout, QLineEdit, QWidget

from companion.engine.controls import Notation
from companion.engine.moves import Move
from companion.engine.records import Record, Words
from companion.errors import InputError
from companion.gameplay.editing.sheets import SheetForm
from companion.gui.context import Context
from companion.gui.keys import native
from companion.gui.panel.entries import ValueEntry
from companion.gui.theme import Theme
from companion.gui.widgets.basic import Line, button, label, named, set_tone
from companion.gui.widgets.dialog import Dialog
from companion.gui.widgets.layouts import STRETCH, as_widget, column, row, scrolling
from companion.gui.widgets.switch import Switch
from companion.storage.characters import GM_ID, Character

_NAME_WIDTH = 230
_USES_WIDTH = 150
_SAVE = "Ctrl+Return"


class _MoveEntry(QWidget):
    """The fields for one move, on two lines: what it rolls, and what each outcome does.

    ``number`` tells this move's fields from the others' for a screen reader. The arrow buttons call ``shift`` with this
    entry and -1 or 1, and the delete button calls ``delete`` with it.
    """

    def __init__(
        self,
        form: SheetForm,
        theme: Theme,
        move: Move,
        number: int,
        shift: Callable[["_MoveEntry", int], None],
        delete: Callable[["_MoveEntry"], None],
    ) -> None:
        super().__init__()
        self._form = form
        self._move = move
        prefix = f"{form.move_word.capitalize()} {number}"
        self.name = named(QLineEdit(move.name, placeholderText=f"A new {form.move_word}"), f"{prefix}: Name")
        self.name.setFixedWidth(theme.px(_NAME_WIDTH))
        self._uses = named(QLineEdit(form.uses_text(move)), f"{prefix}: Uses", form.uses_help)
        self._uses.setFixedWidth(theme.px(_USES_WIDTH))
        self._keywords = named(
            QLineEdit(form.keywords_text(move), placeholderText="Keywords"), f"{prefix}: Keywords", form.keywords_help
        )
        self._keywords.setCursorPosition(0)
        self._entries = [
            ValueEntry(move_control, move.setup.get(move_control.key), theme, f"{prefix}: ")
            for move_control in form.move_controls
        ]
        # The move may have values that have no field here, such as a saved difficulty. They can only be cleared.
        self._other_values = Line(form.other_values(move), "muted")
        self._clear = named(
            button("Clear", self._clear_other_values, "quiet"),
            f"{prefix}: Clear",
            "Remove these values, so that the table’s are used.",
        )
        tools = [
            named(button(sign, command, "quiet"), f"{prefix}: {words}", f"{words}.")
            for sign, command, words in (
                ("↑", partial(shift, self, -1), "Move up"),
                ("↓", partial(shift, self, 1), "Move down"),
                ("×", partial(delete, self), "Delete"),
            )
        ]
        for tool in (*tools, self._clear):
            tool.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._effects: dict[str, QLineEdit] = {}  # The field for each outcome's text, by the outcome's id.
        self.setLayout(column(self._roll_line(tools), self._effects_line(prefix), gap=2))
        has_other_values = bool(self._other_values.text())
        # With no field for keywords, the label stays even when it is empty, and fills the spare width.
        self._other_values.setVisible(has_other_values or not form.keywords_help)
        self._clear.setVisible(has_other_values)

    def _roll_line(self, tools: Sequence[QWidget]) -> QBoxLayout:
        """Lay out the first line. Uses and Keywords are left out in a game that has no help text for them."""
        parts: list[QWidget] = [self.name]
        if self._form.uses_help:
            parts += [label("Uses", "muted"), self._uses]
        for entry in self._entries:
            parts += [label(entry.control.label, "muted"), entry]
        if self._form.keywords_help:
            parts.append(self._keywords)
        dice_entry = next((entry for entry in self._entries if isinstance(entry.control, Notation)), None)
        line = row(*parts, self._other_values, self._clear, *tools, grow=dice_entry or self._other_values)
        line.setStretchFactor(self._keywords, 1)
        return line

    def _effects_line(self, prefix: str) -> QBoxLayout:
        """Make a field for the text of each outcome, keep them in ``_effects``, and lay them out side by side."""
        line = row()
        for outcome in self._form.outcomes(self._move):
            title = label(outcome.label, "small")
            set_tone(title, outcome.tone)
            field = QLineEdit(self._move.effects.get(outcome.id, ""))
            field.setCursorPosition(0)
            named(field, f"{prefix}: {outcome.label}", "What happens on this result.")
            self._effects[outcome.id] = field
            line.addLayout(column(title, field, gap=0), stretch=1)
        return line

    @property
    def blank(self) -> bool:
        """Whether this is a new move, which has no id yet, and nothing has been entered in it."""
        texts = [field.text() for field in (self.name, self._uses, self._keywords, *self._effects.values())]
        return not (
            self._move.id or any(text.strip() for text in texts) or any(entry.changed for entry in self._entries)
        )

    def read(self) -> Move:
        """Return the move as it has been typed. For a mistake, focus the likeliest field and raise InputError."""
        name = self.name.text()
        at_fault = None  # A value's entry focuses itself if it is wrong.
        try:
            values = {entry.control.key: entry.value() for entry in self._entries if entry.changed}
            # ``edited_move`` does not say which field it refuses. If the move has a name, Uses is taken to be the one.
            if self._uses.isVisible() and name.strip():
                at_fault = self._uses
            else:
                at_fault = self.name
            effects = {key: field.text() for key, field in self._effects.items()}
            return self._form.edited_move(self._move, name, self._uses.text(), self._keywords.text(), values, effects)
        except InputError as error:
            if at_fault:
                at_fault.setFocus()
            if not name.strip():
                raise InputError(f"Give this {self._form.move_word} a name.") from None
            raise InputError(f"{name}: {error}") from None

    def _clear_other_values(self) -> None:
        self._move = self._form.without_other_values(self._move)
        self._other_values.clear()
        self._clear.hide()


class SheetDialog(Dialog):
    """The sheet editor. Enter goes to the next field as Tab does, and on the empty move at the end it saves."""

    def __init__(self, parent: QWidget, context: Context, character: Character) -> None:
        game = context.selection.now.game
        theme = context.theme
        unnamed = "New hero"
        if character.foe:
            unnamed = "New foe"
        super().__init__(parent, f"{character.name or unnamed} – {game.title}")
        self._context = context
        self._opened = character
        self._form = form = SheetForm(character, game, context.campaign.table.house_rules(game.id))
        self._name = named(QLineEdit(character.name, placeholderText="Name"), "Name")
        self._foe = Switch("A foe", theme)
        self._foe.setChecked(character.foe)
        self._stats = [ValueEntry(control, value, theme) for control, value in form.stat_fields()]
        self._counters = [ValueEntry(control, count, theme) for control, count in form.counter_fields()]
        stat_row = _stats_layout([*self._stats, *self._counters])
        self._moves: list[_MoveEntry] = []
        self._entries_made = 0  # Numbers each move's fields for a screen reader. No number is used twice.
        self._list = column(gap=14)
        self._area = scrolling(as_widget(column(self._list, STRETCH)))
        if character.id == GM_ID:  # The GM's sheet has only moves.
            head = []
        else:
            head = [row(self._name, self._foe, gap=24, grow=self._name), stat_row]
        hint = label(f"Enter goes to the next field. {native(_SAVE)} saves.", "muted")
        self.fill(
            *head,
            label(game.moves_title, "heading"),
            self._area,
            accept="Save",
            submit=self._save,
            extra=(hint,),
            grow=self._area,
        )
        self.confirm.setDefault(False)
        for move in (*form.moves, form.blank_move):
            self._add(move)
        QShortcut(QKeySequence(_SAVE), self, self.accept)
        room = parent.window().size()
        self.resize(min(theme.px(1000), room.width()), min(theme.px(680), room.height() - 20))
        if head:
            self._name.setFocus()
        else:
            self._moves[0].name.setFocus()
        self.open()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Make Enter go to the next field, and save from the blank last move. Keep Esc from dropping changes."""
        if event.key() == Qt.Key.Key_Escape and self._has_changes:
            self.complain("There are changes. Save them, or press Cancel to drop them.")
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif self.focusWidget() in (self._moves[-1].name, self.confirm) and self._moves[-1].blank:
            self.accept()
        else:
            self.focusNextPrevChild(True)
            if self._foe.hasFocus():  # There is nothing to type in the switch, so go past it.
                self.focusNextPrevChild(True)

    def accept(self) -> None:
        super().accept()
        self._scroll_to_focus()  # If saving was refused, the field at fault has the focus.

    def focusNextPrevChild(self, forwards: bool) -> bool:
        moved = super().focusNextPrevChild(forwards)
        self._scroll_to_focus()
        return moved

    @property
    def _has_changes(self) -> bool:
        """Whether any text field has been typed in. Switches, dropdowns and the order of moves are not looked at."""
        return any(field.isModified() for field in self.findChildren(QLineEdit))

    def _scroll_to_focus(self) -> None:
        for entry in self._moves:
            if (focused := self.focusWidget()) and entry.isAncestorOf(focused):
                self._area.ensureWidgetVisible(entry, 0, 8)

    def _add(self, move: Move) -> None:
        self._entries_made += 1
        entry = _MoveEntry(self._form, self._context.theme, move, self._entries_made, self._shift, self._delete)
        entry.name.textEdited.connect(self._keep_one_blank)
        self._moves.append(entry)
        self._list.addWidget(entry)
        entry.show()

    def _keep_one_blank(self) -> None:
        """Make sure that the list ends with a blank move, in which a new one can be typed."""
        if not (self._moves and self._moves[-1].blank):
            self._add(self._form.blank_move)

    def _shift(self, entry: _MoveEntry, by: int) -> None:
        """Move an entry up one place if ``by`` is -1, or down if it is 1. At that end of the list, it stays."""
        place = self._moves.index(entry)
        self._list.removeWidget(self._moves.pop(place))
        place = min(max(place + by, 0), len(self._moves))
        self._moves.insert(place, entry)
        self._list.insertWidget(place, entry)
        # The scrolling waits until the layout has put the entry in its new place.
        QTimer.singleShot(0, entry, lambda: self._area.ensureWidgetVisible(entry))
        self._keep_one_blank()

    def _delete(self, entry: _MoveEntry) -> None:
        self._moves.remove(entry)
        self._list.removeWidget(entry)
        entry.hide()
        entry.deleteLater()
        self._keep_one_blank()

    def _save(self) -> None:
        """Store the edited sheet. A new character, who has no id yet, is added and then chosen."""
        opened = self._opened
        campaign = self._context.campaign
        stats = {entry.control.key: entry.value() for entry in self._stats if entry.changed}
        counters = {entry.control.key: entry.value() for entry in self._counters if entry.changed}
        edited = self._form.edited(stats, counters, [entry.read() for entry in self._moves if not entry.blank])
        edited = replace(edited, name=self._name.text(), foe=self._foe.isChecked())
        if opened.id:
            campaign.edit(lambda editor: editor.edit(f"edit {opened.name}’s sheet", opened, edited))
        else:
            added = campaign.edit(lambda editor: editor.add(edited))
            self._context.selection.choose(lambda now: now.with_character(added.id))


def _stats_layout(entries: list[ValueEntry]) -> QBoxLayout:
    """Lay out the numbers on one line, and the lists below them."""
    numbers = row(gap=8)
    lists = row(gap=8)
    for entry in entries:
        titled = column(label(entry.control.label, "small"), entry, gap=0)
        if isinstance(entry.control, Words):
            lists.addLayout(titled, stretch=2)
        elif isinstance(entry.control, Record):
            lists.addLayout(titled, stretch=1)
        else:
            numbers.addLayout(titled)
    numbers.addStretch(1)
    return column(numbers, lists, gap=4)
