"""What a player can do from a phone besides rolling. The GM sees each in the history, and can undo it."""

from companion.dice.faces import FaceSource
from companion.engine.counters import counters_in
from companion.engine.game import Game
from companion.errors import InputError
from companion.gameplay.audience import Audience
from companion.gameplay.choosing.resolved_roll import ResolvedRoll
from companion.gameplay.editing.editor import Editor
from companion.gameplay.fight import by_hand, counting
from companion.gameplay.fight.turns import Turns, change_ending_turn
from companion.gameplay.players.player import PlayerSession
from companion.gameplay.rolls.actions import Actions
from companion.gameplay.rolls.extras import toggle_extra
from companion.gameplay.rolls.rerolling import players_reroll
from companion.gameplay.table import FightState, TableReader


class PlayerActs:
    """Carries out players' acts. Each changes only the player's own character, and returns what came of it in words."""

    def __init__(self, tables: TableReader) -> None:
        self._tables = tables
        self.actions = Actions(tables, for_phones=True)
        self.turns = Turns(tables, self.actions)
        self._editor = Editor(tables, for_phones=True)

    def end_turn(self, player: PlayerSession, game: Game, round_number: int, source: FaceSource) -> str:
        """End the player's own turn, and roll their saves with faces from ``source``.

        ``round_number`` is the round that their phone showed, so that a late tap cannot end a later turn.
        The phone then shows the last save that they can re-roll, or else simply the last.
        """
        table = self._tables.read()
        turn_on_phone = FightState(round=round_number, acting_character_id=player.character_id)
        if table.fight_state(game.id) != turn_on_phone:
            raise InputError("It is no longer that turn of yours.")
        history = self._tables.campaign.history
        last_roll_before = history.newest_id()
        self.turns.advance(change_ending_turn(table, game), source)
        new_roll_count = history.newest_id() - last_roll_before
        # Every new roll is a save, since ending a turn stores no other kind.
        saves = history.rolls_after(game.id, last_roll_before, limit=new_roll_count)
        rerollable = [save for save in saves if players_reroll(save, table, player.character_id)]
        if rerollable:
            player.show_result(rerollable[-1].id)
        elif saves:
            player.show_result(saves[-1].id)
        results = []
        for save in saves:
            assert save.roll
            results.append(f"{save.move_name}: {save.roll.total}, {save.roll.label.lower()}.")
        return " ".join(["Your turn has ended.", *results])

    def nudge_counter(self, character_id: int, game: Game, name: str, by: int) -> str:
        """Add ``by``, which is 1 or -1, to one of the player's counters. A phone cannot start a new counter."""
        trackers = self._tables.read().trackers_of(character_id, game.id)
        if name not in counters_in(trackers):
            raise InputError("You no longer have that counter.")
        return counting.nudge_counter(self._editor, character_id, game, name, by)

    def spend_recovery(self, character_id: int, game: Game) -> str:
        return counting.spend_recovery(self._editor, self._tables.read().characters[character_id], game)

    def use(self, chosen: ResolvedRoll) -> str:
        """Use the player's selected move, which has no roll."""
        if not chosen.needs_no_roll:
            raise InputError(f"{chosen.name} has to be rolled.")
        return by_hand.use_without_roll(self._editor, chosen)

    def toggle_extra(self, character_id: int, roll_id: int, label: str) -> str:
        """Choose an extra for the player's roll, such as surges, by its ``label``; or take it back if it is chosen.

        It returns no words, as nothing changes until the GM applies the roll.
        """
        campaign = self._tables.campaign
        audience = Audience(self._tables.read(), player_id=character_id)
        toggle_extra(campaign.history.entry(roll_id), audience, campaign, self.actions.journal, label)
        return ""
