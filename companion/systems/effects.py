"""What each outcome does, in the table's own words, and the damage that those words promise."""

import re
from collections.abc import Mapping
from fractions import Fraction

from companion.systems.odds import Odds

Effects = Mapping[str, str]
MOST_EFFECT = 1000

_FLAT = re.compile(r"\W*?(\d{1,6})(?:\s*(?:[;,](?!\d)|$)|\s*(?:[^\W\d]+,?\s+){0,6}?(?:damage|dmg)\b)", re.IGNORECASE)
_NOT_FLAT = re.compile(r"\W*\d[^;]*\b(?:damage|dmg)\b", re.IGNORECASE)


def expected_damage(odds: Odds, effects: Effects) -> Fraction | None:
    """None unless some text starts with a damage number and none starts with a sum, as "3 + M damage" does."""
    damage = {}
    for outcome, text in effects.items():
        if flat := _FLAT.match(text):
            damage[outcome] = int(flat[1])
        elif _NOT_FLAT.match(text):
            return None
    weights = [damage[outcome.id] * weight for outcome, weight in odds.weights.items() if outcome.id in damage]
    return Fraction(sum(weights), odds.total) if weights else None
