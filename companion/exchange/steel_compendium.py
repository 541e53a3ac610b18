"""Reads Steel Compendium statblocks as characters."""

import re
from collections.abc import Iterator
from itertools import count
from typing import Annotated, Any

import msgspec

from companion.errors import InputError, quoted
from companion.storage.characters import Character
from companion.systems.games.power_roll import GAME
from companion.systems.games.power_roll.rule import TIERS
from companion.systems.games.power_roll.sheet import CHARACTERISTICS, adding
from companion.systems.moves import Move
from companion.words import MOST_NAME, tidy_name

_POWER_ROLL = re.compile(r"\W*?(?:power\s+roll|2d10)\s*([-+−–])\s*(\d{1,2})[\s*:.]*", re.IGNORECASE)


Score = Annotated[int, msgspec.Meta(ge=-99, le=99)]


class _Effect(msgspec.Struct):
    name: str | None = None
    roll: str | None = None
    tier1: str | int | None = None
    tier2: str | int | None = None
    tier3: str | int | None = None
    features: "list[_Feature] | None" = None


class _Feature(msgspec.Struct):
    name: str | None = None
    effects: list[_Effect] | None = None


class _Statblock(msgspec.Struct):
    name: str
    level: Score | None = None
    features: list[_Feature] | None = None
    might: Score | None = None
    agility: Score | None = None
    reason: Score | None = None
    intuition: Score | None = None
    presence: Score | None = None


def statblocks_in(document: object) -> list[Any] | None:
    """None if this is nothing from the bestiary."""
    if isinstance(document, dict):
        if "type" in document or _is_statblock(document):
            return [document]
        return listed if isinstance(listed := document.get("monsters"), list) else None
    return document if isinstance(document, list) and any(map(_is_statblock, document)) else None


def _is_statblock(block: object) -> bool:
    if not isinstance(block, dict):
        return False
    return str(block["type"]).strip().lower() == "statblock" if "type" in block else block.keys() >= {*CHARACTERISTICS}


def read_monster(block: Any, skipped: list[str]) -> Character | None:
    """Adds to ``skipped`` whatever is left out, and why."""
    if not _is_statblock(block):
        kind = f"its type, {quoted(block['type'])}," if isinstance(block, dict) and "type" in block else quoted(block)
        skipped.append(f"{kind} is not a statblock")
        return None
    try:
        # Not strict, so that a number saved as text is still a number.
        stats = msgspec.convert({key: _unsigned(value) for key, value in block.items()}, _Statblock, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"The statblock {quoted(block.get('name'))} is not laid out as expected: {error}.") from None
    name = tidy_name(stats.name, "A monster’s name")
    scores = {key: getattr(stats, key) for key in CHARACTERISTICS if getattr(stats, key) is not None}
    monster = Character(
        name=name,
        monster=name if stats.level is None else f"{name} (level {stats.level})",
        foe=True,
        at_table=False,
        stats={GAME.id: scores} if scores else {},
    )
    for title, effect in _effects(stats.features):
        texts = {
            tier.id: str(text)
            for tier, text in zip(TIERS, (effect.tier1, effect.tier2, effect.tier3), strict=True)
            if text
        }
        if found := _POWER_ROLL.fullmatch(effect.roll or ""):
            names = (title if number == 1 else f"{title} ({number})" for number in count(1))
            unused = next(each for each in names if not monster.move_named(each))
            bonus = int(found[2]) * (1 if found[1] == "+" else -1)
            setup = GAME.compact({"edition": "released", **adding(bonus)})
            monster = monster.with_move(Move(name=unused, system=GAME.id, setup=setup, effects=texts)).tidied()
        elif effect.roll:
            skipped.append(f"{name}, {title}: its roll, {quoted(effect.roll)}, is not “Power Roll + N”")
        elif texts:
            skipped.append(f"{name}, {title}: it has tiers but no roll of its own")
    return monster


def _unsigned(value: object) -> object:
    return value.strip().removeprefix("+").replace("−", "-") if isinstance(value, str) else value


def _effects(features: list[_Feature] | None) -> Iterator[tuple[str, _Effect]]:
    for feature in features or ():
        for effect in feature.effects or ():
            yield " ".join((feature.name or effect.name or "").split())[: MOST_NAME - 5] or "Power Roll", effect
            yield from _effects(effect.features)
