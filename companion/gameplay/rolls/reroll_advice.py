"""What a re-roll would give, with the dice that stand taken into account.

A ``side`` says whose dice in the roll are meant: ACTOR, OPPONENT or a member's name.
"""

from fractions import Fraction

from msgspec import Struct

from companion.dice.percent import percent
from companion.dice.work_budget import INSTANT_BUDGET, OutOfReachError, separate_budget
from companion.engine.chances import DEFAULT_TOTAL_NAME, Figure, Odds
from companion.engine.check import Check, Solo
from companion.engine.game import Game
from companion.engine.odds import odds_of, with_tags_and_tallies
from companion.engine.outcomes import SUCCESS, Outcome
from companion.engine.report import named_figures
from companion.engine.roll import OPPONENT, Roll
from companion.engine.rolling import Picked
from companion.engine.second_throws import after_first_throw, second_throw_of
from companion.engine.stakes import NO_FORECAST
from companion.engine.standing import check_of_reroll, first_throw
from companion.errors import InputError
from companion.gameplay.table import Table
from companion.storage.entry import Entry

_LEAST_CHANCE_SHOWN = Fraction(1, 1000)
_BUDGET = 6 * INSTANT_BUDGET  # The result's buttons wait for the advice.


class Advice(Struct, frozen=True):
    """What a re-roll would give: in ``brief`` for its button, as in "wins 29.8%, worse 4%", and in ``full``."""

    brief: str = ""
    full: str = ""
    throws_nothing: bool = False  # The player has yet to pick a die.


class DicePick(Struct, frozen=True):
    """The dice that a player picks for a second throw. Each goes by its id, such as "/d6/0"."""

    pickable: tuple[str, ...]
    picked: tuple[str, ...]
    most: int  # How many may be picked.

    def toggled(self, die: str) -> tuple[str, ...]:
        """Return what is picked after a click on a die. One die too many pushes out the one that was picked first."""
        if die in self.picked:
            return tuple(other for other in self.picked if other != die)
        oldest_first = (*self.picked, die)
        return oldest_first[-self.most :]


def dice_pick(entry: Entry, table: Table, picked: Picked) -> DicePick | None:
    """Return the choice of dice for a roll's second throw, or None if its player has none to make.

    ``picked`` is what they have picked so far. With None, the rule's usual dice are picked.
    """
    roll = entry.roll
    if roll is None or not roll.reroll_label or entry.system not in table.games:
        return None
    try:
        check = _check_of(roll, table.games[entry.system])
        if not (isinstance(check, Solo) and second_throw_of(check)):
            return None
        second = after_first_throw(check, first_throw(check, roll.draws), picked)
    except InputError:  # The dice allow no second throw, or the homebrew has been changed since.
        return None
    if not second.pickable:
        return None
    if picked is None:
        picked_ids = second.rethrown_die_ids
    else:
        # Keep the order of the player's clicks, because one die too many pushes out the one that was picked first.
        picked_ids = tuple(die_id for die_id in picked if die_id in second.rethrown_die_ids)
    # Only plain dice can be picked, and each of those has just one id, such as "/d6/0".
    pickable_ids = tuple(fallen.die_ids[0] for fallen in second.pickable)
    return DicePick(pickable=pickable_ids, picked=picked_ids, most=second.most_picked)


def reroll_advice(entry: Entry, table: Table, side: str, picked: Picked = None) -> Advice:
    """Return, in words, the odds that re-rolling a stored roll would give.

    ``side`` says whose dice are re-rolled: ACTOR, OPPONENT or a member's name. ``picked`` names the dice that the
    player has chosen to throw again, in a homebrew whose second throw lets them choose.
    """
    roll = entry.versions[-1].roll
    try:
        game = table.game(entry.system)
        # As when a hero token passes a failed save.
        if certain_result := game.reroll_rules.result_without_new_dice(roll):
            return Advice(f"{certain_result.label.lower()} 100%", "No dice are thrown.")
        choice_of_dice = dice_pick(entry, table, picked)
        if choice_of_dice and not choice_of_dice.picked:
            return Advice("pick a die first", throws_nothing=True)
        with separate_budget(_BUDGET):
            odds = reroll_odds(roll, game, side, picked)
    except OutOfReachError:
        return Advice("odds unknown", "It has too many possibilities to count.")
    except InputError:
        return Advice("odds unknown", "The game’s rules have changed since this roll.")
    return Advice(_in_brief(roll, odds, side), _in_full(odds, side))


def reroll_odds(roll: Roll, game: Game, side: str, picked: Picked = None) -> Odds:
    """Return the odds of a roll's outcome once ``side`` has re-rolled.

    Where each target tests for themselves, the roll has no overall outcome. The odds are then those of that target.
    """
    check = check_of_reroll(_check_of(roll, game), roll.draws, side, picked)
    odds = with_tags_and_tallies(check, odds_of(check, with_figures=False))
    if odds.has_overall_outcome:
        return odds
    odds_by_member = dict(odds.members_odds)
    return odds_by_member[side]


def _check_of(roll: Roll, game: Game) -> Check:
    """Return the check that a stored roll was made against, by the game's rules as they are now."""
    return game.check(game.setup_of(roll))


def _in_brief(roll: Roll, odds: Odds, side: str) -> str:
    """Word the chances of ``side``'s re-roll in brief: of a gain, of a loss, and of side effects such as a glitch."""
    outcomes = list(odds.weights)  # From worst to best, for the actor.
    if side == OPPONENT:
        outcomes.reverse()  # The actor's best is the opponent's worst.
    outcome_ids = [outcome.id for outcome in outcomes]
    outcome_now = roll.outcome_by_member.get(side, roll.outcome_id)
    if outcome_now not in outcome_ids:  # A homebrew's outcomes have been changed since.
        return ""
    place_now = outcome_ids.index(outcome_now)
    figures = [_gain(roll, odds, outcomes, place_now), *_losses(odds, outcomes, place_now), *_side_effects(roll, odds)]
    return ", ".join(f"{name} {_short_percent(chance)}" for name, chance in figures if chance) or "no better"


def _short_percent(chance: Fraction) -> str:
    """Return a chance in few enough letters for a button. A tiny one would otherwise read "1 in 234 million"."""
    if chance < _LEAST_CHANCE_SHOWN:
        return "<0.1%"
    return percent(chance, places=1)


def _gain(roll: Roll, odds: Odds, outcomes: list[Outcome], place_now: int) -> tuple[str, Fraction]:
    """Return what a re-roll may gain, with its chance: a win or a success, a better outcome, or else a higher total.

    ``outcomes`` run from worst to best for whoever re-rolls, and ``place_now`` is the index of the one that they have.
    """
    better = outcomes[place_now + 1 :]
    if odds.contested and better:
        winning = outcomes[-1]
        return "wins", _chance_of_any(odds, [winning])
    has_succeeded = SUCCESS in outcomes[place_now].tags
    could_become_success = not has_succeeded and odds.chance_of_outcomes_tagged(SUCCESS) > 0
    # In a contest SUCCESS marks the actor's win, which is no gain for an opponent who re-rolls.
    if could_become_success and not odds.contested:
        return "success", odds.chance_of_outcomes_tagged(SUCCESS)
    chance_of_better = _chance_of_any(odds, better)
    totals = odds.spread
    # A homebrew can give its total a name, such as "Hits". More of those is a gain even if the outcome cannot improve.
    if chance_of_better == 0 and totals and totals.name != DEFAULT_TOTAL_NAME:
        chance_of_more = totals.distribution.chance(lambda total: total > roll.total)
        return f"more {totals.name.lower()}", chance_of_more
    return "better", chance_of_better


def _losses(odds: Odds, outcomes: list[Outcome], place_now: int) -> list[Figure]:
    """Return the chance of a worse outcome. After a success, a lesser success is told apart from a failure.

    ``outcomes`` run from worst to best for whoever re-rolls, and ``place_now`` is the index of the one that they have.
    """
    worse = outcomes[:place_now]
    has_succeeded = SUCCESS in outcomes[place_now].tags
    if odds.contested or not has_succeeded:
        return [("worse", _chance_of_any(odds, worse))]
    lesser_successes = [outcome for outcome in worse if SUCCESS in outcome.tags]
    return [
        ("lesser success", _chance_of_any(odds, lesser_successes)),
        ("fails", 1 - odds.chance_of_outcomes_tagged(SUCCESS)),
    ]


def _side_effects(roll: Roll, odds: Odds) -> list[Figure]:
    """Return the chance of each homebrew tag or tally that the roll does not have yet, such as a glitch."""
    figures = [(tag.label.lower(), tag.chance) for tag in odds.tags if tag.id not in roll.tags]
    for tally in odds.informative_tallies:
        if tally.opposite:  # It can go either way, as with Advantage and Threat, so one chance would not describe it.
            continue
        roll_has_it = bool(roll.tallies.get(tally.id))
        if not roll_has_it:
            chance_of_some = tally.distribution.chance(lambda count: count != 0)
            figures.append((tally.label.lower(), chance_of_some))
    return figures


def _chance_of_any(odds: Odds, outcomes: list[Outcome]) -> Fraction:
    return Fraction(sum(odds.weights[outcome] for outcome in outcomes), odds.total_weight)


def _in_full(odds: Odds, side: str) -> str:
    """Return a sentence with the chance of every outcome after ``side`` re-rolls, and any further figures.

    In a contest the outcomes are the roller's, even when it is the opponent who re-rolls.
    """
    figures = [(outcome.label, percent(chance, places=1)) for outcome, chance in odds.chances().items() if chance]
    figures += named_figures(odds, NO_FORECAST, places=1)
    opening = "It would give"
    if side == OPPONENT:
        opening = "It would leave the roller with"
    chances = "; ".join(f"{name} {value}" for name, value in figures)
    return f"{opening}: {chances}."
