"""The card of what and how: the moves, and pinned below them the modifiers, what they will roll, and Roll."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy, QWidget

from companion.engine.controls import Choice
from companion.gameplay.audience import Audience
from companion.gameplay.choosing.selection import Selection
from companion.gameplay.fight.counting import counters_of
from companion.gameplay.odds.comparing import option_text
from companion.gameplay.odds.planned_view import planned_view
from companion.gui.commands.characters import CharacterCommands
from companion.gui.commands.rolls import RollCommands
from companion.gui.context import Context
from companion.gui.keys import key_for
from companion.gui.models.worth import WorthModel
from companion.gui.panel.controls import ControlPanel
from companion.gui.views.counters import CounterRow
from companion.gui.views.move_list import MoveList
from companion.gui.views.roll_summary import RollSummary
from companion.gui.widgets.basic import button, label, make_exclusive, named
from companion.gui.widgets.layouts import STRETCH, Card, CardBacking, SnugArea, as_widget, clear, column, row
from companion.gui.widgets.names import NameLabel

# After a change of a modifier the bars are painted first. The odds of every other move and option follow this soon.
_AFTER_THE_BARS_MS = 30
_MOST_LETTERS_IN_TWO_COUNTERS = 17
_REMINDER_MARGIN = 14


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
        """Lay the text out, and hide it unless all of it fits with a margin above and below."""
        height = self._text.heightForWidth(self.width())
        self._text.setGeometry(0, _REMINDER_MARGIN, self.width(), height)
        self._text.setVisible(height + 2 * _REMINDER_MARGIN <= self.height())


class SetupCard(Card):
    """The card on which a roll is set up: who rolls, their moves, the modifiers, and the Roll button."""

    def __init__(self, context: Context, characters: CharacterCommands, rolls: RollCommands) -> None:
        super().__init__("setup")
        self._context = context
        self._make_header(characters)
        self._make_move_list(characters)
        self._make_control_panels(rolls)
        self._make_roll_buttons(rolls)
        self._divider = QFrame()
        self._divider.setObjectName("divider")
        self._panel_area = SnugArea(CardBacking(column(self.panel)))
        self._lay_out()
        context.selection.changed.connect(self.refresh)
        context.theme.changed.connect(self._show_counters)

    def _make_header(self, characters: CharacterCommands) -> None:
        """Make the roller's name, the buttons beside it, and the row of their counters."""
        context = self._context
        self.who = NameLabel(context.theme, size=13, colour="muted")
        self._save_move = button("", characters.moves.save_new, "compact")  # ``_show_header`` gives it its text.
        self._edit_sheet = button("Edit", characters.edit_chosen, "compact")
        self._counters = CounterRow(characters.counters, context.theme)
        all_counters = button("…", lambda: characters.counters.show_all(context.selection.now.character.id), "compact")
        named(all_counters, "All counters", "Show all their counters, or add one.")
        self._counter_holder = as_widget(row(self._counters, STRETCH, all_counters, gap=0))
        self._counters_drawn_from: object = None  # Lets ``_show_counters`` skip a redraw if nothing has changed.

    def _make_move_list(self, characters: CharacterCommands) -> None:
        """Make the row for the kinds of roll, the list of moves, and the reminder that stands in for an empty list."""
        context = self._context
        self._kind_buttons: dict[str, QPushButton] = {}
        self._kind_row = row(gap=5)
        self._kind_holder = as_widget(self._kind_row)
        self.moves = MoveList(context, characters.moves, characters.fight.free_strike)
        self._reminder = _Reminder()

    def _make_control_panels(self, rolls: RollCommands) -> None:
        """Make the two panels of modifiers, and the model and timer that keep the odds beside their options fresh."""
        context = self._context

        def preview_value(key: str, value: object) -> None:
            context.odds.preview(lambda selection: selection.with_value(key, value))

        self._under_kind = ControlPanel(context.theme)  # The choices that go right under the kind of roll.
        self.panel = ControlPanel(context.theme)
        for panel in (self._under_kind, self.panel):
            panel.edited.connect(context.selection.set_value)
            panel.hovered.connect(preview_value)
            panel.left.connect(context.odds.end_preview)
        self.panel.enter_pressed.connect(rolls.roll)
        self.panel.odds_wanted.connect(self._compare_options)

        self._options_with_odds: list[tuple[str, object]] = []  # Each is a control's key and one of its values.
        self._odds_of_options = WorthModel(self)
        self._odds_of_options.changed.connect(self._show_odds_of_options)
        # After a modifier changes, the odds beside moves and options wait so that the odds chart is painted first.
        self._comparisons_timer = QTimer(self, singleShot=True, interval=_AFTER_THE_BARS_MS)
        self._comparisons_timer.timeout.connect(self._refresh_comparisons)

    def _make_roll_buttons(self, rolls: RollCommands) -> None:
        """Make the summary of what will be rolled, and the buttons under it: Roll, real dice and Secret."""
        context = self._context
        clear_targets = partial(context.selection.choose, lambda now: now.with_targets(()))
        self.summary = RollSummary(context.theme, clear_targets)
        self.roll = button("Roll", rolls.roll, "roll", f"Roll these dice ({key_for('roll')}).", once=True)
        self.enter_dice = button("Enter my dice…", rolls.enter_dice, tip="Type or click the faces of real dice (D).")
        self.secret = button("Secret", tip="Hide the next result until you reveal it (S).")
        self.secret.setCheckable(True)
        self.secret.clicked.connect(context.selection.set_secret)

    def _lay_out(self) -> None:
        """Stack the card's parts. Spare height goes to the moves, or to the reminder that stands in for them."""
        header = row(self.who, self._save_move, self._edit_sheet, gap=4, grow=self.who)
        other_ways_to_roll = row(self.enter_dice, self.secret, grow=self.enter_dice)
        layout = column(
            header,
            self._counter_holder,
            self._kind_holder,
            self._under_kind,
            self.moves,
            self._divider,
            self._panel_area,
            self._reminder,
            self.summary,
            self.roll,
            other_ways_to_roll,
            gap=4,
        )
        layout.setStretchFactor(self.moves, 1)
        layout.setStretchFactor(self._reminder, 1)
        self.fill(layout)

    def refresh(self) -> None:
        """Show the selected roll.

        If only a modifier has changed, the odds beside the moves and options follow on a timer, after the main chart.
        """
        selection = self._context.selection.now
        # This card shows no odds. ``odds`` takes a reason for having none, which is left empty.
        view = planned_view(
            selection.resolved, odds="", audience=Audience(selection.table, is_gm=True), concealed=False
        )
        only_gm_present = not selection.table.has_characters
        self._show_header(selection, only_gm_present)
        self._show_counters()
        self._show_kinds(selection)
        # The session keeps the previous roll only after a change of a modifier.
        only_a_modifier_changed = self._context.campaign.session.roll_before_change is not None
        if not only_a_modifier_changed:
            self.moves.refresh(selection)
        shows_moves = not self.moves.isHidden()
        self._divider.setVisible(shows_moves)
        self._reminder.setVisible(not shows_moves)  # The game's reminder takes the room of the list of moves.
        self._reminder.show_text(selection.game.reminder)
        self._show_controls(selection)
        if not only_a_modifier_changed:
            self._compare_options()
        elif not self._comparisons_timer.isActive():
            self._comparisons_timer.start()
        self.summary.show_roll(view)
        self._show_roll_buttons(selection, can_roll=bool(view.formula))

    def _show_roll_buttons(self, selection: Selection, can_roll: bool) -> None:
        """Offer the ways to roll. For a move that has no roll, Roll becomes Use, and the rest is greyed."""
        needs_no_roll = selection.resolved.needs_no_roll
        self.roll.setEnabled(can_roll or needs_no_roll)
        self.enter_dice.setEnabled(can_roll)
        self.panel.setEnabled(not needs_no_roll)
        self.secret.setEnabled(not needs_no_roll)
        self.secret.setChecked(selection.secret)
        if needs_no_roll:
            self.roll.setText("Use")
            self.roll.setAccessibleName("Use")
            return
        self.roll.setAccessibleName("Roll")
        if selection.secret:
            self.roll.setText("Roll in secret")
        else:
            self.roll.setText("Roll")

    def _show_counters(self) -> None:
        """Show the chosen character's first two counters, or only the first if their labels are long."""
        selection = self._context.selection.now
        scale = self._context.theme.scale  # The counters' widgets are made again at a new scale.
        drawn_from = (selection.character, selection.game, scale)
        if drawn_from == self._counters_drawn_from:
            return
        self._counters_drawn_from = drawn_from
        counters = counters_of(selection.game, selection.character)
        shown = counters[:2]
        letters_in_labels = sum(len(counter.label) for counter in shown)
        if letters_in_labels > _MOST_LETTERS_IN_TWO_COUNTERS:
            shown = counters[:1]
        self._counters.show_counters(shown)
        self._counter_holder.setVisible(bool(counters))

    def refresh_comparisons_if_pending(self) -> None:
        """Refresh the odds beside the moves and the options now, if a timer is waiting to do so.

        The timer lets the odds chart be painted first. Tests and benchmarks call this in order not to wait for it.
        """
        if self._comparisons_timer.isActive():
            self._comparisons_timer.stop()
            self._refresh_comparisons()

    def _refresh_comparisons(self) -> None:
        """Work out the odds that stand beside each move and each option."""
        self.moves.refresh(self._context.selection.now)
        self._compare_options()

    def _show_header(self, selection: Selection, only_gm_present: bool) -> None:
        """Show who rolls, and word the buttons beside them with the game's own word for a move, such as "skill"."""
        if only_gm_present:
            self.who.setText("Set up a roll")
        else:
            self.who.setText(selection.character.name)
        has_something_to_edit = not only_gm_present or bool(selection.moves)
        self._edit_sheet.setVisible(has_something_to_edit)
        move_word = selection.game.move_word
        save_label = f"New {move_word}…"
        move_word_has_changed = self._save_move.text() != save_label
        if move_word_has_changed:
            self._save_move.setText(save_label)
            named(self._save_move, "Save this roll", f"Keep this roll as a {move_word} ({key_for('save_roll')}).")
            named(self._edit_sheet, "Edit the sheet", f"Edit the stats and all the {move_word}s ({key_for('sheet')}).")

    def _show_controls(self, selection: Selection) -> None:
        """Share the roll's controls between the panel under the kind of roll and the panel pinned above Roll."""
        under_kind = []
        pinned = []
        for offered in selection.controls:
            if isinstance(offered.control, Choice) and offered.control.under_kind:
                under_kind.append(offered)
            else:
                pinned.append(offered)
        self._under_kind.setVisible(bool(under_kind))
        self._under_kind.show_controls(under_kind)
        self.panel.show_controls(pinned, selection.game.side_titles, roomy=self.moves.isHidden())

    def _show_kinds(self, selection: Selection) -> None:
        """Show a button for each kind of roll, such as Ability, Test or Save, with the selected one ticked."""
        kinds = selection.kinds
        control = selection.game.kind_control
        self._kind_holder.setVisible(bool(kinds))
        if control and kinds:
            if list(kinds) != list(self._kind_buttons):
                clear(self._kind_row)
                self._kind_buttons = {
                    kind: button(text, role="toggle", tip=control.help) for kind, text in kinds.items()
                }
                for kind_button in self._kind_buttons.values():
                    kind_button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
                    self._kind_row.addWidget(kind_button)
                make_exclusive(self._kind_holder, list(self._kind_buttons.values()), self._choose_kind)
            self._kind_buttons[selection.kind].setChecked(True)

    def _choose_kind(self, place: int) -> None:
        """Switch to the kind of roll whose button has been ticked. ``place`` is that button's index in the row."""
        kind = list(self._kind_buttons)[place]
        if kind != self._context.selection.now.kind:
            self._context.selection.choose(lambda now: now.with_kind(kind))

    def _compare_options(self) -> None:
        """Work out the roll's odds with each option that the panel shows, such as each difficulty."""
        selection = self._context.selection.now
        self._options_with_odds = self.panel.visible_options()
        rolls = []
        for key, value in self._options_with_odds:
            is_already_chosen = selection.offered_control(key).value == value
            if is_already_chosen:
                rolls.append(selection.resolved)  # This is cached, whereas a new selection would be resolved afresh.
            else:
                rolls.append(selection.with_value(key, value).resolved)
        self._odds_of_options.compare(rolls)
        self._show_odds_of_options()

    def _show_odds_of_options(self) -> None:
        """Write beside each option the odds that ``_compare_options`` asked for, as far as they have come."""
        texts = [option_text(worth) for worth in self._odds_of_options.results]
        self.panel.show_odds(dict(zip(self._options_with_odds, texts, strict=True)))
