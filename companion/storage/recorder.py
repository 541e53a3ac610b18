"""Adds to the record of rolls. Nothing is returned before it is on the disk, and no roll is ever overwritten."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

import msgspec

from companion.dice.faces import FaceSource, KeptFaces
from companion.dice.work_budget import BRIEF_BUDGET, OutOfReachError, work_budget
from companion.errors import InputError
from companion.storage.characters import GM, GM_ID
from companion.storage.database import Database
from companion.storage.entry import Chance, Entry, Version
from companion.storage.history import History
from companion.systems.check import outcomes_of
from companion.systems.controls import Setup
from companion.systems.effects import Effects
from companion.systems.game import Game
from companion.systems.odds import odds_of
from companion.systems.rolling import Roll, roll_game
from companion.words import searchable, tidy

MOST_NOTE = 500


@dataclass(frozen=True)
class Move:
    """Everything about a roll but its faces."""

    game: Game
    setup: Setup
    character_id: int = GM_ID
    who: str = GM.name
    what: str = ""
    secret: bool = False
    effects: Effects = field(default_factory=dict)
    reroll_of: int | None = None

    @staticmethod
    def again(entry: Entry, game: Game, reroll: bool = False) -> "Move":
        assert entry.roll
        by = (entry.character_id, entry.who, entry.what)
        return Move(game, entry.roll.setup, *by, entry.secret, entry.versions[-1].effects, entry.id if reroll else None)


def amended_roll(entry: Entry, game: Game, setup: Setup, more: FaceSource) -> Roll:
    """Uses every die that any version has thrown, so amending back and forth never buys a fresh throw."""
    return roll_game(game, setup, KeptFaces([draw for each in entry.versions for draw in each.roll.draws], more))


class Recorder:
    def __init__(self, database: Database) -> None:
        self._db = database
        self._history = History(database)

    def record(self, move: Move, roll: Roll) -> Entry:
        versions = _encoded([Version(roll, _chances(move.game, move.setup), effects=dict(move.effects))])
        with self._db.writing():
            if move.reroll_of:
                _refuse(self._history.entry(move.reroll_of).reroll_refusal)
            game = move.game
            self._db.run(
                "INSERT INTO rolls (at, character_id, who, what, system, game, reroll_of, secret, versions)"
                " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (
                    _now(),
                    move.character_id,
                    move.who,
                    move.what,
                    game.id,
                    game.title,
                    move.reroll_of,
                    move.secret,
                    versions,
                ),
            )
            return self._changed(self._db.value("SELECT last_insert_rowid()"), "roll")

    def amend(self, roll_id: int, game: Game, roll: Roll) -> Entry:
        chances = _chances(game, roll.setup)
        with self._db.writing():
            entry = self._history.entry(roll_id)
            _refuse(entry.edit_refusal)
            change = ", ".join(game.differences(game.salvage(entry.versions[-1].roll.setup), roll.setup))
            _refuse("" if change else "Nothing has been changed.")
            versions = [*entry.versions, Version(roll, chances, change, entry.versions[-1].effects)]
            return self._set(roll_id, "amend", "versions", _encoded(versions))

    def void(self, roll_id: int, voided: bool) -> Entry:
        with self._db.writing():
            original = self._history.entry(roll_id).reroll_of
            if not voided and original and self._history.entry(original).rerolled:
                raise InputError("Another re-roll has taken its place.")
            return self._set(roll_id, "void" if voided else "unvoid", "voided", voided)

    def reveal(self, roll_id: int) -> Entry:
        return self._set(roll_id, "reveal", "secret", False)

    def annotate(self, roll_id: int, note: str) -> Entry:
        return self._set(roll_id, "note", "note", tidy(note, "A note", MOST_NOTE))

    def _set(self, roll_id: int, kind: str, column: str, value: object) -> Entry:
        with self._db.writing():
            self._db.run(f"UPDATE rolls SET {column} = ? WHERE id = ?", (value, roll_id))
            return self._changed(roll_id, kind)

    def _changed(self, roll_id: int, kind: str) -> Entry:
        entry = self._history.entry(roll_id)
        # Made from what anyone may see, so a search cannot find a secret result.
        words = " ".join([entry.line, entry.game, *(entry.roll.steps if entry.roll else ())])
        self._db.run("UPDATE rolls SET search = ? WHERE id = ?", (searchable(words[:1500]), roll_id))
        self._db.run("INSERT INTO changes VALUES (NULL, ?, ?, ?)", (roll_id, _now(), kind))
        if entry.reroll_of and kind in ("roll", "void", "unvoid"):
            self._changed(entry.reroll_of, "rerolled")
        return entry


def _chances(game: Game, setup: Setup) -> tuple[Chance, ...]:
    """Kept with the roll, for judging luck. A roll never waits long for them."""
    check = game.check(setup)
    if not outcomes_of(check):
        return ()
    try:
        with work_budget(BRIEF_BUDGET):
            odds = odds_of(check)
    except OutOfReachError:
        return ()
    return tuple(Chance(each.id, each.label, each.tone, weight / odds.total) for each, weight in odds.weights.items())


def _refuse(reason: str) -> None:
    if reason:
        raise InputError(reason)


def _encoded(versions: Sequence[Version]) -> str:
    return msgspec.json.encode(versions).decode()


def _now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")
