"""Finds imported monsters, and brings tonight's to the table."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QListWidget, QWidget

from companion.engine.controls import Number
from companion.gameplay.fight import monsters
from companion.gui.context import Context
from companion.gui.panel.fields import Stepper
from companion.gui.panel.sheet_view import SheetView
from companion.gui.widgets.basic import button, label, named
from companion.gui.widgets.dialog import Dialog
from companion.gui.widgets.layouts import Card, column, row
from companion.gui.widgets.switch import Switch
from companion.storage.characters import Character
from companion.words import counted, joined, listed

_MOST_LISTED = 500
_USUAL_SQUAD = 4
_NUMBER = Number(key="number", label="How many", help="Minions come as a squad.", low=1, high=monsters.MOST_BROUGHT)


class BestiaryDialog(Dialog):
    """A search of the imported monsters, beside the highlighted one's statblock, with a button to bring it in."""

    def __init__(self, parent: QWidget, context: Context, clear_foes: Callable[[], object]) -> None:
        super().__init__(parent, "Monsters")
        self._campaign = context.campaign
        self._found: list[Character] = []
        hint = "Search by name, role, keyword, ability or “level 2”"
        self.search = named(QLineEdit(placeholderText=hint), "Search the monsters")
        self.list = named(QListWidget(), "Monsters")
        self.status = label(role="muted", wrap=True)
        self._number = Stepper(_NUMBER)
        # A stepper only reports the value that is asked for, and has to be told to show it.
        self._number.edited.connect(lambda _key, number: self._number.show_value(number))
        self._bring = button("Bring to the table", self._bring_highlighted, tip="Enter does this too.", once=True)
        self._hidden_switch = Switch("Hidden from the players", context.theme)
        clear = button("Clear the foes", clear_foes, tip="Remove every foe from the table. Their history stays.")
        bringing = row(self._number, self._bring, gap=16, grow=self._number)
        self.preview = SheetView(context.theme, "Statblock")
        preview_card = Card("statblock")
        preview_card.fill(column(self.preview))
        side_by_side = row(self.list, preview_card, gap=12, grow=self.list)
        side_by_side.setStretchFactor(preview_card, 1)
        self.fill(
            self.search, side_by_side, bringing, self._hidden_switch, self.status, extra=(clear,), grow=side_by_side
        )
        self._connect_search_and_keys()
        context.campaign.table_changed.connect(self._show_status)
        self.resize(context.theme.px(900), context.theme.px(600))
        self._list_matches()

    def _connect_search_and_keys(self) -> None:
        """Make typing filter the list, Up and Down move through it, and Enter or a double click bring a monster."""
        self.accept_button.setDefault(False)
        self._bring.setDefault(True)
        self.search.textChanged.connect(self._list_matches)
        self.list.currentRowChanged.connect(self._suggest_number)
        self.list.currentRowChanged.connect(self._show_preview)
        self.list.itemDoubleClicked.connect(self._bring_highlighted)
        for key, by in (("Down", 1), ("Up", -1)):
            QShortcut(QKeySequence(key), self, partial(self._move_highlight, by))

    def _list_matches(self) -> None:
        """List the monsters that match the search, and highlight the first."""
        self._found = monsters.matching_monsters(self._campaign.table.bestiary, self.search.text())
        self.list.clear()
        self.list.addItems([_line(character) for character in self._found[:_MOST_LISTED]])
        self.list.setCurrentRow(0)
        self._bring.setEnabled(bool(self._found))
        self._show_status()

    def _show_status(self) -> None:
        """Say how many monsters the search has found, and which foes are at the table."""
        table = self._campaign.table
        known = len(table.bestiary)
        foes = [character for character in table.characters_at_table.values() if character.foe]
        if not known:
            self.status.setText("There are no monsters yet. Drop Steel Compendium JSON files on the window.")
            return
        status = f"{len(self._found):,} of {counted(known, 'monster')}."
        if foes:
            status += f" At the table: {listed([foe.name for foe in foes])}."
        if strength := monsters.encounter_words(table, foes):
            status += f" In all: {strength}."
        self.status.setText(status)

    def _show_preview(self, place: int) -> None:
        """Show the statblock of the monster at this place in the list. Qt gives -1 for an empty list."""
        self.preview.setVisible(place >= 0)
        if place >= 0:
            table = self._campaign.table
            monster = self._found[place]
            self.preview.show_sheet(monster, monsters.game_of(table, monster), table)

    def _move_highlight(self, by: int) -> None:
        """Highlight the next monster, or with -1 the one before, while the search box keeps the keyboard."""
        wanted_row = max(0, self.list.currentRow() + by)
        last_row = self.list.count() - 1
        self.list.setCurrentRow(min(wanted_row, last_row))

    def _suggest_number(self, place: int) -> None:
        """Set "How many" for the monster at this place in the list: a usual squad for minions, and otherwise 1."""
        is_a_monster_highlighted = place >= 0  # Qt gives -1 for an empty list.
        if is_a_monster_highlighted and monsters.comes_in_squads(self._campaign.table, self._found[place]):
            self._number.show_value(_USUAL_SQUAD)
        else:
            self._number.show_value(1)

    def _bring_highlighted(self) -> None:
        """Bring the monster that is highlighted in the list to the table, and get ready for the next search."""
        if self._found:
            monster = self._found[self.list.currentRow()]
            number = self._number.box.value()
            make_newcomers = partial(
                monsters.characters_to_bring,
                monster_id=monster.id,
                number=number,
                hidden=self._hidden_switch.isChecked(),
            )

            def store() -> None:
                self._campaign.edit(lambda editor: editor.update_from_table(f"bring {monster.name}", make_newcomers))

            self.attempt(store)
            self.search.setFocus()
            self.search.selectAll()


def _line(monster: Character) -> str:
    """Return a monster's line in the list: its name and level, and its roles, such as "minion harrier"."""
    imported_name_and_level = monster.statblock_name_and_level  # Such as "Orc (level 2)".
    if imported_name_and_level.startswith(monster.name):  # Otherwise it has been renamed, and goes without its level.
        name = imported_name_and_level
    else:
        name = monster.name
    roles = monster.tags[:2]  # The tags start with the role, which is usually two words. Ancestry and keywords follow.
    return joined(" · ", name, " ".join(roles).lower())
