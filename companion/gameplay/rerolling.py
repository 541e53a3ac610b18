"""Who may re-roll a stored roll, and which of its dice stand."""

from msgspec import Struct

from companion.dice.faces import Draw
from companion.gameplay.table import Table
from companion.storage.characters import Character
from companion.storage.entry import Entry
from companion.systems.rolling import ACTOR, OPPONENT


class RerollOffer(Struct, frozen=True):
    """``side`` is ACTOR or OPPONENT. ``refusal`` is why it cannot be taken; empty if it can."""

    side: str
    label: str
    refusal: str


def reroll_offers(entry: Entry, table: Table) -> list[RerollOffer]:
    """One for each side that the rules give a re-roll."""
    roll = entry.roll
    if roll is None or not roll.reroll:
        return []
    offers = [_offer(entry, table, ACTOR, roll.reroll, roll.reroll_barred)]
    # A contest of format 1 did not record whether the opponent's dice forbid it.
    if roll.margin is not None and roll.owners:
        offers.append(_offer(entry, table, OPPONENT, f"Their {roll.reroll.lower()}", roll.opponent_reroll_barred))
    return offers


def reroll_refusal(entry: Entry, table: Table, side: str) -> str:
    """Why that side cannot re-roll; empty if it can."""
    refusals = (offer.refusal for offer in reroll_offers(entry, table) if offer.side == side)
    return entry.edit_refusal or next(refusals, "These rules have no re-roll.")


def rerolls_left(entry: Entry, table: Table, side: str) -> tuple[Character, str, int] | None:
    """The character on that side, the tracker that counts their re-rolls and its value; None if nothing counts them."""
    owner = entry.character_id if side == ACTOR else next(iter(entry.origin.members.values()), 0)
    character, game = table.characters.get(owner), table.games.get(entry.system)
    if character is None or game is None:
        return None
    left = character.trackers.get(game.id, {}).get(game.table.reroll_tracker)
    return None if left is None else (character, game.table.reroll_tracker, left)


def standing_dice(entry: Entry, side: str) -> list[Draw]:
    """The dice that stay as they fell when ``side`` re-rolls: the other side's."""
    return [draw for version in entry.versions for draw in version.roll.draws if draw.actors != (side == ACTOR)]


def _offer(entry: Entry, table: Table, side: str, label: str, barred: str) -> RerollOffer:
    counting = rerolls_left(entry, table, side)
    refusals = (
        entry.edit_refusal,
        "A re-roll is final." if entry.has_rerolled(side) else "",
        "Already re-rolled." if entry.rerolled else "",
        barred,
        f"{counting[0].name} has no re-rolls left." if counting and not counting[2] else "",
    )
    return RerollOffer(side, f"{label} ({counting[2]} left)" if counting else label, next(filter(None, refusals), ""))
