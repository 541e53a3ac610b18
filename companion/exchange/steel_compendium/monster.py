"""Makes a character of one statblock."""

import re
from typing import Any

import msgspec

from companion.engine.records import MOST_LISTED
from companion.errors import InputError, quoted
from companion.exchange.markup import plain, sentences
from companion.exchange.steel_compendium.features import moves_and_traits
from companion.exchange.steel_compendium.layout import Statblock, words_of
from companion.games.power_roll import GAME
from companion.games.power_roll.fight.creature import UNTYPED, damage_type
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
        if "type" in document or _kind(document) == "statblock":
            return [document]
        if isinstance(listed := document.get("monsters"), list):
            return listed
        return None
    if isinstance(document, list) and any(_kind(entry) == "statblock" for entry in document):
        return document
    return None


def read_monster(block: Any, skipped: list[str]) -> Character | None:
    """Return the character for one block, or None. Adds to ``skipped`` whatever is left out, and why.

    Terrain and malice, whose type is "featureblock", are imported only if they have a roll.
    """
    kind = _kind(block)
    if kind not in ("statblock", "featureblock"):
        if isinstance(block, dict) and "type" in block:
            what = f"its type, {quoted(block['type'])},"
        else:
            what = quoted(block)
        skipped.append(f"{what} is not a statblock")
        return None
    fields = {key: _with_plain_sign(value) for key, value in block.items()}
    try:
        # Not strict, so that a number saved as text is still a number.
        stats = msgspec.convert(fields, Statblock, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"The statblock {quoted(block.get('name'))} is not laid out as expected: {error}.") from None
    name = tidy_name(plain(stats.name), "A monster’s name")
    unread: list[str] = []
    moves, traits = moves_and_traits(stats, unread)
    sheet = _sheet(stats, unread)
    skipped += [f"{name}, {problem}" for problem in unread]
    if kind == "featureblock" and not moves:
        skipped.append(f"{name} is not a statblock, and has no roll")
        return None
    name_and_level = name
    if stats.level is not None:
        name_and_level += f" (level {stats.level})"
    sheets = {}
    if sheet:
        sheets[GAME.id] = sheet
    return Character(
        name=name,
        monster=name_and_level,
        foe=True,
        at_table=False,
        stats=sheets,
        tags=_tags(stats),
        traits=tuple(filter(None, [_outline(stats), *traits]))[:MOST_TRAITS],
        moves=tuple(moves),
    ).tidied()


def _kind(block: object) -> str:
    """Return a block's type, or "" if it has none. A block with every characteristic and no type is a statblock."""
    if not isinstance(block, dict):
        return ""
    if "type" in block:
        return str(block["type"]).strip().lower()
    if block.keys() >= {*CHARACTERISTICS}:
        return "statblock"
    return ""


def _with_plain_sign(value: object) -> object:
    """Rewrite text such as "+2" or "−1" so that it can be read as a number."""
    if isinstance(value, str):
        return value.strip().removeprefix("+").replace("−", "-")
    return value


def _tags(stats: Statblock) -> tuple[str, ...]:
    """Return the words to find a monster by: its roles word by word, and then its ancestry and keywords."""
    tags = []
    for kind in (stats.roles, stats.organization, stats.role, stats.featureblock_type, stats.kind):
        for phrase in words_of(kind):
            tags += phrase.split()
    tags += words_of(stats.ancestry) + words_of(stats.keywords)
    return tuple(dict.fromkeys(tags))[:MOST_LISTED]


def _sheet(stats: Statblock, unread: list[str]) -> dict[str, Any]:
    """Return a statblock's Power Roll stats. Adds to ``unread`` each immunity or weakness that has no amount."""
    sheet: dict[str, Any] = {key: getattr(stats, key) for key in CHARACTERISTICS if getattr(stats, key) is not None}
    if (stamina := _number_within(stats.stamina, _STAMINA_RANGE)) is not None:
        sheet["max_stamina"] = stamina
    if (free_strike := _number_within(stats.free_strike, _FREE_STRIKE_RANGE)) is not None:
        sheet["free_strike"] = free_strike
    terrain_immunities = [str(stat.value) for stat in stats.stats or () if stat.name.casefold() == "immunity"]
    for key, texts in (
        ("immunities", words_of(stats.immunities) + terrain_immunities),
        ("weaknesses", words_of(stats.weaknesses)),
    ):
        amounts: dict[str, int] = {}
        for text in texts:
            if found := _amounts(text.casefold()):
                amounts |= found
            else:
                unread.append(f"{key}: {quoted(text)} gives no amount")
        if amounts:
            sheet[key] = amounts
    return sheet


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
        return {kind: int(found["amount"]) for kind in (*DAMAGE_TYPES, UNTYPED) if kind not in found["exceptions"]}
    return {}


def _outline(stats: Statblock) -> str:
    """Return the facts at the top of a statblock (Stamina, size, speed and so on) as one line of text."""
    facts = {
        "Stamina": stats.stamina,
        "Size": stats.size,
        "Speed": joined(" ", str(stats.speed or ""), ", ".join(words_of(stats.movement)).lower()),
        "Stability": stats.stability,
        "Immunity": ", ".join(words_of(stats.immunities)),
        "Weakness": ", ".join(words_of(stats.weaknesses)),
        "With captain": stats.with_captain,
    } | {stat.name: stat.value for stat in stats.stats or ()}
    return sentences(f"{name}: {value}" for name, value in facts.items() if value not in (None, "", "-"))
