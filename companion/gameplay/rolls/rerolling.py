"""Who may re-roll a stored roll, what it costs them, and which of its dice stand.

A ``side`` here says whose dice in the roll are meant: ACTOR, OPPONENT or a member's name.
"""

from msgspec import Struct

from companion.dice.faces import Draw
from companion.engine.counters import FOES_SIDE, HEROES_SIDE, SIDE_NAMES
from companion.engine.roll import ACTOR, OPPONENT, Shape
from companion.gameplay.rolls.refusals import edit_refusal
from companion.gameplay.table import Table
from companion.storage.characters import NOBODY, Character
from companion.storage.entry import Entry


class RerollOffer(Struct, frozen=True):
    """A re-roll that the rules give.

    ``refusal`` is why it cannot be taken, and is empty if it can.
    """

    side: str
    label: str
    refusal: str


class Supply(Struct, frozen=True):
    """The counter that a re-roll spends: who holds it, and how many are ``left``, if it is being counted."""

    holder: int
    counter: str
    left: int | None


def reroll_offers(entry: Entry, table: Table) -> list[RerollOffer]:
    """Return an offer for each side that the rules give a re-roll. A shared counter is for its own side alone."""
    roll = entry.roll
    game = table.games.get(entry.system)
    if roll is None:
        return []
    ways = []  # Each is a side, the label of its re-roll, and why the dice bar it, if they do.
    if roll.reroll:
        ways.append((ACTOR, roll.reroll, roll.reroll_barred))
    # A roll of format 1 did not record whose its dice are, or whether the opponent's forbid it.
    if roll.owners and roll.reroll and roll.shape is Shape.CONTEST:
        ways.append((OPPONENT, f"Their {roll.reroll.lower()}", roll.opponent_reroll_barred))
    if roll.owners and game:
        ways += [(side, label, "") for side, label in game.rerolls.further_offers(roll)]
    if game and game.rerolls.counter and (paying_side := game.rerolls.counter.side):
        ways = [
            (side, label, barred) for side, label, barred in ways if _side_of_table(entry, table, side) == paying_side
        ]
    return [_offer(entry, table, *way) for way in ways]


def players_reroll(entry: Entry, table: Table, character_id: int) -> RerollOffer | None:
    """Return the one re-roll that a player may take from their phone: that of their own dice, in an open roll."""
    if entry.character_id != character_id or entry.secret:
        return None
    return next((offer for offer in reroll_offers(entry, table) if offer.side == ACTOR), None)


def reroll_refusal(entry: Entry, table: Table, side: str) -> str:
    """Return why that side cannot re-roll; empty if it can."""
    refusals = (offer.refusal for offer in reroll_offers(entry, table) if offer.side == side)
    return edit_refusal(entry) or next(refusals, "These rules have no re-roll.")


def supply_of(entry: Entry, table: Table, side: str) -> Supply | None:
    """Return where that side's re-roll comes from, or None if no counter could pay for it."""
    game = table.games.get(entry.system)
    if game is None or game.rerolls.counter is None:
        return None
    counter = game.rerolls.counter
    holder = counter.side
    if holder is None and (owner := _owner(entry, table, side)):
        holder = owner.id
    if holder is None:
        return None
    return Supply(holder, counter.name, table.count_of(holder, game.id, counter.name))


def standing_dice(entry: Entry, side: str) -> list[Draw]:
    """Return the dice that stay as they fell when ``side`` re-rolls: everyone else's."""
    draws = entry.draws
    if side == ACTOR:
        return [draw for draw in draws if not draw.is_actors]
    if side == OPPONENT:
        return [draw for draw in draws if draw.is_actors]
    return [draw for draw in draws if draw.thrower != side]


def _owner(entry: Entry, table: Table, side: str) -> Character | None:
    """Return the character who threw one side's dice, or None if they have no sheet."""
    members = entry.origin.members
    if side == ACTOR:
        return table.characters.get(entry.character_id)
    if side == OPPONENT:
        # The members are those whom the roll was made against, and a contest has at most one.
        opponent_id = next(iter(members.values()), NOBODY)
        return table.characters.get(opponent_id)
    return table.characters.get(members.get(side, NOBODY))


def _side_of_table(entry: Entry, table: Table, side: str) -> int:
    """Return whose side of the table someone in a roll is on. An opponent who has no sheet is a foe."""
    is_foe = side == OPPONENT
    if character := _owner(entry, table, side):
        is_foe = character.foe
    if is_foe:
        return FOES_SIDE
    return HEROES_SIDE


def _offer(entry: Entry, table: Table, side: str, label: str, barred: str) -> RerollOffer:
    supply = supply_of(entry, table, side)
    if supply and supply.left is not None:
        label = f"{label} ({supply.left} left)"
    return RerollOffer(side, label, _refusal(entry, side) or barred or _none_left(supply, table))


def _refusal(entry: Entry, side: str) -> str:
    """Say why what has already happened to a roll keeps this side from re-rolling it. Empty if nothing does."""
    if refusal := edit_refusal(entry):
        return refusal
    if entry.has_rerolled(side):
        return "A re-roll is final."
    if entry.rerolled:
        return "Already re-rolled."
    return ""


def _none_left(supply: Supply | None, table: Table) -> str:
    """Say that the re-rolls have run out. Empty if some are left, or if nobody is counting them."""
    if supply is None or supply.left != 0:
        return ""
    if supply.holder in SIDE_NAMES:
        return "There are none left."
    return f"{table.characters[supply.holder].name} has no {supply.counter.lower()} left."
