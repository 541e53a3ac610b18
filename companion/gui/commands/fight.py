"""Commands between rolls: wounds, moves with no roll, monsters and montages. Each game declares which it has."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from companion.dice.faces import FaceSource, RandomFaces
from companion.engine.amounts import has_dice
from companion.engine.situation import Situation
from companion.errors import InputError
from companion.gameplay.fight import by_hand, monsters, montage, tolls
from companion.gameplay.fight.tolls import TollDue, toll_for
from companion.gui.commands.undo import UndoCommands
from companion.gui.context import Context
from companion.gui.widgets.basic import ComboBox, label, named
from companion.gui.widgets.dialog import Dialog
from companion.gui.widgets.switch import SwitchList
from companion.storage.characters import GM_ID, Character


class FightCommands:
    def __init__(self, window: QWidget, context: Context, undo: UndoCommands) -> None:
        self._window = window
        self._context = context
        self._undo = undo

    def edit_wounds(self, character_id: int) -> None:
        """Open the dialog in which a character's wounds and conditions are changed by hand."""
        from companion.gui.dialogs.wounds import WoundsDialog  # Imported late, for a quicker start.

        if character_id != GM_ID:  # The GM has no health.
            with self._context.notice.showing_errors():
                character = self._context.campaign.table.characters[character_id]
                WoundsDialog(self._window, self._context, character, tell=self._undo.tell_with_undo_button).open()

    def free_strike(self) -> None:
        """Deal the chosen character's free strike, which takes no dice, to their one target."""
        with self._context.notice.showing_errors():
            roll = self._context.selection.roll
            target_and_change = self._context.campaign.edit(partial(by_hand.free_strike, roll=roll))  # "Orc: 15 → 8"
            # The notice offers any toll for acting, such as bleeding, which can depend on the move that was used.
            # A free strike does not use the selected move, so that move's values are left out.
            roller_without_move = replace(roll.situation.roller, explicit_values={})
            self._tell_of_action(f"Free strike on {target_and_change}.", Situation(roller=roller_without_move))

    def use_without_roll(self) -> None:
        """Use the selected move, which has no roll: pay for it, and put it in the history."""
        with self._context.notice.showing_errors():
            chosen = self._context.selection.roll
            what_changed = self._context.campaign.edit(partial(by_hand.use_without_roll, chosen=chosen))
            self._tell_of_action(f"{what_changed}.", chosen.situation)

    def take_toll(self, due: TollDue) -> None:
        """Take the health that someone loses for acting. If they roll real dice, ask for the faces first."""
        from companion.gui.dialogs.real_dice import RealDiceDialog  # Imported late, for a quicker start.

        def record(faces: FaceSource) -> None:
            what_changed = self._context.campaign.edit(partial(tolls.take_toll, due=due, source=faces))
            self._undo.tell_with_undo_button(f"{due.toll.name}. {what_changed}.")

        with self._context.notice.showing_errors():
            if has_dice(due.toll.amount) and self._context.campaign.session.throws_real_dice(due.character_id):
                RealDiceDialog(self._window, due.label, due.throw, record, secret=False).open()
            else:
                record(RandomFaces())

    def _tell_of_action(self, news: str, situation: Situation) -> None:
        """Tell of an action that took no roll, with a button for any toll that is due for it, or else for Undo.

        A toll is health that is lost for acting, as by bleeding.
        """
        selection = self._context.selection.now
        if due := toll_for(situation, selection.game.id, selection.table):
            self._context.notice.warn(f"{news} {due.label} is due.", due.toll.name, partial(self.take_toll, due))
        else:
            self._undo.tell_with_undo_button(news)

    def find_monsters(self) -> None:
        """Open the bestiary, from which monsters are brought to the table."""
        from companion.gui.dialogs.bestiary import BestiaryDialog  # Imported late, for a quicker start.

        BestiaryDialog(self._window, self._context, self.clear_foes).open()

    def clear_foes(self) -> None:
        """Take every foe away from the table, as one edit that can be undone."""
        with self._context.notice.showing_errors():
            foes_to_clear = monsters.foes_sent_away(self._context.campaign.table)  # This stores nothing.
            if not foes_to_clear:
                raise InputError("There are no foes at the table.")
            self._context.campaign.edit(
                lambda editor: editor.update_from_table("clear the foes", monsters.foes_sent_away)
            )
            self._undo.tell_with_undo_button("The foes are cleared. To bring them again, choose Characters > Monsters.")

    def send_away(self, foe: Character) -> None:
        """Take one foe away from the table, as an edit that can be undone."""
        with self._context.notice.showing_errors():
            self._context.campaign.edit(
                lambda editor: editor.update_characters(f"send {foe.name} away", [foe.id], monsters.sent_away)
            )

    def start_montage(self) -> None:
        """Ask for a montage's difficulty and heroes, and start it."""
        context = self._context
        dialog = Dialog(self._window, "Start a montage")
        difficulties = montage.rules_of(context.selection.now.game).difficulties
        difficulty = named(ComboBox(), "Difficulty of the montage")
        difficulty.set_options({name: name.capitalize() for name in difficulties})
        difficulty.setCurrentIndex(len(difficulties) // 2)  # The middle one is the usual one.
        at_table = context.campaign.table.characters_at_table.values()
        names = {hero.id: hero.name for hero in at_table if not hero.foe and hero.id != GM_ID}
        heroes = SwitchList(names, on=names, theme=context.theme)  # Every hero's switch starts on.

        def start() -> None:
            history = context.campaign.stored.history
            new_selection = montage.with_new_montage(
                context.selection.now, difficulty.currentData(), heroes.ids_switched_on, history
            )
            context.selection.choose(lambda _: new_selection)

        words = label("From now on, each test that one of these heroes makes is counted.", "muted", wrap=True)
        dialog.fill(difficulty, words, heroes, accept="Start", submit=start, grow=heroes)
        dialog.open()
