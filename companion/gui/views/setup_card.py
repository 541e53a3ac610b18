"""The card of what and how: the moves, and pinned below them the modifiers, what they will roll, and Roll."""

import textwrap
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy, QWidget

from companion.engine.controls import Choice
from companion.gameplay.audience import Audience
from companion.gameplay.choosing.selection import Selection
from companion.gameplay.odds.comparing import option_text
from companion.gameplay.odds.planned_view import planned_view
from companion.gui.commands.characters import CharacterCommands
from companion.gui.commands.rolls import RollCommands
from companion.gui.context import Context
from companion.gui.keys import key_for
from companion.gui.models.worth import WorthModel
from companion.gui.panel.controls import ControlPanel
from companion.gui.views.move_list import MoveList
from companion.gui.widgets.basic import Line, button, html_text, label, named, one_of, set_tone
from companion.gui.widgets.layouts import Card, SnugArea, clear, column, holder, row
from companion.gui.widgets.names import NameLabel

_MOST_WHY, _LONGEST_FORMULA = 190, 30


class _Reminder(QWidget):
    """The rules in brief, where the controls leave room for all of it."""

    def __init__(self) -> None:
        super().__init__()
        self._text = label("", "muted", wrap=True)
        self._text.setParent(self)

    def show_text(self, text: str) -> None:
        if text != self._text.text():
            self._text.setText(text)
            self._place()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()

    def _place(self) -> None:
        height = self._text.heightForWidth(self.width())
        self._text.setGeometry(0, 14, self.width(), height)
        self._text.setVisible(height + 28 <= self.height())


class SetupCard(Card):
    def __init__(self, context: Context, characters: CharacterCommands, rolls: RollCommands) -> None:
        super().__init__("setup")
        self._context = context
        self.who = NameLabel(context.theme, size=13, colour="muted")
        self._add = button(
            "Add a character", partial(characters.add, False), "quiet", f"Start a roster ({key_for('add_character')})."
        )
        save = named(
            button("New move…", characters.moves.save_new, "quiet"),
            "Save this roll",
            f"Keep this roll as a move ({key_for('save_roll')}).",
        )
        self._sheet = button(
            "Sheet", characters.edit_chosen, "quiet", f"Edit the stats and all the moves ({key_for('sheet')})."
        )
        self._kinds: dict[str, QPushButton] = {}
        self._kind_row = row(gap=5)
        self._kind_holder = holder(self._kind_row)
        self.moves, self._reminder = MoveList(context, characters.moves, characters.fight.free_strike), _Reminder()

        self._under_kind, self.panel = ControlPanel(context.theme), ControlPanel(context.theme)
        for panel in (self._under_kind, self.panel):
            panel.edited.connect(context.selection.set_value)
            panel.hovered.connect(lambda key, value: context.odds.preview(lambda now: now.with_value(key, value)))
            panel.left.connect(context.odds.end_preview)
        self.panel.entered.connect(rolls.roll)
        self.panel.odds_wanted.connect(self._ask_odds)
        self._priced: list[tuple[str, object]] = []
        self._worths = WorthModel(self)
        self._worths.changed.connect(self._show_odds)

        self.formula, self.their_formula = (Line(role="formula", least=0.55) for _ in range(2))
        self.why, self._notes = label(role="small", wrap=True), label(role="effect", wrap=True)
        set_tone(self._notes, "bad")
        for line in (self.formula, self.their_formula, self.why, self._notes):
            line.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.roll = button("Roll", rolls.roll, "roll", f"Roll these dice ({key_for('roll')}).", once=True)
        self.real = button("Enter my dice…", rolls.enter_dice, tip="Type or click the faces of real dice (D).")
        self.secret = button("Secret", tip="Hide the next result until you reveal it (S).")
        self.secret.setCheckable(True)
        self.secret.clicked.connect(context.selection.set_secret)

        self._pinned, self._divider = SnugArea(self.panel), QFrame()
        self._divider.setObjectName("divider")
        header = row(self.who, self._add, save, self._sheet, gap=0, grow=self.who)
        summary = column(self.formula, self.their_formula, self.why, self._notes, gap=0)
        ways = row(self.real, self.secret, grow=self.real)
        layout = column(
            header,
            self._kind_holder,
            self._under_kind,
            self.moves,
            self._divider,
            self._pinned,
            self._reminder,
            summary,
            self.roll,
            ways,
            gap=4,
        )
        layout.setStretchFactor(self.moves, 1)
        layout.setStretchFactor(self._reminder, 1)
        self.fill(layout)
        context.selection.changed.connect(self.refresh)

    def refresh(self) -> None:
        selection = self._context.selection.now
        view = planned_view(selection.resolved, "", Audience(selection.table, gm=True), concealed=False)
        self.who.setText(selection.character.name)
        alone = len(selection.table.present) == 1
        self._add.setVisible(alone)
        self._sheet.setVisible(not alone or bool(selection.moves))
        self._show_kinds(selection)
        self.moves.refresh(selection)
        self._divider.setVisible(not self.moves.isHidden())
        self._reminder.setVisible(self.moves.isHidden())
        self._reminder.show_text(selection.game.reminder)
        above = [
            control
            for control in selection.controls
            if isinstance(control.control, Choice) and control.control.under_kind
        ]
        self._under_kind.setVisible(bool(above))
        self._under_kind.show_controls(above)
        self.panel.show_controls(
            [control for control in selection.controls if control not in above],
            selection.game.sides,
            roomy=self.moves.isHidden(),
        )
        self._ask_odds()
        own, theirs = view.formulas
        long = theirs and len(view.formula) > _LONGEST_FORMULA
        self.formula.setText(own if long else view.formula)
        self.their_formula.setText(f"vs {theirs}" if long else "")
        self.their_formula.setVisible(bool(long))
        self.why.setText(
            textwrap.shorten(view.why or "no modifiers", _MOST_WHY, placeholder="…") if view.formula else ""
        )
        # With characters it often takes a second line, and the toggles must not move under the pointer when it does.
        self.why.setMinimumHeight(0 if alone else 2 * self.why.fontMetrics().lineSpacing() + 2)
        self.why.setToolTip(html_text(view.why))
        self._notes.setText("; ".join(view.notes[:2]) + ("; …" if len(view.notes) > 2 else ""))
        self._notes.setVisible(bool(view.notes))
        self.roll.setEnabled(bool(view.formula))
        self.real.setEnabled(bool(view.formula))
        self.secret.setChecked(selection.secret)
        self.roll.setText("Roll in secret" if selection.secret else "Roll")

    def _show_kinds(self, selection: Selection) -> None:
        kinds, control = selection.kinds, selection.game.kind
        self._kind_holder.setVisible(bool(kinds))
        if control and kinds:
            if list(kinds) != list(self._kinds):
                clear(self._kind_row)
                self._kinds = {kind: button(text, role="toggle", tip=control.help) for kind, text in kinds.items()}
                for pressable in self._kinds.values():
                    pressable.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
                    self._kind_row.addWidget(pressable)
                one_of(self._kind_holder, list(self._kinds.values()), self._choose_kind)
            self._kinds[selection.kind].setChecked(True)

    def _choose_kind(self, place: int) -> None:
        if (kind := list(self._kinds)[place]) != self._context.selection.now.kind:
            self._context.selection.choose(lambda now: now.with_kind(kind))

    def _ask_odds(self) -> None:
        selection = self._context.selection.now
        self._priced = self.panel.options_on_show()
        tried = (selection if selection.offered(k).value == v else selection.with_value(k, v) for k, v in self._priced)
        self._worths.compare([each.resolved for each in tried])
        self._show_odds()

    def _show_odds(self) -> None:
        self.panel.show_odds(dict(zip(self._priced, map(option_text, self._worths.answers), strict=True)))
