"""What happens in Draw Steel as a fight, a round or a turn starts and ends."""

from collections.abc import Sequence

from companion.engine.changes import AddToCounter, Change, EndConditions, LoseCondition, SetCounter, SetTracker
from companion.engine.controls import Stats
from companion.engine.counters import counters_in
from companion.engine.moves import Move
from companion.engine.turns import USED_THIS_FIGHT, USED_THIS_ROUND, Gain, Limit, Phase, TurnRules, counter_gain_change
from companion.games.power_roll.controls import IN_DRAW_STEEL
from companion.games.power_roll.counters import MALICE, RECOVERIES, SURGES, VICTORIES, heroic_resource
from companion.games.power_roll.sheet import STAMINA, TEMPORARY_STAMINA

_TRIGGERED_ACTION = Limit(name="triggered action", tracker=USED_THIS_ROUND, used_up_words="used this round")
_VILLAIN_ACTION = Limit(
    name="villain action", tracker=USED_THIS_ROUND, shared_by_side=True, used_up_words="not this round"
)
_END_SURPRISE = LoseCondition("surprised", any_source=True)


class DrawSteelTurns(TurnRules):
    needs = (IN_DRAW_STEEL,)
    award = "a Victory"
    rest = "a respite"

    def turns_per_round(self, stats: Stats) -> int:
        return int(stats.get("turns", 1))

    def creature_changes(self, phase: Phase, stats: Stats, foe: bool, round_number: int) -> list[Change]:
        """Return what happens to one creature at a ``phase``, such as a turn's start or a respite."""
        counters = counters_in(stats)
        if phase is Phase.FIGHT_STARTS and (resource := heroic_resource(stats)):
            victories = counters.get(VICTORIES.name, 0)  # A hero gains one of their resource for each.
            return [counter_gain_change(stats, resource, victories)]
        if phase is Phase.ROUND_STARTS and round_number == 2:  # Surprise lasts until the first round has ended.
            return [_END_SURPRISE]
        if phase is Phase.TURN_STARTS:
            return [LoseCondition("defending", any_source=True)]
        if phase is Phase.FIGHT_ENDS:
            return _lost_with_the_fight(stats, foe)
        if phase is Phase.AWARD:
            return [counter_gain_change(stats, VICTORIES.name, 1)]
        if phase is Phase.REST:
            return _restored_by_a_respite(stats)
        return []

    def foes_side_changes(self, phase: Phase, heroes: Sequence[Stats], round_number: int) -> list[Change]:
        """Return what happens to Malice. It is counted only during a fight."""
        if phase is Phase.FIGHT_STARTS:
            victories = sum(counters_in(hero).get(VICTORIES.name, 0) for hero in heroes)
            victories_per_hero = victories // max(1, len(heroes))
            return [SetCounter(MALICE.name, victories_per_hero)]
        if phase is Phase.ROUND_STARTS:
            return [AddToCounter(MALICE.name, len(heroes) + round_number)]
        if phase is Phase.FIGHT_ENDS:
            return [SetCounter(MALICE.name, None)]
        return []

    def gain_at_turn_start(self, stats: Stats) -> Gain | None:
        """Return the heroic resource that a hero gains as their turn starts, such as 1d3 Fury; or None."""
        resource = heroic_resource(stats)
        if resource and "resource_per_turn" in stats:
            return Gain(resource, stats["resource_per_turn"])
        return None

    def limits(self, move: Move) -> list[Limit]:
        """Return what a triggered or a villain action uses up.

        A creature has one triggered action a round. Each villain action is used once a fight, and the foes use only one
        in a round.
        """
        if move.action == "triggered":
            return [_TRIGGERED_ACTION]
        if move.action == "villain":
            return [Limit(name=move.name, tracker=USED_THIS_FIGHT, used_up_words="used"), _VILLAIN_ACTION]
        return []

    def note_for_gm(self, phase: Phase, stats: Stats) -> str:
        """Return a note for the GM if a respite cannot restore a hero's Recoveries; otherwise ""."""
        if phase is not Phase.REST:
            return ""
        counts_recoveries = RECOVERIES.name in counters_in(stats)
        if counts_recoveries and "max_recoveries" not in stats:
            return "Recoveries stay as they are, because the sheet has no Full Recoveries"
        return ""


def _lost_with_the_fight(stats: Stats, foe: bool) -> list[Change]:
    """Return the changes to one creature as a fight ends.

    Everyone loses temporary Stamina, surges and their heroic resource. A foe keeps every condition but "surprised",
    and a hero loses every condition but "unconscious".
    """
    changes: list[Change] = [SetTracker(TEMPORARY_STAMINA.key, None)]
    for counter in counters_in(stats):
        if counter in (SURGES.name, heroic_resource(stats)):
            changes.append(SetCounter(counter, 0))
    if foe:
        return [*changes, _END_SURPRISE]
    return [*changes, EndConditions(kept=("unconscious",))]


def _restored_by_a_respite(stats: Stats) -> list[Change]:
    """Return the changes that restore a hero's Stamina and Recoveries. Their Victories go to 0."""
    changes: list[Change] = []
    if "max_stamina" in stats:
        changes.append(SetTracker(STAMINA.key, None))  # With no value stored, Stamina is full.
    if "max_recoveries" in stats:
        changes.append(SetCounter(RECOVERIES.name, stats["max_recoveries"]))
    if VICTORIES.name in counters_in(stats):
        changes.append(SetCounter(VICTORIES.name, 0))
    return changes
