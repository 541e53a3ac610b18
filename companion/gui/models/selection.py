"""The unsaved setups at this laptop: one draft for each character and game."""

import dataclasses
from collections.abc import Mapping

import msgspec
from PySide6.QtCore import QObject, Signal

from companion.errors import InputError
from companion.gui.models.campaign import CampaignModel
from companion.gui.models.games import GamesModel
from companion.storage.characters import GM, GM_ID, Character, SavedRoll
from companion.storage.recorder import Move
from companion.storage.settings import Draft, Settings
from companion.systems.controls import Setup
from companion.systems.effects import Effects
from companion.systems.game import Game


class Desk(QObject):
    changed = Signal()
    chosen = Signal()  # A game has been asked for, even if it is the same one.

    def __init__(self, library: GamesModel, live: CampaignModel, settings: Settings) -> None:
        super().__init__()
        self._live, self._settings = live, settings
        now = settings.now
        self._library, self._system = library, now.tab
        self.before: Setup | None = None  # The draft before its last change, whose odds stay as an outline.
        self.secret = False
        self._salvaged: tuple[Game, Draft, Setup] | None = None
        self._veiled: set[tuple[int, str]] = set()
        self.remembered = {system: dict(values) for system, values in now.remembered.items()}
        ours = now.desk_of == live.key
        self._character_id = now.character_id if ours else GM_ID
        self._drafts = {(draft.character_id, draft.system): draft for draft in now.drafts if ours}
        library.changed.connect(self._reloaded)
        live.opened.connect(self._clear)
        live.roster_changed.connect(self._forget_the_absent)

    @property
    def games(self) -> Mapping[str, Game]:
        return self._library.games

    @property
    def game(self) -> Game:
        return self.games.get(self._system) or next(iter(self.games.values()))

    @property
    def character(self) -> Character:
        chosen = self._live.character(self._character_id)
        return chosen if chosen and chosen.seated else GM

    @property
    def saved(self) -> SavedRoll | None:
        return self.character.saved(self._current.saved)

    @property
    def effects(self) -> Effects:
        return self.saved.effects if self.saved else {}

    @property
    def veiled(self) -> bool:
        """True from arming a secret roll until its setup is rolled openly or replaced: its odds tell its difficulty."""
        return self.secret or (self.character.id, self.game.id) in self._veiled

    @property
    def misfits(self) -> list[str]:
        return self.game.misfits(self._current.setup)

    @property
    def draft(self) -> Setup:
        """Asked for many times in each change, so the last answer is kept."""
        game, current = self.game, self._current
        if self._salvaged is None or self._salvaged[0] is not game or self._salvaged[1] is not current:
            self._salvaged = game, current, game.salvage(current.setup)
        return self._salvaged[2]

    @property
    def setup(self) -> Setup:
        return self.game.effective(self.draft)

    @property
    def move(self) -> Move:
        character, saved = self.character, self.saved
        what = saved.name if saved else ""
        if (mode := self.game.impersonal(self.draft)) and not (saved and self.game.impersonal(saved.setup) == mode):
            what = mode
        return Move(self.game, self.setup, character.id, character.name, what, self.secret, self.effects)

    def as_saved(self, name: str) -> SavedRoll:
        self.game.check(self.setup)
        return SavedRoll(name, self.game.id, self.game.compact(self.draft))

    def remember(self) -> None:
        self._settings.update(
            tab=self.game.id,
            remembered=self.remembered,
            desk_of=self._live.key,
            character_id=self.character.id,
            drafts=list(self._drafts.values()),
        )

    def choose_game(self, system: str) -> None:
        self._system, self.before = system, None
        self.changed.emit()
        self.chosen.emit()

    def choose_character(self, character_id: int) -> None:
        self._character_id = character_id
        self.choose_game(self.game.id)

    def choose_saved(self, saved: SavedRoll) -> None:
        """Choosing the roll that is already in hand keeps its modifiers."""
        if saved.system == self.game.id and saved == self.saved:
            self.changed.emit()
        else:
            self.load(saved.system, saved.setup, saved.name)

    def load(self, system: str, setup: Setup, saved: str = "") -> None:
        self._drafts[self.character.id, self.installed(system).id] = Draft(
            self.character.id, system, saved, dict(setup)
        )
        self._veiled.discard((self.character.id, system))
        self.choose_game(system)

    def installed(self, system: str) -> Game:
        if system not in self.games:
            raise InputError(f"The game {system} is not installed.")
        return self.games[system]

    def replace(self, draft: Setup) -> None:
        if draft != self.draft:
            before = self.draft
            changed = {
                c.key: draft[c.key] for c in self.game.controls if c.remembered and draft[c.key] != before[c.key]
            }
            self.remembered.setdefault(self.game.id, {}).update(changed)
            for key, other in self._drafts.items():
                if other.system == self.game.id and not other.saved:
                    self._drafts[key] = msgspec.structs.replace(other, setup=other.setup | changed)
            self._store(draft, before)

    def keep_secret(self, secret: bool) -> None:
        self.secret = secret
        self._veiled.discard((self.character.id, self.game.id))
        self.changed.emit()

    def spend(self) -> None:
        """What lasts one roll goes back to the saved roll's values, unless the setting keeps it."""
        was, key = (self.veiled, self.secret), (self.character.id, self.game.id)
        self._veiled = self._veiled | {key} if self.secret else self._veiled - {key}
        rested = self.draft
        if not self._settings.now.keep_modifiers:
            self.secret = False
            rested = self.game.rested(rested, self.saved.setup if self.saved else {}, self._saved_setup)
        if rested != self.draft or was != (self.veiled, self.secret):
            self._store(rested, None)

    def in_secret_if_armed(self, move: Move) -> Move:
        """Secret covers the next roll, however it is made."""
        return dataclasses.replace(move, secret=move.secret or self.secret)

    def spend_secret(self) -> None:
        if self.secret and not self._settings.now.keep_modifiers:
            self.secret = False
            self.changed.emit()

    @property
    def _current(self) -> Draft:
        character, system = self.character, self.game.id
        if (character.id, system) not in self._drafts:
            plain = SavedRoll("", system, dict(self.remembered.get(system, {})))
            first = next((roll for roll in character.rolls if roll.system == system), plain)
            self._drafts[character.id, system] = Draft(character.id, system, first.name, first.setup)
        return self._drafts[character.id, system]

    def _saved_setup(self, name: str, roll: str) -> Setup:
        rolls = (each.saved(roll) for each in self._live.characters if each.name == name)
        return next((saved.setup for saved in rolls if saved), {})

    def _store(self, draft: Setup, before: Setup | None) -> None:
        self._drafts[self.character.id, self.game.id] = msgspec.structs.replace(self._current, setup=dict(draft))
        self.before = before
        self.changed.emit()

    def _forget_the_absent(self) -> None:
        present = {each.id for each in self._live.characters}
        self._drafts = {key: draft for key, draft in self._drafts.items() if key[0] in present}
        self.changed.emit()

    def _reloaded(self) -> None:
        self.before = None
        self.changed.emit()

    def _clear(self) -> None:
        self._drafts = {key: draft for key, draft in self._drafts.items() if key[0] == GM_ID}
        self.choose_character(GM_ID)
