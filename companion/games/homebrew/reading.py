"""Reads a homebrew file into a game."""

import re
import tomllib
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from companion.engine.game import Game
from companion.errors import InputError, quoted
from companion.games.homebrew import PREFIX
from companion.games.homebrew.section import MOST_LINE_CHARACTERS, Section
from companion.games.homebrew.version_1 import read_version_1
from companion.games.homebrew.version_2 import read_version_2
from companion.textfiles import read_text

MOST_KB = 32
_READERS = {1: read_version_1, 2: read_version_2}
VERSION = max(_READERS)


def read_homebrew(path: Path) -> Game:
    """Return the game in a homebrew file. Any error starts with the file's name."""
    try:
        return parse_homebrew(PREFIX + path.stem, read_text(path, MOST_KB).text)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None


def parse_homebrew(game_id: str, text: str) -> Game:
    """Return the game that a homebrew file describes, read by the rules of the version that it names."""
    file = Section(_toml(text))
    version = file.get("version", int, wanted=f"version = {VERSION}", default=None)
    if version not in _READERS:
        advice_if_newer = ""
        if version and version > VERSION:
            advice_if_newer = "it is for a newer Table Companion. Update the app, or "
        likely_version = VERSION
        if "dice" in file.values:  # Only version 1 has this key at the top of the file.
            likely_version = 1
        raise file.mistake("version", f"{advice_if_newer}put version = {likely_version} at the top.")
    return replace(_READERS[version](game_id, file), homebrew_text=text)


def _toml(text: str) -> dict[str, Any]:
    """Parse a homebrew's text. A mistake is reported with its line, and with how to put it right."""
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > MOST_LINE_CHARACTERS:
            raise InputError(f"line {number} is longer than {MOST_LINE_CHARACTERS:,} characters. Shorten it.")
    try:
        # Pasted text may have no-break spaces, which look like spaces but which TOML does not take for them.
        return tomllib.loads(text.replace("\N{NO-BREAK SPACE}", " "))
    except RecursionError:
        raise InputError("its brackets are nested far too deeply. A homebrew needs three levels.") from None
    except tomllib.TOMLDecodeError as error:
        line = _line_at_fault(text, error)
        curly = re.search("[“”‘’]", line)
        advice = "Write each key once, as key = value, with text in quotes"
        if curly:
            advice = "Use straight quotes"
        raise InputError(f"{error}, in {quoted(line.strip())}. {advice}.") from None


def _line_at_fault(text: str, error: tomllib.TOMLDecodeError) -> str:
    """Return the line that a TOML error's message names; or the last line, if the error is "at end of document"."""
    if found := re.search(r"\(at line (\d+), column \d+\)$", str(error)):
        line_number = int(found[1])
        return text.split("\n")[line_number - 1]
    return text.rstrip().split("\n")[-1]
