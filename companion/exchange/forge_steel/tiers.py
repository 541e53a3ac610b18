"""Writes a hero's bonuses into a tier's text. Characteristics stay as letters, so that the move follows the sheet."""

import re
from collections.abc import Mapping

from msgspec import Struct

from companion.exchange.markup import plain
from companion.games.power_roll.sheet import CHARACTERISTICS

_NAMES = "|".join(CHARACTERISTICS)
_STRENGTH = re.compile(r"\[(weak|average|avg|strong)\]", re.I)
_LEVEL = re.compile(r"equal to (?:(\d{1,3}) \+ )?your level", re.I)
_SCORE = re.compile(rf"equal to (twice |\d{{1,3}} \+ )?your ({_NAMES}) score", re.I)
_DAMAGE_FIRST = re.compile(r"^(\w+ )?damage equal to (\d+)$", re.I)
_DAMAGE_TWICE = re.compile(r"^(\d+) damage (\+ .* damage)$", re.I)
_AMOUNT = re.compile(r"(?<![\w<])(?<!< )(?<!push )(?<!pull )(?<!slide )\d{1,4}(?!\w)", re.I)
_MORE = re.compile(r"(\d{1,4}) (\w+ )?damage", re.I)
_SOMEONE = re.compile(r"^an enemy takes ", re.I)
_MOVED = re.compile(r"\b(push|pull|slide) (\d{1,3})\b", re.I)


class Bonuses(Struct, frozen=True):
    """A hero's numbers that go into a tier's text. ``forced_movement`` is added to a push, a pull or a slide."""

    damage: int
    level: int
    scores: Mapping[str, int]
    forced_movement: Mapping[str, int]


def tier_text(text: str, bonuses: Bonuses) -> str:
    """Return a tier's text with a hero's bonuses in it.

    As in Forge Steel, only a first clause that ends in "damage" takes the bonus to damage.
    """
    first, *others = (clause.strip() for clause in _STRENGTH.sub(r"\1", plain(text)).split(";"))
    if first.casefold().endswith(("damage", "dmg")):
        bonus, separate = bonuses.damage, []
        for clause in others:
            more = _MORE.fullmatch(clause)
            # Later damage of no type, or of the same type, is part of the first.
            if more and first.endswith(f"{more[2] or ''}damage"):
                bonus += int(more[1])
            else:
                separate.append(clause)
        first = _with_damage(_DAMAGE_TWICE.sub(r"\1 \2", _SOMEONE.sub("", first)), bonus)
        others = separate
    return "; ".join(_with_numbers(clause, bonuses) for clause in (first, *others) if clause)


def _with_damage(clause: str, bonus: int) -> str:
    if not bonus:
        return clause
    changed, found = _AMOUNT.subn(lambda number: str(max(0, int(number[0]) + bonus)), clause, count=1)
    if found:
        return changed
    return f"{bonus} + {clause}"


def _with_numbers(clause: str, bonuses: Bonuses) -> str:
    """Replace words such as "equal to your level" with numbers, and add to forced movement."""

    def score(found: re.Match[str]) -> str:
        value, before = bonuses.scores[found[2].casefold()], (found[1] or "0").casefold()
        if before == "twice ":
            return f"equal to {2 * value}"
        return f"equal to {int(before.strip(' +')) + value}"

    clause = _SCORE.sub(score, _LEVEL.sub(lambda found: f"equal to {int(found[1] or 0) + bonuses.level}", clause))
    clause = _DAMAGE_FIRST.sub(lambda found: f"{found[2]} {(found[1] or '').lower()}damage", clause)
    clause = clause.replace("weakness equal to ", "weakness ")
    return _MOVED.sub(
        lambda found: f"{found[1]} {int(found[2]) + bonuses.forced_movement[found[1].casefold()]}", clause
    )
