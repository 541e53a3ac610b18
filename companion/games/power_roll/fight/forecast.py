"""The exact odds of what an ability does: every tier, with every way that its damage dice can fall."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import prod

from msgspec import Struct

from companion.dice.work_budget import spend
from companion.engine.chances import Odds
from companion.engine.effects.clauses import Clause, DamageDice, Effect, Faces, sums_of
from companion.engine.stakes import Prospect
from companion.games.power_roll.fight.damage import Attack, damage_of, lands
from companion.games.power_roll.fight.vocabulary import CONDITION_NAMES
from companion.games.power_roll.rule import TIERS

MOST_DAMAGE_SUMS = 2000
_STEPS_A_FALL = 50
TierEffects = tuple[Effect, ...]  # One for each tier.
_PLACES = {tier.id: place for place, tier in enumerate(TIERS)}


class _Tier(Struct, frozen=True):
    """What one tier does to one target: on average, and how many it drops by the sums of its ``dice``."""

    damage: Fraction | None
    drops: Fraction | None
    dice: tuple[DamageDice, ...]
    drops_by_sums: dict[tuple[int, ...], int | None]

    def dropped(self, faces: Faces) -> int:
        return self.drops_by_sums[tuple(faces[dice] for dice in self.dice)] or 0


def ways_to_fall(dice: Iterable[DamageDice]) -> int:
    """Return how many sets of sums these dice have."""
    return prod(each.count * (each.sides - 1) + 1 for each in dice)


def prospect_of(effects: TierEffects, attack: Attack, odds: Odds) -> Prospect:
    """Return what one target can expect, given the ``odds`` of its tiers."""
    return _prospect(effects, attack, tuple(odds.weights.values()))


def dropped_odds(effects: TierEffects, attacks: Sequence[tuple[Attack, Odds]], shared: bool) -> tuple[Fraction, ...]:
    """Return the chance of dropping none, one, two and so on; empty if the dice can fall in too many ways together.

    Each attack comes with the odds of its tiers, and its drops are known. With ``shared``, they come from one throw.
    """
    tiers = [[_tier(effect, attack) for effect in effects] for attack, _ in attacks]
    odds = [each for _, each in attacks]
    # Each case is its chance, and for each target the weight of each of its tiers.
    if shared:
        cases = list(_by_one_throw(odds))
    else:
        cases = [(Fraction(1), [tuple(each.weights.values()) for each in odds])]
    chances: dict[int, Fraction] = {}
    for chance, weights in cases:
        possible = [[(t, w) for t, w in zip(*each, strict=True) if w] for each in zip(tiers, weights, strict=True)]
        dice = tuple(sorted({each for own in possible for tier, _ in own for each in tier.dice}))
        if ways_to_fall(dice) > MOST_DAMAGE_SUMS:
            return ()
        spend(_STEPS_A_FALL * ways_to_fall(dice) * len(possible))
        dropped = _dropped(possible, dice)
        for number, weight in dropped.items():
            chances[number] = chances.get(number, 0) + chance * Fraction(weight, dropped.total())
    return tuple(chances.get(number, Fraction()) for number in range(max(chances) + 1))


def potency_names(clause: Clause) -> list[str]:
    """Return what a clause gives, by names that are the same in every tier.

    A game's own conditions stand for the rest.
    """
    given = [condition.name for condition in clause.conditions]
    names = [each for each in given if each in CONDITION_NAMES] or given
    if clause.potency is None:
        return given
    return ["more damage"] * bool(clause.damage) + names or [f"{clause.potency.score.capitalize()} potency"]


@lru_cache(maxsize=64)
def _falls(dice: tuple[DamageDice, ...]) -> list[tuple[Faces, int]]:
    """Each way that the sets of dice can add up, with its weight."""
    cases = product(*(sums_of(each).weights.items() for each in dice))
    return [(dict(zip(dice, (total for total, _ in case), strict=True)), prod(w for _, w in case)) for case in cases]


@lru_cache(maxsize=1024)
def _tier(effect: Effect, attack: Attack) -> _Tier:
    spend(_STEPS_A_FALL * (ways_to_fall(effect.dice) - 1))
    falls = _falls(effect.dice)
    damage = [damage_of(effect, attack, faces) for faces, _ in falls]
    drops = [None if each is None else attack.target.dropped_by(each) for each in damage]
    weights = [weight for _, weight in falls]
    by_sums = {tuple(faces.values()): number for (faces, _), number in zip(falls, drops, strict=True)}
    return _Tier(_mean(damage, weights), _mean(drops, weights), effect.dice, by_sums)


@lru_cache(maxsize=4096)
def _prospect(effects: TierEffects, attack: Attack, weights: tuple[int, ...]) -> Prospect:
    tiers = [_tier(effect, attack) for effect in effects]
    tested = (clause for effect in effects for clause in effect.clauses if clause.potency)
    names = dict.fromkeys(name for clause in tested for name in potency_names(clause))
    return Prospect(
        damage=_mean([tier.damage for tier in tiers], weights),
        drops=_mean([tier.drops for tier in tiers], weights),
        potencies=tuple(
            (name, _mean([_landed(effect, attack, name) for effect in effects], weights)) for name in names
        ),
        squad=attack.target.minion is not None,
    )


def _landed(effect: Effect, attack: Attack, name: str) -> int | None:
    results = {lands(clause, attack) for clause in effect.clauses if name in potency_names(clause)}
    if True in results:
        return 1
    if None in results or effect.has_unread_potency:
        return None
    return 0


def _mean(values: Sequence[int | Fraction | None], weights: Sequence[int]) -> Fraction | None:
    """None if a value that can come up is unknown."""
    summed: int | Fraction = 0
    for value, weight in zip(values, weights, strict=True):
        if weight and value is None:
            return None
        summed += (value or 0) * weight
    return Fraction(summed, sum(weights))


def _by_one_throw(odds: Sequence[Odds]) -> Iterator[tuple[Fraction, list[tuple[int, ...]]]]:
    """Each set of tiers that one throw can give the targets. Their spreads all run through the same dice."""
    spreads = [each.spread for each in odds if each.spread]
    together: Counter[tuple[int, ...]] = Counter()
    columns = ([_PLACES[outcome.id] for outcome in spread.outcomes.values()] for spread in spreads)
    for places, weight in zip(zip(*columns, strict=True), spreads[0].values.weights.values(), strict=True):
        together[places] += weight
    for places, weight in together.items():
        yield Fraction(weight, together.total()), [tuple(int(at == own) for at in _PLACES.values()) for own in places]


def _dropped(targets: Sequence[Sequence[tuple[_Tier, int]]], dice: tuple[DamageDice, ...]) -> Counter[int]:
    """Return the weight of each number dropped. The targets are independent once the damage dice have fallen."""
    dropped: Counter[int] = Counter()
    for faces, way in _falls(dice):
        summed = {0: way}
        for tiers in targets:
            longer: dict[int, int] = {}
            for tier, weight in tiers:
                more = tier.dropped(faces)
                for number, ways in summed.items():
                    longer[number + more] = longer.get(number + more, 0) + ways * weight
            summed = longer
        dropped.update(summed)
    return dropped
