"""What an edit to characters means for the ledger."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from msgspec.structs import replace

from companion.engine.changes import Change, SetCounter, SetTracker, ShiftHealth, SourceLeaves, StartAfresh
from companion.engine.conditions import CONDITIONS, Condition, conditions_as_stored, conditions_in
from companion.engine.counters import COUNTERS, THE_FIGHT, counters_in
from companion.engine.fight import LED
from companion.engine.game import Game
from companion.engine.turns import TURN_OF
from companion.errors import InputError
from companion.gameplay.table import Table
from companion.storage.characters import GM_ID, Character
from companion.storage.events import Step


def steps_for_edit(
    pairs: Sequence[tuple[Character, Character]], before: Table, after: Table, keeps_wounds: bool
) -> tuple[Step, ...]:
    """Return the ledger's steps for an edit to characters whose sheets have just been stored.

    Each of the ``pairs`` is one character as they were and as they are to be. ``before`` and ``after`` are the table on
    either side of the edit.

    Changed trackers are set outright, except that with ``keeps_wounds`` health only moves along with its maximum.
    A monster that is brought or sent away starts afresh, with no wounds or conditions. When someone leaves the table,
    the conditions that they caused end.
    """
    changes: defaultdict[tuple[int, str], list[Change]] = defaultdict(list)  # By character's id and game's id.
    edited_by_id = {new.id: new for _, new in pairs}
    # ``after`` has the new sheets but the old trackers, until these steps are stored. ``edited_table`` has both new.
    edited_table = replace(after, characters={**after.characters, **edited_by_id})
    for old, new in pairs:
        for system, change in _changes_to_character(old, new, before, edited_table, keeps_wounds):
            changes[new.id, system].append(change)

    leaving = [old for old, new in pairs if old.is_present and not new.is_present]
    for holder, system, change in _changes_on_leaving(leaving, before, after):
        changes[holder, system].append(change)

    steps = []
    for (holder, system), holders_changes in changes.items():
        steps.append(after.step_for(holder, system, *holders_changes))
    return tuple(steps)


def _changes_to_character(
    old: Character, new: Character, table_before: Table, edited_table: Table, keeps_wounds: bool
) -> Iterator[tuple[str, Change]]:
    """Yield each change that takes one character's trackers from ``old`` to ``new``, with its game's id.

    With ``keeps_wounds``, as in an import, health moves along with its maximum instead of being set outright.
    """
    systems_to_clear: set[str] = set()
    was_in_campaign = old.id in table_before.characters
    if was_in_campaign and _starts_afresh(old, new):
        systems_with_fights = {system for system, game in edited_table.games.items() if game.fight}
        systems_to_clear = systems_with_fights | old.trackers.keys()
    for system in systems_to_clear:
        yield system, StartAfresh()  # This clears every tracker but the counters.

    # A new character can be given the id of a deleted one with the same name. ``old`` is then the deleted character,
    # whose wounds are not the newcomer's, so they are left out of the comparison.
    if old.removed:
        for system in systems_to_clear:
            old = _with_only_counters(old, system)
    for system in old.trackers | new.trackers:
        for change in _tracker_changes(old, new, system, edited_table, keeps_wounds):
            yield system, change


def _changes_on_leaving(leaving: Sequence[Character], before: Table, after: Table) -> Iterator[tuple[int, str, Change]]:
    """Yield the changes that follow when characters leave the table, each as (holder, system, change).

    A leaver's turn ends, and so do conditions that they caused. Everyone is told of the leaving, not only those who
    have such a condition now: a correction may yet give them one.
    """
    for leaver, game in product(leaving, after.games.values()):
        if before.fight_state(game.id).acting_character_id == leaver.id:
            yield THE_FIGHT, game.id, SetTracker(TURN_OF, None)
        if game.fight:
            for character_id in after.characters_at_table.keys() - {GM_ID}:
                yield character_id, game.id, SourceLeaves(leaver.id, leaver.name)


def _starts_afresh(old: Character, new: Character) -> bool:
    """Return whether someone moves between the bestiary and the table, or takes the place of a deleted namesake.

    A new character who has a deleted one's name can be given that one's id. ``old`` is then the deleted character.
    """
    is_brought_or_sent_away = old.at_table != new.at_table
    replaces_deleted_namesake = old.removed and new.is_present
    return is_brought_or_sent_away or replaces_deleted_namesake


def _with_only_counters(character: Character, system: str) -> Character:
    """Return a character with all their trackers in one game cleared, except for their counters."""
    keys_to_clear = character.trackers.get(system, {}).keys() - {COUNTERS}
    return character.with_trackers(system, dict.fromkeys(keys_to_clear, None))


def _tracker_changes(old: Character, new: Character, system: str, table: Table, keeps_wounds: bool) -> list[Change]:
    """Return the changes that take a character's health, conditions and counters from ``old`` to ``new``.

    ``keeps_wounds`` is for an import, which changes health only by as much as it changes maximum health. Health is then
    shifted by that amount instead of being set, so that wounds stay right if an earlier hit is corrected.
    """
    was = old.trackers.get(system, {})
    wanted = new.trackers.get(system, {})
    old_stats = old.stats_in(system)  # The sheet and the trackers together.
    fight = table.fight_rules_in(system)
    changes: list[Change] = []
    for key in was | wanted:
        if was.get(key) == wanted.get(key):
            continue
        is_captain = fight and fight.captain_control and key == fight.captain_control.key
        is_health = fight and key == fight.health_control.key
        had_and_has_value = key in old_stats and key in wanted
        if key == COUNTERS:
            changes += _counter_changes(counters_in(was), counters_in(wanted))
        elif key == CONDITIONS:
            conditions = [_with_source_id(condition, table) for condition in conditions_in(wanted)]
            changes.append(SetTracker(key, conditions_as_stored(conditions)))
        elif is_captain:
            changes += _captain_changes(old, new, table.game(system), table)
        elif is_health and keeps_wounds and had_and_has_value:
            old_health = old_stats[key]
            new_health = wanted[key]
            changes.append(ShiftHealth(new_health - old_health))
        else:
            changes.append(SetTracker(key, wanted.get(key)))
    return changes


def _captain_changes(old: Character, squad: Character, game: Game, table: Table) -> list[Change]:
    """Return the changes that give a squad the captain whom an imported file names.

    ``old`` is the squad before the edit. Raises InputError if that captain cannot lead it.
    """
    assert game.fight
    assert game.fight.captain_control
    key = game.fight.captain_control.key
    captain = table.captain_of(squad, game)
    captain_id_or_name = squad.stats_in(game.id).get(key)  # A name is kept until someone of that name arrives.
    if captain:
        if not table.can_lead(captain, squad, game):
            rule = "A captain is on a squad’s side, is not a minion, and leads no other squad"
            raise InputError(f"{captain.name} cannot lead {squad.name}. {rule}.")
        captain_id_or_name = captain.id
    changes: list[Change] = [SetTracker(key, captain_id_or_name)]
    captain_is_down = captain and not table.is_in_play(captain, game)
    is_led = captain_id_or_name and not captain_is_down
    health_comes_from_file = game.fight.health_control.key not in old.stats_in(game.id)
    if is_led and health_comes_from_file:
        # A captain's benefit can add to the squad's health, and the health in a file is taken to include it already.
        # Marking the squad as led now keeps that benefit from being added a second time.
        changes.append(SetTracker(LED, True))
    return changes


def _counter_changes(was: Mapping[str, int], wanted: Mapping[str, int]) -> list[Change]:
    """Return a change for each counter that differs. One that is no longer wanted is set to None, which ends it."""
    changes: list[Change] = []
    for name in {**was, **wanted}:
        if was.get(name) != wanted.get(name):
            changes.append(SetCounter(name, wanted.get(name)))
    return changes


def _with_source_id(condition: Condition, table: Table) -> Condition:
    """Replace the name by which a file gives a condition's source with that character's id."""
    if source := table.source_of(condition):
        return replace(condition, source=source.id)
    return condition
