"""Finds and changes how many dice an expression throws, as in the 4 of "4d6kh3"."""

import re

from msgspec import Struct

MOST_DICE_WHEN_VARIED = 100
# Labels and comments are matched too, so that dice which are only mentioned in them are passed over.
_LABEL_OR_COMMENT = r"\[[^\]]*\]|#.*"
# Dice start a word, or follow repeats such as "6x". Fate dice may have a rule joined on, as in "4dFkh3".
_START = r"(?:(?<![\w\]])|(?<=[0-9]x))"
_DIE = r"d(?:[0-9]+|%|f(?=\b|[kdrmc]))"
_DICE = re.compile(rf"{_LABEL_OR_COMMENT}|{_START}(?P<count>[0-9]{{0,6}})(?P<die>{_DIE})", re.IGNORECASE)


class DiceCount(Struct, frozen=True):
    """One number of dice in an expression, and where its digits ``start`` and ``end``."""

    key: str  # Of its variable. The same key in two setups means that they can be varied together.
    title: str
    count: int
    start: int
    end: int

    def expression_with_count(self, expression: str, count: str) -> str:
        """Return the expression with another count in this one's place."""
        return expression[: self.start] + count + expression[self.end :]


def dice_counts(control_key: str, expression: str) -> list[DiceCount]:
    """Return the numbers of dice in an expression that the Lab can vary.

    "4d6kh3" has one, the 4. "2d6 + 1d8 + 3d6" has the 2 and the 1, as only the first group of each size is offered.
    ``control_key`` names the control that holds the expression.
    """
    # The pattern also matches labels and comments, which have no "die".
    groups = [group for group in _DICE.finditer(expression) if group["die"]]
    counts: dict[str, DiceCount] = {}
    for group in groups:
        key = f"{control_key} count"
        title = "Number of dice"
        if len(groups) > 1:
            key += f" {group['die'].lower()}"
            title = f"Number of {group['die']}s"
        start, end = group.span("count")
        count = int(group["count"] or 1)  # "d6" is one die.
        counts.setdefault(key, DiceCount(key, title, count, start, end))
    return list(counts.values())
