"""Reads a homebrew of version 1: one total, and the outcome that each run of totals gives."""

import operator
import re
from collections.abc import Callable
from typing import Any

from companion.engine.check import Outcome
from companion.engine.controls import Choice, Control, Layer, Number, Setup
from companion.engine.game import Game
from companion.errors import InputError, quoted
from companion.games.homebrew.controls import KINDS, MOST_CONTROLS, RESERVED, RESERVED_STARTS, read_control
from companion.games.homebrew.outcomes import MOST_OUTCOMES, read_outcomes
from companion.games.homebrew.section import MOST_LINE, Section
from companion.games.homebrew.totals_rule import PLACEHOLDER, RuleChange, TotalsRule, filled_in, released_side

_EFFECT_KEYS = ("add", "shift", "thresholds", "dice")
_COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}


def read_totals_game(game_id: str, file: Section) -> Game:
    file.allow("version", "name", "reminder", "dice", "controls", "rules", "outcomes")
    controls: dict[str, Control] = {}
    effects: list[tuple[Section, RuleChange]] = []
    for section in file.sections("controls", 0, MOST_CONTROLS):
        control = _control(section, controls)
        controls[control.key] = control
        effects += _control_effects(section, control)
    for section in file.sections("rules", 0, 50):
        section.allow("when", "label", *_EFFECT_KEYS)
        effects.append(_effect(section, section.text("label"), _condition(section.section("when"), controls)))
    dice = file.text("dice", most=MOST_LINE)
    for section, text in [(file, dice), *((section, effect.dice) for section, effect in effects if effect.dice)]:
        _check_dice(section, text, controls)
    rule = TotalsRule(dice, tuple(effect for _, effect in effects), *_outcomes(file))
    return Game(game_id, file.text("name"), tuple(controls.values()), rule, reminder=file.text("reminder", "", 500))


def _control(section: Section, earlier: dict[str, Control]) -> Control:
    kind = section.one_of("kind", KINDS)
    own = KINDS[kind] + (() if kind == "choice" else _EFFECT_KEYS)
    section.allow("key", "kind", "label", "help", "default", "one_roll", "challenge", *own)
    key = section.identifier("key", [*earlier, *RESERVED])
    if key.startswith(RESERVED_STARTS):
        raise section.mistake("key", f"a key cannot start with {' or '.join(RESERVED_STARTS)}. Choose another.")
    layer, challenge = Layer.MOVE, section.switch("challenge")
    if section.switch("one_roll"):
        layer = Layer.ROLL
    elif challenge:
        layer = Layer.SCENE
    options: dict[str, str] = {}
    for option in section.sections("options", 2, 30) if kind == "choice" else ():
        option.allow("id", "label", *_EFFECT_KEYS)
        name = option.identifier("id", options)
        options[name] = option.label(name)
    return read_control(section, key, kind, layer, challenge, section.number("add", 0) == 1, options)


def _control_effects(section: Section, control: Control) -> list[tuple[Section, RuleChange]]:
    key = control.key
    if isinstance(control, Choice):
        options = zip(section.sections("options", 2, 30), control.options.items(), strict=True)
        effects = [_effect(option, label, _test(key, operator.eq, name)) for option, (name, label) in options]
    else:
        effects = [_effect(section, control.label.lower(), lambda setup: int(setup[key]))]
    return [(where, effect) for where, effect in effects if where.values.keys() & set(_EFFECT_KEYS)]


def _effect(section: Section, label: str, times: Callable[[Setup], int]) -> tuple[Section, RuleChange]:
    add, shift, thresholds = (section.number(key, 0) for key in ("add", "shift", "thresholds"))
    return section, RuleChange(label, times, add, shift, thresholds, section.text("dice", "", MOST_LINE))


def _test(key: str, compare: Callable[[Any, Any], bool], value: object) -> Callable[[Setup], int]:
    return lambda setup: compare(setup[key], value)


def _condition(when: Section, controls: dict[str, Control]) -> Callable[[Setup], int]:
    when.allow(*controls)
    tests = []
    for key, value in when.values.items():
        control = controls[key]
        found = re.fullmatch(r"\s*([<>]=?)\s*(-?[0-9]{1,6})\s*", value) if isinstance(value, str) else None
        if found and isinstance(control, Number):
            tests.append(_test(key, _COMPARISONS[found[1]], int(found[2])))
        elif control.accepts(value):
            tests.append(_test(key, operator.eq, value))
        else:
            comparison = ', or a comparison such as ">=2"' * isinstance(control, Number)
            raise when.mistake(key, f"write {control.allowed}{comparison}; not {quoted(value)}.")
    return lambda setup: all(test(setup) for test in tests)


def _check_dice(section: Section, dice: str, controls: dict[str, Control]) -> None:
    numbers = {key: control for key, control in controls.items() if isinstance(control, Number)}
    for found in PLACEHOLDER.finditer(dice):
        key = found[1]
        if key not in numbers:
            raise section.mistake("dice", f"{{{key}}} is no number or counter. Use the key of one.")
        if numbers[key].low < 0 and dice[found.end() :].lstrip()[:1] in ("d", "D"):
            raise section.mistake("dice", f"{{{key}}} counts dice, so give that control min = 0 or more.")
    try:
        # A value that the dice cannot take is refused when it is set; here one that should work is tried.
        released_side(
            filled_in(dice, {key: control.default or min(1, control.high) for key, control in numbers.items()})
        )
    except InputError as error:
        raise section.mistake("dice", str(error)) from None


def _outcomes(file: Section) -> tuple[tuple[Outcome, ...], tuple[int, ...]]:
    outcomes: dict[str, Section] = {}
    starts: list[int] = []
    for place, section in enumerate(file.sections("outcomes", 2, MOST_OUTCOMES)):
        section.allow("id", "label", "from", "tone", "success")
        outcomes[section.identifier("id", outcomes)] = section
        if place:
            starts.append(section.number("from"))
        elif "from" in section.values:
            raise section.mistake("from", "remove it: the first outcome takes every total below the second's.")
        if len(starts) > 1 and starts[-1] <= starts[-2]:
            raise section.mistake("from", f"make it more than {starts[-2]}: outcomes run from worst to best.")
    return read_outcomes(outcomes), tuple(starts)
