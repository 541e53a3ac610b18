"""“I forgot flanking”: the same dice with other modifiers."""

from functools import partial

from PySide6.QtWidgets import QWidget

from companion.dice.faces import FaceNeededError, FaceSource, RandomFaces, TypedFaces
from companion.engine.controls import Members
from companion.engine.game import Game
from companion.errors import InputError
from companion.gameplay.history.roll_view import title_of
from companion.gui.context import Context
from companion.gui.dialogs.real_dice import RealDiceDialog
from companion.gui.panel.setup_form import SetupForm
from companion.gui.widgets.basic import label, set_tone
from companion.gui.widgets.dialog import Dialog
from companion.gui.widgets.layouts import STRETCH, as_widget, column, scroll_area_for
from companion.storage.entry import Entry

_WIDTH = 380
_HEIGHT = 560


class AmendDialog(Dialog):
    """Shows a stored roll's controls, and previews what its dice would give as they are changed."""

    def __init__(self, parent: QWidget, context: Context, entry: Entry) -> None:
        game = context.campaign.table.game(entry.system)
        was = entry.versions[-1].roll  # The roll as it stands, after any earlier amendments.
        super().__init__(parent, f"Amend {title_of(entry)}")
        self._owner = parent
        self._context = context
        self._entry = entry
        self._game = game
        self._try_amendment = partial(context.campaign.session.actions.unstored_amendment, entry)
        self._original = game.setup_of(was)
        self._needs_dice = False
        self.form = SetupForm(game, context.theme, self._original, _controls_to_leave_out(game, entry))
        self.form.changed.connect(self._preview)
        self.preview = label(role="title", wrap=True)
        controls = scroll_area_for(as_widget(column(self.form, STRETCH)))
        before = label(f"Was {was.label} ({was.summary})", "muted", wrap=True)
        self.fill(before, controls, self.preview, accept="Amend", submit=self._amend, grow=controls)
        self._preview()
        height = min(context.theme.px(_HEIGHT), parent.window().height())
        self.resize(context.theme.px(_WIDTH), height)
        self.setFocus()

    def _preview(self) -> None:
        """Show what the same dice would give with the amended values, or that more dice are needed."""
        self._needs_dice = False
        is_changed = bool(self._game.differences(self._original, self.form.draft))
        self.accept_button.setEnabled(is_changed)
        try:
            no_new_faces = TypedFaces([])  # It raises FaceNeededError if the dice already thrown are not enough.
            amended_setup = self._game.effective_values(self.form.draft)
            roll = self._try_amendment(amended_setup, no_new_faces)
            words = f"{roll.label} ({roll.summary})"
            tone = roll.tone
        except FaceNeededError:
            self._needs_dice = True
            words = "This needs more dice. Only the new ones will be rolled."
            tone = ""
            if self._entry.real_dice:
                words = "This needs more dice. You will be asked for the new ones."
        except InputError as error:
            words = str(error)
            tone = "bad"
            self.accept_button.setEnabled(False)
        self.preview.setText(words)
        set_tone(self.preview, tone)

    def _amend(self) -> None:
        """Store the amended roll. If it needs more dice and was made with real ones, ask for those first."""
        entry = self._entry
        setup = self._game.effective_values(self.form.draft)
        results = self._context.results

        def record(more: FaceSource) -> None:
            results.act(lambda session: session.actions.amend(entry, setup, more))

        if self._needs_dice and entry.real_dice:
            try_faces = partial(self._try_amendment, setup)  # The dialog calls this to learn which die to ask for next.
            RealDiceDialog(self._owner, "Only the new dice", try_faces, record, secret=False).open()
        else:
            record(RandomFaces())


def _controls_to_leave_out(game: Game, entry: Entry) -> list[str]:
    """Return the keys of the controls that list several creatures, such as Targets, if the roll has a lone target.

    That target is not listed in them, so adding anyone there would replace it.
    """
    has_targets = bool(entry.origin.member_ids)
    has_several = bool(entry.versions[-1].roll.parts)  # With several, each has their own part of the roll.
    if has_targets and not has_several:
        return [control.key for control in game.controls if isinstance(control, Members)]
    return []
