"""Exact odds: every way that a check can fall is judged by the check's own rule, and the weights are summed.

A *weight* is a whole number of equally likely ways. A *natural* is what the dice come to before any modifier.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from fractions import Fraction
from itertools import accumulate, groupby
from operator import mul

from msgspec.structs import replace

from companion.dice.distribution import Distribution
from companion.dice.named_pools import NamedPools
from companion.dice.readings import MOST_POSSIBLE_THROWS, NATURAL
from companion.dice.work_budget import FULL_BUDGET, OutOfReachError, charge_work, product_steps, work_budget
from companion.engine.chances import IT_DEPENDS, Odds, Spread, TagOdds, TallyOdds
from companion.engine.check import TOTAL, Check, Contest, Crowd, Series, Side, Solo, Tag, Tally
from companion.engine.outcomes import SUCCESS, Outcome

# The odds of a crowd's counts, such as how many members succeed, as (code, weight) pairs. A *code* is all the counts
# packed into one number by ``_packed_counts``.
Counts = Sequence[tuple[int, int]]
# What is charged to the work budget, besides the multiplying of weights.
_STEPS_PER_LOOKUP = 10
_STEPS_PER_MEMBER = 50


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
            odds = _contest_with_margins(check)
        else:
            odds = _contest_without_margins(check)
        if with_figures:
            odds = _with_figures(check, odds)
    if isinstance(check, Crowd) and check.squad:
        return replace(odds, parts=(), of_squad=True)  # Minions are all alike, so a row for each would say nothing.
    return odds


def _with_figures(check: Check, odds: Odds) -> Odds:
    """Add the game's further chances, such as that of a critical hit, and those of a homebrew's tags and tallies."""
    figures = tuple(check.figures(odds))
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
    """Return the chance that a tag, such as a glitch, comes up, which is when ``tag.number`` is not 0."""
    return _distribution_of(check, tag).chance(lambda number: number != 0)


def tally_odds(check: Solo, tally: Tally) -> TallyOdds:
    """Return the chance of each count that a tally, such as Advantage, can have."""
    return TallyOdds(tally.id, tally.label, distribution=_distribution_of(check, tally), opposite=tally.opposite)


def _distribution_of(check: Solo, counted: Tag | Tally) -> Distribution:
    """Return the distribution of the number that a tag or a tally works out from the dice."""
    assert isinstance(check.actor.dice, NamedPools)  # Only homebrews have tags and tallies, and these are their dice.
    with work_budget(FULL_BUDGET):
        return check.actor.dice.distribution_of(counted.number)


def _solo_odds(check: Solo) -> Odds:
    """Return the odds of a roll that nobody opposes."""
    dice = check.actor.dice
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
        spread.distribution.total,
        spread,
        numeric=check.numeric,
        outcomes_are_totals=outcomes_are_totals,
    )


def _judged_by_total(check: Solo) -> tuple[Spread, dict[str, int]]:
    """Judge each total of ordinary dice, whose total alone decides the outcome.

    Returns the spread of totals, and the weight of each outcome by its id.
    """
    naturals = check.actor.dice.distribution()
    bonus = check.actor.bonus
    if len(naturals.weights) > MOST_POSSIBLE_THROWS:
        raise OutOfReachError
    charge_work(check.steps * len(naturals.weights))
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
    bonus = check.actor.bonus
    charge_work(check.steps * len(throws))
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
    # Group the members' positions by roll. The repeats of a roll are the same check object, so they have the same id.
    places_by_check: dict[int, list[int]] = {}
    for place, (_, member) in enumerate(series.members):
        places_by_check.setdefault(id(member), []).append(place)
    places_of_first, *places_of_others = places_by_check.values()
    # A series shows only tallies of its own, so any that the first roll has are dropped.
    odds = replace(odds_of(series.first_check), times=len(places_of_first), tallies=())
    if not with_figures:
        return odds
    tallies = []
    can_succeed_or_fail = not odds.outcomes_are_totals
    if odds.times > 1 and can_succeed_or_fail:
        chance = odds.chance_tagged(SUCCESS)
        failing_weight = chance.denominator - chance.numerator
        one_try = Distribution({0: failing_weight, 1: chance.numerator})  # The number of successes in one roll.
        tallies.append(
            TallyOdds(id="successes", label=f"Successes in {odds.times}", distribution=one_try.repeated(odds.times))
        )
    for places in places_of_others:
        place = places[0]  # A roll that is repeated gets only one tally.
        _, member = series.members[place]
        tallies.append(
            TallyOdds(id=f"roll_{place + 1}", label=member.actor.formula, distribution=member.actor.dice.distribution())
        )
    return replace(odds, tallies=tuple(tallies))


def _contest_without_margins(check: Contest) -> Odds:
    """Return a contest's odds without its margins, which is much quicker.

    A natural is what the actor's dice give before any modifier.
    """
    naturals = check.actor.dice.distribution()
    cases = []  # For each roll that the opponent may answer with: its weight, and the odds of the outcomes against it.
    for opponent, naturals_answered in _by_opponent(check, naturals):
        actors_weights = [naturals.weights[natural] for natural in naturals_answered]
        # A row for each of the actor's naturals, with the opponent's weights that make it a loss, a tie and a win.
        rows = _lose_tie_win(check.actor, opponent, naturals_answered)
        column_per_outcome = zip(*rows, strict=True)
        # A distribution holds numbers, so an outcome goes by its index in ``check.outcomes``: 0 loss, 1 tie, 2 win.
        weight_by_index = {}
        for index, opponents_weights in enumerate(column_per_outcome):
            # Multiply each natural's weight by that of the opponent's throws which give this outcome, and add them up.
            weight_by_index[index] = sum(map(mul, actors_weights, opponents_weights))
        cases.append((sum(actors_weights), Distribution(weight_by_index)))
    outcome_indices = Distribution.mixture(cases)
    weights = {outcome: outcome_indices.weights.get(index, 0) for index, outcome in enumerate(check.outcomes)}
    return Odds(weights, outcome_indices.total, contested=True)


def _contest_with_margins(check: Contest) -> Odds:
    """Return a contest's odds, with the chance of each margin for the histogram."""
    spread = _margins(check, check.actor.dice.distribution())
    weights: Counter[str] = Counter()
    for margin, weight in spread.distribution.weights.items():
        weights[spread.outcomes[margin].id] += weight
    ordered = {outcome: weights[outcome.id] for outcome in check.outcomes}
    return Odds(ordered, spread.distribution.total, spread, contested=True)


def _by_opponent(check: Contest, naturals: Distribution) -> list[tuple[Side, list[int]]]:
    """Return each roll that the opponent may answer with, paired with the actor's naturals that lead to it.

    In Runepunk a better action gives the opponent another modifier. In most contests there is only one group.
    """
    if check.answer is None:  # The opponent's roll does not depend on the actor's total.
        return [(check.opponent, list(naturals.weights))]
    # The naturals are in ascending order, and each run of them that gets the same answer is one group.
    runs = groupby(naturals.weights, key=lambda natural: check.opponent_for(natural + check.actor.bonus))
    return [(opponent, list(run)) for opponent, run in runs]


def _margins(check: Contest, naturals: Distribution) -> Spread:
    """Return how likely each margin is: the actor's total less the opponent's. ``naturals`` are the actor's dice."""
    cases = []  # For each roll that the opponent may answer with: the margins before their dice, and those dice.
    for opponent, naturals_answered in _by_opponent(check, naturals):
        lead = check.actor.bonus - opponent.bonus
        before_opponents_dice = Distribution(
            {natural + lead: naturals.weights[natural] for natural in naturals_answered}
        )
        cases.append((before_opponents_dice, opponent.dice.distribution()))
    if len(cases) > 1:
        margins = Distribution.mixed_differences(cases)
    else:
        # The usual contest, whose dice may have been typed and be huge. Unlike ``mixed_differences``, plain
        # subtraction can be cancelled part-way.
        [(before_opponents_dice, opponents_dice)] = cases
        margins = before_opponents_dice - opponents_dice
    outcome_by_margin = {margin: check.judge(margin) for margin in margins.weights}
    return Spread(margins, outcome_by_margin, of_margins=True, name="Margin")


def _crowd_odds(crowd: Crowd) -> Odds:
    """Return each member's odds and, if the crowd is judged as a whole, the odds of that.

    The whole is judged by counts, such as how many members succeed. ``_packed_counts`` makes one number of those.
    """
    parts = _members_odds(crowd)
    if crowd.judge is None:  # There is no overall outcome, so the first member's odds stand in for it.
        _, first_odds = parts[0]
        return replace(first_odds, parts=parts, has_overall_outcome=False)
    # Only independent counts can be summed. Members who share a throw are not independent, so they are taken together.
    # ``independent_counts`` has a list of (packed counts, weight) pairs for each shared throw, or else for each member.
    if crowd.shared_throws:
        independent_counts = [_counts_sharing(crowd, side) for side in crowd.shared_throws]
    else:
        independent_counts = []
        for _, odds in parts:
            members_counts = [(_packed_counts(crowd, outcome), weight) for outcome, weight in odds.weights.items()]
            independent_counts.append(members_counts)
    weights: Counter[Outcome] = Counter()
    for packed_counts, weight in _summed_counts(independent_counts):
        overall_outcome = crowd.judge(*_unpacked_counts(crowd, packed_counts))
        weights[overall_outcome] += weight
    ordered = {outcome: weights[outcome] for outcome in crowd.outcomes}
    return Odds(ordered, weights.total(), parts=parts)


def _members_odds(crowd: Crowd) -> tuple[tuple[str, Odds], ...]:
    """Return each member's name and own odds. A check object that several members share is worked out once."""
    odds_by_check: dict[int, Odds] = {}
    for _, member in crowd.members:
        if id(member) in odds_by_check:
            continue
        if isinstance(member, Solo):
            odds_by_check[id(member)] = _solo_odds(member)
        else:
            odds_by_check[id(member)] = _contest_without_margins(member)
    return tuple((name, odds_by_check[id(member)]) for name, member in crowd.members)


def _packed_counts(crowd: Crowd, outcome: Outcome) -> int:
    """Return what one member's outcome adds to the crowd's counts, packed into one number: its *code*.

    The code has a digit for each counted tag. Its base is above the number of members, so adding codes never carries.
    With nine members the base is 10, and a sum of 23 means that 3 got the first tag and 2 got the second.
    """
    base = len(crowd.members) + 1
    return sum(count * base**digit for digit, count in enumerate(crowd.counts(outcome)))


def _unpacked_counts(crowd: Crowd, code: int) -> list[int]:
    """Turn a sum of codes from ``_packed_counts`` into how many members got each counted tag, such as success."""
    base = len(crowd.members) + 1
    counts = []
    for _ in crowd.counted:
        code, count = divmod(code, base)
        counts.append(count)
    return counts


def _counts_sharing(crowd: Crowd, throw: Side) -> Counts:
    """Return the odds of how many members get each counted tag, among those who face one ``throw`` of the actor's.

    The result has (code, weight) pairs, with codes as in ``_packed_counts``. The members' outcomes are independent only
    once the throw is known, so each of its naturals is a separate case.
    """
    weight_by_natural = throw.dice.distribution().weights
    # counts_by_member[m][n] is the ``Counts`` of member m alone, given the throw's nth natural.
    counts_by_member = []
    for _, member in crowd.members:
        if member.actor.dice == throw.dice:
            # Only a team is judged as a whole on a shared throw, and its members answer with fixed dice.
            assert isinstance(member, Contest)
            assert member.answer is None
            codes = [_packed_counts(crowd, outcome) for outcome in member.outcomes]  # For a loss, a tie and a win.
            lose_tie_win_rows = _lose_tie_win(member.actor, member.opponent, naturals=weight_by_natural)
            counts_by_member.append([list(zip(codes, row, strict=True)) for row in lose_tie_win_rows])

    # For each natural, sum the members' counts, and weight the result by how likely that natural is.
    weight_by_code: defaultdict[int, int] = defaultdict(int)
    counts_by_natural = zip(*counts_by_member, strict=True)  # The same table, turned from [m][n] to [n][m].
    for naturals_weight, members_counts in zip(weight_by_natural.values(), counts_by_natural, strict=True):
        for code, weight in _summed_counts(members_counts):
            weight_by_code[code] += naturals_weight * weight
    return list(weight_by_code.items())


def _lose_tie_win(actor: Side, opponent: Side, naturals: Collection[int]) -> list[tuple[int, int, int]]:
    """Return (losses, ties, wins) for each of the actor's ``naturals``.

    Each of the three is a weight: how many of the opponent's throws give the actor that result.
    """
    opponents_naturals = opponent.dice.distribution()
    bits = opponents_naturals.total.bit_length()  # Larger weights cost more to work with.
    charge_work(len(naturals) * (_STEPS_PER_LOOKUP + product_steps(bits, bits)))
    ascending = list(opponents_naturals.weights)
    weight_below = [0, *accumulate(opponents_naturals.weights.values())]  # Item i is the weight below ascending[i].
    rows = []
    for natural in naturals:
        natural_that_ties = natural + actor.bonus - opponent.bonus
        wins = weight_below[bisect_left(ascending, natural_that_ties)]
        ties = opponents_naturals.weights.get(natural_that_ties, 0)
        losses = opponents_naturals.total - wins - ties
        rows.append((losses, ties, wins))
    return rows


def _summed_counts(counts: Sequence[Counts]) -> Counts:
    """Add up the counts of independent members, as one adds up dice. Returns the weight of each sum of codes.

    Each item of ``counts`` lists one member's (code, weight) pairs. A *code* packs what an outcome adds to the crowd's
    counts into one number, so adding codes adds the counts.
    """
    summed = {0: 1}  # Before any member, the sum is certainly 0.
    bits = 0  # How large the weights have grown, which decides what multiplying them costs.
    for members_codes in counts:
        # Merge the outcomes that have the same code, and drop the impossible ones, so that there is less to multiply.
        weight_by_code: defaultdict[int, int] = defaultdict(int)
        for added_code, weight in members_codes:
            if weight:
                weight_by_code[added_code] += weight
        own_bits = sum(weight_by_code.values()).bit_length()
        multiplications = len(summed) * len(weight_by_code)
        charge_work(_STEPS_PER_MEMBER + multiplications * product_steps(bits, own_bits))
        with_this_member: defaultdict[int, int] = defaultdict(int)
        for added_code, weight in weight_by_code.items():
            for code, ways in summed.items():
                with_this_member[code + added_code] += ways * weight
        summed = with_this_member
        bits += own_bits
    return list(summed.items())
