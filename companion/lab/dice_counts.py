"""Finds and changes how many dice an expression throws, as in the 4 of "4d6kh3"."""

import re

MOST_VARIED = 100
_DICE = re.compile(r"(?<![\w\]])(?P<count>[0-9]*)(?P<die>d(?:[0-9]+|%|f\b))", re.IGNORECASE)
_MOST_KINDS = 3


def dice_in(expression: str) -> list[tuple[int, str]]:
    """Return the count and the die of an expression's first few groups: [(2, "d6"), (1, "d8")] for "2d6 + d8"."""
    found = list(_DICE.finditer(expression))[:_MOST_KINDS]
    return [(int(group["count"] or 1), group["die"]) for group in found]


def with_count(expression: str, place: int, count: str) -> str:
    """Return an expression with another ``count`` for its group of dice at this ``place``, where the first is 0."""
    group = list(_DICE.finditer(expression))[place]
    return expression[: group.start()] + count + expression[group.end("count") :]


def count_key(control_key: str, place: int) -> str:
    """Return the key of the variable for how many dice one group of a control's expression has."""
    return f"{control_key} count {place}"
