"""Who is in a roll, and what it did to them. These are stored formats."""

from typing import Any

from msgspec import Struct

from companion.dice.throwing import ThrownDie


class Participant(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """The roller or a target. ``uses`` are their move's stats, and ``chosen`` is what was chosen for them this roll."""

    name: str = ""
    character: int | None = None
    foe: bool = False
    stats: dict[str, Any] = {}
    uses: tuple[str, ...] = ()
    chosen: dict[str, Any] = {}


class Situation(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """All that bears on a roll beyond its setup: the sheets of those in it, and the move's words."""

    roller: Participant = Participant()
    targets: tuple[Participant, ...] = ()
    move: str = ""
    keywords: tuple[str, ...] = ()
    effects: dict[str, str] = {}
    fallen: tuple[str, ...] = ()  # The names of all at the table who are out of the fight.


class Wording(Struct, frozen=True, omit_defaults=True):
    """An outcome's text with its numbers filled in: the ``damage``, and the ``rest``."""

    damage: str = ""
    rest: str = ""

    @property
    def text(self) -> str:
        return "; ".join(filter(None, [self.damage, self.rest]))


class Hit(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """What a roll does to one target; or, with no name, to whomever it was meant for.

    ``plain`` tells nothing of the target's sheet, and ``actual`` takes it into account. ``before`` and ``after`` are
    the trackers that applying it changes, and ``change`` says that in words.
    """

    name: str = ""
    character: int | None = None
    outcome: str
    plain: Wording = Wording()
    actual: Wording = Wording()
    change: str = ""
    before: dict[str, Any] = {}
    after: dict[str, Any] = {}
    inflicted: tuple[str, ...] = ()  # The names of its conditions, even those that the target already had.
    down: bool = False
    unknown: bool = False  # Its damage could not be worked out, so it takes none off.


class Extra(Struct, frozen=True, omit_defaults=True):
    """Something spent on one target once the roll has been seen. Of each ``kind``, a target takes one ``amount``."""

    target: str
    kind: str
    amount: int
    label: str = ""


class Impact(Struct, frozen=True, omit_defaults=True):
    """``dice`` are those that the outcomes' texts threw. One that is ``automatic`` is applied without asking."""

    hits: tuple[Hit, ...] = ()
    dice: tuple[ThrownDie, ...] = ()
    automatic: bool = False

    @property
    def changes(self) -> list[Hit]:
        return [hit for hit in self.hits if hit.after and hit.character]
