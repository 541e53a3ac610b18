"""Makes moves and traits of a statblock's features."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from companion.engine.moves import Action, Move
from companion.errors import quoted
from companion.exchange.markup import action_of, aimed_at, as_plain_sentences, most_targets, without_markdown
from companion.exchange.steel_compendium.layout import Feature, FeatureEffect, PowerRoll, Statblock, listed_items
from companion.games.power_roll import GAME
from companion.games.power_roll.counters import MALICE
from companion.games.power_roll.rule import TIERS
from companion.games.power_roll.sheet import CHARACTERISTICS, values_for_score
from companion.words import MOST_NAME, free_name

_ROOM_FOR_NUMBER = len(" (99)")  # A move whose name is taken gets a number.
# As in "Power Roll + 2", "2d10 − 1" or "Power Roll + highest characteristic".
_POWER_ROLL = re.compile(r"\W*?(?:power\s+roll|2d10)\s*([-+−–])\s*(\d{1,2}|highest characteristic)[\s*:.]*", re.I)
# As in "makes a Might test" or "makes a test using their highest characteristic".
_TEST = re.compile(rf"\b({'|'.join(CHARACTERISTICS)}) test\b|\btest using their (highest) characteristic", re.I)


class _Roll(NamedTuple):
    """How a move is rolled. ``uses`` lists the characteristics of which it adds the best."""

    setup: dict[str, Any]
    uses: list[str]


def moves_and_traits(statblock: Statblock, unread: list[str]) -> tuple[list[Move], list[str]]:
    """Return a statblock's moves, and its traits as text.

    Each roll is a move, and after those comes each ability that has no roll. Adds to ``unread`` each roll that could
    not be read.
    """
    moves_by_name: dict[str, Move] = {}
    traits = []
    for feature in _with_nested_features(statblock.features):
        problems_before = len(unread)
        new_moves = _rolled_moves(feature, statblock, unread)
        has_unread_roll = len(unread) > problems_before
        if not new_moves and _is_ability(feature) and not has_unread_roll:
            new_moves = [_move_without_roll(feature)]
        if not new_moves:  # A feature that gives no move is kept as text, even an ability whose roll could not be read.
            traits.append(_trait(feature, _effects(feature)))
        for move in new_moves:
            unique_name = free_name(move.name, lambda name: name.casefold() in moves_by_name, bracketed=True)
            moves_by_name[unique_name.casefold()] = replace(move, name=unique_name)
    return sorted(moves_by_name.values(), key=lambda move: move.no_roll), traits


def _rolled_moves(feature: Feature, statblock: Statblock, unread: list[str]) -> list[Move]:
    """Return a move for each roll in a feature, and add to ``unread`` each roll that could not be read.

    The feature is paid for with its first roll. A later one is free, unless it has a cost of its own.
    """
    effects = _effects(feature)
    moves: list[Move] = []
    for place, effect in enumerate(effects):
        title = _title(feature, effect)
        effects_so_far = effects[: place + 1]  # An earlier effect may name the test that this one's tiers belong to.
        if roll := _roll_of_last_effect(feature, effects_so_far, statblock):
            move = _move(title, feature, effects, effect, roll.setup, roll.uses)
            is_later_roll = bool(moves)
            if is_later_roll and not effect.cost:
                move = replace(move, spends={}, cost="")
            moves.append(move)
        elif effect.roll:
            unread.append(f"{title}: its roll, {quoted(effect.roll)}, is not “Power Roll + N”")
        elif any(_tier_texts(effect)):
            unread.append(f"{title}: it has tiers but names no roll or test")
    return moves


def _is_ability(feature: Feature) -> bool:
    """Return whether a feature is an ability, which takes an action or has a cost, rather than a passive trait."""
    name = (feature.name or "").casefold()
    if name.endswith("malice features"):  # It only points to another list.
        return False
    takes_an_action = bool(listed_items(feature.usage))
    has_a_cost = bool(_cost(feature))
    return takes_an_action or has_a_cost


def _move_without_roll(feature: Feature) -> Move:
    """Build the move for an ability that rolls no dice. It has only its action, its cost and its description."""
    cost = without_markdown(_cost(feature))[:MOST_NAME]
    return Move(
        name=_title(feature, FeatureEffect(name="Ability")),  # It is called "Ability" if the feature has no name.
        system=GAME.id,
        no_roll=True,
        keywords=tuple(word.lower() for word in listed_items(feature.keywords)),
        action=_action(feature),
        spends=_spends(cost),
        cost=cost,
        text=_text(feature, _effects(feature), rolled=None),
    )


def _action(feature: Feature) -> Action:
    """Return the part of a turn that a feature takes."""
    if "villain" in _cost(feature).casefold():  # A villain action says so in the place of its cost.
        return "villain"
    has_cost_but_no_action = feature.cost and not feature.usage  # As a Malice feature may.
    if has_cost_but_no_action:
        return "none"
    return action_of(feature.usage or "")


def _spends(cost: str) -> dict[str, int]:
    """Return the counters that a cost spends: "3 Malice" and "3+ Malice" both give ``{"Malice": 3}``.

    A cost that varies, such as "1 Malice per minion", gives none, and is left for the GM to pay.
    """
    if found := re.fullmatch(r"([0-9]{1,3})\+? Malice", cost, re.I):
        return {MALICE.name: int(found[1])}
    return {}


def _title(feature: Feature, effect: FeatureEffect) -> str:
    """Return the name for the move that an effect gives, with room for a suffix such as " (2)" if the name is taken."""
    title = without_markdown(feature.name or effect.name or "").rstrip(":")
    return title[: MOST_NAME - _ROOM_FOR_NUMBER] or "Power Roll"


def _trait(feature: Feature, effects: list[FeatureEffect]) -> str:
    """Return a feature that has no roll as text: its name, any cost, and its description."""
    heading = feature.name or "Trait"
    if cost := _cost(feature):
        heading += f" ({cost})"
    return as_plain_sentences([f"{heading}:", _text(feature, effects, rolled=None)])


def _with_nested_features(features: list[Feature] | None) -> Iterator[Feature]:
    """Yield each feature, followed by any that are nested in its effects."""
    for feature in features or ():
        yield feature
        for effect in feature.effects or ():
            yield from _with_nested_features(effect.features)


def _effects(feature: Feature) -> list[FeatureEffect]:
    """Return a feature's effects, which are its paragraphs and its rolls.

    Malice features in the bestiary's newer layout have no such list, so one is made from their intro, roll and body.
    """
    if feature.effects:
        return feature.effects
    roll = feature.power_roll or PowerRoll()
    intro_and_roll = FeatureEffect(
        effect=feature.intro, roll=roll.formula, tier1=roll.tiers.low, tier2=roll.tiers.mid, tier3=roll.tiers.high
    )
    return [intro_and_roll, FeatureEffect(effect=feature.body)]


def _tier_texts(effect: FeatureEffect) -> list[str]:
    """Return the plain text of an effect's tiers 1, 2 and 3, with "" for any that it lacks."""
    return [without_markdown(str(text or "")) for text in (effect.tier1, effect.tier2, effect.tier3)]


def _roll_of_last_effect(feature: Feature, effects: list[FeatureEffect], statblock: Statblock) -> _Roll | None:
    """Return the roll of the last of ``effects``, as its setup and the characteristics that it uses; or None.

    The feature's earlier effects are given too, as one may name the roll: "each target makes a Might test".
    If the roll adds "the highest characteristic", it uses every one that the ``statblock`` has.
    """
    effect = effects[-1]
    has_tiers_but_no_roll = any(_tier_texts(effect)) and not effect.roll
    roll_text = effect.roll
    if has_tiers_but_no_roll:
        roll_text = feature.name  # The roll may be written as the feature's name, such as "Power Roll + 2".
    if found := _POWER_ROLL.fullmatch(without_markdown(roll_text or "")):
        sign, amount = found.groups()
        return _roll_adding(sign, amount, statblock)
    if has_tiers_but_no_roll and (uses := _characteristics_tested(effects)):
        return _Roll(setup={"resisted": True}, uses=uses)  # The targets roll a test, and the monster rolls nothing.
    return None


def _roll_adding(sign: str, amount: str, statblock: Statblock) -> _Roll:
    """Return the roll for words such as "Power Roll + 2". The ``amount`` is digits, or "highest characteristic"."""
    adds_highest_characteristic = not amount.isdecimal()
    if adds_highest_characteristic:
        in_statblock = [key for key in CHARACTERISTICS if getattr(statblock, key) is not None]
        return _Roll(setup={}, uses=in_statblock or list(CHARACTERISTICS))  # A move adds the highest that it uses.
    bonus = int(amount)
    if sign != "+":
        bonus = -bonus
    return _Roll(setup=values_for_score(bonus), uses=[])


def _characteristics_tested(effects: list[FeatureEffect]) -> list[str]:
    """Return the characteristics of the test that the targets make: Might for "each target makes a Might test".

    If several sentences name a test, the last one counts, as it leads into the tiers. Empty if none does.
    """
    for effect in reversed(effects):
        for sentence in reversed(without_markdown(effect.effect or "").split(". ")):
            if tests := _TEST.findall(sentence):  # Each is a pair such as ("Might", ""), or else ("", "highest").
                characteristics = [name.casefold() for name, _highest in tests if name]
                if not characteristics:  # The test uses the highest characteristic, which may be any of them.
                    return list(CHARACTERISTICS)
                return list(dict.fromkeys(characteristics))
    return []


def _move(
    name: str,
    feature: Feature,
    effects: list[FeatureEffect],
    rolled: FeatureEffect,
    setup: dict[str, Any],
    uses: list[str],
) -> Move:
    """Build the move for ``rolled``, which is the one of a feature's ``effects`` that has a power roll.

    The roll adds the highest of the characteristics in ``uses``. The move follows the released Draw Steel rules.
    """
    cost = without_markdown(str(rolled.cost or _cost(feature)))[:MOST_NAME]
    return Move(
        name=name,
        system=GAME.id,
        setup=GAME.non_default_values({"edition": "released", **setup}),
        stats_to_add=tuple(uses),
        keywords=tuple(word.lower() for word in listed_items(feature.keywords)),
        outcome_texts={tier.id: text for tier, text in zip(TIERS, _tier_texts(rolled), strict=True) if text},
        most_targets=most_targets(feature.target or ""),
        aimed_at=aimed_at(feature.target or "", _tier_texts(rolled)),
        action=_action(feature),
        spends=_spends(cost),
        cost=cost,
        text=_text(feature, effects, rolled),
    )


def _cost(feature: Feature) -> str:
    """Return a feature's cost. A villain action has none, so its type is shown in that place."""
    if feature.cost:
        return str(feature.cost)
    if feature.ability_type and "villain" in feature.ability_type.casefold():
        return feature.ability_type
    return ""


def _text(feature: Feature, effects: list[FeatureEffect], rolled: FeatureEffect | None) -> str:
    """Return a feature's description. The tiers of the ``rolled`` effect are left out, as the move holds them."""
    parts = [feature.usage, feature.distance, feature.target]
    if feature.trigger:
        parts.append(f"Trigger: {feature.trigger}")
    for effect in effects:
        label = effect.name or effect.cost
        if label and effect.effect:
            parts.append(f"{label}: {effect.effect}")
        else:
            parts.append(effect.effect)
        if effect is not rolled:
            tiers = zip(TIERS, _tier_texts(effect), strict=True)
            parts += [f"{tier.label}: {text}" for tier, text in tiers if text]
    return as_plain_sentences(parts)
