"""The exact odds of dropping one target by the end of the round: one roll, and then the follow-ups.

The damage of a later roll depends on the conditions that have landed, but not on the target's health. So the damage of
"everyone from here on" is worked out once for each set of conditions, and all the moves in a list share it.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from msgspec import Struct, json

from companion.dice.distribution import Distribution
from companion.dice.work_budget import FULL_BUDGET, OutOfReachError, remembered, separate_budget
from companion.engine.conditions import CONDITIONS, Condition, conditions_as_stored, conditions_in
from companion.engine.controls import Setup
from companion.engine.fight import Blow
from companion.engine.situation import Situation
from companion.errors import InputError
from companion.gameplay.choosing.resolved_roll import ResolvedRoll
from companion.gameplay.odds.calculations import SMALL_RESULTS_CACHE, Calculation, plain_odds
from companion.gameplay.odds.follow_ups import FollowUp, Matchup, follow_up_roll, follow_ups

MOST_FOLLOW_UPS = 30
Conditions = tuple[Condition, ...]


class RoundOdds(Struct, frozen=True, eq=False):
    """How one target is likely to stand when the round ends. If that is unknown, ``why_unknown`` says why."""

    follow_ups: tuple[FollowUp, ...] = ()
    health_left: Distribution | None = None  # 0 stands for down, however far below 0 that is.
    why_unknown: str = ""

    @property
    def chance_down(self) -> Fraction | None:
        """The chance that the target is down when the round ends, or None if that is unknown."""
        if self.health_left is None:
            return None
        weight_of_no_health = self.health_left.weights.get(0, 0)
        return Fraction(weight_of_no_health, self.health_left.total_weight)

    @property
    def included_follow_ups(self) -> list[FollowUp]:
        """The follow-ups that the odds count on. Anyone else has been left out, or has no main action to use."""
        return [follow_up for follow_up in self.follow_ups if follow_up.move]


def round_calculation(roll: ResolvedRoll, matchup: Matchup, budget: int = FULL_BUDGET) -> Calculation[RoundOdds]:
    """Return the calculation of a round that starts with ``roll``, exactly as that is set up."""
    key = matchup.key, json.encode((roll.setup, roll.situation)), roll.name, budget
    work = partial(_round_odds, matchup, roll.name, roll.setup, roll.situation, budget)
    return Calculation(work, key, SMALL_RESULTS_CACHE)


def _round_odds(matchup: Matchup, move_name: str, setup: Setup, situation: Situation, budget: int) -> RoundOdds:
    """Work out a round that starts with one roll; or say why that cannot be done within the work ``budget``."""
    if len(matchup.yet_to_act) > MOST_FOLLOW_UPS:
        return RoundOdds(why_unknown=f"More than {MOST_FOLLOW_UPS} others have yet to act.")
    allies_moves: tuple[FollowUp, ...] = ()  # Once found, these are returned even if the odds are unknown.
    try:
        with separate_budget(budget):
            allies_moves = follow_ups(matchup)
            health_left = _Round(matchup, allies_moves).health_left(move_name, setup, situation)
    except OutOfReachError:
        return RoundOdds(allies_moves, why_unknown="The round has too many possibilities to count.")
    except InputError as error:
        return RoundOdds(allies_moves, why_unknown=str(error))
    return RoundOdds(allies_moves, health_left)


class _Round:
    """Adds up the damage of a round. Its methods raise InputError, with the reason, if any of that is unknown."""

    def __init__(self, matchup: Matchup, yet_to_act: tuple[FollowUp, ...]) -> None:
        self._matchup = matchup
        self._fight = matchup.fight_rules
        self._follow_up_rolls = [(follow_up.character, follow_up.move) for follow_up in yet_to_act if follow_up.move]
        # The cache of ``_damage_from``. A key is a follow-up's index, and the target's conditions by then.
        self._damage_by_case: dict[tuple[int, Conditions], Distribution] = {}
        self._stats = matchup.target.stats_in(matchup.game.id)
        health = self._fight.health_of(self._stats)
        if health is None:
            raise InputError(f"{matchup.target.name}’s {self._fight.health_control.label} is not on the sheet.")
        self._health = max(0, health)
        self._damage_to_drop = self._health + self._fight.temporary_health_of(self._stats)

    def health_left(self, move_name: str, setup: Setup, situation: Situation) -> Distribution:
        """Return the odds of the target's health after a first roll and all the follow-ups."""
        blows = self._blows(move_name, setup, situation, is_last=not self._follow_up_rolls)
        conditions_now = tuple(conditions_in(self._stats))
        damage = self._with_later_damage(blows, conditions_now, self._damage_of_follow_ups)

        def health_after(dealt: int) -> int:
            # Temporary health is lost first, and any of it that remains does not count as health.
            left_including_temporary = self._damage_to_drop - dealt
            return min(self._health, left_including_temporary)

        return damage.map(health_after)

    def _damage_of_follow_ups(self, conditions: Conditions) -> Distribution:
        """Return the damage of all the follow-ups, if the target has these conditions before them.

        It is cached, as it is the same whichever move starts the round.
        """
        cache_key = (self._matchup.key, conditions)
        return remembered(cache_key, partial(self._damage_from, place=0, conditions=conditions))

    def _damage_from(self, place: int, conditions: Conditions) -> Distribution:
        """Return the damage of the follow-ups from index ``place`` on, if the target has these conditions by then."""
        if place == len(self._follow_up_rolls):
            return Distribution({0: 1})  # Nobody is left to roll, so the damage is always 0.
        if (place, conditions) not in self._damage_by_case:
            cache_key = (self._matchup.key, place, conditions)
            blows = remembered(cache_key, partial(self._blows_at, place, conditions))
            damage_of_the_rest = partial(self._damage_from, place + 1)  # It takes the conditions that a blow leaves.
            damage = self._with_later_damage(blows, conditions, damage_of_the_rest)
            self._damage_by_case[place, conditions] = damage
        return self._damage_by_case[place, conditions]

    def _blows_at(self, place: int, conditions: Conditions) -> list[Blow]:
        """Return what each outcome of one follow-up does to the target, who has these conditions by then."""
        who, move = self._follow_up_rolls[place]
        roll = follow_up_roll(self._matchup, who, move, conditions)
        is_last = place == len(self._follow_up_rolls) - 1
        return self._blows(roll.name, roll.setup, roll.situation, is_last)

    def _blows(self, move_name: str, setup: Setup, situation: Situation, is_last: bool) -> list[Blow]:
        """Return what each outcome of a roll does to the target.

        The conditions that it gives affect only later rolls, so they may be unknown if this roll ``is_last``.
        """
        odds = plain_odds(self._matchup.game, setup)
        whose_move = f"{situation.roller.name}’s {move_name}"
        try:
            blows = self._fight.blows(situation, odds)
        except OutOfReachError:
            raise  # It is an InputError too, but is about the whole round and not this move.
        except InputError as error:
            raise InputError(f"{whose_move}: {error}") from None
        for blow in blows:
            if blow.why_conditions_unknown and not is_last:
                raise InputError(f"{whose_move}: {blow.why_conditions_unknown}")
        return blows

    def _with_later_damage(
        self, blows: list[Blow], conditions: Conditions, later_damage: Callable[[Conditions], Distribution]
    ) -> Distribution:
        """Return the damage of one roll and of those after it, counted only as far as it takes to drop the target.

        The target has ``conditions`` before the roll. ``later_damage`` is given those that they have after it.
        """
        # Outcomes that leave the same conditions lead to the same later damage, so they are taken together.
        blows_by_conditions: dict[Conditions, list[Blow]] = {}
        for blow in blows:
            conditions_after = self._after_gaining(conditions, blow.conditions)
            blows_by_conditions.setdefault(conditions_after, []).append(blow)
        cases = []
        for conditions_after, alike in blows_by_conditions.items():
            own_damage = Distribution.mixture((blow.weight, blow.damage) for blow in alike)
            weight = sum(blow.weight for blow in alike)
            cases.append((weight, own_damage + later_damage(conditions_after)))
        return Distribution.mixture(cases).map(lambda dealt: min(dealt, self._damage_to_drop))

    def _after_gaining(self, conditions: Conditions, gained: Conditions) -> Conditions:
        """Return the target's conditions with some more, sorted so that the order of gaining them does not matter."""
        for condition in gained:
            stats = {**self._stats, CONDITIONS: conditions_as_stored(conditions) or []}
            conditions = tuple(self._fight.conditions_after_gaining(stats, condition))
        return tuple(sorted(conditions, key=lambda condition: condition.key))
