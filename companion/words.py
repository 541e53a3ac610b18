"""Tidies and compares the text that users type."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence

from companion.errors import InputError

MOST_NAME = 80  # The most characters in a name.
_MOST_SHRINKAGE = 4  # Text that is this many times too long is refused at once, as tidying it would only waste time.
_INVISIBLE_CATEGORIES = ("Cf", "Mn", "Zs")  # Unicode's joiners, marks and spaces, which show nothing by themselves.


def tidy(text: str, what: str, most: int) -> str:
    """Return text as one line, with no control characters or stray spaces.

    Raises InputError if it is longer than ``most`` characters. ``what`` starts the message, as in "A note".
    """
    too_long = InputError(f"{what} can be at most {most} characters long.")
    if len(text) > most * _MOST_SHRINKAGE:
        raise too_long
    line = _one_line(text)
    if len(line) > most:
        raise too_long
    return line


def tidy_name(text: str, what: str) -> str:
    """Return a name, tidied. Raises InputError, starting with ``what``, if it is too long or shows nothing."""
    name = tidy(text, what, MOST_NAME)
    shows_nothing = all(unicodedata.category(character) in _INVISIBLE_CATEGORIES for character in name)
    if shows_nothing:
        raise InputError(f"{what} cannot be empty.")
    return name


def free_name(name: str, is_taken: Callable[[str], object], *, first_number: int = 0, bracketed: bool = False) -> str:
    """Return the name if it is free, or else the name with the lowest number that makes it so, such as "Orc 2".

    With a ``first_number``, numbering starts there, and even a free name gets a number. With ``bracketed``, the number
    goes in brackets, as in "Hammer (2)". Imports use that, so that it is not taken for part of the name in the file.
    """
    if not first_number and not is_taken(name):
        return name
    number = first_number or 2  # The name without a number counts as the first.
    while True:
        suffix = f" {number}"
        if bracketed:
            suffix = f" ({number})"
        room_for_name = MOST_NAME - len(suffix)
        numbered_name = name[:room_for_name] + suffix
        if not is_taken(numbered_name):
            return numbered_name
        number += 1


def unique_names(names: Iterable[str]) -> list[str]:
    """Return the names with repeats numbered, as in "Orc", "Orc 2" and "Orc 3"."""
    unique: list[str] = []
    for name in names:
        unique.append(free_name(name, is_taken=lambda candidate: candidate in unique))
    return unique


def searchable(text: str) -> str:
    """Return text in lower case and without accents, as a search compares it."""
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    return "".join(character for character in decomposed if not unicodedata.combining(character))


def counted(number: int, noun: str) -> str:
    """Return a number with its noun, as in "1 move" or "3 moves"."""
    if number == 1:
        return f"1 {noun}"
    if noun == "die":
        return f"{number:,} dice"
    return f"{number:,} {noun}s"


def modifier_suffix(amount: int) -> str:
    """Return an amount as the end of a formula, such as " - 2", or "" for 0."""
    if amount > 0:
        return f" + {amount}"
    if amount < 0:
        return f" - {-amount}"
    return ""


def listed(words: Sequence[str], last: str = "and") -> str:
    """Join words as a sentence lists them: "a, b and c". ``last`` is the word before the last one, such as "or"."""
    if len(words) < 2:
        return "".join(words)
    all_but_last = ", ".join(words[:-1])
    return f"{all_but_last} {last} {words[-1]}"


def joined(separator: str, *parts: str | None) -> str:
    """Join the parts that are not empty."""
    return separator.join(part for part in parts if part)


def _one_line(text: str) -> str:
    """Return text with control characters and runs of whitespace made into single spaces, and accents composed."""
    if text.isascii() and text.isprintable():  # A shortcut: such text has nothing to replace or normalize.
        return " ".join(text.split())
    printable = re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", text)  # Control characters and lone surrogates.
    return " ".join(unicodedata.normalize("NFC", printable).split())
