"""“I forgot flanking”: the same dice with other modifiers."""

from PySide6.QtWidgets import QWidget

from companion.dice.faces import FaceNeededError, FaceSource, RandomFaces, TypedFaces
from companion.errors import InputError
from companion.gui.context import Context
from companion.gui.dialogs.frame import Dialog
from companion.gui.dialogs.real_dice import RealDice
from companion.gui.panel.form import Form
from companion.gui.widgets.basic import label, set_tone
from companion.gui.widgets.layouts import scrolling
from companion.storage.entry import Entry
from companion.storage.recorder import amended_roll
from companion.systems.controls import Setup
from companion.systems.rolling import Roll


class Amend(Dialog):
    def __init__(self, parent: QWidget, context: Context, entry: Entry) -> None:
        game = context.desk.installed(entry.system)
        super().__init__(parent, f"Amend {entry.title}")
        self._owner, self._context, self._entry, self._game = parent, context, entry, game
        self._was = entry.versions[-1].roll
        self._original = game.salvage(self._was.setup)
        self._needs_dice = False
        self.form = Form(game, context.theme, context.live)
        self.form.drafted.connect(self._show)
        self.preview = label(role="title", wrap=True)
        controls = scrolling(self.form)
        was = label(f"Was {self._was.label} ({self._was.summary})", "muted", wrap=True)
        self.fill(was, controls, self.preview, accept="Amend", submit=self._amend, grow=controls)
        self._show(self._original)
        self.resize(context.theme.px(380), min(context.theme.px(560), parent.window().height()))
        self.setFocus()
        self.open()

    def _throw(self, more: FaceSource) -> Roll:
        return amended_roll(self._entry, self._game, self._game.effective(self.form.draft), more)

    def _show(self, draft: Setup) -> None:
        self._needs_dice = False
        self.form.show_setup(draft)
        self.confirm.setEnabled(bool(self._game.differences(self._original, draft)))
        try:
            roll = self._throw(TypedFaces([]))
            words, tone = f"{roll.label} ({roll.summary})", roll.tone
        except FaceNeededError:
            self._needs_dice = True
            words, tone = f"Needs more dice: only those are {'asked for' if self._entry.real_dice else 'rolled'}.", ""
        except InputError as error:
            words, tone = str(error), "bad"
        self.preview.setText(words)
        set_tone(self.preview, tone)

    def _amend(self) -> None:
        entry, game, setup, play = self._entry, self._game, self._game.effective(self.form.draft), self._context.play

        def record(roll: Roll) -> None:
            play.revise(lambda recorder: recorder.amend(entry.id, game, roll))

        if self._needs_dice and entry.real_dice:
            RealDice(
                self._owner, "Only the new dice", lambda more: amended_roll(entry, game, setup, more), record, False
            )
        else:
            record(self._throw(RandomFaces()))
