"""The record of rolls."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

import msgspec

from companion.dice.faces import FaceSource
from companion.errors import InputError
from companion.systems.controls import Setup
from companion.systems.game import Game
from companion.systems.rolling import Roll, roll_game
from companion.table.database import Database

_NEWEST = 2**62
_VERSIONS = msgspec.json.Decoder(tuple[Roll, ...])
_SELECT = "SELECT *, EXISTS (SELECT 1 FROM rolls later WHERE later.reroll_of = rolls.id) FROM rolls"


@dataclass(frozen=True)
class Entry:
    id: int
    at: datetime
    who: str
    system: str
    game: str
    reroll_of: int | None
    roll: Roll
    rerolled: bool

    @property
    def title(self) -> str:
        return " · ".join(filter(None, [self.who, self.game]))

    @property
    def reroll_refusal(self) -> str:
        """Why this roll cannot be re-rolled; empty if it can."""
        if not self.roll.reroll:
            return "These rules have no re-roll."
        if self.reroll_of:
            return "A re-roll stands."
        return "Already re-rolled." if self.rerolled else self.roll.reroll_barred

    def as_json(self) -> dict[str, Any]:
        roll = self.roll
        extras = {"margin": roll.margin, "reroll_allowed": not self.reroll_refusal if roll.reroll else None}
        return {
            "id": self.id,
            "at": self.at.isoformat(),
            "who": self.who,
            "system": self.system,
            "setup": roll.setup,
            "faces": roll.faces,
            "total": roll.total,
            "outcome": roll.outcome,
            "steps": roll.steps,
        } | {key: value for key, value in extras.items() if value is not None}


class History:
    def __init__(self, database: Database) -> None:
        self._db = database

    def roll(self, game: Game, setup: Setup, source: FaceSource, who: str = "", reroll_of: int | None = None) -> Entry:
        roll = roll_game(game, setup, source)
        with self._db.writing():
            if reroll_of and (refusal := self.entry(reroll_of).reroll_refusal):
                raise InputError(refusal)
            at = datetime.now().astimezone().isoformat(timespec="seconds")
            self._db.run(
                "INSERT INTO rolls VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                (at, who, game.id, game.title, reroll_of, msgspec.json.encode([roll]).decode()),
            )
            return self.entry(self._db.value("SELECT last_insert_rowid()"))

    def entry(self, roll_id: int) -> Entry:
        return self._select("id = ?", roll_id)[0]

    def page(self, before: int | None, limit: int) -> list[Entry]:
        return self._select("id < ? ORDER BY id DESC LIMIT ?", before or _NEWEST, limit)

    def everything(self) -> list[Entry]:
        return self._select("1 ORDER BY id")

    def _select(self, clause: str, *parameters: object) -> list[Entry]:
        return [
            Entry(id_, datetime.fromisoformat(at), who, system, game, of, _VERSIONS.decode(versions)[-1], bool(again))
            for id_, at, who, system, game, of, versions, again in self._db.run(f"{_SELECT} WHERE {clause}", parameters)
        ]
