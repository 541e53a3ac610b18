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
    """``moved`` is added to each kind of forced movement."""

    damage: int
    level: int
    scores: Mapping[str, int]
    moved: Mapping[str, int]


def tier_text(text: str, bonuses: Bonuses) -> str:
    """As in Forge Steel, only a first clause that ends in "damage" takes the bonus to damage."""
    first, *others = (each.strip() for each in _STRENGTH.sub(r"\1", plain(text)).split(";"))
    if first.casefold().endswith(("damage", "dmg")):
        # Later damage of no type, or of the same, is part of the first.
        more = [m for other in others if (m := _MORE.fullmatch(other)) and first.endswith(f"{m[2] or ''}damage")]
        others = [other for other in others if other not in [m[0] for m in more]]
        first = _DAMAGE_TWICE.sub(r"\1 \2", _SOMEONE.sub("", first))
        first = _with_damage(first, bonuses.damage + sum(int(m[1]) for m in more))
    return "; ".join(_with_numbers(each, bonuses) for each in (first, *others) if each)


def _with_damage(clause: str, bonus: int) -> str:
    if not bonus:
        return clause
    changed, found = _AMOUNT.subn(lambda number: str(max(0, int(number[0]) + bonus)), clause, count=1)
    if found:
        return changed
    return f"{bonus} + {clause}"


def _with_numbers(clause: str, bonuses: Bonuses) -> str:
    def score(found: re.Match[str]) -> str:
        value, before = bonuses.scores[found[2].casefold()], (found[1] or "0").casefold()
        return f"equal to {2 * value if before == 'twice ' else int(before.strip(' +')) + value}"

    clause = _SCORE.sub(score, _LEVEL.sub(lambda found: f"equal to {int(found[1] or 0) + bonuses.level}", clause))
    clause = _DAMAGE_FIRST.sub(lambda found: f"{found[2]} {(found[1] or '').lower()}damage", clause)
    clause = clause.replace("weakness equal to ", "weakness ")
    return _MOVED.sub(lambda found: f"{found[1]} {int(found[2]) + bonuses.moved[found[1].casefold()]}", clause)
