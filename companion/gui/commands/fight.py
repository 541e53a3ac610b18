"""Draw Steel's commands between rolls: wounds, free strikes, monsters, hero tokens and montages."""

from functools import partial

from PySide6.QtWidgets import QWidget

from companion.errors import InputError
from companion.gameplay.fight import SYSTEM, by_hand, monsters, montage
from companion.games.power_roll.montage import DIFFICULTIES
from companion.games.power_roll.tokens import POOL
from companion.gui.commands.undo import UndoCommands
from companion.gui.context import Context
from companion.gui.panel.entries import ValueEntry
from companion.gui.widgets.basic import ComboBox, label, named
from companion.gui.widgets.dialog import Dialog
from companion.gui.widgets.layouts import STRETCH, row
from companion.gui.widgets.switch import SwitchList
from companion.storage.characters import GM_ID, Character


class DrawSteelCommands:
    def __init__(self, window: QWidget, context: Context, undo: UndoCommands) -> None:
        self._window, self._context, self._undo = window, context, undo

    def tend(self, character_id: int) -> None:
        from companion.gui.dialogs.wounds import WoundsDialog

        if character_id != GM_ID:
            WoundsDialog(self._window, self._context, self._context.campaign.table.characters[character_id])

    def free_strike(self) -> None:
        with self._context.notice.explaining():
            said = self._context.campaign.edit(partial(by_hand.free_strike, roll=self._context.selection.roll))
            self._undo.offer(f"Free strike on {said}.")

    def find_monsters(self) -> None:
        from companion.gui.dialogs.bestiary import Bestiary

        Bestiary(self._window, self._context, self.clear_foes)

    def clear_foes(self) -> None:
        with self._context.notice.explaining():
            if not monsters.cleared(self._context.campaign.table):
                raise InputError("There are no foes at the table.")
            self._context.campaign.edit(lambda editor: editor.rearrange("clear the foes", monsters.cleared))
            self._undo.offer("The foes are cleared. Monsters… brings them again.")

    def send_away(self, foe: Character) -> None:
        with self._context.notice.explaining():
            self._context.campaign.edit(
                lambda editor: editor.update(f"send {foe.name} away", [foe.id], monsters.sent_away)
            )

    def count_tokens(self) -> None:
        campaign, dialog = self._context.campaign, Dialog(self._window, POOL.label)
        opened = campaign.table.options
        entry = ValueEntry(POOL, opened.pools.get(SYSTEM), self._context.theme)

        def save() -> None:
            edited = opened.with_pool(SYSTEM, entry.value())
            campaign.edit(lambda editor: editor.edit_options("change the hero tokens", opened, edited))

        words = label(f"{POOL.help} Leave it empty to keep count at the table.", "muted", wrap=True)
        dialog.fill(row(entry, STRETCH), words, accept="Save", submit=save)
        dialog.open()

    def start_montage(self) -> None:
        context, dialog = self._context, Dialog(self._window, "Start a montage")
        difficulty = named(ComboBox(), "Difficulty of the montage")
        difficulty.offer({each: each.capitalize() for each in DIFFICULTIES})
        difficulty.setCurrentIndex(1)
        table = context.campaign.table
        names = {each.id: each.name for each in table.at_table.values() if not each.foe and each.id != GM_ID}
        heroes = SwitchList(names, names, context.theme)

        def start() -> None:
            history = context.campaign.campaign.history
            started = montage.started(context.selection.now, difficulty.currentData(), heroes.on, history)
            context.selection.choose(lambda _: started)

        words = label("From now on, each test that one of these heroes makes is counted.", "muted", wrap=True)
        dialog.fill(difficulty, words, heroes, accept="Start", submit=start, grow=heroes)
        dialog.open()
