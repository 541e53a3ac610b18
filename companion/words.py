"""Tidies and compares the text that users type."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import count

from companion.errors import InputError

MOST_NAME = 80


def tidy(text: str, what: str, most: int) -> str:
    """One line, with no control characters and no stray spaces."""
    if len(text) > most * 4 or len(text := _one_line(text)) > most:
        raise InputError(f"{what} can be at most {most} characters long.")
    return text


def tidy_name(text: str, what: str) -> str:
    name = tidy(text, what, MOST_NAME)
    # Joiners, marks and spaces show nothing by themselves.
    if any(unicodedata.category(each) not in ("Cf", "Mn", "Zs") for each in name):
        return name
    raise InputError(f"{what} cannot be empty.")


def numbered(name: str) -> Iterator[str]:
    """The name, then "name (2)" and so on, for finding one that is free."""
    yield name
    yield from (f"{name[: MOST_NAME - 7]} ({number})" for number in count(2))


def searchable(text: str) -> str:
    """Ignores case and accents."""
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
