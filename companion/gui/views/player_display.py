"""A second window for the players, to be read from across the room."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent, QKeySequence, QMouseEvent, QResizeEvent, QShortcut, QShowEvent
from PySide6.QtWidgets import QApplication, QLayout, QSizePolicy, QWidget

from companion.engine.counters import HEROES_SIDE
from companion.engine.game import Game
from companion.gameplay.audience import Audience
from companion.gameplay.fight.creature_view import creatures_in_view
from companion.gameplay.history.scoreboard import scoreboard
from companion.gameplay.table import Table
from companion.gui.context import Context
from companion.gui.keys import FULL_SCREEN
from companion.gui.theme import Theme, enlargement_for
from companion.gui.views.montage_card import MontageCard
from companion.gui.views.odds_view import OddsView
from companion.gui.views.party import PartyView
from companion.gui.views.result.view import ResultView
from companion.gui.widgets.basic import label
from companion.gui.widgets.layouts import GUTTER, Card, column, row
from companion.words import joined

# At 720p these make the smallest text 22 pixels tall.
_SCALE = 1.7
_SMALLEST_TEXT = 13

_PARTY_SHARE = 0.32  # Of the width.
_RESULT_SHARE = 0.28  # Of the height, for an old result.
_LEAST_FOR_ODDS = 150
_MARGIN = 14


class PlayerDisplay(QWidget):
    """Shows the table's latest roll, never the one that the GM has picked out or is peeking at."""

    def __init__(self, gms_window: QWidget, context: Context) -> None:
        super().__init__()  # It has no parent, or Windows would hide it whenever the GM's window is minimised.
        self._gms_window = gms_window
        self._context = context
        self._game_id_shown = ""
        self._theme = Theme(context.theme.name, scale=1, smallest=_SMALLEST_TEXT)
        self.setWindowTitle("Player display – Table Companion")
        self.setProperty("role", "window")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)

        self.party = PartyView(self._theme)
        self.montage = MontageCard(context, gm=False)
        self.who_rolls_label = label(role="title", wrap=True)
        self.chart = OddsView(self._theme, brief=True)
        self.title = label(role="heading", wrap=True)
        self.result = ResultView(self._theme, context.campaign.animation, "Double-click for full screen.")
        self._party_card = Card("display-party")
        self._odds_card = Card("display-odds")
        self._result_card = Card("display-result")
        self._lay_out()

        QShortcut(QKeySequence(FULL_SCREEN), self, self._toggle_full_screen)
        QShortcut(QKeySequence("Esc"), self, self.showNormal)
        context.odds.changed.connect(self._show_odds)
        context.results.player_display_changed.connect(self._show_result)
        context.campaign.table_changed.connect(self._show_result)
        context.theme.changed.connect(self._restyle)
        self.setMinimumSize(640, 360)
        self.resize(960, 540)
        gms_window.destroyed.connect(self.deleteLater)
        self._move_to_other_screen()

    def _lay_out(self) -> None:
        """Put the party on the left. On the right go any montage, the odds and the result, from the top down."""
        self._party_card.fill(column(self.party))
        self._odds_card.fill(column(self.who_rolls_label, self.chart, grow=self.chart))
        self._result_card.fill(column(self.title, self.result, gap=2, grow=self.result))
        self._odds_card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        rolls = column(self.montage, self._odds_card, self._result_card, gap=_MARGIN, grow=self._odds_card)
        layout = row(self._party_card, rolls, gap=_MARGIN, grow=rolls)
        layout.setContentsMargins(_MARGIN, _MARGIN, _MARGIN, _MARGIN)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)  # Or grown text would keep it from shrinking.
        self.setLayout(layout)

    def _move_to_other_screen(self) -> None:
        """Move to a screen that the GM's window is not on, if there is one, as that is likely to be the players'."""
        gms_screen = self._gms_window.screen()
        other_screens = [screen for screen in gms_screen.virtualSiblings() if screen is not gms_screen]
        if other_screens:
            self.move(other_screens[0].availableGeometry().topLeft())

    def showEvent(self, event: QShowEvent) -> None:
        """Keep the screens awake, and catch up with the odds and the result, which are not followed while hidden."""
        self._context.staying_awake.hold(self)
        self.montage.refresh()
        self._show_odds()
        self._show_result()

    def closeEvent(self, event: QCloseEvent) -> None:
        """Let the screens sleep again."""
        self._context.staying_awake.release(self)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._toggle_full_screen()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Scale the text and the cards to the window's new size."""
        self._restyle()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Pass a key on to the GM's window's shortcuts, which lose the keyboard when the display is clicked."""
        if QApplication.activeModalWidget() or event.isAutoRepeat():
            return
        pressed = QKeySequence(event.keyCombination())
        for shortcut in self._gms_window.findChildren(QShortcut):
            owner = shortcut.parent()
            if shortcut.key() == pressed and isinstance(owner, QWidget) and owner.isVisible():
                shortcut.activated.emit()
                return

    def _toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def _restyle(self) -> None:
        """Take the colours of the GM's theme, and scale the text to the size of this window."""
        theme_name = self._context.theme.name
        scale = round(_SCALE * enlargement_for(self.size()), ndigits=1)
        look_has_changed = theme_name != self._theme.name or scale != self._theme.scale
        is_unstyled = not self.styleSheet()
        if look_has_changed or is_unstyled:
            self._theme.choose(theme_name, scale)
            self.setStyleSheet(self._theme.style_sheet())
            self._theme.changed.emit()
        self._share_room()

    def _show_odds(self) -> None:
        """Show who is at the table, and the roll that is being set up, or else why that is not shown."""
        if not self.isVisible():
            return
        view = self._context.odds.view(gm=False)
        self._show_party(show_who_rolls=bool(view.roller_name))
        who_rolls_what = joined(" · ", view.roller_name, view.heading)
        self.who_rolls_label.setText(joined("\n", who_rolls_what, view.placeholder))
        self.chart.setVisible(view.odds is not None)
        if view.odds:
            # Without an overall outcome the large bars are only the first target's, so the targets get rows too.
            self.chart.show_odds(view, with_target_rows=not view.odds.has_overall_outcome)
            self.chart.show_aside(view.formula)
        self._share_room()

    def _show_party(self, show_who_rolls: bool) -> None:
        """Show the heroes, the foes and the party's counters, as they stand in the game that is being played."""
        selection = self._context.selection.now
        table = selection.table
        # While the GM's choices are secret, stay on the game last shown. A switch would give away which game is rolled.
        if not self._context.campaign.session.concealed:
            self._game_id_shown = selection.game.id
        game = table.played_games.get(self._game_id_shown)
        if not game:  # No game has been shown yet, or that one is no longer played.
            game = next(iter(table.played_games.values()))
        rolling_id = None
        if show_who_rolls:
            rolling_id = selection.character.id
        creatures = creatures_in_view(game, Audience(table))
        self.party.show_party(creatures, rolling_id, _round_and_counters(table, game))
        self._party_card.setVisible(bool(creatures))

    def _show_result(self) -> None:
        """Show the table's latest roll, as far as the players may see it."""
        if not self.isVisible():
            return
        results = self._context.results
        board = None
        if results.on_player_display:
            board = scoreboard(results.on_player_display, Audience(self._context.campaign.table))
            self.title.setText(board.roll.title)
        self.title.setVisible(board is not None)
        self.result.show_result(board, results.player_display_is_expanded)
        self._share_room()

    def _share_room(self) -> None:
        """Size the cards, and show the result in full if it is fresh or there are no odds to share the height with."""
        width = self.width() - 2 * _MARGIN
        if not self._party_card.isHidden():
            self._party_card.setFixedWidth(round(self.width() * _PARTY_SHARE))
            width -= self._party_card.width() + _MARGIN
        has_odds = not self.chart.isHidden()
        is_fresh = self._context.results.player_display_is_expanded
        most_height = self._most_height_for_result(width)
        if not has_odds:
            height = most_height
        elif is_fresh:
            height = self._height_of_fresh_result(width, most_height)
        else:
            height = round(self.height() * _RESULT_SHARE)
        # If the result leaves no room for bars, hide the odds card. Its heading alone would look like the result's.
        result_hides_odds = has_odds and height == most_height
        self._odds_card.setVisible(not result_hides_odds)
        if result_hides_odds:  # The result takes the room that was kept for that heading.
            height += self._height_of_odds_heading(width) + _MARGIN
        self._result_card.setFixedHeight(height)
        self.result.show_result(self.result.board, expanded=is_fresh or not has_odds)

    def _most_height_for_result(self, width: int) -> int:
        """Return the height that is left by the margins, any montage, and the heading of the odds."""
        margins = 3 * _MARGIN  # Above the odds, between them and the result, and below that.
        height = self.height() - margins - self._height_of_odds_heading(width)
        if not self.montage.isHidden():
            height -= self.montage.heightForWidth(width) + _MARGIN
        return height

    def _height_of_odds_heading(self, width: int) -> int:
        """Return the height of the odds card at this width, if it held nothing but its heading."""
        return self.who_rolls_label.heightForWidth(width - 2 * GUTTER) + 2 * GUTTER

    def _height_of_fresh_result(self, width: int, most_height: int) -> int:
        """Return the height that shows a new result in full, and is no less than an old result gets.

        Nobody can scroll from across the room. So a result that would leave too little room for the odds is not cut
        short: it takes all of ``most_height``.
        """
        room_below_odds = most_height - self._theme.px(_LEAST_FOR_ODDS)
        inner_width = width - 2 * GUTTER
        title_and_margins = self.title.heightForWidth(inner_width) + 2 * GUTTER
        needed = title_and_margins + self.result.height_wanted(inner_width, room_below_odds - title_and_margins)
        if needed > room_below_odds:
            return most_height
        height_of_old_result = round(self.height() * _RESULT_SHARE)
        return max(needed, height_of_old_result)


def _round_and_counters(table: Table, game: Game) -> str:
    """Return the round and the counters that the heroes share, as in "Round 2, Hero tokens 3"."""
    parts = []
    if round_number := table.fight_state(game.id).round:
        parts.append(f"Round {round_number}")
    for counter in table.shared_counters(game, HEROES_SIDE):
        count = table.counter_value(HEROES_SIDE, game.id, counter.name)
        if count is not None:
            parts.append(f"{counter.name} {count}")
    return ", ".join(parts)
