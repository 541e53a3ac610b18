"""Asks for the faces of real dice, one die after another."""

from collections.abc import Callable

from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from companion.dice.die import BLANK, Die
from companion.dice.faces import FaceNeededError, FaceSource, RandomFaces, TypedFaces, typed_faces
from companion.errors import InputError
from companion.gui.widgets.basic import ShrinkingLabel, button, named
from companion.gui.widgets.dialog import Dialog
from companion.gui.widgets.layouts import clear

_MOST_BUTTONS = 20
_HINT_FOR_NUMBERED_DICE = "Type the faces, with spaces between them"
_HINT_FOR_SYMBOL_DICE = "Click the faces, or type them"


class RealDiceDialog(Dialog):
    """Takes faces until the roll has all that it needs.

    ``throw`` makes the roll without storing it. It is tried again with the faces so far after every change, and raises
    an error that names the next die. ``record`` stores the roll at the end. If ``secret``, the faces are masked.
    """

    def __init__(
        self,
        parent: QWidget,
        title: str,
        throw: Callable[[FaceSource], object],
        record: Callable[[FaceSource], object],
        secret: bool,
    ) -> None:
        super().__init__(parent, title)
        self._throw = throw
        self._record = record
        self._secret = secret
        self._die_of_buttons: Die | None = None  # The die that the face buttons were last made for.
        self.field = named(QLineEdit(), "Faces")
        self.field.setProperty("role", "large")
        if secret:
            self.field.setEchoMode(QLineEdit.EchoMode.Password)
        self.prompt = ShrinkingLabel(role="name", shrinks_to=0.7)
        self._face_buttons = QGridLayout()
        rest = button("Roll the rest", self._roll_rest, tip="Let the app roll the dice that are still needed.")
        self.fill(self.field, self.prompt, self._face_buttons, accept="Record", submit=self._finish, extra=(rest,))
        self.field.textChanged.connect(self._try_roll)
        self._try_roll()
        self.field.setFocus()

    def _typed_faces(self, rest: FaceSource | None = None) -> FaceSource:
        """Return a source of the faces that have been typed. When they run out, ``rest`` gives more, if it is given."""
        return TypedFaces(typed_faces(self.field.text()), rest)

    def _try_roll(self) -> bool:
        """Make the roll with the faces so far, show what comes next, and return whether the roll is whole."""
        self.show_problem("")
        try:
            self._throw(self._typed_faces())  # Only a trial: it raises if a face is wrong or missing.
        except FaceNeededError as needed:
            self.prompt.setText(f"Next, roll {needed.wanted.description}")
            if needed.wanted.die.marks:  # Its faces have symbols or words in place of numbers.
                self.field.setPlaceholderText(_HINT_FOR_SYMBOL_DICE)
            else:
                self.field.setPlaceholderText(_HINT_FOR_NUMBERED_DICE)
            self._show_face_buttons(needed.wanted.die)
        except InputError as error:
            self.prompt.clear()
            if self._secret:  # The usual message would quote the face.
                self.show_problem("One of those faces is impossible, or there is one too many.")
            else:
                self.show_problem(str(error))
        else:
            self.prompt.setText("That is every die. Press Enter.")
            return True
        return False

    def _show_face_buttons(self, die: Die) -> None:
        """Show a button for each face of a die, unless it has too many."""
        if die == self._die_of_buttons:
            return
        self._die_of_buttons = die
        clear(self._face_buttons)
        # A die may have a million faces. Taking one more than the limit is enough to see that it has too many.
        numbers = map(str, die.faces[: _MOST_BUTTONS + 1])
        # ``marks`` are the symbols or words on a die that has no numbers. A face that is repeated gets one button.
        faces = list(dict.fromkeys(die.marks or numbers))
        if len(faces) > _MOST_BUTTONS:
            return
        # Up to a d6 takes one row, up to a d12 takes two, and a larger die has rows of five.
        if len(faces) <= 6:
            across = len(faces)
        elif len(faces) <= 12:
            across = (len(faces) + 1) // 2
        else:
            across = 5
        for index, face in enumerate(faces):
            row, column = divmod(index, across)
            self._face_buttons.addWidget(self._face_button(face), row, column)

    def _face_button(self, face: str) -> QWidget:
        """Return a button that types a face, and records the roll if that was the last die."""

        def add() -> None:
            typed_so_far = self.field.text().strip()
            self.field.setText(f"{typed_so_far} {face} ".lstrip())
            self.accept()  # The dialog stays open if more dice are needed.

        if face == BLANK:
            return button("blank", add, role="face")
        return button(face, add, role="face")

    def _finish(self) -> None:
        """Store the roll with the faces that have been typed."""
        self._record(self._typed_faces())

    def accept(self) -> None:
        """Record the roll if it is whole. Otherwise Enter only ends the face that was typed, as a space would."""
        typed = self.field.text()
        roll_is_whole = self._try_roll()  # This is only a trial, and stores nothing.
        if roll_is_whole:
            super().accept()  # It calls ``_finish``, and then closes the dialog.
        elif typed and not typed[-1].isspace():
            self.field.setText(f"{typed} ")

    def _roll_rest(self) -> None:
        """Store the roll with the faces typed so far and random ones for the rest, and close unless that is refused."""
        was_stored = self.attempt(lambda: self._record(self._typed_faces(rest=RandomFaces())))
        if was_stored:
            self.done(self.DialogCode.Accepted)  # Not ``accept``, which would try to record the typed faces again.
