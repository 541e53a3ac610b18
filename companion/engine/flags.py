"""A game's controls as they are known outside the app: on the command line, in Python, in files and in stored rolls."""

from typing import Any

from msgspec.structs import replace

from companion.engine.control_set import ControlSet
from companion.engine.controls import Control, Need, Setup


class FlagSet(ControlSet, frozen=True):
    """The public controls of a game. The defaults suit a game whose own controls are the public ones.

    Inside the app the kind of roll is one ``Kind`` control. Outside, it follows from flags such as ``saving_throw``. A
    game that has such flags overrides ``setup_from_flags`` and ``flags_from_setup``, and nothing else translates
    between the two.
    """

    def setup_from_flags(self, flags: Setup) -> dict[str, Any]:
        """Translate some flags into the values of the game's own controls."""
        return dict(flags)

    def flags_from_setup(self, setup: Setup) -> dict[str, Any]:
        """Translate a whole setup into flags."""
        return dict(setup)

    def setup_from_saved_move_flags(self, flags: Setup) -> dict[str, Any]:
        """Translate the flags of a move in a character file. By default this is the same as ``setup_from_flags``.

        A game can add values so that choosing the move resets the scene, as when a plain test ends a group test.
        """
        return self.setup_from_flags(flags)

    def changes_to_setup(self, setup: Setup, flags: Setup) -> dict[str, Any]:
        """Translate flags that are given on top of a saved move, as on the command line. Returns only what they change.

        ``setup`` is the move's own. It is for games in which a flag's meaning depends on the kind of move.
        """
        return self.setup_from_flags(flags)

    def validated_setup(self, flags: Setup) -> dict[str, Any]:
        """Validate and translate the flags of a roll that has no saved move. Raises InputError for a mistake."""
        return self.setup_from_flags(self.validate(flags))

    def flags_to_store(self, setup: Setup) -> dict[str, Any]:
        """Return the flags that a stored roll keeps: all that apply, except seldom-used ones left at their defaults."""
        flags = self.flags_from_setup(setup)
        recorded = {}
        for control in self.controls:
            value = flags[control.key]
            if control.seldom_used and value == control.default:
                continue
            applies = not control.unmet_need(flags)
            if applies:
                recorded[control.key] = control.value_to_store(value)
        return recorded


def as_flag(control: Control, *needs: Need) -> Control:
    """Return a copy of a game's control for use as a public flag, with ``needs`` in place of its own.

    The control's own needs test a setup. Flags can have other keys, so they need tests of their own.
    """
    return replace(control, needs=needs)
