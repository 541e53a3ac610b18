"""Commands that move a fight along: its start, turns, rounds and end, and the rest afterwards."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from companion.dice.faces import FaceSource, RandomFaces
from companion.gameplay.fight.turns import (
    TurnChange,
    Turns,
    change_starting_round,
    change_starting_turn,
    next_turn_change,
)
from companion.gui.commands.reminding import TurnReminder
from companion.gui.commands.undo import UndoCommands
from companion.gui.context import Context
from companion.gui.keys import add_command
from companion.storage.characters import Character


class TurnCommands:
    def __init__(self, window: QWidget, context: Context, undo: UndoCommands) -> None:
        self._window = window
        self._context = context
        self._undo = undo
        self._reminder = TurnReminder(context)

    @property
    def next_change(self) -> TurnChange | None:
        """What the turn button would do now, in a fight: start a turn, end one, or start a round.

        It is None between turns, while the GM has still to choose who goes next.
        """
        selection = self._context.selection.now
        return next_turn_change(selection.table, selection.game, selection.character)

    def advance(self) -> None:
        """Do what the turn button says: start the fight, start or end a turn, or start a round."""
        selection = self._context.selection.now
        if not selection.table.has_characters:
            return
        is_in_a_fight = selection.table.fight_state(selection.game.id).round > 0
        if not is_in_a_fight:
            self._try_action(lambda turns: turns.start_fight(selection.game))
        elif change := self.next_change:
            self._change_turn(change)
        else:
            self._context.notice.tell("Choose who goes next: anyone without a tick.")

    def start_turn_of(self, who: Character) -> None:
        """Start someone's turn, even if they have already acted."""
        selection = self._context.selection
        selection.choose(lambda now: now.with_character(who.id))
        self._change_turn(change_starting_turn(selection.now.table, selection.now.game, who))

    def fill_menu(self, menu: QMenu) -> None:
        """Add what can be done about a fight now. There is nothing until there are characters."""
        table = self._context.campaign.table
        game = self._context.selection.now.game
        rules = table.turn_rules(game)
        if not table.has_characters:
            return
        is_in_a_fight = table.fight_state(game.id).round > 0
        if not is_in_a_fight:
            add_command(menu, "Start a &fight", self.advance, key="turn")
            if rules.rest:
                add_command(menu, f"Tak&e {rules.rest}", self._rest)
            return
        add_command(menu, "Start or end a t&urn", self.advance, key="turn")
        next_round = change_starting_round(table, game)
        add_command(menu, f"{next_round.words} &now", partial(self._change_turn, next_round))
        add_command(menu, "End the &fight", partial(self._end_fight, with_award=False))
        if rules.award:
            add_command(menu, f"&End the fight, with {rules.award}", partial(self._end_fight, with_award=True))

    def _change_turn(self, change: TurnChange) -> None:
        """Start or end a turn or a round. If that needs real dice to be rolled, ask for their faces first."""
        from companion.gui.dialogs.real_dice import RealDiceDialog  # Imported late, for a quicker start.

        session = self._context.campaign.session

        def record(faces: FaceSource) -> None:
            self._context.notice.dismiss_if_offering("Undo", "Redo")  # Any such offer was about an earlier change.
            self._context.results.act(lambda session: session.turns.advance(change, faces))

        with self._context.notice.showing_errors():
            roller_ids = session.turns.ids_of_those_who_roll(change)
            if any(session.throws_real_dice(roller_id) for roller_id in roller_ids):
                check_faces = partial(session.turns.check_faces, change)
                RealDiceDialog(self._window, change.words, check_faces, record, secret=False).open()
            else:
                record(RandomFaces())

    def _end_fight(self, with_award: bool) -> None:
        """End the fight, and offer to undo that. ``with_award`` gives each hero the game's award, such as a Victory."""
        game = self._context.selection.now.game
        if self._try_action(lambda turns: turns.end_fight(game, with_award)):
            self._undo.tell_with_undo_button("The fight is over.")

    def _rest(self) -> None:
        """Have the heroes rest, and say what the GM still has to do by hand."""
        game = self._context.selection.now.game
        left_to_the_gm: list[str] = []

        def rest(turns: Turns) -> None:
            notes = turns.rest(game)
            left_to_the_gm.extend(notes)

        if self._try_action(rest):
            self._undo.tell_with_undo_button(" ".join(["The heroes have rested.", *left_to_the_gm]))

    def _try_action(self, action: Callable[[Turns], object]) -> bool:
        """Do an action such as starting a fight or resting, and return whether it worked.

        If it was refused, the notice says why.
        """
        self._context.notice.dismiss_if_offering("Undo", "Redo")  # Any such offer was about an earlier change.
        with self._context.notice.showing_errors():
            self._context.results.act(lambda session: action(session.turns))
            return True
        return False  # ``showing_errors`` has caught a refusal.
