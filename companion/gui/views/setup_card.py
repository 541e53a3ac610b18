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
from companion.gameplay.odds.planned_view import PlannedView, planned_view
from companion.gui.commands.characters import CharacterCommands
from companion.gui.commands.rolls import RollCommands
from companion.gui.context import Context
from companion.gui.keys import key_for
from companion.gui.models.worth import WorthModel
from companion.gui.panel.controls import ControlPanel
from companion.gui.views.move_list import MoveList
from companion.gui.widgets.basic import Line, button, html_text, label, make_exclusive, named, set_tone
from companion.gui.widgets.layouts import Card, SnugArea, as_widget, clear, column, row
from companion.gui.widgets.names import NameLabel

_MOST_WHY = 190
_LONGEST_FORMULA = 30
_MOST_NOTES = 2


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
        self._save = button("", characters.moves.save_new, "quiet")
        self._sheet = button("Sheet", characters.edit_chosen, "quiet")
        self._kinds: dict[str, QPushButton] = {}
        self._kind_row = row(gap=5)
        self._kind_holder = as_widget(self._kind_row)
        self.moves = MoveList(context, characters.moves, characters.fight.free_strike)
        self._reminder = _Reminder()

        self._under_kind = ControlPanel(context.theme)
        self.panel = ControlPanel(context.theme)
        for panel in (self._under_kind, self.panel):
            panel.edited.connect(context.selection.set_value)
            panel.hovered.connect(lambda key, value: context.odds.preview(lambda now: now.with_value(key, value)))
            panel.left.connect(context.odds.end_preview)
        self.panel.entered.connect(rolls.roll)
        self.panel.odds_wanted.connect(self._ask_odds)
        self._options_with_odds: list[tuple[str, object]] = []
        self._worths = WorthModel(self)
        self._worths.changed.connect(self._show_odds)

        self.formula, self.their_formula = (Line(role="formula", shrinks_to=0.55) for _ in range(2))
        self.why = label(role="small", wrap=True)
        self._notes = label(role="effect", wrap=True)
        set_tone(self._notes, "bad")
        for line in (self.formula, self.their_formula, self.why, self._notes):
            line.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.roll = button("Roll", rolls.roll, "roll", f"Roll these dice ({key_for('roll')}).", once=True)
        self.real = button("Enter my dice…", rolls.enter_dice, tip="Type or click the faces of real dice (D).")
        self.secret = button("Secret", tip="Hide the next result until you reveal it (S).")
        self.secret.setCheckable(True)
        self.secret.clicked.connect(context.selection.set_secret)

        self._pinned = SnugArea(self.panel)
        self._divider = QFrame()
        self._divider.setObjectName("divider")
        header = row(self.who, self._add, self._save, self._sheet, gap=0, grow=self.who)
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
        view = planned_view(selection.resolved, odds="", audience=Audience(selection.table, gm=True), concealed=False)
        only_gm_present = not selection.table.has_characters
        self._show_header(selection, only_gm_present)
        self._show_kinds(selection)
        self.moves.refresh(selection)
        self._divider.setVisible(not self.moves.isHidden())
        self._reminder.setVisible(self.moves.isHidden())
        self._reminder.show_text(selection.game.reminder)
        self._show_controls(selection)
        self._ask_odds()
        self._show_formula(view)
        self._show_reasons(view, only_gm_present)
        self.roll.setEnabled(bool(view.formula))
        self.real.setEnabled(bool(view.formula))
        self.secret.setChecked(selection.secret)
        if selection.secret:
            self.roll.setText("Roll in secret")
        else:
            self.roll.setText("Roll")

    def _show_header(self, selection: Selection, only_gm_present: bool) -> None:
        self.who.setText(selection.character.name)
        self._add.setVisible(only_gm_present)
        self._sheet.setVisible(not only_gm_present or bool(selection.moves))
        move_word = selection.game.move_word
        if self._save.text() != f"New {move_word}…":
            self._save.setText(f"New {move_word}…")
            named(self._save, "Save this roll", f"Keep this roll as a {move_word} ({key_for('save_roll')}).")
            named(self._sheet, "Sheet", f"Edit the stats and all the {move_word}s ({key_for('sheet')}).")

    def _show_controls(self, selection: Selection) -> None:
        under_kind = []
        pinned = []
        for offered in selection.controls:
            if isinstance(offered.control, Choice) and offered.control.under_kind:
                under_kind.append(offered)
            else:
                pinned.append(offered)
        self._under_kind.setVisible(bool(under_kind))
        self._under_kind.show_controls(under_kind)
        self.panel.show_controls(pinned, selection.game.sides, roomy=self.moves.isHidden())

    def _show_formula(self, view: PlannedView) -> None:
        own, theirs = view.formulas
        needs_two_lines = bool(theirs) and len(view.formula) > _LONGEST_FORMULA
        if needs_two_lines:
            self.formula.setText(own)
            self.their_formula.setText(f"vs {theirs}")
        else:
            self.formula.setText(view.formula)
            self.their_formula.setText("")
        self.their_formula.setVisible(needs_two_lines)

    def _show_reasons(self, view: PlannedView, only_gm_present: bool) -> None:
        why = ""
        if view.formula:
            why = textwrap.shorten(view.why or "no modifiers", _MOST_WHY, placeholder="…")
        self.why.setText(why)
        self.why.setToolTip(html_text(view.why))
        # With characters it often takes a second line, and the toggles must not move under the pointer when it does.
        least_height = 0
        if not only_gm_present:
            least_height = 2 * self.why.fontMetrics().lineSpacing() + 2
        self.why.setMinimumHeight(least_height)
        notes = list(view.notes[:_MOST_NOTES])
        if len(view.notes) > _MOST_NOTES:
            notes.append("…")
        self._notes.setText("; ".join(notes))
        self._notes.setVisible(bool(notes))

    def _show_kinds(self, selection: Selection) -> None:
        kinds = selection.kinds
        control = selection.game.kind
        self._kind_holder.setVisible(bool(kinds))
        if control and kinds:
            if list(kinds) != list(self._kinds):
                clear(self._kind_row)
                self._kinds = {kind: button(text, role="toggle", tip=control.help) for kind, text in kinds.items()}
                for kind_button in self._kinds.values():
                    kind_button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
                    self._kind_row.addWidget(kind_button)
                make_exclusive(self._kind_holder, list(self._kinds.values()), self._choose_kind)
            self._kinds[selection.kind].setChecked(True)

    def _choose_kind(self, place: int) -> None:
        if (kind := list(self._kinds)[place]) != self._context.selection.now.kind:
            self._context.selection.choose(lambda now: now.with_kind(kind))

    def _ask_odds(self) -> None:
        """Work out the roll's odds with each option that the panel shows, such as each difficulty."""
        selection = self._context.selection.now
        self._options_with_odds = self.panel.visible_options()
        rolls = []
        for key, value in self._options_with_odds:
            if selection.offered(key).value == value:
                rolls.append(selection.resolved)
            else:
                rolls.append(selection.with_value(key, value).resolved)
        self._worths.compare(rolls)
        self._show_odds()

    def _show_odds(self) -> None:
        texts = [option_text(worth) for worth in self._worths.answers]
        self.panel.show_odds(dict(zip(self._options_with_odds, texts, strict=True)))
