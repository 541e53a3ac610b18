"""What can be varied in some setups, and across which values."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any, cast

from msgspec import Struct

from companion.engine.controls import (
    OPPONENT_PREFIX,
    Choice,
    Control,
    Kind,
    Members,
    Notation,
    Number,
    Setup,
    SmallCount,
    Toggle,
    modifier_control,
)
from companion.engine.outcomes import Outcome
from companion.errors import InputError
from companion.lab.dice_counts import MOST_DICE_WHEN_VARIED, dice_counts
from companion.lab.setups import ALL_TOGETHER, LabSetup

EXTRA_MODIFIER = "extra modifier"


class Variable(Struct, frozen=True, eq=False, dict=True):
    """Something in a setup that can be varied.

    Each value has a whole-number *position*. A number's position is the number itself, and an option's is its index.
    ``control`` gives the possible values, ``present_value`` is the value in the first setup, and ``apply`` returns a
    setup with another value. ``overridden_keys`` are the keys of the controls that the variable overrides.
    """

    key: str
    title: str
    control: Control
    present_value: Any
    apply: Callable[[LabSetup, Any], LabSetup]
    overridden_keys: frozenset[str] = frozenset()

    @cached_property
    def options(self) -> list[tuple[Any, str]]:
        """The values of a choice or a toggle, each with its label. A number has none."""
        if isinstance(self.control, Choice):
            return list(self.control.options.items())
        if isinstance(self.control, Toggle):
            return [(False, "off"), (True, "on")]
        return []

    @property
    def is_unset(self) -> bool:
        """Whether the variable has no value until it is varied, like a target number on a roll that has none."""
        return self.present_value is None

    @property
    def limits(self) -> tuple[int, int]:
        """The lowest and the highest position."""
        if isinstance(self.control, Number):
            return (self.control.low, self.control.high)
        return (0, len(self.options) - 1)

    @property
    def continuous(self) -> bool:
        """Whether the values lie on a scale, so that a chart can join them with a line."""
        return isinstance(self.control, Number) and not isinstance(self.control, SmallCount)

    @property
    def present_position(self) -> int | None:
        """The position of the present value, or None if the variable is unset."""
        if self.is_unset:
            return None
        if not self.options:
            return cast("int", self.present_value)  # A number is its own position.
        option_values = [value for value, _label in self.options]
        return option_values.index(self.present_value)

    def label(self, position: int) -> str:
        """Return the text for the value at a position, such as "+2" for a modifier or "Hard" for a difficulty."""
        if isinstance(self.control, Number):
            return self.control.text(position)
        _, text = self.options[position]
        return text

    def setup_at(self, setup: LabSetup, position: int) -> LabSetup:
        """Return a copy of a setup in which this variable has the value at ``position``."""
        if not self.options:
            return self.apply(setup, position)  # A number is its own position.
        value, _label = self.options[position]
        return self.apply(setup, value)


class Axis(Struct, frozen=True):
    """A variable, from one position to another. They may run either way."""

    variable: Variable
    first: int
    last: int

    @property
    def positions(self) -> range:
        """Every position from the first to the last, both included. It counts down if the last is the lower."""
        if self.last >= self.first:
            step = 1
        else:
            step = -1
        return range(self.first, self.last + step, step)

    @property
    def labels(self) -> list[str]:
        return [self.variable.label(position) for position in self.positions]


def variables_of(setups: Sequence[LabSetup]) -> list[Variable]:
    """Return the variables that apply to every setup.

    Setups of different games have no controls in common, so at most an extra modifier can be varied in them.
    """
    first, *others = setups
    variables = []
    if all(setup.game is first.game for setup in others):
        variables = list(_variables(first))
        for setup in others:
            keys = {variable.key for variable in _variables(setup)}
            variables = [variable for variable in variables if variable.key in keys]
    if all(setup.takes_modifier for setup in setups):
        extra = modifier_control(EXTRA_MODIFIER, "Extra modifier", help_text="")
        variables.append(
            Variable(extra.key, title=extra.label, control=extra, present_value=0, apply=LabSetup.with_modifier_added)
        )
    return variables


def outcomes_in(setup: LabSetup) -> tuple[Outcome, ...] | None:
    """Return a setup's outcomes, or None if it cannot be rolled. Plain dice have only totals, so theirs are empty."""
    try:
        return setup.check.outcomes
    except InputError:
        return None


def _variables(setup: LabSetup) -> Iterator[Variable]:
    """Yield what can be varied in a setup.

    In order: its own controls; the controls of other kinds of roll, and the numbers of dice in a typed expression;
    controls that both sides of a contest have; and the size and values of a group.
    """
    values = setup.values
    applying = {control.key: control for control in setup.game.controls if not control.unmet_need(values)}
    varying = [control for control in applying.values() if _can_vary(control, setup)]
    for control in varying:
        yield _variable(control, setup, key=control.key, title=control.title, control_keys=(control.key,))
    for control in applying.values():
        if isinstance(control, Kind):
            yield from _variables_of_other_kinds(control, setup)
        if isinstance(control, Notation):
            yield from _dice_count_variables(control, setup)
    for control in varying:
        opponents_key = OPPONENT_PREFIX + control.key
        if opponents_key in applying:
            title = f"{control.label}, both sides"
            yield _variable(
                control, setup, key=f"both {control.key}", title=title, control_keys=(control.key, opponents_key)
            )
    for control in applying.values():
        if isinstance(control, Members) and values[control.key]:
            yield from _member_variables(control, setup)


def _variable(control: Control, setup: LabSetup, key: str, title: str, control_keys: tuple[str, ...]) -> Variable:
    """Return a variable that runs through a control's values, and sets each control in ``control_keys`` to them.

    ``control_keys`` has the control's own key. For a variable such as "Die, both sides", it has the opponent's too.
    """
    return Variable(
        key,
        title,
        control,
        present_value=setup.values[control.key],
        apply=partial(_set_controls, control_keys),
        overridden_keys=frozenset(control_keys),
    )


def _can_vary(control: Control, setup: LabSetup) -> bool:
    """Return whether a control can be a variable.

    It must be a number, a toggle, or a choice other than the kind of roll. Changing it must not make the roll ignore
    anything else that is set.
    """
    if isinstance(control, Kind) or not isinstance(control, Number | Toggle | Choice):
        return False
    return _keeps_other_values(setup, _settings_to_try(control))


def _variables_of_other_kinds(kind_control: Kind, setup: LabSetup) -> Iterator[Variable]:
    """Yield variables for the controls that apply only to another kind of roll, such as a number to reach.

    Varying one switches the roll to that kind. They are offered only while the roll is of the default kind, and only if
    the switch would not make it ignore anything that is set.
    """
    for control_key, kind_it_needs in kind_control.option_needed_by_control.items():
        switch = {kind_control.key: kind_it_needs}
        is_default_kind = setup.values[kind_control.key] == kind_control.default
        if is_default_kind and _keeps_other_values(setup, [switch]):
            control = setup.game.by_key[control_key]
            yield Variable(
                control_key,
                control.title,
                control,
                present_value=None,  # It has no value until the kind of roll is switched.
                apply=partial(_switch_kind_and_set, switch, control_key),
                overridden_keys=frozenset([control_key, kind_control.key]),
            )


def _dice_count_variables(notation: Notation, setup: LabSetup) -> Iterator[Variable]:
    """Yield a variable for how many dice each group in an expression has, such as the d6s of "2d6 + 1d8"."""
    expression = setup.values[notation.key]
    for group in dice_counts(notation.key, expression):
        count_control = Number(key=group.key, label=group.title, help="", low=1, high=MOST_DICE_WHEN_VARIED)
        yield Variable(
            group.key,
            group.title,
            count_control,
            present_value=min(group.count, MOST_DICE_WHEN_VARIED),
            apply=partial(_set_dice_count, notation.key, group.key),
            overridden_keys=frozenset([group.key]),
        )


def _set_dice_count(control_key: str, variable_key: str, setup: LabSetup, count: int) -> LabSetup:
    """Return the setup with ``count`` dice in one group of its expression. A count of 5 turns 2d6+1 into 5d6+1.

    ``control_key`` names the control that holds the expression, and ``variable_key`` says which group to change.
    """
    expression = setup.values[control_key]
    group = next(group for group in dice_counts(control_key, expression) if group.key == variable_key)
    new_expression = group.expression_with_count(expression, str(count))
    return setup.with_values({control_key: new_expression})


def _settings_to_try(control: Number | Toggle | Choice) -> list[Setup]:
    """Return enough settings of a control to see what varying it does: every option, or both ends of a number."""
    if isinstance(control, Toggle):
        return [{control.key: False}, {control.key: True}]
    if isinstance(control, Choice):
        return [{control.key: option} for option in control.options]
    return [{control.key: control.low}, {control.key: control.high}]


def _keeps_other_values(setup: LabSetup, changes_to_try: Sequence[Setup]) -> bool:
    """Return whether all of a setup's values still apply after each of these changes, tried one at a time.

    It is False if a change would make the roll ignore something that is set, such as its team.
    """
    for change in changes_to_try:
        changed = {**setup.values, **change}
        # Whatever no longer applies is back at its default.
        as_the_rule_reads_it = setup.game.effective_values(changed)
        if as_the_rule_reads_it != changed:
            return False
    return True


def _member_variables(group: Members, setup: LabSetup) -> Iterator[Variable]:
    """Yield what can be varied about a group: each value for all its members at once, and perhaps its size.

    The size is offered only while the whole group's outcome is studied. A smaller group might lack a chosen member.
    """
    members = setup.values[group.key]  # A dict of values for each member.
    group_has_an_outcome = ALL_TOGETHER in setup.member_options
    no_member_is_chosen = setup.member_name == ALL_TOGETHER
    if group_has_an_outcome and no_member_is_chosen:
        size = Number(
            key=f"{group.key} size",
            label=f"{group.label} size (the first listed)",
            help="",
            low=1,
            high=len(members),
        )
        cut_to_size = partial(_keep_first, group.key)
        yield Variable(size.key, title=size.label, control=size, present_value=len(members), apply=cut_to_size)
    for field in group.fields:
        key = f"{group.key} {field.key}"
        now = members[0].get(field.key, field.default)  # Members may differ, so the first stands for them all.
        word_for_member = group.member_word.lower()
        title = f"{field.label}, every {word_for_member}"
        apply = partial(_set_for_each, group.key, field.key)
        yield Variable(key, title, field, present_value=now, apply=apply, overridden_keys=frozenset([key]))


def _set_controls(keys: Sequence[str], setup: LabSetup, value: object) -> LabSetup:
    """Return the setup with each of these controls set to the same value."""
    return setup.with_values(dict.fromkeys(keys, value))


def _switch_kind_and_set(switch: Setup, key: str, setup: LabSetup, value: object) -> LabSetup:
    """Return the setup changed to another kind of roll by the ``switch`` values, and with one control set."""
    return setup.with_values({**switch, key: value})


def _set_for_each(group_key: str, field_key: str, setup: LabSetup, value: object) -> LabSetup:
    """Return the setup with one field set to the same value for every member of a group."""
    members = [{**member, field_key: value} for member in setup.draft[group_key]]
    return setup.with_values({group_key: members})


def _keep_first(group_key: str, setup: LabSetup, size: int) -> LabSetup:
    """Return the setup with a group cut down to its first ``size`` members."""
    members = setup.draft[group_key]
    if size > len(members):
        raise InputError(f"This setup has only {len(members)}.")
    return setup.with_values({group_key: members[:size]})
