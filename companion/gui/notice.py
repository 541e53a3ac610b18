"""A strip that says what happened without stopping the game."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame

from companion.errors import InputError, StorageError
from companion.gui.widgets import GUTTER, button, label, literal, row, set_tone

_NEWS_MS = 8000


class Notice(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.message = label(wrap=True)
        self.offer = button("Do it", self._accept)
        self._action: Callable[[], object] | None = None
        self._timer = QTimer(self, singleShot=True, interval=_NEWS_MS)
        self._timer.timeout.connect(self.hide)
        layout = row(self.message, self.offer, button("Dismiss", self.hide, "quiet"), grow=self.message)
        layout.setContentsMargins(16, 6, GUTTER, 6)
        self.setLayout(layout)
        self.hide()

    def tell(self, text: str, offer: str = "", action: Callable[[], object] | None = None) -> None:
        """Goes away by itself."""
        self.warn(text, offer, action)
        set_tone(self, "")
        self._timer.start()

    def warn(self, text: str, offer: str = "", action: Callable[[], object] | None = None) -> None:
        """Stays until it is dismissed."""
        self._timer.stop()
        self._action = action
        self.message.setText(text)
        self.offer.setText(literal(offer))
        self.offer.setAccessibleName(offer)
        self.offer.setVisible(action is not None)
        set_tone(self, "bad")
        self.show()

    @contextmanager
    def explaining(self, what: str = "") -> Iterator[None]:
        """Tells of a refusal or a storage fault, after ``what`` did not happen, and carries on."""
        try:
            yield
        except (InputError, StorageError) as error:
            self.warn(f"{what} {error}".strip())

    def _accept(self) -> None:
        self.hide()
        if self._action:
            self._action()
