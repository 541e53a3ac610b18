"""Makes the GM's selected roll into calls. A call asks one player to make that roll on their phone."""

from collections.abc import Mapping, Sequence

import msgspec
from msgspec.structs import replace

from companion.engine.controls import Choice
from companion.engine.moves import move_called
from companion.errors import InputError
from companion.gameplay.choosing.request import RollRequest, Target
from companion.gameplay.choosing.scene import HEROES_TARGETS, Scene
from companion.gameplay.choosing.selection import Selection
from companion.gameplay.table import Table
from companion.storage.campaign import Campaign
from companion.storage.characters import GM_ID, NOBODY, Character

Answers = Mapping[tuple[str, int | None], int]  # The id of the move that a foe answers with, by game's id and foe's.
_REQUEST = msgspec.json.Decoder(RollRequest)
_SCENE = msgspec.json.Decoder(Scene)


class Call(msgspec.Struct, frozen=True):
    id: int
    request: RollRequest


def open_calls(campaign: Campaign) -> dict[int, Call]:
    """Return the calls that have been neither rolled nor withdrawn, by the id of the character who is to roll."""
    calls = {}
    for call_id, stored in campaign.phones.call_json_by_id().items():
        request = campaign.database.decode(_REQUEST, stored)
        calls[request.character_id] = Call(call_id, request)
    return calls


def gms_answers(campaign: Campaign, last_known: Answers) -> Answers:
    """Return the move that the GM has chosen for each foe to roll back with, when a hero contests them.

    While a game's scene is hidden because of a secret roll, its answers stay as they were ``last_known``.
    """
    answers: dict[tuple[str, int | None], int] = {}
    for system, stored in campaign.scene_json_by_system.items():
        scene = campaign.database.decode(_SCENE, stored)
        if scene.secret_roll_ids:
            for (known_system, foe_id), move_id in last_known.items():
                if known_system == system:
                    answers[system, foe_id] = move_id
        else:
            heroes_targets = scene.targets.get(HEROES_TARGETS, ())
            for foe in heroes_targets:
                if foe.answer_id:
                    answers[system, foe.character_id] = foe.answer_id
    return answers


def calls_for(selection: Selection, character_ids: Sequence[int]) -> list[RollRequest]:
    """Return the request for each character. Raises InputError if the roll cannot be made, or asked of one of them."""
    _refuse_impossible_call(selection, character_ids)
    shown = selection.resolved
    table = selection.table
    requests = []
    for character_id in character_ids:
        if character_id == shown.character.id:
            requests.append(shown.request)
        else:
            requests.append(_request_for(table.characters_open_to_phones[character_id], selection))
    for request in requests:
        _refuse_hidden_targets(request, table)
        lacks_the_move = bool(request.missing_move_name)
        if request.secret and lacks_the_move:  # They could not type in their number without knowing what it is for.
            name = table.characters[request.character_id].name
            raise InputError(
                f"{name} has no {request.missing_move_name}. Add it to their sheet, or call without Secret."
            )
    return requests


def _refuse_impossible_call(selection: Selection, character_ids: Sequence[int]) -> None:
    """Raise InputError unless the selected roll can be made, and these characters' players can be asked for it."""
    shown = selection.resolved
    if not character_ids:
        raise InputError("Choose at least one player.")
    for character_id in character_ids:
        if character_id not in selection.table.characters_open_to_phones:
            name = selection.table.characters[character_id].name
            raise InputError(f"{name} is not open to players. Choose a player’s character, then call for the roll.")
    _ = shown.check  # This raises if the roll cannot be made.
    calls_someone_else = any(character_id != shown.character.id for character_id in character_ids)
    if shown.character.foe and calls_someone_else:
        raise InputError("Set the roll up with one of the heroes, or the GM, and then call for it.")
    is_group_roll = shown.targeting and shown.targeting.is_group
    if is_group_roll and len(character_ids) > 1:
        raise InputError("A roll of the whole group is made once. Call one player for it.")


def _refuse_hidden_targets(request: RollRequest, table: Table) -> None:
    """Raise InputError if a call would name a hidden foe on the phone. A secret call names nobody."""
    for target in request.targets:
        hidden = table.hidden_foes.get(target.character_id or NOBODY)
        if hidden and not request.secret:
            raise InputError(f"{hidden.name} is hidden. Bring them out, or use Secret.")


def _request_for(character: Character, selection: Selection) -> RollRequest:
    """Return the selected roll as another character would make it.

    They use their own move of the same name. If they have none, they type in their own numbers.
    """
    request = selection.resolved.request
    game = selection.game
    # Which skill helps is each player's own choice, so it is not passed on. The skill is the only choice that
    # has an option for being off.
    skill_keys = {
        key for key, control in game.all_controls.items() if isinstance(control, Choice) and control.has_off_option
    }
    request = replace(
        request,
        character_id=character.id,
        targets=_targets_for(character, selection),
        overrides={key: change for key, change in request.overrides.items() if key not in skill_keys},
    )
    if selection.move:
        their_moves = selection.table.moves_of(character, game, request.scene_values)
        their_move = move_called(their_moves, selection.move.name)
        if their_move and not their_move.no_roll:
            return replace(request, move_id=their_move.id, custom_values={})
        request = replace(request, move_id=None, missing_move_name=selection.move.name)
    if game.kind_control:  # They make a custom roll, which must still be of the same kind, such as a test.
        request = replace(request, custom_values=request.custom_values | {game.kind_control.key: selection.kind})
    return request


def _targets_for(character: Character, selection: Selection) -> tuple[Target, ...]:
    """Return the targets that the called character rolls against: the selected ones, less that character.

    A group roll keeps all its members, that character too. A roll that was set up as the GM's own passes on none.
    """
    targets = selection.resolved.request.targets
    is_group_roll = selection.targeting and selection.targeting.is_group
    if is_group_roll:
        return targets
    if selection.character.id == GM_ID:
        return ()  # The GM shares the foes' targets, who are heroes. A player should not be set against those.
    return tuple(target for target in targets if target.character_id != character.id)
