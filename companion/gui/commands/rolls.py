"""Commands that make rolls, and commands that act on a stored roll, which they are given as its ``entry``."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QLabel, QMenu, QPlainTextEdit, QWidget

from companion.dice.faces import FaceSource, RandomFaces
from companion.engine.roll import ACTOR
from companion.engine.situation import Extra
from companion.errors import InputError
from companion.gameplay.choosing.restoring import with_stored_roll_set_up
from companion.gameplay.fight import by_hand
from companion.gameplay.history.event_view import EventView
from companion.gameplay.history.reworking import Adjustments
from companion.gameplay.history.roll_view import gm_view, title_of
from companion.gameplay.rolls.refusals import edit_refusal
from companion.gameplay.rolls.reroll_advice import reroll_advice
from companion.gameplay.rolls.rerolling import reroll_offers, reroll_refusal
from companion.gameplay.session import Session
from companion.gui.commands.fight import FightCommands
from companion.gui.context import Context
from companion.gui.direction import left_to_right
from companion.gui.keys import add_command, one_use_menu
from companion.gui.widgets.basic import escape_ampersands
from companion.gui.widgets.dialog import ask_text
from companion.storage.entry import Entry
from companion.words import joined

_NOT_ROLLED = "Nothing was rolled."


class RollCommands:
    def __init__(self, window: QWidget, context: Context, fight: FightCommands) -> None:
        self._window = window
        self.fight_commands = fight
        self._context = context
        self._results = context.results
        self._notice = context.notice

    def roll(self) -> None:
        """Make the selected roll, or just use the selected move if that move needs no roll."""
        shown = self._context.selection.roll
        if shown.needs_no_roll:
            self.fight_commands.use_without_roll()
            return
        with self._notice.showing_errors(_NOT_ROLLED):
            self._results.make_roll(lambda session: session.roll(shown, RandomFaces()))

    def repeat(self) -> None:
        """Make the last roll again, with the same modifiers and new dice."""
        with self._notice.showing_errors(_NOT_ROLLED):
            self._results.make_roll(lambda session: session.repeat(RandomFaces()))

    def enter_dice(self) -> None:
        """Ask for the faces of real dice, and record the chosen roll with them."""
        from companion.gui.dialogs.real_dice import RealDiceDialog  # Imported late, for a quicker start.

        shown = self._context.selection.roll

        def record(faces: FaceSource) -> None:
            self._results.make_roll(lambda session: session.roll(shown, faces))

        with self._notice.showing_errors():
            title = f"{shown.character.name}: {shown.check.formula}"
            RealDiceDialog(self._window, title, shown.throw, record, shown.request.secret).open()

    def judge_luck(self) -> None:
        """Open the “Are my dice cursed?” dialog."""
        from companion.gui.dialogs.luck import show_luck  # Imported late, for a quicker start.

        show_luck(self._window, self._context)

    def for_shown_roll(self, command: Callable[[Entry], object]) -> Callable[[], None]:
        """Return a command for a key or a button, which acts on whichever roll is shown when it is pressed."""

        def run() -> None:
            if self._results.shown:
                command(self._results.shown)

        return run

    def offer_menu(self, entry: Entry, at: QPoint) -> None:
        """Open the menu of commands for one roll, at a point on the screen."""
        menu = one_use_menu(self._window)
        self.fill_menu(menu, entry)
        menu.popup(at)

    def offer_event_menu(self, event: EventView, at: QPoint) -> None:
        """Offer to undo a change that was made by hand, however long ago; or to redo it, if it is ``struck`` out."""
        text = "&Undo this change"
        if event.struck:
            text = "&Redo this change"
        menu = one_use_menu(self._window)
        add_command(menu, text, partial(self._set_struck, event.id, not event.struck))
        menu.popup(at)

    def add_rerolls(self, menu: QMenu, entry: Entry) -> None:
        """Add a menu item for each side that could re-roll. One that is not allowed now is greyed."""
        for offer in reroll_offers(entry, self._context.campaign.table):
            reroll = partial(self.reroll, entry, offer.side)
            key = ""
            if offer.side == ACTOR:  # The key re-rolls only the roller's own dice.
                key = "reroll"
            text = offer.label
            if not offer.refusal:
                picked_dice = self._results.picked_in(entry)
                advice = reroll_advice(entry, self._context.campaign.table, offer.side, picked_dice)
                text = joined(": ", text, advice.brief)
            item = add_command(menu, escape_ampersands(text), reroll, key)
            item.setEnabled(not offer.refusal)

    def fill_menu(self, menu: QMenu, entry: Entry) -> None:
        """Add the commands for one roll of the history to a menu."""
        self.add_rerolls(menu, entry)
        has_result = entry.roll is not None  # A secret entry comes without its roll.
        move_word = self._context.selection.now.game.move_word
        void_text = "&Void"
        if entry.voided:
            void_text = "Undo the &void"
        can_edit = not edit_refusal(entry)
        needs_correcting = entry.changed_since_applied
        no_shortcut = ""
        # A ``shortcut`` is a name in ``KEYS``, whose keys are shown beside the item.
        for text, command, shortcut, enabled in (
            ("&Amend…", self.amend, "amend", can_edit),
            ("&Reveal", self.reveal, "reveal", entry.secret),
            (void_text, self.toggle_void, "void", True),
            ("Correct the &damage", self.correct_applied, no_shortcut, needs_correcting),
            ("&Note…", self.ask_for_note, "note", has_result),
            ("&Copy as text", self._copy_line, "copy_roll", has_result),
            ("&Set this roll up again", self.set_up_again, "restore", has_result),
            (f"Re&use these dice for the selected {move_word}", self.roll_instead, no_shortcut, can_edit),
        ):
            add_command(menu, text, partial(command, entry), shortcut).setEnabled(enabled)

    def reroll(self, entry: Entry, side: str = ACTOR) -> None:
        """Re-roll one side of a roll, by default the roller's. If it was made with real dice, ask for the new faces."""
        from companion.gui.dialogs.real_dice import RealDiceDialog  # Imported late, for a quicker start.

        session = self._context.campaign.session
        picked = self._results.picked_in(entry)  # Some games let the roller pick which dice to throw again.

        def record(faces: FaceSource) -> None:
            self._results.make_roll(lambda session: session.reroll(entry.id, side, faces, picked))

        with self._notice.showing_errors(_NOT_ROLLED):
            is_allowed = not reroll_refusal(entry, session.table, side)
            if entry.real_dice and is_allowed and session.actions.reroll_needs_dice(entry):
                throw = partial(session.actions.unstored_reroll, entry, side, picked=picked)
                RealDiceDialog(
                    self._window, f"Re-roll: {title_of(entry)}", throw, record, session.selection.secret
                ).open()
            else:
                # This also serves a re-roll that needs no dice, and one that is not allowed, which raises the reason.
                record(RandomFaces())

    def amend(self, entry: Entry) -> None:
        """Open the dialog that judges a roll's dice with other modifiers, or say why the roll cannot be amended."""
        from companion.gui.dialogs.amend import AmendDialog  # Imported late, for a quicker start.

        with self._notice.showing_errors():
            if why_not := edit_refusal(entry):
                raise InputError(why_not)
            AmendDialog(self._window, self._context, entry).open()

    def roll_instead(self, entry: Entry) -> None:
        """Replace a roll with the selected one, made with the same dice. Any further dice are thrown at random."""
        shown = self._context.selection.roll
        with self._notice.showing_errors(_NOT_ROLLED):
            self._results.make_roll(lambda session: session.roll_instead(entry, shown, RandomFaces()))

    def reveal(self, entry: Entry) -> None:
        """Show a secret roll's result to everyone. Nothing happens for any other roll."""
        if entry.secret:
            with self._notice.showing_errors():
                self._results.act(lambda session: session.reveal(entry.id))

    def toggle_void(self, entry: Entry) -> None:
        """Void a roll, or bring back one that is voided."""
        self._change_trackers(lambda session: session.actions.void(entry.id, not entry.voided))

    def apply(self, entry: Entry, extras: Sequence[Extra], adjustments: Adjustments) -> None:
        """Deal a roll's damage and conditions to its targets, with the GM's ``extras`` and ``adjustments``."""
        self._change_trackers(
            lambda session: session.actions.applier.apply(entry, extras, adjustments), if_refused="Nothing was applied."
        )

    def take_back(self, entry: Entry) -> None:
        """Undo what applying a roll did. The roll itself stays."""
        self._change_trackers(lambda session: session.actions.applier.take_back(entry.id))

    def correct_applied(self, entry: Entry) -> None:
        """Bring what a roll applied up to date, after the roll has been amended, voided or re-rolled."""
        self._change_trackers(lambda session: session.actions.applier.correct(entry.id))

    def ask_for_note(self, entry: Entry) -> None:
        """Ask for a note to keep with a roll. Nothing happens for a secret roll."""

        def save(note: str) -> None:
            self._results.act(lambda session: session.actions.annotate(entry, note))

        if entry.roll:  # A secret entry comes without its roll.
            ask_text(self._window, f"Note on {title_of(entry)}", "Note", entry.note, save)

    def set_up_again(self, entry: Entry) -> None:
        """Set a stored roll up again as the selected one, without rolling it."""
        self._context.selection.choose(lambda now: with_stored_roll_set_up(now, entry))

    def copy(self) -> None:
        """Copy the selected text, or else the roll that is shown.

        Qt leaves Ctrl+C to this shortcut even while read-only text is selected, so that text is copied here.
        """
        focused = QApplication.focusWidget()
        if isinstance(focused, QPlainTextEdit) and focused.textCursor().hasSelection():
            focused.copy()
        elif isinstance(focused, QLabel) and focused.hasSelectedText():
            QApplication.clipboard().setText(focused.selectedText())
        elif self._results.shown:
            self._copy_line(self._results.shown)

    def _change_trackers(self, action: Callable[[Session], object], if_refused: str = "") -> None:
        """Do something that changes the sheets. If it is refused, the notice starts with the words ``if_refused``."""
        self._notice.dismiss_if_offering("Undo", "Redo")  # Any such offer was about an earlier change.
        with self._notice.showing_errors(if_refused):
            self._results.act(action)

    def _set_struck(self, event_id: int, struck: bool) -> None:
        """Strike an event out of the ledger, which undoes it. With ``struck`` False, bring it back."""
        self._change_trackers(lambda session: by_hand.set_struck(session.editor, event_id, struck))

    def _copy_line(self, entry: Entry) -> None:
        """Put a roll on the clipboard as one line of text, as the GM sees it."""
        QApplication.clipboard().setText(left_to_right(gm_view(entry, self._context.campaign.table).line))
