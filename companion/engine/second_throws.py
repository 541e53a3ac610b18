"""A second throw that takes only some of the dice: what follows one first throw, and the odds before either."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace as replace_dice

from msgspec import Struct
from msgspec.structs import replace

from companion.dice.distribution import Distribution
from companion.dice.named_pools import NamedPools
from companion.dice.percent import percent
from companion.dice.readings import Readings
from companion.dice.rethrow_odds import Remainder, TwoThrows
from companion.dice.rethrowing import FallenDie, fallen_dice
from companion.dice.throwing import Thrown
from companion.dice.work_budget import FULL_BUDGET, OutOfReachError, charge_work, separate_budget
from companion.engine.chances import Odds
from companion.engine.check import Check, SecondThrow, Solo
from companion.engine.outcomes import SUCCESS
from companion.engine.report import UNKNOWN
from companion.errors import InputError

WITH_A_SECOND_THROW = "Success with a second throw"
_COST_IN_JUDGINGS = 2  # With its total and its bookkeeping, a throw costs about twice what judging it does.
_NOT_ALLOWED = "The rules allow no second throw after that result."


class AfterFirstThrow(Struct, frozen=True):
    """The second throw that follows one first throw. Its ``check`` knows the dice that stand."""

    check: Solo
    dice_to_rethrow: list[FallenDie]  # The dice that are thrown again.
    pickable: list[FallenDie]  # Those that the player may pick. There are none if the rule chooses.
    most_picked: int

    @property
    def rethrown_die_ids(self) -> tuple[str, ...]:
        """The id of each die that is thrown again."""
        die_ids: list[str] = []
        for fallen in self.dice_to_rethrow:
            die_ids += fallen.die_ids  # The dice that gave this one value. Usually there is just one.
        return tuple(die_ids)


def second_throw_of(check: Check) -> SecondThrow | None:
    """Return a check's rule for a second throw of some of its dice, or None if it has none."""
    if check.reroll:
        return check.reroll.second_throw
    return None


def why_no_second_throw(check: Solo, first: Thrown) -> str:
    """Return why nobody could take a second throw after this first one; or "" if they could."""
    rule = _second_throw_rule(check)
    result_allows_it = rule.allowed_when.evaluate(first.readings)
    if not result_allows_it:
        return _NOT_ALLOWED
    fallen = fallen_dice(_pools_of(check), first)
    if not any(rule.rethrow.allows(die.pool_key, die.value) for die in fallen):
        return "None of these dice can be thrown again."
    return ""


def after_first_throw(check: Solo, first: Thrown, picked: Collection[str] | None) -> AfterFirstThrow:
    """Return the second throw that follows a ``first``: which dice it takes, and the check that judges it.

    ``picked`` names the dice that the player chose, or is None for the rule's usual ones. Raises InputError if the
    rules allow no second throw.
    """
    rule = _second_throw_rule(check)
    result_allows_it = rule.allowed_when.evaluate(first.readings)
    if not result_allows_it:
        raise InputError(_NOT_ALLOWED)
    fallen = fallen_dice(_pools_of(check), first)
    taken = rule.rethrow.dice_to_rethrow(fallen, picked)
    standing_values = defaultdict[str, list[int]](list)
    for die in fallen:
        if die not in taken:
            standing_values[die.pool_key].append(die.value)
    # The second check is given the dice that stand, so that its odds are those of throwing only the others.
    pools = replace_dice(
        _pools_of(rule.check), standing_values=standing_values, carried_readings=_carried(rule, first.readings)
    )
    pickable = []
    most_picked = rule.rethrow.most_picked or 0  # It is 0 if the rule chooses the dice, and not the player.
    if most_picked:
        pickable = [die for die in fallen if rule.rethrow.allows(die.pool_key, die.value)]
    second_check = replace(rule.check, actor_throw=replace(rule.check.actor_throw, dice=pools))
    return AfterFirstThrow(second_check, taken, pickable, most_picked)


def odds_with_second_throw(check: Check, budget: int = FULL_BUDGET) -> Odds | None:
    """Return the odds of the outcomes for a player who throws again after any failure, where the rules allow it.

    The check must have a second throw. Returns None if the odds would take more work than the ``budget``.
    """
    assert isinstance(check, Solo)
    try:
        with separate_budget(budget):
            return _odds_of_both_throws(check)
    except OutOfReachError:
        return None


def success_percent_text(odds: Odds | None, places: int) -> str:
    """Return the chance of success as a percentage, to some decimal ``places``.

    ``odds`` come from ``odds_with_second_throw``. They are None if they were too much work, and the text is UNKNOWN.
    """
    if odds is None:
        return UNKNOWN
    return percent(odds.chance_of_outcomes_tagged(SUCCESS), places)


_CarriedNumbers = tuple[tuple[str, int], ...]  # The name and value of each number that a first throw carries over.


def _odds_of_both_throws(check: Solo) -> Odds:
    """Return the odds of the outcomes if each failure is followed by a second throw, where one is allowed.

    An outcome goes by its *place* in the check's list, since a distribution holds only numbers. A first throw that
    gets a second leaves a *remainder*: the dice that stand, and those to be thrown again. Remainders are grouped by the
    numbers that they *carry* into the second throw's formulas.
    """
    rule = _second_throw_rule(check)
    throws = _both_throws_of(check)
    final_weight_by_place, remainders_by_carried = _judged_first_throws(check, throws)

    # Judge the second throws of each group, and mix them with the first throws that were final, each by its share.
    cases = []
    if final_weight_by_place:
        cases.append((final_weight_by_place.total(), Distribution(final_weight_by_place)))
    for carried, remainders in remainders_by_carried.items():
        share = sum(weight for _, weight in remainders)
        places_after_second = _outcome_places(rule.check, dict(carried), throws.second_throws(remainders))
        cases.append((share, places_after_second))
    places = Distribution.mixture(cases)
    weight_by_outcome = {outcome: places.weights.get(place, 0) for place, outcome in enumerate(check.outcomes)}
    return Odds(weight_by_outcome, places.total_weight)


def _both_throws_of(check: Solo) -> TwoThrows:
    """Describe the dice of a check's two throws, and what must be read from each."""
    rule = _second_throw_rule(check)
    # The first throw is read to judge it, to see whether it allows a second, and for the numbers that it carries over.
    carried_reads = [number.reads for number in rule.carried.values()]
    first_reads = check.reads.union(rule.allowed_when.reads, *carried_reads)
    return TwoThrows(_pools_of(check), first_reads, _pools_of(rule.check), rule.check.reads, rule.rethrow)


def _judged_first_throws(
    check: Solo, throws: TwoThrows
) -> tuple[Counter[int], dict[_CarriedNumbers, list[tuple[Remainder, int]]]]:
    """Judge every first throw, and sort them into those that are final and those that get a second throw.

    The final ones are returned as the weight of each outcome, by its place in the check's list. Each of the others
    leaves a *remainder*: the dice that stand, and those that are set aside to be thrown again. These are returned with
    their weights, grouped by the numbers that they carry into the second throw's formulas.
    """
    rule = _second_throw_rule(check)
    first_pools = _pools_of(check)
    final_weight_by_place = Counter[int]()
    remainders_by_carried = defaultdict[_CarriedNumbers, list[tuple[Remainder, int]]](list)
    for bare_readings, remainder, weight in throws.first_throws():
        charge_work(_COST_IN_JUDGINGS * check.judging_cost)
        readings = first_pools.with_total(bare_readings)
        outcome = check.verdict(readings).outcome
        failed = SUCCESS not in outcome.tags
        has_dice_to_throw = remainder.set_aside_kinds
        if failed and has_dice_to_throw and rule.allowed_when.evaluate(readings):
            carried = tuple(_carried(rule, readings).items())
            remainders_by_carried[carried].append((remainder, weight))
        else:
            final_weight_by_place[check.outcomes.index(outcome)] += weight
    return final_weight_by_place, remainders_by_carried


def _outcome_places(check: Solo, carried: Readings, throws: Iterable[tuple[Readings, int]]) -> Distribution:
    """Judge some weighted second throws, and return the odds of each outcome's index in ``check.outcomes``.

    ``carried`` holds the numbers of the first throw that the second throw's formulas ask for.
    """
    pools = _pools_of(check)
    weight_by_place = Counter[int]()
    for readings, weight in throws:
        charge_work(_COST_IN_JUDGINGS * check.judging_cost)
        all_readings = pools.with_total({**readings, **carried})
        outcome = check.verdict(all_readings).outcome
        weight_by_place[check.outcomes.index(outcome)] += weight
    return Distribution(weight_by_place)


def _carried(rule: SecondThrow, first_readings: Readings) -> Readings:
    """Return the numbers of the first throw that the second throw's formulas ask for."""
    return {name: number.evaluate(first_readings) for name, number in rule.carried.items()}


def _second_throw_rule(check: Solo) -> SecondThrow:
    """Return the rule for the second throw of a check that is known to have one."""
    rule = second_throw_of(check)
    assert rule
    return rule


def _pools_of(check: Solo) -> NamedPools:
    """Return the named pools that a homebrew's check throws."""
    # Only homebrews have second throws, and these are their dice.
    assert isinstance(check.actor_throw.dice, NamedPools)
    return check.actor_throw.dice
