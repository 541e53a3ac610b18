"""How a game is played with characters: what is on a sheet, and how sheets and targets become a setup."""

from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct

from companion.engine.controls import MOST_MEMBERS, Controls, Layer, Setup, Stats
from companion.engine.moves import Move

Opponents = Sequence[tuple[str, Setup]]  # Each target's name and own values.


class Targeting(Struct, frozen=True, kw_only=True):
    """The part that the chosen targets play in a roll."""

    role: str  # What they are called, such as "target" or "opponent".
    joined_by: str  # The word between the move and their names, as in "Hammer on Orc".
    controls: Controls = ()  # What each can be given for one roll.
    targets_answer: bool = False  # They roll a move of their own against the roller.
    move_can_answer: Callable[[Move], bool] = lambda _: True  # Which of their moves will do for that.
    targets_roll_instead: bool = False  # They make the roller's move in the roller's place.
    is_group: bool = False  # They roll together. Choosing them leaves the chosen enemies as they are.
    most_targets: int = MOST_MEMBERS  # How many can be chosen.
    odds_heading: str = ""  # The heading above their odds.


class Description(Struct, frozen=True, kw_only=True):
    """A roll in the table's words. Any part may be empty."""

    title: str = ""  # What the roll is called if it has no move.
    words_after_name: str = ""
    # New names for the rule's modifiers. {"characteristic": ("Might", 2)} shows 2 of that modifier as "Might +2".
    modifier_names: dict[str, tuple[str, int]] = {}
    notes: tuple[str, ...] = ()  # What the roller might not expect.


class CharacterRules:
    """How a game uses sheets and targets. The defaults suit a game that has neither.

    The ``values`` that these methods take hold all the game's controls, ``extra_controls`` too.
    """

    stat_controls: Controls = ()
    addable_stat_labels: Mapping[str, str] = {}  # The stats that a move can add, with their labels.
    move_controls: Controls | None = None  # The sheet editor's columns, if not every control of a move.
    optional_move_controls: Controls = ()  # Further columns, which few moves use. The Enter key passes over them.
    extra_controls: Controls = ()  # The rule never reads these: ``setup_with_targets`` turns them into its own.

    def controls_to_offer(self, controls: Controls, stats: Stats, base: Setup) -> Controls:
        """Return the controls to show when a character rolls. By default, these are all the game's ``controls``.

        A game can hide or swap some, going by the character's ``stats`` and by ``base``, which holds the values before
        any change for this one roll.
        """
        return controls

    def standard_moves(self, stats: Stats, foe: bool, values: Setup) -> tuple[Move, ...]:
        """Return the moves that anyone with these ``stats`` has without saving them, such as a test of Might.

        Which they are can depend on the controls' ``values``, such as the edition. By default there are none.
        """
        return ()

    def values_from_sheet(self, stats: Stats, stats_to_add: Sequence[str], values_before_sheet: Setup) -> Setup:
        """Return the control values that a character's sheet supplies to a move.

        By default, a stat sets the control of the same key, if that control's layer is the sheet. The other arguments
        are for games that override this: ``stats_to_add`` names the stats that the move can add, such as Might.
        """
        values = {}
        for control in self.stat_controls:
            if control.layer is Layer.SHEET and control.key in stats:
                values[control.key] = stats[control.key]
        return values

    def targeting(self, values: Setup) -> Targeting | None:
        """Return the part that targets play in a roll with these values, or None if it takes no targets."""
        return None

    def setup_with_targets(self, values: Setup, opponents: Opponents) -> Setup:
        """Return the setup that the game's rule is given, with the chosen targets worked into it.

        ``opponents`` has each target's name and own values. By default they are ignored, and ``values`` is the setup.
        """
        return values

    def describe(self, stats: Stats, move: Move | None, base: Setup, values: Setup) -> Description:
        """Return the words to show for a roll, such as its title and the names of its modifiers. By default, none.

        ``values`` are what will be rolled, and ``base`` is the same before any change for this one roll.
        """
        return Description()

    def numbers_in_short(self, values: Setup) -> str:
        """Return a few characters to stand beside a move's name, such as its die."""
        return ""

    def sheet_words(self, stats: Stats) -> list[str]:
        """Return a few short remarks on a sheet, such as "Level 2", to stand beside the character's name."""
        return []

    def hint_without_targets(self, values: Setup) -> str:
        """Return a hint to show when no target is chosen, although the roll depends on an opponent's values.

        For example, it can say which values stand in for the opponent's. By default there is no hint.
        """
        return ""
