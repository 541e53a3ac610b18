"""Makes a request from names, as the command line gives them."""

import difflib
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TypeVar

from msgspec.structs import replace

from companion.engine.character_rules import Targeting
from companion.engine.controls import Choice, Control, Setup, Toggle
from companion.engine.game import Game
from companion.engine.moves import ALLIES, Move
from companion.errors import InputError, quoted
from companion.gameplay.choosing.request import RollRequest, Target
from companion.gameplay.choosing.resolved_roll import ResolvedRoll
from companion.gameplay.choosing.resolving import resolve
from companion.gameplay.choosing.scene import listed_targets, scene_values_after_choosing
from companion.gameplay.table import Table
from companion.storage.characters import Character
from companion.words import listed, searchable

T = TypeVar("T")
_MOST_LETTERS_COMPARED = 200  # Looking for the nearest name to a longer text would be slow.


def request_by_names(
    table: Table, game: Game, who: str, move_name: str, at: Sequence[str], circumstances: Sequence[str], flags: Setup
) -> RollRequest:
    """Return the request for the move of the character called ``who``. Raises InputError for a wrong name or target.

    Each of ``at`` is a target: "NAME", or "NAME:MOVE" for an opponent who answers with that move. Without any, the
    targets are those that the move itself lists. ``circumstances`` are names such as "flanking", to be switched on.
    ``flags`` are the game's own options from the command line, such as a number of edges.
    """
    character = _character_named(table, who)
    move = _move_named(table, game, character, move_name)
    # The scene starts empty, so it gets only the scene values that the move itself saved, such as a difficulty.
    scene_values = scene_values_after_choosing(game, values={}, setup=move.setup)
    if at:
        targets = tuple(_parse_target(table, game, text) for text in at)
    else:
        targets = listed_targets(table, game, move.setup)
    request = RollRequest(
        system=game.id,
        character_id=character.id,
        move_id=move.id,
        scene_values=scene_values,
        targets=targets,
        overrides={_circumstance_named(game, circumstance).key: True for circumstance in circumstances},
        flags=dict(flags),
    )
    # Some flags describe the other side, as the targets do, so the two can clash.
    given_flags = [game.flag_set.by_key[key] for key in flags]
    opposing_flags = [flag for flag in given_flags if flag.describes_opponent]
    if at:
        _refuse_flags_that_replace_targets(opposing_flags)
        return _with_checked_targets(request, table)
    if opposing_flags:
        return replace(request, targets=())  # The flag takes the place of the members that the move lists.
    return request


def _refuse_flags_that_replace_targets(opposing_flags: Sequence[Control]) -> None:
    """Raise InputError for a flag that names other opponents than --at does, such as a team.

    ``opposing_flags`` are the given flags that describe the other side. Two kinds of them can go with --at: the
    opponent's own controls, which only adjust the opponent's numbers, and a toggle that switches a contest on.
    """
    for control in opposing_flags:
        adjusts_opponents_numbers = control.belongs_to_opponent
        switches_contest_on = isinstance(control, Toggle)
        if not (adjusts_opponents_numbers or switches_contest_on):
            raise InputError(f"--at would be ignored here: {control.key} takes its place.")


def _with_checked_targets(request: RollRequest, table: Table) -> RollRequest:
    """Return the request with repeated --at targets merged. Raises InputError if they do not suit the roll.

    A squad that is named three times becomes one target, with three of its minions hit.
    """
    roll = resolve(request, table)
    if roll.targeting is None:
        raise InputError(f"--at would be ignored here: {roll.heading} takes no target.")
    _refuse_unfit_targets(roll, roll.targeting)
    if roll.targeting.targets_answer:
        return request  # Each opponent answers once, with the move that was named for them.
    return replace(request, targets=_merge_repeated_targets(roll))


def _refuse_unfit_targets(roll: ResolvedRoll, targeting: Targeting) -> None:
    """Refuse a target who is the roller, or who is named with a move that they cannot answer with.

    The roller may be a target of a group's roll, or of a move that is aimed at allies.
    """
    for target in roll.targets:
        may_include_roller = targeting.is_group or (roll.move and roll.move.aimed_at == ALLIES)
        if target.character is roll.character and not may_include_roller:
            raise InputError(f"{target.name} is the one who rolls, so cannot be a target.")
        named_move_id = target.requested.answer_id
        if not named_move_id:
            continue
        if not targeting.targets_answer:
            raise InputError(f"{target.name} does not answer this roll with a move. Give the name alone.")
        if target.move is None or target.move.id != named_move_id:
            raise InputError(f"{target.name} cannot answer this roll with that move.")


def _merge_repeated_targets(roll: ResolvedRoll) -> tuple[Target, ...]:
    """Return each target once. Naming a squad three times hits three of its minions; naming anyone else twice fails."""
    targets = []
    times_named_by_id = Counter(target.requested.character_id for target in roll.targets)
    for character_id, times in times_named_by_id.items():
        if times == 1:
            targets.append(Target(character_id=character_id))
            continue
        target = next(target for target in roll.targets if target.requested.character_id == character_id)
        # Only a squad has a control that says how many times it is in the roll.
        count_controls = [
            control for control in target.controls if isinstance(control, Choice) and control.counts_repeats
        ]
        if not count_controls:
            raise InputError(f"{target.name} can be named only once, not being a squad, for this roll.")
        count_control = count_controls[0]
        if not count_control.accepts(times):
            raise InputError(f"{target.name} can be named at most {len(count_control.options)} times for this roll.")
        targets.append(Target(character_id=character_id, overrides={count_control.key: times}))
    return tuple(targets)


def _circumstance_named(game: Game, name: str) -> Control:
    """Return the circumstance with that name, whose words may be joined by spaces, hyphens or underscores."""
    if not (game.fight and game.fight.circumstances):
        raise InputError(f"{game.title} has no circumstances.")
    known = {circumstance.key.replace("_", "-"): circumstance for circumstance in game.fight.circumstances}
    hyphenated_name = "-".join(name.replace("_", " ").split())
    return _look_up(known, hyphenated_name, "There is no circumstance called")


def _character_named(table: Table, name: str) -> Character:
    character_by_name = {character.name: character for character in table.not_deleted}
    return _look_up(character_by_name, name, "There is no character called")


def _move_named(table: Table, game: Game, character: Character, name: str) -> Move:
    # ``moves_of`` lists saved moves first. Reversed, a saved move overwrites a standard one of the same name.
    moves = {move.name: move for move in reversed(table.moves_of(character, game, scene={}))}
    return _look_up(moves, name, f"In {game.title}, {character.name} has no move called")


def _parse_target(table: Table, game: Game, text: str) -> Target:
    """Read "NAME" or "NAME:MOVE". A name may itself hold a colon, so the longest name that fits is taken."""
    parts = text.split(":")
    parts_in_name = len(parts)
    while parts_in_name > 1 and not table.character_named(":".join(parts[:parts_in_name]).strip()):
        parts_in_name -= 1
    character = _character_named(table, ":".join(parts[:parts_in_name]))
    move_name = ":".join(parts[parts_in_name:])
    if not move_name.strip():
        return Target(character_id=character.id)
    return Target(character_id=character.id, answer_id=_move_named(table, game, character, move_name).id)


def _look_up(things: Mapping[str, T], name: str, error_start: str) -> T:
    """Return the thing with that name in any letter case.

    If there is none, raise an InputError that begins with ``error_start`` and offers the nearest names.
    """
    wanted = " ".join(name.split())
    by_lower_name = {known.casefold(): thing for known, thing in things.items()}
    if wanted.casefold() in by_lower_name:
        return by_lower_name[wanted.casefold()]
    name_by_search_form = {searchable(known): known for known in things}
    sought = searchable(wanted)[:_MOST_LETTERS_COMPARED]
    nearest = difflib.get_close_matches(sought, name_by_search_form)
    if not nearest:  # None is close, so offer the one that is least far.
        nearest = difflib.get_close_matches(sought, name_by_search_form, n=1, cutoff=0)
    message = f"{error_start} {quoted(name)}."
    if nearest:
        suggestions = [name_by_search_form[match] for match in nearest]
        message += f" Did you mean {listed(suggestions, 'or')}?"
    raise InputError(message)
