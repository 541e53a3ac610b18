"""Surges, which a hero spends after an ability's roll, on more damage or on a stronger potency."""

from collections.abc import Sequence

from msgspec.structs import replace

from companion.engine.effects.clauses import Clause, Effect
from companion.engine.situation import Extra
from companion.games.power_roll.fight.creature import Creature
from companion.games.power_roll.fight.damage import Attack, lands
from companion.words import counted

_MOST_SURGES_ON_DAMAGE = 3
_SURGES_PER_POTENCY = 2
# The kinds of ``Extra``: what the surges are spent on.
_DAMAGE = "damage"
_POTENCY = "potency"


def with_surges(attack: Attack, spent: Sequence[Extra]) -> Attack:
    """Return an attack with the damage and the potency that the surges ``spent`` on its target add."""
    surges_by_use = {extra.kind: extra.amount for extra in spent}
    return replace(
        attack,
        surge_damage=surges_by_use.get(_DAMAGE, 0) * _damage_per_surge(attack.roller),
        potency_bonus=surges_by_use.get(_POTENCY, 0) // _SURGES_PER_POTENCY,
    )


def ways_to_spend_surges(target_name: str, effect: Effect, attack: Attack, chosen: Sequence[Extra]) -> list[Extra]:
    """Return the ways to spend surges on one target: on damage, and on a potency that they could make land.

    ``effect`` is the tier that the target got. ``chosen`` is what has been spent on this roll so far.
    """
    offered = []
    if effect.deals_damage:
        for number in range(1, _surges_left_for_damage(target_name, chosen) + 1):
            words = f"{counted(number, 'surge')}: {number * _damage_per_surge(attack.roller)} more damage"
            offered.append(Extra(target_name=target_name, kind=_DAMAGE, amount=number, label=words))
    if any(_stronger_potency_matters(clause, attack) for clause in effect.clauses):
        words = f"{_SURGES_PER_POTENCY} surges: potency +1"
        offered.append(Extra(target_name=target_name, kind=_POTENCY, amount=_SURGES_PER_POTENCY, label=words))
    return offered


def _damage_per_surge(roller: Creature) -> int:
    """Return the roller's highest characteristic, which is also their "strong" potency. It is never below 0."""
    return max(0, roller.scores_and_potencies.get("strong", 0))


def _surges_left_for_damage(target_name: str, chosen: Sequence[Extra]) -> int:
    """Return how many surges may go on one target's damage. Those ``chosen`` for other targets' damage count too."""
    surges_left = _MOST_SURGES_ON_DAMAGE
    for extra in chosen:
        if extra.kind == _DAMAGE and extra.target_name != target_name:
            surges_left -= extra.amount
    return surges_left


def _stronger_potency_matters(clause: Clause, attack: Attack) -> bool:
    """Return whether raising the potency by 1 could make a clause such as "M < 2, prone" take effect when it did not.

    If the target's score is unknown, it could.
    """
    if clause.potency is None or lands(clause, attack):
        return False
    names = {condition.name for condition in clause.conditions}
    barred_names = {name for name, _reason in attack.barred_conditions}
    all_are_barred = bool(names) and names <= barred_names
    if all_are_barred and clause.gives_only_conditions:
        return False
    would_land = lands(clause, replace(attack, potency_bonus=1))
    if would_land is None:  # The target's score is not on a sheet.
        return True
    return would_land
