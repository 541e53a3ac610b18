"""Who is in a roll, and what it did to them. These are stored formats."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from companion.dice.throwing import ThrownDie
from companion.engine.adjusting import NO_ADJUSTMENT, Adjustment
from companion.engine.changes import Change
from companion.engine.moves import MAIN_ACTION, Action
from companion.words import joined


class Participant(
    Struct,
    frozen=True,
    omit_defaults=True,
    kw_only=True,
    rename={"character_id": "character", "stats_to_add": "uses", "explicit_values": "chosen"},
):
    """The roller or a target."""

    name: str = ""
    character_id: int | None = None  # Their id, or None for someone who is only a name.
    foe: bool = False
    stats: dict[str, Any] = {}  # Their sheet, with their trackers.
    stats_to_add: tuple[str, ...] = ()  # The stats that their move can add, such as Might.
    explicit_values: dict[str, Any] = {}  # What was set for them in this roll, by key, as in {"minions_hit": 3}.
    conditions_caused: tuple[str, ...] = ()  # The names of those that they have put on others.
    conditions_with_fallen_source: tuple[str, ...] = ()  # Those that they bear only from sources who are down.
    adjustment: Adjustment = NO_ADJUSTMENT  # A target has one only while the roll is being applied.


NO_TARGET = Participant()  # Whoever a roll is meant for, when no target has been chosen.


class ConditionSource(Struct, frozen=True, rename={"character_id": "character"}):
    """Someone at the table who caused one of the roller's conditions."""

    character_id: int
    name: str
    down: bool


class Situation(
    Struct,
    frozen=True,
    omit_defaults=True,
    kw_only=True,
    rename={"condition_sources": "sources", "outcome_texts": "effects", "escaped_condition": "escapes"},
):
    """All that affects a roll beyond its setup: the sheets of those in it, and the move's words."""

    roller: Participant = Participant()
    targets: tuple[Participant, ...] = ()
    keywords: tuple[str, ...] = ()
    outcome_texts: dict[str, str] = {}  # The text of what each outcome does, by the outcome's id.
    escaped_condition: str = ""  # The condition that the move can free its roller from.
    condition_sources: tuple[ConditionSource, ...] = ()
    action: Action = MAIN_ACTION
    for_self: bool = False  # The move is for the roller alone.


class Wording(Struct, frozen=True, omit_defaults=True):
    """An outcome's text with its numbers filled in: the ``damage``, and the ``rest``."""

    damage: str = ""
    rest: str = ""

    @property
    def text(self) -> str:
        """The whole wording, such as "5 damage; push 2"."""
        return joined("; ", self.damage, self.rest)


class Hit(
    Struct,
    frozen=True,
    omit_defaults=True,
    kw_only=True,
    rename={
        "character_id": "character",
        "outcome_id": "outcome",
        "damage_unknown": "unknown",
        "has_unread_text": "unread",
        "damage_taken": "taken",
        "as_written": "plain",
        "as_dealt": "actual",
    },
):
    """What a roll does to one target; or, with no name, to whomever it was meant for.

    ``as_written`` tells nothing of the target's sheet, and ``as_dealt`` takes it into account. Applying the roll puts
    the ``changes`` in the ledger.
    """

    name: str = ""
    character_id: int | None = None
    outcome_id: str
    as_written: Wording = Wording()
    as_dealt: Wording = Wording()
    changes: tuple[Change, ...] = ()
    damage_taken: int | None = None  # The damage that ``as_dealt`` tells of, where defences change it.
    damage_unknown: bool = False  # Its damage could not be worked out, so it takes none off.
    has_unread_text: bool = False  # Part of its text could not be read, and is left to the GM.
    conditions: tuple[str, ...] = ()  # The names of those that the move itself gives, even if the GM skips them.


class Extra(Struct, frozen=True, omit_defaults=True, rename={"target_name": "target"}):
    """Something spent on one target once the roll has been seen, such as 2 surges for more damage.

    ``kind`` is what is bought, and ``amount`` is how much is spent on it. A target has at most one extra of each kind.
    """

    target_name: str
    kind: str
    amount: int
    label: str = ""


def cost_of(extras: Iterable[Extra]) -> int:
    """Return how much some extras cost in all, such as a number of surges."""
    return sum(extra.amount for extra in extras)


class Impact(Struct, frozen=True, omit_defaults=True):
    """What a roll does to all its targets.

    ``dice`` are those that were thrown for damage. An ``automatic`` impact is applied without asking.
    """

    hits: tuple[Hit, ...] = ()
    dice: tuple[ThrownDie, ...] = ()
    automatic: bool = False
