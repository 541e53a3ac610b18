"""Reads text files however they were saved, within stated limits."""

import codecs
import json
from pathlib import Path
from typing import Any

from companion.errors import InputError, quoted

MOST_NESTING = 40
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: Path, most_kb: int) -> bytes:
    try:
        if not path.is_file():
            raise InputError("There is no such file.")
        with path.open("rb") as file:
            data = file.read(most_kb * 1000 + 1)
    except OSError as error:
        raise InputError(f"It cannot be read: {error.strerror}.") from None
    if len(data) > most_kb * 1000:
        raise InputError(f"It is larger than the limit of {most_kb:,} kB.")
    return data


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a byte-order mark; failing those, Windows' Western encoding."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8")
    if encoding == "utf-8" and 0 in data[:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        if encoding != "utf-8":
            raise InputError("It is not readable text. Save it as UTF-8.") from None
        text = data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def parse_json(text: str) -> Any:
    too_deep = InputError(f"It is nested more than {MOST_NESTING} levels deep.")
    try:
        document = json.loads(text, object_pairs_hook=_without_repeats, parse_float=_number)
        # Half of a surrogate pair is legal JSON, but is not text and cannot be stored.
        json.dumps(document, ensure_ascii=False).encode()
    except RecursionError:
        raise too_deep from None
    except json.JSONDecodeError as error:
        raise InputError(f"It is not valid JSON: {error.msg}, at line {error.lineno}, column {error.colno}.") from None
    except InputError:
        raise
    except ValueError:
        raise InputError("It holds a broken character, or a number that is far too long.") from None
    level = [document]
    for _ in range(MOST_NESTING + 1):
        containers = [
            each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list)
        ]
        level = [child for container in containers for child in container]
    if level:
        raise too_deep
    return document


def _number(text: str) -> float:
    """Some tools write 2 as 2.0."""
    number = float(text)
    return int(number) if number.is_integer() else number


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for key, value in pairs:
        if merged.setdefault(key, value) is not value and merged[key] != value:
            raise InputError(f"It gives {quoted(key)} twice, with different values. Keep one.")
    return merged
