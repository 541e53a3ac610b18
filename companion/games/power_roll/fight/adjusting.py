"""Adds to a Draw Steel setup the edges and banes of those in the roll."""

from collections.abc import Iterable, Sequence
from typing import Any

from companion.engine.controls import OPPONENT_PREFIX, Setup
from companion.engine.fight import AdjustedSetup
from companion.engine.situation import Situation
from companion.games.power_roll.controls import ABILITY, TEST, is_draw_steel, is_test_by, kind_of, members_roll
from companion.games.power_roll.fight import edges
from companion.games.power_roll.fight.creature import creature_of
from companion.games.power_roll.fight.edges import Source
from companion.games.power_roll.fight.stakes import is_area

_MOST_EDGES = 9


def adjusted_setup(setup: Setup, values: Setup, situation: Situation) -> AdjustedSetup:
    """Add the edges and banes that conditions and circumstances give, and say what the roller should know."""
    if not is_draw_steel(values):
        return AdjustedSetup(setup, notes=_idle_circumstances(values, applicable=()))
    is_own_ability = kind_of(values) == ABILITY and not setup["resisted"]
    circumstances: Sequence[Source] = ()
    if is_own_ability:
        circumstances = edges.circumstances_for(situation)
        conditions = list(edges.conditions_on_ability(situation))
    else:
        conditions = list(_conditions_on_testers(setup, situation))
    # A condition's toggle sets it aside, and a circumstance's toggle switches it on.
    active = [condition for condition in conditions if not values[condition.control.key]]
    active += [circumstance for circumstance in circumstances if values[circumstance.control.key]]

    notes = _idle_circumstances(values, circumstances)
    if is_own_ability and "conditions" in situation.roller.stats:
        notes += edges.idle_conditions(situation)
    if is_own_ability and "minions" in situation.roller.stats:
        notes += _too_many_attackers(situation)
    if setup["resisted"] and setup["group"] is None:
        notes.append("The targets make this test, so choose at least one")
    offered = {source.control.key: source.control for source in (*circumstances, *conditions)}
    reasons = edges.reasons(active)
    if is_own_ability and _has_no_other_edges(setup, situation):
        reasons = edges.reasons_for_one_modifier(active)
    return AdjustedSetup(_with_edges(setup, active, situation), reasons, tuple(offered.values()), notes)


def _has_no_other_edges(setup: Setup, situation: Situation) -> bool:
    """Return whether the roll has one set of edges and banes, to which nobody has added by hand."""
    choices = [setup, *(target.chosen for target in situation.targets)]
    added_by_hand = any(chosen.get("edges") or chosen.get("banes") for chosen in choices)
    return len(situation.targets) <= 1 and not added_by_hand


def _conditions_on_testers(setup: Setup, situation: Situation) -> Iterable[Source]:
    """Yield the banes that conditions give everyone who makes the test: the roller, an opponent, or a group."""
    if kind_of(setup) == TEST and not members_roll(setup):
        yield from edges.conditions_on_test(situation.roller)
    if is_test_by(setup, "opposed") or setup["group"]:
        for target in situation.targets:
            yield from edges.conditions_on_test(target, target.name)


def _idle_circumstances(values: Setup, applicable: Sequence[Source]) -> list[str]:
    """Return a note for each circumstance that is switched on, but does nothing to this roll."""
    applicable_controls = [source.control for source in applicable]
    notes = []
    for control in edges.CIRCUMSTANCES:
        if values[control.key] and control not in applicable_controls:
            notes.append(f"{control.label} does not apply to this roll")
    return notes


def _too_many_attackers(situation: Situation) -> list[str]:
    """Return a warning if more minions are set to attack than are standing. An area needs no minion for each target."""
    squad = creature_of(situation.roller.stats)
    attacking = sum(target.chosen.get("attackers", 1) for target in situation.targets)
    too_many = squad.stamina is not None and attacking > squad.standing_now and not is_area(situation)
    if too_many:
        return [f"That takes {attacking} minions, and the squad has {squad.standing_now}"]
    return []


def _with_edges(setup: Setup, sources: Sequence[Source], situation: Situation) -> Setup:
    """Put each source's edges or banes where they belong.

    Those against a lone target are simply the roll's. Those of one target among several, or of someone who rolls
    too, go with that creature.
    """
    rollers_amounts = _amounts(sources, edges.EVERY_TARGET)
    if is_test_by(setup, "opposed"):
        opponents_amounts = _amounts(sources, *(target.name for target in situation.targets))
        with_opponents = _added(setup, opponents_amounts, OPPONENT_PREFIX)
        return _added(with_opponents, rollers_amounts)
    list_key = "group"
    if setup["group"] is None:
        list_key = "targets"
    if setup[list_key] is None:  # There is one target at most.
        amounts = [source.amount for source in sources]
        for target in situation.targets:
            amounts += [target.chosen.get("edges", 0), -target.chosen.get("banes", 0)]
        return _added(setup, amounts)
    members = []
    for member in setup[list_key]:
        if "name" in member:
            members.append(_added(member, _amounts(sources, member["name"])))
        else:
            members.append(member)  # A nameless member was typed in by hand, and has no conditions.
    return _added({**setup, list_key: members}, rollers_amounts)


def _amounts(sources: Sequence[Source], *targets: str) -> list[int]:
    """Return the edges (above 0) and banes (below 0) of the sources that hold against these targets, by name."""
    return [source.amount for source in sources if source.target in targets]


def _added(values: Setup, amounts: Sequence[int], prefix: str = "") -> dict[str, Any]:
    """Return the values with more edges for each amount above 0, and more banes for each below it.

    With the opponent's ``prefix``, they go to the opponent's edges and banes.
    """
    added = dict(values)
    for amount in amounts:
        if amount == 0:
            continue
        key = f"{prefix}edges"
        if amount < 0:
            key = f"{prefix}banes"
        added[key] = min(_MOST_EDGES, added.get(key, 0) + abs(amount))
    return added
