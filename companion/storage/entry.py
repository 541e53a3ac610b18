"""A roll as it is stored, with all that has happened to it since."""

from datetime import datetime
from typing import Any

from msgspec import Struct

from companion.dice.faces import Draw
from companion.engine.names import NO_NAMES, Names
from companion.engine.roll import Roll
from companion.engine.situation import Situation
from companion.storage.events import ApplyRecord, Position, StoredEvent


class Chance(Struct, frozen=True, array_like=True, rename={"outcome_id": "outcome"}):
    """The chance that one outcome had when a roll was made, which is stored for judging luck."""

    outcome_id: str
    label: str
    tone: str
    chance: float


class Origin(
    Struct,
    frozen=True,
    omit_defaults=True,
    kw_only=True,
    rename={
        "member_ids": "members",
        "rerolled_sides": "rerolled",
        "kept_slots": "kept",
        "hidden_foe_ids": "unseen",
        "reused_roll_id": "instead_of",
        "heading_suffix": "against",
        "answering_moves_by_name": "answers",
    },
):
    """How a roll came to be made. Rolls of campaign format 1 have none of it. This is a stored format.

    ``heading_suffix`` follows the move's name, as in " on Orc" or ", hard". ``member_ids`` gives the character's id for
    each name in the roll, and ``answering_moves_by_name`` the move that each answered with. A re-roll lists the sides
    that have re-rolled, this one last, and the slots of the dice that it kept.
    """

    request: dict[str, Any] | None = None
    amended: bool = False  # The setup is no longer the one that the request gave.
    heading_suffix: str = ""
    names: Names = NO_NAMES
    member_ids: dict[str, int] = {}
    answering_moves_by_name: dict[str, str] = {}
    hidden_foe_ids: tuple[int, ...] = ()  # The ids of the foes who took part while they were hidden from the players.
    has_unseen_cause: bool = False  # A hidden foe caused one of the roller's conditions, and its reasons may name them.
    situation: Situation | None = None
    rerolled_sides: tuple[str, ...] = ()
    kept_slots: tuple[str, ...] = ()
    reused_roll_id: int | None = None  # The roll whose dice this one took over.
    ticket: str = ""  # The id of the phone's request that made it, if one did.


class Version(
    Struct, frozen=True, omit_defaults=True, rename={"amendment_text": "change", "format_1_outcome_texts": "effects"}
):
    """A roll as first made, or as amended by ``amendment_text``, with the odds that it had. This is a stored format.

    No later format writes ``format_1_outcome_texts``.
    """

    roll: Roll
    chances: tuple[Chance, ...] = ()
    amendment_text: str = ""
    format_1_outcome_texts: dict[str, str] = {}
    origin: Origin = Origin()


class Entry(Struct, frozen=True):
    """A roll in the history.

    A secret one has no versions, name or note unless it is read with ``secrets``: what is not there cannot leak.
    """

    id: int
    at: datetime
    character_id: int
    roller_name: str  # The roller's name.
    move_name: str  # The move's name.
    system: str  # The game's id.
    game_title: str  # The game's title.
    reroll_of: int | None
    secret: bool
    voided: bool
    note: str
    versions: tuple[Version, ...]
    was_rerolled: bool
    applying_event: StoredEvent | None = None  # The event that applied it, while that stands.

    @property
    def position(self) -> Position:
        """The roll's place in the history. The 0 puts it before the events that follow it."""
        return self.id, 0

    @property
    def stands(self) -> bool:
        """Whether the roll still counts: it has been neither voided nor replaced by a re-roll."""
        return not (self.voided or self.was_rerolled)

    @property
    def apply_record(self) -> ApplyRecord | None:
        """How the roll was applied to its targets, or None if it has not been or that was taken back."""
        if self.applying_event is None:
            return None
        return self.applying_event.event.apply_record

    @property
    def roll(self) -> Roll | None:
        """The roll as last amended, or None if it is secret and was read without ``secrets``."""
        if self.versions:
            return self.versions[-1].roll
        return None

    @property
    def origin(self) -> Origin:
        """How the roll came to be made. Empty if it is secret and was read without ``secrets``."""
        if self.versions:
            return self.versions[-1].origin
        return Origin()

    @property
    def draws(self) -> list[Draw]:
        """Every die that any of its versions has thrown."""
        return [draw for version in self.versions for draw in version.roll.draws]

    @property
    def situation(self) -> Situation | None:
        """Who was in the roll, and what its outcomes do.

        It is None if the outcomes do nothing, or if the roll is secret and was read without ``secrets``.
        """
        if not self.versions:  # The roll is secret.
            return None
        latest = self.versions[-1]
        if latest.format_1_outcome_texts:  # Campaign format 1 stored only the outcomes' texts, and no situation.
            return Situation(outcome_texts=latest.format_1_outcome_texts)
        return latest.origin.situation

    @property
    def changed_since_applied(self) -> bool:
        """Whether the roll was applied, and has since been voided, re-rolled, or amended to do something else."""
        if self.apply_record is None:
            return False
        if not self.stands:
            return True
        version_count_when_applied = self.apply_record.version_count
        as_applied = self.versions[version_count_when_applied - 1]
        latest = self.versions[-1]
        same_situation = as_applied.origin.situation == latest.origin.situation
        does_the_same = same_situation and as_applied.roll.impact == latest.roll.impact
        return not does_the_same

    @property
    def real_dice(self) -> bool:
        """Whether any of the faces came from real dice, and were typed in."""
        return bool(self.roll and any(draw.real for draw in self.roll.draws))

    def has_rerolled(self, side: str) -> bool:
        """Return whether one side of this roll has already re-rolled their dice. The roller's side is ""."""
        if not self.reroll_of:
            return False
        # A re-roll of campaign format 1 lists no sides, and threw every side's dice.
        if not self.origin.rerolled_sides:
            return True
        return side in self.origin.rerolled_sides
