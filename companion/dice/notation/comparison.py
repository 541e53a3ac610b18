"""Says how to write a bare comparison, such as "6d10<3", which could count dice or test the total."""

import re

from companion.dice.notation.offers import CanRoll, pools_in, suggestion_sentence, with_repeats_and_advantage
from companion.dice.notation.text import RollText

COMPARISON = r"[<>=≤≥]+"
_WITH_NUMBER = re.compile(rf"(?P<sign>{COMPARISON})\s*(?P<number>[-+]?[0-9]+)(?P<rest>.*)", re.DOTALL)
_OUR_SIGNS = {
    "<": "<",
    "<=": "<=",
    "=<": "<=",
    "≤": "<=",
    ">": ">",
    ">=": ">=",
    "=>": ">=",
    "≥": ">=",
    "=": "=",
    "==": "=",
}
_GENERAL_ADVICE = "To count dice, put cs between them and the comparison. A target tests for a total or more"


def advice_on_comparison(text: RollText, position: int, can_roll: CanRoll) -> str:
    """Return how to write the comparison that starts at ``position``, with no full stop at the end.

    The advice has a sentence for each meaning that is possible: counting dice, as in "6d10cs<3", and testing the total.
    """
    roll = text.expression[:position].strip()  # It lacks any "3x" or "adv", which the advice puts back.
    found = _WITH_NUMBER.match(text.expression, position)
    if found is None or found["sign"] not in _OUR_SIGNS:
        return _GENERAL_ADVICE
    sign = _OUR_SIGNS[found["sign"]]
    number = int(found["number"])
    after_number = found["rest"].rstrip()
    sentences = []
    if _is_one_pool(roll):  # In "5+d20>=15", cs would compare the die alone, and leave the 5 out.
        # Such as "Write 6d10cs>=7 to count dice". It is empty if no spelling can be rolled.
        sentences.append(suggestion_sentence(_ways_to_count(text, roll, sign, number, after_number), can_roll))
    without_comparison = with_repeats_and_advantage(roll, text)
    if not after_number and can_roll(without_comparison):
        sentences.append(
            f"To test the total, write {without_comparison} and {_advice_on_comparing_total(sign, number)}"
        )
    return ". ".join(filter(None, sentences)) or _GENERAL_ADVICE


def _ways_to_count(text: RollText, roll: str, sign: str, number: int, after_number: str) -> dict[str, str]:
    """Return each spelling that counts the dice which meet a comparison, such as "6d10cs>7", with what it is for."""
    counting = with_repeats_and_advantage(f"{roll}cs{sign}{number}{after_number}", text)
    purpose_by_spelling = {counting: "to count dice"}
    if sign in ("<", ">"):
        counting_equals_too = with_repeats_and_advantage(f"{roll}cs{sign}={number}{after_number}", text)
        purpose_by_spelling[counting_equals_too] = f"to count each {number} too, as in Roll20"
    return purpose_by_spelling


def _is_one_pool(roll: str) -> bool:
    """Return whether a roll is one set of dice with its rules, and nothing else."""
    pools = pools_in(roll)
    return len(pools) == 1 and pools[0].group() == roll


def _advice_on_comparing_total(sign: str, number: int) -> str:
    """Return advice on how to get the odds of a comparison with the total: for ">7", "set a target of 8".

    A target number always means "this total or more", so "<", "<=" and ">" are restated in those terms.
    """
    if sign == "=":
        return f"read the chance of {number}"
    if sign == ">=":
        return f"set a target of {number}"
    if sign == ">":
        return f"set a target of {number + 1}"
    # What is left is "<" or "<=", which is asked as failing to reach a target.
    highest_wanted = number
    if sign == "<":
        highest_wanted = number - 1
    return f"set a target of {highest_wanted + 1}: “failure” then means {highest_wanted} or less"
