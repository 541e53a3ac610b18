"""One throw of the dice, judged under two checks."""

from collections import Counter
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cache

from companion.dice.capped_explosion import CappedExplosion, shared_throws
from companion.dice.named_pools import NamedPools
from companion.dice.pool import Dice
from companion.dice.reading_odds import read_together
from companion.dice.readings import NATURAL, Readings
from companion.dice.work_budget import charge_work, product_steps
from companion.engine.check import Check, Contest, Solo
from companion.engine.outcomes import Outcome

# The chance of each outcome before, paired with each one after.
OutcomePairChances = dict[tuple[Outcome, Outcome], Fraction]
_STEPS_PER_ANSWER = 20  # What judging one throw of the opponent's is charged to the work budget, besides its weight.


def throws_alike(before: Check, after: Check) -> bool:
    """Return whether the two throw the same dice, so that one throw can be judged under both."""
    if isinstance(before, Solo) and isinstance(after, Solo):
        return _same_dice(before.actor_throw.dice, after.actor_throw.dice)
    if isinstance(before, Contest) and isinstance(after, Contest):
        actors_dice_are_same = _same_dice(before.actor_throw.dice, after.actor_throw.dice)
        return actors_dice_are_same and _same_dice(before.opponent_throw.dice, after.opponent_throw.dice)
    return False


def outcome_pair_chances(before: Check, after: Check) -> OutcomePairChances:
    """Return the chance of each (outcome before, outcome after) pair, when one throw is judged under both checks.

    The checks must throw the same dice, as ``throws_alike`` tests.
    """
    changes: Counter[tuple[Outcome, Outcome]] = Counter()
    if isinstance(before, Solo) and isinstance(after, Solo):
        cost_of_judging_both = before.judging_cost + after.judging_cost
        for old_readings, new_readings, weight in _paired_readings(before, after):
            charge_work(cost_of_judging_both)
            changes[before.verdict(old_readings).outcome, after.verdict(new_readings).outcome] += weight
        total_weight = changes.total()
        return {pair: Fraction(weight, total_weight) for pair, weight in changes.items()}
    assert isinstance(before, Contest)
    assert isinstance(after, Contest)
    return _contest_pair_chances(before, after)


def _paired_readings(before: Solo, after: Solo) -> Iterator[tuple[Readings, Readings, int]]:
    """Yield, for each way the dice can fall, the readings under ``before``, those under ``after``, and the weight."""
    old_dice = before.actor_throw.dice
    new_dice = after.actor_throw.dice
    if not (isinstance(old_dice, NamedPools) and isinstance(new_dice, NamedPools)):
        # Only a homebrew's named pools have more than one reading.
        for (old_value, new_value), weight in _paired_values(old_dice, new_dice).items():
            yield {NATURAL: old_value}, {NATURAL: new_value}, weight
        return
    old_definitions = old_dice.needed_for(before.reads)  # How each reading is taken, by its name.
    new_definitions = new_dice.needed_for(after.reads)
    # Both checks' readings are taken from one throw. Their values come back in one list, with the old ones first.
    all_definitions = [*old_definitions.values(), *new_definitions.values()]
    old_count = len(old_definitions)
    for values, weight in read_together(old_dice.named_pools, all_definitions, standing={}):
        old_readings = dict(zip(old_definitions, values[:old_count], strict=True))
        new_readings = dict(zip(new_definitions, values[old_count:], strict=True))
        yield old_dice.with_total(old_readings), new_dice.with_total(new_readings), weight


def _contest_pair_chances(before: Contest, after: Contest) -> OutcomePairChances:
    """Return the chance of each pair of outcomes, over every throw of the actor and every answer of the opponent."""
    actors_throws = _paired_values(before.actor_throw.dice, after.actor_throw.dice)
    actors_total_weight = sum(actors_throws.values())
    cached_paired_values = cache(_paired_values)  # The opponent answers most totals with the same dice.
    # With ``right_bits=0``, ``product_steps`` is the work of just an addition.
    steps_per_answer = _STEPS_PER_ANSWER + product_steps(actors_total_weight.bit_length(), right_bits=0)
    chance_by_pair: OutcomePairChances = {}
    for (old_natural, new_natural), actors_weight in actors_throws.items():
        old_dice, old_lead = _opponents_dice_and_lead(before, old_natural)
        new_dice, new_lead = _opponents_dice_and_lead(after, new_natural)
        answers = cached_paired_values(old_dice, new_dice)  # Each of the opponent's throws, before and after.
        charge_work(len(answers) * steps_per_answer)
        weight_by_pair = _outcome_pairs(before, after, answers, old_lead, new_lead)
        for pair, pairs_weight in weight_by_pair.items():
            # The chance of this throw of the actor's, times the chance of an answer that gives this pair.
            chance = Fraction(actors_weight * pairs_weight, actors_total_weight * weight_by_pair.total())
            chance_by_pair[pair] = chance_by_pair.get(pair, 0) + chance
    return chance_by_pair


def _opponents_dice_and_lead(contest: Contest, natural: int) -> tuple[Dice, int]:
    """Return the dice that answer the actor's ``natural``, and the actor's *lead*: the margin before those fall."""
    total = natural + contest.actor_throw.bonus
    opponent = contest.opponent_for(total)
    return opponent.dice, total - opponent.bonus


def _outcome_pairs(
    before: Contest, after: Contest, answers: Mapping[tuple[int, ...], int], old_lead: int, new_lead: int
) -> Counter[tuple[Outcome, Outcome]]:
    """Count the opponent's throws that lead to each pair of outcomes, given the actor's lead before and after.

    ``answers`` has the weight of each of those throws, by what it comes to before and after.
    """
    weight_by_pair: Counter[tuple[Outcome, Outcome]] = Counter()
    for (old_answer, new_answer), weight in answers.items():
        weight_by_pair[before.judge(old_lead - old_answer), after.judge(new_lead - new_answer)] += weight
    return weight_by_pair


def _same_dice(before: Dice, after: Dice) -> bool:
    """Return whether two sets of dice are physically the same."""
    both_capped = isinstance(before, CappedExplosion) and isinstance(after, CappedExplosion)
    if both_capped:
        # Their ceilings may differ. A ceiling only decides when the same wild die stops exploding.
        return before.pools() == after.pools()
    return before == after


def _paired_values(before: Dice, after: Dice) -> Mapping[tuple[int, ...], int]:
    """Return the weight of each (value before, value after) pair that one throw of the same dice can give.

    The two values are equal, unless the dice explode up to ceilings that differ.
    """
    if isinstance(before, CappedExplosion) and isinstance(after, CappedExplosion):
        return shared_throws((before, after))
    return {(value, value): weight for value, weight in before.distribution().weights.items()}
