"""The top right of the window: the round, the counters that sides share, and the one button that moves a fight on."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QWidget

from companion.gameplay.fight.counting import counters_of_sides
from companion.gameplay.fight.turns import TurnChange
from companion.gui.commands.characters import CharacterCommands
from companion.gui.context import Context
from companion.gui.keys import below, key_for, one_use_menu
from companion.gui.views.counters import CounterRow
from companion.gui.widgets.basic import button, escape_ampersands, named
from companion.gui.widgets.layouts import row

_TURN_BUTTON_WIDTH = 176  # It never changes with its words, so that it stays under the pointer.
_PADDING = 16


class FightBar(QWidget):
    """It is hidden until there is a character, and offers a fight only once there is a foe."""

    def __init__(self, context: Context, commands: CharacterCommands) -> None:
        super().__init__()
        self._context = context
        self._turns = commands.turns
        self._drawn_from: object = None
        self._round = button("", self._offer_menu, "round")
        self._counters = CounterRow(commands.counters, context.theme)
        self._turn = button("", self._turns.advance, "turn", once=True)
        self.setLayout(row(self._round, self._counters, self._turn))
        context.selection.changed.connect(self.refresh)
        context.theme.changed.connect(self.refresh)

    def refresh(self) -> None:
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
        self._round.setVisible(bool(round_number))
        self._round.setText(f"Round {round_number}")
        named(self._round, f"Round {round_number}", "Click to start the next round now, or to end the fight.")
        self._turn.setVisible(bool(round_number) or any(character.foe for character in table.at_table.values()))
        self._turn.setFixedWidth(self._context.theme.px(_TURN_BUTTON_WIDTH))
        if round_number:
            self._show_change(self._turns.next_change)
        else:
            self._show_on_button("Start a fight", "Start a fight", "Keep turns and rounds")

    def _show_change(self, change: TurnChange | None) -> None:
        """Put on the button what it will do. A name that does not fit is shortened."""
        if change is None:
            self._show_on_button(
                "Who goes next?", "Who goes next?", "Choose anyone without a tick, and then press this"
            )
            return
        text = change.words
        theme = self._context.theme
        if theme.width(text, 14, bold=True) > theme.px(_TURN_BUTTON_WIDTH - _PADDING):
            start_or_end, *_ = text.split()
            name = text.removeprefix(f"{start_or_end} ").removesuffix("’s turn")
            room = theme.px(_TURN_BUTTON_WIDTH - _PADDING) - theme.width(f"{start_or_end}: ", 14, bold=True)
            short_name = QFontMetrics(theme.font(14, bold=True)).elidedText(
                name, Qt.TextElideMode.ElideRight, int(room)
            )
            text = f"{start_or_end}: {short_name}"
        self._show_on_button(text, change.words, change.words)

    def _show_on_button(self, text: str, name: str, tip: str) -> None:
        self._turn.setText(escape_ampersands(text))
        named(self._turn, name, f"{tip} ({key_for('turn')}).")

    def _offer_menu(self) -> None:
        menu = one_use_menu(self)
        self._turns.fill_menu(menu)
        menu.popup(below(self._round))
