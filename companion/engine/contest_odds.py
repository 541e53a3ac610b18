"""The odds of a contest, in which the actor's total is compared with an opponent's.

A *weight* is a whole number of equally likely ways. A *natural* is what the dice come to before any modifier.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import accumulate, groupby

from companion.dice.distribution import Distribution
from companion.dice.work_budget import charge_work, product_steps
from companion.engine.chances import Odds, Spread
from companion.engine.check import Contest, Side

# What is charged to the work budget, besides the multiplying of weights.
_STEPS_PER_LOOKUP = 10


def contest_without_margins(check: Contest) -> Odds:
    """Return only the odds of losing, tying and winning a contest, which is much quicker than finding each margin."""
    naturals = check.actor_throw.dice.distribution()  # What the actor's dice give before any modifier.
    cases = []  # For each roll that the opponent may answer with: its weight, and the odds of the outcomes against it.
    for opponent, naturals_answered in _by_opponent(check, naturals):
        actors_weights = [naturals.weights[natural] for natural in naturals_answered]
        rows = lose_tie_win(check.actor_throw, opponent, naturals_answered)
        cases.append((sum(actors_weights), _outcome_indices(actors_weights, rows)))
    outcome_indices = Distribution.mixture(cases)  # 0 is a loss, 1 a tie and 2 a win, as in ``check.outcomes``.
    weights = {outcome: outcome_indices.weights.get(index, 0) for index, outcome in enumerate(check.outcomes)}
    return Odds(weights, outcome_indices.total_weight, contested=True)


def _outcome_indices(actors_weights: Sequence[int], rows: Sequence[tuple[int, int, int]]) -> Distribution:
    """Return the odds of a loss, a tie and a win, as a distribution of the numbers 0, 1 and 2.

    Both lists have an item for each of the actor's naturals: its own weight, and a row with the weights of the
    opponent's throws that make it a loss, a tie and a win.
    """
    loss = tie = win = 0
    for actors_weight, (losing, tying, winning) in zip(actors_weights, rows, strict=True):
        loss += actors_weight * losing
        tie += actors_weight * tying
        win += actors_weight * winning
    return Distribution({0: loss, 1: tie, 2: win})


def contest_with_margins(check: Contest) -> Odds:
    """Return a contest's odds, with the chance of each margin for the histogram."""
    spread = _margins(check, check.actor_throw.dice.distribution())
    weights: Counter[str] = Counter()
    for margin, weight in spread.distribution.weights.items():
        weights[spread.outcomes[margin].id] += weight
    ordered = {outcome: weights[outcome.id] for outcome in check.outcomes}
    return Odds(ordered, spread.distribution.total_weight, spread, contested=True)


def _by_opponent(check: Contest, naturals: Distribution) -> list[tuple[Side, list[int]]]:
    """Return each roll that the opponent may answer with, paired with the actor's naturals that lead to it.

    In Runepunk a better action gives the opponent another modifier. In most contests there is only one group.
    """
    if check.opponent_given_total is None:  # The opponent's roll does not depend on the actor's total.
        return [(check.opponent_throw, list(naturals.weights))]
    # The naturals are in ascending order, and each run of them that gets the same answer is one group.
    runs = groupby(naturals.weights, key=lambda natural: check.opponent_for(natural + check.actor_throw.bonus))
    return [(opponent, list(run)) for opponent, run in runs]


def _margins(check: Contest, naturals: Distribution) -> Spread:
    """Return how likely each margin is: the actor's total less the opponent's. ``naturals`` are the actor's dice."""
    cases = []  # For each roll that the opponent may answer with: the margins before their dice, and those dice.
    for opponent, naturals_answered in _by_opponent(check, naturals):
        lead = check.actor_throw.bonus - opponent.bonus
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


def lose_tie_win(actor: Side, opponent: Side, naturals: Collection[int]) -> list[tuple[int, int, int]]:
    """Return (losses, ties, wins) for each of the actor's ``naturals``.

    Each of the three is a weight: how many of the opponent's throws give the actor that result.
    """
    opponents_naturals = opponent.dice.distribution()
    bits = opponents_naturals.total_weight.bit_length()  # Larger weights cost more to work with.
    charge_work(len(naturals) * (_STEPS_PER_LOOKUP + product_steps(bits, bits)))
    ascending = list(opponents_naturals.weights)
    weight_below = [0, *accumulate(opponents_naturals.weights.values())]  # Item i is the weight below ascending[i].
    rows = []
    for natural in naturals:
        natural_that_ties = natural + actor.bonus - opponent.bonus
        wins = weight_below[bisect_left(ascending, natural_that_ties)]
        ties = opponents_naturals.weights.get(natural_that_ties, 0)
        losses = opponents_naturals.total_weight - wins - ties
        rows.append((losses, ties, wins))
    return rows
