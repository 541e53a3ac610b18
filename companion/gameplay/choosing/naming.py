"""Makes a request from names, as the command line gives them."""

import difflib
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TypeVar

from msgspec.structs import replace

from companion.engine.controls import Choice, Control, Setup, Toggle
from companion.engine.game import Game
from companion.engine.moves import Move
from companion.errors import InputError, quoted
from companion.gameplay.choosing.request import RollRequest, Target
from companion.gameplay.choosing.resolving import ResolvedRoll, resolve
from companion.gameplay.choosing.scene import listed_targets, scene_values
from companion.gameplay.table import Table
from companion.storage.characters import Character
from companion.words import listed, searchable

T = TypeVar("T")


def request_by_names(
    table: Table, game: Game, who: str, move_name: str, at: Sequence[str], circumstances: Sequence[str], flags: Setup
) -> RollRequest:
    """Return a character's move in the scene that it names. Each of ``at`` is a target: "NAME", or "NAME:MOVE"."""
    character = _character(table, who)
    move = _move(table, game, character, move_name)
    request = RollRequest(
        system=game.id,
        character=character.id,
        move=move.id,
        scene=scene_values(game, {}, move.setup),
        targets=tuple(_target(table, game, each) for each in at) or listed_targets(table, game, move.setup),
        overrides={_circumstance(game, circumstance).key: True for circumstance in circumstances},
        fixed=dict(flags),
    )
    if not at:
        # A flag that describes the other side takes the place of the members that the move lists.
        if any(game.flags.by_key[key].opposing for key in flags):
            return replace(request, targets=())
        return request
    for control in (game.flags.by_key[key] for key in flags):
        if control.opposing and not (control.is_opponents or isinstance(control, Toggle)):
            raise InputError(f"--at would be ignored here: {control.key} takes its place.")
    roll = resolve(request, table)
    if roll.targeting is None:
        raise InputError(f"--at would be ignored here: {roll.heading} takes no target.")
    for target in roll.targets:
        if target.character is character and not roll.targeting.allies:
            raise InputError(f"{character.name} is the one who rolls, so cannot be a target.")
        if target.target.move and not roll.targeting.answer:
            raise InputError(f"{target.name} does not answer this roll with a move. Give the name alone.")
        if target.target.move and target.target.move != (target.move and target.move.id):
            raise InputError(f"{target.name} cannot answer this roll with that move.")
    if roll.targeting.answer:
        return request
    return replace(request, targets=_counted(roll))


def _counted(roll: ResolvedRoll) -> tuple[Target, ...]:
    """Each target once. One who is named several times is counted that many times, where the roll allows it."""
    targets = []
    for character, times in Counter(target.target.character for target in roll.targets).items():
        first = next(target for target in roll.targets if target.target.character == character)
        count = next((control for control in first.controls if isinstance(control, Choice) and control.counting), None)
        if times > 1 and not (count and count.accepts(times)):
            most = "only once, not being a squad,"
            if count:
                most = f"at most {len(count.options)} times"
            raise InputError(f"{first.name} can be named {most} for this roll.")
        targets.append(Target(character=character, overrides={count.key: times} if count and times > 1 else {}))
    return tuple(targets)


def _circumstance(game: Game, name: str) -> Control:
    if not (game.fight and game.fight.circumstances):
        raise InputError(f"{game.title} has no circumstances.")
    known = {circumstance.key.replace("_", "-"): circumstance for circumstance in game.fight.circumstances}
    return _named(known, "-".join(name.replace("_", " ").split()), "There is no circumstance called")


def _character(table: Table, name: str) -> Character:
    return _named({character.name: character for character in table.present}, name, "There is no character called")


def _move(table: Table, game: Game, character: Character, name: str) -> Move:
    # Reversed, so that a saved move wins over a standard one of the same name.
    moves = {move.name: move for move in reversed(table.moves_of(character, game, {}))}
    return _named(moves, name, f"In {game.title}, {character.name} has no move called")


def _target(table: Table, game: Game, text: str) -> Target:
    """Return a name may itself hold a colon, so the longest one that fits is taken."""
    parts = text.split(":")
    size = next((size for size in range(len(parts), 1, -1) if table.named(":".join(parts[:size]).strip())), 1)
    character, answer = _character(table, ":".join(parts[:size])), ":".join(parts[size:])
    return Target(character=character.id, move=_move(table, game, character, answer).id if answer.strip() else None)


def _named(things: Mapping[str, T], name: str, missing: str) -> T:
    """Return the thing with that name in any letter case. If there is none, the error offers the nearest names."""
    wanted = " ".join(name.split())
    found = [thing for each, thing in things.items() if each.casefold() == wanted.casefold()]
    if found:
        return found[-1]
    names = {searchable(thing): thing for thing in things}
    nearest = difflib.get_close_matches(searchable(wanted)[:200], names) or difflib.get_close_matches(
        searchable(wanted)[:200], names, n=1, cutoff=0
    )
    offer = ""
    if nearest:
        offer = f" Did you mean {listed([names[each] for each in nearest], 'or')}?"
    raise InputError(f"{missing} {quoted(name)}.{offer}")
