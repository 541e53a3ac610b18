"""The table as it stands: the games, the characters and the campaign's options."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from itertools import product

from msgspec import Struct, field
from msgspec.structs import replace

from companion.engine.changes import Change
from companion.engine.conditions import CONDITIONS, Condition, conditions_in
from companion.engine.controls import Need, Setup, Stats
from companion.engine.counters import SIDE_NAMES, THE_FIGHT, CounterRule, counters_in
from companion.engine.fight import FightRules
from companion.engine.game import Game
from companion.engine.moves import Move, move_called
from companion.engine.situation import Participant
from companion.engine.turns import ROUND, TURN_OF, TurnRules
from companion.errors import InputError
from companion.games.homebrew.shipped import SHIPPED_IDS, shipped_game
from companion.storage.campaign import Campaign
from companion.storage.characters import GM, GM_ID, BySystem, Character
from companion.storage.events import Step
from companion.storage.options import CampaignOptions

Games = Mapping[str, Game]
HERO_COLOURS = 8


class FightState(Struct, frozen=True):
    """Where a fight has got to. With a ``round`` of 0, none has been started."""

    round: int = 0
    acting_character_id: int | None = None  # The id of the character whose turn it is, if it is anyone's.


class _ConditionTies(Struct):
    """The names of the conditions that tie one character to others."""

    caused: list[str] = []  # Those that they have put on others.
    with_fallen_source: list[str] = []  # Those that they bear only from sources who are down or gone.


class Table(Struct, frozen=True, eq=False, dict=True):
    """The campaign at one moment. It never changes once made, so any thread may read it.

    ``characters`` are by id, in the table's order, and include deleted ones, who are marked ``removed``. A ``system``
    is a game's id. A ``holder`` is a character's id, or the number of a side: the heroes or the foes.
    """

    installed: Games
    characters: Mapping[int, Character] = field(default_factory=lambda: {GM_ID: GM})
    options: CampaignOptions = field(default_factory=CampaignOptions)
    trackers_by_side: Mapping[int, BySystem] = {}  # The trackers of each side that has any.

    @cached_property
    def games(self) -> Games:
        """The installed games, and those homebrews shipped with the app that the campaign has added.

        If a user's own homebrew file has the same id as a shipped one, the user's is used.
        """
        games = dict(self.installed)
        for system in self.options.added_games:
            if system in SHIPPED_IDS and system not in games:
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
    def characters_at_table(self) -> dict[int, Character]:
        """The characters who can be chosen, by id. Monsters that wait in the bestiary are not among them."""
        return {character.id: character for character in self.not_deleted if character.at_table}

    @cached_property
    def characters_open_to_phones(self) -> dict[int, Character]:
        """The characters whom a phone may take, by id."""
        return {
            character.id: character
            for character in self.characters_at_table.values()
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
        hero_ids = sorted(hero.id for hero in self.characters_at_table.values() if not hero.foe and hero.id != GM_ID)
        for hero_id in hero_ids:
            # A hero prefers the colour that goes with their id, and then those after it. They take the least used.
            in_order_of_preference = [(hero_id - 1 + step) % HERO_COLOURS for step in range(HERO_COLOURS)]
            taken = list(colours.values())
            colours[hero_id] = min(in_order_of_preference, key=taken.count)  # A tie goes to the first.
        return colours

    @cached_property
    def bestiary(self) -> list[Character]:
        """The imported monsters, and any other foe who has been sent from the table."""
        # A list of moves that a kind of monster shares is no creature.
        creatures = [character for character in self.not_deleted if not character.lends_to_kind]
        return [creature for creature in creatures if creature.statblock_name_and_level or not creature.at_table]

    @cached_property
    def played_games(self) -> Games:
        """The games that the campaign has not hidden; or all of them, if it hides every one that is installed."""
        shown = {system: game for system, game in self.games.items() if system not in self.options.hidden_games}
        return shown or self.games

    def game(self, system: str) -> Game:
        """Return the game whose id is ``system``. Raises InputError if it is not installed."""
        if system not in self.games:
            raise InputError(f"The game {system} is not installed.")
        return self.games[system]

    def house_rules(self, system: str) -> Setup:
        return self.options.house_rules.get(system, {})

    def fight_rules_in(self, system: str) -> FightRules | None:
        """Return a game's rules for wounds and conditions, or None if it has none or is not installed."""
        if system not in self.games:
            return None
        return self.games[system].fight

    def character_named(self, name: str) -> Character | None:
        """Return whoever has the name now, in any letter case."""
        return next((character for character in self.not_deleted if character.name.casefold() == name.casefold()), None)

    def moves_of(self, character: Character, game: Game, scene: Setup) -> tuple[Move, ...]:
        """Return a character's moves in one game: their own, then the standard ones that the game gives them.

        The standard moves can depend on the sheet, the house rules and the ``scene``.
        """
        house_rules = game.accepted_values(self.house_rules(game.id))
        values = {**game.all_defaults, **house_rules, **game.accepted_values(scene)}
        own_moves = [move for move in character.moves if move.system == game.id]
        moves = list(own_moves)
        for standard_move in game.character_rules.standard_moves(character.stats_in(game.id), character.foe, values):
            # An ability, such as Grab, gives way to the character's own move of that name. A test or a save never does.
            is_ability = bool(standard_move.outcome_texts)  # Tests and saves have no text for their outcomes.
            is_replaced = is_ability and move_called(own_moves, standard_move.name) is not None
            if not is_replaced:
                moves.append(standard_move)
        return tuple(moves)

    def trackers_of(self, holder: int, system: str) -> Stats:
        """Return a character's or a side's trackers in one game."""
        if holder in self.characters:
            return self.characters[holder].trackers.get(system, {})
        return self.trackers_by_side.get(holder, {}).get(system, {})

    def fight_state(self, system: str) -> FightState:
        """Return where a game's fight has got to."""
        trackers = self.trackers_of(THE_FIGHT, system)
        turn_of = trackers.get(TURN_OF)
        if turn_of not in self.characters_at_table:  # It is nobody's turn, or an Undo has taken that character away.
            turn_of = None
        return FightState(trackers.get(ROUND, 0), turn_of)

    def turn_rules(self, game: Game) -> TurnRules:
        """Return a game's rules for passing turns.

        They may need certain house rules, such as an edition. A table without those gets rules that do nothing.
        """
        if self._house_rules_meet(game, game.turns.needs):
            return game.turns
        return TurnRules()

    def captain_of(self, squad: Character, game: Game) -> Character | None:
        """Return a squad's captain, even one who is down or has left. None if it has none that the campaign knows."""
        if not (game.fight and game.fight.captain_control):
            return None
        squads_trackers = self.trackers_of(squad.id, game.id)
        captains_id_or_name = squads_trackers.get(game.fight.captain_control.key)
        return self.by_id_or_name(captains_id_or_name)

    def can_lead(self, captain: Character, squad: Character, game: Game) -> bool:
        """Return whether someone could be a squad's captain: an ally who is no minion, and leads no other squad."""
        assert game.fight
        is_squad = game.fight.squad_size(squad.stats_in(game.id))
        is_ally = captain.foe == squad.foe
        if not (is_squad and is_ally):
            return False
        captain_is_minion = game.fight.squad_size(captain.stats_in(game.id))
        if captain_is_minion:
            return False
        others = [other for other in self.characters_at_table.values() if other.id != squad.id]
        leads_another_squad = any(self.captain_of(other, game) == captain for other in others)
        return not leads_another_squad

    def participant(self, character: Character, game: Game) -> Participant:
        """Return a character as a game's rules see them: their sheet, and how their conditions tie them to others."""
        ties = self._condition_ties.get((character.id, game.id)) or _ConditionTies()
        return Participant(
            name=character.name,
            character_id=character.id,
            foe=character.foe,
            stats=character.stats_in(game.id),
            conditions_caused=tuple(ties.caused),
            conditions_with_fallen_source=tuple(ties.with_fallen_source),
        )

    @cached_property
    def _condition_ties(self) -> dict[tuple[int, str], _ConditionTies]:
        """How conditions tie each character to others, by the character's id and the game's.

        If an ogre has frightened a hero, "frightened" is in the ogre's ``caused``. Once the ogre is down or gone, it is
        in the hero's ``with_fallen_source`` instead, unless the hero also has it from a source that has not fallen.
        Conditions on those who are down do not count.
        """
        ties: defaultdict[tuple[int, str], _ConditionTies] = defaultdict(_ConditionTies)
        for bearer, game in product(self.characters_at_table.values(), self.games.values()):
            has_conditions = CONDITIONS in bearer.trackers.get(game.id, {})
            if not (has_conditions and self.is_in_play(bearer, game)):
                continue
            from_the_fallen = []
            still_upheld = []  # Those whose source is in play, or is not a known character.
            for condition in conditions_in(bearer.trackers[game.id]):
                source = self.source_of(condition)
                if source is None:
                    still_upheld.append(condition.key)
                elif self.is_in_play(source, game):
                    still_upheld.append(condition.key)
                    ties[source.id, game.id].caused.append(condition.key)
                else:
                    from_the_fallen.append(condition.key)
            ties[bearer.id, game.id].with_fallen_source += [key for key in from_the_fallen if key not in still_upheld]
        return dict(ties)

    @staticmethod
    def is_in_play(character: Character | None, game: Game) -> bool:
        """Return whether there is such a character at the table, and they are not down."""
        if character is None or not character.is_present:
            return False
        return not game.is_down(character.stats_in(game.id), character.foe)

    def counter_value(self, holder: int, system: str, counter: str) -> int | None:
        """Return what a character's or a side's counter holds, or None if it is not being counted."""
        return counters_in(self.trackers_of(holder, system)).get(counter)

    def shared_counters(self, game: Game, side: int) -> list[CounterRule]:
        """Return the counters that a side shares, such as hero tokens. ``side`` is HEROES_SIDE or FOES_SIDE."""
        return [rule for rule in game.counter_rules if rule.side == side and self._house_rules_meet(game, rule.needs)]

    def _house_rules_meet(self, game: Game, needs: Iterable[Need]) -> bool:
        """Return whether the table plays with the house rules that something needs, such as an edition."""
        house_rules = game.whole_setup_from(self.house_rules(game.id))
        return all(need.holds(house_rules) for need in needs)

    def step_for(self, holder: int, system: str, *changes: Change) -> Step:
        """Return the step of an event that makes these changes to a character or a side, as they are now."""
        if holder in SIDE_NAMES:
            return Step(holder=holder, system=system, name=SIDE_NAMES[holder], changes=changes)
        character = self.characters[holder]
        sheet = character.stats.get(system, {})
        return Step(holder=holder, system=system, name=character.name, foe=character.foe, sheet=sheet, changes=changes)

    def source_of(self, condition: Condition) -> Character | None:
        """Return the character who caused a condition, if the campaign has them."""
        return self.by_id_or_name(condition.source)

    def by_id_or_name(self, reference: int | str | None) -> Character | None:
        """Return the character whom a tracker refers to, such as a captain, or None if there is nobody.

        A tracker holds an id. It holds a name only if that character was not in the campaign when it was set.
        """
        if isinstance(reference, str):
            return self.character_named(reference)
        if reference is None:
            return None
        return self.characters.get(reference)

    def with_character(self, character: Character) -> "Table":
        """Return a copy of the table with this character put in. Nothing is stored."""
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
        now = self.campaign.revision, self.campaign.database.rollback_count
        if now != self._read_at:
            roster = self.campaign.roster
            characters = {character.id: character for character in roster.everyone()}
            self._table = Table(
                installed=self._games(),
                characters=characters,
                options=self.campaign.options,
                trackers_by_side=roster.trackers_by_side(),
            )
            self._read_at = now
        return self.last_read

    @property
    def last_read(self) -> Table:
        """The table as it was last read, with the games as they are now. Before the first read it has only the GM."""
        games_have_changed = self._table.installed is not self._games()
        if games_have_changed:
            self._table = replace(self._table, installed=self._games())
        return self._table
