"""A part of a hero's file. The format has no version and changes often, so any key may be missing or null."""

from typing import Any, TypeVar

from companion.errors import InputError, quoted

T = TypeVar("T")
_LARGEST = 9999
_MOST_PATH_SHOWN = 120  # Characters, from the end of a key's path, in an error message.


class Node:
    """An object in the file. A missing value reads as empty, and one of the wrong kind is an error that says where."""

    def __init__(self, value: dict[str, Any], path: str = "") -> None:
        self._value = value
        self._path = path

    def __bool__(self) -> bool:
        """Return False for an object that is missing from the file, or empty."""
        return bool(self._value)

    def has(self, key: str) -> bool:
        return self._value.get(key) is not None

    def raw(self, key: str) -> object:
        """Return a key's value as the file has it, without checking its kind. None if it is missing."""
        return self._value.get(key)

    def node(self, key: str) -> "Node":
        """Return the object under a key, which is empty if it is missing. It keeps its path, for error messages."""
        return Node(self._get(key, dict, "an object") or {}, f"{self._path}{key}.")

    def nodes(self, key: str) -> list["Node"]:
        """Return the objects in a list. A lone object counts as a list of one."""
        value = self._value.get(key)
        if isinstance(value, dict):
            listed = [value]
        else:
            listed = self._list(key, dict, "objects")
        return [Node(item, f"{self._path}{key}.") for item in listed]

    def text(self, key: str) -> str:
        """Return the text under a key, without spaces at its ends; or "" if it is missing."""
        return (self._get(key, str, "text") or "").strip()

    def texts(self, key: str) -> list[str]:
        """Return the texts in the list under a key, without spaces at their ends. Blank ones are left out."""
        return [text.strip() for text in self._list(key, str, "texts") if text.strip()]

    def number(self, key: str) -> int:
        """Return the whole number under a key, or 0 if it is missing or empty. Raises InputError for other values."""
        value = self._value.get(key) or 0
        if type(value) is not int or abs(value) > _LARGEST:
            raise self._wrong(key, f"a whole number up to {_LARGEST}")
        return value

    def _get(self, key: str, kind: type[T], wanted: str) -> T | None:
        """Return a value of this ``kind``, or None if it is missing. ``wanted`` names the kind in an error."""
        value = self._value.get(key)
        if value is None or isinstance(value, kind):
            return value
        raise self._wrong(key, wanted)

    def _list(self, key: str, kind: type[T], plural: str) -> list[T]:
        """Return a list of items of this ``kind``, without its nulls. ``plural`` names the items in an error."""
        wanted = f"a list of {plural}"
        with_nulls = self._get(key, list, wanted) or []
        listed = [item for item in with_nulls if item is not None]
        if not all(isinstance(item, kind) for item in listed):
            raise self._wrong(key, wanted)
        return listed

    def _wrong(self, key: str, wanted: str) -> InputError:
        """Return the error for a value of the wrong kind, such as "Its class.name should be text, not 3"."""
        path = self._path[-_MOST_PATH_SHOWN:]
        return InputError(f"Its {path}{key} should be {wanted}, not {quoted(self._value[key])}.")
