"""The sheet editor: a character's stats and all their moves in one game, as one form."""

from msgspec.structs import replace
from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QBoxLayout, QLineEdit, QWidget

from companion.engine.moves import Move
from companion.engine.records import NameListStat, StructuredStat
from companion.errors import InputError
from companion.gameplay.editing.sheets import SheetForm
from companion.gui.context import Context
from companion.gui.dialogs.move_entry import MoveEntry
from companion.gui.keys import shortcut_text
from companion.gui.panel.entries import ValueEntry
from companion.gui.widgets.basic import button, label, named
from companion.gui.widgets.dialog import Dialog
from companion.gui.widgets.layouts import STRETCH, Item, as_widget, column, row, scroll_area_for
from companion.gui.widgets.switch import Switch
from companion.storage.characters import GM_ID, Character

_SAVE = "Ctrl+Return"


class SheetDialog(Dialog):
    """The sheet editor. Enter goes to the next field as Tab does, and on the empty move at the end it saves."""

    def __init__(self, parent: QWidget, context: Context, character: Character) -> None:
        game = context.selection.now.game
        super().__init__(parent, f"{character.name or 'New character'} – {game.title}")
        self._context = context
        self._original_character = character  # As they were when the dialog opened.
        self._form = form = SheetForm(character, game, context.campaign.table.house_rules(game.id))
        self._name = named(QLineEdit(character.name, placeholderText="Name"), "Name")
        usual_stats = self._make_stat_fields()
        self._make_foe_switches()
        self._move_entries: list[MoveEntry] = []
        self._entries_made = 0  # Numbers each move's fields for a screen reader. No number is used twice.
        self._list = column(gap=8)
        self._area = scroll_area_for(as_widget(column(self._list, STRETCH)))

        has_stats = character.id != GM_ID  # The GM's sheet has only moves.
        above_moves: list[Item] = []
        if has_stats:
            first_line = row(self._name, self._more_button, self._hidden, self._foe, gap=24, grow=self._name)
            above_moves = [first_line, _stats_layout(usual_stats), self._more_stats]
        hint = label(f"Enter goes to the next field. {shortcut_text(_SAVE)} saves.", "muted")
        self.fill(
            *above_moves,
            label(game.moves_title, "heading"),
            self._area,
            accept="Save",
            submit=self._save,
            extra=(hint,),
            grow=self._area,
        )
        self.accept_button.setDefault(False)  # Save is not the default button, because Enter goes to the next field.
        for move in (*form.moves, form.blank_move):
            self._add(move)
        QShortcut(QKeySequence(_SAVE), self, self.accept)
        self._fit_within(parent.window().size())
        if has_stats:
            self._show_usual_stats_only()
            self._name.setFocus()
        else:
            self._move_entries[0].name.setFocus()

    def _fit_within(self, room: QSize) -> None:
        """Take the dialog's usual size, or as much of it as the main window has ``room`` for."""
        px = self._context.theme.px
        vertical_margin = 20  # In pixels.
        self.resize(min(px(1160), room.width()), min(px(680), room.height() - vertical_margin))

    def _show_usual_stats_only(self) -> None:
        """Put the seldom used stats behind their button, and hide those that only a foe has if this is a hero."""
        self._more_stats.hide()
        has_more_stats = any(entry.control.seldom_used for entry in (*self._stats, *self._counters))
        self._more_button.setVisible(has_more_stats)
        self._show_or_hide_foe_fields()

    def _make_stat_fields(self) -> dict[ValueEntry, QWidget]:
        """Make an entry for each stat and counter, and put those that are seldom used behind "More stats".

        Return the others, each with its labelled widget, to be laid out.
        """
        theme = self._context.theme
        self._stats = [ValueEntry(control, value, theme) for control, value in self._form.stat_fields()]
        self._counters = [ValueEntry(control, count, theme) for control, count in self._form.counter_fields()]
        titled = {entry: _titled(entry) for entry in (*self._stats, *self._counters)}
        self._for_foes: list[QWidget] = []  # The fields that show only for a foe.
        for entry in self._stats:
            # One that already has a value shows for a hero too, so that it can be cleared.
            if entry.control.foes_only and not entry.value():
                self._for_foes.append(titled[entry])
        seldom_used = {entry: widget for entry, widget in titled.items() if entry.control.seldom_used}
        self._more_stats = as_widget(_stats_layout(seldom_used))
        self._more_button = button(
            "More stats", role="quiet", tip="Show or hide the stats that only a whole fight needs."
        )
        self._more_button.setCheckable(True)
        self._more_button.toggled.connect(self._more_stats.setVisible)
        return {entry: widget for entry, widget in titled.items() if not entry.control.seldom_used}

    def _make_foe_switches(self) -> None:
        """Make the switch "A foe", and the switch "Hidden from the players", which shows only for a foe."""
        self._foe = Switch("A foe", self._context.theme)
        self._foe.setChecked(self._original_character.foe)
        self._hidden = Switch("Hidden from the players", self._context.theme)
        self._hidden.setChecked(self._original_character.hidden)
        self._for_foes.append(self._hidden)
        self._foe.toggled.connect(self._show_or_hide_foe_fields)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Make Enter go to the next field, and save from the blank last move. Keep Esc from dropping changes."""
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        last_move = self._move_entries[-1]
        focus_is_at_the_end = self.focusWidget() in (last_move.name, self.accept_button)
        if event.key() == Qt.Key.Key_Escape and self._has_changes:
            self.show_problem("There are changes. Save them, or press Cancel to drop them.")
        elif not is_enter:
            super().keyPressEvent(event)
        elif focus_is_at_the_end and last_move.is_blank:
            self.accept()
        else:
            self.focusNextPrevChild(forwards=True)
            while self._enter_passes_over(self.focusWidget()):
                self.focusNextPrevChild(forwards=True)

    def accept(self) -> None:
        super().accept()
        self._scroll_to_focus()  # If saving was refused, the field at fault has the focus.

    def focusNextPrevChild(self, forwards: bool) -> bool:
        """Move the focus for Tab or Enter, and scroll to the move that then has it."""
        moved = super().focusNextPrevChild(forwards)
        self._scroll_to_focus()
        return moved

    def _enter_passes_over(self, field: QWidget | None) -> bool:
        """Return whether Enter goes past a field: a switch, with nothing to type in, or one that few moves need."""
        if field is None:
            return False
        has_nothing_to_type = isinstance(field, Switch) or field is self._more_button
        return has_nothing_to_type or any(entry.is_optional(field) for entry in self._move_entries)

    def _show_or_hide_foe_fields(self) -> None:
        """Show the fields that only a foe needs while "A foe" is on, and hide them otherwise."""
        for field in self._for_foes:
            field.setVisible(self._foe.isChecked())

    @property
    def _has_changes(self) -> bool:
        """Whether saving would change anything. A field with a mistake in it counts as changed."""
        try:
            return self._edited() != self._original_character
        except InputError:
            return True

    def _scroll_to_focus(self) -> None:
        """Scroll the list of moves to the one that has the keyboard, if any has."""
        focused = self.focusWidget()
        for entry in self._move_entries:
            if focused and entry.isAncestorOf(focused):
                self._area.ensureWidgetVisible(entry, 0, 8)  # The margins to keep around it, in x and y.

    def _add(self, move: Move) -> None:
        """Add a move's fields at the end of the list."""
        self._entries_made += 1
        entry = MoveEntry(self._form, self._context.theme, move, self._entries_made, self._shift, self._delete)
        entry.name.textEdited.connect(self._keep_one_blank)
        self._move_entries.append(entry)
        self._list.addWidget(entry)
        entry.show()

    def _keep_one_blank(self) -> None:
        """Make sure that the list ends with a blank move, in which a new one can be typed."""
        ends_with_blank = bool(self._move_entries) and self._move_entries[-1].is_blank
        if not ends_with_blank:
            self._add(self._form.blank_move)

    def _shift(self, entry: MoveEntry, by: int) -> None:
        """Move an entry up one place if ``by`` is -1, or down if it is 1. The blank entry always stays last."""
        self._keep_one_blank()
        old_place = self._move_entries.index(entry)
        place_of_blank = len(self._move_entries) - 1
        new_place = old_place + by
        if old_place == place_of_blank or not 0 <= new_place < place_of_blank:
            return
        self._move_entries.remove(entry)
        self._list.removeWidget(entry)
        self._move_entries.insert(new_place, entry)
        self._list.insertWidget(new_place, entry)
        # The scrolling waits until the layout has put the entry in its new place.
        QTimer.singleShot(0, entry, lambda: self._area.ensureWidgetVisible(entry))

    def _delete(self, entry: MoveEntry) -> None:
        """Take a move's fields out of the list. The stored sheet loses the move only on Save."""
        self._move_entries.remove(entry)
        self._list.removeWidget(entry)
        entry.hide()
        entry.deleteLater()
        self._keep_one_blank()

    def _edited(self) -> Character:
        """Return the character as the fields have them. Raises InputError for a field that is wrong."""
        stats = {entry.control.key: entry.value() for entry in self._stats if entry.is_changed}
        counters = {entry.control.key: entry.value() for entry in self._counters if entry.is_changed}
        moves = [entry.read() for entry in self._move_entries if not entry.is_blank]
        edited = self._form.edited_character(stats, counters, moves)
        return replace(edited, name=self._name.text(), foe=self._foe.isChecked(), hidden=self._hidden.isChecked())

    def _save(self) -> None:
        """Store the edited sheet. A new character, who has no id yet, is added and then chosen."""
        opened = self._original_character
        campaign = self._context.campaign
        edited = self._edited()
        if opened.id:
            campaign.edit(lambda editor: editor.edit_character(f"edit {opened.name}’s sheet", opened, edited))
        else:
            added = campaign.edit(lambda editor: editor.add(edited))
            self._context.selection.choose(lambda now: now.with_character(added.id))


def _titled(entry: ValueEntry) -> QWidget:
    """Return an entry with its label above it."""
    return as_widget(column(label(entry.control.label, "small"), entry, gap=0))


def _stats_layout(titled_entries: dict[ValueEntry, QWidget]) -> QBoxLayout:
    """Lay out the numbers on one line, and the lists below them. Each entry comes with its labelled widget."""
    numbers = row(gap=8)
    lists = row(gap=8)
    for entry, titled in titled_entries.items():
        if isinstance(entry.control, NameListStat):
            lists.addWidget(titled, stretch=2)
        elif isinstance(entry.control, StructuredStat):
            lists.addWidget(titled, stretch=1)
        else:
            numbers.addWidget(titled)
    numbers.addStretch(1)
    return column(numbers, lists, gap=4)
