"""The main window."""

from __future__ import annotations

import math
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QEvent, QObject, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QLayout, QMainWindow, QSpinBox, QWidget

from companion.gui.commands.characters import CharacterCommands
from companion.gui.commands.files import FileCommands
from companion.gui.commands.phones import PhoneCommands
from companion.gui.commands.rolls import RollCommands
from companion.gui.context import Context
from companion.gui.keys import PEEK
from companion.gui.menus import MenuParts, add_menus
from companion.gui.models.background import JobRunner
from companion.gui.theme import enlargement_for
from companion.gui.views.fight_bar import FightBar
from companion.gui.views.montage_card import MontageCard
from companion.gui.views.odds_card import OddsCard
from companion.gui.views.record_card import FoldHandle, RecordCard
from companion.gui.views.result.card import ResultCard
from companion.gui.views.roster import RosterCard
from companion.gui.views.setup_card import SetupCard
from companion.gui.views.tabs import Tabs
from companion.gui.widgets.basic import button, escape_ampersands, named
from companion.gui.widgets.layouts import GUTTER, WINDOW_FRAME, as_widget, column, order_focus, row

if TYPE_CHECKING:
    from companion.gui.views.player_display import PlayerDisplay

_BETWEEN_CARDS = 10
_LEAST_SIZE = QSize(800, 480)
_LARGEST_FIRST_SIZE = QSize(1366, 768)
_RESIZE_PAUSE_MS = 150  # Restyling is slow, so it waits until the window has stopped being dragged.

# Each card's width at the usual scale, and the most of the window's width that it may take.
_ROSTER = (222, 0.22)
_SETUP = (296, 0.32)
_RECORD = (222, 0.25)
_RECORD_WITHOUT_ROSTER = (288, 0.25)
_LEAST_FOR_ODDS = 370  # If the odds would be narrower, the history folds away.

_SHOW_ODDS_HELP = "Since the secret roll, the player display has hidden the odds, as they would tell its difficulty."


class Window(QMainWindow):
    """The main window: the tabs, the table's cards from left to right, and the commands that act on them."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.display: PlayerDisplay | None = None
        self.files = FileCommands(self, context)
        self.character_commands = CharacterCommands(self, context)
        self.roll_commands = RollCommands(self, context, self.character_commands.fight)
        self.phones = PhoneCommands(self, context)
        self.fight_bar = FightBar(context, self.character_commands)
        self.roster = RosterCard(context, self.character_commands)
        self.setup = SetupCard(context, self.character_commands, self.roll_commands)
        self.odds = OddsCard(context)
        self.result = ResultCard(context, self.roll_commands)
        self.montage = MontageCard(context, gm=True)
        self.record = RecordCard(context, self.files, self.character_commands, self.roll_commands)
        self._fold_handle = FoldHandle(context.theme, self._fold_or_unfold_history)
        self._leave_sample_button = button("", self._leave_sample, role="apply")  # Its text names a campaign.
        self._resize_timer = QTimer(self, singleShot=True, interval=_RESIZE_PAUSE_MS)
        self._show_odds_button = button(
            "Show the odds to players", context.selection.show_to_players, tip=_SHOW_ODDS_HELP
        )
        self._lay_out()
        self._add_menus()
        self.setAcceptDrops(True)

        for card in (self.fight_bar, self.roster, self.setup, self.montage, self.odds, self.result, self.record):
            card.refresh()
        self._update_title_and_buttons()
        self._connect_signals()
        self._restore_size()

    def show_display(self) -> None:
        """Open the player display, or bring it to the front."""
        from companion.gui.views.player_display import PlayerDisplay  # Imported late, for a quicker start.

        self.display = self.display or PlayerDisplay(self, self.context)
        self.display.show()
        self.display.raise_()
        self._update_title_and_buttons()  # The button that shows players the odds appears only once there is a display.

    def go_to_moves(self) -> None:
        """Show the table, and put the keyboard's focus on the selected move."""
        self.tabs.show_selected_game()
        self.setup.moves.take_focus()

    def go_to_targets(self) -> None:
        """Show the table, and put the keyboard's focus where the roster's targets are chosen."""
        self.tabs.show_selected_game()
        self.roster.focus_targets()

    def go_to_search(self) -> None:
        """Put the cursor in the history's search, unfolding the history if need be."""
        self.tabs.show_selected_game()
        if self.record.isHidden():
            self._fold_or_unfold_history()
        self.record.show_history()
        self.record.history.search.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Fit the cards and the notice to the new size at once, and restyle when the resizing has paused."""
        self._fit_cards()
        self.context.notice.place()
        self._resize_timer.start()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        """Move the focus for Tab. The order is worked out afresh each time, as controls come and go."""
        order_focus(self._central)
        return super().focusNextPrevChild(forwards)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        """Let files be dropped on the window, but not text or links."""
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        """Open any of the Lab's questions that are dropped on the window, and import all other files."""
        from companion.lab.question_file import SUFFIX  # Imported late, for a quicker start.

        to_import = []
        for url in event.mimeData().urls():
            path = Path(url.toLocalFile())
            if path.suffix.casefold() == SUFFIX:
                self.tabs.open_question(path)
            elif url.isLocalFile():
                to_import.append(path)
        if to_import:
            self.files.import_paths(to_import)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Show a secret roll's result when the Peek key goes down, or leave a field on Esc.

        Enter leaves a number box too. Once no field has the focus, letter keys work as shortcuts again.
        """
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        ends_a_number = is_enter and isinstance(self.focusWidget(), QSpinBox)
        if event.key() == PEEK:
            self.context.results.peek(True)
        elif event.key() == Qt.Key.Key_Escape or ends_a_number:
            self._central.setFocus()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        """Hide a secret roll's result again when the Peek key is let go."""
        if event.key() == PEEK and not event.isAutoRepeat():
            self.context.results.peek(False)

    def changeEvent(self, event: QEvent) -> None:
        """End any peek when the window loses the keyboard, as the key's release would go to another window."""
        if event.type() == QEvent.Type.ActivationChange:
            self.context.results.peek(False)
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        """Stop background work, close the player display, remember the window's size, and close the campaign."""
        for background in self.findChildren(JobRunner):
            background.abandon()
        if self.display:
            self.display.close()
        geometry_in_base64 = bytes(self.saveGeometry().toBase64().data())
        self.context.save_settings(geometry=geometry_in_base64.decode())
        self.context.close()

    def _lay_out(self) -> None:
        """Put the cards side by side on the table's page, under the phones' strip and the row of tabs."""
        middle = column(self.montage, self.odds, self.result, gap=_BETWEEN_CARDS, grow=self.odds)
        self._middle = as_widget(middle)
        self._middle.installEventFilter(self)  # To fit the result card again whenever this column is resized.
        cards = (self.roster, self.setup, self._middle, self.record, self._fold_handle)
        self.tabs = Tabs(self.context, as_widget(row(*cards, gap=_BETWEEN_CARDS, grow=self._middle)))
        layout = column(
            self.phones.strip,
            row(self.tabs, self._show_odds_button, self._leave_sample_button, self.fight_bar, grow=self.tabs),
            self.tabs.pages,
            gap=6,
            grow=self.tabs.pages,
        )
        layout.setContentsMargins(GUTTER, 0, GUTTER, GUTTER)
        self._central = as_widget(layout)
        self.setCentralWidget(self._central)
        self.context.notice.setParent(self)
        self.context.notice.keep_clear_of(self.result)
        # A click on the background takes the focus from a text field, so that single-letter keys work again.
        self._central.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._central.setFocus()

    def _connect_signals(self) -> None:
        """Make the layout, the title and the window's own buttons follow the models and the cards."""
        self.tabs.currentChanged.connect(self._drop_focus_after_tab_change)
        self.context.theme.changed.connect(self._fit_cards)
        self.context.selection.changed.connect(self._update_title_and_buttons)
        self.context.campaign.table_changed.connect(self._fit_cards)
        self.context.campaign.opened.connect(self._fit_cards)
        self.result.height_wanted_changed.connect(self._fit_result)
        # What the setup's summary has to leave out is shown with the odds.
        self.setup.summary.left_out_changed.connect(
            lambda: self.odds.charts.show_aside(self.setup.summary.reasons_left_out)
        )
        self._resize_timer.timeout.connect(self._restyle_for_size)

    def _restore_size(self) -> None:
        """Give the window the size and place that it last had, or its first size, and scale its contents to suit."""
        context = self.context
        # Without a fixed minimum, text that has grown with the window would keep it from shrinking again.
        self.setMinimumSize(_LEAST_SIZE)
        last_geometry = QByteArray.fromBase64(context.settings.preferences.geometry.encode())
        if not self.restoreGeometry(last_geometry):
            self.resize(first_size(self.screen().availableSize()))
        context.enlargement = _enlargement(self.size())
        context.restyle()
        # Until the window is shown, nested layouts keep room for buttons that are hidden, which would widen it.
        for layout in self.findChildren(QLayout):
            layout.invalidate()

    def _add_menus(self) -> None:
        """Build the menus, handing them the commands that belong to the cards, and those that take a number."""
        card_commands: dict[str, Callable[[], object]] = {
            "apply": self.result.apply_bar.apply,
            "copy_odds": self.odds.copy,
            "compare": self.go_to_moves,
            "targets": self.go_to_targets,
            "search": self.go_to_search,
            "display": self.show_display,
        }
        digit_commands: dict[str, Callable[[int], object]] = {
            "tab": self.tabs.choose,
            "who": self.roster.choose,
            "what": self.character_commands.moves.choose,
        }
        add_menus(
            MenuParts(
                window=self,
                context=self.context,
                files=self.files,
                rolls=self.roll_commands,
                characters=self.character_commands,
                phones=self.phones,
                card_commands=card_commands,
                digit_commands=digit_commands,
            )
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Fit the result card again whenever the middle column, which it shares with the odds, is resized."""
        if event.type() == QEvent.Type.Resize:
            self._fit_result()
        return False

    def _restyle_for_size(self) -> None:
        """Draw everything larger or smaller, if the window's new size calls for that."""
        if _enlargement(self.size()) != self.context.enlargement:
            self.context.enlargement = _enlargement(self.size())
            self.context.restyle()

    def _fit_cards(self) -> None:
        """Give each card its width, and fold the history away if there is no room for it.

        The history is on the ``record`` card. If the user unfolds it in a narrow window, it takes the roster's place.
        """
        has_characters = self.context.campaign.table.has_characters
        widths: dict[QWidget, int] = {self.setup: self._width_of(_SETUP)}
        if has_characters:
            widths[self.record] = self._width_of(_RECORD)
            widths[self.roster] = self._width_of(_ROSTER)
        else:
            widths[self.record] = self._width_of(_RECORD_WITHOUT_ROSTER)
        for card, width in widths.items():
            card.setFixedWidth(width)
        cards_and_gaps = sum(width + _BETWEEN_CARDS for width in widths.values())
        width_for_odds = self.width() - 2 * GUTTER - cards_and_gaps
        has_room = width_for_odds >= self.context.theme.px(_LEAST_FOR_ODDS)
        is_unfolded = self._fold_handle.isChecked() and not has_room
        self._fold_handle.setChecked(is_unfolded)
        self._fold_handle.setVisible(not has_room)
        self.record.setVisible(has_room or is_unfolded)
        self.roster.setVisible(has_characters and not is_unfolded)
        self._fit_result()

    def _width_of(self, card: tuple[int, float]) -> int:
        """Return a card's width in pixels, given its usual width and the largest share of the window it may take."""
        usual_width, most_share = card
        # The smallest text does not shrink with the scale, so neither do the cards.
        scaled = max(usual_width, self.context.theme.px(usual_width))
        return min(scaled, round(self.width() * most_share))

    def _fit_result(self) -> None:
        """Give the result the height that it wants, as far as that leaves the odds their bars."""
        most = self._middle.height() - self.odds.least_height() - _BETWEEN_CARDS
        if not self.montage.isHidden():
            most -= self.montage.height() + _BETWEEN_CARDS
        self.result.setFixedHeight(self.result.height_wanted(self._middle.width(), most))

    def _fold_or_unfold_history(self) -> None:
        """Show or hide the history, in a window that is too narrow to have it beside the other cards."""
        history_is_open = self._fold_handle.isChecked()  # The handle is the strip at the window's edge.
        self._fold_handle.setChecked(not history_is_open)
        self._fit_cards()  # This shows or hides the history to match the handle.

    def _leave_sample(self) -> None:
        """Go back to the campaign that was open before the sample table."""
        settings = self.context.settings
        most_recent_path = next(iter(settings.preferences.recent))
        self.files.open(settings.folder / most_recent_path)

    def _drop_focus_after_tab_change(self) -> None:
        """Take the focus out of any text field, but leave it on the tab bar so that the arrow keys still work."""
        if not self.tabs.hasFocus():
            self._central.setFocus()

    def _update_title_and_buttons(self) -> None:
        """Update the title, and show the buttons that apply: to leave the sample, or to show players the odds."""
        selection = self.context.selection.now
        self.setWindowTitle(f"{self.context.campaign.name} – Table Companion")
        settings = self.context.settings.preferences
        is_in_sample = bool(settings.sample) and settings.sample == self.context.campaign.path_in_settings
        has_campaign_to_go_back_to = bool(settings.recent)
        can_leave_sample = is_in_sample and has_campaign_to_go_back_to
        if can_leave_sample:
            named(self._leave_sample_button, "Leave the sample table")
            most_recent_name = next(iter(settings.recent.values()))
            self._leave_sample_button.setText(escape_ampersands(f"Back to {most_recent_name}"))
        self._leave_sample_button.setVisible(can_leave_sample)
        hidden_since_secret_roll = self.context.campaign.session.concealed and not selection.secret
        self._show_odds_button.setVisible(self.display is not None and hidden_since_secret_roll)


def _enlargement(window: QSize) -> float:
    """Return how many times larger everything is in a window of this size: never smaller, and in whole tenths."""
    whole_tenths = math.floor(enlargement_for(window) * 10)
    return max(1, whole_tenths / 10)


def first_size(available: QSize) -> QSize:
    """Return the size of the very first window, on a screen that has this much room for it and its frame."""
    return (available - WINDOW_FRAME).boundedTo(_LARGEST_FIRST_SIZE)
