"""A box for a whole number, which never drops a key that is typed into it."""

from typing import Any

from PySide6.QtGui import QFocusEvent, QValidator
from PySide6.QtWidgets import QSpinBox, QToolTip

from companion.errors import quoted
from companion.gui.widgets.accessible import announce
from companion.gui.widgets.basic import html_text, set_tone

_ON_THE_WAY_TO_A_NUMBER = ("", "-", "+", "−")


class NumberBox(QSpinBox):
    """A spin box that shows whatever is typed. Qt's own ignores the keys that do not fit, and so reads "1d6" as 16.

    While the text is not a number in range, it is marked, and the value is what it was before the typing began.
    """

    def __init__(self) -> None:
        super().__init__()
        self._value_before_typing = 0
        self.setCorrectionMode(QSpinBox.CorrectionMode.CorrectToPreviousValue)
        self.lineEdit().textEdited.connect(self._mark_mistake)
        self.lineEdit().selectionChanged.connect(self._note_value)
        self.editingFinished.connect(self._finish)

    @property
    def has_mistake(self) -> bool:
        """Whether what is being typed cannot be taken as the value."""
        return not self.hasAcceptableInput() and self.text().strip() not in _ON_THE_WAY_TO_A_NUMBER

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        """Check typed text as Qt does, but keep it even if it is wrong. The true minus sign is taken for a minus."""
        checked: Any = super().validate(text.replace("−", "-"), position)
        state, checked_text, checked_position = checked
        if state == QValidator.State.Invalid:
            return QValidator.State.Intermediate, text, position
        return state, checked_text, checked_position

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._note_value()
        super().focusInEvent(event)

    def _note_value(self) -> None:
        """Note the value that new typing starts from: when the box is entered, or its text is selected."""
        if self.hasAcceptableInput():
            self._value_before_typing = self.value()

    def _mark_mistake(self) -> None:
        """Say beside the box why the typed text is wrong, and take back the value that its first digits gave."""
        if not self.has_mistake:
            set_tone(self, "")
            return
        typed = self.text()
        cursor = self.lineEdit().cursorPosition()
        self.setValue(self._value_before_typing)  # This rewrites the text, which is then put back.
        self.lineEdit().setText(typed)
        self.lineEdit().setCursorPosition(cursor)
        set_tone(self, "bad")
        allowed = f"a whole number from {self.minimum()} to {self.maximum()}"
        why = f"{quoted(typed)} is not {allowed}, so it stays {self.value()}."
        QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), html_text(why), self)
        announce(self, why)

    def _finish(self) -> None:
        """Clear the mark of any mistake when editing ends. Qt has by then put the last good value back in the box."""
        set_tone(self, "")
        self._note_value()
