"""What one tier does to one target. The odds, the result and Apply all come from here."""

from msgspec import Struct

from companion.engine.changes import TakeDamage
from companion.engine.effects.clauses import Clause, Effect, Faces
from companion.games.power_roll.fight.creature import Creature


class Attack(Struct, frozen=True, cache_hash=True):
    """A move on one target."""

    roller: Creature
    target: Creature
    area: bool = False
    minions: int = 1  # How many of a squad it hits.
    joining_damage: int | None = 0  # From further minions who attack. None if their free strike is not known.
    surge: int = 0  # More damage, against one creature only.
    potency_bonus: int = 0


def lands(clause: Clause, attack: Attack) -> bool | None:
    """Return whether a clause takes effect; None if that rests on a score that is not on a sheet."""
    if clause.potency is None:
        return True
    threshold = clause.potency.threshold(attack.roller.numbers)
    score = dict(attack.target.scores).get(clause.potency.score)
    if threshold is None or score is None:
        return None
    return score < threshold + attack.potency_bonus


def damage_of(effect: Effect, attack: Attack, faces: Faces) -> int | None:
    """Return the Stamina that the target loses, or None if that cannot be worked out."""
    dealt = damage_dealt(effect, attack, faces)
    if dealt is None:
        return None
    return sum(attack.target.taken(damage.amount, damage.types) for damage in dealt)


def damage_dealt(effect: Effect, attack: Attack, faces: Faces) -> list[TakeDamage] | None:
    """Return each lot of damage before it meets weakness and immunity, or None if that cannot be worked out."""
    instances = _instances(effect, attack, faces)
    if instances == []:
        return []
    if instances is None or attack.joining_damage is None:
        return None
    amounts = [amount for amount, _ in instances]
    # Joining minions and surges add to the first lot of damage. Surges count against only one of the minions hit.
    amounts[0] += attack.joining_damage
    with_surges = [amounts[0] + attack.surge, *amounts[1:]]
    # A squad meets weakness and immunity once, after its minions' shares have been added up.
    dealt = []
    for (_, types), on_first, on_each_other in zip(
        instances, _capped(with_surges, attack), _capped(amounts, attack), strict=True
    ):
        dealt.append(TakeDamage(on_first + on_each_other * (attack.minions - 1), types))
    return dealt


def _instances(effect: Effect, attack: Attack, faces: Faces) -> list[tuple[int, tuple[str, ...]]] | None:
    """Return the amount and types of each lot of damage that lands, or None if any of that is unknown."""
    if effect.unreadable:
        return None
    instances = []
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
            instances.append((amount, damage.types))
    return instances


def _capped(amounts: list[int], attack: Attack) -> list[int]:
    """Limit the damage to one minion. An area takes no more from a minion than its own Stamina."""
    if not (attack.area and attack.target.stamina_per_minion):
        return amounts
    room = attack.target.stamina_per_minion
    capped = []
    for amount in amounts:
        capped.append(min(amount, room))
        room -= capped[-1]
    return capped
