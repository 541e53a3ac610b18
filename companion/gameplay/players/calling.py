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
    if closed := [
        table.characters[character_id].name for character_id in character_ids if character_id not in table.players
    ]:
        raise InputError(f"{closed[0]} is not open to players. Choose a player’s character, then call for the roll.")
    _ = shown.check
    others = any(character_id != shown.character.id for character_id in character_ids)
    if others and shown.character.foe:
        raise InputError("Set the roll up with one of the heroes, or the GM, and then call for it.")
    if len(character_ids) > 1 and shown.targeting and shown.targeting.allies:
        raise InputError("A roll of the whole group is made once. Call one player for it.")
    return [
        shown.request if character_id == shown.character.id else _theirs(selection, table.players[character_id])
        for character_id in character_ids
    ]


def _theirs(selection: Selection, character: Character) -> RollRequest:
    """Their move of the same name. With none, they type in their own numbers."""
    request, game, move = selection.resolved.request, selection.game, selection.move
    moves = selection.table.moves_of(character, game, request.scene)
    own = next((each for each in moves if move and each.name.casefold() == move.name.casefold()), None)
    if game.kind:
        kind = {game.kind.key: selection.kind}
    else:
        kind = {}
    # Which skill helps is each player's own choice.
    personal = {key for key, control in game.all_controls.items() if isinstance(control, Choice) and control.switched}
    for_heroes = selection.character.id != GM_ID or bool(selection.targeting and selection.targeting.allies)
    return replace(
        request,
        character=character.id,
        move=own.id if own else None,
        title=move.name if move and not own else "",
        typed={} if own else request.typed | kind,
        targets=tuple(
            target for target in request.targets if for_heroes and _in_reach(target.character, character, selection)
        ),
        overrides={key: change for key, change in request.overrides.items() if key not in personal},
    )


def _in_reach(target: int | None, character: Character, selection: Selection) -> bool:
    return target != character.id or bool(selection.targeting and selection.targeting.allies)
