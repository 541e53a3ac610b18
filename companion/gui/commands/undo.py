"""Undo and Redo."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from companion.errors import StorageError
from companion.gui.context import Context
from companion.gui.dialogs.progress import ProgressDialog
from companion.gui.keys import add_command
from companion.gui.widgets.basic import escape_ampersands
from companion.storage.edits import ListedEdit

_MOST_AT_ONCE = 100  # An edit of more characters than this, such as an import, is replayed by a worker.


class UndoCommands:
    def __init__(self, window: QWidget, context: Context) -> None:
        self._window = window
        self._campaign = context.campaign
        self._notice = context.notice

    def undo(self, offered: ListedEdit | None = None) -> None:
        """Undo the last edit. If that would remove a character who has rolled since, ask first.

        ``offered`` is that edit, if a button or a menu item named it. The user has then chosen it, and is not asked.
        """
        with self._notice.showing_errors("Nothing was undone."):
            latest = offered or self._next_edit(undoing=True)
            if latest is None:
                return
            chosen_by_user = offered is not None
            if not chosen_by_user and (rollers := self._campaign.session.editor.rollers_undo_would_remove()):
                words = f"Undo {latest.words}? {rollers[0].name} has rolled since, and would leave the table."
                self._notice.tell(f"{words} To take back a roll, void it (V).", "Undo", partial(self.undo, latest))
            else:
                redo = partial(self.redo, latest)
                tell_with_redo_button = partial(self._notice.tell, f"You undid “{latest.words}”.", "Redo", redo)
                self._replay(latest, undoing=True, tell=tell_with_redo_button)

    def redo(self, offered: ListedEdit | None = None) -> None:
        """Redo the last edit that was undone. ``offered`` is that edit, if a button or a menu item named it."""
        with self._notice.showing_errors("Nothing was redone."):
            undone = offered or self._next_edit(undoing=False)
            if undone:
                tell = partial(self._notice.tell, f"You redid “{undone.words}”.")
                self._replay(undone, undoing=False, tell=tell)

    def tell_with_undo_button(self, news: str) -> None:
        """Tell of the edit just made, with a button that undoes that edit and no other."""
        edit_just_made = self._next_edit(undoing=True)
        self._notice.tell(news, "Undo", partial(self.undo, edit_just_made))

    def fill_menu(self, menu: QMenu) -> None:
        """Add Undo and Redo, each named for the step that it would take, and greyed if there is none."""
        with suppress(StorageError):  # If the campaign cannot be read, the menu goes without these items.
            _add_item(menu, "&Undo", self.undo, self._next_edit(undoing=True), key="undo")
            _add_item(menu, "Red&o", self.redo, self._next_edit(undoing=False), key="redo")

    def _next_edit(self, undoing: bool) -> ListedEdit | None:
        """Return the edit that Undo would act on, or with ``undoing`` False, Redo's. None if there is no such edit."""
        return self._campaign.stored.edits.next_to_undo_or_redo(undoing)

    def _replay(self, edit: ListedEdit, undoing: bool, tell: Callable[[], object]) -> None:
        """Undo an edit, or with ``undoing`` False redo it, and then call ``tell`` to let the user know.

        An edit that changed many characters is replayed in the background.
        """
        characters_changed = edit.character_count
        if characters_changed <= _MOST_AT_ONCE:
            self._campaign.edit(lambda editor: editor.journal.undo_or_redo(undoing, edit))
            tell()
        else:
            from companion.gameplay.campaign_jobs import undo_or_redo_edit  # Imported late, for a quicker start.

            job = self._campaign.make_worker_job(partial(undo_or_redo_edit, edit, undoing))
            title = "Redoing"
            if undoing:
                title = "Undoing"
            ProgressDialog(self._window, title, job, lambda _: tell()).start()


def _add_item(
    menu: QMenu, text: str, replay: Callable[[ListedEdit | None], None], edit: ListedEdit | None, key: str
) -> None:
    """Add an item such as "Undo rename Tam", which calls ``replay`` with the edit. Without an edit it is greyed."""
    if edit:
        text += f" {escape_ampersands(edit.words)}"
    add_command(menu, text, partial(replay, edit), key).setEnabled(edit is not None)
