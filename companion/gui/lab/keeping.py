"""Keeps the Lab's questions, so that none is lost to a restart or to opening another."""

from collections.abc import Callable, Mapping
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtWidgets import QFileDialog, QWidget

from companion.engine.game import Game
from companion.errors import InputError
from companion.games import tiers
from companion.gui.commands.files import choose_destination
from companion.gui.context import Context
from companion.gui.widgets.dialog import ask_text
from companion.lab.examples import example_for
from companion.lab.question import Question
from companion.lab.question_file import SUFFIX
from companion.storage.files import unused_path, write_file
from companion.storage.questions import QuestionFolder, open_question, write_question
from companion.words import MOST_NAME, tidy_name

_ROOM_FOR_A_NUMBER = 4  # The characters that are added to a name that is taken.


def games_of_lab(context: Context) -> Mapping[str, Game]:
    """Return the games that a setup can have, by id: the table's, and the game of tiers, which only the Lab offers."""
    return {**context.campaign.table.games, tiers.GAME.id: tiers.GAME}


class QuestionKeeper:
    """Stores and fetches questions, and tells the user how that went."""

    def __init__(self, parent: QWidget, context: Context) -> None:
        self._parent = parent
        self._context = context
        self._notice = context.notice
        self.folder = QuestionFolder(context.settings.folder)

    def last_open(self) -> Question | None:
        """Return the question that was open when the app last ran, or None if there was none that can be read."""
        if not self.folder.open_question_path.exists():
            return None
        return self.read(self.folder.open_question_path, is_users_own=True)

    def remember_open(self, question: Question) -> None:
        """Save the question that is in the Lab now, so that it is there after a restart."""
        with self._notice.showing_errors("The Lab’s question was not saved."):
            write_question(self.folder.open_question_path, question)

    def read(self, path: Path, is_users_own: bool) -> Question | None:
        """Return the question in a file; or say why it cannot be read, and return None.

        The user's own question uses their homebrews as installed, and a friend's uses its own copies. A friend's
        question is renamed if a different one of the user's has its name, so that keeping it replaces nothing.
        """
        with self._notice.showing_errors():
            question = open_question(path, games_of_lab(self._context), is_users_own, warn=self._notice.tell)
            is_from_a_friend = not is_users_own
            if is_from_a_friend and question.name and not self.folder.has_copy_of(question):
                unused_name = self.folder.free_name(question.name)  # The same name, unless that is taken.
                return replace(question, name=unused_name)
            return question
        return None  # ``showing_errors`` has caught an error, and shown it.

    def set_aside(self, question: Question) -> bool:
        """Keep a question that another is about to replace, unless it is kept already. Returns whether it is safe."""
        is_untouched_example = example_for(question) and not question.custom_names
        if is_untouched_example or self.folder.has_copy_of(question):
            return True
        name = self.folder.free_name(_usual_name(question))
        with self._notice.showing_errors("Your question has not been replaced, as it could not be kept."):
            self.folder.keep(replace(question, name=name))
            self._notice.tell(f"Your last question is kept under Questions, as “{name}”.")
            return True
        return False  # ``showing_errors`` has caught an error, and shown it.

    def ask_name(self, question: Question, on_kept: Callable[[Question], object]) -> None:
        """Ask what to call a question, keep it under that name, and hand the named question to ``on_kept``."""

        def keep(typed: str) -> None:
            named = replace(question, name=tidy_name(typed, "A name"))
            if named.name != question.name:  # Under its present name, it only replaces its own older copy.
                name_is_taken = self.folder.free_name(named.name) != named.name
                if name_is_taken:
                    raise InputError("Another question has that name.")
            self.folder.keep(named)
            self._notice.tell(f"“{named.name}” is kept under Questions.")
            on_kept(named)

        suggested = question.name or self.folder.free_name(_usual_name(question))
        ask_text(self._parent, "Keep this question", "Name", suggested, keep)

    def delete(self, path: Path, after_undo: Callable[[], object]) -> None:
        """Delete a kept question, and offer to bring it back. ``after_undo`` is called if the user accepts."""
        with self._notice.showing_errors():
            data = self.folder.delete(path)

            def bring_back() -> None:
                with self._notice.showing_errors():
                    write_file(path, data)
                after_undo()

            self._notice.tell("The question is deleted.", "Bring it back", bring_back)

    def save_for_friend(self, question: Question) -> None:
        """Ask where to save a question's file, and save it there."""
        suggested_name = unused_path(Path.home(), _usual_name(question), SUFFIX).stem
        if path := choose_destination(self._parent, suggested_name, SUFFIX.removeprefix(".")):
            with self._notice.showing_errors():
                write_question(path, question)
                self._notice.tell(f"Saved {path}. To open it, drop it on the window.")

    def choose_file(self) -> Path | None:
        """Ask for a question's file to open, and return its path; or None if the user cancels."""
        name, _ = QFileDialog.getOpenFileName(self._parent, "Open", str(Path.home()), f"Questions (*{SUFFIX})")
        if name:
            return Path(name)
        return None


def _usual_name(question: Question) -> str:
    """Return a question's name; or if it has none, its game and what it measures."""
    if question.name:
        return question.name
    game_title = question.setups[0].game.title
    measure_title = question.measure_labels[question.measure_key]
    name = f"{game_title}: {measure_title}"
    return name[: MOST_NAME - _ROOM_FOR_A_NUMBER]
