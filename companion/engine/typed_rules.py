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
    """Return a rule that takes a setup, from one that takes a struct with a field for each control.

    The opponent's controls arrive together as ``opponent``, under the names of the roller's own. Each member of a
    list arrives whole, with a name that no other has.
    """
    opponents_keys = [control.key for control in controls if control.is_opponents]
    member_lists = [control for control in controls if isinstance(control, Members)]

    def rule_for_setup(setup: Setup) -> Check:
        fields = dict(setup)
        fields["opponent"] = {key.removeprefix(OPPONENT_PREFIX): setup[key] for key in opponents_keys}
        for members in member_lists:
            if setup[members.key]:
                fields[members.key] = [{**values, "name": name} for name, values in members.listed(setup[members.key])]
        return rule(convert(fields, struct))

    return rule_for_setup
