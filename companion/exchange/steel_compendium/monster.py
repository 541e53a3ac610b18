"""Makes a character of one statblock.

Besides monsters, the bestiary has "featureblocks", which are read as statblocks too: terrain, such as a trap, and lists
of malice features. A monster has a key for each of its numbers, but terrain has a list of named ``stats``.
"""

import re
from typing import Any

import msgspec
from msgspec.structs import replace

from companion.engine.adjusting import UNTYPED
from companion.engine.records import MOST_LISTED
from companion.errors import InputError, quoted
from companion.exchange.markup import as_plain_sentences, without_markdown
from companion.exchange.steel_compendium.features import moves_and_traits
from companion.exchange.steel_compendium.fight_stats import fight_stats
from companion.exchange.steel_compendium.layout import Statblock, listed_items
from companion.games.power_roll import GAME
from companion.games.power_roll.fight.creature import damage_type
from companion.games.power_roll.fight.vocabulary import DAMAGE_TYPES
from companion.games.power_roll.sheet import CHARACTERISTICS
from companion.storage.characters import MOST_TRAITS, Character
from companion.words import joined, tidy_name

_AMOUNT = re.compile(r"(?P<type>[^\W\d]{1,20})\s+(?P<amount>\d{1,4})")
_ALL_BUT = re.compile(r"(?P<amount>\d{1,4}) to all damage except (?P<exceptions>.*)")
_STAMINA_RANGE = range(1, 10_000)
_FREE_STRIKE_RANGE = range(1000)


def statblocks_in(document: object) -> list[Any] | None:
    """Return the statblocks in a JSON document, or None if it is not a bestiary file."""
    if isinstance(document, dict):
        # A block whose "type" is not a statblock is returned too, so that ``read_monster`` can say why it is skipped.
        # A block with no "type" can still be recognised as a statblock, by its characteristics.
        is_single_block = "type" in document or _kind(document) == "statblock"
        if is_single_block:
            return [document]
        if isinstance(listed := document.get("monsters"), list):
            return listed
        return None
    if isinstance(document, list) and any(_kind(entry) == "statblock" for entry in document):
        return document
    return None


def read_monster(block: Any, skipped: list[str]) -> Character | None:
    """Return the character for one block, or None. Adds to ``skipped`` whatever is left out, and why.

    A "featureblock" is not a monster, but terrain (such as a trap) or a list of Malice features. Terrain is imported
    only if it has a roll, and Malice features only if they give a move.
    """
    kind = _kind(block)
    if kind not in ("statblock", "featureblock"):
        skipped.append(_not_a_statblock_words(block))
        return None
    statblock = _checked_statblock(block)
    name = tidy_name(without_markdown(statblock.name), "A monster’s name")
    unread: list[str] = []
    tags = _tags(statblock)
    is_malice = kind == "featureblock" and any(tag.casefold() == "malice" for tag in tags)
    is_terrain = kind == "featureblock" and not is_malice
    moves, traits = moves_and_traits(statblock, unread)
    sheet = _sheet(statblock, unread)
    if not is_terrain:
        sheet |= fight_stats(statblock, tags)
    skipped += [f"{name}, {problem}" for problem in unread]
    if (is_terrain and all(move.no_roll for move in moves)) or (is_malice and not moves):
        skipped.append(f"{name} is not a statblock, and has no roll")
        return None
    if outline := _top_facts_text(statblock):
        traits.insert(0, outline)
    monster = Character(
        name=name,
        statblock_name_and_level=_name_with_level(name, statblock.level),
        foe=True,
        at_table=False,
        tags=tags,
        traits=tuple(traits[:MOST_TRAITS]),
        moves=tuple(moves),
    )
    if sheet:
        monster = replace(monster, stats={GAME.id: sheet})
    if is_malice:
        monster = replace(monster, lends_to_kind=_kind_of_monster(name))
    return monster.tidied()


def _name_with_level(name: str, level: int | None) -> str:
    """Return the text by which a later import recognises a statblock, such as "Orc (level 2)"."""
    if level is None:
        return name
    return f"{name} (level {level})"


def _kind_of_monster(list_name: str) -> str:
    """Return whom a list of Malice features is for: "Goblin" for "Goblin Malice", and "Ajax" for "Ajax's Malice"."""
    return re.sub(r"(?:['’]s)? Malice\b.*", "", list_name, flags=re.I) or list_name


def _not_a_statblock_words(block: object) -> str:
    """Return the reason for skipping a block. It quotes the block's type or its name, if either is text."""
    if isinstance(block, dict) and isinstance(block.get("type"), str):
        return f"its type, {quoted(block['type'])}, is not a statblock"
    return f"{_quoted_name(block)} is not a statblock"


def _quoted_name(block: object) -> str:
    """Return what a message calls a block: its name in quotes, if it has one."""
    if isinstance(block, dict) and isinstance(block.get("name"), str):
        return quoted(block["name"])
    return "an entry with no name"


def _checked_statblock(block: dict[str, Any]) -> Statblock:
    """Convert a block's JSON to a Statblock. Raises InputError if a key is missing or has the wrong kind of value."""
    fields = {key: _with_plain_sign(value) for key, value in block.items()}
    try:
        # Not strict, so that a number saved as text is still a number.
        return msgspec.convert(fields, Statblock, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"The statblock of {_quoted_name(block)} is not laid out as expected: {error}.") from None


def _kind(block: object) -> str:
    """Return a block's type, or "" if it has none. A block with every characteristic and no type is a statblock."""
    if not isinstance(block, dict):
        return ""
    if "type" in block:
        return str(block["type"]).strip().lower()
    if all(characteristic in block for characteristic in CHARACTERISTICS):
        return "statblock"
    return ""


def _with_plain_sign(value: object) -> object:
    """Rewrite text such as "+2" or "−1" so that it can be read as a number."""
    if isinstance(value, str) and re.fullmatch(r"\s*[+−-]?\d+\s*", value):
        return value.strip().removeprefix("+").replace("−", "-")
    return value


def _tags(statblock: Statblock) -> tuple[str, ...]:
    """Return the words to find a monster by: its roles word by word, and then its ancestry and keywords."""
    tags = []
    # Each layout and each type of block has its own key for the role, such as "Minion Harrier".
    for roles in (statblock.roles, statblock.organization, statblock.role, statblock.featureblock_type, statblock.kind):
        for phrase in listed_items(roles):
            tags += phrase.split()
    tags += listed_items(statblock.ancestry) + listed_items(statblock.keywords)
    return tuple(dict.fromkeys(tags))[:MOST_LISTED]


def _sheet(statblock: Statblock, unread: list[str]) -> dict[str, Any]:
    """Return a statblock's Power Roll stats. Adds to ``unread`` each immunity or weakness that has no amount."""
    sheet: dict[str, Any] = {}
    for characteristic in CHARACTERISTICS:
        if (score := getattr(statblock, characteristic)) is not None:
            sheet[characteristic] = score
    if (stamina := _number_within(statblock.stamina, _STAMINA_RANGE)) is not None:
        sheet["max_stamina"] = stamina
    if (free_strike := _number_within(statblock.free_strike, _FREE_STRIKE_RANGE)) is not None:
        sheet["free_strike"] = free_strike
    texts_by_key = {"immunities": _immunity_texts(statblock), "weaknesses": listed_items(statblock.weaknesses)}
    for key, texts in texts_by_key.items():
        if amounts := _amount_by_damage_type(key, texts, unread):
            sheet[key] = amounts
    return sheet


def _amount_by_damage_type(key: str, texts: list[str], unread: list[str]) -> dict[str, int]:
    """Read texts such as "fire 5" into amounts. One with no amount goes in ``unread``, under the stat's ``key``."""
    amounts: dict[str, int] = {}
    for text in texts:
        if found := _amounts(text.casefold()):
            amounts |= found
        else:
            unread.append(f"{key}: {quoted(text)} gives no amount")
    return amounts


def _immunity_texts(statblock: Statblock) -> list[str]:
    """Return a statblock's immunities as they are written, such as "fire 5".

    A monster has a key for them. Terrain, such as a trap, is a kind of statblock that lists its numbers as named stats
    instead, and one of those may be called "Immunity".
    """
    texts = listed_items(statblock.immunities)
    for named_stat in statblock.stats or ():
        if named_stat.name.casefold() == "immunity":
            texts.append(str(named_stat.value))
    return texts


def _number_within(given: str | int | None, allowed: range) -> int | None:
    """Return a stat as a number, or None if it is not a plain number in the ``allowed`` range."""
    text = str(given)
    if re.fullmatch("[0-9]{1,4}", text) and int(text) in allowed:
        return int(text)
    return None


def _amounts(text: str) -> dict[str, int]:
    """Read an immunity or a weakness, such as "fire 5", into amounts by type of damage."""
    if found := _AMOUNT.fullmatch(text):
        return {damage_type(found["type"]): int(found["amount"])}
    if found := _ALL_BUT.fullmatch(text):  # As in "20 to all damage except fire".
        types_covered = [kind for kind in (*DAMAGE_TYPES, UNTYPED) if kind not in found["exceptions"]]
        return dict.fromkeys(types_covered, int(found["amount"]))
    return {}


def _top_facts_text(statblock: Statblock) -> str:
    """Return the facts at the top of a statblock (Stamina, size, speed and so on) as one line of text."""
    ways_of_moving = ", ".join(listed_items(statblock.movement)).lower()  # Such as "fly, hover".
    facts: dict[str, str | int | None] = {
        "Stamina": statblock.stamina,
        "Size": statblock.size,
        "Speed": joined(" ", str(statblock.speed or ""), ways_of_moving),
        "Stability": statblock.stability,
        "Immunity": ", ".join(listed_items(statblock.immunities)),
        "Weakness": ", ".join(listed_items(statblock.weaknesses)),
        "With captain": statblock.with_captain,
    }
    # Terrain, such as a trap, is a kind of statblock that lists its numbers as named stats instead of the keys above.
    for named_stat in statblock.stats or ():
        facts[named_stat.name] = named_stat.value
    return as_plain_sentences(f"{name}: {value}" for name, value in facts.items() if value not in (None, "", "-"))
