"""For a game in which a roll may be made against a number: the choice of that, and its public flag."""

from typing import Any

from msgspec.structs import replace

from companion.engine.controls import Need, Number, Setup
from companion.engine.flags import FlagSet

# Two options of a game's ``against`` control. With A_NUMBER, its ``target`` control holds the number to reach.
NO_NUMBER = "nothing"
A_NUMBER = "number"
AGAINST_A_NUMBER = Need("to a roll against a number", lambda setup: setup["against"] == A_NUMBER)


class NumberToBeatFlags(FlagSet, frozen=True):
    """Translates between the ``against`` and ``target`` controls, and the single ``target`` flag.

    Flags, which the command line, the API and files use, have no ``against``. There, a roll is made against a number
    if its ``target`` is not None.
    """

    def setup_from_flags(self, flags: Setup) -> dict[str, Any]:
        """Translate flags into the controls' values.

        ``target=12`` also sets ``against`` to A_NUMBER, unless the flags give ``against``. ``target=None`` is dropped.
        """
        values = {key: value for key, value in flags.items() if key != "target"}
        if flags.get("target") is None:
            return values
        return {"against": A_NUMBER, **values, "target": flags["target"]}

    def flags_from_setup(self, setup: Setup) -> dict[str, Any]:
        """Translate a setup into flags. ``target`` is None unless the roll is against a number."""
        flags = {key: value for key, value in setup.items() if key != "against"}
        if setup["against"] != A_NUMBER:
            flags["target"] = None
        return flags


def target_flag(target: Number) -> Number:
    """Return the ``target`` control as a public flag. It can always be given, and None means no number to beat."""
    return replace(target, default=None, needs=())
