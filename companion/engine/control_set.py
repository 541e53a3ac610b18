"""A set of controls, and what can be done with a value for each of them."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from msgspec import Struct

from companion.engine.controls import Control, Controls, Setup
from companion.errors import InputError, quoted


class ControlSet(Struct, frozen=True, eq=False, dict=True):
    """Controls that are set together.

    A *setup* has a value for each control. A *draft* is what someone has chosen so far. It may lack some values, and
    may hold some that are *ignored* because the control does not apply, such as a test's difficulty on a saving throw.
    """

    title: str
    controls: Controls
    # What the roller's controls and the opponent's are called.
    side_titles: tuple[str, str] = ("Your side", "Opponent")

    @cached_property
    def by_key(self) -> Mapping[str, Control]:
        return {control.key: control for control in self.controls}

    @cached_property
    def defaults(self) -> Setup:
        return {control.key: control.default for control in self.controls}

    def validate(self, values: Setup) -> Setup:
        """Return a whole setup, with defaults filled in. Refuses what is unknown, out of range or would be ignored."""
        setup = dict(self.defaults)
        for key, value in values.items():
            setup[key] = self._control(key).validate(value)
        for control in self.controls:
            was_changed = setup[control.key] != control.default
            if was_changed and (need := control.unmet_need(setup)):
                raise InputError(f"{control.key} would be ignored here: it applies only {need.words}.")
        return setup

    def effective_values(self, draft: Setup) -> dict[str, Any]:
        """Return the whole setup that a draft rolls. Controls that would be ignored are back at their defaults."""
        setup = {key: draft.get(key, default) for key, default in self.defaults.items()}
        # Resetting one control can leave another with no effect, so they are reset one at a time.
        while ignored := self._first_ignored(setup):
            setup[ignored.key] = ignored.default
        return setup

    def non_default_values(self, draft: Setup) -> dict[str, Any]:
        """Return only the values that have an effect and are not defaults."""
        return {key: value for key, value in self.effective_values(draft).items() if value != self.defaults[key]}

    def applicable_values(self, draft: Setup) -> dict[str, Any]:
        """Return the value of each control that applies to a draft."""
        setup = self.effective_values(draft)
        return {control.key: setup[control.key] for control in self.controls if not control.unmet_need(setup)}

    def with_value(self, draft: Setup, key: str, value: object) -> Setup:
        """Return a copy of a draft with one value set. Raises InputError for an unknown key or a bad value."""
        return {**draft, key: self._control(key).validate(value)}

    def differences(self, old: Setup, new: Setup) -> list[str]:
        """Describe each value in ``new`` that differs from ``old``, as in "bonus +2".

        A control that does not apply to ``new`` is left out. One that did not apply to ``old`` was at its default.
        """
        before = self.applicable_values(old)
        differences = []
        for key, value in self.applicable_values(new).items():
            control = self.by_key[key]
            old_value = before.get(key, control.default)
            if value == old_value:
                continue
            if control.belongs_to_opponent:
                differences.append(f"opponent: {control.describe(value)}")
            else:
                differences.append(control.describe(value))
        return differences

    def _control(self, key: str) -> Control:
        """Return the control with this key, or raise InputError with a list of the keys that there are."""
        if key not in self.by_key:
            known = ", ".join(self.by_key) or "none"
            raise InputError(f"{self.title} has no control {quoted(key)}. Its controls are: {known}.")
        return self.by_key[key]

    def _first_ignored(self, setup: Setup) -> Control | None:
        """Return the first control that has been set but has no effect in this setup, or None."""
        for control in self.controls:
            if setup[control.key] != control.default and control.unmet_need(setup):
                return control
        return None
