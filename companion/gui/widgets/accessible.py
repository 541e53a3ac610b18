"""What screen readers need beyond names: controls that act when they are ticked, and news that is read out."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QAbstractButton, QWidget

# A class cannot have two Qt bases, so this one has its base only for the type checker.
if TYPE_CHECKING:
    _AnyButton = QAbstractButton
else:
    _AnyButton = object


class ActsWhenTicked(_AnyButton):
    """Mixed into a button, this makes a screen reader's "activate" a click.

    For a checkable button, Qt only changes the tick and sends no ``clicked``, so Secret would look on and be off.
    """

    _we_are_ticking = False

    def setChecked(self, checked: bool) -> None:
        """Show a tick, or none, without acting."""
        if checked != self.isChecked():
            self._we_are_ticking = True
            super().setChecked(checked)
            self._we_are_ticking = False

    def nextCheckState(self) -> None:
        """Change the tick for a click, as Qt would, but by way of our ``setChecked``."""
        if self.isCheckable():
            self.setChecked(not self.isChecked())

    def checkStateSet(self) -> None:
        """Turn a tick that a screen reader has set into a click. Qt calls this whenever the tick is set."""
        # A group's owner listens for ticks already, as the arrow keys send no click either.
        is_in_a_group = self.group() is not None
        if not self._we_are_ticking and not is_in_a_group:
            self.setChecked(not self.isChecked())  # Take the tick back, so that the click can make it.
            self.click()


def announce(widget: QWidget, text: str) -> None:
    """Have a screen reader say a text, wherever the keyboard is."""
    QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, text))
