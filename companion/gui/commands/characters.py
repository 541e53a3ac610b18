"""Commands on the chosen character and their saved rolls. All can be undone."""

from msgspec.structs import replace
from PySide6.QtWidgets import QMenu, QWidget

from companion.errors import InputError
from companion.gui.commands.keys import add_command
from companion.gui.context import Context
from companion.gui.dialogs.frame import ask_text
from companion.gui.widgets.basic import literal
from companion.storage.characters import GM_ID, Character, SavedRoll, moved
from companion.systems.check import outcomes_of


class CharacterCommands:
    def __init__(self, window: QWidget, context: Context) -> None:
        self._window, self._context, self._notice = window, context, context.notice
        self._live, self._desk = context.live, context.desk

        self.menu = menu = QMenu("&Characters", window)
        self._undo = add_command(menu, "&Undo", self._live.undo, "undo")
        menu.addSeparator()
        add_command(menu, "&Add a character…", self.add, "add_character")
        add_command(menu, "&Monsters…", self.find_monsters, "monsters")
        add_command(menu, "&Compare saved rolls…", self._compare, "compare")
        menu.addSeparator()
        self._send_away = add_command(menu, "Send from the &table", self._unseat)
        self._for_players = [
            add_command(menu, "&Rename…", self._rename),
            add_command(menu, "Move &left", lambda: self._move(-1)),
            add_command(menu, "Move ri&ght", lambda: self._move(1)),
            add_command(menu, "&Delete", self._delete),
        ]
        menu.addSeparator()
        self.saved_menu = saved = menu.addMenu("&Saved rolls")
        add_command(saved, "Save as a &new roll…", self.save_new, "save_roll")
        self._for_saved = [
            add_command(saved, "&Save these changes", self._update),
            add_command(saved, "&What each outcome does…", self._describe),
            add_command(saved, "&Back to its saved values", self._revert),
            add_command(saved, "&Put it aside", lambda: self._desk.load(self._desk.game.id, self._desk.draft)),
            add_command(saved, "&Rename…", self._rename_saved),
            add_command(saved, "Move &earlier", lambda: self._move_saved(-1)),
            add_command(saved, "Move &later", lambda: self._move_saved(1)),
            add_command(saved, "&Delete", self._delete_saved),
        ]
        for each in (menu, saved):
            each.aboutToShow.connect(self._refresh)

    def add(self) -> None:
        def add(name: str) -> None:
            self._live.edit(f"add {name}", lambda roster: roster.add(name))
            self._desk.choose_character(self._live.characters[-1].id)

        ask_text(self._window, "New character", "Name", "", add)

    def find_monsters(self) -> None:
        from companion.gui.dialogs.bestiary import Bestiary

        Bestiary(self._window, self._context)

    def _compare(self) -> None:
        from companion.gui.dialogs.saved_rolls import Comparison

        Comparison(self._window, self._context)

    def save_new(self) -> None:
        title = f"Save this roll for {self._desk.character.name}"
        ask_text(self._window, title, "Name", "", lambda name: self._save(self._desk.as_saved(name)))

    @property
    def _saved(self) -> SavedRoll:
        assert self._desk.saved, "These commands are disabled while no saved roll is chosen."
        return self._desk.saved

    def _put(self, words: str, character: Character) -> None:
        self._live.edit(words, lambda roster: roster.put([character]))

    def _rename(self) -> None:
        def rename(name: str) -> None:
            self._put(f"rename {self._desk.character.name}", replace(self._desk.character, name=name))

        ask_text(self._window, "Rename", "Name", self._desk.character.name, rename)

    def _move(self, by: int) -> None:
        character = self._desk.character
        with self._notice.explaining():
            self._live.edit(
                f"move {character.name}", lambda roster: roster.reorder(moved(self._live.seated, character, by))
            )

    def _unseat(self) -> None:
        with self._notice.explaining():
            self._put(f"send {self._desk.character.name} away", replace(self._desk.character, seated=False))

    def _delete(self) -> None:
        character = self._desk.character
        with self._notice.explaining():
            self._put(f"delete {character.name}", replace(character, removed=True))
            self._notice.tell(f"{character.name} is deleted. Their rolls stay in the history.", "Undo", self._live.undo)

    def _save(self, roll: SavedRoll, over: str = "") -> None:
        self._put(f"save {roll.name}", self._desk.character.saving(roll, over))
        self._desk.load(roll.system, self._desk.draft, " ".join(roll.name.split()))

    def _update(self) -> None:
        with self._notice.explaining():
            self._save(replace(self._desk.as_saved(self._saved.name), effects=self._saved.effects), self._saved.name)

    def _describe(self) -> None:
        from companion.gui.dialogs.saved_rolls import ask_effects

        roll, game = self._saved, self._desk.game
        with self._notice.explaining():
            outcomes = outcomes_of(game.check_draft(game.salvage(roll.setup)))
            if not outcomes:
                raise InputError("These dice have totals, not outcomes. Give the roll a target first.")
            ask_effects(
                self._window, roll, outcomes, lambda texts: self._save(replace(roll, effects=dict(texts)), roll.name)
            )

    def _revert(self) -> None:
        self._desk.load(self._saved.system, self._saved.setup, self._saved.name)

    def _rename_saved(self) -> None:
        old = self._saved
        ask_text(self._window, "Rename", "Name", old.name, lambda new: self._save(replace(old, name=new), old.name))

    def _move_saved(self, by: int) -> None:
        character = self._desk.character
        with self._notice.explaining():
            self._put(
                f"move {self._saved.name}", replace(character, rolls=tuple(moved(character.rolls, self._saved, by)))
            )

    def _delete_saved(self) -> None:
        name = self._saved.name
        with self._notice.explaining():
            self._put(f"delete {name}", self._desk.character.forgetting(name))
            self._notice.tell(f"{name} is deleted.", "Undo", self._live.undo)

    def _refresh(self) -> None:
        self._undo.setText(f"&Undo {literal(self._live.undoable)}")
        self._send_away.setVisible(bool(self._desk.character.monster))
        for action in self._for_players:
            action.setEnabled(self._desk.character.id != GM_ID)
        for action in self._for_saved:
            action.setEnabled(self._desk.saved is not None)
