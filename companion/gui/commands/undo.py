"""Undo and Redo."""

from contextlib import suppress
from functools import partial

from PySide6.QtWidgets import QMenu

from companion.errors import StorageError
from companion.gui.commands.keys import add_command
from companion.gui.context import Context
from companion.gui.widgets.basic import literal
from companion.storage.edits import Listed


class UndoCommands:
    def __init__(self, context: Context) -> None:
        self._campaign, self._notice = context.campaign, context.notice

    def undo(self, offered: Listed | None = None) -> None:
        """Asks first if a stray key would take away characters who are in play."""
        with self._notice.explaining("Nothing was undone."):
            if offered is None and (rollers := self._campaign.session.editor.rollers_undo_would_remove()):
                latest = self._campaign.campaign.edits.to_undo()
                assert latest
                words = f"Undo {latest.words}? {rollers[0].name} has rolled since, and would leave the table."
                self._notice.tell(f"{words} To take back a roll, void it (V).", "Undo", partial(self.undo, latest))
            elif undone := self._campaign.edit(lambda editor: editor.undo(offered)):
                self._notice.tell(f"Undone: {undone.words}.", "Redo", partial(self.redo, undone))

    def redo(self, offered: Listed | None = None) -> None:
        with self._notice.explaining("Nothing was redone."):
            if redone := self._campaign.edit(lambda editor: editor.redo(offered)):
                self._notice.tell(f"Redone: {redone.words}.")

    def offer(self, news: str) -> None:
        """Tells of the edit just made, with a button that undoes that edit and no other."""
        self._notice.tell(news, "Undo", partial(self.undo, self._campaign.campaign.edits.to_undo()))

    def fill_menu(self, menu: QMenu) -> None:
        with suppress(StorageError):
            edits = self._campaign.campaign.edits
            for text, listed, replay in (("&Undo", edits.to_undo(), self.undo), ("Red&o", edits.to_redo(), self.redo)):
                words = f"{text} {literal(listed.words) if listed else ''}".strip()
                key = text.replace("&", "").lower()
                add_command(menu, words, partial(replay, listed), key).setEnabled(listed is not None)
