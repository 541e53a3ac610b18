"""A roll that has been made. These are stored formats."""

from collections.abc import Iterable
from enum import Enum
from typing import Any

from msgspec import Struct, field

from companion.dice.faces import Draw
from companion.dice.throwing import ThrownDie
from companion.engine.situation import Impact

ACTOR = ""  # The owner of the roller's own dice and steps. Anyone else's go by their name.
OPPONENT = "Opponent"


class Shape(Enum):
    """Who threw dice in a roll, and whose the outcomes are."""

    SOLO = "solo"
    CONTEST = "contest"  # The roller throws, then one opponent.
    TEAM = "team"  # The roller throws, then each opponent. There is one outcome for the whole.
    GROUP = "group"  # Each member throws. There is one outcome for the whole.
    SQUAD = "squad"  # The roller throws for each minion. There is one outcome for the whole.
    TARGETS = "targets"  # The roller throws once. Each target has an outcome.
    EACH = "each"  # Each target throws, and has an outcome.
    SERIES = "series"  # The roller makes several rolls, and each has an outcome.
    UNRECORDED = ""  # Only in a roll of an older campaign, until storage has worked its shape out.


class Hand(Struct, frozen=True, omit_defaults=True, rename={"modifier_words": "why"}):
    """The dice of one throw.

    Where several people throw, ``modifier_words`` names the throw's modifiers, and ``grade`` is what its total is worth
    by itself.
    """

    owner: str
    dice: tuple[ThrownDie, ...]
    modifier_words: str = ""
    grade: str = ""


class Part(Struct, frozen=True, omit_defaults=True, rename={"outcome_id": "outcome"}):
    """How one member of a crowd fared. If the actor threw twice, ``faced_total`` is the total that this one faced."""

    name: str
    total: int
    outcome_id: str
    label: str = ""
    faced_total: int | None = field(default=None, name="met")
    tone: str = "text"  # The colour of their outcome.


class Roll(
    Struct,
    frozen=True,
    omit_defaults=True,
    kw_only=True,
    rename={
        "outcome_id": "outcome",
        "flags": "setup",
        "arithmetic_lines": "steps",
        "line_owners": "owners",
        "reroll_label": "reroll",
        "why_reroll_barred": "reroll_barred",
        "why_opponent_reroll_barred": "opponent_reroll_barred",
    },
):
    """A roll, complete in itself so that it reads the same after its game's rules change. This is a stored format.

    Where there are several hands, ``summary`` holds totals and no arithmetic.
    """

    shape: Shape = Shape.UNRECORDED
    flags: dict[str, Any]  # The game's public flags.
    draws: tuple[Draw, ...]  # Every face that was drawn, in order.
    hands: tuple[Hand, ...]
    total: int
    outcome_id: str  # The outcome's id.
    label: str
    tone: str
    summary: str
    arithmetic_lines: tuple[str, ...]  # The arithmetic, line by line.
    # Whose each of the ``arithmetic_lines`` is. Rolls of campaign format 1 have none.
    line_owners: tuple[str, ...] = ()
    detail: str = ""  # Words to show beside the label, such as the tags and tallies.
    margin: int | None = None  # In a contest, the roller's total less the opponent's.
    critical: bool = False
    parts: tuple[Part, ...] = ()
    reroll_label: str = ""  # The label of the re-roll that this kind of roll has, or "" if it has none.
    why_reroll_barred: str = ""  # Why the roller's dice may not be re-rolled, or "" if they may.
    why_opponent_reroll_barred: str = ""
    impact: Impact | None = None
    tags: tuple[str, ...] = ()  # The ids of those that came up.
    tallies: dict[str, int] = {}  # By id.
    # For a homebrew's second throw, the dice that it took, by their ids. ``draws`` has both throws.
    thrown_again: tuple[str, ...] = ()

    @property
    def special_throw(self) -> str:
        """The name of a special throw, or "". It is stored only at the end of the label, as in "Tier 3, critical"."""
        if not self.critical:
            return ""
        _outcome, _comma, name = self.label.rpartition(", ")
        return name

    @property
    def tag_lines(self) -> list[str]:
        """A line with the roll's tags and tallies in words, to add to its arithmetic; or no line if it has none."""
        # In a roll with tags or tallies, ``detail`` lists them. In any other it holds something else.
        if self.detail and (self.tags or self.tallies):
            return [self.detail]
        return []

    @property
    def outcome_by_member(self) -> dict[str, str]:
        """The outcome of each member, by name. It is empty if the roll has one outcome for the whole."""
        return outcome_by_member(self.shape, self.parts)

    @property
    def faces(self) -> tuple[int | str, ...]:
        """What each die showed, in the order thrown: its symbol if it has one, and otherwise its number."""
        return tuple(draw.mark or draw.face for draw in self.draws)

    @property
    def reroll_allowed(self) -> bool | None:
        """Whether the dice allow a re-roll. None if this kind of roll never has one."""
        if self.reroll_label:
            return not self.why_reroll_barred
        return None


def outcome_by_member(shape: Shape, parts: Iterable[Part]) -> dict[str, str]:
    """Return each member's outcome by name. Empty for the shapes of roll that have one outcome for the whole."""
    if shape in (Shape.TARGETS, Shape.EACH, Shape.SERIES):
        return {part.name: part.outcome_id for part in parts}
    return {}
