"""The Power Roll's public flags, and how they are translated to and from its kinds of roll.

Inside the app, the controls ``kind`` and ``test_by`` say what kind of roll it is. The command line, the API and files
have neither. There, it follows from the flags ``saving_throw``, ``opposed``, ``group`` and ``difficulty``.
"""

from typing import Any

from companion.engine.controls import Choice, Need, Setup, Toggle
from companion.engine.flags import FlagSet, as_flag
from companion.errors import InputError
from companion.games.power_roll.controls import (
    ABILITY,
    DIFFICULTY,
    EDITION,
    GROUP,
    IN_DRAW_STEEL,
    NO_CRITICAL,
    OUTSIDE_GROUP_ROLL,
    RESISTED,
    ROLLERS_MODIFIERS,
    SAVE_ON,
    SAVING_THROW,
    TARGETS,
    TEST,
    TIER,
    TITLE,
    UNRESISTED,
    is_resisted,
    is_test_by,
    kind_of,
)

_NOT_A_TEST = "none"  # The ``difficulty`` flag of a roll that has no difficulty.
_NEEDS_DIFFICULTY = "A group test needs a difficulty: easy, medium or hard."
_A_SAVE = Need("to saving throws", lambda flags: flags["saving_throw"])
_NOT_SAVING = Need("outside a saving throw", lambda flags: not flags["saving_throw"])
_OPPOSED = Need("to opposed rolls", lambda flags: flags["opposed"])
_UNOPPOSED = Need("to a roll that is not opposed", lambda flags: not flags["opposed"])
_NO_GROUP = Need(OUTSIDE_GROUP_ROLL.words, lambda flags: flags["group"] is None)
_NO_TARGETS = Need("to a roll without targets", lambda flags: flags["targets"] is None)
_NO_DIFFICULTY = Need("to abilities", lambda flags: flags["difficulty"] == _NOT_A_TEST)
_NEEDS_FOR_TIERS = (IN_DRAW_STEEL, _NOT_SAVING, _UNOPPOSED)

_FLAGS = (
    EDITION,
    *(as_flag(control, *control.needs, _NOT_SAVING, _NO_GROUP) for control in ROLLERS_MODIFIERS),
    Toggle(
        key="saving_throw", label="Saving throw", help="One d10, with no edge, bane or bonus.", needs=(IN_DRAW_STEEL,)
    ),
    as_flag(SAVE_ON, _A_SAVE),
    Toggle(
        key="opposed",
        label="Opposed",
        help="The higher total wins. Our ruling: a natural 19 or 20 has no special effect.",
        describes_opponent=True,
        needs=(IN_DRAW_STEEL, _NOT_SAVING),
    ),
    *(control.for_opponent(_OPPOSED) for control in ROLLERS_MODIFIERS),
    Choice(
        key="difficulty",
        label="Difficulty",
        help=f"Makes the roll a test. {DIFFICULTY.help}",
        default=_NOT_A_TEST,
        options={_NOT_A_TEST: "Not a test", **DIFFICULTY.options},
        needs=(*_NEEDS_FOR_TIERS, _NO_TARGETS, UNRESISTED),
    ),
    as_flag(TIER, *_NEEDS_FOR_TIERS, _NO_GROUP),
    as_flag(RESISTED, *_NEEDS_FOR_TIERS),
    as_flag(NO_CRITICAL, *_NEEDS_FOR_TIERS, _NO_GROUP, _NO_DIFFICULTY, UNRESISTED),
    as_flag(TARGETS, *_NEEDS_FOR_TIERS, _NO_GROUP, UNRESISTED),
    as_flag(GROUP, *_NEEDS_FOR_TIERS),
)


class _PowerRollFlags(FlagSet, frozen=True):
    def setup_from_flags(self, flags: Setup) -> dict[str, Any]:
        """Translate flags into values. Those that only say what kind of roll it is become ``kind`` and ``test_by``."""
        values = {key: value for key, value in flags.items() if key not in ("saving_throw", "opposed")}
        if values.get("difficulty") == _NOT_A_TEST:
            del values["difficulty"]
        return _kind_implied(flags) | values

    def setup_from_saved_move_flags(self, flags: Setup) -> dict[str, Any]:
        """Translate a saved move's flags, and spell out the defaults that must replace what the scene has.

        Choosing a move changes only what the move names. The scene keeps the rest from the last roll, such as the
        opponent, and ``test_by``: whether a test is made alone, in a group or opposed.
        """
        values = self.setup_from_flags(flags)
        if "difficulty" in values:  # Choosing a plain test must end any group or opposed test in the scene.
            values.setdefault("test_by", "alone")
        if flags.get("opposed"):
            # Naming any of the opponent's numbers is what makes a move replace the scene's opponent.
            values.setdefault("vs_characteristic", 0)
        return values

    def changes_to_setup(self, setup: Setup, flags: Setup) -> dict[str, Any]:
        """Translate flags that are laid over a saved move's ``setup``, and return only the values that they change.

        The move keeps its kind of roll unless the flags ask for another. Raises InputError for a difficulty on a
        resisted ability, which would ignore it, and for a group test whose difficulty is given as "none".
        """
        # This guesses ``kind`` and ``test_by`` from the flags alone. The rest checks that guess against the move.
        values = self.setup_from_flags(flags)
        if flags.get("saving_throw") or flags.get("opposed"):
            return values  # These two say outright what kind of roll it is.
        still_resisted = flags.get("resisted", is_resisted(setup))
        if still_resisted and "difficulty" in values:
            raise InputError(f"difficulty would be ignored here: it applies only {UNRESISTED.words}.")
        names_a_group = values.get("test_by") == "group"
        is_group_test = names_a_group and not still_resisted
        if is_group_test and flags.get("difficulty") == _NOT_A_TEST:
            raise InputError(_NEEDS_DIFFICULTY)

        # The flags are allowed. Keep the guess only if they really ask for another kind of roll.
        if still_resisted and names_a_group:
            # The group was taken for a group test. On a resisted move, it lists the targets who resist instead.
            del values["kind"], values["test_by"]
            return values
        flags_ask_for_a_test = values.get("kind") == TEST
        if flags_ask_for_a_test:
            return values
        if _turns_test_into_ability(setup, flags):
            values["kind"] = ABILITY
        else:
            # The move keeps its kind. A difficulty of "none" was taken to mean an ability, but a save and an
            # opposed test have no difficulty either.
            values.pop("kind", None)
        return values

    def flags_from_setup(self, setup: Setup) -> dict[str, Any]:
        """Return a setup in the keys that programs and the command line use, which have no ``kind`` or ``test_by``."""
        flags = {key: value for key, value in setup.items() if key not in ("kind", "test_by")}
        flags["saving_throw"] = kind_of(setup) == SAVING_THROW
        flags["opposed"] = is_test_by(setup, "opposed")
        if DIFFICULTY.unmet_need(setup):  # A setup always holds a difficulty, even for a roll that takes none.
            flags["difficulty"] = _NOT_A_TEST
        if is_test_by(setup, "group"):
            flags["group"] = setup["group"] or []  # As a flag, None would mean that it is not a group test.
        return flags

    def validated_setup(self, flags: Setup) -> dict[str, Any]:
        """Validate and translate the flags of a roll that has no saved move. A group test must name its difficulty."""
        values = super().validated_setup(flags)
        if values.get("test_by") == "group" and "difficulty" not in values:
            raise InputError(_NEEDS_DIFFICULTY)
        return values


def _turns_test_into_ability(setup: Setup, flags: Setup) -> bool:
    """Return whether a move is a test that has a difficulty, and the flags laid over it ask for an ability."""
    wants_ability = flags.get("resisted") or flags.get("targets") or flags.get("difficulty") == _NOT_A_TEST
    move_has_difficulty = setup["kind"] == TEST and setup["test_by"] != "opposed"
    return bool(wants_ability and move_has_difficulty)


def _kind_implied(flags: Setup) -> dict[str, Any]:
    """Return the ``kind`` and ``test_by`` values that some flags imply, leaving out whichever they do not settle."""
    if flags.get("saving_throw"):
        return {"kind": SAVING_THROW}
    if flags.get("opposed"):
        return {"kind": TEST, "test_by": "opposed"}
    if flags.get("group") is not None and not flags.get("resisted"):  # A resisted ability's group are its targets.
        return {"kind": TEST, "test_by": "group"}
    if "difficulty" not in flags:
        return {}
    if flags["difficulty"] == _NOT_A_TEST:
        return {"kind": ABILITY}
    return {"kind": TEST}


POWER_ROLL_FLAGS = _PowerRollFlags(TITLE, _FLAGS)
