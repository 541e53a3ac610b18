"""The frame that every dialog shares."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QPlainTextEdit, QWidget

from companion.errors import InputError, StorageError
from companion.gui.widgets.accessible import announce
from companion.gui.widgets.basic import button, label, named, set_tone
from companion.gui.widgets.layouts import GUTTER, STRETCH, WINDOW_FRAME, Item, column, order_focus, row

_LEAST_LETTERS_WIDE = 52
_MESSAGE_WIDTH = 460
_MESSAGE_WIDTH_WITH_DETAILS = 560
_LINES_OF_DETAILS = 12


class Dialog(QDialog):
    """A dialog that deletes itself when closed. Show it with ``open``, never ``exec``: the table goes on behind it."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.problem_label = label(wrap=True)
        set_tone(self.problem_label, "bad")
        self._submit: Callable[[], object] | None = None

    def fill(
        self,
        *items: Item,
        accept: str = "",
        submit: Callable[[], object] | None = None,
        extra: tuple[Item, ...] = (),
        grow: Item = None,
    ) -> None:
        """Lay out the items, above a row of buttons.

        ``accept`` is the label of the main button, such as "Save", which calls ``submit`` and has Cancel beside it.
        With no label, there is a Close button instead. If ``submit`` refuses, the dialog shows why and stays open.
        ``extra`` items go at the left of the buttons, and spare height goes to the item ``grow``.
        """
        self._submit = submit
        self.accept_button = button(accept or "Close", self.accept, "primary")
        self.accept_button.setDefault(True)
        if accept:
            cancel = [button("Cancel", self.reject)]
        else:
            cancel = []
        buttons = row(*extra, STRETCH, *cancel, self.accept_button)
        title = label(self.windowTitle(), "title", wrap=True)
        title.setMinimumWidth(title.fontMetrics().averageCharWidth() * _LEAST_LETTERS_WIDE)
        layout = column(title, *items, self.problem_label, buttons, gap=GUTTER, grow=grow)
        layout.setContentsMargins(20, 16, 20, 16)  # Left, top, right and bottom.
        self.setLayout(layout)
        self.show_problem("")

    def open(self) -> None:
        self.fit_screen()
        super().open()
        self.grow_to_fit()

    def fit_screen(self) -> None:
        """Make the dialog no larger than its screen has room for."""
        if not self.testAttribute(Qt.WidgetAttribute.WA_Resized):  # It has not been given a size of its own.
            self.adjustSize()
        largest = self.screen().availableSize() - WINDOW_FRAME
        self.resize(self.size().boundedTo(largest))

    def show_problem(self, problem: str) -> None:
        """Show a problem above the buttons, growing to make room for it. An empty text hides it."""
        self.problem_label.setText(problem)
        self.problem_label.setVisible(bool(problem))
        if problem:
            announce(self, problem)
        self.grow_to_fit()

    def grow_to_fit(self) -> None:
        """Make an open dialog taller if a text in it has come to need more lines. Qt would let its parts overlap."""
        if self.isVisible():
            most_height = (self.screen().availableSize() - WINDOW_FRAME).height()
            layout = self.layout()
            assert layout
            height_wanted = min(most_height, layout.totalMinimumHeightForWidth(self.width()))
            self.resize(self.width(), max(self.height(), height_wanted))

    def attempt(self, action: Callable[[], object]) -> bool:
        """Do something, and return whether it worked. If it was refused, show why."""
        try:
            action()
        except (InputError, StorageError) as error:
            self.show_problem(str(error))
            return False
        self.show_problem("")
        return True

    def focusNextPrevChild(self, forwards: bool) -> bool:
        """Move the focus for Tab. The order is worked out afresh each time, as controls come and go."""
        order_focus(self)
        return super().focusNextPrevChild(forwards)

    def accept(self) -> None:
        """Submit what was entered, and close. If that is refused, the dialog shows why and stays open."""
        if self._submit is None or self.attempt(self._submit):
            super().accept()


def ask_text(parent: QWidget, title: str, name: str, text: str, submit: Callable[[str], object]) -> None:
    """Ask for one line of text in a field called ``name``, which starts as ``text``. Save hands it to ``submit``."""
    dialog = Dialog(parent, title)
    field = named(QLineEdit(text, placeholderText=name), name)
    field.selectAll()
    dialog.fill(field, accept="Save", submit=lambda: submit(field.text()))
    dialog.open()


def show_message(parent: QWidget, title: str, text: str, details: str = "", unfolded: bool = True) -> Dialog:
    """Show a message, with any ``details`` in a box below. Unless ``unfolded``, they wait behind a button."""
    dialog = Dialog(parent, title)
    message = label(text, wrap=True)
    message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    message.setMinimumWidth(_MESSAGE_WIDTH)
    if details:
        message.setMinimumWidth(_MESSAGE_WIDTH_WITH_DETAILS)
    details_box = named(QPlainTextEdit(details, readOnly=True, tabChangesFocus=True), "Details")
    details_box.setFixedHeight(_LINES_OF_DETAILS * details_box.fontMetrics().height())
    unfold = button("Show the details", details_box.show)
    unfold.clicked.connect(unfold.hide)
    unfold.clicked.connect(dialog.adjustSize)
    dialog.fill(message, details_box, extra=(unfold,))
    details_box.setVisible(bool(details) and unfolded)
    unfold.setVisible(bool(details) and not unfolded)
    dialog.accept_button.setFocus()
    dialog.open()
    return dialog
