"""One line of the history, as the fronts see it."""

from datetime import date, datetime, timedelta
from typing import Any

from msgspec import Struct, to_builtins

from companion.systems.games import dice
from companion.systems.registry import system_name
from companion.systems.rolling import Roll

# A game that runs past midnight is still the same evening.
_DAY_STARTS = timedelta(hours=6)


class Chance(Struct, frozen=True, array_like=True):
    outcome: str
    label: str
    tone: str
    chance: float


class Version(Struct, frozen=True, omit_defaults=True):
    """A roll as first made, or as amended by ``change``, with the odds that it had. This is a stored format."""

    roll: Roll
    chances: tuple[Chance, ...] = ()
    change: str = ""
    effects: dict[str, str] = {}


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

    @property
    def roll(self) -> Roll | None:
        return self.versions[-1].roll if self.versions else None

    @property
    def title(self) -> str:
        expression = self.roll.setup.get("expression") if self.roll and self.system == dice.GAME.id else None
        return f"{self.who} · {self.what or str(expression or self.game)[:40]}"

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
        }
        return [mark for mark, applies in marks.items() if applies]

    @property
    def lines(self) -> list[str]:
        """The arithmetic and what the outcome does. Where each member has a line, theirs is on it."""
        if self.roll is None:
            return []
        roll, effects = self.roll, self.versions[-1].effects
        if len(roll.parts) == len(roll.steps) and any(part.outcome in effects for part in roll.parts):
            texts = (effects.get(part.outcome) for part in roll.parts)
            return [f"{step} – {text}" if text else step for step, text in zip(roll.steps, texts, strict=True)]
        return [*roll.steps, *([effects[roll.outcome]] if roll.outcome in effects else [])]

    @property
    def amendments(self) -> list[str]:
        return [
            f"Was {old.roll.label} ({old.roll.summary}); amended to {new.change}"
            for old, new in zip(self.versions, self.versions[1:], strict=False)
        ]

    @property
    def line(self) -> str:
        """For chat, and for screen readers."""
        if self.roll is None:
            return f"{self.who}: rolled in secret{', voided' * self.voided}"
        note = f" — {self.note}" if self.note else ""
        return f"{self.title}: {self.roll.label} ({', '.join([self.roll.summary, *self.marks])}){note}"

    @property
    def edit_refusal(self) -> str:
        if self.secret:
            return "Reveal it first."
        return "This roll is voided." if self.voided else ""

    @property
    def reroll_refusal(self) -> str:
        """Why this roll cannot be re-rolled; empty if it can."""
        if self.edit_refusal or self.roll is None:
            return self.edit_refusal
        if not self.roll.reroll:
            return "These rules have no re-roll."
        if self.reroll_of:
            return "A re-roll stands."
        return "Already re-rolled." if self.rerolled else self.roll.reroll_barred

    def as_json(self) -> dict[str, Any]:
        assert self.roll
        described = {
            "id": self.id,
            "at": self.at.isoformat(),
            "who": self.who,
            "name": self.what,
            "system": system_name(self.system, self.roll.setup),
        }
        described |= _roll_json(self.roll)
        if self.roll.reroll:
            described["reroll_allowed"] = not (self.roll.reroll_barred or self.reroll_of or self.rerolled)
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
    extras = {"margin": roll.margin, "parts": to_builtins(roll.parts) or None}
    described |= {"steps": roll.steps, "critical": roll.critical}
    return described | {key: value for key, value in extras.items() if value is not None}
