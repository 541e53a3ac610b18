"""The user's homebrew folder."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from companion.engine.game import Game
from companion.errors import InputError
from companion.games.homebrew import PREFIX
from companion.resources import resource
from companion.storage.files import unused_path, write_file
from companion.words import tidy_name

MOST_GAMES = 40


class HomebrewFolder:
    """The games in the user's folder. A file with a mistake keeps its last good game until it is mended."""

    def __init__(self, data_folder: Path) -> None:
        self.folder = data_folder / "homebrew"
        self.problems: dict[Path, str] = {}
        self._games: dict[Path, Game] = {}
        self._stamps: dict[Path, tuple[int, int]] = {}  # Each file's time of change and size, when it was last read.

    @property
    def games(self) -> dict[str, Game]:
        """The games as of the last ``refresh``, by id, in the order of their files' names."""
        return {game.id: game for _, game in sorted(self._games.items())}

    def refresh(self) -> bool:
        """Read the files that have been saved since the last call, and forget deleted ones. True if any changed."""
        stamps = self._read_stamps()
        if stamps == self._stamps:
            return False
        self._games = {path: game for path, game in self._games.items() if path in stamps}
        self.problems = {path: problem for path, problem in self.problems.items() if path in stamps}
        for path, stamp in stamps.items():
            # A file that has never loaded is tried again even if unchanged: the folder may have had too many games.
            has_changed = stamp != self._stamps.get(path)
            never_loaded = path not in self._games
            if has_changed or never_loaded:
                self._read(path)
        self._stamps = stamps
        return True

    def add(self, name: str, text: str) -> Path:
        """Save a homebrew's text under a name, and return its path.

        ``text`` must be valid TOML. Raises InputError, and saves nothing, if the name or the homebrew has a mistake.
        """
        import tomlkit  # These two are imported late, for a quicker start.

        from companion.games.homebrew.reading import parse_homebrew

        document = tomlkit.parse(text)
        name = tidy_name(name, "A name")
        document["name"] = name
        parse_homebrew(game_id="", text=document.as_string())  # Refuse a file that would not read back.
        path = unused_path(self.folder, name, ".toml")
        write_file(path, document.as_string().encode())
        return path

    def path_of(self, system: str) -> Path:
        """Return the file of a "homebrew:NAME" system, whose suffix may be in capitals. It need not exist."""
        stem = system.removeprefix(PREFIX)
        homebrew_files = self._read_stamps().keys()
        for path in homebrew_files:
            if path.stem == stem:
                return path
        return self.folder / f"{stem}.toml"

    def game_in(self, path: Path) -> Game | None:
        """Return the last good game that was read from a file, or None if it has never been read without a mistake."""
        return self._games.get(path)

    def _read_stamps(self) -> dict[Path, tuple[int, int]]:
        """Return a stamp for each homebrew file, which shows when it has changed: its time of change and its size."""
        try:
            paths = sorted(self.folder.iterdir())
        except OSError:
            return {}
        stamps = {}
        for path in paths:
            if path.suffix.lower() == ".toml" and not path.name.startswith("."):
                with suppress(OSError):
                    stamps[path] = (path.stat().st_mtime_ns, path.stat().st_size)
        return stamps

    def _read(self, path: Path) -> None:
        """Read one file into its game. If it has a mistake, note that, and keep the game as it was last read."""
        # Imported here so that a table with no homebrews never waits for the readers to load.
        from companion.games.homebrew.reading import read_homebrew

        try:
            is_new_game = path not in self._games
            if is_new_game and len(self._games) >= MOST_GAMES:
                raise InputError(f"{path.name}: the folder can hold {MOST_GAMES} games. Move some out.")
            self._games[path] = read_homebrew(path)
            self.problems.pop(path, None)
        except InputError as error:
            self.problems[path] = str(error)


def examples() -> dict[str, str]:
    """Return the text of each example that ships with the app, by its name. The simplest come first."""
    import tomllib  # Imported late, for a quicker start.

    texts = [path.read_text("utf-8") for path in resource("homebrew").glob("*.toml")]
    documents_and_texts = [(tomllib.loads(text), text) for text in texts]
    documents_and_texts.sort(key=_version_and_name)
    return {document["name"]: text for document, text in documents_and_texts}


def _version_and_name(example: tuple[dict[str, Any], str]) -> tuple[int, str]:
    """Return an example's sort key. One that needs only an early version of the homebrew format is simpler."""
    document, _text = example
    return document["version"], document["name"].casefold()
