"""A homebrew's controls, in either version of the format."""

from collections.abc import Mapping
from typing import Any

from companion.engine.controls import OPPONENT_PREFIX, Choice, Control, Layer, Number, SmallCount, Toggle
from companion.engine.outcomes import TONES
from companion.games.homebrew.section import Section

MOST_CONTROLS = 20
MOST_OPTIONS = 30
_MOST_HELP = 500  # Characters.
_MOST_BUTTONS = 4
_HIGHEST_COUNT = 99
_DEFAULT_MIN = -99
_DEFAULT_MAX = 99
# Each kind of control, with the keys that it takes besides the common ones.
KEYS_BY_CONTROL_KIND = {
    "number": ("min", "max"),
    "counter": ("max", "steps", "tone"),
    "toggle": ("tone",),
    "choice": ("options",),
}
# These would collide with the command line's flags or the API's arguments.
RESERVED_FLAGS = ("faces", "help", "json", "seed", "system", "who")
RESERVED_STARTS = (OPPONENT_PREFIX, "no_")


def read_control(
    section: Section, key: str, kind: str, layer: Layer, set_by_gm: bool, signed: bool, options: Mapping[Any, str]
) -> Control:
    """Read a control from the keys that both versions of the format share.

    The caller reads what the versions write differently. ``layer`` is where the value is kept, such as on the sheet.
    A ``set_by_gm`` one is set by the GM when calling for a roll. A ``signed`` number is shown as +2 and not as 2.
    ``options`` has a choice's labels by id, and is empty for any other ``kind``.
    """
    label = section.label(key)
    help_text = section.text("help", default=label, max_length=_MOST_HELP)
    common: dict[str, Any] = {"key": key, "label": label, "help": help_text, "layer": layer, "set_by_gm": set_by_gm}
    if kind == "toggle":
        return Toggle(**common, default=section.switch("default"), tone=section.one_of("tone", TONES, default="mixed"))
    if kind == "choice":
        return _choice(section, common, options)
    if kind == "counter":
        return _counter(section, common)
    low = section.number("min", default=_DEFAULT_MIN)
    high = section.number("max", default=max(_DEFAULT_MAX, low), low=low)
    nearest_to_zero = min(max(0, low), high)
    default = section.number("default", default=nearest_to_zero, low=low, high=high)
    return Number(**common, low=low, high=high, default=default, signed=signed)


def _choice(section: Section, common: dict[str, Any], options: Mapping[Any, str]) -> Choice:
    """Return a dropdown of these options, whose default is the first unless the file names another.

    ``common`` holds the arguments that every kind of control takes, such as its key and its label.
    """
    first = next(iter(options))
    default: int | str
    if type(first) is int:  # The options' ids are either all numbers or all names.
        default = section.number("default", first)
    else:
        default = section.one_of("default", options, first)
    if default not in options:
        raise section.mistake("default", f"write one of {', '.join(map(str, options))}.")
    return Choice(**common, options=options, default=default)


def _counter(section: Section, common: dict[str, Any]) -> SmallCount:
    """Return a control with a button for each of its named steps, such as "Edge" and "Second edge".

    ``common`` holds the arguments that every kind of control takes, such as its key and its label.
    """
    steps = section.get("steps", list, 'a list such as ["Edge", "Second edge"]', default=[common["label"]])
    if not 1 <= len(steps) <= _MOST_BUTTONS:
        raise section.mistake("steps", f"list from 1 to {_MOST_BUTTONS} names, one for each button.")
    # Each name is put in a table of its own, so that it is checked like any other text.
    names = tuple(Section({"steps": step}, section.path).text("steps") for step in steps)
    high = section.number("max", default=len(steps), low=len(steps), high=_HIGHEST_COUNT)
    tone = section.one_of("tone", TONES, default="mixed")
    default = section.number("default", default=0, low=0, high=high)
    return SmallCount(**common, step_labels=names, high=high, tone=tone, default=default)
