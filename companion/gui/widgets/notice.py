"""Says what happened without stopping the game. It floats, so that no button moves under a finger."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QTimer, Signal
from PySide6.QtWidgets import QFrame, QWidget

from companion.errors import InputError, StorageError, UnusableCampaignError
from companion.gui.widgets.accessible import announce
from companion.gui.widgets.basic import button, escape_ampersands, label, set_tone
from companion.gui.widgets.layouts import GUTTER, STRETCH, column, row

_NEWS_MS = 8000
_SIDE_MARGIN = 14
_CLEARANCE = 2  # Pixels left free to the right of the widget that a notice stands beside.
_WIDTH_IN_LINE_HEIGHTS = 17


class Notice(QFrame):
    """A message in the window's bottom right corner, with Dismiss and perhaps a button that offers an action."""

    restore_wanted = Signal(object)  # The path of a campaign whose latest backup the user wants to open.

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.message = label(wrap=True)
        self.offer_button = button("Do it", self._accept_offer)
        self._action: Callable[[], object] | None = None
        self._dismiss_timer = QTimer(self, singleShot=True, interval=_NEWS_MS)
        self._dismiss_timer.timeout.connect(self.dismiss)
        layout = column(self.message, row(STRETCH, self.offer_button, button("Dismiss", self.dismiss, "quiet")))
        layout.setContentsMargins(GUTTER, GUTTER, GUTTER, 6)  # Left, top, right and bottom.
        self.setLayout(layout)
        self._has_message = False
        # The notice stays to the right of this widget, or else above it.
        self._widget_to_keep_clear: QWidget | None = None
        self.hide()

    def tell(self, text: str, offer: str = "", action: Callable[[], object] | None = None) -> None:
        """Show news, which goes away by itself. ``offer`` labels a button for the ``action``."""
        self.warn(text, offer, action)
        set_tone(self, "")  # News is shown as a warning is, but without its colour.
        self._dismiss_timer.start()

    def warn(self, text: str, offer: str = "", action: Callable[[], object] | None = None) -> None:
        """Show a warning, which stays until it is dismissed."""
        self._dismiss_timer.stop()
        self._action = action
        self.message.setText(text)
        self.offer_button.setText(escape_ampersands(offer))
        self.offer_button.setAccessibleName(offer)
        self.offer_button.setVisible(action is not None)
        set_tone(self, "bad")
        self._has_message = True
        self.place()
        announce(self, text)

    def keep_clear_of(self, widget: QWidget) -> None:
        """Never cover this widget, even after it has moved or changed its size."""
        self._widget_to_keep_clear = widget
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Place the notice again whenever the widget that it keeps clear of is moved or resized."""
        if event.type() in (QEvent.Type.Move, QEvent.Type.Resize):
            self.place()
        return False

    def place(self) -> None:
        """Show any message in the window's bottom right corner. Until the notice has a window, it waits."""
        window = self.parentWidget()
        if not window or not self._has_message:
            return
        self.show()
        width = self._width_in(window)
        height = min(window.height(), self.heightForWidth(width))
        left = window.width() - width - _SIDE_MARGIN
        notice_area = QRect(left, window.height() - height - GUTTER, width, height)
        if self._widget_to_keep_clear and self._widget_to_keep_clear.isVisible():
            area_to_keep_clear = QRect(
                self._widget_to_keep_clear.mapTo(window, QPoint()), self._widget_to_keep_clear.size()
            )
            if notice_area.intersects(area_to_keep_clear):  # There is no room at that widget's right, so go above it.
                notice_area.moveTop(max(0, area_to_keep_clear.top() - GUTTER - height))
        self.setGeometry(notice_area)
        self.raise_()

    def _width_in(self, window: QWidget) -> int:
        """Return the notice's usual width, or less to fit the window, or to leave the widget beside it uncovered."""
        least_width = self.minimumSizeHint().width()
        usual_width = max(self.fontMetrics().height() * _WIDTH_IN_LINE_HEIGHTS, least_width)
        width = min(window.width() - 2 * _SIDE_MARGIN, usual_width)
        if self._widget_to_keep_clear and self._widget_to_keep_clear.isVisible():
            right_edge = self._widget_to_keep_clear.mapTo(window, self._widget_to_keep_clear.rect().topRight()).x()
            room_at_right = window.width() - right_edge - _SIDE_MARGIN - _CLEARANCE
            if room_at_right >= least_width:
                return min(width, room_at_right)
        return width

    def dismiss_if_offering(self, *offers: str) -> None:
        """Dismiss the notice if its button has one of these labels. Call it when such an offer is out of date."""
        button_label = self.offer_button.accessibleName()  # Unlike its text, this has no doubled ampersands.
        if button_label in offers:
            self.dismiss()

    def dismiss(self) -> None:
        self._has_message = False
        self.hide()

    @contextmanager
    def showing_errors(self, what: str = "") -> Iterator[None]:
        """Catch a refusal or a storage fault in the block, and show it as a notice.

        ``what`` is a sentence to put before the reason, such as "Your settings were not saved."
        """
        try:
            yield
        except (InputError, StorageError) as error:
            self.show_error(what, error)

    def show_error(self, what: str, error: Exception) -> None:
        """Show what went wrong and why, with a button to open a backup if that would help."""
        message = f"{what} {error}".strip()
        if isinstance(error, UnusableCampaignError) and error.backed_up:
            self.warn(message, "Open the latest backup", partial(self.restore_wanted.emit, error.path))
        else:
            self.warn(message)
            # A notice of refused input goes away by itself. One of a storage fault stays until it is dismissed.
            if isinstance(error, InputError):
                self._dismiss_timer.start()

    def _accept_offer(self) -> None:
        """Dismiss the notice, and do the action that its button offered."""
        self.dismiss()
        if self._action:
            self._action()
