"""Exact odds: every way that a check can fall is judged by the check's own rule, and the weights are summed."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate, groupby
from operator import mul

from companion.dice.distribution import Distribution
from companion.dice.named_pools import NamedPools
from companion.dice.readings import MOST_FALLS, NATURAL
from companion.dice.work_budget import FULL_BUDGET, OutOfReachError, product_steps, spend, work_budget
from companion.engine.chances import IT_DEPENDS, Odds, Spread, TagOdds, TallyOdds
from companion.engine.check import TOTAL, Check, Contest, Crowd, Series, Side, Solo, Tag, Tally
from companion.engine.outcomes import SUCCESS, Outcome

Counts = Sequence[tuple[int, int]]  # Codes of counts, each with its weight.


def odds_of(check: Check, with_figures: bool = True) -> Odds:
    """Return the exact odds of a check. Raises OutOfReachError if they would take more than the work budget.

    Without figures, they have no tags or tallies either, and a contest has no margins.
    """
    with work_budget(FULL_BUDGET):
        if isinstance(check, Series):
            return _series(check, with_figures)
        if isinstance(check, Solo):
            odds = _solo(check)
        elif isinstance(check, Crowd):
            odds = _crowd(check)
        else:
            if with_figures:
                odds = _with_margins(check)
            else:
                odds = _contest(check)
        if with_figures:
            odds = replace(odds, figures=tuple(check.figures(odds)))
        if with_figures and isinstance(check, Solo) and (check.tags or check.tallies):
            tags = tuple(TagOdds(tag.id, tag.label, chance_of_tag(check, tag)) for tag in check.tags)
            odds = replace(odds, tags=tags, tallies=tuple(tally_odds(check, tally) for tally in check.tallies))
    if isinstance(check, Crowd) and check.squad:
        return replace(odds, parts=())
    return odds


def chance_of_tag(check: Solo, tag: Tag) -> Fraction:
    return _beside_the_outcome(check, tag).chance(bool)


def tally_odds(check: Solo, tally: Tally) -> TallyOdds:
    return TallyOdds(tally.id, tally.label, _beside_the_outcome(check, tally), tally.opposite)


def _beside_the_outcome(check: Solo, counted: Tag | Tally) -> Distribution:
    assert isinstance(check.actor.dice, NamedPools)
    with work_budget(FULL_BUDGET):
        return check.actor.dice.distribution_of(counted.number)


def _solo(check: Solo) -> Odds:
    dice = check.actor.dice
    if isinstance(dice, NamedPools):
        spread, weights = _judged_by_readings(check, dice)
    else:
        spread, weights = _judged_by_total(check)
    ordered = {outcome: weights.get(outcome.id, 0) for outcome in check.outcomes or spread.outcomes.values()}
    return Odds(ordered, spread.values.total, spread, numeric=check.numeric, of_totals=not check.outcomes)


def _judged_by_total(check: Solo) -> tuple[Spread, dict[str, int]]:
    """Return the spread of dice that come to one value, and the weight of each outcome by its id."""
    naturals, bonus = check.actor.dice.distribution(), check.actor.bonus
    if len(naturals.weights) > MOST_FALLS:
        raise OutOfReachError
    spend(check.steps * len(naturals.weights))
    weights, outcomes, flagged = dict[str, int](), {}, []
    for natural, weight in naturals.weights.items():
        total = natural + bonus
        verdict = check.judge({NATURAL: natural, TOTAL: total})
        outcome = outcomes[total] = verdict.outcome
        if outcome.id in weights:
            weights[outcome.id] = weights[outcome.id] + weight
        else:
            weights[outcome.id] = weight
        if verdict.flag:
            flagged.append(total)
    return Spread(naturals.shifted(bonus), outcomes, flagged=frozenset(flagged)), weights


def _judged_by_readings(check: Solo, pools: NamedPools) -> tuple[Spread, dict[str, int]]:
    """As ``_judged_by_total``, for pools that can show one total in ways that are judged differently."""
    falls, bonus = pools.falls(check.reads), check.actor.bonus
    spend(check.steps * len(falls))
    weights, totals = defaultdict[str, int](int), defaultdict[int, int](int)
    outcomes, flagged = dict[int, Outcome](), set()
    for readings, weight in falls:
        total, verdict = readings[NATURAL] + bonus, check.verdict(readings)
        outcome = verdict.outcome
        weights[outcome.id] += weight
        totals[total] += weight
        if outcomes.setdefault(total, outcome).id != outcome.id:
            outcomes[total] = IT_DEPENDS
        if verdict.flag:
            flagged.add(total)
    values = Distribution(totals)
    in_order = {total: outcomes[total] for total in values.weights}
    return Spread(values, in_order, flagged=frozenset(flagged), name=pools.total_name), weights


def _series(series: Series, with_figures: bool) -> Odds:
    places: dict[int, list[int]] = {}
    for place, (_, member) in enumerate(series.members):
        places.setdefault(id(member), []).append(place)
    repeats, *others = places.values()
    odds = replace(odds_of(series.members[0][1]), times=len(repeats))
    tallies = []
    if with_figures and odds.times > 1 and not odds.of_totals:
        chance = odds.tagged(SUCCESS)
        one = Distribution({0: chance.denominator - chance.numerator, 1: chance.numerator})
        tallies.append(TallyOdds("successes", f"Successes in {odds.times}", one.repeated(odds.times)))
    for place, *_ in others if with_figures else ():
        actor = series.members[place][1].actor
        tallies.append(TallyOdds(f"roll_{place + 1}", actor.formula, actor.dice.distribution()))
    return replace(odds, tallies=tuple(tallies))


def _contest(check: Contest) -> Odds:
    naturals, parts = check.actor.dice.distribution(), []
    for opponent, run in _by_opponent(check, naturals):
        shares = [naturals.weights[natural] for natural in run]
        columns = zip(*_each_natural(check.actor, opponent, run), strict=True)
        by_place = {place: sum(map(mul, shares, column)) for place, column in enumerate(columns)}
        parts.append((sum(shares), Distribution(by_place)))
    places = Distribution.mixture(parts)
    weights = {outcome: places.weights.get(place, 0) for place, outcome in enumerate(check.outcomes)}
    return Odds(weights, places.total, contested=True)


def _with_margins(check: Contest) -> Odds:
    spread = _margins(check, check.actor.dice.distribution())
    weights: Counter[str] = Counter()
    for margin, weight in spread.values.weights.items():
        weights[spread.outcomes[margin].id] += weight
    ordered = {outcome: weights[outcome.id] for outcome in check.outcomes}
    return Odds(ordered, spread.values.total, spread, contested=True)


def _by_opponent(check: Contest, naturals: Distribution) -> list[tuple[Side, list[int]]]:
    """Return the actor's dice, in runs that all meet the same answer."""
    if check.answer is None:
        return [(check.opponent, list(naturals.weights))]
    runs = groupby(naturals.weights, lambda natural: check.opponent_for(natural + check.actor.bonus))
    return [(opponent, list(run)) for opponent, run in runs]


def _margins(check: Contest, naturals: Distribution) -> Spread:
    bonus = check.actor.bonus
    parts = []
    for opponent, run in _by_opponent(check, naturals):
        lead = bonus - opponent.bonus
        leads = Distribution({natural + lead: naturals.weights[natural] for natural in run})
        parts.append((leads.total, leads - opponent.dice.distribution()))
    if len(parts) > 1:
        margins = Distribution.mixture(parts)
    else:
        margins = parts[0][1]
    return Spread(margins, {margin: check.judge(margin) for margin in margins.weights}, of_margins=True, name="Margin")


def _crowd(crowd: Crowd) -> Odds:
    distinct = {id(member): member for _, member in crowd.members}
    alone = {key: _solo(each) if isinstance(each, Solo) else _contest(each) for key, each in distinct.items()}
    parts = tuple((name, alone[id(member)]) for name, member in crowd.members)
    if crowd.judge is None:
        return replace(parts[0][1], parts=parts, overall=False)
    counts = [_counts_sharing(crowd, side) for side in crowd.shared]
    if not counts:
        counts = [[(_code(crowd, outcome), weight) for outcome, weight in odds.weights.items()] for _, odds in parts]
    weights: Counter[Outcome] = Counter()
    base = len(crowd.members) + 1
    for code, weight in _summed(counts):
        weights[crowd.judge(*(code // base**place % base for place in range(len(crowd.counted))))] += weight
    return Odds({outcome: weights[outcome] for outcome in crowd.outcomes}, weights.total(), parts=parts)


def _code(crowd: Crowd, outcome: Outcome) -> int:
    """Return what an outcome adds to the crowd's counts, as one number with a digit for each, so that codes simply add up."""
    base = len(crowd.members) + 1
    return sum(count * base**place for place, count in enumerate(crowd.counts(outcome)))


def _counts_sharing(crowd: Crowd, throw: Side) -> Counts:
    """Members who share a throw are independent only once its dice have fallen, so each way they fall is a case."""
    naturals = throw.dice.distribution().weights
    columns = []
    for _, member in crowd.members:
        if member.actor.dice == throw.dice:
            assert isinstance(member, Contest)
            assert member.answer is None
            codes = [_code(crowd, outcome) for outcome in member.outcomes]
            rows = _each_natural(member.actor, member.opponent, naturals)
            columns.append([list(zip(codes, row, strict=True)) for row in rows])
    tally: defaultdict[int, int] = defaultdict(int)
    for share, members in zip(naturals.values(), zip(*columns, strict=True), strict=True):
        for code, weight in _summed(members):
            tally[code] += share * weight
    return list(tally.items())


def _each_natural(actor: Side, opponent: Side, naturals: Collection[int]) -> list[tuple[int, int, int]]:
    """Return the weights of losing to, tying with and beating an opponent, for each way that the actor's dice can fall."""
    theirs = opponent.dice.distribution()
    spend(len(naturals) * (10 + product_steps(theirs.total.bit_length(), theirs.total.bit_length())))
    values, below = list(theirs.weights), [0, *accumulate(theirs.weights.values())]
    rows = []
    for natural in naturals:
        to_match = natural + actor.bonus - opponent.bonus
        under, level = below[bisect_left(values, to_match)], theirs.weights.get(to_match, 0)
        rows.append((theirs.total - under - level, level, under))
    return rows


def _summed(counts: Sequence[Counts]) -> Counts:
    """Return the weight of each code that independent counts can add up to."""
    summed, bits = {0: 1}, 0
    for tally in counts:
        steps: defaultdict[int, int] = defaultdict(int)
        for step, weight in tally:
            if weight:
                steps[step] += weight
        own_bits = sum(steps.values()).bit_length()
        spend(50 + len(summed) * len(steps) * product_steps(bits, own_bits))
        longer: defaultdict[int, int] = defaultdict(int)
        for step, weight in steps.items():
            for code, ways in summed.items():
                longer[code + step] += ways * weight
        summed, bits = longer, bits + own_bits
    return list(summed.items())
