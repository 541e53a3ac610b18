"""The kinds of stat that are texts, lists or tables."""

import re
from collections.abc import Mapping
from typing import Annotated, Any

from msgspec import Meta, ValidationError, convert

from companion.engine.amounts import AMOUNT_HINT, is_amount
from companion.engine.controls import Control
from companion.words import MOST_NAME, tidy

MOST_LISTED = 100
ShortText = Annotated[str, Meta(min_length=1, max_length=MOST_NAME)]


class StructuredStat(Control, frozen=True, kw_only=True):
    """A stat that is a text, a list or a table. ``shape`` is its type, and ``example`` shows it as JSON."""

    shape: Any
    example: str
    default: None = None

    @property
    def allowed_in_words(self) -> str:
        """The values that the stat takes, in words that follow "must be" in an error message."""
        return f"laid out like {self.example}"

    def accepts(self, value: object) -> bool:
        """Return whether a value, as read from JSON, has the stat's ``shape``."""
        try:
            convert(value, self.shape)
        except ValidationError:
            return False
        return True


class NameListStat(StructuredStat, frozen=True, kw_only=True):
    """A stat that is a list of names, typed with commas between them."""

    shape: Any = Annotated[list[ShortText], Meta(max_length=MOST_LISTED)]

    def parse(self, text: str) -> object:
        """Read text such as "undead, minion" as a list of names. Semicolons separate them too."""
        names = [tidy(part, "A name", MOST_NAME) for part in re.split("[,;]", text)]
        return [name for name in names if name]


class Amounts(StructuredStat, frozen=True, kw_only=True):
    """A stat that gives a number for each of some names, typed as "fire 5, cold 2"."""

    shape: Any = Annotated[dict[ShortText, Annotated[int, Meta(ge=0, le=9999)]], Meta(max_length=MOST_LISTED)]
    keeps_case: bool = False  # Without this, typed names are put in lower case.

    def parse(self, text: str) -> object:
        """Read text such as "fire 5, 3 cold". Other text is returned as it is, for validation to refuse."""
        amounts = {}
        for part in re.split("[,;]", text):
            if not part.strip():
                continue
            name_first = re.fullmatch(r"\s*(?P<name>\S.*?)[\s:]+\+?(?P<amount>\d{1,4})\s*", part)
            found = name_first or re.fullmatch(r"\s*(?P<amount>\d{1,4})\s+(?P<name>\D+?)\s*", part)
            if found is None:
                return text
            name = found["name"]
            if not self.keeps_case:
                name = name.casefold()
            amounts[name] = int(found["amount"])
        return amounts

    @property
    def allowed_in_words(self) -> str:
        """The values that the stat takes, in words that follow "must be" in an error message."""
        return f"names with amounts, such as “fire 5, cold 2” (in a file, {self.example})"

    def text(self, value: Mapping[str, int]) -> str:
        """Return the amounts as they would be typed, such as "fire 5, cold 2"."""
        return ", ".join(f"{name} {amount}" for name, amount in value.items())


class NamedAmounts(Amounts, frozen=True, kw_only=True):
    """Amounts that can be given only for certain ``names``."""

    names: tuple[str, ...]

    def accepts(self, value: object) -> bool:
        if not isinstance(value, dict):
            return False
        all_names_are_known = all(name in self.names for name in value)
        return all_names_are_known and super().accepts(value)

    @property
    def allowed_in_words(self) -> str:
        """The values that the stat takes, in words that follow "must be" in an error message."""
        return f"amounts for any of {', '.join(self.names)}, such as “{self.names[0]} 1” (in a file, {self.example})"


class ShortTextStat(StructuredStat, frozen=True, kw_only=True):
    """A stat that is one short text, such as a name."""

    shape: Any = ShortText

    def parse(self, text: str) -> object:
        """Return typed text as it is, even if it looks like a number."""
        return text

    @property
    def allowed_in_words(self) -> str:
        """The values that the stat takes, in words that follow "must be" in an error message."""
        return f"a text of up to {MOST_NAME} characters, such as {self.example}"


class DiceAmountStat(ShortTextStat, frozen=True, kw_only=True):
    """A stat that is an amount, which may have dice in it. It is kept as text."""

    def accepts(self, value: object) -> bool:
        return isinstance(value, str) and is_amount(value)

    @property
    def allowed_in_words(self) -> str:
        """The values that the stat takes, in words that follow "must be" in an error message."""
        return f"text that gives {AMOUNT_HINT}"
