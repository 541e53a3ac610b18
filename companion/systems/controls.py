"""The kinds of control. One declaration drives validation, the panel, the flags and storage."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any, Self

from companion.errors import InputError, quoted

Setup = Mapping[str, Any]
OPPONENT_PREFIX = "vs_"


class Group(Enum):
    SHEET = "sheet"
    FLEETING = "fleeting"  # Lasts one roll.
    RULES = "rules"  # Holds for the whole roll, not for one side.


@dataclass(frozen=True)
class Need:
    """When a control has an effect. ``words`` completes "it applies only ..."."""

    words: str
    holds: Callable[[Setup], bool]


@dataclass(frozen=True, kw_only=True)
class Control:
    key: str
    label: str
    help: str
    default: Any
    group: Group = Group.SHEET
    needs: tuple[Need, ...] = ()
    remembered: bool = False  # A choice of the whole table, such as an edition, which new setups start from.

    @property
    def allowed(self) -> str:
        raise NotImplementedError

    @property
    def opponents(self) -> bool:
        return self.key.startswith(OPPONENT_PREFIX)

    def accepts(self, value: object) -> bool:
        raise NotImplementedError

    def validate(self, value: object) -> Any:
        if not self.accepts(value):
            raise InputError(f"{self.key} must be {self.allowed}, not {quoted(value)}.")
        return value

    def parse(self, text: str) -> object:
        """Reads a flag's text. What cannot be read is returned as it is, for ``validate`` to refuse."""
        try:
            return int(text.replace("−", "-"))
        except ValueError:
            return text

    def unmet(self, setup: Setup) -> Need | None:
        return next((need for need in self.needs if not need.holds(setup)), None)

    def describe(self, value: Any) -> str:
        """The value in a few words, such as "bonus +2"."""
        raise NotImplementedError

    def twin(self, *needs: Need) -> Self:
        """The same control for the opponent."""
        return replace(self, key=OPPONENT_PREFIX + self.key, needs=needs)


@dataclass(frozen=True, kw_only=True)
class Number(Control):
    """A whole number. With a default of None it may be left out, and ``start`` is where stepping begins."""

    low: int
    high: int
    default: int | None = 0
    start: int = 0
    signed: bool = False

    @property
    def allowed(self) -> str:
        return f"a whole number from {self.low} to {self.high}"

    def accepts(self, value: object) -> bool:
        return (type(value) is int and self.low <= value <= self.high) or (value is None and self.default is None)

    def text(self, value: int | None) -> str:
        if value is None:
            return "none"
        return f"{value:+}" if self.signed and value else str(value)

    def describe(self, value: int | None) -> str:
        return f"{self.label.lower()} {self.text(value)}"


@dataclass(frozen=True, kw_only=True)
class Counter(Number):
    """A small count, shown as one toggle for each of the ``steps`` that matter."""

    steps: tuple[str, ...]
    low: int = 0
    tone: str = "mixed"
    hotkey: str = ""

    def describe(self, value: int | None) -> str:
        return f"{value or 'no'} {(self.steps[0] if value == 1 else self.label).lower()}"


@dataclass(frozen=True, kw_only=True)
class Toggle(Control):
    default: bool = False
    tone: str = "mixed"

    @property
    def allowed(self) -> str:
        return "true or false"

    def accepts(self, value: object) -> bool:
        return isinstance(value, bool)

    def describe(self, value: bool) -> str:
        return f"{self.label} {'on' if value else 'off'}"


@dataclass(frozen=True, kw_only=True)
class Choice(Control):
    """``options`` maps each value to its label. Short ones can be ``inline``: all in view at once."""

    options: Mapping[Any, str]
    inline: bool = False

    @property
    def allowed(self) -> str:
        return f"one of {', '.join(map(str, self.options))}"

    def accepts(self, value: object) -> bool:
        return type(value) in (int, str) and value in self.options

    def parse(self, text: str) -> object:
        return next((value for value in self.options if str(value).casefold() == text.casefold()), text)

    def describe(self, value: Any) -> str:
        return f"{self.label.lower()} {self.options.get(value, value)}"


def modifier(key: str, label: str, help_text: str, *needs: Need) -> Number:
    return Number(key=key, label=label, help=help_text, low=-99, high=99, signed=True, needs=needs)


def opponent_of(setup: Setup) -> Setup:
    """The opponent's controls under the actor's names, so that one rule serves both sides."""
    return {key.removeprefix(OPPONENT_PREFIX): value for key, value in setup.items() if key.startswith(OPPONENT_PREFIX)}
