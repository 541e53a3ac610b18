"""What one tier does to one target. The odds, the result and Apply all come from here."""

from msgspec import Struct

from companion.engine.effects.clauses import Clause, Effect, Faces, Numbers
from companion.games.power_roll.fight.creature import Creature


class Attack(Struct, frozen=True, cache_hash=True):
    """A move on one target. ``minions`` is how many of a squad it hits.

    ``joining`` is what further minions of an attacking squad add, and is None if their free strike is not known.
    ``surge`` is damage against one creature, and ``potency_bonus`` raises each potency.
    """

    roller: Creature
    target: Creature
    area: bool = False
    minions: int = 1
    joining: int | None = 0
    surge: int = 0
    potency_bonus: int = 0


def lands(clause: Clause, attack: Attack) -> bool | None:
    """Whether a clause takes effect; None if that rests on a score that is not on a sheet."""
    if clause.potency is None:
        return True
    threshold = clause.potency.threshold(attack.roller.numbers)
    score = dict(attack.target.scores).get(clause.potency.score)
    return None if threshold is None or score is None else score < threshold + attack.potency_bonus


def damage_of(effect: Effect, attack: Attack, faces: Faces) -> int | None:
    """The Stamina that the target loses; None if that cannot be worked out."""
    instances = _instances(effect, attack, attack.roller.numbers, faces)
    if not instances:
        return None if instances is None else 0
    if attack.joining is None:
        return None
    amounts = [amount for amount, _ in instances]
    amounts[0] += attack.joining
    surged = [amounts[0] + attack.surge, *amounts[1:]]
    each_creature = [_capped(each, attack) for each in (surged, *[amounts] * (attack.minions - 1))]
    # A squad meets weakness and immunity once, after its minions' shares have been added up.
    summed = map(sum, zip(*each_creature, strict=True))
    return sum(attack.target.taken(amount, types) for amount, (_, types) in zip(summed, instances, strict=True))


def _instances(
    effect: Effect, attack: Attack, numbers: Numbers, faces: Faces
) -> list[tuple[int, tuple[str, ...]]] | None:
    instances = []
    for clause in effect.clauses:
        if clause.damage and (landed := lands(clause, attack)) is not False:
            for damage in clause.damage:
                amount = damage.rolled(numbers, faces)
                if amount is None or landed is None:
                    return None
                instances.append((amount, damage.types))
    return None if effect.unreadable else instances


def _capped(amounts: list[int], attack: Attack) -> list[int]:
    """An area takes no more from a minion than its own Stamina."""
    if not (attack.area and attack.target.minion):
        return amounts
    room, capped = attack.target.minion, []
    for amount in amounts:
        capped.append(min(amount, room))
        room -= capped[-1]
    return capped
