"""Who may re-roll in Runepunk, and the odds with a re-roll to spend on anything short of success.

A throw is *barred* if its first Chaos die shows a 1, which forbids a re-roll. A *natural* is what the dice come to
before modifiers. In a contest the actor rolls an *action*, and the opponent answers it with a *reaction*.

A *weight* is a whole-number share of some total, which stands in for a chance because it is quicker than a fraction.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, groupby

from companion.dice.capped_explosion import CappedExplosion, shared_throws
from companion.dice.distribution import Distribution
from companion.dice.readings import NATURAL
from companion.dice.throwing import ThrownDie
from companion.engine.chances import Figure, Odds
from companion.engine.check import Contest, Reroll, Side, Solo
from companion.engine.outcomes import SUCCESS


def _refusal(dice: Sequence[ThrownDie]) -> str:
    """Return why these dice may not be re-rolled; empty if they may. Only the Chaos die has a name."""
    first_chaos_die = next(die for die in dice if die.name)
    if first_chaos_die.value == 1:
        return "A Chaos 1 forbids a re-roll."
    return ""


REROLL = Reroll("Re-roll", _refusal)
WITH_A_REROLL = "With one re-roll"
IF_THEY_REROLL = "If they re-roll"


def solo_figures(check: Solo, odds: Odds) -> list[Figure]:
    """Return the chance of success, without and with a re-roll. A 1 on the Chaos die bars the re-roll."""
    success = odds.chance_of_outcomes_tagged(SUCCESS)
    naturals_if_barred = _barred_naturals(check.actor_throw)

    def fails(natural: int) -> bool:
        return SUCCESS not in check.verdict({NATURAL: natural}).outcome.tags

    fails_and_is_barred = naturals_if_barred.chance(fails) * _barred_chance(check.actor_throw)
    fails_and_may_reroll = 1 - success - fails_and_is_barred
    success_with_reroll = success + fails_and_may_reroll * success
    return [("Any success", success), (WITH_A_REROLL, success_with_reroll)]


def contest_figures(check: Contest, odds: Odds) -> list[Figure]:
    """Return the actor's chance to win in three cases: nobody re-rolls, only the actor may, only the opponent may."""
    win = odds.chance_of_outcomes_tagged(SUCCESS)
    return [
        ("Win", win),
        (WITH_A_REROLL, _actor_rerolling(check)),
        (IF_THEY_REROLL, _opponent_rerolling(check)),
    ]


def _actor_rerolling(check: Contest) -> Fraction:
    """Return the actor's chance to win, if they re-roll whenever they have not won and are allowed to.

    The opponent's dice stand, but their modifiers depend on the new action's level of success. So the two tries are
    independent only once the opponent's throw is known. For each such throw, the chance is:

        P(win) + P(may re-roll) * P(win)  =  P(win) * (1 + P(may re-roll))

    The actor may re-roll a first try that is not a win, unless it is barred.
    """
    actions = check.actor_throw.dice.distribution()
    barred_actions = _barred_naturals(check.actor_throw)
    throws = _opponents_throws(check, actions, barred_actions)

    # ``barred_actions`` counts only the throws with a Chaos 1, so its denominator is multiplied by that die's sides.
    chaos_die = _dice(check.actor_throw).wild
    barred_out_of = barred_actions.total_weight * chaos_die.sides
    common_denominator = actions.total_weight * barred_out_of
    winning_weight = 0
    weight_of_all_throws = 0
    for weight_of_throw, wins, barred_wins in throws:
        # These three are weights out of ``common_denominator``.
        failures = (actions.total_weight - wins) * barred_out_of
        barred_failures = (barred_actions.total_weight - barred_wins) * actions.total_weight
        may_reroll = failures - barred_failures
        # This is P(win) * (1 + P(may re-roll)), in which ``common_denominator`` stands for the 1.
        winning_weight += weight_of_throw * wins * (common_denominator + may_reroll)
        weight_of_all_throws += weight_of_throw
    return Fraction(winning_weight, weight_of_all_throws * actions.total_weight * common_denominator)


def _opponents_throws(
    check: Contest, actions: Distribution, barred_actions: Distribution
) -> Iterator[tuple[int, int, int]]:
    """Return three weights for each throw of the opponent's dice.

    They are the throw's own; that of the ``actions`` which beat it; and that of the ``barred_actions`` which beat it.

    ``actions`` are the naturals that the actor can roll. ``barred_actions`` counts only those with a 1 on the Chaos
    die, which bars a re-roll. The opponent's roll is called the reaction.
    """
    levels = _naturals_by_reaction(check)  # For each level of success: the reaction, and the naturals that reach it.
    # A reaction's modifiers decide when its Chaos die stops exploding, so one throw can come to a different natural
    # against each level. A key here is one throw, as its natural against each of the ``levels``.
    weight_by_throw = shared_throws(tuple(_dice(reaction) for reaction, _ in levels))
    reaction_naturals_by_level = list(zip(*weight_by_throw, strict=True))
    wins = _wins_by_throw(actions, check.actor_throw.bonus, levels, reaction_naturals_by_level)
    barred_wins = _wins_by_throw(barred_actions, check.actor_throw.bonus, levels, reaction_naturals_by_level)
    return zip(weight_by_throw.values(), wins, barred_wins, strict=True)


def _wins_by_throw(
    actions: Distribution,
    actors_bonus: int,
    levels: Sequence[tuple[Side, list[int]]],
    reaction_naturals_by_level: Sequence[Sequence[int]],
) -> list[int]:
    """Return, for each of the opponent's throws, the weight of the ``actions`` that beat it.

    An action is the actor's roll, and a reaction is the opponent's, which depends on the action's level of success.
    ``levels`` has a pair for each level: the reaction, and the action's naturals that reach the level.
    ``reaction_naturals_by_level[level][throw]`` is the natural that one of the opponent's throws gives at that level.
    """
    wins_by_level = []
    for (reaction, action_naturals), reaction_naturals in zip(levels, reaction_naturals_by_level, strict=True):
        # With the actor's lead in modifiers added, an action can be compared with a reaction's bare natural.
        lead = actors_bonus - reaction.bonus
        weight_by_action_with_lead = {}
        for natural in action_naturals:
            if natural in actions.weights:  # The ``actions`` may be only those with a 1 on the Chaos die.
                weight_by_action_with_lead[natural + lead] = actions.weights[natural]
        # For each of the reaction's naturals, the total weight of the actions that are higher.
        wins_against_each_throw = _RunningWeights(weight_by_action_with_lead).above(reaction_naturals)
        wins_by_level.append(wins_against_each_throw)
    wins_by_throw_and_level = zip(*wins_by_level, strict=True)
    return list(map(sum, wins_by_throw_and_level))  # Each throw's wins, added up over the levels.


def _opponent_rerolling(check: Contest) -> Fraction:
    """Return the actor's chance to win, if the opponent re-rolls whenever they have lost and are allowed to.

    The actor's roll (the action) stands. It must beat the opponent's roll (the reaction), and then beat their re-roll
    too, unless a 1 on their Chaos die has barred it. So an action wins if it beats two throws, or if it beats a throw
    that bars the re-roll, where that re-roll would have stopped the action:

        P(beats a throw) * P(beats a throw) + P(beats a throw that bars the re-roll) * P(does not beat a throw)
    """
    actions = check.actor_throw.dice.distribution()
    chance = Fraction()
    for reaction, naturals in _naturals_by_reaction(check):
        chance += _beats_reaction_and_reroll(actions, naturals, check.actor_throw.bonus, reaction)
    return chance


def _beats_reaction_and_reroll(
    actions: Distribution, naturals: list[int], actors_bonus: int, reaction: Side
) -> Fraction:
    """Return the chance that the action is one of these ``naturals``, and beats both the reaction and any re-roll.

    ``actions`` has the weight of every natural of the action. The given ones all meet this same ``reaction``.
    """
    reactions = _RunningWeights(_dice(reaction).distribution().weights)
    reactions_if_barred = _RunningWeights(_barred_naturals(reaction).weights)
    # For each action, the natural that the reaction needs for a tie. Any lower one is beaten.
    needed_to_tie = [natural + actors_bonus - reaction.bonus for natural in naturals]
    beaten_weights = reactions.below(needed_to_tie)
    beaten_weights_if_barred = reactions_if_barred.below(needed_to_tie)

    # The action wins if it beats two throws. It also wins if it beats a barred throw, but would not beat a second.
    beats_both = 0
    saved_by_the_bar = 0
    for natural, beaten, beaten_and_barred in zip(naturals, beaten_weights, beaten_weights_if_barred, strict=True):
        beats_both += actions.weights[natural] * beaten * beaten
        saved_by_the_bar += actions.weights[natural] * beaten_and_barred * (reactions.total - beaten)
    chance_of_both = Fraction(beats_both, actions.total_weight * reactions.total * reactions.total)
    # The barred weights take a 1 on the Chaos die as given, so this also divides by the number of that die's sides.
    barred_out_of = reactions_if_barred.total * _dice(reaction).wild.sides
    return chance_of_both + Fraction(saved_by_the_bar, actions.total_weight * barred_out_of * reactions.total)


def _naturals_by_reaction(check: Contest) -> list[tuple[Side, list[int]]]:
    """Group the action's naturals by the reaction that each would meet, as (reaction, naturals) pairs.

    A natural is what the dice give before the bonus. The reaction depends on the action's level of success.
    """

    def reaction_to(natural: int) -> Side:
        return check.opponent_for(natural + check.actor_throw.bonus)

    rising_naturals = check.actor_throw.dice.distribution().weights.keys()
    return [(reaction, list(naturals)) for reaction, naturals in groupby(rising_naturals, reaction_to)]


class _RunningWeights:
    """Tells how much weight lies strictly below, or strictly above, each of some values.

    It is made from the weight of each value, with the values in rising order.
    """

    def __init__(self, weights: Mapping[int, int]) -> None:
        self._values = list(weights)
        self._sums = [0, *accumulate(weights.values())]  # At place n, the weight of the n lowest values.
        self.total = self._sums[-1]

    def below(self, values: Iterable[int]) -> list[int]:
        """Return, for each of the values, the total weight of everything lower."""
        return [self._sums[bisect_left(self._values, value)] for value in values]

    def above(self, values: Sequence[int]) -> list[int]:
        """Return, for each of the values, the total weight of everything higher."""
        # Hundreds of throws come to the same few dozen values, so each of those is looked up once.
        weight_above = {}
        for value in set(values):
            weight_at_or_below = self._sums[bisect_right(self._values, value)]
            weight_above[value] = self.total - weight_at_or_below
        return list(map(weight_above.__getitem__, values))  # This is quicker than a comprehension.


def _dice(side: Side) -> CappedExplosion:
    """Return a side's 3d6 and Chaos die. Its ``wild`` die is the Chaos die."""
    assert isinstance(side.dice, CappedExplosion)
    return side.dice


def _barred_naturals(side: Side) -> Distribution:
    """Return what a side's dice come to, given that the Chaos die shows a 1 and so bars a re-roll."""
    return _dice(side).distribution_given_lowest_wild()


def _barred_chance(side: Side) -> Fraction:
    """Return the chance of a 1 on the Chaos die, which bars a re-roll."""
    chaos_die = _dice(side).wild
    return Fraction(1, chaos_die.sides)
