"""Finds imported monsters, and brings tonight's to the table."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from companion.gui.context import Context
from companion.gui.dialogs.frame import Dialog
from companion.gui.widgets.basic import button, label, named
from companion.storage.characters import Character
from companion.words import counted, searchable

_MOST_LISTED = 500


class Bestiary(Dialog):
    def __init__(self, parent: QWidget, context: Context) -> None:
        super().__init__(parent, "Monsters")
        self._campaign = context.campaign
        self._found: list[Character] = []
        self.search = named(QLineEdit(placeholderText="Search by name, level or ability"), "Search the monsters")
        self.list = named(QListWidget(), "Monsters")
        self.status = label(role="muted", wrap=True)
        dismiss = button("Clear the table", self._dismiss_all, tip="Send every monster back. Their history stays.")
        self.fill(self.search, self.list, self.status, extra=(dismiss,), grow=self.list)
        self.confirm.setDefault(False)
        self.search.textChanged.connect(self._find)
        self.search.returnPressed.connect(self._bring_marked)
        self.list.itemChanged.connect(self._ticked)
        self.list.itemActivated.connect(self._toggle)
        for key, by in (("Down", 1), ("Up", -1)):
            QShortcut(QKeySequence(key), self, partial(self._move, by))
        self.resize(480, 540)
        self._find()
        self.open()

    def _find(self) -> None:
        words = searchable(self.search.text()).split()
        monsters = [each for each in self._campaign.table.present if each.monster]

        def matches(monster: Character) -> bool:
            text = searchable(" ".join([monster.name, monster.monster, *(move.name for move in monster.moves)]))
            return all(word in text for word in words)

        self._found = sorted(filter(matches, monsters), key=lambda each: (not each.at_table, each.name))[:_MOST_LISTED]
        self.list.clear()
        for monster in self._found:
            item = QListWidgetItem(monster.monster if monster.monster.startswith(monster.name) else monster.name)
            item.setCheckState(Qt.CheckState.Checked if monster.at_table else Qt.CheckState.Unchecked)
            self.list.addItem(item)
        self.list.setCurrentRow(0)
        self.status.setText(
            f"{len(self._found):,} of {counted(len(monsters), 'monster')}. Tick those in the fight, or press Enter."
            if monsters
            else "None yet. Drop Steel Compendium JSON files on the window, or use File > Import."
        )

    def _move(self, by: int) -> None:
        self.list.setCurrentRow(min(max(0, self.list.currentRow() + by), self.list.count() - 1))

    def _bring_marked(self) -> None:
        if self._found:
            self.list.item(self.list.currentRow()).setCheckState(Qt.CheckState.Checked)
            self.search.selectAll()

    def _toggle(self, item: QListWidgetItem) -> None:
        item.setCheckState(
            Qt.CheckState.Unchecked if item.checkState() == Qt.CheckState.Checked else Qt.CheckState.Checked
        )

    def _ticked(self, item: QListWidgetItem) -> None:
        self._bring([self._found[self.list.row(item)]], item.checkState() == Qt.CheckState.Checked)

    def _dismiss_all(self) -> None:
        self._bring([each for each in self._campaign.table.at_table.values() if each.monster], at_table=False)
        self._find()

    def _bring(self, monsters: list[Character], at_table: bool) -> None:
        ids, change = [each.id for each in monsters], partial(replace, at_table=at_table)
        words = "change the monsters at the table"
        self.attempt(lambda: self._campaign.edit(lambda editor: editor.update(words, ids, change)))
