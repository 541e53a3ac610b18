"""The row of characters, and the grid of the chosen one's saved rolls."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QGridLayout, QMenu, QPushButton, QSizePolicy, QWidget

from companion.exchange.steel_compendium import setup_at
from companion.gui.commands.characters import CharacterCommands
from companion.gui.context import Context
from companion.gui.theme import Theme
from companion.gui.widgets.basic import button, label, literal, menu_button, named, restyle
from companion.gui.widgets.layouts import STRETCH, clear, column, holder, row, scrolling
from companion.storage.characters import Character, SavedRoll
from companion.systems.games.power_roll import GAME as POWER_ROLL


def _chip(theme: Theme, name: str, room: float, tip: str, chosen: Callable[[], object], menu: QMenu) -> QPushButton:
    chip = button(name, chosen, "chip", tip)
    chip.setCheckable(True)
    chip.setText(literal(theme.metrics(14).elidedText(name, Qt.TextElideMode.ElideRight, theme.px(room))))

    def offer_menu() -> None:
        chosen()
        menu.popup(QCursor.pos())

    chip.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    chip.customContextMenuRequested.connect(offer_menu)
    return chip


class CharacterRow(QWidget):
    def __init__(self, context: Context, commands: CharacterCommands) -> None:
        super().__init__()
        self._context, self._commands = context, commands
        self._listed: list[Character] = []
        self._chips: list[QPushButton] = []
        self._row = row(gap=8)
        add = named(button("+", commands.add, "chip"), "Add a character", "Add a character (Ctrl+N).")
        self._monsters = button("Monsters…", commands.find_monsters, "chip", "Bring monsters to the table (Ctrl+M).")
        self._area = scrolling(holder(row(self._row, add, self._monsters, STRETCH, gap=8)))
        self._area.setObjectName("characters")
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self._area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(row(self._area))
        context.desk.changed.connect(self._refresh)
        self._refresh()

    def choose(self, index: int) -> None:
        if index < len(self._listed):
            self._context.desk.choose_character(self._listed[index].id)
            self._area.ensureWidgetVisible(self._chips[index])

    def _refresh(self) -> None:
        characters = self._context.live.seated
        if characters != self._listed:
            self._listed = characters
            clear(self._row)
            theme, tip = self._context.theme, "Roll as {}. Right-click to rename, move or delete."
            self._chips = [
                _chip(theme, each.name, 160, tip.format(each.name), partial(self.choose, index), self._commands.menu)
                for index, each in enumerate(characters)
            ]
            for chip in self._chips:
                self._row.addWidget(chip)
        self._monsters.setVisible(any(each.monster for each in self._context.live.characters))
        chosen = self._context.desk.character.id
        for character, chip in zip(self._listed, self._chips, strict=True):
            chip.setChecked(character.id == chosen)


class SavedRolls(QWidget):
    def __init__(self, context: Context, commands: CharacterCommands) -> None:
        super().__init__()
        self._context, self._commands = context, commands
        self._listed: tuple[SavedRoll, ...] = ()
        self._chips: list[QPushButton] = []
        self._grid = QGridLayout()
        self._grid.setSpacing(5)
        self._heading = label("Saved rolls", "heading")
        save = named(
            button("Save…", commands.save_new, "quiet"), "Save this roll", "Save this setup under a name (Ctrl+S)."
        )
        self._edit = named(
            menu_button("Edit", commands.saved_menu, "quiet"),
            "Edit the saved roll",
            "Update, rename, move or delete it.",
        )
        self._scores: dict[str, int] = {}
        self._score_row = row(gap=0)
        self.setLayout(column(row(self._heading, STRETCH, self._edit, save, gap=0), self._grid, self._score_row, gap=2))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        context.desk.changed.connect(self._refresh)
        self._refresh()

    def choose(self, index: int) -> None:
        if index < len(self._listed):
            with self._context.notice.explaining():
                self._context.desk.choose_saved(self._listed[index])
            self._refresh()

    def _refresh(self) -> None:
        desk = self._context.desk
        if desk.character.rolls != self._listed:
            self._listed = desk.character.rolls
            clear(self._grid)
            across = 3 if len(self._listed) > 2 and all(len(roll.name) < 10 for roll in self._listed) else 2
            room = 262 / across - 12
            self._chips = []
            for index, roll in enumerate(self._listed):
                tip = f"{roll.name}: {desk.games[roll.system].title if roll.system in desk.games else roll.system}"
                chip = _chip(
                    self._context.theme, roll.name, room, tip, partial(self.choose, index), self._commands.saved_menu
                )
                chip.setProperty("snug", True)
                chip.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
                self._chips.append(chip)
                self._grid.addWidget(chip, index // across, index % across)
        self._list_scores(desk.character.characteristics)
        saved = desk.saved
        for roll, chip in zip(self._listed, self._chips, strict=True):
            chip.setChecked(roll == saved)
            restyle(chip, "elsewhere", roll.system != desk.game.id)
        self._edit.setVisible(saved is not None)
        self._heading.setText("Saved rolls" if self._listed else "No saved rolls")

    def _list_scores(self, scores: dict[str, int]) -> None:
        """A monster's characteristics, each of which sets up a roll with it."""
        if scores != self._scores:
            self._scores = scores
            clear(self._score_row)
            for name, score in scores.items():
                load = partial(self._context.desk.load, POWER_ROLL.id, setup_at(score))
                words = f"{name.capitalize()} {score:+}"
                self._score_row.addWidget(
                    named(button(f"{words[0]} {score:+}", load, "quiet"), words, f"Roll with {words}.")
                )
