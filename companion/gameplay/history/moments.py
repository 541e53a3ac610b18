"""What makes a roll worth a cheer or a groan: a critical hit, an exploding die, or a rare result."""

import math
from collections.abc import Sequence

from companion.dice.throwing import ThrownDie
from companion.engine.roll import Shape
from companion.gameplay.audience import Audience
from companion.gameplay.history.roll_view import RollView
from companion.storage.characters import GM_ID
from companion.storage.entry import Entry

_RARE = 1 / 100
_TOO_SMALL_TO_STORE = 1e-300
_SIGNIFICANT_DIGITS = 3


def moments_of(entry: Entry, view: RollView, audience: Audience) -> tuple[str, ...]:
    """Return each remarkable thing about a roll in a few words. ``view`` is the roll as the audience sees it."""
    moments = []
    if view.special_throw:
        moments.append(f"{view.special_throw.capitalize()}!")
    exploded = [die for hand in view.hands for die in hand.dice if die.exploded]
    if exploded:
        moments.append(_explosion_words(exploded))
    # Rarity gives away the odds, so it is told only to an audience that may know the numbers of everyone in the roll.
    # GM_ID stands for an opponent with no sheet, and is included whether or not this roll had one.
    everyone = [entry.character_id, *entry.origin.member_ids.values(), GM_ID]
    may_know_the_odds = all(audience.sees_numbers_of(character_id) for character_id in everyone)
    if may_know_the_odds and (one_in := _rarity(entry)):
        moments.append(f"1 in {one_in:,}")
    return tuple(moments)


def _explosion_words(exploded: Sequence[ThrownDie]) -> str:
    """Announce one or more dice that have exploded."""
    first = exploded[0]
    if len(exploded) == 1:
        return f"The {first.name or first.die} explodes!"
    if first.name and all(die.name == first.name for die in exploded):  # Such as the Chaos die, again and again.
        return f"The {first.name} explodes {len(exploded)} times!"
    return f"{len(exploded)} dice explode!"


def _rarity(entry: Entry) -> int | None:
    """Return N if a result at least as extreme as this one comes once in N rolls, or None if it is not rare.

    The outcomes beyond it are counted too. Otherwise every result of a d1000 would be rare.
    """
    version = entry.versions[-1]
    outcomes = [chance.outcome_id for chance in version.chances]  # From the worst to the best.
    has_one_outcome = version.roll.shape not in (Shape.EACH, Shape.SERIES)
    if not has_one_outcome or version.roll.outcome_id not in outcomes:
        return None
    place = outcomes.index(version.roll.outcome_id)
    this_or_worse = sum(possible.chance for possible in version.chances[: place + 1])
    this_or_better = sum(possible.chance for possible in version.chances[place:])
    chance = min(this_or_worse, this_or_better)
    if not _TOO_SMALL_TO_STORE < chance <= _RARE:
        return None
    # It is rounded down, so that it never sounds rarer than it is. The stored chance is a float, a hair off exact.
    one_in = math.floor(round(1 / chance, ndigits=6))
    # Keep only the first few digits, so that 13,742 becomes 13,700.
    unit: int = 10 ** (len(str(one_in)) - _SIGNIFICANT_DIGITS)
    return one_in // unit * unit
