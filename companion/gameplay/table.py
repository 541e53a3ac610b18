"""The table as it stands: the games, the characters and the campaign's options."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from companion.engine.controls import Setup
from companion.engine.game import Game
from companion.engine.moves import Move
from companion.errors import InputError
from companion.games.homebrew.shipped import SHIPPED, shipped_game
from companion.storage.campaign import Campaign
from companion.storage.characters import GM, GM_ID, Character
from companion.storage.options import CampaignOptions

Games = Mapping[str, Game]


@dataclass(frozen=True, eq=False)
class Table:
    """Never changed once made, so any thread may read it. ``characters`` has the removed too, in the table's order."""

    installed: Games
    characters: Mapping[int, Character] = field(default_factory=lambda: {GM_ID: GM})
    options: CampaignOptions = field(default_factory=CampaignOptions)

    @cached_property
    def games(self) -> Games:
        """Those installed, and the shipped ones that the campaign has added. A file of the user's own comes first."""
        added = (each for each in self.options.added_games if each in SHIPPED and each not in self.installed)
        return {**self.installed, **{system: shipped_game(system) for system in added}}

    @cached_property
    def present(self) -> list[Character]:
        return [each for each in self.characters.values() if not each.removed]

    @cached_property
    def at_table(self) -> dict[int, Character]:
        """Those who can be chosen: not the monsters that wait to be brought in."""
        return {each.id: each for each in self.present if each.at_table}

    @cached_property
    def players(self) -> dict[int, Character]:
        """Those whom a phone may take."""
        return {each.id: each for each in self.at_table.values() if each.open_to_phones and each.playable}

    @cached_property
    def bestiary(self) -> list[Character]:
        """The imported monsters, and any other foe who has been sent from the table."""
        return [each for each in self.present if each.monster or not each.at_table]

    @cached_property
    def played_games(self) -> Games:
        """The games that the campaign has not hidden; or all of them, if it hides every one that is installed."""
        return {key: game for key, game in self.games.items() if key not in self.options.hidden_games} or self.games

    def game(self, system: str) -> Game:
        if system not in self.games:
            raise InputError(f"The game {system} is not installed.")
        return self.games[system]

    def house_rules(self, system: str) -> Setup:
        return self.options.house_rules.get(system, {})

    def named(self, name: str) -> Character | None:
        """Whoever has the name now, in any letter case."""
        return next((each for each in self.present if each.name.casefold() == name.casefold()), None)

    def moves_of(self, character: Character, game: Game, scene: Setup) -> tuple[Move, ...]:
        """A character's moves in one game: their own, then the game's standard ones."""
        values = {**game.table_defaults, **game.fitting(self.house_rules(game.id)), **game.fitting(scene)}
        own = (move for move in character.moves if move.system == game.id)
        return *own, *game.table.standard_moves(character.stats_in(game.id), values)

    @cached_property
    def fallen(self) -> dict[str, tuple[str, ...]]:
        """The names of those who are out of the fight, by system."""
        return {
            system: tuple(c.name for c in self.at_table.values() if game.table.is_down(c.stats_in(system), c.foe))
            for system, game in self.games.items()
        }

    def with_character(self, character: Character) -> "Table":
        return replace(self, characters={**self.characters, character.id: character})


class TableReader:
    """Reads a campaign's table, and reads it again only when the campaign or the ``games`` have changed."""

    def __init__(self, campaign: Campaign, games: Callable[[], Games]) -> None:
        self.campaign, self._games = campaign, games
        self._revision, self._table = -1, Table(games())

    def read(self) -> Table:
        if (revision := self.campaign.revision) != self._revision:
            characters = {each.id: each for each in self.campaign.roster.everyone()}
            self._revision, self._table = revision, Table(self._games(), characters, self.campaign.options)
        return self.last_read

    @property
    def last_read(self) -> Table:
        """With today's games. Until the campaign has been read, only the GM is at the table."""
        if self._table.installed is not self._games():
            self._table = replace(self._table, installed=self._games())
        return self._table
