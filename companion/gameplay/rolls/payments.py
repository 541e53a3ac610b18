"""Pays for moves and re-rolls, and refunds them when a roll is voided."""

from companion.engine.changes import Spend
from companion.engine.moves import Move
from companion.engine.roll import ACTOR
from companion.gameplay.choosing.costs import price_of
from companion.gameplay.editing.journal import Journal
from companion.gameplay.history.roll_view import name_of_side, title_of
from companion.gameplay.rolls.rerolling import reroll_counter_of
from companion.gameplay.table import Table, TableReader
from companion.storage.entry import Entry
from companion.storage.events import Cause, Event


class Payments:
    """Puts what rolls cost in the ledger, and gives it back. Its methods run inside the caller's transaction."""

    def __init__(self, tables: TableReader, journal: Journal) -> None:
        self._tables = tables
        self._campaign = tables.campaign
        self._journal = journal

    def pay_for_move(self, entry: Entry, move: Move | None) -> None:
        """Spend what a roll's move costs, and use up its action. Like the roll itself, this is no undo step."""
        table = self._tables.read()
        price = price_of(table, table.game(entry.system), table.characters[entry.character_id], move)
        if price.steps:
            words = f"Cost of {title_of(entry)}"
            with self._journal.undo_step(words, undoable=False):
                self._journal.record(Event(cause=Cause.COST, words=words, steps=price.steps, roll_id=entry.id))

    def pay_for_reroll(self, entry: Entry, table: Table, side: str, reroll_id: int) -> None:
        """Spend one from the counter that pays for this side's re-roll of ``entry``, if there is such a counter."""
        supply = reroll_counter_of(entry, table, side)
        if supply is None:
            return
        step = table.step_for(supply.holder, entry.system, Spend(supply.counter, 1))
        words = f"Re-roll of {title_of(entry)}"
        if side != ACTOR:
            words = f"{name_of_side(entry, side)} re-rolls in {title_of(entry)}"
        self._journal.record(Event(cause=Cause.REROLL, words=words, steps=(step,), roll_id=reroll_id))

    def refund_or_recharge(self, entry: Entry, voided: bool) -> None:
        """Give back what was paid for a roll that has just been voided; or pay again, if it has been brought back.

        A move's cost and toll are shared by a roll and its re-rolls, and come back only once all of those are voided.
        A toll is not taken again but offered afresh, as the GM may have taken it back for another reason.
        """
        self._set_refunded(entry.id, Cause.REROLL, voided)
        history = self._campaign.history
        up_to_date_entry = history.entry(entry.id)  # ``entry`` is from before it was voided or brought back.
        roll_and_rerolls = history.with_rerolls(up_to_date_entry)
        all_are_voided = all(roll.voided for roll in roll_and_rerolls)
        for roll in roll_and_rerolls:
            self._set_refunded(roll.id, Cause.COST, refunded=all_are_voided)
            if all_are_voided:
                self._set_refunded(roll.id, Cause.TOLL, refunded=True)

    def _set_refunded(self, roll_id: int, cause: Cause, refunded: bool) -> None:
        """Refund what a roll paid for this cause, if it paid anything; or if not ``refunded``, charge it again."""
        paid = self._campaign.events.of_roll(roll_id, cause)
        if paid is None:
            return
        was_refunded = paid.event.struck  # A payment is refunded by striking its event from the ledger.
        if was_refunded != refunded:
            self._journal.strike(paid, struck=refunded)
