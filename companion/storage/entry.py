"""One line of the history, as the fronts see it."""

from datetime import date, datetime, timedelta
from typing import Any

from msgspec import Struct

from companion.engine.names import NO_NAMES, Names
from companion.engine.roll import ACTOR, Roll
from companion.engine.situation import Extra, Hit, Impact, Situation, Wording
from companion.games import dice
from companion.games.registry import system_name

# A game that runs past midnight is still the same evening.
_DAY_STARTS = timedelta(hours=6)


class Chance(Struct, frozen=True, array_like=True):
    outcome: str
    label: str
    tone: str
    chance: float


class Origin(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """How a roll came to be made. Rolls of campaign format 1 have none of it. This is a stored format.

    ``against`` follows the move's name, as in " on Orc" or ", hard". ``members`` gives the character's id for each
    name in the roll. A re-roll lists the sides that have ``rerolled``, this one last, and the slots of dice ``kept``.
    """

    request: dict[str, Any] | None = None
    amended: bool = False  # The setup is no longer the one that the request gave.
    against: str = ""
    names: Names = NO_NAMES
    members: dict[str, int] = {}
    situation: Situation | None = None
    rerolled: tuple[str, ...] = ()
    kept: tuple[str, ...] = ()
    ticket: str = ""  # The id of the phone's request, by which a repeat of that is known even after a restart.


class Version(Struct, frozen=True, omit_defaults=True):
    """A roll as first made, or as amended by ``change``, with the odds that it had. This is a stored format.

    Only format 1 wrote ``effects``.
    """

    roll: Roll
    chances: tuple[Chance, ...] = ()
    change: str = ""
    effects: dict[str, str] = {}
    origin: Origin = Origin()


class Applied(Struct, frozen=True, omit_defaults=True):
    """What a roll did to the sheets, when it had this many ``versions``. This is a stored format."""

    versions: int
    impact: Impact
    extras: tuple[Extra, ...] = ()


class Entry(Struct, frozen=True):
    """A secret one has no versions, name or note unless read with ``secrets``: what is not there cannot leak."""

    id: int
    at: datetime
    character_id: int
    who: str
    what: str
    system: str
    game: str
    reroll_of: int | None
    secret: bool
    voided: bool
    note: str
    versions: tuple[Version, ...]
    rerolled: bool
    applied: Applied | None = None

    @property
    def roll(self) -> Roll | None:
        return self.versions[-1].roll if self.versions else None

    @property
    def origin(self) -> Origin:
        return self.versions[-1].origin if self.versions else Origin()

    @property
    def situation(self) -> Situation | None:
        """None if the roll's outcomes have no effects."""
        effects = self.versions[-1].effects if self.versions else {}
        return Situation(effects=effects) if effects else self.origin.situation

    @property
    def misapplied(self) -> bool:
        """Whether it was applied, and has been amended, voided or replaced since."""
        return self.applied is not None and (
            self.voided or self.rerolled or self.applied.versions != len(self.versions)
        )

    @property
    def hits(self) -> tuple[Hit, ...]:
        """What it did, if it has been applied; or else what it would have done when it was rolled."""
        roll = self.roll
        if roll is None:
            return ()
        if impact := self.applied.impact if self.applied and not self.misapplied else roll.impact:
            return impact.hits
        texts = self.versions[-1].effects
        words = {
            name: (each, Wording(rest=texts.get(each, "")))
            for name, each in (roll.outcomes_apart or {"": roll.outcome}).items()
        }
        return tuple(Hit(name=name, outcome=each, plain=w, actual=w) for name, (each, w) in words.items() if texts)

    @property
    def hit_lines(self) -> list[str]:
        """For the log: what it does, and to whom if that differs."""
        names: dict[str, list[str]] = {}
        for hit in (each for each in self.hits if each.actual.text):
            names.setdefault(hit.actual.text, []).append(hit.name)
        return [
            f"{text}: {', '.join(whom)}" if len({hit.actual.text for hit in self.hits}) > 1 else text
            for text, whom in names.items()
        ]

    @property
    def title(self) -> str:
        return f"{self.who} · {self.heading}"

    @property
    def heading(self) -> str:
        """What was rolled, and against whom."""
        expression = self.roll.setup.get("expression") if self.roll and self.system == dice.GAME.id else None
        return (self.what or str(expression or self.game)[:40]) + self.origin.against

    @property
    def evening(self) -> date:
        return (self.at - _DAY_STARTS).date()

    @property
    def real_dice(self) -> bool:
        return bool(self.roll and any(draw.real for draw in self.roll.draws))

    @property
    def marks(self) -> list[str]:
        marks = {
            "voided": self.voided,
            "secret": self.secret and self.roll,
            "own dice": self.real_dice,
            "re-roll": self.reroll_of,
            "replaced by a re-roll": self.rerolled,
            "amended": len(self.versions) > 1,
            "applied": self.applied and not self.applied.impact.automatic,
        }
        return [mark for mark, applies in marks.items() if applies]

    @property
    def amendments(self) -> list[str]:
        return [
            f"Was {old.roll.label} ({', '.join([old.roll.summary, *old.roll.besides])}); amended to {new.change}"
            for old, new in zip(self.versions, self.versions[1:], strict=False)
        ]

    @property
    def line(self) -> str:
        """For chat, and for screen readers."""
        if self.roll is None:
            return f"{self.who}: rolled in secret{', voided' * self.voided}"
        note = f" — {self.note}" if self.note else ""
        standings = [self.roll.detail] if self.roll.detail and not self.roll.parts else []
        does = "".join(f"; {line}" for line in self.hit_lines) if self.roll.impact else ""
        details = ", ".join([self.roll.summary, *standings, *self.marks])
        return f"{self.title}: {self.roll.label} ({details}){does}{note}"

    @property
    def steps(self) -> list[str]:
        """The arithmetic, and then what it does."""
        assert self.roll
        return [*self.roll.steps, *(self.hit_lines if self.roll.impact else ())]

    @property
    def edit_refusal(self) -> str:
        if self.secret:
            return "Reveal it first."
        return "This roll is voided." if self.voided else ""

    def has_rerolled(self, side: str) -> bool:
        """Whether a side's dice are already their second. A re-roll of format 1 threw every side's."""
        return bool(self.reroll_of) and (side in self.origin.rerolled or not self.origin.rerolled)

    def as_json(self) -> dict[str, Any]:
        assert self.roll
        described = {
            "id": self.id,
            "at": self.at.isoformat(),
            "who": self.who,
            "name": self.what,
            "system": system_name(self.system, self.roll.setup),
        }
        described |= _roll_json(self.roll) | {"steps": self.steps}
        if self.roll.reroll:
            described["reroll_allowed"] = not (self.roll.reroll_barred or self.has_rerolled(ACTOR) or self.rerolled)
        return described | {
            "reroll_of": self.reroll_of,
            "real_dice": self.real_dice,
            "secret": self.secret,
            "voided": self.voided,
            "note": self.note,
            "earlier": [_roll_json(version.roll) for version in self.versions[:-1]],
        }


def _roll_json(roll: Roll) -> dict[str, Any]:
    described = {"setup": roll.setup, "faces": roll.faces, "total": roll.total, "outcome": roll.outcome}
    parts = [{"name": part.name, "total": part.total, "outcome": part.outcome} for part in roll.parts]
    extras = {"margin": roll.margin, "parts": parts or None, "tags": roll.tags or None, "tallies": roll.tallies or None}
    described |= {"steps": roll.steps, "critical": roll.critical}
    return described | {key: value for key, value in extras.items() if value is not None}
