"""Who is in a roll, and what it did to them. These are stored formats."""

from typing import Any

from msgspec import Struct

from companion.dice.throwing import ThrownDie
from companion.engine.changes import Change
from companion.words import joined


class Participant(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """The roller or a target. ``uses`` are their move's stats, and ``chosen`` is what was chosen for them this roll."""

    name: str = ""
    character: int | None = None
    foe: bool = False
    stats: dict[str, Any] = {}
    uses: tuple[str, ...] = ()
    chosen: dict[str, Any] = {}


NO_TARGET = Participant()  # Whoever a roll is meant for, when no target has been chosen.


class ConditionSource(Struct, frozen=True):
    """Someone at the table who caused one of the roller's conditions."""

    character: int
    name: str
    down: bool


class Situation(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """All that affects a roll beyond its setup: the sheets of those in it, and the move's words."""

    roller: Participant = Participant()
    targets: tuple[Participant, ...] = ()
    keywords: tuple[str, ...] = ()
    effects: dict[str, str] = {}
    escapes: str = ""
    sources: tuple[ConditionSource, ...] = ()


class Wording(Struct, frozen=True, omit_defaults=True):
    """An outcome's text with its numbers filled in: the ``damage``, and the ``rest``."""

    damage: str = ""
    rest: str = ""

    @property
    def text(self) -> str:
        return joined("; ", self.damage, self.rest)


class Hit(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """What a roll does to one target; or, with no name, to whomever it was meant for.

    ``plain`` tells nothing of the target's sheet, and ``actual`` takes it into account. Applying the roll puts the
    ``changes`` in the ledger.
    """

    name: str = ""
    character: int | None = None
    outcome: str
    plain: Wording = Wording()
    actual: Wording = Wording()
    changes: tuple[Change, ...] = ()
    taken: int | None = None  # The damage that ``actual`` tells of, where defences change it.
    unknown: bool = False  # Its damage could not be worked out, so it takes none off.


class Extra(Struct, frozen=True, omit_defaults=True):
    """Something spent on one target once the roll has been seen. Of each ``kind``, a target takes one ``amount``."""

    target: str
    kind: str
    amount: int
    label: str = ""


class Impact(Struct, frozen=True, omit_defaults=True):
    """What a roll does to all its targets.

    ``dice`` are those that were thrown for damage. An ``automatic`` impact is applied without asking.
    """

    hits: tuple[Hit, ...] = ()
    dice: tuple[ThrownDie, ...] = ()
    automatic: bool = False
