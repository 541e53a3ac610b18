"""Tidies and compares the text that users type."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence

from companion.errors import InputError

MOST_NAME = 80


def tidy(text: str, what: str, most: int) -> str:
    """Return one line, with no control characters and no stray spaces."""
    if len(text) > most * 4 or len(text := _one_line(text)) > most:
        raise InputError(f"{what} can be at most {most} characters long.")
    return text


def tidy_name(text: str, what: str) -> str:
    name = tidy(text, what, MOST_NAME)
    # Joiners, marks and spaces show nothing by themselves.
    if any(unicodedata.category(each) not in ("Cf", "Mn", "Zs") for each in name):
        return name
    raise InputError(f"{what} cannot be empty.")


def free_name(name: str, is_taken: Callable[[str], object], *, first_number: int = 0, bracketed: bool = False) -> str:
    """Return the name if it is free, or else the name with the lowest number that makes it so, such as "Orc 2".

    With a ``first_number``, even a free name gets a number. What an import renames is ``bracketed``, as in
    "Hammer (2)", so that it cannot be taken for a part of the name that was in the file.
    """
    if not first_number and not is_taken(name):
        return name
    number = first_number or 2
    while True:
        suffix = f" {number}"
        if bracketed:
            suffix = f" ({number})"
        numbered_name = name[: MOST_NAME - len(suffix)] + suffix
        if not is_taken(numbered_name):
            return numbered_name
        number += 1


def unique_names(names: Iterable[str]) -> list[str]:
    """Return the names, with a number after each that has come before."""
    unique: list[str] = []
    for name in names:
        unique.append(free_name(name, unique.__contains__))
    return unique


def searchable(text: str) -> str:
    """Ignore case and accents."""
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(words: Sequence[str], last: str = "and") -> str:
    """Words as a sentence lists them: "a, b and c"."""
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def _one_line(text: str) -> str:
    if text.isascii() and text.isprintable():
        return " ".join(text.split())
    printable = "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)
    return " ".join(unicodedata.normalize("NFC", printable).split())
