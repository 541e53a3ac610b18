"""Turns and rounds. Any game has them, and a game may declare what else happens as they pass."""

from collections.abc import Sequence
from enum import Enum, auto

from msgspec import Struct

from companion.engine.changes import AddToCounter, Change, SetCounter
from companion.engine.controls import Need, Stats, Toggle
from companion.engine.counters import counters_in
from companion.engine.moves import Move

# The trackers of the fight itself. With no round, no fight has been started.
ROUND = "round"
TURN_OF = "turn_of"  # The id of the character whose turn it is.
# A creature's trackers.
ACTED = "acted"  # They have had all their turns this round.
TURNS_TAKEN = "turns_taken"  # Kept only for a creature that has had some of its turns, and has more to come.
USED_THIS_ROUND = "used_this_round"  # These two list the ``name`` of each Limit that has been used up.
USED_THIS_FIGHT = "used_this_fight"
ENDING_WITH_THE_ROUND = (ACTED, TURNS_TAKEN, USED_THIS_ROUND)
ENDING_WITH_THE_FIGHT = (*ENDING_WITH_THE_ROUND, USED_THIS_FIGHT)

ACTED_STAT = Toggle(key=ACTED, label="Has acted", help="They have had their turn this round.")


class Phase(Enum):
    """A point in play at which a game's rules may change a creature or a side."""

    FIGHT_STARTS = auto()
    ROUND_STARTS = auto()
    TURN_STARTS = auto()
    FIGHT_ENDS = auto()
    AWARD = auto()  # The GM rewards the heroes for the fight that has just ended.
    REST = auto()


class Gain(Struct, frozen=True):
    """What a counter gains. The ``amount`` may have dice in it, as in "1d3 + 1"."""

    counter: str
    amount: str


def counter_gain_change(stats: Stats, counter: str, amount: int) -> Change:
    """Return the change that adds to one of a creature's counters, and starts counting it if need be."""
    if counter in counters_in(stats):
        return AddToCounter(counter, amount)
    return SetCounter(counter, amount)


class Limit(Struct, frozen=True, kw_only=True):
    """Something that a move uses up, such as the round's one triggered action."""

    name: str
    tracker: str  # USED_THIS_ROUND or USED_THIS_FIGHT.
    shared_by_side: bool = False  # The creature's whole side has only one.
    used_up_words: str  # What is said of a move that needs it, once it has been used.


class TurnRules:
    """What happens as turns pass. By default, nothing does: the roster only ticks off who has acted."""

    needs: tuple[Need, ...] = ()  # The house rules without which these rules are not in play, such as an edition.
    award = ""  # What the GM can give each hero after a fight, such as "a Victory".
    rest = ""  # What a long rest between fights is called, such as "a respite".

    def turns_per_round(self, stats: Stats) -> int:
        """Return how many turns a creature takes in a round. A game can give more than one, as to a solo monster."""
        return 1

    def creature_changes(self, phase: Phase, stats: Stats, foe: bool, round_number: int) -> list[Change]:
        """Return what happens to one creature at a phase. A turn's phases come only to the one whose turn it is."""
        return []

    def foes_side_changes(self, phase: Phase, heroes: Sequence[Stats], round_number: int) -> list[Change]:
        """Return what happens at a phase to the counters that the foes share. ``heroes`` are those still alive."""
        return []

    def gain_at_turn_start(self, stats: Stats) -> Gain | None:
        """Return what one of a creature's counters gains as its turn starts, or None."""
        return None

    def limits(self, move: Move) -> list[Limit]:
        """Return what using a move in a fight uses up."""
        return []

    def note_for_gm(self, phase: Phase, stats: Stats) -> str:
        """Return a note for the GM if a phase cannot act on a creature because its sheet lacks a number; else "".

        For example, a rest cannot refill a counter whose full value is not on the sheet.
        """
        return ""
