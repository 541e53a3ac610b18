"""The Lab's questions on the disk: those that are kept by name, and the one that is open."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from companion.engine.game import Game
from companion.errors import InputError, StorageError
from companion.lab.question import Question
from companion.lab.question_file import MOST_KB, SUFFIX, is_same_question, name_in, question_text, read_question
from companion.storage.files import make_folder, unused_path, write_file
from companion.textfiles import read_text
from companion.words import free_name

MOST_KEPT = 200


class QuestionFolder:
    """The questions in a user-data folder. Each is a file of its own, like one that is sent to a friend."""

    def __init__(self, data_folder: Path) -> None:
        self._folder = data_folder / "questions"
        self.open_question_path = data_folder / f"open{SUFFIX}"  # The question that is in the Lab now.

    def names_by_path(self) -> dict[Path, str]:
        """Return the name of each kept question, by its file, in the order of the names."""
        paths = sorted(self._folder.glob(f"*{SUFFIX}"))[:MOST_KEPT]
        name_by_path = {path: _name_of(path) for path in paths}
        paths.sort(key=lambda path: name_by_path[path].casefold())
        return {path: name_by_path[path] for path in paths}

    def keep(self, question: Question) -> None:
        """Keep a question under its name, in place of any that has that name."""
        kept = self.names_by_path()
        for path, name in kept.items():
            if name.casefold() == question.name.casefold():
                write_question(path, question)
                return
        if len(kept) >= MOST_KEPT:
            raise InputError(f"The Lab keeps at most {MOST_KEPT} questions. Delete one first.")
        new_path = unused_path(make_folder(self._folder), question.name, SUFFIX)
        write_question(new_path, question)

    def has_copy_of(self, question: Question) -> bool:
        """Return whether a question is kept just as it is."""
        with suppress(InputError):  # A damaged file is a copy of nothing.
            namesakes = [path for path, name in self.names_by_path().items() if name == question.name]
            return any(is_same_question(_text_of(path), question) for path in namesakes)
        return False

    def free_name(self, wanted: str) -> str:
        """Return a name that no kept question has: the ``wanted`` one, with a number after it if need be."""
        taken = {name.casefold() for name in self.names_by_path().values()}
        return free_name(wanted, lambda name: name.casefold() in taken)

    @staticmethod
    def delete(path: Path) -> bytes:
        """Delete a kept question's file, and return what was in it."""
        try:
            data = path.read_bytes()
            path.unlink()
        except OSError as error:
            raise StorageError(f"{path.name} could not be deleted: {error.strerror}.") from None
        return data


def write_question(path: Path, question: Question) -> None:
    write_file(path, question_text(question).encode())


def open_question(path: Path, games: Mapping[str, Game], is_users_own: bool, warn: Callable[[str], object]) -> Question:
    """Return the question in a file. An error starts with the file's name.

    ``games`` are those that the Lab has. A question that ``is_users_own``, and not a friend's, uses an installed
    homebrew even if that has been edited since. ``warn`` is then told of each value that the game no longer takes.
    """
    try:
        return read_question(_text_of(path), games, is_users_own, warn)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None


def _text_of(path: Path) -> str:
    """Return the text of a question's file. Raises InputError if it cannot be read or is too large."""
    return read_text(path, MOST_KB).text


def _name_of(path: Path) -> str:
    """Return a kept question's name, or its file's name if it has none or cannot be read.

    A damaged file is still listed, so that opening it can say what is wrong.
    """
    try:
        return name_in(_text_of(path)) or path.stem
    except InputError:
        return path.name
