"""Brings files of characters into a campaign. A broken file is named, and does not stop the rest."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from companion.errors import InputError
from companion.table.campaign import Campaign
from companion.table.characters import Character, SavedRoll
from companion.table.handover import is_handover, read_handover
from companion.textfiles import decode, parse_json, read_bytes
from companion.words import MOST_NAME, counted

MOST_KB = 10_000
MOST_FILES = 20_000
MOST_CHARACTERS = 5000


@dataclass
class Report:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    rolls: int = 0
    skipped: list[str] = field(default_factory=list)
    broken: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        return (
            f"{counted(self.added, 'character')} added, {self.updated} updated, {self.unchanged} already here; "
            f"{counted(self.rolls, 'new saved roll')}."
        )


def import_paths(campaign: Campaign, paths: Sequence[Path], report: Report) -> Iterator[float]:
    """Yields the share done so far. Nothing is stored until the last step, so stopping early changes nothing."""
    files: list[Path] = []
    for path in paths:
        yield from _find(path, files, report)
    sheets = {each.name.casefold(): each for each in campaign.roster.present()}
    changed: dict[str, Character] = {}
    for done, file in enumerate(files):
        yield done / len(files)
        try:
            merged, file_report = _merged_file(parse_json(decode(read_bytes(file, MOST_KB))), sheets | changed)
        except InputError as error:
            report.broken.append(f"{file}: {error}")
            continue
        changed |= merged
        report.unchanged += file_report.unchanged
        report.rolls += file_report.rolls
        report.skipped += [f"{file.name}: {reason}" for reason in file_report.skipped]
    report.added = len(changed.keys() - sheets.keys())
    report.updated = len(changed) - report.added
    campaign.roster.store(changed.values())


def _find(path: Path, files: list[Path], report: Report) -> Iterator[float]:
    if not path.is_dir():
        files.append(path)
        return
    found, seen = len(files), 0
    for folder, folders, names in os.walk(path, onerror=lambda error: report.broken.append(str(error))):
        yield 0
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        files += [Path(folder, name) for name in sorted(names) if name.lower().endswith(".json") and name[0] != "."]
        seen += len(names) + 1
        if seen > MOST_FILES:
            raise InputError(f"{path} holds more than {MOST_FILES:,} files. Choose a smaller folder.")
    if len(files) == found:
        report.broken.append(f"{path}: It holds no .json files.")


def _merged_file(document: object, sheets: dict[str, Character]) -> tuple[dict[str, Character], Report]:
    report = Report()
    if not is_handover(document):
        raise InputError("It is not a file of characters.")
    characters = read_handover(document)
    if len(sheets.keys() | {each.name.casefold() for each in characters}) > MOST_CHARACTERS:
        raise InputError(f"A campaign can hold at most {MOST_CHARACTERS:,} characters.")
    merged: dict[str, Character] = {}
    for character in characters:
        key = character.name.casefold()
        known = merged.get(key) or sheets.get(key)
        grown = known or replace(character, rolls=())
        for roll in character.rolls:
            grown = _with(grown, roll)
        report.rolls += len(grown.rolls) - len(known.rolls if known else ())
        if grown == known:
            report.unchanged += 1
        else:
            merged[key] = grown
    return merged, report


def _with(character: Character, roll: SavedRoll) -> Character:
    """Never overwrites: a different roll with a name that is taken gets a number."""
    for number in count(1):
        named = replace(roll, name=f"{roll.name[: MOST_NAME - 5]} ({number})") if number > 1 else roll
        existing = character.saved(named.name)
        if existing is None or replace(existing, name=named.name) == named:
            break
    return character if existing else character.saving(named)
