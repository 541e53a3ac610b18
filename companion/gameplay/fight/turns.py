"""Starts and ends fights, rounds and turns. Each of those is one step of the undo history."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from companion.dice.faces import FacesForPurpose, FaceSource
from companion.engine.amounts import has_dice, thrown_amount
from companion.engine.changes import Change, EndConditions, SetTracker
from companion.engine.conditions import SAVE_AGAINST
from companion.engine.controls import Stats
from companion.engine.counters import FOES_SIDE, THE_FIGHT
from companion.engine.effects.clauses import ENDS_WITH_TURN
from companion.engine.game import Game
from companion.engine.turns import (
    ACTED,
    ENDING_WITH_THE_FIGHT,
    ENDING_WITH_THE_ROUND,
    ROUND,
    TURN_OF,
    TURNS_TAKEN,
    Phase,
    counter_gain_change,
)
from companion.errors import InputError
from companion.gameplay.choosing.request import RollRequest
from companion.gameplay.choosing.resolved_roll import ResolvedRoll
from companion.gameplay.choosing.resolving import resolve
from companion.gameplay.fighters import fighters_still_up
from companion.gameplay.rolls.actions import Actions
from companion.gameplay.table import FightState, Table, TableReader
from companion.storage.characters import GM_ID, Character
from companion.storage.entry import Entry
from companion.storage.events import Cause, Event, Step

MOST_ROLLS_IN_A_TURN = 50


class TurnChange(Struct, frozen=True, kw_only=True):
    """One press of the turn button. Any turn in progress ends; then a turn starts, or a round, or neither."""

    words: str  # As on a button: "End Korva’s turn".
    system: str
    state: FightState  # The fight as it stood when this was offered.
    starts_turn_of: int | None = None
    starts_round: bool = False


def next_turn_change(table: Table, game: Game, chosen: Character) -> TurnChange | None:
    """Return what the turn button does while this character is chosen, or None if another must be chosen first.

    It starts the chosen character's turn if they have yet to act. Otherwise it ends the turn in progress, or starts the
    next round once everyone has acted. A round does not wait for foes who are still hidden.
    """
    state = table.fight_state(game.id)
    can_take_turns = chosen.id != GM_ID and chosen.is_creature and table.is_in_play(chosen, game)
    has_yet_to_act = not chosen.stats_in(game.id).get(ACTED) and chosen.id != state.acting_character_id
    if can_take_turns and has_yet_to_act:
        return change_starting_turn(table, game, chosen)
    if state.acting_character_id:
        return change_ending_turn(table, game)
    waiting = [fighter for fighter in fighters_still_up(table, game) if not fighter.stats_in(game.id).get(ACTED)]
    if all(fighter.is_hidden_foe for fighter in waiting):
        return change_starting_round(table, game)
    return None


def change_starting_turn(table: Table, game: Game, who: Character) -> TurnChange:
    """Return the change that starts someone's turn. Nothing happens until ``Turns.advance`` is given it."""
    state = table.fight_state(game.id)
    return TurnChange(words=f"Start {who.name}’s turn", system=game.id, state=state, starts_turn_of=who.id)


def change_ending_turn(table: Table, game: Game) -> TurnChange:
    """Return the change that ends the turn in progress, for ``Turns.advance``."""
    state = table.fight_state(game.id)
    assert state.acting_character_id
    return TurnChange(
        words=f"End {table.characters[state.acting_character_id].name}’s turn", system=game.id, state=state
    )


def change_starting_round(table: Table, game: Game) -> TurnChange:
    """Return the change that starts the next round, for ``Turns.advance``."""
    state = table.fight_state(game.id)
    return TurnChange(words=f"Start round {state.round + 1}", system=game.id, state=state, starts_round=True)


class Turns:
    """Moves a fight along. What each phase does to a creature is for the game's ``TurnRules`` to say."""

    def __init__(self, tables: TableReader, actions: Actions) -> None:
        self._tables = tables
        self._actions = actions
        self._journal = actions.journal

    def start_fight(self, game: Game) -> None:
        """Start a fight, and its first round."""
        with self._journal.undo_step("start the fight"):
            table = self._tables.read()
            if table.fight_state(game.id).round:
                raise InputError("A fight has already started.")
            steps = _steps_for_everyone(table, game, [Phase.FIGHT_STARTS, Phase.ROUND_STARTS], round_number=1)
            self._journal.record(Event(cause=Cause.ROUND, words="The fight starts: round 1", steps=steps))
            # A plan goes by its round's number, so one left from the last fight would be taken for this fight's.
            if table.options.round_plan:
                self._journal.put_options(replace(table.options, round_plan=None))

    def end_fight(self, game: Game, with_award: bool) -> None:
        """End the fight at once, with no further saves. ``with_award`` gives each living hero the game's award."""
        with self._journal.undo_step("end the fight"):
            table = self._tables.read()
            if not table.fight_state(game.id).round:
                raise InputError("No fight has been started.")
            phases = [Phase.FIGHT_ENDS]
            words = "The fight ends"
            if with_award:
                phases.append(Phase.AWARD)
                words += f", with {table.turn_rules(game).award}"
            steps = _steps_for_everyone(table, game, phases, round_number=0)
            self._journal.record(Event(cause=Cause.ROUND, words=words, steps=steps))

    def rest(self, game: Game) -> list[str]:
        """Give the living heroes the game's long rest.

        Returns a note for the GM about each hero whose sheet lacks a number that the rest needs.
        """
        rules = self._tables.read().turn_rules(game)
        with self._journal.undo_step(f"take {rules.rest}"):
            table = self._tables.read()
            if table.fight_state(game.id).round:
                raise InputError("End the fight first.")
            steps = _steps_for_everyone(table, game, [Phase.REST], round_number=0)
            self._journal.record(Event(cause=Cause.ROUND, words=f"The heroes take {rules.rest}", steps=steps))
        notes = []
        for hero in _living_heroes(table, game):
            if note := rules.note_for_gm(Phase.REST, hero.stats_in(game.id)):
                notes.append(f"{hero.name}: {note}.")
        return notes

    def advance(self, change: TurnChange, source: FaceSource) -> None:
        """End any turn in progress, with its saves, and start what comes next. ``source`` gives the dice."""
        undo_words = change.words[0].lower() + change.words[1:]  # ``lower`` on all of it would spoil a name.
        with self._journal.undo_step(undo_words):
            table = self._tables.read()
            game = table.game(change.system)
            if table.fight_state(game.id) != change.state:
                raise InputError("The fight has moved on in the meantime.")
            if change.state.acting_character_id:
                self._end_turn(game, table.characters[change.state.acting_character_id], source)
            table = self._tables.read()  # Read it again, as ending the turn may have changed it.
            if change.starts_turn_of:
                self._journal.record(_start_of_turn(table, game, table.characters[change.starts_turn_of], source))
            if change.starts_round:
                number = change.state.round + 1
                steps = _steps_for_everyone(table, game, [Phase.ROUND_STARTS], number)
                self._journal.record(Event(cause=Cause.ROUND, words=f"Round {number}", steps=steps))
            source.finish()

    def check_faces(self, change: TurnChange, source: FaceSource) -> None:
        """Take from ``source`` the faces that ``advance`` would, storing nothing. Raises if one is wrong or missing."""
        table = self._tables.last_read
        game = table.game(change.system)
        ends_turn_of = change.state.acting_character_id
        if ends_turn_of:
            for save in self.saves_due(table, game, table.characters[ends_turn_of]):
                save.throw(_faces_for_save(save, source))
        if change.starts_turn_of:
            # The event is not wanted. Making it takes the faces for whatever the creature gains.
            _start_of_turn(table, game, table.characters[change.starts_turn_of], source)
        source.finish()

    def ids_of_those_who_roll(self, change: TurnChange) -> list[int]:
        """Return the ids of the characters for whom ``advance`` would throw dice."""
        table = self._tables.last_read
        game = table.game(change.system)
        ids = []
        ends_turn_of = change.state.acting_character_id
        if ends_turn_of and self.saves_due(table, game, table.characters[ends_turn_of]):
            ids.append(ends_turn_of)
        if change.starts_turn_of:
            stats = table.characters[change.starts_turn_of].stats_in(game.id)
            gain = table.turn_rules(game).gain_at_turn_start(stats)
            if gain and has_dice(gain.amount):
                ids.append(change.starts_turn_of)
        return ids

    def _rolls_of_this_turn(self, table: Table, game: Game) -> list[Entry]:
        """Return the rolls made since the turn in progress began, less any voided or re-rolled. Empty between turns."""
        if not table.fight_state(game.id).acting_character_id:
            return []
        campaign = self._tables.campaign
        # During a turn, the latest event to change the fight itself is the one that started the turn.
        turn_started = campaign.events.last_of(THE_FIGHT, game.id)
        rolls = campaign.history.rolls_after(game.id, turn_started.previous_roll_id, MOST_ROLLS_IN_A_TURN)
        return [roll for roll in rolls if roll.stands]

    def saves_due(self, table: Table, game: Game, who: Character) -> list[ResolvedRoll]:
        """Return a roll for each effect on a creature that a save ends, less those that it has rolled for this turn."""
        if not table.is_in_play(who, game):
            return []
        already_made = {roll.move_name for roll in self._rolls_of_this_turn(table, game) if roll.character_id == who.id}
        saves = []
        for move in table.moves_of(who, game, scene={}):
            is_save = move.is_standard and SAVE_AGAINST in move.setup
            if is_save and move.name not in already_made:
                saves.append(resolve(RollRequest(system=game.id, character_id=who.id, move_id=move.id), table))
        return saves

    def _end_turn(self, game: Game, who: Character, source: FaceSource) -> None:
        """Count a creature's turn, end the conditions that end with it, and roll its saves. Undo voids the saves."""
        table = self._tables.read()
        saves = self.saves_due(table, game, who)
        self._journal.record(_end_of_turn(table, game, who))
        for save in saves:
            # It is resolved again, because the turn's end and any earlier save have changed the sheet.
            up_to_date_save = resolve(save.request, self._tables.read())
            entry = self._actions.roll(up_to_date_save, _faces_for_save(save, source))
            self._journal.void_roll_on_undo(entry.id)


def _changes_counting_a_turn(stats: Stats, turns_per_round: int) -> list[Change]:
    """Return the changes that count one more turn for a creature. Its last turn of the round marks it as acted."""
    turns_taken = stats.get(TURNS_TAKEN, 0) + 1
    has_turns_left = turns_taken < turns_per_round and not stats.get(ACTED)
    if has_turns_left:
        return [SetTracker(TURNS_TAKEN, turns_taken)]
    return [SetTracker(ACTED, True), SetTracker(TURNS_TAKEN, None)]


def _start_of_turn(table: Table, game: Game, who: Character, source: FaceSource) -> Event:
    """Return the event that starts a creature's turn. ``source`` throws any dice for what it gains."""
    stats = who.stats_in(game.id)
    rules = table.turn_rules(game)
    changes = rules.creature_changes(Phase.TURN_STARTS, stats, who.foe, table.fight_state(game.id).round)
    if gain := rules.gain_at_turn_start(stats):
        amount = thrown_amount(gain.amount, source, f"{who.name}’s {gain.counter}")
        changes.append(counter_gain_change(stats, gain.counter, amount))
    creatures_step = table.step_for(who.id, game.id, *changes)
    fights_step = table.step_for(THE_FIGHT, game.id, SetTracker(TURN_OF, who.id))
    return Event(cause=Cause.TURN, words=f"{who.name}’s turn", steps=(creatures_step, fights_step))


def _faces_for_save(save: ResolvedRoll, source: FaceSource) -> FaceSource:
    """Return a source that takes one save's dice from ``source``, and asks for them as "Korva’s save against…"."""
    return FacesForPurpose(source, purpose=f"{save.character.name}’s {save.name.lower()}")


def _living_heroes(table: Table, game: Game) -> list[Character]:
    """Return the heroes in the fight who are not down."""
    return [fighter for fighter in fighters_still_up(table, game) if not fighter.foe]


def _steps_for_everyone(table: Table, game: Game, phases: Sequence[Phase], round_number: int) -> tuple[Step, ...]:
    """Return the steps that take the fight, the foes' side and every character through ``phases``.

    ``round_number`` is the round that the fight is then in, or 0 if there is then no fight.
    """
    rules = table.turn_rules(game)
    living_heroes = _living_heroes(table, game)
    heroes_stats = [hero.stats_in(game.id) for hero in living_heroes]
    clear_expired = [SetTracker(key, None) for key in _trackers_expired_by(round_number)]

    changes_by_holder: dict[int, list[Change]] = {
        THE_FIGHT: [SetTracker(ROUND, round_number or None), SetTracker(TURN_OF, None)],
        FOES_SIDE: [*clear_expired],
    }
    for phase in phases:
        changes_by_holder[FOES_SIDE] += rules.foes_side_changes(phase, heroes_stats, round_number)
    for character in table.characters_at_table.values():
        if character.id == GM_ID:
            continue
        changes_by_holder[character.id] = [*clear_expired]
        for phase in phases:
            only_for_living_heroes = phase in (Phase.AWARD, Phase.REST)
            if only_for_living_heroes and character not in living_heroes:
                continue
            stats = character.stats_in(game.id)
            changes_by_holder[character.id] += rules.creature_changes(phase, stats, character.foe, round_number)
    return tuple(table.step_for(holder, game.id, *changes) for holder, changes in changes_by_holder.items())


def _trackers_expired_by(round_number: int) -> Sequence[str]:
    """Return the keys of the trackers that are cleared as this round begins. Round 0 means that there is no fight."""
    if round_number > 1:
        return ENDING_WITH_THE_ROUND
    return ENDING_WITH_THE_FIGHT  # There is no fight, or a new one is starting with a clean slate.


def _end_of_turn(table: Table, game: Game, who: Character) -> Event:
    """Return the event that ends a creature's turn.

    It counts the turn as taken, and removes the conditions that last until its end. Afterwards it is nobody's turn.
    """
    stats = who.stats_in(game.id)
    changes = _changes_counting_a_turn(stats, table.turn_rules(game).turns_per_round(stats))
    if game.fight:
        changes.append(EndConditions(ends=ENDS_WITH_TURN))
    creatures_step = table.step_for(who.id, game.id, *changes)
    nobodys_turn = table.step_for(THE_FIGHT, game.id, SetTracker(TURN_OF, None))
    return Event(cause=Cause.TURN, words=f"{who.name}’s turn ends", steps=(creatures_step, nobodys_turn))
