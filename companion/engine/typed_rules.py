"""Lets a game's rule read a typed struct, so that mypy can check it."""

from collections.abc import Callable
from typing import TypeVar

from msgspec import Struct, convert

from companion.engine.check import Check
from companion.engine.controls import OPPONENT_PREFIX, Controls, Members, Setup

SetupStruct = TypeVar("SetupStruct", bound=Struct)


def typed_rule(
    rule: Callable[[SetupStruct], Check], struct: type[SetupStruct], controls: Controls
) -> Callable[[Setup], Check]:
    """Wrap a ``rule`` that takes a ``struct``, with a field for each control, so that it takes a plain setup.

    The opponent's controls are gathered in the field ``opponent``, so that "vs_die" becomes ``opponent.die``. Each
    member of a list, such as a target, has their defaults filled in and is given a unique name.
    """
    opponents_keys = [control.key for control in controls if control.belongs_to_opponent]
    member_lists = [control for control in controls if isinstance(control, Members)]

    def rule_for_setup(setup: Setup) -> Check:
        """Convert a setup to the struct, and call the rule with it."""
        fields = dict(setup)
        fields["opponent"] = {key.removeprefix(OPPONENT_PREFIX): setup[key] for key in opponents_keys}
        for list_control in member_lists:
            if members := setup[list_control.key]:
                fields[list_control.key] = [
                    {**values, "name": name} for name, values in list_control.named_setups(members)
                ]
        return rule(convert(fields, struct))

    return rule_for_setup
