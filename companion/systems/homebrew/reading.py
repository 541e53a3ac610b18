"""Reads a homebrew file into a game."""

import operator
import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from companion.errors import InputError, quoted
from companion.systems.check import SUCCESS, TONES, Outcome
from companion.systems.controls import OPPONENT_PREFIX, Choice, Control, Counter, Layer, Number, Setup, Toggle
from companion.systems.game import MODE, Game
from companion.systems.games.dice import side_of
from companion.systems.homebrew import PREFIX
from companion.systems.homebrew.rule import PLACEHOLDER, HomebrewRule, RuleChange, filled_in
from companion.systems.homebrew.section import Section
from companion.textfiles import decode, read_bytes

VERSION = 1
MOST_KB = 32
MOST_LINE = 1000
MOST_OUTCOMES = 10

_EFFECT_KEYS = ("add", "shift", "thresholds", "dice")
_KINDS = {"number": ("min", "max"), "counter": ("max", "steps", "tone"), "toggle": ("tone",), "choice": ("options",)}
# These would collide with the command line's flags or the API's arguments.
_RESERVED = ("faces", "help", "json", "seed", "system", "who", MODE)
_COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_DEFAULT_TONES = {2: ("bad", "good"), 3: ("bad", "mixed", "good"), 4: TONES[:4], 5: TONES[:5], 6: TONES}


def read_homebrew(path: Path) -> Game:
    try:
        return parse_homebrew(PREFIX + path.stem, read_bytes(path, MOST_KB))
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None


def parse_homebrew(game_id: str, data: bytes) -> Game:
    file = Section(_toml(decode(data)))
    version = file.get("version", int, f"version = {VERSION}", None)
    if version != VERSION:
        newer = "it is for a newer Table Companion. Update the app, or " if version and version > VERSION else ""
        raise file.mistake("version", f"{newer}put version = {VERSION} at the top.")
    file.allow("version", "name", "reminder", "dice", "controls", "rules", "outcomes")
    controls: dict[str, Control] = {}
    effects: list[tuple[Section, RuleChange]] = []
    for section in file.sections("controls", 0, 20):
        control = _control(section, controls)
        controls[control.key] = control
        effects += _control_effects(section, control)
    for section in file.sections("rules", 0, 50):
        section.allow("when", "label", *_EFFECT_KEYS)
        effects.append(_effect(section, section.text("label"), _condition(section.section("when"), controls)))
    dice = file.text("dice", most=MOST_LINE)
    for section, text in [(file, dice), *((section, effect.dice) for section, effect in effects if effect.dice)]:
        _check_dice(section, text, controls)
    rule = HomebrewRule(dice, tuple(effect for _, effect in effects), *_outcomes(file))
    return Game(game_id, file.text("name"), tuple(controls.values()), rule, reminder=file.text("reminder", "", 500))


def _toml(text: str) -> dict[str, Any]:
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > MOST_LINE:
            raise InputError(f"line {number} is longer than {MOST_LINE:,} characters. Shorten it.")
    try:
        return tomllib.loads(text.replace("\u00a0", " "))
    except RecursionError:
        raise InputError("its brackets are nested far too deeply. A homebrew needs three levels.") from None
    except tomllib.TOMLDecodeError as error:
        found = re.search(r"\(at line (\d+), column \d+\)$", str(error))
        line = text.split("\n")[int(found[1]) - 1] if found else text.rstrip().rpartition("\n")[2]
        curly = re.search("[“”‘’]", line)
        cure = "Use straight quotes" if curly else "Write each key once, as key = value, with text in quotes"
        raise InputError(f"{error}, in {quoted(line.strip())}. {cure}.") from None


def _control(section: Section, earlier: dict[str, Control]) -> Control:
    kind = section.one_of("kind", _KINDS)
    own = _KINDS[kind] + (() if kind == "choice" else _EFFECT_KEYS)
    section.allow("key", "kind", "label", "help", "default", "one_roll", "challenge", *own)
    key = section.identifier("key", [*earlier, *_RESERVED])
    if key.startswith((OPPONENT_PREFIX, "no_")):
        raise section.mistake("key", f"a key cannot start with {OPPONENT_PREFIX} or no_. Choose another.")
    label = section.text("label", key.replace("_", " ").capitalize())
    layer, challenge = Layer.MOVE, section.switch("challenge")
    if section.switch("one_roll"):
        layer = Layer.ROLL
    elif challenge:
        layer = Layer.SCENE
    common: dict[str, Any] = {"key": key, "label": label, "help": section.text("help", label, 500)}
    common |= {"layer": layer, "challenge": challenge}
    if kind == "toggle":
        return Toggle(**common, default=section.switch("default"), tone=section.one_of("tone", TONES, "mixed"))
    if kind == "choice":
        options: dict[str, str] = {}
        for option in section.sections("options", 2, 30):
            option.allow("id", "label", *_EFFECT_KEYS)
            name = option.identifier("id", options)
            options[name] = option.text("label", name.replace("_", " ").capitalize())
        return Choice(**common, options=options, default=section.one_of("default", options, next(iter(options))))
    if kind == "counter":
        steps = section.get("steps", list, 'a list such as ["Edge", "Second edge"]', [label])
        if not 1 <= len(steps) <= 4:
            raise section.mistake("steps", "list from 1 to 4 names, one for each button.")
        names = tuple(Section({"steps": step}, section.path).text("steps") for step in steps)
        high, tone = section.number("max", len(steps), len(steps), 99), section.one_of("tone", TONES, "mixed")
        return Counter(**common, steps=names, high=high, tone=tone, default=section.number("default", 0, 0, high))
    low = section.number("min", -99)
    high = section.number("max", max(99, low), low)
    default = section.number("default", min(max(0, low), high), low, high)
    return Number(**common, low=low, high=high, default=default, signed=section.number("add", 0) == 1)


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
        side_of(filled_in(dice, {key: control.default or min(1, control.high) for key, control in numbers.items()}))
    except InputError as error:
        raise section.mistake("dice", str(error)) from None


def _outcomes(file: Section) -> tuple[tuple[Outcome, ...], tuple[int, ...]]:
    sections = list(file.sections("outcomes", 2, MOST_OUTCOMES))
    outcomes: dict[str, Outcome] = {}
    starts: list[int] = []
    for place, section in enumerate(sections):
        section.allow("id", "label", "from", "tone", "success")
        name = section.identifier("id", outcomes)
        usual = _DEFAULT_TONES.get(len(sections), [TONES[each * 6 // len(sections)] for each in range(len(sections))])
        label, tone = (
            section.text("label", name.replace("_", " ").capitalize()),
            section.one_of("tone", TONES, usual[place]),
        )
        if label in (each.label for each in outcomes.values()):
            raise section.mistake("label", f"{label} is taken. Choose another.")
        outcomes[name] = Outcome(name, label, tone, (SUCCESS,) * section.switch("success"))
        if place:
            starts.append(section.number("from"))
        elif "from" in section.values:
            raise section.mistake("from", "remove it: the first outcome takes every total below the second's.")
        if len(starts) > 1 and starts[-1] <= starts[-2]:
            raise section.mistake("from", f"make it more than {starts[-2]}: outcomes run from worst to best.")
    return tuple(outcomes.values()), tuple(starts)
