"""A game: its controls, and the rule that turns their values into a check."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from msgspec import Struct

from companion.engine.check import Check
from companion.engine.controls import Choice, Control, Layer, Members, Need, Setup, Toggle
from companion.engine.names import NO_NAMES, Names, named_check
from companion.engine.table_rules import TableRules
from companion.errors import InputError, quoted

MODE = "mode"


class Modes(Struct, frozen=True):
    """Ways to roll that exclude each other, offered as one choice in a form for a whole setup.

    ``options`` maps a label to the values that it sets. The first of those is the control that switches it on.
    """

    label: str
    help: str
    plain: str
    options: Mapping[str, Setup]
    needs: tuple[Need, ...] = ()


@dataclass(frozen=True, eq=False)
class Game:
    """A setup is a value for each of its ``controls``. ``table`` says how characters make one."""

    id: str
    title: str
    controls: tuple[Control, ...]
    rule: Callable[[Setup], Check]
    modes: Modes | None = None
    sides: tuple[str, str] = ("Your side", "Opponent")
    reminder: str = ""
    table: TableRules = field(default_factory=TableRules)
    credit: str = ""  # To a published game's makers.
    source: str = ""  # A homebrew's text, from which it can be made again.

    @cached_property
    def by_key(self) -> Mapping[str, Control]:
        return {control.key: control for control in self.controls}

    @cached_property
    def defaults(self) -> Setup:
        return {control.key: control.default for control in self.controls}

    @cached_property
    def table_controls(self) -> Mapping[str, Control]:
        """The controls, and the choices that stand for some of them at the table."""
        return {control.key: control for control in (*self.controls, *self.table.choices)}

    @cached_property
    def table_defaults(self) -> Setup:
        return {key: control.default for key, control in self.table_controls.items()}

    def layer_of(self, key: str) -> Layer | None:
        control = self.table_controls.get(key)
        return control.layer if control else None

    def validate(self, values: Setup) -> Setup:
        """The whole setup, with defaults filled in. Refuses what is unknown, out of range or would be ignored."""
        setup = dict(self.defaults)
        for key, value in values.items():
            if key not in self.by_key:
                known = ", ".join(self.by_key) or "none"
                raise InputError(f"{self.title} has no control {quoted(key)}. Its controls are: {known}.")
            setup[key] = self.by_key[key].validate(value)
        for control in self.controls:
            if setup[control.key] != control.default and (need := control.unmet(setup)):
                raise InputError(f"{control.key} would be ignored here: it applies only {need.words}.")
        return setup

    def check(self, values: Setup, names: Names = NO_NAMES) -> Check:
        return named_check(self.rule(self.validate(values)), names)

    def fitting(self, values: Setup) -> dict[str, Any]:
        """Those of some stored values that the game still takes: a homebrew may have outgrown the rest."""
        controls = self.table_controls
        return {key: value for key, value in values.items() if key in controls and controls[key].accepts(value)}

    def salvage(self, values: Setup) -> Setup:
        """A whole setup from stored values, leaving out what no longer fits."""
        return {**self.defaults, **self.fitting(values)}

    def misfits(self, values: Setup) -> list[str]:
        """What ``fitting`` leaves out, in words."""
        fitting = self.fitting(values)
        outgrown = (key for key in values if key not in fitting)
        return [f"{key} {quoted(values[key])} no longer fits this game, and is left out" for key in outgrown]

    def effective(self, draft: Setup) -> Setup:
        """What a draft rolls: a whole setup, with the controls that would be ignored back at their defaults."""
        setup = {key: draft.get(key, default) for key, default in self.defaults.items()}
        while ignored := [c for c in self.controls if setup[c.key] != c.default and c.unmet(setup)]:
            setup[ignored[0].key] = ignored[0].default
        return setup

    def compact(self, draft: Setup) -> dict[str, Any]:
        """Only the values that have an effect and are not defaults."""
        return {key: value for key, value in self.effective(draft).items() if value != self.defaults[key]}

    @cached_property
    def panel(self) -> tuple[Control, ...]:
        """The controls that a form for a whole setup offers: the mode takes the place of the toggles that it sets."""
        if self.modes is None:
            return self.controls
        labels = [self.modes.plain, *self.modes.options]
        mode = Choice(
            key=MODE,
            label=self.modes.label,
            help=self.modes.help,
            default=self.modes.plain,
            options=dict(zip(labels, labels, strict=True)),
            layer=Layer.SCENE,
            needs=self.modes.needs,
        )
        return mode, *(c for c in self.controls if not (isinstance(c, Toggle) and c.key in self._mode_keys))

    def of_member(self, members: Members) -> "Game":
        """The controls of one member of a list, as a game of their own for a form to show."""
        return replace(self, controls=members.fields, modes=None)

    def shown(self, draft: Setup) -> dict[str, Any]:
        """The value of each of the panel's controls that applies to this draft."""
        setup = dict(self.effective(draft))
        off = {key for key in self._mode_keys if setup[key] == self.defaults[key]}
        if self.modes:
            chosen = [label for label, key in zip(self.modes.options, self._mode_keys, strict=True) if key not in off]
            setup[MODE] = chosen[0] if chosen else self.modes.plain
        return {c.key: setup[c.key] for c in self.panel if c.key not in off and not c.unmet(setup)}

    def changed(self, draft: Setup, key: str, value: object) -> Setup:
        """The draft after one of the panel's controls has been set."""
        control = next((control for control in self.panel if control.key == key), None)
        if control is None:
            raise InputError(f"{self.title} has no control {quoted(key)}.")
        value = control.validate(value)
        if self.modes is None or key != MODE:
            return {**draft, key: value}
        current = self.shown(draft).get(MODE, "")
        if value == current:
            return draft
        reset = {key: self.defaults[key] for key in (*self._mode_keys, *self.modes.options.get(current, ()))}
        return {**draft, **reset, **self.modes.options.get(str(value), {})}

    def differences(self, old: Setup, new: Setup) -> list[str]:
        """What ``new`` has in place of ``old``, in words."""
        before, after = self.shown(old), self.shown(new)
        return [
            ("opponent: " if control.opponents else "") + control.describe(after[control.key])
            for control in self.panel
            if control.key in after and after[control.key] != before.get(control.key, control.default)
        ]

    @property
    def _mode_keys(self) -> list[str]:
        return [next(iter(values)) for values in self.modes.options.values()] if self.modes else []
