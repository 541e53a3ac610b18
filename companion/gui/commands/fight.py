"""Commands between rolls: wounds, free strikes, monsters, counters and montages. Each game declares which it has."""

from functools import partial

from PySide6.QtWidgets import QWidget

from companion.engine.counters import CounterRule, counter_field
from companion.errors import InputError
from companion.gameplay.fight import by_hand, monsters, montage
from companion.gui.commands.undo import UndoCommands
from companion.gui.context import Context
from companion.gui.panel.entries import ValueEntry
from companion.gui.widgets.basic import ComboBox, label, named
from companion.gui.widgets.dialog import Dialog
from companion.gui.widgets.layouts import STRETCH, row
from companion.gui.widgets.switch import SwitchList
from companion.storage.characters import GM_ID, Character


class FightCommands:
    def __init__(self, window: QWidget, context: Context, undo: UndoCommands) -> None:
        self._window = window
        self._context = context
        self._undo = undo

    def edit_wounds(self, character_id: int) -> None:
        """Open the dialog in which a character's wounds and conditions are changed by hand."""
        from companion.gui.dialogs.wounds import WoundsDialog

        if character_id != GM_ID:  # The GM has no health.
            with self._context.notice.explaining():
                WoundsDialog(self._window, self._context, self._context.campaign.table.characters[character_id])

    def free_strike(self) -> None:
        """Deal the chosen character's free strike, which takes no dice, to their one target."""
        with self._context.notice.explaining():
            what_changed = self._context.campaign.edit(partial(by_hand.free_strike, roll=self._context.selection.roll))
            self._undo.offer(f"Free strike on {what_changed}.")

    def find_monsters(self) -> None:
        from companion.gui.dialogs.bestiary import Bestiary

        Bestiary(self._window, self._context, self.clear_foes)

    def clear_foes(self) -> None:
        """Take every foe away from the table, as one edit that can be undone."""
        with self._context.notice.explaining():
            # This stores nothing: it only returns the foes as they would be afterwards.
            if not monsters.foes_sent_away(self._context.campaign.table):
                raise InputError("There are no foes at the table.")
            self._context.campaign.edit(lambda editor: editor.rearrange("clear the foes", monsters.foes_sent_away))
            self._undo.offer("The foes are cleared. To bring them again, choose Characters > Monsters.")

    def send_away(self, foe: Character) -> None:
        """Take one foe away from the table, as an edit that can be undone."""
        with self._context.notice.explaining():
            self._context.campaign.edit(
                lambda editor: editor.update(f"send {foe.name} away", [foe.id], monsters.sent_away)
            )

    def ask_count(self, counter: CounterRule) -> None:
        """Ask for the value of a counter that a whole side shares, and store it. An empty field stops the counting."""
        side = counter.side
        campaign = self._context.campaign
        game = self._context.selection.now.game
        assert side
        entry = ValueEntry(
            counter_field(counter.name, counter.help),
            campaign.table.count_of(side, game.id, counter.name),
            self._context.theme,
        )

        def save() -> None:
            if entry.changed:
                count = entry.value()
                campaign.edit(lambda editor: by_hand.set_counter(editor, side, game, counter.name, count))

        dialog = Dialog(self._window, counter.name)
        words = label(f"{counter.help} Leave it empty if you count them yourself.", "muted", wrap=True)
        dialog.fill(row(entry, STRETCH), words, accept="Save", submit=save)
        dialog.open()

    def start_montage(self) -> None:
        """Ask for a montage's difficulty and heroes, and start it."""
        context = self._context
        dialog = Dialog(self._window, "Start a montage")
        difficulties = montage.rules_of(context.selection.now.game).difficulties
        difficulty = named(ComboBox(), "Difficulty of the montage")
        difficulty.offer({name: name.capitalize() for name in difficulties})
        difficulty.setCurrentIndex(len(difficulties) // 2)  # The middle one is the usual one.
        at_table = context.campaign.table.at_table.values()
        names = {hero.id: hero.name for hero in at_table if not hero.foe and hero.id != GM_ID}
        heroes = SwitchList(names, on=names, theme=context.theme)

        def start() -> None:
            history = context.campaign.stored.history
            started = montage.started(context.selection.now, difficulty.currentData(), heroes.on, history)
            context.selection.choose(lambda _: started)

        words = label("From now on, each test that one of these heroes makes is counted.", "muted", wrap=True)
        dialog.fill(difficulty, words, heroes, accept="Start", submit=start, grow=heroes)
        dialog.open()
