"""Refuses, by name, what other rollers have and we lack, and says what to write instead."""

import re

from companion.dice.notation.text import DICE, NotationError, RollText, with_labels_masked

_AFTER_DICE_OR_RULE = r"(?:(?<=[0-9%!])|(?<=df|[kd][hl]|!o))"
_NOT_IN_A_WORD = r"(?:(?<![^\W\d_])|(?<=df|[kd][hl]|!o))"
_SORTING = re.compile(rf"{_AFTER_DICE_OR_RULE}s[ad]?(?=[kd][hl]?[0-9]|[kd][hl]|[\W\d]|$)", re.IGNORECASE)
_PENETRATING = re.compile(r"!!?p(?![^\W\d_]{3})", re.IGNORECASE)
_FUDGE_VARIANT = re.compile(r"(?<=df)\.[12](?![0-9])", re.IGNORECASE)
_CAP = re.compile(rf"{_NOT_IN_A_WORD}max?(?P<number>[0-9]+)", re.IGNORECASE)
# With no number or dice after it, "round (first)" is a harmless comment.
_FUNCTION = re.compile(rf"(?<![^\W\d_])(?P<name>floor|ceil|round|abs)\s*\((?=.*(?:[0-9]|{DICE}))", re.IGNORECASE)

_ADVICE_BY_FUDGE_VARIANT = {
    ".1": "Count a six as +1 and a one as -1, as in 4d6cs6cf1 for 4dF.1",
    ".2": "That is the usual Fudge die, so leave out the .2, as in 4dF for 4dF.2",
}
_ADVICE_BY_FUNCTION = {
    "floor": "Each division already rounds down, as in d6/2 for floor(d6/2)",
    "ceil": "Add one less than the divisor before dividing, as in (d6+2)/3 for ceil(d6/3)",
    "round": "Add half the divisor before dividing, as in (d6+2)/4 for round(d6/4)",
    "abs": "A homebrew’s formulas have it",
}


def refuse_unsupported(text: RollText) -> None:
    """Raise NotationError if a roll has another tool's rule or function that we do not have."""
    roll = with_labels_masked(text.typed)
    if found := _FUNCTION.search(roll):
        name = found["name"].lower()
        raise NotationError(found.start(), f"{name}() is not supported. {_ADVICE_BY_FUNCTION[name]}.")
    if found := _FUDGE_VARIANT.search(roll):
        raise NotationError(found.start(), f"dF{found[0]} is not supported. {_ADVICE_BY_FUDGE_VARIANT[found[0]]}.")
    if found := _CAP.search(roll):
        advice = f"Cap each die by itself, as in min(d6, {found['number']}) for d6{found[0]}"
        raise NotationError(found.start(), f"a cap on each die ({found[0]}) is not supported. {advice}.")
    # The two rules below are looked for only in the expression. In the words after it, they could be a mere comment.
    expression = with_labels_masked(text.expression)
    if found := _PENETRATING.search(expression):
        advice = "The nearest is !, which takes nothing off the dice that it adds"
        raise NotationError(found.start(), f"penetrating dice ({found[0]}) are not supported. {advice}.")
    if found := _SORTING.search(expression):
        raise NotationError(found.start(), f"sorting is not supported, and changes no total. Leave out the {found[0]}.")
