"""Adds to a Draw Steel setup the edges and banes of those in the roll."""

from collections.abc import Iterable, Sequence
from typing import Any

from companion.engine.controls import OPPONENT_PREFIX, Setup
from companion.engine.fight import Situated
from companion.engine.situation import Situation
from companion.games.power_roll.controls import ABILITY, TEST, is_test_by, kind_of, members_roll
from companion.games.power_roll.fight import edges
from companion.games.power_roll.fight.creature import creature_of
from companion.games.power_roll.fight.edges import Source
from companion.games.power_roll.fight.stakes import is_area

_MOST = 9


def situated(setup: Setup, values: Setup, situation: Situation) -> Situated:
    if values["edition"] != "released":
        return Situated(setup, notes=_idle_circumstances(values, ()))
    ability = kind_of(values) == ABILITY and not setup["resisted"]
    if ability:
        circumstances = edges.circumstances_for(situation)
    else:
        circumstances = ()
    conditions = list(edges.conditions_on_ability(situation) if ability else _on_testers(setup, situation))
    active = [condition for condition in conditions if not values[condition.control.key]]
    active += [circumstance for circumstance in circumstances if values[circumstance.control.key]]
    notes = _idle_circumstances(values, circumstances)
    if ability and "conditions" in situation.roller.stats:
        notes += edges.idle_conditions(situation)
    if ability and "minions" in situation.roller.stats:
        notes += _too_many_attackers(situation)
    if setup["resisted"] and setup["group"] is None:
        notes.append("Each target makes this test: ring them")
    offered = {source.control.key: source.control for source in (*circumstances, *conditions)}
    return Situated(_with_edges(setup, active, situation), edges.reasons(active), tuple(offered.values()), notes)


def _on_testers(setup: Setup, situation: Situation) -> Iterable[Source]:
    if kind_of(setup) == TEST and not members_roll(setup):
        yield from edges.conditions_on_test(situation.roller)
    for target in situation.targets if is_test_by(setup, "opposed") or setup["group"] else ():
        yield from edges.conditions_on_test(target, target.name)


def _idle_circumstances(values: Setup, bearing: Sequence[Source]) -> list[str]:
    idle = (circumstance for circumstance in edges.CIRCUMSTANCES if values[circumstance.key])
    return [
        f"{control.label} does not bear on this roll"
        for control in idle
        if all(control is not b.control for b in bearing)
    ]


def _too_many_attackers(situation: Situation) -> list[str]:
    squad = creature_of(situation.roller.stats)
    attacking = sum(target.chosen.get("attackers", 1) for target in situation.targets)
    too_many = squad.stamina is not None and attacking > squad.standing_now and not is_area(situation)
    if too_many:
        return [f"That takes {attacking} minions, and the squad has {squad.standing_now}"]
    return []


def _with_edges(setup: Setup, sources: Sequence[Source], situation: Situation) -> Setup:
    """Return one target's are simply the roll's.

    Those of one among several, or of someone who rolls too, are their own.
    """
    if is_test_by(setup, "opposed"):
        theirs = _added(setup, _amounts(sources, *(target.name for target in situation.targets)), OPPONENT_PREFIX)
        return _added(theirs, _amounts(sources, ""))
    key = "group"
    if setup["group"] is None:
        key = "targets"
    if setup[key] is None:
        own = [
            target.chosen.get(k, 0) * sign for target in situation.targets for k, sign in (("edges", 1), ("banes", -1))
        ]
        return _added(setup, [*own, *(source.amount for source in sources)])
    members = [_added(each, _amounts(sources, each["name"])) if "name" in each else each for each in setup[key]]
    return _added({**setup, key: members}, _amounts(sources, ""))


def _amounts(sources: Sequence[Source], *targets: str) -> list[int]:
    return [source.amount for source in sources if source.target in targets]


def _added(values: Setup, amounts: Sequence[int], prefix: str = "") -> dict[str, Any]:
    added = dict(values)
    for amount in filter(None, amounts):
        key = prefix + ("edges" if amount > 0 else "banes")
        added[key] = min(_MOST, added.get(key, 0) + abs(amount))
    return added
