"""The top right of the window: the round, the counters that sides share, and the one button that moves a fight on."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QWidget

from companion.gameplay.fight.counting import counters_of_sides
from companion.gameplay.fight.turns import TurnChange
from companion.gui.commands.characters import CharacterCommands
from companion.gui.context import Context
from companion.gui.keys import key_for, one_use_menu, point_below
from companion.gui.views.counters import CounterRow
from companion.gui.widgets.basic import button, escape_ampersands, named
from companion.gui.widgets.layouts import row

_TURN_BUTTON_WIDTH = 176  # It never changes with its words, so that it stays under the pointer.
_PADDING = 16
_TEXT_SIZE = 14


class FightBar(QWidget):
    """Shows the state of a fight. It is hidden until there is a character, and offers a fight once there is a foe."""

    def __init__(self, context: Context, commands: CharacterCommands) -> None:
        super().__init__()
        self._context = context
        self._turns = commands.turns
        self._drawn_from: object = None  # What the bar last showed, so that it is rebuilt only after a change.
        self._round_button = button("", self._offer_menu, role="round")
        self._counters = CounterRow(commands.counters, context.theme)
        self._turn_button = button("", self._turns.advance, role="turn", once=True)
        self.setLayout(row(self._round_button, self._counters, self._turn_button))
        context.selection.changed.connect(self.refresh)
        context.theme.changed.connect(self.refresh)

    def refresh(self) -> None:
        """Show the round, the sides' counters and the turn button, unless nothing that they depend on has changed."""
        selection = self._context.selection.now
        table = selection.table
        drawn_from = (table, selection.game, selection.character.id, self._context.theme.scale)
        if drawn_from == self._drawn_from:
            return
        self._drawn_from = drawn_from
        self.setVisible(table.has_characters)
        if not table.has_characters:
            return
        round_number = table.fight_state(selection.game.id).round
        self._counters.show_counters(counters_of_sides(table, selection.game))
        in_a_fight = bool(round_number)
        self._round_button.setVisible(in_a_fight)
        self._round_button.setText(f"Round {round_number}")
        named(self._round_button, f"Round {round_number}", "Click to start the next round now, or to end the fight.")
        has_a_foe = any(character.foe for character in table.characters_at_table.values())
        self._turn_button.setVisible(in_a_fight or has_a_foe)
        self._turn_button.setFixedWidth(self._context.theme.px(_TURN_BUTTON_WIDTH))
        if in_a_fight:
            self._show_change(self._turns.next_change)
        else:
            self._show_on_button("Start a fight", name="Start a fight", tip="Keep turns and rounds")

    def _show_change(self, change: TurnChange | None) -> None:
        """Put on the turn button the change that it will make. With None, ask who goes next."""
        if change is None:
            self._show_on_button(
                "Who goes next?", name="Who goes next?", tip="Choose anyone without a tick, and then press this"
            )
            return
        self._show_on_button(self._fitted_to_button(change.words), name=change.words, tip=change.words)

    def _fitted_to_button(self, words: str) -> str:
        """Return words such as "Start Goblin Warrior’s turn", or "Start: Goblin War…" if they are too wide."""
        theme = self._context.theme
        room = theme.px(_TURN_BUTTON_WIDTH - _PADDING)
        if theme.text_width(words, _TEXT_SIZE, bold=True) <= room:
            return words
        start_or_end, *_ = words.split()
        name = words.removeprefix(f"{start_or_end} ").removesuffix("’s turn")
        room_for_name = room - theme.text_width(f"{start_or_end}: ", _TEXT_SIZE, bold=True)
        metrics = QFontMetrics(theme.font(_TEXT_SIZE, bold=True))
        short_name = metrics.elidedText(name, Qt.TextElideMode.ElideRight, int(room_for_name))
        return f"{start_or_end}: {short_name}"

    def _show_on_button(self, text: str, name: str, tip: str) -> None:
        """Set the turn button's text, its ``name`` for a screen reader, and its tooltip, to which the key is added."""
        self._turn_button.setText(escape_ampersands(text))
        named(self._turn_button, name, f"{tip} ({key_for('turn')}).")

    def _offer_menu(self) -> None:
        """Open a menu for starting the next round or ending the fight, under the button that shows "Round 2"."""
        menu = one_use_menu(self)
        self._turns.fill_menu(menu)
        menu.popup(point_below(self._round_button))
