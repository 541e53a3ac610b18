"""Counters: named numbers on a creature or a side, in any game."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from msgspec import Meta, Struct

from companion.engine.controls import Need, Number, Stats, optional_number
from companion.engine.records import MOST_LISTED, ShortText

COUNTERS = "counters"  # The tracker that holds them, by name. One that is not in it is not being counted.
MOST_COUNTED = 999
# A counter's holder is a character, by their id, or one of these.
HEROES_SIDE = -1
FOES_SIDE = -2
THE_FIGHT = -3  # It holds no counters, only the round and whose turn it is.
SIDE_NAMES = {HEROES_SIDE: "The heroes", FOES_SIDE: "The foes", THE_FIGHT: "The fight"}


# What a move takes from each counter, as it is checked when it is typed or read from a file.
Spending = Annotated[dict[ShortText, Annotated[int, Meta(ge=0, le=MOST_COUNTED)]], Meta(max_length=MOST_LISTED)]


class CounterRule(Struct, frozen=True, kw_only=True):
    """A counter that a game declares. Each creature has its own, unless a ``side`` shares one."""

    name: str
    singular: str  # As in "1 re-roll".
    help: str
    side: int | None = None  # HEROES_SIDE or FOES_SIDE.
    short_name: str = ""  # For a side's button, where there is little room.
    needs: tuple[Need, ...] = ()  # A side's button is shown only if the house rules meet these.
    file_key: str = ""  # The stat that stands for it in a character file.
    always_offered: bool = True  # Without this, it has no field or button until someone counts it.
    seldom_used: bool = False  # It is kept out of the way, and off the player display.


class OverspentError(Exception):
    """More was spent than a counter held."""

    def __init__(self, counter: str) -> None:
        super().__init__(counter)
        self.counter = counter


def side_holder_id(foe: bool) -> int:
    """Return the number that stands in for a character's id, as the holder of the foes' or the heroes' counters."""
    if foe:
        return FOES_SIDE
    return HEROES_SIDE


def counters_in(stats: Stats) -> dict[str, int]:
    """Return a copy of the counters on a sheet, by name, such as {"Fury": 4}."""
    return dict(stats.get(COUNTERS, {}))


def counter_called(stats: Stats, name: str) -> str | None:
    """Return how a holder spells the counter that has this name in any letter case, or None if they have none."""
    for spelling in counters_in(stats):
        if spelling.casefold() == name.casefold():
            return spelling
    return None


def counter_control(name: str, help_text: str = "Leave it empty to stop counting.", least: int = 0) -> Number:
    """Return the control in which a counter is typed. Its key is the counter's name."""
    return optional_number(key=name, label=name, help_text=help_text, low=least, high=MOST_COUNTED)


def counter_words(rules: Sequence[CounterRule], counters: Mapping[str, int]) -> list[str]:
    """Describe each of a creature's counters, as in "2 re-rolls" or "Fury 4"."""
    singulars = {rule.name: rule.singular for rule in rules}
    words = []
    for name, count in counters.items():
        if name not in singulars:  # The game does not declare this counter, so its singular is unknown.
            words.append(f"{name} {count}")
        elif count == 1:
            words.append(f"1 {singulars[name]}")
        else:
            words.append(f"{count or 'no'} {name.lower()}")
    return words
