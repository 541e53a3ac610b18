"""The table as it stands: the games, the characters and the campaign's options."""

from collections.abc import Callable, Mapping
from functools import cached_property

from msgspec import Struct, field
from msgspec.structs import replace

from companion.engine.changes import Change
from companion.engine.conditions import Condition
from companion.engine.controls import Setup
from companion.engine.counters import SIDE_NAMES, CounterRule, counters_in
from companion.engine.fight import FightRules
from companion.engine.game import Game
from companion.engine.moves import Move
from companion.errors import InputError
from companion.games.homebrew.shipped import SHIPPED, shipped_game
from companion.storage.campaign import Campaign
from companion.storage.characters import GM, GM_ID, BySystem, Character
from companion.storage.events import Step
from companion.storage.options import CampaignOptions

Games = Mapping[str, Game]
HERO_COLOURS = 8


class Table(Struct, frozen=True, eq=False, dict=True):
    """The campaign at one moment. It never changes once made, so any thread may read it.

    ``characters`` are by id, in the table's order, and include deleted ones, who are marked ``removed``. A ``system``
    is a game's id. A ``holder`` is a character's id, or the number of a side: the heroes or the foes.
    """

    installed: Games
    characters: Mapping[int, Character] = field(default_factory=lambda: {GM_ID: GM})
    options: CampaignOptions = field(default_factory=CampaignOptions)
    sides: Mapping[int, BySystem] = {}  # The trackers of each side that has any.

    @cached_property
    def games(self) -> Games:
        """The installed games, and those homebrews shipped with the app that the campaign has added.

        If a user's own homebrew file has the same id as a shipped one, the user's is used.
        """
        games = dict(self.installed)
        for system in self.options.added_games:
            if system in SHIPPED and system not in games:
                games[system] = shipped_game(system)
        return games

    @cached_property
    def not_deleted(self) -> list[Character]:
        """Everyone who has not been deleted, whether at the table or waiting in the bestiary."""
        return [character for character in self.characters.values() if not character.removed]

    @property
    def has_characters(self) -> bool:
        """Whether there is anyone besides the GM."""
        return len(self.not_deleted) > 1

    @cached_property
    def at_table(self) -> dict[int, Character]:
        """The characters who can be chosen, by id. Monsters that wait in the bestiary are not among them."""
        return {character.id: character for character in self.not_deleted if character.at_table}

    @cached_property
    def players(self) -> dict[int, Character]:
        """The characters whom a phone may take, by id."""
        return {
            character.id: character
            for character in self.at_table.values()
            if character.open_to_phones and character.playable
        }

    @cached_property
    def hidden_foes(self) -> dict[int, Character]:
        """The foes whom the players must not hear of, by id."""
        return {character.id: character for character in self.characters.values() if character.is_hidden_foe}

    @cached_property
    def hero_colours(self) -> dict[int, int]:
        """The number of each hero's colour, by their id. Reordering or deleting heroes seldom changes anyone's."""
        colours: dict[int, int] = {}
        hero_ids = sorted(hero.id for hero in self.at_table.values() if not hero.foe and hero.id != GM_ID)
        for hero_id in hero_ids:
            # A hero prefers the colour that goes with their id, and then those after it. They take the least used.
            in_order_of_preference = [(hero_id - 1 + step) % HERO_COLOURS for step in range(HERO_COLOURS)]
            taken = list(colours.values())
            colours[hero_id] = min(in_order_of_preference, key=taken.count)
        return colours

    @cached_property
    def bestiary(self) -> list[Character]:
        """The imported monsters, and any other foe who has been sent from the table."""
        return [character for character in self.not_deleted if character.monster or not character.at_table]

    @cached_property
    def played_games(self) -> Games:
        """The games that the campaign has not hidden; or all of them, if it hides every one that is installed."""
        shown = {system: game for system, game in self.games.items() if system not in self.options.hidden_games}
        return shown or self.games

    def game(self, system: str) -> Game:
        if system not in self.games:
            raise InputError(f"The game {system} is not installed.")
        return self.games[system]

    def house_rules(self, system: str) -> Setup:
        return self.options.house_rules.get(system, {})

    def fight_in(self, system: str) -> FightRules | None:
        """Return a game's rules for wounds and conditions, or None if it has none or is not installed."""
        if system not in self.games:
            return None
        return self.games[system].fight

    def named(self, name: str) -> Character | None:
        """Return whoever has the name now, in any letter case."""
        return next((character for character in self.not_deleted if character.name.casefold() == name.casefold()), None)

    def moves_of(self, character: Character, game: Game, scene: Setup) -> tuple[Move, ...]:
        """Return a character's moves in one game: their own, then the standard ones that the game gives them.

        The standard moves can depend on the sheet, the house rules and the ``scene``.
        """
        values = {**game.all_defaults, **game.accepted_values(self.house_rules(game.id)), **game.accepted_values(scene)}
        own_moves = (move for move in character.moves if move.system == game.id)
        return *own_moves, *game.character_rules.standard_moves(character.stats_in(game.id), values)

    def count_of(self, holder: int, system: str, counter: str) -> int | None:
        """Return what a character's or a side's counter holds, or None if it is not being counted."""
        if holder in self.characters:
            trackers = self.characters[holder].trackers
        else:
            trackers = self.sides.get(holder, {})
        return counters_in(trackers.get(system, {})).get(counter)

    def shared_counters(self, game: Game, side: int) -> list[CounterRule]:
        """Return the counters that a side shares, such as hero tokens. ``side`` is HEROES_SIDE or FOES_SIDE."""
        house_rules = game.whole_setup_from(self.house_rules(game.id))
        shared = [counter for counter in game.counters if counter.side == side]
        # A counter's ``needs`` are the house rules without which it is not in play, such as an edition.
        return [counter for counter in shared if all(need.holds(house_rules) for need in counter.needs)]

    def step_for(self, holder: int, system: str, *changes: Change) -> Step:
        """Return the step of an event that makes these changes to a character or a side, as they are now."""
        if holder in SIDE_NAMES:
            return Step(holder=holder, system=system, name=SIDE_NAMES[holder], changes=changes)
        character = self.characters[holder]
        sheet = character.stats.get(system, {})
        return Step(holder=holder, system=system, name=character.name, foe=character.foe, sheet=sheet, changes=changes)

    def source_of(self, condition: Condition) -> Character | None:
        """Return the character who caused a condition, if the campaign has them."""
        if isinstance(condition.source, str):  # A source is a name, a character's id, or None.
            return self.named(condition.source)
        if condition.source is None:
            return None
        return self.characters.get(condition.source)

    def with_character(self, character: Character) -> "Table":
        return replace(self, characters={**self.characters, character.id: character})


class TableReader:
    """Reads a campaign's table, and reads it again only when the campaign or the ``games`` have changed."""

    def __init__(self, campaign: Campaign, games: Callable[[], Games]) -> None:
        self.campaign = campaign
        self._games = games
        self._read_at: tuple[int, int] | None = None  # The campaign's revision and its count of rollbacks.
        self._table = Table(games())

    def read(self) -> Table:
        """Return the table, reading it from the campaign only if that has changed."""
        # A revision that was rolled back is used again, so it does not identify a table by itself.
        now = self.campaign.revision, self.campaign.database.rollbacks
        if now != self._read_at:
            roster = self.campaign.roster
            characters = {character.id: character for character in roster.everyone()}
            self._table = Table(self._games(), characters, self.campaign.options, roster.sides())
            self._read_at = now
        return self.last_read

    @property
    def last_read(self) -> Table:
        """The table as it was last read, with the games as they are now. Before the first read it has only the GM."""
        if self._table.installed is not self._games():
            self._table = replace(self._table, installed=self._games())
        return self._table
