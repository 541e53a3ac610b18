"""The public flags of Kung Fu Demigods. A ``team`` or a ``target`` says what a roll is against."""

from typing import Any

from companion.engine.controls import Control, Need, Setup
from companion.engine.flags import as_flag
from companion.errors import InputError
from companion.games.kung_fu.controls import (
    A_TEAM,
    CONTESTED,
    EXPLODING,
    FIGHTER_CONTROLS,
    NOT_AGAINST_A_TEAM,
    TARGET,
    TEAM,
)
from companion.games.number_to_beat import NumberToBeatFlags, target_flag

_NO_TARGET = Need(CONTESTED.words, lambda flags: flags["target"] is None)
_NO_TEAM = Need(NOT_AGAINST_A_TEAM.words, lambda flags: flags["team"] is None)


class _KungFuFlags(NumberToBeatFlags, frozen=True):
    def setup_from_flags(self, flags: Setup) -> dict[str, Any]:
        """Translate flags into the controls' values. A ``team`` sets ``against``, as a ``target`` does."""
        if flags.get("team") is None:
            return super().setup_from_flags(flags)
        return {"against": A_TEAM} | super().setup_from_flags(flags)

    def changes_to_setup(self, setup: Setup, flags: Setup) -> dict[str, Any]:
        """Translate flags that are laid over a saved move's ``setup``.

        Raises InputError for a ``team`` if the roll also has a number to beat, whether from the flags or the move.
        """
        moves_target = self.flags_from_setup(setup)["target"]
        has_target = flags.get("target", moves_target) is not None
        if has_target and flags.get("team") is not None:
            raise InputError(f"team would be ignored here: it applies only {_NO_TARGET.words}.")
        return self.setup_from_flags(flags)

    def flags_from_setup(self, setup: Setup) -> dict[str, Any]:
        """Translate a setup into flags. A roll against a team always gets a list as its ``team``, even an empty one."""
        flags = super().flags_from_setup(setup)
        if setup["against"] == A_TEAM:
            flags["team"] = setup["team"] or []  # As a flag, None would mean that the roll is not against a team.
        return flags


def _fighters_flag(control: Control) -> Control:
    """Return a fighter's control as a public flag.

    Some controls, such as Power Level, apply only in a contest, which they tell from the setup's "against" value.
    There is no "against" flag, so as flags they apply whenever no ``target``, the number to beat, is given.
    """
    if CONTESTED in control.needs:
        return as_flag(control, _NO_TARGET)
    return control


KUNG_FU_FLAGS = _KungFuFlags(
    "Kung Fu Demigods",
    (
        *map(_fighters_flag, FIGHTER_CONTROLS),
        *(control.for_opponent(_NO_TARGET, _NO_TEAM) for control in FIGHTER_CONTROLS),
        as_flag(TEAM, _NO_TARGET),
        target_flag(TARGET),
        EXPLODING,
    ),
)
