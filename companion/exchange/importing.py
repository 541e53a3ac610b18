"""Brings files of characters or monsters into a campaign. A broken file is named, and does not stop the rest."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path

from msgspec.structs import replace

from companion.errors import InputError
from companion.exchange.character_file import is_character_file, read_character_file
from companion.exchange.steel_compendium import read_monster, statblocks_in
from companion.storage.campaign import Campaign
from companion.storage.characters import Character, SavedRoll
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
    monsters: int = 0
    skipped: list[str] = field(default_factory=list)
    broken: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        added = counted(self.added, "monster" if self.added and self.added == self.monsters else "character")
        return (
            f"{added} added, {self.updated} updated, {self.unchanged} already here; "
            f"{counted(self.rolls, 'new saved roll')}."
        )


def import_paths(campaign: Campaign, paths: Sequence[Path], report: Report) -> Iterator[float]:
    """Yields the share done so far. Nothing is stored until the last step, so stopping early changes nothing."""
    files: list[Path] = []
    for path in paths:
        yield from _find(path, files, report)
    arrivals: list[tuple[Path, Character]] = []
    for done, file in enumerate(files):
        try:
            for share, character in _read(file, file in paths, report):
                yield (done + share) / len(files)
                arrivals += [(file, character)] if character else []
        except InputError as error:
            report.broken.append(f"{file}: {error}")
        if len(arrivals) > 2 * MOST_CHARACTERS:
            raise InputError(f"That is too many characters: a campaign can import {MOST_CHARACTERS:,}.")
    with campaign.database.writing():
        merger = _Merger(campaign.roster.present(), report)
        for file, character in arrivals:
            try:
                merger.merge(character)
            except InputError as error:
                report.broken.append(f"{file}: {character.name}: {error}")
        campaign.roster.store(merger.changed.values())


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


def _read(file: Path, chosen: bool, report: Report) -> Iterator[tuple[float, Character | None]]:
    """A stranger among a folder's files is skipped; one that was ``chosen`` by name is an error."""
    document = parse_json(decode(read_bytes(file, MOST_KB)))
    if is_character_file(document):
        yield from ((1, character) for character in read_character_file(document))
        return
    blocks = statblocks_in(document)
    if blocks is None and chosen:
        raise InputError("It is neither a statblock nor an export of characters.")
    if blocks and len(blocks) > MOST_CHARACTERS:
        raise InputError(f"It lists more than {MOST_CHARACTERS:,} monsters.")
    skipped = [] if blocks else ["it holds no statblock"]
    for done, block in enumerate(blocks or (), 1):
        try:
            yield done / len(blocks or ()), read_monster(block, skipped)
        except InputError as error:
            report.broken.append(f"{file}: {error}")
    report.skipped += [f"{file.name}: {reason}." for reason in skipped]
    yield 1, None


class _Merger:
    """Never overwrites. A monster is known by its statblock's name and level, whatever it has been renamed to."""

    def __init__(self, present: list[Character], report: Report) -> None:
        self.changed: dict[str, Character] = {}
        self._sheets = {each.name.casefold(): each for each in present}
        self._monsters = {each.monster.casefold() for each in present if each.monster}
        self._report = report

    def merge(self, character: Character) -> None:
        if character.monster.casefold() in self._monsters:
            self._report.unchanged += 1
            return
        base = character.name[: MOST_NAME - 7]
        for name in chain([character.name, character.monster[:MOST_NAME]], (f"{base} ({n})" for n in count(2))):
            known = self._sheets.get(name.casefold())
            if name and not (known and (known.monster or character.monster)):
                break
        if known is None and len(self._sheets) >= MOST_CHARACTERS:
            raise InputError(f"A campaign can import at most {MOST_CHARACTERS:,} characters.")
        grown = known or replace(character, name=name, rolls=())
        for roll in character.rolls:
            grown = _with(grown, roll)
        self._count(known, grown)
        if grown != known:
            self._sheets[name.casefold()] = self.changed[name.casefold()] = grown
            self._monsters |= {grown.monster.casefold()} - {""}

    def _count(self, known: Character | None, grown: Character) -> None:
        report = self._report
        report.rolls += len(grown.rolls) - len(known.rolls if known else ())
        report.monsters += bool(grown.monster)
        report.added += known is None
        report.unchanged += grown == known
        report.updated += known is not None and grown != known


def _with(character: Character, roll: SavedRoll) -> Character:
    """A different roll with a name that is taken gets a number."""
    for number in count(1):
        named = replace(roll, name=f"{roll.name[: MOST_NAME - 5]} ({number})") if number > 1 else roll
        existing = character.saved(named.name)
        if existing is None or replace(existing, name=named.name) == named:
            break
    return character if existing else character.saving(named)
