"""The kinds of control. One declaration drives validation, the panel, the flags and storage."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum
from typing import Any, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from companion.errors import InputError, quoted
from companion.textfiles import parse_json
from companion.words import MOST_NAME, tidy, unique_names

Setup = Mapping[str, Any]
Stats = Mapping[str, Any]  # A character's sheet in one game, with their trackers.
OPPONENT_PREFIX = "vs_"
MOST_MEMBERS = 12
MOST_MODIFIER = 99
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


class Control(Struct, frozen=True, kw_only=True, eq=False):
    """One value that a game takes."""

    key: str
    label: str
    help: str
    default: Any
    layer: Layer = Layer.MOVE
    needs: tuple[Need, ...] = ()
    defines_move: bool = False  # It is part of what a move is, so it cannot be changed for one roll.
    describes_opponent: bool = False  # It describes the other side, and gives way to chosen targets.
    set_by_gm: bool = False  # The GM sets it when calling for a roll, although it is not part of the scene.
    gm_only: bool = False  # No player may ever set it.
    seldom_used: bool = False  # It is kept out of the way.
    hotkey: str = ""  # The letter that steps through its values.
    foes_only: bool = False  # As a stat, it is of no use to a hero.
    always_saved: bool = False  # A move that saves its scene saves this too, even at its default.

    @property
    def allowed_in_words(self) -> str:
        """The values that it takes, in words, for an error message."""
        raise NotImplementedError

    @property
    def belongs_to_opponent(self) -> bool:
        """Whether this control belongs to the opponent, as those made by ``for_opponent`` do."""
        return self.key.startswith(OPPONENT_PREFIX)

    @property
    def title(self) -> str:
        """The label, with "Opponent: " before it if the control is the opponent's."""
        if self.belongs_to_opponent:
            return f"Opponent: {self.label}"
        return self.label

    def accepts(self, value: object) -> bool:
        raise NotImplementedError

    def validate(self, value: object) -> Any:
        """Return the value if the control takes it. Otherwise raise InputError, saying what it does take."""
        if not self.accepts(value):
            raise InputError(f"{self.key} must be {self.allowed_in_words}, not {quoted(value)}.")
        return value

    def parse(self, text: str) -> object:
        """Read a flag's text. What cannot be read is returned as it is, for ``validate`` to refuse."""
        try:
            return int(text.replace("−", "-"))  # Text that is pasted from a book has the typographic minus.
        except ValueError:
            return text

    def unmet_need(self, setup: Setup) -> Need | None:
        """Return the first of the control's needs that this setup does not meet, or None if the control applies."""
        for need in self.needs:
            if not need.holds(setup):
                return need
        return None

    def describe(self, value: Any) -> str:
        """Return the value in a few words, such as "bonus +2"."""
        raise NotImplementedError

    def values_in_turn(self) -> list[Any]:
        """Return the values that the control steps through, in order, as its hotkey or its one button is pressed."""
        raise NotImplementedError

    def next_value(self, value: Any, by: int = 1) -> Any:
        """Return the value that a press steps to from ``value``: the next one, or with ``by=-1`` the one before.

        The values wrap round at the ends. A ``value`` that is not among them steps to the first.
        """
        values = self.values_in_turn()
        if value not in values:
            return values[0]
        new_place = values.index(value) + by
        return values[new_place % len(values)]

    def value_to_store(self, value: Any) -> Any:
        """Return the value as a roll stores it."""
        return value

    def for_opponent(self, *needs: Need) -> Self:
        """Return a copy of this control for an opponent who has no sheet. ``needs`` replace the control's own."""
        # An opponent has no sheet or move to keep a value in, so whatever outlasts one roll is kept in the scene.
        layer = Layer.SCENE
        if self.layer is Layer.ROLL:
            layer = Layer.ROLL
        # The copy is no part of the roller's move, gives way to any chosen target, and leaves the hotkey to the roller.
        return replace(
            self,
            key=OPPONENT_PREFIX + self.key,
            needs=needs,
            layer=layer,
            defines_move=False,
            describes_opponent=True,
            hotkey="",
        )


Controls = tuple[Control, ...]


class Number(Control, frozen=True, kw_only=True):
    """A whole number. With a default of None it may be left out."""

    low: int
    high: int
    default: int | None = 0
    signed: bool = False

    @property
    def allowed_in_words(self) -> str:
        """The values that the control takes, in words that follow "must be" in an error message."""
        return f"a whole number from {self.low} to {self.high}"

    def accepts(self, value: object) -> bool:
        if value is None:
            return self.default is None  # Only an optional number may be left out.
        is_whole_number = isinstance(value, int) and not isinstance(value, bool)
        return is_whole_number and value in range(self.low, self.high + 1)

    def text(self, value: int | None) -> str:
        """Return the number as it is shown, such as "3"; "+3" if it is signed; or "none" if it is left out."""
        if value is None:
            return "none"
        if self.signed and value:
            return f"{value:+}"
        return str(value)

    def describe(self, value: int | None) -> str:
        """Return the value after its label, such as "bonus +2" or "DC 15"."""
        if self.label.isupper():  # An abbreviation, such as DC.
            return f"{self.label} {self.text(value)}"
        return f"{self.label.lower()} {self.text(value)}"


class SmallCount(Number, frozen=True, kw_only=True):
    """A small count, shown as a row of toggles. It has a label for a count of 1, of 2, and so on."""

    step_labels: tuple[str, ...]
    low: int = 0
    tone: str = "mixed"

    @property
    def singular(self) -> str:
        """What one of them is called, such as "Edge"."""
        return self.step_labels[0]

    def values_in_turn(self) -> list[Any]:
        """Return every count from 0 up to that of the last toggle."""
        return list(range(len(self.step_labels) + 1))

    def button_text(self, value: int) -> str:
        """Return the text for one small button that steps through the count, such as "Edge ×2"."""
        if value > 1:
            return f"{self.singular} ×{value}"
        return self.singular

    def describe(self, value: int | None) -> str:
        """Return the count in words, such as "no edges", "1 edge" or "2 edges"."""
        if value == 1:
            return f"1 {self.singular.lower()}"
        return f"{value or 'no'} {self.label.lower()}"


class Toggle(Control, frozen=True, kw_only=True):
    default: bool = False
    tone: str = "mixed"

    @property
    def allowed_in_words(self) -> str:
        """The values that the control takes, in words that follow "must be" in an error message."""
        return "true or false"

    def accepts(self, value: object) -> bool:
        return isinstance(value, bool)

    def values_in_turn(self) -> list[Any]:
        """Return the values that the control's hotkey or button steps through, in order."""
        return [False, True]

    def button_text(self, value: object) -> str:
        """Return the text for the toggle's button, which is the same whether it is on or off."""
        return self.label

    def describe(self, value: bool) -> str:
        if value:
            return f"{self.label} on"
        return f"{self.label} off"


class Choice(Control, frozen=True, kw_only=True):
    """One of several values."""

    options: Mapping[Any, str]  # Each value's label.
    inline: bool = False  # All options are in view at once, and not in a dropdown.
    shows_odds_inline: bool = False  # Each inline option shows its odds, as those of a dropdown always do.
    has_off_option: bool = False  # The first option is off, the second is simply on, and the rest are ways to be on.
    counts_repeats: bool = False  # It says how many times a target is in the roll.
    under_kind: bool = False  # It changes which controls there are, so it stands above them all, with the kind of roll.

    @property
    def allowed_in_words(self) -> str:
        """The values that the control takes, in words that follow "must be" in an error message."""
        return f"one of {', '.join(map(str, self.options))}"

    def accepts(self, value: object) -> bool:
        # The exact type is tested because True would pass for the option 1.
        return type(value) in (int, str) and value in self.options

    def values_in_turn(self) -> list[Any]:
        """Return the values that the control's hotkey or button steps through, in order."""
        return list(self.options)

    def parse(self, text: str) -> object:
        """Return the option that the text names. Other text is returned as it is, for ``validate`` to refuse."""
        for value in self.options:
            if str(value).casefold() == text.casefold():
                return value
        return text

    def describe(self, value: Any) -> str:
        """Return the chosen option after the label, such as "difficulty Hard"."""
        return f"{self.label.lower()} {self.options.get(value, value)}"


class Kind(Choice, frozen=True, kw_only=True):
    """A choice among ways to roll that exclude each other, such as an ability, a test or a save.

    ``words`` gives each option as it reads within a sentence. ``option_needed_by_control`` maps the key of a control
    that applies under only one option to that option, so that the Lab can switch to it in order to vary the control.
    """

    words: Mapping[str, str]
    option_needed_by_control: Mapping[str, str] = {}

    def describe(self, value: str) -> str:
        """Return the chosen option as it reads within a sentence, such as "against a number"."""
        return self.words[value]


class Notation(Control, frozen=True, kw_only=True):
    """A dice expression. Any text is taken, as it may be half typed; the rule that reads it says what is wrong."""

    @property
    def allowed_in_words(self) -> str:
        """The values that the control takes, in words that follow "must be" in an error message."""
        return "dice notation, such as 2d6+1"

    def accepts(self, value: object) -> bool:
        return isinstance(value, str)

    def describe(self, value: str) -> str:
        """Return the expression as it was typed, which needs no label."""
        return value


class Members(Control, frozen=True, kw_only=True):
    """A list of people in a roll, such as its targets.

    Each is a dict with a value for any of the ``fields``. It may also have a "name", and a "roll", which is the name of
    the saved move that the values came from.
    """

    member_word: str  # What one of them is called, such as "Target".
    fields: tuple[Control, ...]
    each_rolls_own_move: bool = False  # Each member rolls a move of their own.
    default: None = None
    layer: Layer = Layer.SCENE
    describes_opponent: bool = True

    @property
    def allowed_in_words(self) -> str:
        """The values that the control takes, in words that follow "must be" in an error message."""
        keys = ", ".join(["name", *(field.key for field in self.fields)])
        return f"a JSON list of up to {MOST_MEMBERS} objects, each with any of: {keys}"

    def accepts(self, value: object) -> bool:
        try:
            self.validate(value)
        except InputError:
            return False
        return True

    def validate(self, value: object) -> list[dict[str, Any]] | None:
        """Return a list of members with each one checked, or None for no list. Raise InputError if it is not one."""
        if value is None:
            return None
        refusal = InputError(f"{self.key} must be {self.allowed_in_words}; not {quoted(value)}.")
        if not isinstance(value, list | tuple) or len(value) > MOST_MEMBERS:
            raise refusal
        allowed_keys = {"name", "roll", *(field.key for field in self.fields)}  # "roll" names a member's saved move.
        for member in value:
            if not isinstance(member, Mapping) or not allowed_keys.issuperset(member):
                raise refusal
        return [self._validated_member(member) for member in value]

    def _validated_member(self, member: Setup) -> dict[str, Any]:
        """Return one member with each field checked by its control. The other keys, "name" and "roll", are text."""
        fields = {field.key: field for field in self.fields}
        validated = {}
        for key, value in member.items():
            if key in fields:
                validated[key] = fields[key].validate(value)
            elif isinstance(value, str):
                validated[key] = tidy(value, "A name", MOST_NAME)
            else:
                raise InputError(f"In {self.key}, {key} must be text, not {quoted(value)}.")
        return validated

    def parse(self, text: str) -> object:
        """Read the list as JSON. Other text is returned as it is, for ``validate`` to refuse."""
        try:
            return parse_json(text)
        except InputError:
            return text

    def describe(self, value: Any, fields: Sequence[Control] | None = None) -> str:
        """Return the members in words, such as "Orc (1 edge), Imp". ``fields`` limits what goes in the brackets."""
        if fields is None:
            fields = self.fields
        descriptions = []
        for name, values in self.named_setups(value or []):
            if details := self.details(values, fields):
                descriptions.append(f"{name} ({details})")
            else:
                descriptions.append(name)
        return ", ".join(descriptions) or f"no {self.label.lower()}"

    @staticmethod
    def details(values: Setup, fields: Sequence[Control]) -> str:
        """Describe one member's values that are not defaults. A choice, such as their die, is always worth saying."""
        details = []
        for control in fields:
            if isinstance(control, Choice) or values[control.key] != control.default:
                details.append(control.describe(values[control.key]))
        return ", ".join(details)

    def named_setups(self, value: Sequence[Setup]) -> list[tuple[str, Setup]]:
        """Return a (name, setup) pair for each member in ``value``, with the defaults filled in.

        A member with no name is numbered, as in "Target 2". Names that repeat are made unique.
        """
        defaults = {field.key: field.default for field in self.fields}
        names = [member.get("name") or f"{self.member_word} {place}" for place, member in enumerate(value, 1)]
        names = unique_names(names)
        return [(name, {**defaults, **member}) for name, member in zip(names, value, strict=True)]

    def value_to_store(self, value: Any) -> Any:
        """Return the members as a roll stores them, with every name filled in.

        Dice are matched to members by name. Otherwise, if an amendment removed "Target 1", the unnamed "Target 2" would
        be renumbered and get the wrong dice.
        """
        if not value:
            return value
        names = [name for name, _ in self.named_setups(value)]
        return [member | {"name": name} for member, name in zip(value, names, strict=True)]

    def at_least_one(self, members: Sequence[T] | None) -> Sequence[T]:
        """Return the members. Raises InputError if there are none."""
        if not members:
            raise InputError(f"Add at least one {self.member_word.lower()} to the {self.label.lower()}.")
        return members

    def value_for(self, members: Iterable[tuple[str, Setup]]) -> list[dict[str, Any]]:
        """Make this control's value from names and setups. Each member keeps only what differs from the defaults."""
        value = []
        for name, setup in members:
            changed = {field.key: setup[field.key] for field in self.fields if setup[field.key] != field.default}
            value.append({"name": name} | changed)
        return value


def modifier_control(key: str, label: str, help_text: str, *needs: Need) -> Number:
    """Return a control for a bonus or a penalty, which is shown with its sign."""
    return Number(
        key=key, label=label, help=help_text, low=-MOST_MODIFIER, high=MOST_MODIFIER, signed=True, needs=needs
    )


def optional_number(key: str, label: str, help_text: str, low: int, high: int) -> Number:
    """Return a control for a number that may be left empty, as it is by default."""
    return Number(key=key, label=label, help=help_text, low=low, high=high, default=None)


def for_foes(stat: Number) -> Number:
    """Return a copy of a stat that is marked as being of use only to foes, and not to heroes."""
    return replace(stat, foes_only=True)


def as_opponent(values: Setup, controls: Iterable[Control]) -> Setup:
    """Return a creature's values for these controls under the opponent's keys, so that "die" becomes "vs_die"."""
    return {OPPONENT_PREFIX + control.key: values[control.key] for control in controls}
