"""Makes moves and traits of a statblock's features."""

import re
from collections.abc import Iterator
from typing import Any

from companion.engine.moves import Move
from companion.errors import quoted
from companion.exchange.markup import most_targets, plain, sentences
from companion.exchange.steel_compendium.layout import Feature, FeatureEffect, PowerRoll, Statblock, words_of
from companion.games.power_roll import GAME
from companion.games.power_roll.rule import TIERS
from companion.games.power_roll.sheet import CHARACTERISTICS, values_adding
from companion.words import MOST_NAME, free_name

_POWER_ROLL = re.compile(r"\W*?(?:power\s+roll|2d10)\s*([-+−–])\s*(\d{1,2}|highest characteristic)[\s*:.]*", re.I)
_TEST = re.compile(rf"\b({'|'.join(CHARACTERISTICS)}) test\b|\btest using their (highest) characteristic", re.I)


def moves_and_traits(stats: Statblock, unread: list[str]) -> tuple[list[Move], list[str]]:
    """Return a feature that rolls is a move for each roll. Any other is a trait."""
    moves: dict[str, Move] = {}
    traits = []
    for feature in _features(stats.features):
        effects, before = _effects(feature), len(moves)
        for place, effect in enumerate(effects):
            title = plain(feature.name or effect.name or "").rstrip(":")[: MOST_NAME - 5] or "Power Roll"
            name = free_name(title, lambda name: name.casefold() in moves, bracketed=True)
            if roll := _roll(feature, effects[: place + 1], stats):
                moves[name.casefold()] = _move(name, feature, effects, effect, *roll)
            elif effect.roll:
                unread.append(f"{title}: its roll, {quoted(effect.roll)}, is not “Power Roll + N”")
            elif any(_tier_texts(effect)):
                unread.append(f"{title}: it has tiers but names no roll or test")
        if len(moves) == before:
            heading = f"{feature.name or 'Trait'}{f' ({cost})' if (cost := _cost(feature)) else ''}:"
            traits.append(sentences([heading, _text(feature, effects, None)]))
    return list(moves.values()), traits


def _features(features: list[Feature] | None) -> Iterator[Feature]:
    for feature in features or ():
        yield feature
        for effect in feature.effects or ():
            yield from _features(effect.features)


def _effects(feature: Feature) -> list[FeatureEffect]:
    roll = feature.power_roll or PowerRoll()
    newer = FeatureEffect(
        effect=feature.intro, roll=roll.formula, tier1=roll.tiers.low, tier2=roll.tiers.mid, tier3=roll.tiers.high
    )
    return feature.effects or [newer, FeatureEffect(effect=feature.body)]


def _tier_texts(effect: FeatureEffect) -> list[str]:
    return [plain(str(text or "")) for text in (effect.tier1, effect.tier2, effect.tier3)]


def _roll(feature: Feature, effects: list[FeatureEffect], stats: Statblock) -> tuple[dict[str, Any], list[str]] | None:
    """Return the setup of the last of these effects and the characteristics that it uses; None if it has no roll."""
    effect, tiered = effects[-1], any(_tier_texts(effects[-1]))
    found = _POWER_ROLL.fullmatch(plain(effect.roll or (feature.name if tiered else "") or ""))
    if found and found[2].isdecimal():
        return values_adding(int(found[2]) * (1 if found[1] == "+" else -1)), []
    if found:
        return {}, [key for key in CHARACTERISTICS if getattr(stats, key) is not None] or list(CHARACTERISTICS)
    for each in reversed(effects) if tiered and not effect.roll else ():
        # The tiers are for the test that was named last, in the sentence that leads into them.
        named = [said for sentence in plain(each.effect or "").split(". ") if (said := _TEST.findall(sentence))]
        if named:
            uses = [name.casefold() for name, _ in named[-1] if name]
            return {"resisted": True}, list(dict.fromkeys(uses or CHARACTERISTICS))
    return None


def _move(
    name: str,
    feature: Feature,
    effects: list[FeatureEffect],
    own: FeatureEffect,
    setup: dict[str, Any],
    uses: list[str],
) -> Move:
    return Move(
        name=name,
        system=GAME.id,
        setup=GAME.compact({"edition": "released", **setup}),
        uses=tuple(uses),
        keywords=tuple(word.lower() for word in words_of(feature.keywords)),
        effects={tier.id: text for tier, text in zip(TIERS, _tier_texts(own), strict=True) if text},
        most_targets=most_targets(feature.target or ""),
        cost=plain(str(own.cost or _cost(feature)))[:MOST_NAME],
        text=_text(feature, effects, own),
    )


def _cost(feature: Feature) -> str:
    villain = ""
    if "villain" in (feature.ability_type or "").casefold():
        villain = feature.ability_type
    return str(feature.cost or villain or "")


def _text(feature: Feature, effects: list[FeatureEffect], rolled: FeatureEffect | None) -> str:
    """Return all that a feature says, but for the tiers that are ``rolled``."""
    parts = [feature.usage, feature.distance, feature.target, feature.trigger and f"Trigger: {feature.trigger}"]
    for effect in effects:
        label = effect.name or effect.cost
        parts.append(f"{label}: {effect.effect}" if label and effect.effect else effect.effect)
        tiers = zip(TIERS, _tier_texts(effect), strict=True)
        parts += [f"{tier.label}: {text}" for tier, text in tiers if text and effect is not rolled]
    return sentences(parts)
