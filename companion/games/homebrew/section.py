"""One table of a TOML file, read so that each mistake names its key and how to put it right."""

from __future__ import annotations

import difflib
import re
from collections.abc import Collection, Iterator
from typing import Any

from companion.errors import MOST_QUOTED, InputError, quoted
from companion.words import MOST_NAME, tidy

REQUIRED: Any = object()
MOST_LINE_CHARACTERS = 1000
MOST_REMINDER = 500  # Characters.
_LARGEST = 999_999


def default_label(name: str) -> str:
    """Return the default label for an id: "stress_dice" gives "Stress dice"."""
    return name.replace("_", " ").capitalize()


class Section:
    """A table of the file.

    Its ``path`` is where it is in the file, such as "pools.red.". It ``is_shorthand`` if it was written as a single
    value, which stands for one key of a table. Under [pools], ``red = "2d6"`` is short for ``red = { dice = "2d6" }``.
    """

    def __init__(self, values: dict[str, Any], path: str = "", is_shorthand: bool = False) -> None:
        self.values = values
        self.path = path
        self.is_shorthand = is_shorthand

    def path_of(self, key: str) -> str:
        """Return a key's whole path in the file, for an error message."""
        if self.is_shorthand and key in self.values:
            return self.path.removesuffix(".")  # A shorthand entry has no inner key to name.
        return f"{self.path}{key[:MOST_QUOTED]}"

    def mistake(self, key: str, advice: str) -> InputError:
        """Return the error to raise for a key, as in "pools.red.dice: it is missing"."""
        return InputError(f"{self.path_of(key)}: {advice}")

    def refuse_keys_except(self, *keys: str) -> None:
        """Refuse any key but these."""
        for key in self.values:
            if key not in keys:
                close = difflib.get_close_matches(key.lower(), keys, n=1)
                if close:
                    advice = f"Did you mean {close[0]}?"
                else:
                    advice = f"Remove it, or use one of: {', '.join(keys)}."
                raise self.mistake(key, f"there is no such key here. {advice}")

    def get(self, key: str, kind: type, wanted: str, default: Any) -> Any:
        """Return a key's value, which must be of this ``kind``. ``wanted`` tells the user what to write.

        A missing key gives the ``default``, or is a mistake if the default is REQUIRED.
        """
        if key not in self.values:
            if default is REQUIRED:
                raise self.mistake(key, f"it is missing. Add it, as {wanted}.")
            return default
        value = self.values[key]
        if kind is int and isinstance(value, float) and value.is_integer():
            value = int(value)
        if type(value) is not kind:  # With isinstance, true and false would pass as whole numbers.
            raise self.mistake(key, f"write {wanted}, not {quoted(value)}.")
        return value

    def number(self, key: str, default: Any = REQUIRED, low: int = -_LARGEST, high: int = _LARGEST) -> int:
        """Return a key's whole number, which must be from ``low`` to ``high``."""
        value: int = self.get(key, int, "a whole number without quotes", default)
        if not low <= value <= high:
            raise self.mistake(key, f"choose a number from {low} to {high}, not {quoted(value)}.")
        return value

    def switch(self, key: str) -> bool:
        """Return a key's true or false. A missing key is false."""
        return bool(self.get(key, bool, "true or false, without quotes", default=False))

    def text(self, key: str, default: Any = REQUIRED, max_length: int = MOST_NAME) -> str:
        """Return a key's text, tidied. It may be empty only if that is its default."""
        value = self.get(key, str, "text in quotes", default)
        try:
            text = tidy(value, "it", max_length)
        except InputError as error:
            raise self.mistake(key, str(error)) from None
        may_be_empty = default == ""
        if not text and not may_be_empty:
            raise self.mistake(key, "it is empty. Write something between the quotes.")
        return text

    def label(self, section_id: str, taken: Collection[str] = ()) -> str:
        """Return this section's "label", or else one made from its id. Refuse a label that is ``taken``."""
        label = self.text("label", default_label(section_id))
        if label in taken:
            raise self.mistake("label", f"{label} is taken. Choose another.")
        return label

    def one_of(self, key: str, options: Collection[str], default: Any = REQUIRED) -> str:
        """Return a key's text in lower case, which must be one of the ``options``."""
        wanted = f"one of {', '.join(options)}, in quotes"
        value: str = self.get(key, str, wanted, default).strip().lower()
        if value not in options:
            raise self.mistake(key, f"write {wanted}, not {quoted(value)}.")
        return value

    def identifier(self, key: str, taken: Collection[str]) -> str:
        """Return a key's text, which must be an id such as "stress_dice", and must not be ``taken``."""
        value = self.text(key)
        if not re.fullmatch("[a-z][a-z0-9_]*", value):
            raise self.mistake(key, f"use small letters, digits and _, starting with a letter; not {quoted(value)}.")
        if value in taken:
            raise self.mistake(key, f"{value} is taken. Choose another.")
        return value

    def section(self, key: str) -> Section:
        """Return the table that a key holds. The key must be there."""
        return Section(self.get(key, dict, "a table such as { edges = 1 }", REQUIRED), f"{self.path}{key}.")

    def named_sections(
        self, key: str, fewest: int, most: int, shorthand_key: str, taken: Collection[str] = ()
    ) -> Iterator[tuple[str, Section]]:
        """Yield the tables under the heading [key], by their ids. Refuse an id that is ``taken``.

        An entry may be a single value, which is read as a table with only the ``shorthand_key``. If that key is "dice",
        ``red = "2d6"`` is read as ``red = { dice = "2d6" }``.
        """
        wanted = f"from {fewest} to {most} lines under a [{key}] heading"
        if fewest == 0 and key not in self.values:
            return
        entries = self.get(key, dict, wanted, REQUIRED)
        if not fewest <= len(entries) <= most:
            raise self.mistake(key, f"write {wanted}.")
        for name, entry in entries.items():
            path = f"{self.path}{key}.{name[:MOST_QUOTED]}."
            # The name is put in a table of its own, so that it is checked like any other id.
            tidied_name = Section({"id": name}, path, is_shorthand=True).identifier("id", taken)
            if tidied_name != name:
                raise self.mistake(key, f"remove the spaces from {quoted(name)}.")
            if isinstance(entry, dict):
                yield name, Section(entry, path)
            else:
                yield name, Section({shorthand_key: entry}, path, is_shorthand=True)

    def sections(self, key: str, fewest: int, most: int) -> Iterator[Section]:
        """Return the tables that stand under repeated [[key]] headings."""
        wanted = f"from {fewest} to {most} tables, each under a [[{key}]] heading"
        if fewest == 0 and key not in self.values:
            return iter(())
        tables = self.get(key, list, wanted, REQUIRED)
        if not fewest <= len(tables) <= most or not all(isinstance(table, dict) for table in tables):
            raise self.mistake(key, f"write {wanted}.")
        return (Section(table, f"{self.path}{key}[{place}].") for place, table in enumerate(tables, 1))
