"""A roll that has been made. These are stored formats."""

from typing import Any

from msgspec import Struct

from companion.dice.faces import Draw
from companion.dice.throwing import ThrownDie
from companion.engine.situation import Impact

ACTOR = ""  # The owner of the roller's own dice and steps. Anyone else's go by their name.
OPPONENT = "Opponent"


class Hand(Struct, frozen=True):
    """The dice of one throw."""

    owner: str
    dice: tuple[ThrownDie, ...]


class Part(Struct, frozen=True, omit_defaults=True):
    """How one member of a crowd fared. Where the actor threw twice, ``met`` is the total that this member faced."""

    name: str
    total: int
    outcome: str
    label: str = ""
    met: int | None = None


class Roll(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """Complete in itself, so that it reads the same after its game's rules have changed. This is a stored format.

    ``owners`` says whose each of the ``steps`` is; rolls of campaign format 1 have none. ``detail`` stands beside
    the label. Where there are several hands, ``summary`` holds totals and no arithmetic. It is ``apart`` if it
    has no outcome of its own, only one for each of its ``parts``. ``tags`` and ``tallies`` go by their ids.
    """

    setup: dict[str, Any]
    draws: tuple[Draw, ...]
    hands: tuple[Hand, ...]
    total: int
    outcome: str
    label: str
    tone: str
    summary: str
    steps: tuple[str, ...]
    owners: tuple[str, ...] = ()
    detail: str = ""
    margin: int | None = None
    critical: bool = False
    parts: tuple[Part, ...] = ()
    reroll: str = ""
    reroll_barred: str = ""
    opponent_reroll_barred: str = ""
    apart: bool = False
    impact: Impact | None = None
    tags: tuple[str, ...] = ()
    tallies: dict[str, int] = {}

    @property
    def besides(self) -> list[str]:
        """Its tags and tallies in words, which its steps do not tell."""
        return [self.detail] if self.detail and (self.tags or self.tallies) else []

    @property
    def in_series(self) -> bool:
        """Whether its parts are rolls that the actor made one after another."""
        return self.apart and len(self.hands) > 1 and all(hand.owner == ACTOR for hand in self.hands)

    @property
    def outcomes_apart(self) -> dict[str, str]:
        """Each member's outcome by name, if they are ``apart``. In format 1, those who shared one throw were."""
        apart = self.apart or [hand.owner for hand in self.hands] == [ACTOR]
        return {part.name: part.outcome for part in self.parts} if apart else {}

    @property
    def faces(self) -> tuple[int | str, ...]:
        return tuple(draw.mark or draw.face for draw in self.draws)

    @property
    def reroll_allowed(self) -> bool | None:
        return not self.reroll_barred if self.reroll else None
