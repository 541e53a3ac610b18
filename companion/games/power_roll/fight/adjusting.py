"""Adds to a Draw Steel setup the edges and banes of those in the roll."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from companion.engine.controls import MOST_MODIFIER, OPPONENT_PREFIX, Setup
from companion.engine.fight import AdjustedSetup
from companion.engine.moves import MAIN_ACTION
from companion.engine.situation import Situation
from companion.games.power_roll.controls import (
    ABILITY,
    NO_CRITICAL,
    TEST,
    is_draw_steel,
    is_test_by,
    kind_of,
    members_roll,
)
from companion.games.power_roll.fight import edges
from companion.games.power_roll.fight.attacker import is_area, is_strike
from companion.games.power_roll.fight.creature import creature_of
from companion.games.power_roll.fight.edges import EdgeSource

_MOST_EDGES = 9  # The highest value that the edges and banes controls take.


def adjusted_setup(setup: Setup, values: Setup, situation: Situation) -> AdjustedSetup:
    """Add to a setup the edges and banes that conditions and circumstances give.

    ``setup`` is what the game's rule will read. ``values`` also holds the toggles that the rule never sees, such as
    Flanking and "Ignore prone". With the new setup come the reasons for what was added, the toggles to offer for this
    roll, and notes for the roller. The playtest editions get only notes.
    """
    if not is_draw_steel(values):
        return AdjustedSetup(setup, notes=_notes_on_idle_circumstances(values, applicable=()))
    is_own_ability = kind_of(values) == ABILITY and not setup["resisted"]  # The targets roll a resisted one.

    # Find what could give this roll an edge or a bane.
    circumstances: Sequence[EdgeSource] = ()
    if is_own_ability:
        circumstances = edges.circumstances_for(situation)
        conditions = list(edges.sources_for_ability(situation))
    else:
        conditions = list(_sources_for_testers(setup, situation))
    # A condition counts unless its toggle ("Ignore prone") is on. A circumstance counts only if its own (Flanking) is.
    active = [condition for condition in conditions if not values[condition.control.key]]
    active += [circumstance for circumstance in circumstances if values[circumstance.control.key]]

    # Explain them, before the setup's own edges and banes are mixed with theirs.
    notes = _notes_on_idle_circumstances(values, circumstances) + _notes_for_roller(setup, situation, is_own_ability)
    toggle_by_key = {source.control.key: source.control for source in (*circumstances, *conditions)}
    reasons = edges.reasons(active)
    if is_own_ability and _has_one_automatic_modifier(setup, situation):
        # The roll shows a single modifier that these sources alone explain, so a shorter wording will do.
        reasons = edges.reasons_for_one_modifier(active)
    adjusted = AdjustedSetup(
        _with_edges(setup, active, situation),
        reasons,
        applicable_circumstances=tuple(toggle_by_key.values()),  # The conditions' toggles are offered with them.
        notes=notes,
    )
    if is_own_ability:
        return _with_rules_for_abilities(adjusted, situation)
    return adjusted


def _with_rules_for_abilities(adjusted: AdjustedSetup, situation: Situation) -> AdjustedSetup:
    """Add a captain's bonus to a strike, and allow no critical hit unless the ability is a main action."""
    setup = dict(adjusted.setup)
    reasons = adjusted.reasons
    if situation.action != MAIN_ACTION:
        setup[NO_CRITICAL.key] = True
    if captains_bonus := _captains_bonus(situation):
        setup["bonus"] = min(setup["bonus"] + captains_bonus, MOST_MODIFIER)
        reasons += (f"{captains_bonus:+} from the captain",)
    return replace(adjusted, setup=setup, reasons=reasons)


def _captains_bonus(situation: Situation) -> int:
    """Return what the roller's captain adds to the roll's total. It is 0 unless a led squad makes a strike."""
    if not is_strike(situation):
        return 0
    return creature_of(situation.roller.stats).captain_bonus("bonus")


def _notes_for_roller(setup: Setup, situation: Situation, is_own_ability: bool) -> list[str]:
    """Return notes on what the roller may not expect, such as a condition that does nothing or a captain's bonus.

    ``is_own_ability`` is true for an ability that its user rolls, and false for a test, a save or a resisted ability.
    """
    notes: list[str] = []
    has_conditions = "conditions" in situation.roller.stats
    is_squad = "minions" in situation.roller.stats
    if is_own_ability and has_conditions:
        notes += edges.notes_on_idle_conditions(situation)
    if is_own_ability and is_squad:
        notes += _notes_on_too_many_minions(situation)
        from_captain = creature_of(situation.roller.stats).captain_bonus("damage")
        if from_captain and is_strike(situation):
            notes.append(f"Their captain adds {from_captain} damage against each target")
    needs_a_target = setup["resisted"] and setup["group"] is None  # ``group`` lists the targets who resist.
    if needs_a_target:
        notes.append("The targets make this test, so choose at least one")
    return notes


def _has_one_automatic_modifier(setup: Setup, situation: Situation) -> bool:
    """Return whether the roll has at most one target, and no edge or bane was set by hand on it or on that target.

    Its edges and banes then come to one modifier, which conditions and circumstances alone explain. Several targets
    could each have a different modifier.
    """
    choices = [setup, *(target.explicit_values for target in situation.targets)]
    added_by_hand = any(chosen.get("edges") or chosen.get("banes") for chosen in choices)
    return len(situation.targets) <= 1 and not added_by_hand


def _sources_for_testers(setup: Setup, situation: Situation) -> Iterable[EdgeSource]:
    """Yield the edges and banes that conditions give everyone who makes a test. A saving throw gets none.

    An opponent, the members of a group, and those who resist an ability are all among the situation's ``targets``.
    """
    roller_makes_a_test = kind_of(setup) == TEST and not members_roll(setup)
    if roller_makes_a_test:
        yield from edges.sources_for_test(situation.roller)
    has_members = bool(setup["group"])  # It lists those in a group test, or those who resist an ability.
    targets_make_a_test = is_test_by(setup, "opposed") or has_members
    if targets_make_a_test:
        for target in situation.targets:
            yield from edges.sources_for_test(target, goes_to=target.name)
            if setup["resisted"]:
                yield from edges.defending_against_ability(target)


def _notes_on_idle_circumstances(values: Setup, applicable: Sequence[EdgeSource]) -> list[str]:
    """Return a note for each circumstance that is switched on, but does nothing to this roll."""
    applicable_controls = [source.control for source in applicable]
    notes = []
    for control in edges.CIRCUMSTANCE_SWITCHES:
        if values[control.key] and control not in applicable_controls:
            notes.append(f"{control.label} does not apply to this roll")
    return notes


def _notes_on_too_many_minions(situation: Situation) -> list[str]:
    """Return a warning if the roller, which is a squad, has more minions set to attack than are standing.

    An area ability gets no warning, because it does not take a minion for each target.
    """
    squad = creature_of(situation.roller.stats)
    attacking = sum(target.explicit_values.get("attackers", 1) for target in situation.targets)
    knows_how_many_stand = squad.stamina is not None  # The number standing is worked out from the squad's Stamina.
    too_many = knows_how_many_stand and attacking > squad.count_standing_now and not is_area(situation)
    if too_many:
        return [f"That takes {attacking} minions, and the squad has {squad.count_standing_now}"]
    return []


def _with_edges(setup: Setup, sources: Sequence[EdgeSource], situation: Situation) -> Setup:
    """Return the setup with each source's edges or banes added.

    Those that are tied to one creature go to the opponent's controls in an opposed test, or to that creature's entry
    in the ``group`` or ``targets`` list. The rest go to the roller. If there is no such list, they all go to the
    roller, as do the edges and banes that were set by hand for the lone target.
    """
    rollers_amounts = _amounts_tied_to(sources, edges.EVERY_TARGET)
    if is_test_by(setup, "opposed"):
        opponents_names = [target.name for target in situation.targets]
        opponents_amounts = _amounts_tied_to(sources, *opponents_names)
        with_opponents = _plus_edges_and_banes(setup, opponents_amounts, OPPONENT_PREFIX)
        return _plus_edges_and_banes(with_opponents, rollers_amounts)
    list_key = "group"
    if setup["group"] is None:
        list_key = "targets"
    if setup[list_key] is None:  # There is one target at most.
        return _plus_edges_and_banes(setup, _amounts_against_lone_target(sources, situation))
    members = []
    for member in setup[list_key]:
        if "name" in member:
            members.append(_plus_edges_and_banes(member, _amounts_tied_to(sources, member["name"])))
        else:
            members.append(member)  # A nameless member was typed in by hand, and has no conditions.
    return _plus_edges_and_banes({**setup, list_key: members}, rollers_amounts)


def _amounts_against_lone_target(sources: Sequence[EdgeSource], situation: Situation) -> list[int]:
    """Return every source's edges, and those that were set by hand for the target. An amount below 0 means banes."""
    amounts = [source.amount for source in sources]
    for target in situation.targets:
        amounts.append(target.explicit_values.get("edges", 0))
        amounts.append(-target.explicit_values.get("banes", 0))
    return amounts


def _amounts_tied_to(sources: Sequence[EdgeSource], *target_names: str) -> list[int]:
    """Return the amount of each source that is tied to one of these names: edges above 0, and banes below 0.

    ``edges.EVERY_TARGET`` as a name picks the sources that are tied to no one creature.
    """
    return [source.amount for source in sources if source.target_name in target_names]


def _plus_edges_and_banes(values: Setup, amounts: Sequence[int], prefix: str = "") -> dict[str, Any]:
    """Return the values with more edges for each amount above 0, and more banes for each below it.

    If ``prefix`` is OPPONENT_PREFIX, they are added to the opponent's edges and banes instead of the roller's.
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
