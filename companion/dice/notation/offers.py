"""Puts together the notation that a refusal offers in place of what was typed."""

import re
from collections.abc import Callable, Mapping

from companion.dice.notation.text import RollText, with_labels_masked

CanRoll = Callable[[str], bool]  # Whether some text can be rolled. Nothing is offered that cannot.
NO_EXPLANATION = ""  # For a spelling that is offered with no words after it, such as "to explode", on what it is for.

_DICE = r"(?<![^\W\d_])[0-9]*d\s*(?:[0-9]+|%|f)"
_ARGUMENT = r"\s*(?:[<>=≤≥]+\s*[-+]?)?[0-9]+"
_RULE = rf"(?:(?:!!?o?|r[or]?|c[sf])(?:{_ARGUMENT})?|(?:[kd][hl]?|min?)(?:\s*[0-9]+)?)"
# After a space, letters are a rule only if they do not start a word, as the "d" of "damage" does.
_POOL = re.compile(rf"{_DICE}(?:{_RULE}|\s+{_RULE}(?![^\W\d_]))*", re.IGNORECASE)


def suggestion_sentence(spellings: Mapping[str, str], can_roll: CanRoll) -> str:
    """Return a sentence that offers the spellings that can be rolled, or "" if none can.

    ``spellings`` maps each to its purpose, such as "to explode". An example is "Write 2d6! to explode".
    """
    offers = []
    for spelling, purpose in spellings.items():
        if can_roll(spelling):
            offers.append(f"{spelling.strip()} {purpose}".strip())
    if offers:
        return f"Write {', or '.join(offers)}"
    return ""


def with_repeats_and_advantage(expression: str, original: RollText) -> str:
    """Return an expression with the original's repeats and advantage put back: "d20+4" may become "3x d20+4 adv"."""
    roll = expression.strip()
    if original.times > 1:
        roll = f"{original.times}x {roll}"
    for advantage in original.advantages:
        if advantage.is_advantage:
            roll += " adv"
        else:
            roll += " dis"
    return roll


def pools_in(expression: str) -> list[re.Match[str]]:
    """Find each set of dice, along with its rules: "4d6kh3" and "d8!" in "4d6kh3+d8!+2"."""
    return list(_POOL.finditer(with_labels_masked(expression)))


def with_rule(expression: str, pool: re.Match[str], rule: str) -> str:
    """Return an expression with one more rule on one of its pools, or "" if the pool cannot take it.

    The rule goes last, because the order of two rules that keep or drop dice matters.
    """
    explodes_twice = rule.startswith("!") and "!" in pool[0]  # Two of those would spell "!!", which is another rule.
    if explodes_twice:
        return ""
    return expression[: pool.end()] + rule + expression[pool.end() :]
