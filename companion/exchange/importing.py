"""Reads files of characters or monsters for a campaign. A broken file is named, and does not stop the rest."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path

from msgspec.structs import replace

from companion.errors import InputError
from companion.exchange.character_file import is_character_file, listed_setup, read_character_file, stored_move
from companion.exchange.steel_compendium import read_monster, statblocks_in
from companion.storage.characters import BySystem, Character
from companion.systems.moves import Move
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
    moves: int = 0
    monsters: int = 0
    skipped: list[str] = field(default_factory=list)
    broken: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        added = counted(self.added, "monster" if self.added and self.added == self.monsters else "character")
        return (
            f"{added} added, {self.updated} updated, {self.unchanged} already here; {counted(self.moves, 'new move')}."
        )


Arrival = tuple[Path, Character]


def read_paths(paths: Sequence[Path], arrivals: list[Arrival], report: Report) -> Iterator[float]:
    """Adds the characters in files and folders to ``arrivals``. Yields the share done so far."""
    files: list[Path] = []
    for path in paths:
        yield from _find(path, files, report)
    for done, file in enumerate(files):
        try:
            for share, character in _read(file, file in paths, report):
                yield (done + share) / len(files)
                arrivals += [(file, character)] if character else []
        except InputError as error:
            report.broken.append(f"{file}: {error}")
        if len(arrivals) > 2 * MOST_CHARACTERS:
            raise InputError(f"That is too many characters: a campaign can import {MOST_CHARACTERS:,}.")


def merge_arrivals(
    arrivals: Sequence[Arrival], present: Sequence[Character], house_rules: BySystem, report: Report
) -> list[Character]:
    """The characters to store: the new ones, and those who are ``present`` and have gained something."""
    merger = _Merger(present, house_rules, report)
    for file, character in arrivals:
        try:
            merger.merge(character)
        except InputError as error:
            report.broken.append(f"{file}: {character.name}: {error}")
    return list(merger.changed.values())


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

    def __init__(self, present: Sequence[Character], house_rules: BySystem, report: Report) -> None:
        self._house_rules = house_rules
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
        grown = known or replace(character, name=name, moves=())
        grown = replace(
            grown, stats=_gaining(grown.stats, character.stats), trackers=_gaining(grown.trackers, character.trackers)
        )
        for move in character.moves:
            grown = self._with_move(grown, move)
        grown = grown.tidied()
        self._count(known, grown)
        if grown != known:
            self._sheets[name.casefold()] = self.changed[name.casefold()] = grown
            self._monsters |= {grown.monster.casefold()} - {""}

    def _count(self, known: Character | None, grown: Character) -> None:
        report = self._report
        report.moves += len(grown.moves) - len(known.moves if known else ())
        report.monsters += bool(grown.monster)
        report.added += known is None
        report.unchanged += grown == known
        report.updated += known is not None and grown != known

    def _with_move(self, character: Character, move: Move) -> Character:
        """A different move with a name that is taken gets a number."""
        for number in count(1):
            name = f"{move.name[: MOST_NAME - 5]} ({number})" if number > 1 else move.name
            existing = character.move_named(name)
            if existing is None:
                break
            if self._same(character, existing, move):
                return character
        return character.with_move(replace(stored_move(move, character, self._house_rules), name=name))

    def _same(self, character: Character, existing: Move, new: Move) -> bool:
        """The same move may have been listed with the house rules that it follows, or without them."""
        if replace(existing, id=0, name=new.name, setup=new.setup) != new:
            return False
        listed = listed_setup(existing, character, self._house_rules)
        return any(listed == listed_setup(new, character, house_rules) for house_rules in ({}, self._house_rules))


def _gaining(known: BySystem, arriving: BySystem) -> BySystem:
    """The stats that are known, with those that they lack."""
    return {system: arriving.get(system, {}) | known.get(system, {}) for system in known | arriving}
