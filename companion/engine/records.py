"""The kinds of stat that are lists or tables."""

import re
from collections.abc import Mapping
from typing import Annotated, Any

from msgspec import Meta, ValidationError, convert

from companion.engine.controls import Control
from companion.words import MOST_NAME, tidy

MOST_LISTED = 100
ShortText = Annotated[str, Meta(min_length=1, max_length=MOST_NAME)]


class Record(Control, frozen=True, kw_only=True):
    """A stat that is a list or a table. ``shape`` is its type, and ``example`` shows it as JSON."""

    shape: Any
    example: str
    default: None = None

    @property
    def allowed(self) -> str:
        return f"laid out like {self.example}"

    def accepts(self, value: object) -> bool:
        try:
            convert(value, self.shape)
        except ValidationError:
            return False
        return True


class Words(Record, frozen=True, kw_only=True):
    """A stat that is a list of names, typed with commas between them."""

    shape: Any = Annotated[list[ShortText], Meta(max_length=MOST_LISTED)]

    def parse(self, text: str) -> object:
        """Read text such as "undead, minion" as a list of names. Semicolons separate them too."""
        names = [tidy(part, "A name", MOST_NAME) for part in re.split("[,;]", text)]
        return [name for name in names if name]


class Amounts(Record, frozen=True, kw_only=True):
    """A stat that gives a number for each of some names, typed as "fire 5, cold 2"."""

    shape: Any = Annotated[dict[ShortText, Annotated[int, Meta(ge=0, le=9999)]], Meta(max_length=MOST_LISTED)]

    def parse(self, text: str) -> object:
        """Read text such as "fire 5, cold 3". Other text is returned as it is, for validation to refuse."""
        amounts = {}
        for part in re.split("[,;]", text):
            if not part.strip():
                continue
            name_and_amount = re.fullmatch(r"\s*(\S.*?)[\s:]+(\d{1,4})\s*", part)
            if name_and_amount is None:
                return text
            name, amount = name_and_amount.groups()
            amounts[name.casefold()] = int(amount)
        return amounts

    @property
    def allowed(self) -> str:
        return f"names with amounts, such as “fire 5, cold 2” (in a file, {self.example})"

    def text(self, value: Mapping[str, int]) -> str:
        return ", ".join(f"{name} {amount}" for name, amount in value.items())
