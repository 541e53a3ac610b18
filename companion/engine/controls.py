"""The kinds of control. One declaration drives validation, the panel, the flags and storage."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any, Self, TypeVar

from msgspec import Struct

from companion.errors import InputError, quoted
from companion.textfiles import parse_json
from companion.words import MOST_NAME, tidy, unique_names

Setup = Mapping[str, Any]
Stats = Mapping[str, Any]  # A character's sheet in one game, with their trackers.
OPPONENT_PREFIX = "vs_"
MOST_MEMBERS = 12
T = TypeVar("T")


class Layer(Enum):
    """Where a control's value is kept, and so how long it lasts."""

    HOUSE = "house rules"
    SHEET = "sheet"
    MOVE = "move"
    SCENE = "scene"
    ROLL = "this roll"


class Need(Struct, frozen=True):
    """When a control has an effect. ``words`` completes "it applies only ..."."""

    words: str
    holds: Callable[[Setup], bool]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Control:
    """One value that a game takes.

    A ``defining`` one is part of what a move is, so it cannot be changed for one roll. An ``opposing`` one describes
    the other side, and gives way to chosen targets. A ``challenge`` is the GM's to set, though not part of the scene,
    and one that is the ``gms`` is never a player's. A ``further`` one is seldom wanted, and is kept out of the way.
    A move that names the scene names each ``stated`` one, even at its default.
    """

    key: str
    label: str
    help: str
    default: Any
    layer: Layer = Layer.MOVE
    needs: tuple[Need, ...] = ()
    defining: bool = False
    opposing: bool = False
    challenge: bool = False
    gms: bool = False
    further: bool = False
    stated: bool = False

    @property
    def allowed(self) -> str:
        raise NotImplementedError

    @property
    def opponents(self) -> bool:
        return self.key.startswith(OPPONENT_PREFIX)

    @property
    def title(self) -> str:
        if self.opponents:
            return f"Opponent: {self.label}"
        return self.label

    def accepts(self, value: object) -> bool:
        raise NotImplementedError

    def validate(self, value: object) -> Any:
        if not self.accepts(value):
            raise InputError(f"{self.key} must be {self.allowed}, not {quoted(value)}.")
        return value

    def parse(self, text: str) -> object:
        """Read a flag's text. What cannot be read is returned as it is, for ``validate`` to refuse."""
        try:
            return int(text.replace("−", "-"))
        except ValueError:
            return text

    def unmet(self, setup: Setup) -> Need | None:
        return next((need for need in self.needs if not need.holds(setup)), None)

    def describe(self, value: Any) -> str:
        """Return the value in a few words, such as "bonus +2"."""
        raise NotImplementedError

    def recorded(self, value: Any) -> Any:
        """Return the value as a roll stores it."""
        return value

    def twin(self, *needs: Need) -> Self:
        """Return the same control for an opponent who has no sheet."""
        if self.layer is Layer.ROLL:
            layer = Layer.ROLL
        else:
            layer = Layer.SCENE
        return replace(self, key=OPPONENT_PREFIX + self.key, needs=needs, layer=layer, defining=False, opposing=True)


Controls = tuple[Control, ...]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Number(Control):
    """A whole number. With a default of None it may be left out."""

    low: int
    high: int
    default: int | None = 0
    signed: bool = False

    @property
    def allowed(self) -> str:
        return f"a whole number from {self.low} to {self.high}"

    def accepts(self, value: object) -> bool:
        return (type(value) is int and self.low <= value <= self.high) or (value is None and self.default is None)

    def text(self, value: int | None) -> str:
        if value is None:
            return "none"
        if self.signed and value:
            return f"{value:+}"
        return str(value)

    def describe(self, value: int | None) -> str:
        return f"{self.label if self.label.isupper() else self.label.lower()} {self.text(value)}"


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SmallCount(Number):
    """A small count, shown as one toggle for each of the ``steps`` that matter."""

    steps: tuple[str, ...]
    low: int = 0
    tone: str = "mixed"
    hotkey: str = ""

    def after(self, value: int) -> int:
        """Return the next step up, and from the last back to none."""
        if value < len(self.steps):
            return value + 1
        return 0

    def button_text(self, value: int) -> str:
        """For one small button that steps through it."""
        return self.steps[0] + (f" ×{value}" if value > 1 else "")

    def describe(self, value: int | None) -> str:
        return f"{value or 'no'} {(self.steps[0] if value == 1 else self.label).lower()}"


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Toggle(Control):
    default: bool = False
    tone: str = "mixed"

    @property
    def allowed(self) -> str:
        return "true or false"

    def accepts(self, value: object) -> bool:
        return isinstance(value, bool)

    def after(self, value: bool) -> bool:
        return not value

    def button_text(self, value: object) -> str:
        return self.label

    def describe(self, value: bool) -> str:
        return f"{self.label} {'on' if value else 'off'}"


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Choice(Control):
    """``options`` maps each value to its label. Short ones can be ``inline``: all in view at once.

    Each option of a dropdown, or of a ``priced`` choice, is shown with its odds.
    In a ``switched`` one, the first option is off, the second is simply on, and the rest are ways to be on.
    A ``counting`` one is how many times a target is in the roll.
    """

    options: Mapping[Any, str]
    inline: bool = False
    priced: bool = False
    switched: bool = False
    counting: bool = False
    under_kind: bool = False  # It changes which controls there are, so it stands above them all, with the kind of roll.

    @property
    def allowed(self) -> str:
        return f"one of {', '.join(map(str, self.options))}"

    def accepts(self, value: object) -> bool:
        return type(value) in (int, str) and value in self.options

    def parse(self, text: str) -> object:
        return next((value for value in self.options if str(value).casefold() == text.casefold()), text)

    def describe(self, value: Any) -> str:
        return f"{self.label.lower()} {self.options.get(value, value)}"


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Kind(Choice):
    """A choice among ways to roll that exclude each other, such as an ability, a test or a save.

    ``words`` tells each option in a sentence. ``opens`` gives, for a control that only one option has, that option.
    """

    words: Mapping[str, str]
    opens: Mapping[str, str] = field(default_factory=dict)

    def describe(self, value: str) -> str:
        return self.words[value]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Notation(Control):
    """Any text is taken, as it may be half typed. The rule that reads it says what is wrong."""

    @property
    def allowed(self) -> str:
        return "dice notation, such as 2d6+1"

    def accepts(self, value: object) -> bool:
        return isinstance(value, str)

    def describe(self, value: str) -> str:
        return value


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Members(Control):
    """A list of people, each with their own ``fields``, an optional name, and the saved roll that they came from."""

    member: str
    fields: tuple[Control, ...]
    from_saved: bool = False
    default: None = None
    layer: Layer = Layer.SCENE
    opposing: bool = True

    @property
    def allowed(self) -> str:
        keys = ", ".join(["name", *(field.key for field in self.fields)])
        return f"a JSON list of up to {MOST_MEMBERS} objects, each with any of: {keys}"

    def accepts(self, value: object) -> bool:
        try:
            self.validate(value)
        except InputError:
            return False
        return True

    def validate(self, value: object) -> list[dict[str, Any]] | None:
        if value is None:
            return None
        fields = {field.key: field for field in self.fields}
        if not (
            isinstance(value, list | tuple)
            and len(value) <= MOST_MEMBERS
            and all(isinstance(each, Mapping) and each.keys() <= {*fields, "name", "roll"} for each in value)
        ):
            raise InputError(f"{self.key} must be {self.allowed}; not {quoted(value)}.")

        def checked(key: str, given: object) -> object:
            if key in fields:
                return fields[key].validate(given)
            if not isinstance(given, str):
                raise InputError(f"In {self.key}, {key} must be text, not {quoted(given)}.")
            return tidy(given, "A name", MOST_NAME)

        return [{key: checked(key, given) for key, given in each.items()} for each in value]

    def parse(self, text: str) -> object:
        try:
            return parse_json(text)
        except InputError:
            return text

    def describe(self, value: Any, fields: Sequence[Control] | None = None) -> str:
        """Each member's name and details: those of these ``fields``, or else of all."""
        told = (
            (name, self.details(own, self.fields if fields is None else fields))
            for name, own in self.listed(value or [])
        )
        return ", ".join(f"{name} ({words})" if words else name for name, words in told) or f"no {self.label.lower()}"

    @staticmethod
    def details(own: Setup, fields: Sequence[Control]) -> str:
        """Return one member's choices, and their other values that are not defaults."""
        told = (control for control in fields if isinstance(control, Choice) or own[control.key] != control.default)
        return ", ".join(control.describe(own[control.key]) for control in told)

    def listed(self, value: Sequence[Setup]) -> list[tuple[str, Setup]]:
        """Each member's whole setup, under a name that no other has."""
        defaults = {field.key: field.default for field in self.fields}
        names = unique_names([member.get("name") or f"{self.member} {place}" for place, member in enumerate(value, 1)])
        return [(name, {**defaults, **member}) for name, member in zip(names, value, strict=True)]

    def recorded(self, value: Any) -> Any:
        """Name are written down, so that each keeps their own dice when an amendment removes another."""
        return value and [member | {"name": name} for member, (name, _) in zip(value, self.listed(value), strict=True)]

    def required(self, members: Sequence[T] | None) -> Sequence[T]:
        """Return the members. Raises InputError if there are none."""
        if not members:
            raise InputError(f"Add at least one {self.member.lower()} to the {self.label.lower()}.")
        return members

    def of(self, members: Iterable[tuple[str, Setup]]) -> list[dict[str, Any]]:
        """Return the list for these names, each with what differs from the defaults among their own values."""
        return [
            {"name": name} | {f.key: own[f.key] for f in self.fields if own[f.key] != f.default}
            for name, own in members
        ]


def modifier(key: str, label: str, help_text: str, *needs: Need) -> Number:
    return Number(key=key, label=label, help=help_text, low=-99, high=99, signed=True, needs=needs)


def optional_number(key: str, label: str, help_text: str, low: int, high: int) -> Number:
    return Number(key=key, label=label, help=help_text, low=low, high=high, default=None)


def as_opponent(own: Setup, controls: Iterable[Control]) -> Setup:
    """Someone's own values for ``controls``, under the names of the opponent's."""
    return {OPPONENT_PREFIX + control.key: own[control.key] for control in controls}
