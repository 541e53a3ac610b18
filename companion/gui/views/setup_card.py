"""The left-hand card: the current game's controls, what they will roll, and the Roll button."""

import textwrap
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from companion.gui.context import Context
from companion.gui.panel.form import Form
from companion.gui.widgets.basic import Line, button, label, set_tone
from companion.gui.widgets.layouts import Card, column, holder, row, scrolling
from companion.systems.game import Game

_MOST_WHY = 200


class SetupCard(Card):
    def __init__(self, context: Context, saved_rolls: QWidget, enter_dice: Callable[[], object]) -> None:
        super().__init__("setup")
        self._context = context
        self._forms: dict[Game, Form] = {}
        self._stack = column(saved_rolls, gap=8)
        self.formula = Line(role="formula", least=0.55)
        self.why = label(role="muted", wrap=True)
        self._misfits = label(role="effect", wrap=True)
        set_tone(self._misfits, "bad")
        for line in (self.formula, self.why, self._misfits):
            line.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.roll = button("Roll", context.play.roll, "roll", "Roll these dice (Ctrl+R).")
        self.real = button("Enter my dice…", enter_dice, tip="Type or click the faces of real dice (D).")
        self.secret = button("Secret", tip="Hide the next result until you reveal it (S).")
        self.secret.setCheckable(True)
        self.secret.clicked.connect(context.desk.keep_secret)
        ways = row(self.real, self.secret, grow=self.real)
        controls = scrolling(holder(self._stack))
        self.fill(
            column(
                controls, column(self.formula, self.why, self._misfits, gap=0), self.roll, ways, gap=5, grow=controls
            )
        )
        context.forecast.changed.connect(self._refresh)
        self._refresh()

    @property
    def form(self) -> Form:
        """Built at first use, so that starting pays for one game only."""
        desk, forecast = self._context.desk, self._context.forecast
        for game in [game for game in self._forms if desk.games.get(game.id) is not game]:
            self._forms[game].hide()
            self._forms.pop(game).deleteLater()
        if desk.game not in self._forms:
            form = self._forms[desk.game] = Form(desk.game, self._context.theme, self._context.live)
            form.drafted.connect(desk.replace)
            form.entered.connect(self._context.play.roll)
            form.hovered.connect(forecast.preview)
            form.left.connect(forecast.end_preview)
            self._stack.addWidget(form)
        return self._forms[desk.game]

    def _refresh(self) -> None:
        current, check = self.form, self._context.forecast.check
        current.show_setup(self._context.desk.draft)
        for form in sorted(self._forms.values(), key=lambda form: form is current):
            form.setVisible(form is current)
        self.formula.setText(check.formula if check else "")
        self.why.setText(textwrap.shorten(check.why or "no modifiers", _MOST_WHY, placeholder="…") if check else "")
        self._misfits.setText("; ".join(self._context.desk.misfits))
        self._misfits.setVisible(bool(self._misfits.text()))
        self.roll.setEnabled(check is not None)
        self.real.setEnabled(check is not None)
        self.secret.setChecked(self._context.desk.secret)
        self.roll.setText("Roll in secret" if self._context.desk.secret else "Roll")
