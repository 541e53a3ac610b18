"""Reads text files however they were saved, within stated limits."""

import json
from codecs import BOM_UTF8
from pathlib import Path
from typing import Any

from msgspec import Struct

from companion.errors import InputError, quoted

MOST_NESTING = 40
_BYTE_ORDER_MARK = "\ufeff"
_DOS_END_OF_FILE = "\x1a"
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be", "cp1252"]


class Decoded(Struct, frozen=True):
    """A file's text. ``legacy_encoding`` names the encoding that it was taken to be in, if that is not Unicode."""

    text: str
    legacy_encoding: str


def read_text(path: Path, most_kb: int) -> Decoded:
    """Read a text file. Raises InputError if it is missing, larger than ``most_kb`` kilobytes, or not text."""
    most_bytes = most_kb * 1000
    try:
        if not path.is_file():
            raise InputError("There is no such file.")
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)  # One byte more shows that the file is over the limit.
    except OSError as error:
        raise InputError(f"It cannot be read: {error.strerror}.") from None
    if len(data) > most_bytes:
        raise InputError(f"It is larger than the limit of {most_kb:,} kB.")
    return decode(data)


def decode(data: bytes) -> Decoded:
    """Decode a file's bytes in whichever encoding they seem to be, and turn every line ending into a newline."""
    from charset_normalizer import from_bytes  # Not needed to start.

    # ``cp_isolation`` lists the encodings to try. A threshold of 1 keeps text that is mostly brackets and symbols from
    # being taken for noise, and ``preemptive_behaviour`` would trust an encoding that the text itself names.
    matches = from_bytes(data.removeprefix(BOM_UTF8), cp_isolation=_ENCODINGS, threshold=1, preemptive_behaviour=False)
    # Take UTF-8 if it fits, or else the first match. Matches come best first, but a rare letter can put Windows-1252
    # ahead of valid UTF-8.
    utf_8_matches = [candidate for candidate in matches if "utf_8" in candidate.could_be_from_charset]
    preferred_matches = utf_8_matches or list(matches)
    if not preferred_matches:
        raise InputError("It is not readable text. Save it as UTF-8.")
    match = preferred_matches[0]
    text = str(match).lstrip(_BYTE_ORDER_MARK).rstrip(_DOS_END_OF_FILE)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if match.encoding == "cp1252":
        return Decoded(text, legacy_encoding="Windows-1252")
    return Decoded(text, legacy_encoding="")


def parse_json(text: str) -> Any:
    """Parse JSON. Raises InputError if it is broken, too deeply nested, or gives a key two values."""
    too_deep = InputError(f"It is nested more than {MOST_NESTING} levels deep.")
    try:
        document = json.loads(text, object_pairs_hook=_without_repeats, parse_float=_number)
        # Half of a surrogate pair is legal JSON, but cannot be stored. Encoding raises a ValueError if there is one.
        json.dumps(document, ensure_ascii=False).encode()
    except RecursionError:
        raise too_deep from None
    except json.JSONDecodeError as error:
        raise InputError(f"It is not valid JSON: {error.msg}, at line {error.lineno}, column {error.colno}.") from None
    except InputError:  # A repeated key. InputError is a ValueError, so the next clause would reword it.
        raise
    except ValueError:
        raise InputError("It holds a broken character, or a number that is far too long.") from None
    if _is_too_deep(document):
        raise too_deep
    return document


def _is_too_deep(document: Any) -> bool:
    """Return whether lists and tables nest past the limit. It goes level by level, so as not to recurse."""
    level = [document]
    for _ in range(MOST_NESTING + 1):
        next_level: list[Any] = []
        for value in level:
            if isinstance(value, dict):
                next_level += value.values()
            elif isinstance(value, list):
                next_level += value
        level = next_level
    return bool(level)  # Whatever is left lies deeper than the limit.


def _number(text: str) -> float:
    """Read a JSON float. A whole one becomes an int, because some tools write 2 as 2.0."""
    number = float(text)
    if number.is_integer():
        return int(number)
    return number


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Make a JSON object, and refuse a key that is given twice with different values."""
    merged: dict[str, Any] = {}
    for key, value in pairs:
        first_value = merged.setdefault(key, value)
        # Without the identity test, a NaN that is given only once would be refused, as NaN does not equal itself.
        if first_value is not value and first_value != value:
            raise InputError(f"It gives {quoted(key)} twice, with different values. Keep one.")
    return merged
