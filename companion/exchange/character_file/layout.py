"""What a character file holds, key by key."""

from typing import Annotated, Any

import msgspec

from companion.engine.counters import CounterRule, Spending
from companion.engine.moves import MAIN_ACTION, Action, Aim
from companion.engine.records import MOST_LISTED, ShortText
from companion.games.registry import GAMES
from companion.storage.characters import BySystem
from companion.words import MOST_NAME

FORMAT = "table-companion-characters"
VERSION = 3
# An export keeps within the limits of an import.
MOST_KB = 100_000
MOST_CHARACTERS = 5000  # Besides the GM.
# Version 1 had stats for this system alone, and kept a monster's under a separate key, ``characteristics``.
VERSION_1_SYSTEM = "power-roll"
_Words = Annotated[tuple[ShortText, ...], msgspec.Meta(max_length=MOST_LISTED)]


class ListedRoll(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A move as the file has it. ``damage`` is written for other programs, and is not read."""

    name: str
    system: str
    setup: dict[str, Any] | msgspec.UnsetType = msgspec.UNSET
    uses: _Words = ()
    keywords: _Words = ()
    effects: dict[str, str] = {}
    most_targets: Annotated[int, msgspec.Meta(ge=0, le=99)] = 0
    aimed_at: Aim = ""
    escapes: str = ""
    action: Action = MAIN_ACTION
    spends: Spending = {}
    cost: str = ""
    text: str = ""
    effect_choices: Annotated[dict[ShortText, dict[str, str]], msgspec.Meta(max_length=MOST_LISTED)] = {}
    imported: bool = False
    damage: dict[str, Any] = {}


class ListedAbility(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A move that has no roll. These are listed apart, because older programs take all of ``rolls`` for rolls."""

    name: str
    system: str
    keywords: _Words = ()
    action: Action = MAIN_ACTION
    spends: Spending = {}
    cost: str = ""
    text: str = ""
    imported: bool = False


class ListedSheet(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A character as the file has them.

    ``characteristics`` is where version 1 kept a monster's scores. It is still written, for older programs.
    """

    name: str
    rolls: tuple[ListedRoll, ...] | msgspec.UnsetType = msgspec.UNSET
    abilities: tuple[ListedAbility, ...] = ()
    foe: bool = False
    hidden: bool = False
    stats: BySystem = {}
    monster: Annotated[str, msgspec.Meta(max_length=2 * MOST_NAME)] = ""
    characteristics: dict[str, int] = {}
    hero: Annotated[str, msgspec.Meta(max_length=MOST_NAME)] = ""
    tags: _Words = ()
    traits: tuple[str, ...] = ()


def counter_rules(system: str) -> list[CounterRule]:
    """Return the counters that a built-in game declares for each creature, as opposed to a whole side."""
    if system not in GAMES:
        return []
    return [rule for rule in GAMES[system].counter_rules if rule.side is None]
