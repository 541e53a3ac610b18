"""Reads a homebrew of version 1, and translates its effects and thresholds into formulas for ``HomebrewRule``."""

import re
from typing import Any

from msgspec import Struct

from companion.engine.controls import Choice, Control, Layer, Number
from companion.engine.game import Game
from companion.engine.outcomes import Outcome
from companion.errors import InputError, quoted
from companion.games.homebrew.controls import (
    KEYS_BY_CONTROL_KIND,
    MOST_CONTROLS,
    MOST_OPTIONS,
    RESERVED_FLAGS,
    RESERVED_STARTS,
    read_control,
)
from companion.games.homebrew.file_formulas import FileFormula
from companion.games.homebrew.formulas import ADD_ALL, THROWN_TOTAL, Formula
from companion.games.homebrew.outcomes import MOST_OUTCOMES, read_outcomes
from companion.games.homebrew.rule import Blank, HomebrewRule, PoolPlan, SummedDice, Template, summed_side
from companion.games.homebrew.section import MOST_LINE_CHARACTERS, MOST_REMINDER, Section

_EFFECT_KEYS = ("add", "shift", "thresholds", "dice")
_PLACEHOLDER = re.compile(r"\{\s*(\w*)\s*\}")
_COMPARISON = re.compile(r"\s*(?P<operator>[<>]=?)\s*(?P<number>-?[0-9]{1,6})\s*")
_MOST_RULES = 50
_WORST_PLACE = 0  # Outcomes are listed from worst to best.


class _Effect(Struct, frozen=True, kw_only=True):
    """What a control, an option or a rule does. ``times`` is how often: a number control's value, or else 1 or 0."""

    section: Section
    label: str
    times: Formula
    add: int  # Added to the total.
    shift: int  # How many outcomes better the result becomes.
    thresholds: int  # Added to the lowest total of each outcome.
    dice: str  # Thrown in place of the usual dice; or "" to keep those.

    def scaled(self, amount: int) -> Formula:
        """Return a formula for an amount, taken once for each time that this effect applies."""
        return _operation("*", self.times, _number(amount))


def read_version_1(game_id: str, file: Section) -> Game:
    """Read a file of version 1, whose controls and rules add to one total, as a game."""
    file.refuse_keys_except("version", "name", "reminder", "dice", "controls", "rules", "outcomes")
    controls: dict[str, Control] = {}
    effects: list[_Effect] = []
    for section in file.sections("controls", fewest=0, most=MOST_CONTROLS):
        control = _control(section, controls)
        controls[control.key] = control
        effects += _control_effects(section, control)
    for section in file.sections("rules", fewest=0, most=_MOST_RULES):
        effects.append(_effect_of_rule(section, controls))

    dice = _summed_dice(file, effects, controls)
    outcomes, lowest_totals = _outcomes(file)
    shift = _added_up([effect.scaled(effect.shift) for effect in effects if effect.shift])
    rule = HomebrewRule(
        dice=dice,
        outcomes=outcomes,
        tests=_tests(lowest_totals, effects),
        otherwise=_WORST_PLACE,
        shift=FileFormula("shift", shift),
    )
    return Game(
        id=game_id,
        title=file.text("name"),
        controls=tuple(controls.values()),
        rule=rule,
        reminder=file.text("reminder", default="", max_length=MOST_REMINDER),
    )


def _tests(starts: list[int], effects: list[_Effect]) -> tuple[tuple[int, FileFormula], ...]:
    """Return a test of "total >= threshold" for each outcome but the worst, with the best outcome's test first.

    Each test is paired with its outcome's place, where the worst is 0. ``starts`` has the lowest total of each outcome
    from place 1 upwards, before any effect raises the thresholds.
    """
    raised_by = _added_up([effect.scaled(effect.thresholds) for effect in effects if effect.thresholds])
    tests = []
    for place, start in enumerate(starts, 1):
        threshold = _operation("+", _number(start), raised_by)
        reached = _operation(">=", Formula(THROWN_TOTAL), threshold)
        tests.append((place, FileFormula("outcomes", reached)))
    return tuple(reversed(tests))


def _effect_of_rule(section: Section, controls: dict[str, Control]) -> _Effect:
    """Read one of the file's rules, as an effect that applies while the rule's condition holds."""
    section.refuse_keys_except("when", "label", *_EFFECT_KEYS)
    label = section.text("label")
    condition = _condition(section.section("when"), controls)
    return _effect(section, label, times=condition)


def _control(section: Section, earlier: dict[str, Control]) -> Control:
    """Read one control. ``earlier`` has those already read, whose keys are taken."""
    kind = section.one_of("kind", KEYS_BY_CONTROL_KIND)
    keys_of_kind = KEYS_BY_CONTROL_KIND[kind]
    if kind != "choice":  # A choice's effects are written in its options.
        keys_of_kind += _EFFECT_KEYS
    section.refuse_keys_except("key", "kind", "label", "help", "default", "one_roll", "challenge", *keys_of_kind)
    key = section.identifier("key", taken=[*earlier, *RESERVED_FLAGS])
    if key.startswith(RESERVED_STARTS):
        raise section.mistake("key", f"a key cannot start with {' or '.join(RESERVED_STARTS)}. Choose another.")
    set_by_gm = section.switch("challenge")  # The GM sets it when calling for a roll.
    layer = Layer.MOVE
    if section.switch("one_roll"):
        layer = Layer.ROLL
    elif set_by_gm:
        layer = Layer.SCENE
    options: dict[str, str] = {}
    if kind == "choice":
        options = _options_of_choice(section)
    # With "add = 1" the value goes into the total as it is, so it is shown as a modifier: +2 rather than 2.
    signed = section.number("add", default=0) == 1
    return read_control(section, key, kind, layer, set_by_gm=set_by_gm, signed=signed, options=options)


def _options_of_choice(section: Section) -> dict[str, str]:
    """Read the label of each of a choice's options, by its id."""
    label_by_id: dict[str, str] = {}
    for option in section.sections("options", fewest=2, most=MOST_OPTIONS):
        option.refuse_keys_except("id", "label", *_EFFECT_KEYS)
        option_id = option.identifier("id", taken=label_by_id)
        label_by_id[option_id] = option.label(option_id)
    return label_by_id


def _control_effects(section: Section, control: Control) -> list[_Effect]:
    """Return what a control does to the roll, or what each of its options does. Those that do nothing are left out."""
    effects = []
    if isinstance(control, Choice):
        option_sections = section.sections("options", fewest=2, most=MOST_OPTIONS)
        for option, (name, label) in zip(option_sections, control.options.items(), strict=True):
            one_if_chosen = _equals(control, name)  # A formula. It is 0 while another option is chosen.
            effects.append(_effect(option, label, times=one_if_chosen))
    else:
        effects.append(_effect(section, control.label.lower(), times=_value_of(control.key)))
    return [effect for effect in effects if _does_something(effect)]


def _does_something(effect: _Effect) -> bool:
    """Return whether the file gives an effect any key that acts on the roll, such as "add" or "shift"."""
    return any(key in effect.section.values for key in _EFFECT_KEYS)


def _effect(section: Section, label: str, times: Formula) -> _Effect:
    """Read what one control or option does. ``times`` gives how often it applies, which is 0 while it is off."""
    return _Effect(
        section=section,
        label=label,
        times=times,
        add=section.number("add", default=0),
        shift=section.number("shift", default=0),
        thresholds=section.number("thresholds", default=0),
        dice=section.text("dice", default="", max_length=MOST_LINE_CHARACTERS),
    )


def _condition(when: Section, controls: dict[str, Control]) -> Formula:
    """Translate a rule's ``when`` into a formula that is 1 if all its tests hold."""
    when.refuse_keys_except(*controls)
    condition = _number(1)
    for key, value in when.values.items():
        control = controls[key]
        comparison = _COMPARISON.fullmatch(str(value))
        if comparison and isinstance(control, Number):
            limit = _number(int(comparison["number"]))
            test = _operation(comparison["operator"], _value_of(key), limit)
        elif control.accepts(value):
            test = _equals(control, value)
        elif isinstance(control, Number):
            raise when.mistake(
                key, f'write {control.allowed_in_words}, or a comparison such as ">=2"; not {quoted(value)}.'
            )
        else:
            raise when.mistake(key, f"write {control.allowed_in_words}; not {quoted(value)}.")
        condition = _operation("and", condition, test)
    return condition


def _summed_dice(file: Section, effects: list[_Effect], controls: dict[str, Control]) -> SummedDice:
    """Return the file's dice, with what its effects add to them or put in their place."""
    usual_dice = _read_dice_template(file, file.text("dice", max_length=MOST_LINE_CHARACTERS), controls)
    # Each choice is a test and the dice to throw if it holds. The usual dice have no test.
    choices: list[tuple[FileFormula | None, Template]] = [(None, usual_dice)]
    modifiers = []
    reasons = []
    for effect in effects:
        if effect.dice:
            applies = FileFormula("dice", effect.times)  # As a test, it holds unless the effect applies 0 times.
            other_dice = _read_dice_template(effect.section, effect.dice, controls)
            # Of several effects that replace the dice the last wins, so it is tried first.
            choices.insert(0, (applies, other_dice))
        if effect.add:
            modifiers.append((effect.label, FileFormula("add", effect.scaled(effect.add))))
        reasons += _reasons(effect)
    pool = PoolPlan("dice", label="", tone="", dice_alternatives=tuple(choices))
    return SummedDice(pool=pool, modifiers=tuple(modifiers), reasons=tuple(reasons))


def _reasons(effect: _Effect) -> list[tuple[FileFormula, Template]]:
    """Return the texts that explain an effect in a roll's result, as (test for when to show it, text) pairs.

    For an effect labelled "edge" that shifts the outcome, the text would come out as "edge: 1 up". A text is a tuple of
    fixed words and ``Blank``s, which formulas fill in. Each ``FileFormula`` starts with the key to name in an error.
    """
    applies = FileFormula("when", effect.times)
    if effect.shift:
        steps = effect.scaled(effect.shift)
        count = Blank(FileFormula("shift", _operation("abs", steps)))
        moves_up = FileFormula("shift", _operation(">", steps, _number(0)))
        moves_down = FileFormula("shift", _operation("<", steps, _number(0)))
        return [
            (moves_up, (f"{effect.label}: ", count, " up")),
            (moves_down, (f"{effect.label}: ", count, " down")),
        ]
    if effect.thresholds:
        raised_by = Blank(FileFormula("thresholds", effect.scaled(effect.thresholds)))
        return [(applies, (f"{effect.label} ", raised_by))]
    if effect.add:  # It is already shown, as a modifier.
        return []
    return [(applies, (effect.label,))]


def _read_dice_template(section: Section, notation: str, controls: dict[str, Control]) -> Template:
    """Check notation such as "{skill}d6 + 1", where ``{key}`` is a number control, and return it as a template."""
    # Splitting "2d{sides} + 1" gives "2d", "sides" and " + 1": after the first text, keys and texts take turns.
    first_text, *keys_and_texts = _PLACEHOLDER.split(notation)
    keys = keys_and_texts[0::2]
    texts_after = keys_and_texts[1::2]
    template: list[str | Blank] = [first_text]
    trial = first_text  # The notation with a number in place of each key, to find out whether it can be rolled.
    for key, text_after in zip(keys, texts_after, strict=True):
        control = _control_in_dice(section, controls, key, text_after)
        template += [Blank(FileFormula(key, _value_of(key))), text_after]
        # A default of 0 could mean no dice, so 1 is tried instead. A value that fails is refused when it is set.
        trial_value = control.default or min(1, control.high)
        trial += f"{trial_value}{text_after}"
    try:
        summed_side(trial)  # This raises if the dice cannot be rolled.
    except InputError as error:
        raise section.mistake("dice", str(error)) from None
    return tuple(template)


def _control_in_dice(section: Section, controls: dict[str, Control], key: str, text_after: str) -> Number:
    """Return the control that ``{key}`` names in a dice template. Raises InputError if it cannot stand there."""
    control = controls.get(key)
    if not isinstance(control, Number):
        raise section.mistake("dice", f"{{{key}}} is no number or counter. Use the key of one.")
    counts_dice = text_after.lstrip().startswith(("d", "D"))  # As in "{skill}d6".
    if counts_dice and control.low < 0:
        raise section.mistake("dice", f"{{{key}}} counts dice, so give that control min = 0 or more.")
    return control


def _outcomes(file: Section) -> tuple[tuple[Outcome, ...], list[int]]:
    """Return the outcomes, and the lowest total of each but the first."""
    section_by_id: dict[str, Section] = {}
    lowest_totals: list[int] = []
    for place, section in enumerate(file.sections("outcomes", fewest=2, most=MOST_OUTCOMES)):
        section.refuse_keys_except("id", "label", "from", "tone", "success")
        outcome_id = section.identifier("id", taken=section_by_id)
        section_by_id[outcome_id] = section
        if place != _WORST_PLACE:
            lowest_totals.append(section.number("from"))
        elif "from" in section.values:
            raise section.mistake("from", "remove it: the first outcome takes every total below the second's.")
        if len(lowest_totals) > 1 and lowest_totals[-1] <= lowest_totals[-2]:
            raise section.mistake("from", f"make it more than {lowest_totals[-2]}: outcomes run from worst to best.")
    return read_outcomes(section_by_id), lowest_totals


# The formulas are built, not parsed: version 1 allows keys such as "count", which are words of the formulas' own.


def _number(number: int) -> Formula:
    return Formula("number", argument=number)


def _value_of(key: str) -> Formula:
    """Return the formula for a control's value."""
    return Formula("control", argument=key)


def _operation(operation: str, *parts: Formula) -> Formula:
    return Formula(operation, parts)


def _equals(control: Control, value: Any) -> Formula:
    """Return a formula that is 1 while the control is set to this value, and otherwise 0."""
    if isinstance(control, Choice):
        return Formula("is", (_value_of(control.key),), argument=value)
    return _operation("==", _value_of(control.key), _number(int(value)))


def _added_up(formulas: list[Formula]) -> Formula:
    """Return a formula for the sum of these. It starts from 0, so that the list may be empty."""
    return _operation(ADD_ALL, _number(0), *formulas)
