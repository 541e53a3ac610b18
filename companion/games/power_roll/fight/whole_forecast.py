"""Adds up what each of an ability's targets can expect, into the forecast for the whole roll."""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from companion.engine.chances import Odds
from companion.engine.situation import NO_TARGET, Participant
from companion.engine.stakes import Forecast, Prospect
from companion.games.power_roll.fight.damage import Attack
from companion.games.power_roll.fight.forecast import TierEffects, prospect_of
from companion.games.power_roll.fight.unknowns import TOO_MANY_DICE, why_unknown


class AimedAttack(NamedTuple):
    """One target of an ability, with the attack on them and the odds of the tier that they get."""

    target: Participant
    attack: Attack
    odds: Odds


def forecast_of_means(effects: TierEffects, roller: Participant, aims: Sequence[AimedAttack]) -> Forecast:
    """Return a forecast of the mean damage and the mean number of creatures dropped, by target and in all."""
    prospects = []
    prospect_by_name = {}
    for target, attack, odds in aims:
        prospect = prospect_of(effects, attack, odds)
        prospects.append(prospect)
        if target.name:  # The stand-in for no target has no name.
            prospect_by_name[target.name] = prospect

    targets = [aim.target for aim in aims]
    overall = _overall_prospect(targets, prospects)
    can_drop_targets = _any_stamina_known(aims)
    reason = ""
    if overall.expected_damage is None or (can_drop_targets and overall.expected_drops is None):
        reason = why_unknown(effects, roller, targets)
    return Forecast(overall=overall, by_target=prospect_by_name, can_drop_targets=can_drop_targets, why_unknown=reason)


def forecast_with_too_many_dice(aims: Sequence[AimedAttack]) -> Forecast:
    """Return the forecast for damage dice that are too many to count, in which the figures are unknown."""
    heroes_killed: Fraction | None = None  # Unknown, like the other figures.
    if not any(aim.attack.target_is_hero for aim in aims):
        heroes_killed = Fraction(0)  # ``expected_kills`` counts only heroes, and none is a target.
    overall = Prospect(expected_kills=heroes_killed)
    return Forecast(overall=overall, can_drop_targets=_any_stamina_known(aims), why_unknown=TOO_MANY_DICE)


def _any_stamina_known(aims: Sequence[AimedAttack]) -> bool:
    """Return whether any target's sheet gives their Stamina, without which nobody can be dropped."""
    return any(aim.attack.target.stamina is not None for aim in aims)


def _overall_prospect(targets: Sequence[Participant], prospects: Sequence[Prospect]) -> Prospect:
    """Return what to expect of the whole roll, by adding up the targets' ``prospects``."""
    damage = _summed([prospect.expected_damage for prospect in prospects])
    if targets[0] == NO_TARGET:  # Nobody has been chosen, so there is nobody to drop.
        return Prospect(damage)
    drops = _summed([prospect.expected_drops for prospect in prospects])
    # A hero fights on at 0 Stamina, so ``kills`` counts heroes' deaths apart from ``drops``.
    kills = _summed([prospect.expected_kills for prospect in prospects])
    if len(targets) == 1:
        return Prospect(damage, drops, potency_chances=prospects[0].potency_chances, expected_kills=kills)
    # The chances of potencies differ by target, and cannot be added up.
    return Prospect(damage, drops, expected_kills=kills)


def _summed(amounts: Sequence[Fraction | None]) -> Fraction | None:
    """Add up fractions over one denominator, which is quicker. Returns None if any is unknown."""
    known = [amount for amount in amounts if amount is not None]
    if len(known) < len(amounts):
        return None
    common_denominator = lcm(*(amount.denominator for amount in known))
    numerator = 0
    for amount in known:
        numerator += amount.numerator * (common_denominator // amount.denominator)
    return Fraction(numerator, common_denominator)
