"""The health that a creature loses for acting, as from bleeding. It is offered to the GM, and never taken unasked."""

from msgspec import Struct
from msgspec.structs import replace

from companion.dice.faces import FaceSource
from companion.engine.amounts import thrown_amount
from companion.engine.changes import TakeDamage
from companion.engine.fight import Toll
from companion.engine.situation import Situation
from companion.errors import InputError
from companion.gameplay.editing.editor import Editor
from companion.gameplay.fight.by_hand import record_by_hand
from companion.gameplay.table import Table
from companion.storage.campaign import Campaign
from companion.storage.entry import Entry
from companion.storage.events import Cause


class TollDue(Struct, frozen=True):
    """A toll that one character owes, for a stored roll or else for something that took no roll."""

    toll: Toll
    character_id: int
    system: str
    roll_id: int | None = None

    @property
    def label(self) -> str:
        """The text of the button that takes the toll, as in "Bleeding: 1d6 + 2".

        The amount is shown as "?" if the sheet lacks a stat that is needed to work it out.
        """
        return f"{self.toll.name}: {self.toll.amount or '?'}"

    def throw(self, source: FaceSource) -> int:
        """Return the health that is lost, with any dice thrown."""
        amount = thrown_amount(self.toll.amount, source, self.toll.name.lower())
        source.finish()  # This refuses any typed faces that were left over.
        return amount


def toll_for(situation: Situation, system: str, table: Table) -> TollDue | None:
    """Return what the roller in a situation owes for acting, if anything."""
    fight = table.fight_rules_in(system)
    roller = situation.roller
    if fight is None or roller.character_id not in table.characters_at_table:
        return None
    # The toll may need a stat that the sheet lacked when the roller acted. Use it if it has been filled in since.
    sheet_now = table.characters[roller.character_id].stats.get(system, {})
    roller_with_gaps_filled = replace(roller, stats=sheet_now | roller.stats)
    toll = fight.toll_for_acting(replace(situation, roller=roller_with_gaps_filled))
    had_health_to_lose = fight.health_of(roller.stats) is not None  # By the sheet as it was when they acted.
    if toll is None or not had_health_to_lose:
        return None
    return TollDue(toll, roller.character_id, system)


def toll_for_roll(entry: Entry, table: Table, campaign: Campaign) -> TollDue | None:
    """Return what the roller still owes for a roll that stands. A roll and its re-rolls owe it only once."""
    if entry.situation is None or not entry.stands:
        return None
    due = toll_for(entry.situation, entry.system, table)
    if due is None:
        return None
    for roll in campaign.history.with_rerolls(entry):
        taken = campaign.events.of_roll(roll.id, Cause.TOLL)
        if taken and not taken.event.struck:
            return None
    return replace(due, roll_id=entry.id)


def take_toll(editor: Editor, due: TollDue, source: FaceSource) -> str:
    """Throw a toll's dice, take that much health from the creature, and return the loss in words.

    Neither defences nor temporary health reduce the loss.
    """
    toll = due.toll
    with editor.campaign.database.writing():
        table = editor.table
        name = table.characters[due.character_id].name
        if toll.missing_stat:
            raise InputError(
                f"{toll.name} needs {name}’s {toll.missing_stat}. Give it on their sheet, under More stats."
            )
        if due.roll_id:  # Since the toll was offered, it may have been taken, or its roll voided.
            entry = editor.campaign.history.entry(due.roll_id)
            if not toll_for_roll(entry, table, editor.campaign):
                raise InputError(f"{toll.name} is no longer due for that roll.")
        amount = due.throw(source)
        loss = TakeDamage(amount, ignores_defences=True, bypasses_temporary=True)
        return record_by_hand(
            editor,
            words=f"{name} loses {amount} to {toll.name.lower()}",
            undo_words=f"{name}’s {toll.name.lower()}",
            steps=[table.step_for(due.character_id, due.system, loss)],
            toll_of_roll=due.roll_id,
        )
