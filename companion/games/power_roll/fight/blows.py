"""What an ability does to one target, in the form that the odds of a whole round are built from."""

from collections import Counter

from msgspec.structs import replace

from companion.dice.distribution import Distribution
from companion.dice.work_budget import charge_work
from companion.engine.chances import Odds
from companion.engine.conditions import UNTIL_REMOVED, Condition
from companion.engine.effects.clauses import Effect
from companion.engine.fight import Blow
from companion.engine.situation import Situation
from companion.errors import InputError
from companion.games.power_roll.fight.creature import weakness_given_by
from companion.games.power_roll.fight.damage import Attack, damage_after_defences, lands
from companion.games.power_roll.fight.edges import CONDITIONS_AFFECTING_ATTACKS
from companion.games.power_roll.fight.forecast import (
    MOST_DAMAGE_SUMS,
    WORK_PER_DAMAGE_SUM,
    count_damage_sums,
    possible_sums,
)
from companion.games.power_roll.fight.stakes import DrawSteelStakes
from companion.games.power_roll.fight.unknowns import TOO_MANY_DICE, why_unknown
from companion.games.power_roll.sheet import CHARACTERISTICS


def blows_of(situation: Situation, odds: Odds) -> list[Blow]:
    """Return what each tier that can come up does to the one target: its damage, and its conditions.

    Raises InputError, with the reason, if a tier does something that the odds of a round cannot follow.
    """
    stakes = DrawSteelStakes(situation)
    (target,) = situation.targets
    attack = stakes.attacker.attack_on(target)
    blows = []
    for tier, weight in odds.weights.items():
        if not weight:
            continue
        effect = stakes.effects.get(tier.id, Effect())
        shields_the_target = any(clause.grant and not clause.grant.to_roller for clause in effect.clauses)
        if shields_the_target:
            raise InputError("It gives its target temporary Stamina.")
        damage = _damage(effect, attack)
        if damage is None:
            raise InputError(why_unknown(stakes.effects.values(), situation.roller, [target]))
        conditions = _for_later_rolls(stakes.conditions_that_land(effect, attack))
        blows.append(
            Blow(weight, damage, conditions, why_conditions_unknown=_why_conditions_are_unknown(stakes, effect, attack))
        )
    return blows


def _damage(effect: Effect, attack: Attack) -> Distribution | None:
    """Return the odds of the damage that one tier deals after the target's defences, or None if it is unknown."""
    combinations_of_sums = count_damage_sums(effect.dice)
    if combinations_of_sums > MOST_DAMAGE_SUMS:
        raise InputError(TOO_MANY_DICE)
    charge_work(WORK_PER_DAMAGE_SUM * combinations_of_sums)
    weight_by_damage = Counter[int]()
    for sum_by_dice, weight in possible_sums(effect.dice):
        damage = damage_after_defences(effect, attack, sum_by_dice)
        if damage is None:
            return None
        weight_by_damage[damage] += weight
    return Distribution(weight_by_damage)


def _for_later_rolls(conditions: list[Condition]) -> tuple[Condition, ...]:
    """Return the conditions that can change a later roll against their bearer.

    How each one ends is left out: its ``ends``, and its ``effect``, which names the conditions that share its save.
    They all outlast the round's rolls, so endings would only make more cases to count.
    """
    kept = []
    for condition in conditions:
        if condition.key in CONDITIONS_AFFECTING_ATTACKS or weakness_given_by(condition):
            kept.append(replace(condition, ends=UNTIL_REMOVED, effect=None))
    return tuple(kept)


def _why_conditions_are_unknown(stakes: DrawSteelStakes, effect: Effect, attack: Attack) -> str:
    """Say which missing score keeps us from knowing whether a tier's conditions land; or "" if none is missing.

    A potency such as "M < 2, prone" needs the target's Might, and may need the roller's characteristics. Only
    conditions that could change a later roll matter.
    """
    for clause in effect.clauses:
        # As in ``lands``, the potency of a clause that can replace this one decides; or with none, this one's own.
        potency = clause.replaced_by or clause.potency
        conditions = _for_later_rolls(stakes.conditions_of(clause))
        if potency and conditions and lands(clause, attack) is None:  # None means that it is unknown.
            (target,) = stakes.situation.targets
            missing = f"{stakes.situation.roller.name}’s characteristics"
            if potency.score not in target.stats:
                missing = f"{target.name}’s {CHARACTERISTICS[potency.score]}"
            return f"Whether it leaves them {conditions[0].name} needs {missing}, which is not on the sheet."
    return ""
