"""The keys that are read from a statblock, in the older layout and the newer, unified one. Others are ignored."""

from typing import Annotated

import msgspec

from companion.engine.records import MOST_LISTED
from companion.exchange.markup import without_markdown
from companion.words import MOST_NAME

Characteristic = Annotated[int, msgspec.Meta(ge=-99, le=99)]
_Text = str | None
_Tier = str | int | None
_Words = list[str] | str | None


class FeatureEffect(msgspec.Struct):
    name: _Text = None
    cost: _Tier = None
    effect: _Text = None
    roll: _Text = None
    tier1: _Tier = None
    tier2: _Tier = None
    tier3: _Tier = None
    features: "list[Feature] | None" = None


class _Tiers(msgspec.Struct):
    low: _Tier = None
    mid: _Tier = None
    high: _Tier = None


class PowerRoll(msgspec.Struct):
    formula: _Text = None
    tiers: _Tiers = msgspec.field(default_factory=_Tiers)


class Feature(msgspec.Struct):
    """An ability or a trait. The newer layout's malice has ``intro``, ``power_roll`` and ``body``, not ``effects``."""

    name: _Text = None
    cost: _Tier = None
    ability_type: _Text = None
    keywords: _Words = None
    usage: _Text = None
    distance: _Text = None
    target: _Text = None
    trigger: _Text = None
    effects: list[FeatureEffect] | None = None
    intro: _Text = None
    power_roll: PowerRoll | None = None
    body: _Text = None


class _Stat(msgspec.Struct):
    """A named stat of a piece of terrain, such as the name "Immunity" with the value "fire 5"."""

    name: str = ""
    value: _Tier = None


class Statblock(msgspec.Struct):
    """A monster, a piece of terrain (such as a trap), or a list of malice features.

    A monster has a key for each of its numbers. Terrain lists its numbers in ``stats``, each with a name.
    """

    name: str
    level: Characteristic | None = None
    features: list[Feature] | None = None
    might: Characteristic | None = None
    agility: Characteristic | None = None
    reason: Characteristic | None = None
    intuition: Characteristic | None = None
    presence: Characteristic | None = None
    stamina: _Tier = None
    free_strike: _Tier = None
    immunities: _Words = None
    weaknesses: _Words = None
    stats: list[_Stat] | None = None
    roles: _Words = None
    organization: _Words = None
    role: _Words = None
    featureblock_type: _Words = None
    kind: _Words = None
    ancestry: _Words = None
    keywords: _Words = None
    size: _Tier = None
    speed: _Tier = None
    movement: _Words = None
    stability: _Tier = None
    with_captain: _Tier = None
    ev: _Tier = None


def listed_items(given: _Words) -> list[str]:
    """Return the items of a list, or of a text with commas, tidied: "Melee, **Strike**" gives Melee and Strike."""
    texts = given or []
    if isinstance(texts, str):
        texts = [texts]
    words = []
    for text in texts:
        for part in without_markdown(text).split(","):
            if word := part.strip(" -+"):  # A statblock writes a lone dash for "none".
                words.append(word[:MOST_NAME])
    return words[:MOST_LISTED]
