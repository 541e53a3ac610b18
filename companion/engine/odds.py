"""Exact odds: every way that a check can fall is judged by the check's own rule, and the weights are summed.

A *weight* is a whole number of equally likely ways. A *natural* is what the dice come to before any modifier.
"""

from collections import Counter, defaultdict
from fractions import Fraction

from msgspec.structs import replace

from companion.dice.distribution import Distribution
from companion.dice.named_pools import NamedPools
from companion.dice.readings import MOST_POSSIBLE_THROWS, NATURAL
from companion.dice.work_budget import FULL_BUDGET, OutOfReachError, charge_work, work_budget
from companion.engine.chances import IT_DEPENDS, Odds, Spread, TagOdds, TallyOdds
from companion.engine.check import TOTAL, Check, Crowd, Series, Solo, Tag, Tally
from companion.engine.contest_odds import contest_with_margins, contest_without_margins
from companion.engine.crowd_counts import odds_of_counts
from companion.engine.outcomes import SUCCESS, Outcome


def odds_of(check: Check, with_figures: bool = True) -> Odds:
    """Return the exact odds of a check. Raises OutOfReachError if they would take more than the work budget.

    ``with_figures=False`` is quicker. It leaves out the further chances, such as that of a critical hit, along with
    tags, tallies and a contest's margins.
    """
    with work_budget(FULL_BUDGET):
        if isinstance(check, Series):
            return _series_odds(check, with_figures)
        if isinstance(check, Solo):
            odds = _solo_odds(check)
        elif isinstance(check, Crowd):
            odds = _crowd_odds(check)
        elif with_figures:
            odds = contest_with_margins(check)
        else:
            odds = contest_without_margins(check)
        if with_figures:
            odds = _with_figures(check, odds)
    if isinstance(check, Crowd) and check.is_squad:
        # Minions are all alike, so a row for each would say nothing.
        return replace(odds, members_odds=(), of_squad=True)
    return odds


def _with_figures(check: Check, odds: Odds) -> Odds:
    """Add the game's further chances, such as that of a critical hit, and those of a homebrew's tags and tallies."""
    figures = tuple(check.figures_from_odds(odds))
    return with_tags_and_tallies(check, replace(odds, figures=figures))


def with_tags_and_tallies(check: Check, odds: Odds) -> Odds:
    """Add the odds of a homebrew's tags and tallies. Any that is out of reach is listed as unknown."""
    if not isinstance(check, Solo):
        return odds
    tags = []
    tallies = []
    unknown = []
    for tag in check.tags:
        try:
            tags.append(TagOdds(tag.id, tag.label, chance_of_tag(check, tag)))
        except OutOfReachError:
            unknown.append(tag.label)
    for tally in check.tallies:
        try:
            tallies.append(tally_odds(check, tally))
        except OutOfReachError:
            unknown.append(tally.label)
    return replace(odds, tags=tuple(tags), tallies=tuple(tallies), unknown_figures=tuple(unknown))


def chance_of_tag(check: Solo, tag: Tag) -> Fraction:
    """Return the chance that a tag, such as a glitch, comes up, which is when its formula is not 0."""
    return _distribution_of(check, tag).chance(lambda number: number != 0)


def tally_odds(check: Solo, tally: Tally) -> TallyOdds:
    """Return the chance of each count that a tally, such as Advantage, can have."""
    return TallyOdds(tally.id, tally.label, distribution=_distribution_of(check, tally), opposite=tally.opposite)


def _distribution_of(check: Solo, counted: Tag | Tally) -> Distribution:
    """Return the distribution of the number that a tag or a tally works out from the dice."""
    # Only homebrews have tags and tallies, and these are their dice.
    assert isinstance(check.actor_throw.dice, NamedPools)
    with work_budget(FULL_BUDGET):
        return check.actor_throw.dice.distribution_of(counted.formula)


def _solo_odds(check: Solo) -> Odds:
    """Return the odds of a roll that nobody opposes."""
    dice = check.actor_throw.dice
    if isinstance(dice, NamedPools):
        spread, weight_by_id = _judged_by_readings(check, dice)
    else:
        spread, weight_by_id = _judged_by_total(check)
    # Plain dice, such as 3d6, name no outcomes, so each total counts as one.
    outcomes_are_totals = not check.outcomes
    outcomes = check.outcomes or spread.outcomes.values()
    weight_by_outcome = {outcome: weight_by_id.get(outcome.id, 0) for outcome in outcomes}
    return Odds(
        weight_by_outcome,
        spread.distribution.total_weight,
        spread,
        total_matters=check.total_matters,
        outcomes_are_totals=outcomes_are_totals,
    )


def _judged_by_total(check: Solo) -> tuple[Spread, dict[str, int]]:
    """Judge each total of ordinary dice, whose total alone decides the outcome.

    Returns the spread of totals, and the weight of each outcome by its id.
    """
    naturals = check.actor_throw.dice.distribution()
    bonus = check.actor_throw.bonus
    if len(naturals.weights) > MOST_POSSIBLE_THROWS:
        raise OutOfReachError
    charge_work(check.judging_cost * len(naturals.weights))
    weight_by_id = dict[str, int]()
    outcome_by_total = {}
    special_totals = []
    for natural, weight in naturals.weights.items():
        total = natural + bonus
        verdict = check.judge({NATURAL: natural, TOTAL: total})
        outcome = verdict.outcome
        outcome_by_total[total] = outcome
        weight_by_id[outcome.id] = weight_by_id.get(outcome.id, 0) + weight
        if verdict.special_throw:  # Such as a critical hit.
            special_totals.append(total)
    spread = Spread(naturals.shifted(bonus), outcome_by_total, special_totals=frozenset(special_totals))
    return spread, weight_by_id


def _judged_by_readings(check: Solo, pools: NamedPools) -> tuple[Spread, dict[str, int]]:
    """Judge each possible throw of a homebrew's pools, where throws with equal totals can have different outcomes.

    Returns the spread of totals, and the weight of each outcome by its id.
    """
    throws = pools.possible_throws(check.reads)
    bonus = check.actor_throw.bonus
    charge_work(check.judging_cost * len(throws))
    weight_by_id = defaultdict[str, int](int)
    weight_by_total = defaultdict[int, int](int)
    outcome_by_total = dict[int, Outcome]()
    special_totals = set()
    for readings, weight in throws:
        total = readings[NATURAL] + bonus
        readings[TOTAL] = total
        verdict = check.judge(readings)
        outcome = verdict.outcome
        weight_by_id[outcome.id] += weight
        weight_by_total[total] += weight
        if total not in outcome_by_total:
            outcome_by_total[total] = outcome
        elif outcome_by_total[total].id != outcome.id:
            outcome_by_total[total] = IT_DEPENDS
        if verdict.special_throw:  # Such as a critical hit.
            special_totals.add(total)
    totals = Distribution(weight_by_total)
    outcome_by_ascending_total = {total: outcome_by_total[total] for total in totals.weights}
    spread = Spread(totals, outcome_by_ascending_total, special_totals=frozenset(special_totals), name=pools.total_name)
    return spread, weight_by_id


def _series_odds(series: Series, with_figures: bool) -> Odds:
    """Return the odds of a series' first roll, with the rest of the series as tallies beside them.

    For "3x d20; 2d6" against a target, one tally counts the successes in three, and another is the total of 2d6.
    The tallies are left out unless ``with_figures`` is true.
    """
    places_of_first, *places_of_others = _places_of_each_roll(series)
    # A series shows only tallies of its own, so any that the first roll has are dropped.
    odds = replace(odds_of(series.first_check), repeats=len(places_of_first), tallies=())
    if not with_figures:
        return odds
    tallies = []
    can_succeed_or_fail = not odds.outcomes_are_totals
    if odds.repeats > 1 and can_succeed_or_fail:
        tallies.append(_successes_in_repeats(odds))
    for places in places_of_others:
        place = places[0]  # A roll that is repeated gets only one tally.
        _, member = series.members[place]
        totals = member.actor_throw.dice.distribution()
        tallies.append(TallyOdds(id=f"roll_{place + 1}", label=member.actor_throw.formula, distribution=totals))
    return replace(odds, tallies=tuple(tallies))


def _places_of_each_roll(series: Series) -> list[list[int]]:
    """Group the places of a series' members by the roll that they repeat: [[0, 1, 2], [3]] for "3x d20; 2d6"."""
    places_by_check: dict[int, list[int]] = {}
    for place, (_, member) in enumerate(series.members):
        places_by_check.setdefault(id(member), []).append(place)  # The repeats of a roll are the same object.
    return list(places_by_check.values())


def _successes_in_repeats(odds: Odds) -> TallyOdds:
    """Return the chance of each number of successes, for a roll that is made ``odds.repeats`` times."""
    chance = odds.chance_of_outcomes_tagged(SUCCESS)
    failing_weight = chance.denominator - chance.numerator
    one_try = Distribution({0: failing_weight, 1: chance.numerator})  # The number of successes in one roll.
    return TallyOdds(id="successes", label=f"Successes in {odds.repeats}", distribution=one_try.repeated(odds.repeats))


def _crowd_odds(crowd: Crowd) -> Odds:
    """Return each member's odds and, if the crowd is judged as a whole, the odds of that."""
    members_odds = _members_odds(crowd)
    if crowd.judge is None:  # There is no overall outcome, so the first member's odds stand in for it.
        _, first_odds = members_odds[0]
        return replace(first_odds, members_odds=members_odds, has_overall_outcome=False)
    # The whole is judged by counts, such as how many members succeed.
    weights: Counter[Outcome] = Counter()
    for counts, weight in odds_of_counts(crowd, members_odds=[odds for _name, odds in members_odds]):
        weights[crowd.judge(*counts)] += weight
    ordered = {outcome: weights[outcome] for outcome in crowd.outcomes}
    return Odds(ordered, weights.total(), members_odds=members_odds)


def _members_odds(crowd: Crowd) -> tuple[tuple[str, Odds], ...]:
    """Return each member's name and own odds. A check object that several members share is worked out once."""
    odds_by_check: dict[int, Odds] = {}
    for _, member in crowd.members:
        if id(member) in odds_by_check:
            continue
        if isinstance(member, Solo):
            odds_by_check[id(member)] = _solo_odds(member)
        else:
            odds_by_check[id(member)] = contest_without_margins(member)
    return tuple((name, odds_by_check[id(member)]) for name, member in crowd.members)
