"""Characters and their saved rolls."""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from companion.errors import InputError
from companion.storage.database import Database
from companion.systems.effects import MOST_EFFECT
from companion.words import tidy, tidy_name

GM_ID = 1
MOST_SAVED_ROLLS = 60
T = TypeVar("T")


class SavedRoll(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """``setup`` holds only what differs from the game's defaults. This is a stored format."""

    name: str
    system: str
    setup: dict[str, Any]
    effects: dict[str, str] = {}


class Character(msgspec.Struct, frozen=True, omit_defaults=True, kw_only=True):
    """A deleted character is only ``removed``: their history still points at them. This is a stored format."""

    id: int = 0
    name: str
    position: int = 0
    removed: bool = False
    rolls: tuple[SavedRoll, ...] = ()
    monster: str = ""  # The statblock that it was imported from: its name and level.
    seated: bool = True
    invited: bool = False  # Open to players' phones.
    characteristics: dict[str, int] = {}

    @property
    def playable(self) -> bool:
        return self.id != GM_ID and not self.monster

    def saved(self, name: str) -> SavedRoll | None:
        return next((roll for roll in self.rolls if roll.name.casefold() == name.casefold()), None)

    def saving(self, roll: SavedRoll, over: str = "") -> "Character":
        """With the roll added, or put in the place of the one called ``over``."""
        effects = {
            key: tidy(text, "An outcome’s text", MOST_EFFECT) for key, text in roll.effects.items() if text.strip()
        }
        roll, old = replace(roll, name=tidy_name(roll.name, "A roll’s name"), effects=effects), self.saved(over)
        if self.saved(roll.name) not in (None, old):
            raise InputError(f"{self.name} already has a roll called {roll.name}.")
        if old:
            return replace(self, rolls=tuple(roll if each is old else each for each in self.rolls))
        if len(self.rolls) >= MOST_SAVED_ROLLS:
            raise InputError(f"A character can have at most {MOST_SAVED_ROLLS} saved rolls.")
        return replace(self, rolls=(*self.rolls, roll))

    def forgetting(self, name: str) -> "Character":
        return replace(self, rolls=tuple(roll for roll in self.rolls if roll.name != name))


GM = Character(id=GM_ID, name="GM")
_SHEET = msgspec.json.Decoder(Character)


class Roster:
    """Each change returns the sheets as they were. Putting those back undoes it."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def everyone(self) -> list[Character]:
        """The removed too. The GM comes first."""
        sheets = [self._db.decode(_SHEET, sheet) for (sheet,) in self._db.run("SELECT sheet FROM characters")]
        return sorted(sheets, key=lambda each: (each.position, each.id))

    def present(self) -> list[Character]:
        return [each for each in self.everyone() if not each.removed]

    def identify(self, name: str) -> Character:
        """Whoever has or last had the name. A stranger gets a history, but is not added to the table."""
        name = tidy_name(name, "A character’s name")
        with self._db.writing():
            if known := self._by_name().get(name.casefold()):
                return known
            self.store([Character(name=name, removed=True)])
            return self._by_name()[name.casefold()]

    def add(self, name: str) -> list[Character]:
        name = tidy_name(name, "A character’s name")
        with self._db.writing():
            if (known := self._by_name().get(name.casefold())) and not known.removed:
                raise InputError(f"There is already a character called {known.name}.")
            return self.store([Character(name=name)])

    def store(self, characters: Iterable[Character]) -> list[Character]:
        """Those with no id yet go to the end of the row. One whose name has rolled before gets that history back."""
        with self._db.writing():
            known, everyone = self._by_name(), self.everyone()
            ids, places = count(max(each.id for each in everyone) + 1), count(everyone[-1].position + 1)

            def placed(new: Character) -> Character:
                namesake = known.get(new.name.casefold())
                same = namesake.id if namesake and namesake.monster == new.monster else 0
                return replace(new, id=same or next(ids), position=next(places))

            return self.put([each if each.id else placed(each) for each in characters])

    def reorder(self, order: Sequence[Character]) -> list[Character]:
        return self.put(replace(each, position=place) for place, each in enumerate(order, 1) if each.id != GM_ID)

    def put(self, characters: Iterable[Character]) -> list[Character]:
        with self._db.writing():
            sheets = {each.id: each for each in self.everyone()}
            after = [replace(each, name=tidy_name(each.name, "A character’s name")) for each in characters]
            before = [sheets.get(each.id) or replace(each, removed=True) for each in after]
            _check(sheets | {each.id: each for each in after})
            for character in after:
                sheet = msgspec.json.encode(character).decode()
                self._db.run("INSERT OR REPLACE INTO characters VALUES (?, ?)", (character.id, sheet))
            self._db.run("UPDATE campaign SET revision = revision + 1")
        return before

    def _by_name(self) -> dict[str, Character]:
        return {each.name.casefold(): each for each in sorted(self.everyone(), key=lambda each: not each.removed)}


def _check(sheets: dict[int, Character]) -> None:
    if sheets[GM_ID].removed or sheets[GM_ID].name != GM.name:
        raise InputError("The GM cannot be renamed or deleted.")
    present: dict[str, Character] = {}
    for character in sheets.values():
        if not character.removed and present.setdefault(character.name.casefold(), character) is not character:
            raise InputError(f"There is already a character called {character.name}.")


def moved(items: Sequence[T], item: T, by: int) -> list[T]:
    order = list(items)
    place = order.index(item)
    order.insert(max(0, place + by), order.pop(place))
    return order
