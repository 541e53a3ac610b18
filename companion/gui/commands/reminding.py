"""Reminds the GM of a roll that is still to be applied when its turn ends, whether they or a player ended it."""

from contextlib import suppress
from functools import partial

from companion.engine.counters import THE_FIGHT
from companion.errors import StorageError
from companion.gameplay.fight.tolls import toll_for_roll
from companion.gameplay.fight.turns import MOST_ROLLS_IN_A_TURN
from companion.gameplay.history.roll_view import gm_view
from companion.gameplay.table import FightState
from companion.gui.context import Context
from companion.storage.entry import Entry
from companion.words import joined

_SHOW = "Show it"


class TurnReminder:
    """Watches each game's turns, and warns the GM when one ends with a roll that is still to be applied."""

    def __init__(self, context: Context) -> None:
        self._context = context
        # The turns under way, by game id: the fight's state, and the id of the last roll before the turn began.
        self._turns: dict[str, tuple[FightState, int]] = {}
        self._reminded_roll_id: int | None = None  # The roll that the GM was last warned of, until it is dealt with.
        context.campaign.opened.connect(self._start_afresh)
        context.campaign.table_changed.connect(self._follow_table)

    def _start_afresh(self) -> None:
        """Forget the turns that were being watched, because another campaign has been opened."""
        self._turns = {}
        self._reminded_roll_id = None
        self._follow_table()

    def _follow_table(self) -> None:
        """Withdraw a reminder that has been acted on, and look through the rolls of any turn that has just ended."""
        campaign = self._context.campaign
        with suppress(StorageError):  # Nothing could be applied in a campaign that cannot be read.
            if self._reminded_roll_id:
                reminded_roll = campaign.stored.history.entry(self._reminded_roll_id)
                if not self._left_to_do(reminded_roll):
                    self._context.notice.dismiss_if_offering(_SHOW)  # A notice is known by the label of its button.
                    self._reminded_roll_id = None
            for system in campaign.table.games:
                self._follow_turn(system, campaign.table.fight_state(system))

    def _follow_turn(self, system: str, state: FightState) -> None:
        """Compare one game's fight with its last known state. Check the rolls of an ended turn, and watch a new one."""
        stored = self._context.campaign.stored
        if system in self._turns:
            watched_state, last_roll_before_turn = self._turns[system]
            if state == watched_state:
                return
            del self._turns[system]
            rolls_of_turn = stored.history.rolls_after(system, last_roll_before_turn, MOST_ROLLS_IN_A_TURN)
            self._remind_of_first(rolls_of_turn)
        is_someones_turn = bool(state.acting_character_id)
        if is_someones_turn:
            start_of_turn = stored.events.last_of(THE_FIGHT, system)
            last_roll_before_turn = start_of_turn.previous_roll_id
            self._turns[system] = state, last_roll_before_turn

    def _remind_of_first(self, rolls: list[Entry]) -> None:
        """Warn of the first of these rolls for which something is left to do."""
        for roll in rolls:
            if left_to_do := self._left_to_do(roll):
                title = gm_view(roll, self._context.campaign.table).title
                self._context.notice.warn(f"{title}: {left_to_do}.", _SHOW, partial(self._show, roll.id))
                self._reminded_roll_id = roll.id
                return

    def _left_to_do(self, roll: Entry) -> str:
        """Return what the GM has yet to do about a roll, such as "to apply, bleeding due"; or "" if nothing."""
        campaign = self._context.campaign
        words = gm_view(roll, campaign.table).to_do
        if due := toll_for_roll(roll, campaign.table, campaign.stored):
            return joined(", ", words, f"{due.toll.name.lower()} due")
        return words

    def _show(self, roll_id: int) -> None:
        """Show a roll on the result card. The reminder's button does this."""
        with self._context.notice.showing_errors():
            self._context.results.show(self._context.campaign.stored.history.entry(roll_id), expanded=True)
