"""Reads what a whole fight needs from a statblock, besides what a roll does."""

import re
from collections.abc import Sequence
from typing import Any

from companion.engine.effects.grammar import read_effect
from companion.engine.moves import MAIN_ACTION
from companion.exchange.markup import without_markdown
from companion.exchange.steel_compendium.layout import Statblock
from companion.games.power_roll.controls import SYSTEM
from companion.games.power_roll.fight.vocabulary import VOCABULARY
from companion.storage.characters import Character

_SOLO_TURNS = 2
_MOST_LEVEL_OR_STABILITY = 99
# The "With captain" benefits that change a roll or the pool. Any other, such as more speed, is only shown.
_CAPTAINS_AMOUNTS = {
    "damage": re.compile(r"\+(\d{1,2}) damage bonus to strikes|strike damage \+(\d{1,2})", re.I),
    "bonus": re.compile(r"\+(\d{1,2}) bonus to strikes", re.I),
    "stamina": re.compile(r"\+(\d{1,3}) (?:bonus to )?stamina", re.I),
}
_CAPTAINS_EDGE = re.compile(r"(?P<double>double )?edge on strikes", re.I)


def fight_stats(statblock: Statblock, tags: Sequence[str]) -> dict[str, Any]:
    """Return a monster's level, stability, EV, turns, free strike's type and captain's benefit, where it has them.

    ``tags`` are the monster's keywords and role. One that is tagged "solo" takes two turns a round.
    """
    stats: dict[str, Any] = {}
    for key, given in (("level", statblock.level), ("stability", statblock.stability)):
        if not str(given).isdecimal():
            continue
        number = int(str(given)[:4])  # Cut short, because int() refuses a very long number.
        if number <= _MOST_LEVEL_OR_STABILITY:
            stats[key] = number
    if ev := re.match(r"[0-9]{1,4}\b", str(statblock.ev)):  # A minion's reads "3 for four minions".
        stats["ev"] = int(ev[0])
    if any(tag.casefold() == "solo" for tag in tags):
        stats["turns"] = _SOLO_TURNS
    if damage_type := _signature_damage_type(statblock):
        stats["free_strike_type"] = damage_type
    if benefit := _captains_benefit(without_markdown(str(statblock.with_captain or ""))):
        stats["with_captain"] = benefit
    return stats


def _captains_benefit(text: str) -> dict[str, int]:
    """Read a "With captain" line, such as "+2 damage bonus to strikes", into amounts."""
    benefit = {}
    if edge := _CAPTAINS_EDGE.search(text):
        benefit["edges"] = 1
        if edge["double"]:
            benefit["edges"] = 2
    for key, pattern in _CAPTAINS_AMOUNTS.items():
        if found := pattern.search(text):
            amount = next(filter(None, found.groups()))  # A pattern has a group for each wording, and one matched.
            benefit[key] = int(amount)
    return benefit


def _signature_damage_type(statblock: Statblock) -> str:
    """Return the type of the first damage that the signature ability deals at tier 3, such as "fire".

    The monster's free strike deals the same type. Returns "" if that damage has no type, or a choice of types.
    """
    for feature in statblock.features or ():
        if "signature" not in f"{feature.ability_type} {feature.cost}".casefold():
            continue
        for effect in feature.effects or ():
            tier_3_text = without_markdown(str(effect.tier3 or ""))
            damages = read_effect(tier_3_text, VOCABULARY).sure_damage
            if not damages:
                continue
            damage_types = damages[0].damage_types
            if len(damage_types) == 1 and damage_types[0] in VOCABULARY.damage_types:
                return damage_types[0]
            return ""
    return ""


def has_fight_stats(monster: Character) -> bool:
    """Return whether a monster was imported with all that a fight needs: its level, or a trap's actions."""
    if "level" in monster.stats_in(SYSTEM):
        return True
    # A trap has no level, so its moves must tell. Older imports read no actions, and left every move as a main action.
    return any(move.action != MAIN_ACTION for move in monster.moves)
