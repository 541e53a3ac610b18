"""Writes a hero's bonuses into a tier's text. Characteristics stay as letters, so that the move follows the sheet."""

import re
from collections.abc import Mapping

from msgspec import Struct

from companion.exchange.markup import without_markdown
from companion.games.power_roll.sheet import CHARACTERISTICS

_NAMES = "|".join(CHARACTERISTICS)
_STRENGTH = re.compile(r"\[(weak|average|avg|strong)\]", re.I)
_LEVEL = re.compile(r"equal to (?:(?P<added>\d{1,3}) \+ )?your level", re.I)
_SCORE = re.compile(rf"equal to (?P<prefix>twice |\d{{1,3}} \+ )?your (?P<name>{_NAMES}) score", re.I)
_DAMAGE_FIRST = re.compile(r"^(?P<type>\w+ )?damage equal to (?P<amount>\d+)$", re.I)
_DAMAGE_TWICE = re.compile(r"^(\d+) damage (\+ .* damage)$", re.I)
# A number that is not part of a die, a potency or forced movement.
_AMOUNT = re.compile(r"(?<![\w<])(?<!< )(?<![-−])(?<![-−] )(?<!push )(?<!pull )(?<!slide )\d{1,4}(?!\w)", re.I)
_EXTRA_DAMAGE = re.compile(r"(?P<amount>\d{1,4}) (?P<type>\w+ )?damage", re.I)
_AN_ENEMY_TAKES = re.compile(r"^an enemy takes ", re.I)
_FORCED_MOVEMENT = re.compile(r"\b(?P<way>push|pull|slide) (?P<squares>\d{1,3})\b", re.I)


class Bonuses(Struct, frozen=True):
    """A hero's numbers that go into a tier's text. ``forced_movement`` is added to a push, a pull or a slide."""

    damage: int
    level: int
    scores: Mapping[str, int]
    forced_movement: Mapping[str, int]


def tier_text(text: str, bonuses: Bonuses) -> str:
    """Return a tier's text with a hero's bonuses in it: with +2 damage, "3 + M damage" becomes "5 + M damage".

    As in Forge Steel, only a first clause that ends in "damage" takes the bonus to damage. In every clause, words such
    as "your level" become numbers, and forced movement takes its own bonus.
    """
    unbracketed = _STRENGTH.sub(r"\1", without_markdown(text))  # "M < [weak]" becomes "M < weak".
    first, *others = (clause.strip() for clause in unbracketed.split(";"))
    if first.casefold().endswith(("damage", "dmg")):
        extra_damage, others = _split_off_extra_damage(first, others)
        first = _AN_ENEMY_TAKES.sub("", first)
        first = _DAMAGE_TWICE.sub(r"\1 \2", first)  # "2 damage + M damage" becomes "2 + M damage".
        first = _with_damage(first, bonuses.damage + extra_damage)
    return "; ".join(_with_numbers(clause, bonuses) for clause in (first, *others) if clause)


def _split_off_extra_damage(first: str, others: list[str]) -> tuple[int, list[str]]:
    """Return the damage in the ``others`` that belongs with the ``first`` clause, and the clauses that are left.

    It belongs there if it has no type or the same type: "3 fire damage; 2 damage" is 5 fire damage.
    """
    extra_damage = 0
    remaining = []
    for clause in others:
        extra = _EXTRA_DAMAGE.fullmatch(clause)
        if extra is None:
            remaining.append(clause)
            continue
        extras_type = extra["type"] or ""  # With its space, as in "fire ".
        if first.endswith(f"{extras_type}damage"):
            extra_damage += int(extra["amount"])
        else:
            remaining.append(clause)
    return extra_damage, remaining


def _with_damage(clause: str, bonus: int) -> str:
    """Add a bonus to a clause's first amount. With +2, "3 damage" is "5 damage", and "M damage" is "2 + M damage"."""
    if not bonus:
        return clause
    found = _AMOUNT.search(clause)
    if not found:
        return f"{bonus} + {clause}"
    total = max(0, int(found.group()) + bonus)
    return f"{clause[: found.start()]}{total}{clause[found.end() :]}"


def _with_numbers(clause: str, bonuses: Bonuses) -> str:
    """Replace words such as "equal to your level" with numbers, and add to forced movement."""

    def level_as_number(found: re.Match[str]) -> str:
        added = int(found["added"] or 0)  # The 2 in "equal to 2 + your level".
        return f"equal to {added + bonuses.level}"

    def score_as_number(found: re.Match[str]) -> str:
        score = bonuses.scores[found["name"].casefold()]
        prefix = found["prefix"]  # Either "twice ", or a number to add, as in "2 + ".
        if not prefix:
            return f"equal to {score}"
        if prefix.casefold() == "twice ":
            return f"equal to {2 * score}"
        added = int(prefix.strip(" +"))
        return f"equal to {added + score}"

    def amount_before_damage(found: re.Match[str]) -> str:
        damage_type = (found["type"] or "").lower()  # With its space, as in "fire ".
        return f"{found['amount']} {damage_type}damage"

    def movement_with_bonus(found: re.Match[str]) -> str:
        squares = int(found["squares"]) + bonuses.forced_movement[found["way"].casefold()]
        return f"{found['way']} {squares}"

    clause = _LEVEL.sub(level_as_number, clause)
    clause = _SCORE.sub(score_as_number, clause)
    clause = _DAMAGE_FIRST.sub(amount_before_damage, clause)  # "Fire damage equal to 3" becomes "3 fire damage".
    clause = clause.replace("weakness equal to ", "weakness ")
    return _FORCED_MOVEMENT.sub(movement_with_bonus, clause)
