"""For a game in which a roll may be made against a number: the choice of that, and its public flag."""

from dataclasses import replace
from typing import Any

from companion.engine.controls import Need, Number, Setup
from companion.engine.flags import Flags

NO_NUMBER = "nothing"
A_NUMBER = "number"
AGAINST_A_NUMBER = Need("to a roll against a number", lambda setup: setup["against"] == A_NUMBER)


class NumberToBeatFlags(Flags):
    """In public there is no ``against``: a roll is made against a number if it has a ``target``."""

    def read(self, flags: Setup) -> dict[str, Any]:
        values = {key: value for key, value in flags.items() if key != "target"}
        if flags.get("target") is None:
            return values
        return {"against": A_NUMBER, **values, "target": flags["target"]}

    def write(self, setup: Setup) -> dict[str, Any]:
        flags = {key: value for key, value in setup.items() if key != "against"}
        if setup["against"] != A_NUMBER:
            flags["target"] = None
        return flags


def target_flag(target: Number) -> Number:
    """Return the target's control as a public flag, which is left out when there is no number to beat."""
    return replace(target, default=None, needs=())
