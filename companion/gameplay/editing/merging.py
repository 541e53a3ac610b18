"""Applies the changes made to a copy of something to that thing as it is now."""

from typing import Any, TypeVar

from msgspec import convert, to_builtins

from companion.storage.characters import Character
from companion.storage.options import CampaignOptions

T = TypeVar("T", Character, CampaignOptions)
_ABSENT: Any = object()  # Stands for the value of a key that a dict does not have.


def merge_three_ways(opened: T, edited: T, now: T) -> tuple[T, bool]:
    """Return ``now`` with the changes that turned ``opened`` into ``edited``, and whether any of them clashed.

    A clash is where both changed the same thing. There, ``edited`` wins.
    """
    if now == opened:
        return edited, False
    clashes: list[object] = []
    fields = _merged(_fields(opened), _fields(edited), _fields(now), clashes)
    if "moves" in fields:  # ``_fields`` made a character's moves into a dict and an order. Make them a list again.
        fields["moves"] = _in_order(fields["moves"], fields.pop("order"))
    return convert(fields, type(now)), bool(clashes)


def _in_order(moves: dict[object, Any], order: list[object]) -> list[Any]:
    """Put moves in order. One that the order does not list, because someone else added it, comes last."""
    keys_without_repeats = dict.fromkeys([*order, *moves])
    return [moves[key] for key in keys_without_repeats if key in moves]  # The order may list a deleted move.


def _fields(value: T) -> dict[str, Any]:
    """Return a character or the options as nested dicts.

    A character's moves become a dict by id, so that changes to different moves never clash. Their order is kept in an
    extra field, "order".
    """
    fields: dict[str, Any] = to_builtins(value)
    if isinstance(value, Character):
        keys = [move.id or move.name for move in value.moves]  # A new move has no id yet.
        fields["moves"] = dict(zip(keys, fields.get("moves", ()), strict=True))
        fields["order"] = keys
    return fields


def _merged(opened: Any, edited: Any, now: Any, clashes: list[object], key: object = "") -> Any:
    """Merge one value three ways, going down into dicts. The key of each clash is added to ``clashes``.

    ``opened`` is the value when the editor opened, ``edited`` is what the editor has, and ``now`` is what is stored.
    Any of them, and the result, may be _ABSENT. ``key`` is this value's key in the dict that holds it.
    """
    if edited in (opened, now):  # The editor has changed nothing, or has made the same change.
        return now
    if now == opened:  # Nobody else has changed anything.
        return edited
    versions = [opened, edited, now]
    is_move = isinstance(key, int)  # Moves are keyed by their ids, and all else by name.
    if not is_move:
        # A missing dict is merely empty, as empty ones are not stored. A missing move has been deleted.
        versions = [_empty_if_absent(version) for version in versions]
    if not all(isinstance(version, dict) for version in versions):
        # Both sides have changed a value that cannot be merged key by key.
        if key != "order":  # Two orders of the same moves are no clash: nothing is lost by taking the editor's.
            clashes.append(key)
        return edited
    opened_dict, edited_dict, stored_dict = versions
    return _merged_dicts(opened_dict, edited_dict, stored_dict, clashes)


def _merged_dicts(opened: dict[Any, Any], edited: dict[Any, Any], now: dict[Any, Any], clashes: list[object]) -> Any:
    """Merge three versions of a dict, key by key, as ``_merged`` does one value."""
    fields = {}
    for key in now | edited | opened:
        value = _merged(opened.get(key, _ABSENT), edited.get(key, _ABSENT), now.get(key, _ABSENT), clashes, key)
        if value is not _ABSENT:
            fields[key] = value
    return fields


def _empty_if_absent(value: Any) -> Any:
    if value is _ABSENT:
        return {}
    return value
