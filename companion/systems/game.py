"""A game: its controls, and the rule that turns their values into a check."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from msgspec import Struct

from companion.errors import InputError, quoted
from companion.systems.check import Check
from companion.systems.controls import (
    OPPONENT_PREFIX,
    Choice,
    Control,
    Group,
    Members,
    Need,
    Setup,
    Toggle,
    opponent_of,
)

MODE = "mode"


class Modes(Struct, frozen=True):
    """Ways to roll that exclude each other, offered as one choice in a panel.

    ``options`` maps a label to the values that it sets. The first of those is the control that switches it on.
    """

    label: str
    help: str
    plain: str
    options: Mapping[str, Setup]
    needs: tuple[Need, ...] = ()


@dataclass(frozen=True, eq=False)
class Game:
    id: str
    title: str
    controls: tuple[Control, ...]
    rule: Callable[[Setup], Check]
    modes: Modes | None = None
    sides: tuple[str, str] = ("Your side", "Opponent")
    reminder: str = ""

    @cached_property
    def by_key(self) -> Mapping[str, Control]:
        return {control.key: control for control in self.controls}

    @cached_property
    def defaults(self) -> Setup:
        return {control.key: control.default for control in self.controls}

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

    def check(self, values: Setup) -> Check:
        return self.rule(self.validate(values))

    def check_draft(self, draft: Setup) -> Check:
        return self.check(self.effective(draft))

    def salvage(self, values: Setup) -> Setup:
        """A whole setup from stored values, which the game may have outgrown: what no longer fits is left out."""
        fitting = {
            key: value for key, value in values.items() if key in self.by_key and self.by_key[key].accepts(value)
        }
        return {**self.defaults, **fitting}

    def misfits(self, values: Setup) -> list[str]:
        """What ``salvage`` leaves out, in words."""
        outgrown = (
            key for key, value in values.items() if key not in self.by_key or not self.by_key[key].accepts(value)
        )
        return [f"{key} {quoted(values[key])} no longer fits this game, and is left out" for key in outgrown]

    def effective(self, draft: Setup) -> Setup:
        """What a panel's draft rolls. A draft keeps the values of hidden controls for when they come back."""
        setup = {**self.defaults, **draft}
        while ignored := [c for c in self.controls if setup[c.key] != c.default and c.unmet(setup)]:
            setup[ignored[0].key] = ignored[0].default
        return setup

    def compact(self, draft: Setup) -> dict[str, Any]:
        """Only the values that have an effect and are not defaults."""
        return {key: value for key, value in self.effective(draft).items() if value != self.defaults[key]}

    def rested(self, draft: Setup, saved: Setup, saved_of: Callable[[str, str], Setup]) -> Setup:
        """The draft after a roll: what lasts one roll is back at its saved value.

        ``saved_of`` finds the setup of the saved roll that a member came from, by their name and the roll's.
        """
        saved = self.salvage(saved)
        rested = {**draft, **_fleeting(self.controls, saved)}
        for control in self.controls:
            if isinstance(control, Members) and draft[control.key]:
                usual = dict(control.listed(saved[control.key] or []))
                rested[control.key] = [
                    member
                    | _fleeting(control.fields, usual.get(name) or saved_of(own.get("name", ""), own.get("roll", "")))
                    for member, (name, own) in zip(draft[control.key], control.listed(draft[control.key]), strict=True)
                ]
        return rested

    def filled(self, draft: Setup, saved: Setup, opponent: bool) -> Setup:
        """The draft with one side of its contest taken from a saved roll's own side."""
        saved, prefix = self.salvage(saved), OPPONENT_PREFIX * opponent
        return {**draft, **{prefix + key: saved[key] for key in opponent_of(self.defaults)}}

    @cached_property
    def panel(self) -> tuple[Control, ...]:
        """The controls that a panel offers: the mode takes the place of the toggles that it sets."""
        if self.modes is None:
            return self.controls
        labels = [self.modes.plain, *self.modes.options]
        mode = Choice(
            key=MODE,
            label=self.modes.label,
            help=self.modes.help,
            default=self.modes.plain,
            options=dict(zip(labels, labels, strict=True)),
            group=Group.RULES,
            needs=self.modes.needs,
        )
        return mode, *(c for c in self.controls if not (isinstance(c, Toggle) and c.key in self._mode_keys))

    def shown(self, draft: Setup) -> dict[str, Any]:
        """The value of each of the panel's controls that applies to this draft."""
        setup = dict(self.effective(draft))
        off = {key for key in self._mode_keys if setup[key] == self.defaults[key]}
        if self.modes:
            chosen = [label for label, key in zip(self.modes.options, self._mode_keys, strict=True) if key not in off]
            setup[MODE] = chosen[0] if chosen else self.modes.plain
        return {c.key: setup[c.key] for c in self.panel if c.key not in off and not c.unmet(setup)}

    def impersonal(self, draft: Setup) -> str:
        """The name of the draft's mode, if that uses none of the roller's own controls, as a saving throw does."""
        shown = self.shown(draft)
        own = any(c.key in shown and c.group is not Group.RULES and not c.opponents for c in self.controls)
        return "" if own else shown.get(MODE, "")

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


def _fleeting(controls: tuple[Control, ...], saved: Setup) -> dict[str, Any]:
    return {c.key: saved.get(c.key, c.default) for c in controls if c.group is Group.FLEETING}
