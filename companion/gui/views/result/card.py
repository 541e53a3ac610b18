"""The latest roll, or the one picked from the history, and what can be done with it."""

from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QBoxLayout, QPushButton, QSizePolicy, QWidget

from companion.engine.roll import ACTOR, OPPONENT
from companion.errors import StorageError
from companion.gameplay.audience import Audience
from companion.gameplay.fight.tolls import TollDue, toll_for_roll
from companion.gameplay.history.scoreboard import Scoreboard, scoreboard
from companion.gameplay.rolls.refusals import edit_refusal
from companion.gameplay.rolls.reroll_advice import DicePick, dice_pick, reroll_advice
from companion.gameplay.rolls.rerolling import RerollOffer, reroll_offers
from companion.gui.commands.rolls import RollCommands
from companion.gui.context import Context
from companion.gui.keys import PEEK, one_use_menu, point_below, shortcut_text
from companion.gui.views.result.apply_bar import ApplyBar
from companion.gui.views.result.view import ResultView
from companion.gui.widgets.accessible import announce
from companion.gui.widgets.basic import button, escape_ampersands, named
from companion.gui.widgets.layouts import GUTTER, Card, as_widget, column, row
from companion.gui.widgets.names import NameLabel
from companion.storage.entry import Entry
from companion.words import joined

_REROLL_HELP = "The new result replaces this one, and is final."
# The card's height with no result or an old one. With characters, the odds have more to show.
_RESTING_HEIGHT = 184
_RESTING_HEIGHT_WITH_CHARACTERS = 100
_LEAST_USABLE_HEIGHT = 100
_GAP = 4
_LONGEST_REFUSAL_IN_A_CONTEST = 30  # In letters. With more, the two sides' re-rolls would not fit side by side.


class ResultCard(Card):
    """A fresh result takes the room that it needs, and an old one shrinks. Apply stays in the corner for both."""

    height_wanted_changed = Signal()  # ``height_wanted`` may have changed.

    def __init__(self, context: Context, commands: RollCommands) -> None:
        super().__init__("result")
        self._context = context
        self._commands = commands
        self._needs_announcing = False  # A fresh result has yet to be read out.
        self.title = NameLabel(context.theme, size=13, colour="muted")
        self.view = ResultView(context.theme, context.campaign.animation, "Press Roll, or enter your own dice.")
        self._header = self._make_header()
        self._footer = self._make_footer()
        self._has_footer = False
        self._body = column(self.view, self._footer, gap=_GAP, grow=self.view)
        self._body.setAlignment(self._footer, Qt.AlignmentFlag.AlignBottom)
        self.fill(column(self._header, self._body, gap=_GAP, grow=self._body))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._connect_signals()

    def _make_header(self) -> QBoxLayout:
        """Make the line above the result: its title, and the buttons that peek at it, reveal it and change it."""
        commands = self._commands
        results = self._context.results
        self.amend_button = button(
            "Amend", commands.for_shown_roll(commands.amend), "compact", "Keep the dice and change the modifiers (A)."
        )
        self.peek_button = button(
            "Peek", role="compact", tip=f"Hold this, or {shortcut_text(PEEK)}, to see the result."
        )
        self.peek_button.pressed.connect(lambda: results.peek(held=True))
        self.peek_button.released.connect(lambda: results.peek(held=False))
        self.reveal_button = button(
            "Reveal", commands.for_shown_roll(commands.reveal), "compact", "Show this result to everyone, for good."
        )
        self.more_button = button(
            "More", self._offer_menu, "compact", "Void this roll, write a note, copy it, or set it up again."
        )
        return row(
            self.title, self.peek_button, self.reveal_button, self.amend_button, self.more_button, grow=self.title
        )

    def _make_footer(self) -> QWidget:
        """Make the line under the result: health lost for acting, re-rolls, and Apply."""
        commands = self._commands
        context = self._context
        self.rerolls: dict[str, QPushButton] = {
            side: button("", commands.for_shown_roll(partial(commands.reroll, side=side)), "two_lines", once=True)
            for side in (ACTOR, OPPONENT)
        }
        self._reroll_member = button(
            "Re-roll one hero…",
            self._offer_members,
            "compact",
            "One of the group rolls again, and the others’ dice stand.",
        )
        self._hint = NameLabel(context.theme, size=13, colour="muted")  # Says how to pick dice for a second throw.
        self.apply_bar = ApplyBar(context, commands)
        self._dice_pick: DicePick | None = None  # The choice of dice for a second throw, while there is one to make.
        self._toll_due: TollDue | None = None
        self._toll = button("", self._take_toll, "compact", once=True)
        self._toll.setProperty("tone", "bad")
        footer = row(
            self._toll, *self.rerolls.values(), self._reroll_member, self._hint, self.apply_bar, grow=self.apply_bar
        )
        footer.setStretchFactor(self._hint, 1)
        return as_widget(footer)

    def _connect_signals(self) -> None:
        """Pass clicks on the result to the Apply bar or the pick of dice, and redraw when the roll or table changes."""
        context = self._context
        self.apply_bar.choices_changed.connect(self.refresh)
        self.view.hit_buttons.halving_toggled.connect(self.apply_bar.toggle_halving)
        self.view.hit_buttons.change_wanted.connect(self.apply_bar.ask_adjustment)
        self.view.die_buttons.clicked.connect(self._toggle_die)
        context.results.shown_changed.connect(self.refresh)
        context.campaign.table_changed.connect(self.refresh)
        context.campaign.animation.changed.connect(self._follow_animation)

    def refresh(self, fresh: bool = False) -> None:
        """Show the result. It is ``fresh`` if it has just been rolled."""
        results = self._context.results
        entry = results.shown
        visible_entry = results.peeked_entry or entry  # While Peek is held, a secret roll is drawn with its result.
        is_one_line = self._is_one_line
        hits = self.apply_bar.show_entry(entry, brief=is_one_line)
        board = None
        if visible_entry:
            board = scoreboard(visible_entry, Audience(self._context.campaign.table, is_gm=True), hits)
        self._show_header(entry, board)

        has_rerolls = self._show_rerolls(entry, brief=is_one_line)
        self._show_toll(entry)
        has_apply_bar = not self.apply_bar.isHidden()
        has_toll = not self._toll.isHidden()
        self._has_footer = has_rerolls or has_apply_bar or has_toll
        self._arrange_footer(beside_result=is_one_line)
        self.view.show_result(board, results.shown_is_expanded, self.apply_bar.halving_by_target_name)
        self.view.show_pick(self._dice_pick)
        if fresh:
            self._needs_announcing = True
        self._follow_animation()
        self.height_wanted_changed.emit()

    def height_wanted(self, width: int, most: int) -> int:
        """Return the height that the card wants at a width, up to about ``most``.

        That is its resting height, unless the result is being shown in full and needs more.
        """
        px = self._context.theme.px
        resting = px(_RESTING_HEIGHT)
        if self._context.campaign.table.has_characters:
            resting = px(_RESTING_HEIGHT_WITH_CHARACTERS)
        tallest = max(most, px(_LEAST_USABLE_HEIGHT))
        if not self._context.results.shown_is_expanded:
            return min(resting, tallest)
        layout = self.layout()
        assert layout
        margins = layout.contentsMargins()
        around_result = margins.top() + self._header.sizeHint().height() + _GAP + margins.bottom()
        if self._has_footer:
            around_result += self._footer.sizeHint().height() + _GAP
        needed = around_result + self.view.height_wanted(width - 2 * GUTTER, most - around_result)
        return min(max(resting, needed), tallest)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Show the result in full on a click, if it had shrunk."""
        self._context.results.expand()

    @property
    def _is_one_line(self) -> bool:
        """Whether the result has shrunk to one line, as an old one does at a table with characters."""
        return self._context.campaign.table.has_characters and not self._context.results.shown_is_expanded

    def _arrange_footer(self, beside_result: bool) -> None:
        """Put the buttons under the result or beside it. While it is being animated, their room is kept for them."""
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._body.setDirection(QBoxLayout.Direction.TopToBottom)
        if beside_result:
            policy.setHorizontalPolicy(QSizePolicy.Policy.Fixed)
            self._body.setDirection(QBoxLayout.Direction.LeftToRight)
        policy.setRetainSizeWhenHidden(self._has_footer)
        self._footer.setSizePolicy(policy)

    def _follow_animation(self) -> None:
        """Read the verdict out once it has appeared, and show the buttons that would have given it away."""
        board = self.view.board
        has_verdict = self.view.stage.has_verdict
        self._footer.setVisible(self._has_footer and has_verdict)
        if board and self._needs_announcing and has_verdict:
            self._needs_announcing = False
            announce(self.view, joined(". ", board.roll.line, *board.moments))

    def _show_toll(self, entry: Entry | None) -> None:
        """Show the button that takes off the health lost for making this roll, as by bleeding, while that is due."""
        campaign = self._context.campaign
        self._toll_due = None
        if entry:
            with suppress(StorageError):  # Nothing could be taken in a campaign that cannot be read.
                self._toll_due = toll_for_roll(entry, campaign.table, campaign.stored)
        self._toll.setVisible(self._toll_due is not None)
        if entry and self._toll_due:
            self._toll.setText(escape_ampersands(self._toll_due.label))
            named(
                self._toll,
                self._toll_due.label,
                f"{entry.roller_name} loses this much for acting. Click to take it off.",
            )

    def _take_toll(self) -> None:
        """Take off the health that the roller loses for acting, as from bleeding, when its button is clicked."""
        if self._toll_due:
            self._commands.fight_commands.take_toll(self._toll_due)

    def _show_header(self, entry: Entry | None, board: Scoreboard | None) -> None:
        """Show the roll's title, and those of the buttons beside it that apply to the roll."""
        title = ""
        if board:
            title = ", ".join([board.roll.title, *board.roll.badges])
        self.title.setText(title)
        is_secret = bool(entry and entry.secret)
        self.peek_button.setVisible(is_secret)
        self.reveal_button.setVisible(is_secret)
        self.amend_button.setVisible(bool(entry and not edit_refusal(entry)))
        self.more_button.setVisible(entry is not None)

    def _show_rerolls(self, entry: Entry | None, brief: bool) -> bool:
        """Show a button for each re-roll that the rules give, and return whether there is any.

        A ``brief`` card has no room for them, and leaves them to its More menu.
        """
        offers = {}  # By who would roll again: ACTOR, OPPONENT, or a member of a group.
        if entry and not brief:
            offers = {offer.side: offer for offer in reroll_offers(entry, self._context.campaign.table)}
        self._dice_pick = None
        roller_may_reroll = ACTOR in offers and not offers[ACTOR].refusal
        if entry and roller_may_reroll:
            picked_so_far = self._context.results.picked_in(entry)
            self._dice_pick = dice_pick(entry, self._context.campaign.table, picked_so_far)
        self._show_hint(has_rerolls=bool(offers))
        a_member_may_reroll = any(side not in (ACTOR, OPPONENT) for side in offers)
        self._reroll_member.setVisible(a_member_may_reroll)
        for side, reroll_button in self.rerolls.items():
            reroll_button.setVisible(side in offers)
            if entry and side in offers:
                self._show_offer(reroll_button, entry, offers[side], is_contest=OPPONENT in offers)
        return bool(offers)

    def _show_hint(self, has_rerolls: bool) -> None:
        """Say beside the re-roll buttons how to pick the dice, if there are any to pick."""
        self._hint.clear()
        if self._dice_pick:
            self._hint.setText(f"Click the dice to throw again: up to {self._dice_pick.most}.")
        # Even with no words, the hint takes up the width that the buttons leave, unless the Apply bar does that.
        self._hint.setVisible(has_rerolls and self.apply_bar.isHidden())

    def _show_offer(self, reroll_button: QPushButton, entry: Entry, offer: RerollOffer, is_contest: bool) -> None:
        """Write a re-roll on its button. A second line says what it would give, or why it is refused and greyed.

        A contest has two buttons, so there a long refusal is only in the tooltip.
        """
        if offer.refusal:
            second_line = offer.refusal
            if is_contest and len(offer.refusal) > _LONGEST_REFUSAL_IN_A_CONTEST:
                second_line = ""
            tip = offer.refusal
            reroll_button.setEnabled(False)
        else:
            picked = self._context.results.picked_in(entry)
            advice = reroll_advice(entry, self._context.campaign.table, offer.side, picked)
            second_line = advice.brief
            tip = joined(" ", advice.full, _REROLL_HELP)
            reroll_button.setEnabled(not advice.throws_nothing)
        reroll_button.setText(escape_ampersands(joined("\n", offer.label, second_line)))
        named(reroll_button, offer.label, tip)

    def _toggle_die(self, die: str) -> None:
        """Pick a die for the second throw, or put it back."""
        results = self._context.results
        if results.shown and self._dice_pick:
            results.set_dice_to_rethrow(results.shown, self._dice_pick.toggled(die))
            self.refresh()

    def _offer_members(self) -> None:
        """Open a menu of the members of a group who could roll again."""
        if entry := self._context.results.shown:
            menu = one_use_menu(self)
            self._commands.add_rerolls(menu, entry)
            menu.popup(point_below(self._reroll_member))

    def _offer_menu(self) -> None:
        """Open the shown roll's menu under the More button."""
        if entry := self._context.results.shown:
            self._commands.offer_menu(entry, point_below(self.more_button))
