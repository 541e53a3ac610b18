"""Reads files of characters, heroes or monsters for a campaign. A broken file is named, and does not stop the rest."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

from companion.errors import InputError
from companion.exchange import forge_steel
from companion.exchange.character_file import MOST_CHARACTERS, MOST_KB, is_character_file, read_character_file
from companion.exchange.other_files import kind_of_document, kind_of_file
from companion.exchange.report import Report
from companion.exchange.steel_compendium import read_monster, statblocks_in
from companion.storage.characters import BySystem, Character
from companion.textfiles import parse_json, read_text

SUFFIXES = (".json", *forge_steel.SUFFIXES)
MOST_FILES = 20_000
_MOST_ARRIVALS = 2 * MOST_CHARACTERS  # One character may arrive from several files.
_MOST_REASONS = 3  # How many of the reasons why a file adds nothing are told.
_WHAT_IMPORTS = "Steel Compendium statblocks, Forge Steel heroes and exports of characters can be imported."
_WHOLE_FILE = 1  # The share of a file that has been read, once all of it has.


class Arrival(Struct, frozen=True):
    """A character that has been read from a file.

    ``is_hero_file`` is set for a Forge Steel hero, whose file replaces the stats and moves of an earlier import.
    """

    file: Path
    character: Character
    is_hero_file: bool = False


class _NothingToImportError(InputError):
    """A file is sound, but holds no character. Each of the ``reasons`` is a clause, as in "it holds no statblock"."""

    def __init__(self, reasons: list[str]) -> None:
        told = reasons[:_MOST_REASONS]
        if len(reasons) > _MOST_REASONS:
            told.append(f"and {len(reasons) - _MOST_REASONS:,} more")
        super().__init__(f"It adds nothing: {'; '.join(told)}. {_WHAT_IMPORTS}")
        self.reasons = reasons


def read_paths(
    paths: Sequence[Path], house_rules: BySystem, arrivals: list[Arrival], report: Report
) -> Iterator[float]:
    """Add the characters in files and folders to ``arrivals``. Yields the share done so far.

    A file that holds no character is an error if it was chosen by name or has a hero file's suffix. Any other was only
    found in a folder, and is skipped, unless the whole import comes to nothing.
    """
    files: list[Path] = []
    for path in paths:
        yield from _find_files(path, files, report)
    chosen_by_name = set(paths)
    for files_done, file in enumerate(files):
        try:
            for share_of_file, arrival in _read_file(file, house_rules, report):
                yield (files_done + share_of_file) / len(files)
                if arrival:
                    arrivals.append(arrival)
        except _NothingToImportError as error:
            if file in chosen_by_name or file.suffix.lower() in forge_steel.SUFFIXES:
                report.error_messages.append(f"{file}: {error}")
            else:
                report.skipped += [f"{file.name}: {reason}." for reason in error.reasons]
        except InputError as error:
            report.error_messages.append(f"{file}: {error}")
        if len(arrivals) > _MOST_ARRIVALS:
            raise InputError(f"That is too many characters: a campaign can import {MOST_CHARACTERS:,}.")
    if not (arrivals or report.error_messages):  # There were only folders, and every file in them was skipped.
        report.error_messages += [f"{folder}: None of its files adds anything. {_WHAT_IMPORTS}" for folder in paths]


def _find_files(path: Path, files: list[Path], report: Report) -> Iterator[float]:
    """Add a file, or the files under a folder, to ``files``. It yields now and then, so that it can be stopped."""
    if not path.is_dir():
        files.append(path)
        return
    files_before = len(files)
    seen = 0
    for folder, folders, names in os.walk(path, onerror=lambda error: report.error_messages.append(str(error))):
        yield 0  # The share done, as no file has been read yet.
        # Changing the list in place keeps os.walk out of hidden folders, and sets its order.
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            if name.lower().endswith(SUFFIXES) and not name.startswith("."):
                files.append(Path(folder, name))
        seen += len(names) + len(folders)
        if seen > MOST_FILES:
            raise InputError(f"{path} holds more than {MOST_FILES:,} files and folders. Choose a smaller folder.")
    if len(files) == files_before:
        report.error_messages.append(f"{path}: It holds no .json or .ds-hero files.")


def _read_file(file: Path, house_rules: BySystem, report: Report) -> Iterator[tuple[float, Arrival | None]]:
    """Yield each character in one file, paired with the share of the file that has been read so far.

    A statblock that is skipped or broken yields None in place of a character, so that the progress still moves.
    """
    document = _read_document(file, report)
    if is_character_file(document):
        characters = read_character_file(document, house_rules)
        if not characters:
            raise _NothingToImportError(["it is an export of characters, but lists none"])
        for character in characters:
            yield _WHOLE_FILE, Arrival(file, character)
    elif forge_steel.is_hero(document):
        hero = forge_steel.read_hero(document, fallback_name=file.stem, remarks=report.remarks)
        yield _WHOLE_FILE, Arrival(file, hero, is_hero_file=True)
    else:
        yield from _read_statblocks(file, document, report)


def _read_document(file: Path, report: Report) -> Any:
    """Return the JSON in a file. If the file is not Unicode, the report is told how it was read."""
    try:
        decoded = read_text(file, MOST_KB)
        document = parse_json(decoded.text)
    except InputError:
        # A file of another known kind, such as a PDF, is not broken JSON. A missing file keeps its own error.
        kind = kind_of_file(file)
        if kind and os.path.isfile(file):  # noqa: PTH113 - Path.is_file raises if the folder cannot be read.
            raise _NothingToImportError([f"it seems to be {kind}"]) from None
        raise
    if old_encoding := decoded.legacy_encoding:
        report.non_unicode_files_by_encoding.setdefault(old_encoding, []).append(file.name)
    return document


def _read_statblocks(file: Path, document: Any, report: Report) -> Iterator[tuple[float, Arrival | None]]:
    """Read each statblock, yielding the share of the file that is done and the monster, if there is one."""
    blocks = statblocks_in(document) or []
    if len(blocks) > MOST_CHARACTERS:
        raise InputError(f"It lists more than {MOST_CHARACTERS:,} monsters.")
    skip_reasons: list[str] = []  # ``read_monster`` adds whatever it leaves out, and why.
    blocks_skipped = 0
    for done, block in enumerate(blocks, 1):
        arrival = None
        try:
            if monster := read_monster(block, skip_reasons):
                arrival = Arrival(file, monster)
            else:
                blocks_skipped += 1
        except InputError as error:
            report.error_messages.append(f"{file}: {error}")
        yield done / len(blocks), arrival
    holds_no_monster = blocks_skipped == len(blocks)  # This is also so if it has no blocks at all.
    if holds_no_monster:
        if kind := kind_of_document(document):
            raise _NothingToImportError([f"it seems to be {kind}"])
        raise _NothingToImportError(skip_reasons or ["it holds no statblock"])
    report.skipped += [f"{file.name}: {reason}." for reason in skip_reasons]
