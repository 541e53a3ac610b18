"""What each outcome does, in the table's own words, and the damage that those words promise."""

import re
from collections.abc import Mapping
from fractions import Fraction

from companion.systems.odds import Odds

Effects = Mapping[str, str]
MOST_EFFECT = 1000

_FLAT = re.compile(r"\W*?(\d{1,6})(?:\s*(?:[;,](?!\d)|$)|\s*(?:[^\W\d]+,?\s+){0,6}?(?:damage|dmg)\b)", re.IGNORECASE)
_DAMAGE = re.compile(r"\b(?:damage|dmg)\b", re.IGNORECASE)


def promises_damage(effects: Effects) -> bool:
    return any(_FLAT.match(text) or _DAMAGE.search(text) for text in effects.values())


def expected_damage(odds: Odds, effects: Effects) -> Fraction | None:
    """None unless some text starts with a damage number, and no text speaks of damage in any other way."""
    damage = {}
    for outcome, text in effects.items():
        flat = _FLAT.match(text)
        if _DAMAGE.search(text, flat.end() if flat else 0):
            return None
        if flat:
            damage[outcome] = int(flat[1])
    weights = [damage[outcome.id] * weight for outcome, weight in odds.weights.items() if outcome.id in damage]
    return Fraction(sum(weights), odds.total) if weights else None
