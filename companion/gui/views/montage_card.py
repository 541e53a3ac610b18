"""A montage's tally, and the chance of each ending."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from PySide6.QtWidgets import QLabel

from companion.dice.percent import percent
from companion.engine.montage import MontageRules
from companion.engine.outcomes import Outcome
from companion.errors import StorageError
from companion.gameplay.fight import montage
from companion.gameplay.fight.montage import LOST, PASSED, WON, MontageView
from companion.gui.context import Context
from companion.gui.keys import add_command, one_use_menu, point_below
from companion.gui.widgets.basic import button, label, named, set_tip, set_tone
from companion.gui.widgets.layouts import Card, clear, column, row
from companion.storage.entry import Entry
from companion.words import joined, listed

_BY_HAND = {WON: "Count a &success", LOST: "Count a &failure", PASSED: "&Use a turn without a test, as for an assist"}


class MontageCard(Card):
    """The card above the odds while a montage is running.

    ``gm`` is true in the GM's window, where the card has a menu. On the player display it is larger, and has no odds
    while they are secret.
    """

    def __init__(self, context: Context, gm: bool) -> None:
        super().__init__("montage")
        self._context = context
        self._for_gm = gm
        self._rolls: list[Entry] | None = None  # The montage's rolls so far. None until ``refresh`` reads them.
        if gm:
            self._label_role = "strong"
            turn_role = "small"
        else:
            self._label_role = "heading"
            turn_role = "effect"
        self.tally = label(role=self._label_role, wrap=True)
        self.turn = label(role=turn_role, wrap=True)
        self.endings: dict[Outcome, QLabel] = {}
        self._more_button = named(
            button("More", self._offer_menu, "compact"), "More for the montage", "Count a turn, or end the montage."
        )
        self._endings_row = row(gap=10)
        self.fill(column(row(self.tally, self._more_button, grow=self.tally), self._endings_row, self.turn, gap=2))
        self._more_button.setVisible(gm)
        context.selection.changed.connect(self.refresh)
        context.campaign.rolls_updated.connect(self._reload_rolls)
        context.campaign.opened.connect(self._reload_rolls)

    def refresh(self) -> None:
        """Show the running montage, or hide the card if there is none. Its rolls are read once, and then kept."""
        selection = self._context.selection.now
        campaign = self._context.campaign
        running = selection.scene.montage
        rules = selection.game.montage_rules
        self.setVisible(bool(running and rules))
        if not (running and rules):
            self._rolls = None
            return
        with suppress(StorageError):  # If the history cannot be read, the card keeps what it last showed.
            if self._rolls is None:
                self._rolls = montage.rolls_since_start(selection, campaign.stored.history)
            with_odds = self._for_gm or not campaign.session.concealed
            self._show(montage.montage_view(selection, running, self._rolls, with_odds), rules)

    def _reload_rolls(self) -> None:
        """Read the montage's rolls again and show the new tally, because the history has changed."""
        self._rolls = None
        self.refresh()

    def _show(self, view: MontageView, rules: MontageRules) -> None:
        """Show the tally, whose turn it is, and each ending's chance; or once it is over, the ending reached."""
        if tuple(self.endings) != rules.endings:
            self._add_endings(rules.endings)
        counts = (
            f"{view.successes} of {view.limits.successes} successes, {view.failures} of {view.limits.failures} failures"
        )
        self.tally.setText(f"{view.title}: {counts}")
        self.turn.setText(self._turn_words(view, rules))
        if self._for_gm:
            set_tip(self, f"{self.turn.text()} {rules.estimate_note}")
        # Once the montage is over there are no odds, so only the ending that was reached stays visible.
        has_odds_to_tell = bool(view.odds or view.why_unknown)  # Unknown odds are told as "?".
        for ending, line in self.endings.items():
            chance = "?"
            if view.odds:
                chance = percent(view.odds[ending], places=1)
            was_reached = ending is view.ending
            if was_reached:
                line.setText(ending.label)
            else:
                line.setText(f"{ending.label} {chance}")
            line.setVisible(was_reached or has_odds_to_tell)

    def _turn_words(self, view: MontageView, rules: MontageRules) -> str:
        """Return the card's last line: the round and who has yet to act, unless it is over or its odds are unknown."""
        if view.why_unknown:
            return view.why_unknown
        if view.ending:
            return "The montage has ended."
        words = f"Round {view.round} of {rules.rounds}. To act: {listed(view.names_yet_to_act)}."
        if self._for_gm:
            return joined(" ", words, view.warning)
        return words

    def _add_endings(self, endings: Sequence[Outcome]) -> None:
        """Make a label for each way that the montage can end, side by side, in place of any earlier labels."""
        clear(self._endings_row)
        self.endings = {ending: label(role=self._label_role, wrap=True) for ending in endings}
        for ending, line in self.endings.items():
            set_tone(line, ending.tone)
            self._endings_row.addWidget(line, 1)

    def _offer_menu(self) -> None:
        """Open the GM's menu, which counts a turn without a roll, takes one back, or ends the montage."""
        menu = one_use_menu(self)
        choose = self._context.selection.choose  # It takes a function that makes the new selection from the old.
        running_montage = self._context.selection.now.scene.montage
        history = self._context.campaign.stored.history
        for result, text in _BY_HAND.items():
            count_turn = partial(montage.with_turn_by_hand, result=result, history=history)
            add_command(menu, text, partial(choose, count_turn))
        take_back = add_command(
            menu, "&Take back the last turn counted by hand", partial(choose, montage.without_last_by_hand)
        )
        take_back.setEnabled(bool(running_montage and running_montage.by_hand))
        menu.addSeparator()
        end_montage = partial(montage.with_montage, montage=None)
        add_command(menu, "&End the montage", partial(choose, end_montage))
        menu.popup(point_below(self._more_button))
