"""The GM's unsaved setups: one draft for each game."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QObject, Signal

from companion.systems.controls import Setup
from companion.systems.game import Game


class Desk(QObject):
    changed = Signal()

    def __init__(self, games: Mapping[str, Game], tab: str, remembered: Mapping[str, Setup]) -> None:
        super().__init__()
        self.games = games
        self.game = games.get(tab) or next(iter(games.values()))
        self.before: Setup | None = None  # The draft before its last change, whose odds stay as an outline.
        self._drafts = {key: game.salvage(remembered.get(key, {})) for key, game in games.items()}

    @property
    def draft(self) -> Setup:
        return self._drafts[self.game.id]

    @property
    def setup(self) -> Setup:
        return self.game.effective(self.draft)

    def remembered(self) -> dict[str, dict[str, Any]]:
        return {
            key: {control.key: self._drafts[key][control.key] for control in game.controls if control.remembered}
            for key, game in self.games.items()
        }

    def choose_game(self, system: str) -> None:
        self.game, self.before = self.games[system], None
        self.changed.emit()

    def set(self, key: str, value: object) -> None:
        draft = self.game.changed(self.draft, key, value)
        if draft != self.draft:
            self.before, self._drafts[self.game.id] = self.draft, draft
            self.changed.emit()

    def load(self, system: str, setup: Setup) -> None:
        self._drafts[system] = self.games[system].salvage(setup)
        self.choose_game(system)
