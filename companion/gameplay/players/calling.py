"""Makes the GM's roll in hand into a call for each of some players."""

from collections.abc import Sequence

from msgspec.structs import replace

from companion.engine.controls import Choice
from companion.errors import InputError
from companion.gameplay.choosing.request import RollRequest
from companion.gameplay.choosing.selection import Selection
from companion.storage.characters import GM_ID, Character


def calls_for(selection: Selection, character_ids: Sequence[int]) -> list[RollRequest]:
    """Raises InputError if the roll cannot be made, or cannot be asked of one of them."""
    shown, table = selection.resolved, selection.table
    if not character_ids:
        raise InputError("Choose at least one player.")
    if closed := [table.characters[each].name for each in character_ids if each not in table.players]:
        raise InputError(f"{closed[0]} is not open to players. Choose a player’s character, then call for the roll.")
    _ = shown.check
    others = any(each != shown.character.id for each in character_ids)
    if others and shown.character.foe:
        raise InputError("Set the roll up with one of the heroes, or the GM, and then call for it.")
    if len(character_ids) > 1 and shown.targeting and shown.targeting.allies:
        raise InputError("A roll of the whole group is made once. Call one player for it.")
    return [
        shown.request if each == shown.character.id else _theirs(selection, table.players[each])
        for each in character_ids
    ]


def _theirs(selection: Selection, character: Character) -> RollRequest:
    """Their move of the same name. With none, they type in their own numbers."""
    request, game, move = selection.resolved.request, selection.game, selection.move
    moves = selection.table.moves_of(character, game, request.scene)
    own = next((each for each in moves if move and each.name.casefold() == move.name.casefold()), None)
    kind = {game.kind.key: selection.kind} if game.kind else {}
    # Which skill helps is each player's own choice.
    personal = {key for key, each in game.all_controls.items() if isinstance(each, Choice) and each.switched}
    for_heroes = selection.character.id != GM_ID or bool(selection.targeting and selection.targeting.allies)
    return replace(
        request,
        character=character.id,
        move=own.id if own else None,
        title=move.name if move and not own else "",
        typed={} if own else request.typed | kind,
        targets=tuple(
            each for each in request.targets if for_heroes and _in_reach(each.character, character, selection)
        ),
        overrides={key: change for key, change in request.overrides.items() if key not in personal},
    )


def _in_reach(target: int | None, character: Character, selection: Selection) -> bool:
    return target != character.id or bool(selection.targeting and selection.targeting.allies)
