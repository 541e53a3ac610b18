"""A homebrew's controls, in either version of the format."""

from collections.abc import Mapping
from typing import Any

from companion.engine.controls import OPPONENT_PREFIX, Choice, Control, Layer, Number, SmallCount, Toggle
from companion.engine.outcomes import TONES
from companion.games.homebrew.section import Section

MOST_CONTROLS = 20
KINDS = {"number": ("min", "max"), "counter": ("max", "steps", "tone"), "toggle": ("tone",), "choice": ("options",)}
# These would collide with the command line's flags or the API's arguments.
RESERVED = ("faces", "help", "json", "seed", "system", "who")
RESERVED_STARTS = (OPPONENT_PREFIX, "no_")


def read_control(
    section: Section, key: str, kind: str, layer: Layer, challenge: bool, signed: bool, options: Mapping[Any, str]
) -> Control:
    """Read what both versions of the format write alike. The caller has read the other arguments."""
    label = section.label(key)
    common: dict[str, Any] = {"key": key, "label": label, "help": section.text("help", label, 500)}
    common |= {"layer": layer, "challenge": challenge}
    if kind == "toggle":
        return Toggle(**common, default=section.switch("default"), tone=section.one_of("tone", TONES, "mixed"))
    if kind == "choice":
        first = next(iter(options))
        default: int | str
        if type(first) is int:
            default = section.number("default", first)
        else:
            default = section.one_of("default", options, first)
        if default not in options:
            raise section.mistake("default", f"write one of {', '.join(map(str, options))}.")
        return Choice(**common, options=options, default=default)
    if kind == "counter":
        steps = section.get("steps", list, 'a list such as ["Edge", "Second edge"]', [label])
        if not 1 <= len(steps) <= 4:
            raise section.mistake("steps", "list from 1 to 4 names, one for each button.")
        names = tuple(Section({"steps": step}, section.path).text("steps") for step in steps)
        high, tone = section.number("max", len(steps), len(steps), 99), section.one_of("tone", TONES, "mixed")
        return SmallCount(**common, steps=names, high=high, tone=tone, default=section.number("default", 0, 0, high))
    low = section.number("min", -99)
    high = section.number("max", max(99, low), low)
    return Number(
        **common,
        low=low,
        high=high,
        default=section.number("default", min(max(0, low), high), low, high),
        signed=signed,
    )
