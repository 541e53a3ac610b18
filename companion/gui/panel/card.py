"""The left-hand card: the current game's controls, what they will roll, and the Roll button."""

from PySide6.QtCore import Qt

from companion.gui.context import Context
from companion.gui.panel.form import Form
from companion.gui.widgets import Card, Line, button, column, holder, label, scrolling


class SetupCard(Card):
    def __init__(self, context: Context) -> None:
        super().__init__("setup")
        self._context = context
        self._forms: dict[str, Form] = {}
        self._stack = column()
        self.formula = Line(role="formula", least=0.55)
        self.why = label(role="muted", wrap=True)
        for line in (self.formula, self.why):
            line.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.roll = button("Roll", context.roll, "roll", "Roll these dice (Ctrl+R).")
        controls = scrolling(holder(self._stack))
        self.fill(column(controls, column(self.formula, self.why, gap=0), self.roll, grow=controls))
        context.forecast.changed.connect(self._refresh)
        self._refresh()

    @property
    def form(self) -> Form:
        """Built at first use, so that starting pays for one game only."""
        desk, forecast = self._context.desk, self._context.forecast
        if desk.game.id not in self._forms:
            form = self._forms[desk.game.id] = Form(desk.game, self._context.theme)
            form.edited.connect(desk.set)
            form.hovered.connect(forecast.preview)
            form.left.connect(forecast.end_preview)
            self._stack.addWidget(form)
        return self._forms[desk.game.id]

    def _refresh(self) -> None:
        current, check = self.form, self._context.forecast.check
        current.show_setup(self._context.desk.draft)
        for form in sorted(self._forms.values(), key=lambda form: form is current):
            form.setVisible(form is current)
        self.formula.setText(check.formula if check else "")
        self.why.setText((check.why or "no modifiers") if check else "")
        self.roll.setEnabled(check is not None)
