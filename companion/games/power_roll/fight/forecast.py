"""The exact odds of what an ability does: every tier, with every way that its damage dice can fall.

A creature is *dropped* when its Stamina goes from above 0 to 0 or less. A *weight* is a whole-number share of some
total, which stands in for a chance.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import prod

from msgspec import Struct

from companion.dice.work_budget import charge_work
from companion.engine.chances import Odds
from companion.engine.effects.clauses import Clause, DamageDice, Effect, SumByDamageDice, sums_of
from companion.engine.stakes import Prospect
from companion.games.power_roll.fight.damage import Attack, damage_after_defences, lands
from companion.games.power_roll.fight.vocabulary import CONDITION_NAMES
from companion.games.power_roll.rule import TIERS

MOST_DAMAGE_SUMS = 2000  # Damage dice that can give more sums than this get no forecast.
WORK_PER_DAMAGE_SUM = 50  # What one way for the dice to fall costs from the work budget, for one target.
TierEffects = tuple[Effect, ...]  # One for each tier.
# For each tier's id, the weights of the three tiers when that one is certain.
_WEIGHTS_IF_CERTAIN = dict(zip((tier.id for tier in TIERS), [(1, 0, 0), (0, 1, 0), (0, 0, 1)], strict=True))


class _TierResult(Struct, frozen=True):
    """What one tier does to one target. None stands for a number that cannot be worked out."""

    damage: Fraction | None  # The mean.
    drops: Fraction | None  # The mean number of creatures dropped, which for a squad can be above 1.
    kills: Fraction | None  # The chance that a hero dies.
    dice: tuple[DamageDice, ...]
    drops_by_sums: dict[tuple[int, ...], int | None]  # A key has the sum of each of the ``dice``, in their order.

    def dropped(self, sum_by_dice: SumByDamageDice) -> int:
        """Return how many creatures this tier drops, given the sum of each set of damage dice. Unknown counts as 0."""
        sums = tuple(sum_by_dice[dice] for dice in self.dice)
        return self.drops_by_sums[sums] or 0


def count_damage_sums(all_dice: Iterable[DamageDice]) -> int:
    """Return how many combinations of totals some damage dice have. For 2d6 and 1d4 it is 11 times 4."""
    ways = 1
    for dice in all_dice:
        possible_totals = range(dice.count, dice.count * dice.sides + 1)
        ways *= len(possible_totals)
    return ways


def prospect_of(effects: TierEffects, attack: Attack, odds: Odds) -> Prospect:
    """Return what one target can expect, given the ``odds`` of its tiers."""
    return _prospect(effects, attack, tuple(odds.weights.values()))


def chances_by_number_dropped(
    effects: TierEffects, attacks: Sequence[tuple[Attack, Odds]], shared: bool
) -> tuple[Fraction, ...]:
    """Return the chances that the attacks bring down no creatures, one creature, two and so on.

    The result is empty if the damage dice can fall in too many ways to count.

    Each attack comes with the odds of its tiers. With ``shared``, one throw gives every target's tier. Without it,
    each target rolls their own.
    """
    tiers_by_target = []
    odds_by_target = []
    for attack, odds in attacks:
        tiers_by_target.append([_tier_against(effect, attack) for effect in effects])
        odds_by_target.append(odds)

    # A shared throw ties the targets' tiers together. So split the roll into cases in which they are independent,
    # work out each case, and add the results up, weighted by each case's chance.
    chance_by_number: dict[int, Fraction] = {}  # By the number of creatures dropped.
    for case_chance, tier_weights_by_target in _independent_cases(odds_by_target, shared):
        possible_tiers_by_target, damage_dice = _possible_tiers_and_dice(tiers_by_target, tier_weights_by_target)
        ways = count_damage_sums(damage_dice)
        if ways > MOST_DAMAGE_SUMS:
            return ()
        charge_work(WORK_PER_DAMAGE_SUM * ways * len(attacks))
        weight_by_number = _weights_of_numbers_dropped(possible_tiers_by_target, tuple(sorted(damage_dice)))
        for number, weight in weight_by_number.items():
            chance_within_case = Fraction(weight, weight_by_number.total())
            chance_by_number[number] = chance_by_number.get(number, 0) + case_chance * chance_within_case
    most_dropped = max(chance_by_number)
    return tuple(chance_by_number.get(number, Fraction()) for number in range(most_dropped + 1))


def _independent_cases(odds_by_target: Sequence[Odds], shared: bool) -> list[tuple[Fraction, list[tuple[int, ...]]]]:
    """Split a roll into cases, within each of which the targets' tiers are independent of each other.

    A case is a pair: its chance, and for each target the weights of the three tiers. Separate rolls are independent
    already, and make one case. A ``shared`` throw is split into cases that each fix every target's tier.
    """
    if shared:
        return list(_cases_of_one_throw(odds_by_target))
    weights_by_target = [tuple(odds.weights.values()) for odds in odds_by_target]
    return [(Fraction(1), weights_by_target)]


def _possible_tiers_and_dice(
    tiers_by_target: Sequence[Sequence[_TierResult]], weights_by_target: Sequence[Sequence[int]]
) -> tuple[list[list[tuple[_TierResult, int]]], set[DamageDice]]:
    """Return each target's (tier, weight) pairs whose weight is not 0, and all the damage dice that those tiers use."""
    possible_by_target = []
    dice: set[DamageDice] = set()
    for tiers, weights in zip(tiers_by_target, weights_by_target, strict=True):
        possible = []
        for tier, weight in zip(tiers, weights, strict=True):
            if weight:
                possible.append((tier, weight))
                dice.update(tier.dice)
        possible_by_target.append(possible)
    return possible_by_target, dice


def result_names(clause: Clause) -> list[str]:
    """Return short names for what a clause does if it lands, such as ["prone"] for "M < 2, prone".

    The odds show a chance for each name that a potency decides, added up over the tiers that have it. So a clause with
    no potency names its conditions too: "prone" may be certain in this tier, and need a potency in another.
    """
    all_names = [condition.name for condition in clause.conditions]
    if clause.potency is None:
        return all_names
    games_own_names = [name for name in all_names if name in CONDITION_NAMES]
    names = games_own_names or all_names  # To keep the list short, the game's own conditions crowd out any others.
    if clause.damages:
        return ["more damage", *names]
    if names:
        return names
    return [f"{clause.potency.score.capitalize()} potency"]  # As in "Might potency".


@lru_cache(maxsize=64)
def possible_sums(all_dice: tuple[DamageDice, ...]) -> list[tuple[SumByDamageDice, int]]:
    """Return each way that the sets of dice can add up, with its weight.

    For 2d6 and 1d4, one way is {2d6: 7, 1d4: 2}. Its weight is 6, as there are six ways to roll a 7 and one for the 2.
    """
    sums_and_weights_by_set = [sums_of(dice).weights.items() for dice in all_dice]
    falls: list[tuple[SumByDamageDice, int]] = []
    for combination in product(*sums_and_weights_by_set):
        sums = [total for total, _ in combination]
        combined_weight = prod(weight for _, weight in combination)
        sum_by_set = dict(zip(all_dice, sums, strict=True))
        falls.append((sum_by_set, combined_weight))
    return falls


@lru_cache(maxsize=1024)
def _tier_against(effect: Effect, attack: Attack) -> _TierResult:
    """Return what one tier does to a target, averaged over every way that its damage dice can fall."""
    # A tier with no dice has one way, and is free.
    charge_work(WORK_PER_DAMAGE_SUM * (count_damage_sums(effect.dice) - 1))
    damages = []
    kills = []
    weights = []
    drops_by_sums: dict[tuple[int, ...], int | None] = {}
    for sum_by_dice_set, weight in possible_sums(effect.dice):
        damage = damage_after_defences(effect, attack, sum_by_dice_set)
        drops = None
        if damage is not None:
            drops = attack.target.count_dropped_by(damage)
        damages.append(damage)
        kills.append(_kills_hero(attack, damage))
        weights.append(weight)
        drops_by_sums[tuple(sum_by_dice_set.values())] = drops
    return _TierResult(
        damage=_weighted_mean(damages, weights),
        drops=_weighted_mean(list(drops_by_sums.values()), weights),
        kills=_weighted_mean(kills, weights),
        dice=effect.dice,
        drops_by_sums=drops_by_sums,
    )


def _kills_hero(attack: Attack, damage: int | None) -> bool | None:
    """Return whether the target is a hero and this ``damage`` kills them. None stands for unknown."""
    if not attack.target_is_hero:
        return False
    if damage is None:
        return None
    return attack.target.dies_of(damage)


@lru_cache(maxsize=4096)
def _prospect(effects: TierEffects, attack: Attack, weights: tuple[int, ...]) -> Prospect:
    """Return what an ability is expected to do to one target, given the ``weights`` of its tiers."""
    tiers = [_tier_against(effect, attack) for effect in effects]

    return Prospect(
        expected_damage=_weighted_mean([tier.damage for tier in tiers], weights),
        expected_drops=_weighted_mean([tier.drops for tier in tiers], weights),
        expected_kills=_weighted_mean([tier.kills for tier in tiers], weights),
        potency_chances=tuple(_potency_chances(effects, attack, weights).items()),
        is_squad=attack.target.stamina_per_minion is not None,
    )


def _potency_chances(effects: TierEffects, attack: Attack, weights: tuple[int, ...]) -> dict[str, Fraction | None]:
    """Return the chance of each thing that a potency decides, by a name such as "prone" or "more damage".

    In "slowed; or if M < 4 restrained" it decides both: "restrained" has the potency, and "slowed" is replaced by it.
    """
    potency_clauses = []
    for effect in effects:
        potency_clauses += [clause for clause in effect.clauses if clause.potency or clause.replaced_by]
    chance_by_name = {}
    for clause in potency_clauses:
        for name in result_names(clause):
            chance_in_each_tier = [_chance_of_result(effect, attack, name) for effect in effects]
            chance_by_name[name] = _weighted_mean(chance_in_each_tier, weights)
    return chance_by_name


def _chance_of_result(effect: Effect, attack: Attack, name: str) -> int | None:
    """Return the chance that one tier's ``effect`` gives the result called ``name``, such as "prone".

    No dice are involved, so it is 1 or 0, or None if unknown. Every clause counts, whether or not it has a potency.
    """
    if name in dict(attack.barred_conditions):
        return 0
    whether_each_lands = {lands(clause, attack) for clause in effect.clauses if name in result_names(clause)}
    if True in whether_each_lands:
        return 1
    if None in whether_each_lands or effect.might_hide_potency(name):  # It may be in text that was not read.
        return None
    return 0


def _weighted_mean(values: Sequence[int | Fraction | None], weights: Sequence[int]) -> Fraction | None:
    """Return a weighted mean, or None if a value that can come up is unknown."""
    summed: int | Fraction = 0
    for value, weight in zip(values, weights, strict=True):
        if weight and value is None:
            return None
        summed += (value or 0) * weight
    return Fraction(summed, sum(weights))


def _cases_of_one_throw(odds_by_target: Sequence[Odds]) -> Iterator[tuple[Fraction, list[tuple[int, ...]]]]:
    """Yield each set of tiers that one throw can give the targets, with its chance.

    Each target's tier is given as odds in which it is certain, such as (0, 1, 0) for tier 2. In that form, the caller
    can treat these targets like those who each make a roll of their own.
    """
    # A spread gives one target's tier for each total, from the lowest up. The targets' totals differ only by their
    # edges and banes, so the spreads line up: the first entry of each is the lowest throw, and so on.
    spreads = [odds.spread for odds in odds_by_target if odds.spread]  # All have one; the test is for the type checker.
    tiers_by_target = [list(spread.outcomes.values()) for spread in spreads]
    totals = spreads[0].distribution  # Any target's will do, as they all come from the one throw.
    ways_by_tier_ids: Counter[tuple[str, ...]] = Counter()
    for place, ways in enumerate(totals.weights.values()):
        tier_ids = tuple(tiers[place].id for tiers in tiers_by_target)
        ways_by_tier_ids[tier_ids] += ways  # Throws that give the same tiers make one case.
    for tier_ids, ways in ways_by_tier_ids.items():
        yield Fraction(ways, totals.total_weight), [_WEIGHTS_IF_CERTAIN[tier_id] for tier_id in tier_ids]


def _weights_of_numbers_dropped(
    tiers_by_target: Sequence[Sequence[tuple[_TierResult, int]]], dice: tuple[DamageDice, ...]
) -> Counter[int]:
    """Return the weight of each number of creatures dropped, given each target's possible (tier, weight) pairs.

    The damage dice are thrown once for all. Given their sums, the targets are independent, and are added one by one.
    """
    dropped: Counter[int] = Counter()
    for damage_sums, sums_weight in possible_sums(dice):
        ways_by_number = {0: sums_weight}  # Before the first target, nobody has been dropped.
        for tiers in tiers_by_target:
            ways_by_number = _with_one_more_target(ways_by_number, tiers, damage_sums)
        dropped.update(ways_by_number)  # A Counter adds these to what it has.
    return dropped


def _with_one_more_target(
    ways_by_number: dict[int, int], tiers: Sequence[tuple[_TierResult, int]], damage_sums: SumByDamageDice
) -> dict[int, int]:
    """Return the ways to drop each number of creatures, once a target with these (tier, weight) pairs is added."""
    with_this_target: dict[int, int] = {}
    for tier, weight in tiers:
        dropped_here = tier.dropped(damage_sums)
        for dropped_before, ways in ways_by_number.items():
            number = dropped_before + dropped_here
            with_this_target[number] = with_this_target.get(number, 0) + ways * weight
    return with_this_target
