"""Who may re-roll a stored roll, what it costs them, and which of its dice stand."""

from msgspec import Struct

from companion.dice.faces import Draw
from companion.engine.roll import ACTOR, OPPONENT
from companion.gameplay.table import Table
from companion.storage.characters import Character
from companion.storage.entry import Entry


class RerollOffer(Struct, frozen=True):
    """``side`` is ACTOR, OPPONENT or a member's name. ``refusal`` is why it cannot be taken; empty if it can."""

    side: str
    label: str
    refusal: str


class Supply(Struct, frozen=True):
    """How many re-rolls are ``left`` on a ``character``'s sheet; or with no character, in the heroes' pool."""

    left: int
    character: Character | None = None


def reroll_offers(entry: Entry, table: Table) -> list[RerollOffer]:
    """One for each side that the rules give a re-roll. A pool is for heroes alone."""
    roll, game = entry.roll, table.games.get(entry.system)
    if roll is None:
        return []
    ways = [(ACTOR, roll.reroll, roll.reroll_barred)] if roll.reroll else []
    # A roll of format 1 did not record whose its dice are, or whether the opponent's forbid it.
    if roll.owners and roll.reroll and roll.margin is not None:
        ways.append((OPPONENT, f"Their {roll.reroll.lower()}", roll.opponent_reroll_barred))
    if roll.owners and game:
        ways += [(side, label, "") for side, label in game.table.further_rerolls(roll)]
    if game and game.table.reroll_pool:
        ways = [way for way in ways if _is_hero(entry, table, way[0])]
    return [_offer(entry, table, *way) for way in ways]


def reroll_refusal(entry: Entry, table: Table, side: str) -> str:
    """Why that side cannot re-roll; empty if it can."""
    refusals = (offer.refusal for offer in reroll_offers(entry, table) if offer.side == side)
    return entry.edit_refusal or next(refusals, "These rules have no re-roll.")


def supply_of(entry: Entry, table: Table, side: str) -> Supply | None:
    """Where that side's re-roll comes from; None if nothing counts them."""
    character, game = _owner(entry, table, side), table.games.get(entry.system)
    if game and game.table.reroll_pool:
        left = table.options.pools.get(game.id)
        return None if left is None else Supply(left)
    left = character.trackers.get(game.id, {}).get(game.table.reroll_tracker) if character and game else None
    return None if left is None else Supply(left, character)


def standing_dice(entry: Entry, side: str) -> list[Draw]:
    """The dice that stay as they fell when ``side`` re-rolls: everyone else's."""
    draws = [draw for version in entry.versions for draw in version.roll.draws]
    if side in (ACTOR, OPPONENT):
        return [draw for draw in draws if draw.actors != (side == ACTOR)]
    return [draw for draw in draws if draw.slot.rsplit("/", 3)[0] != side]


def _owner(entry: Entry, table: Table, side: str) -> Character | None:
    members = entry.origin.members
    owner = entry.character_id if side == ACTOR else members.get(next(iter(members), "") if side == OPPONENT else side)
    return table.characters.get(owner or 0)


def _is_hero(entry: Entry, table: Table, side: str) -> bool:
    character = _owner(entry, table, side)
    return not character.foe if character else side != OPPONENT


def _offer(entry: Entry, table: Table, side: str, label: str, barred: str) -> RerollOffer:
    supply, none_left = supply_of(entry, table, side), ""
    if supply and not supply.left:
        none_left = f"{supply.character.name} has no re-rolls left." if supply.character else "There are none left."
    refusals = (
        entry.edit_refusal,
        "A re-roll is final." if entry.has_rerolled(side) else "",
        "Already re-rolled." if entry.rerolled else "",
        barred,
        none_left,
    )
    return RerollOffer(side, f"{label} ({supply.left} left)" if supply else label, next(filter(None, refusals), ""))
