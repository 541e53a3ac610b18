"""Commands on rolls."""

from collections.abc import Callable

from PySide6.QtWidgets import QApplication, QLabel, QMenu, QPlainTextEdit, QWidget

from companion.errors import InputError
from companion.gui.commands.keys import add_command
from companion.gui.context import Context
from companion.gui.dialogs.amend import Amend
from companion.gui.dialogs.frame import ask_text
from companion.gui.dialogs.real_dice import RealDice
from companion.storage.recorder import Move
from companion.systems.rolling import Roll, roll_game


class RollCommands:
    def __init__(self, window: QWidget, context: Context) -> None:
        self._window, self._context = window, context
        self.menu = menu = QMenu("This &roll", window)
        play = context.play
        self._reroll = add_command(menu, "R&e-roll", self.reroll, "reroll")
        self._amend = add_command(menu, "&Amend…", self.amend, "amend")
        self._reveal = add_command(menu, "&Reveal", play.reveal, "reveal")
        self._void = add_command(menu, "&Void", play.toggle_void, "void")
        self._open = [
            add_command(menu, "&Note…", self._note, "note"),
            add_command(menu, "&Copy as a line", self._copy, "copy_roll"),
            add_command(menu, "Restore its &setup", play.restore, "restore"),
        ]
        play.shown_changed.connect(self._refresh)
        self._refresh()

    def enter_dice(self) -> None:
        with self._context.notice.explaining():
            self._ask_dice(self._context.desk.move, then=self._context.desk.spend)

    def reroll(self) -> None:
        if (entry := self._context.play.shown) and entry.roll:
            with self._context.notice.explaining("Nothing was rolled."):
                desk = self._context.desk
                move = desk.in_secret_if_armed(Move.again(entry, desk.installed(entry.system), reroll=True))
                if entry.real_dice:
                    self._ask_dice(move, then=desk.spend_secret)
                else:
                    self._context.play.roll_move(move)
                    desk.spend_secret()

    def amend(self) -> None:
        if entry := self._context.play.shown:
            with self._context.notice.explaining():
                if entry.edit_refusal:
                    raise InputError(entry.edit_refusal)
                Amend(self._window, self._context, entry)

    def _ask_dice(self, move: Move, then: Callable[[], None]) -> None:
        def record(roll: Roll) -> None:
            self._context.play.record(move, roll)
            then()

        title = f"{move.who}: {move.game.check(move.setup).formula}"
        RealDice(self._window, title, lambda faces: roll_game(move.game, move.setup, faces), record, move.secret)

    def judge_luck(self) -> None:
        from companion.gui.dialogs.luck import show_luck

        show_luck(self._window, self._context)

    def _note(self) -> None:
        play = self._context.play
        if entry := play.shown:

            def save(note: str) -> None:
                play.revise(lambda recorder: recorder.annotate(entry.id, note))

            ask_text(self._window, f"Note on {entry.title}", "Note", entry.note, save)

    def _copy(self) -> None:
        """Read-only text does not claim Ctrl+C for itself, so a selection there is copied from here."""
        focused = QApplication.focusWidget()
        if isinstance(focused, QPlainTextEdit) and focused.textCursor().hasSelection():
            focused.copy()
        elif isinstance(focused, QLabel) and focused.hasSelectedText():
            QApplication.clipboard().setText(focused.selectedText())
        elif entry := self._context.play.shown:
            QApplication.clipboard().setText(entry.line)

    def _refresh(self) -> None:
        entry = self._context.play.shown
        self._reroll.setEnabled(bool(entry and not entry.reroll_refusal))
        self._amend.setEnabled(bool(entry and not entry.edit_refusal))
        self._reveal.setEnabled(bool(entry and entry.secret))
        self._void.setEnabled(entry is not None)
        self._void.setText("Take back the &void" if entry and entry.voided else "&Void")
        for action in self._open:
            action.setEnabled(bool(entry and entry.roll))
