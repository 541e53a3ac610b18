"""What one tier does to one target. The odds, the result and Apply all come from here."""

from msgspec import Struct

from companion.engine.changes import TakeDamage
from companion.engine.effects.clauses import Clause, Effect, Faces
from companion.games.power_roll.fight.creature import Creature


class Attack(Struct, frozen=True, cache_hash=True):
    """A move on one target."""

    roller: Creature
    target: Creature
    area: bool = False  # The move has the Area keyword.
    minions_hit: int = 1  # How many of a squad it hits.
    extra_attackers_damage: int | None = 0  # From further minions who attack. None if their free strike is not known.
    surge_damage: int = 0  # The damage that surges add. In a squad, it falls on one minion only.
    potency_bonus: int = 0  # What surges add to the number that a potency tests against.


def lands(clause: Clause, attack: Attack) -> bool | None:
    """Return whether a clause of a tier's text takes effect; None if that rests on a score that is not on a sheet.

    One with a potency, such as "M < 2, prone", does if the target's Might is below 2. Any other always does.
    """
    if clause.potency is None:
        return True
    threshold = clause.potency.threshold(attack.roller.numbers)
    score = dict(attack.target.scores).get(clause.potency.score)
    if threshold is None or score is None:
        return None
    return score < threshold + attack.potency_bonus


def damage_of(effect: Effect, attack: Attack, faces: Faces) -> int | None:
    """Return the Stamina that the target loses to one tier's ``effect``, or None if that cannot be worked out.

    ``faces`` has the sum that each set of damage dice rolled.
    """
    dealt = damage_dealt(effect, attack, faces)
    if dealt is None:
        return None
    return sum(attack.target.stamina_lost_to(damage.amount, damage.types) for damage in dealt)


def damage_dealt(effect: Effect, attack: Attack, faces: Faces) -> list[TakeDamage] | None:
    """Return each lot of damage before it meets weakness and immunity, or None if that cannot be worked out.

    "8 damage, 4 corruption damage" is two lots. Against a squad, each lot is the sum for all the minions that are hit,
    because a squad meets weakness and immunity only once.
    """
    lots = _lots_that_land(effect, attack, faces)
    if lots == []:  # With no damage for extra attackers to add to, it does not matter if theirs is unknown.
        return []
    if lots is None or attack.extra_attackers_damage is None:
        return None
    amounts = [amount for amount, _types in lots]
    # When a squad attacks together, each minion after the first adds its free strike to the first lot of damage.
    amounts[0] += attack.extra_attackers_damage
    # Surges add to the first lot too, but if several minions are hit, only for one of them.
    with_surges = [amounts[0] + attack.surge_damage, *amounts[1:]]
    on_first_creature = _capped(with_surges, attack)
    on_each_other_minion = _capped(amounts, attack)
    other_minions = attack.minions_hit - 1
    dealt = []
    for (_, types), on_first, on_each_other in zip(lots, on_first_creature, on_each_other_minion, strict=True):
        dealt.append(TakeDamage(on_first + on_each_other * other_minions, types))
    return dealt


def _lots_that_land(effect: Effect, attack: Attack, faces: Faces) -> list[tuple[int, tuple[str, ...]]] | None:
    """Return the amount and types of each lot of damage that lands, or None if any of that is unknown."""
    if effect.unreadable:
        return None
    lots = []
    for clause in effect.clauses:
        if not clause.damage:
            continue
        landed = lands(clause, attack)
        if landed is None:
            return None
        if not landed:
            continue
        for damage in clause.damage:
            amount = damage.rolled(attack.roller.numbers, faces)
            if amount is None:
                return None
            lots.append((amount, damage.types))
    return lots


def _capped(amounts: list[int], attack: Attack) -> list[int]:
    """Return the lots of damage that fall on one creature, cut down if an area ability hits a minion.

    An area takes no more than that minion's own Stamina in all: for a minion with 5, [4, 3] becomes [4, 1].
    """
    if not (attack.area and attack.target.stamina_per_minion):
        return amounts
    room = attack.target.stamina_per_minion
    capped = []
    for amount in amounts:
        capped.append(min(amount, room))
        room -= capped[-1]
    return capped
