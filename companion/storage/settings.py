"""What the app remembers between runs, outside any campaign."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from companion.storage.files import write_file

TEXT_PERCENTS = range(80, 151, 10)
_FILE_VERSION = 2


class Draft(msgspec.Struct, frozen=True):
    """A character's unsaved setup for one game, and the name of the move that it began as. Only version 1 wrote it."""

    character_id: int
    system: str
    saved: str
    setup: dict[str, Any]


class SharingState(msgspec.Struct, frozen=True):
    """The last state of sharing with players' phones, for resuming it.

    Each of the ``seats`` is a phone's token, its address and its character's id.
    """

    campaign: str
    host: str
    port: int
    code: Annotated[str, msgspec.Meta(min_length=22)]
    seats: tuple[tuple[Annotated[str, msgspec.Meta(min_length=22)], str, int | None], ...]
    at: float


class Preferences(msgspec.Struct, frozen=True):
    theme: Literal["dark", "light"] = "dark"
    text_percent: Annotated[int, msgspec.Meta(ge=TEXT_PERCENTS[0], le=TEXT_PERCENTS[-1], multiple_of=10)] = 100
    tumble: bool = True  # Whether the dice are animated before the result is shown.
    keep_modifiers: bool = False
    campaign: str = ""
    recent: dict[str, str] = {}  # The names of the campaigns that were opened lately, by their paths.
    sample: str = ""  # The campaign that holds the sample table, once it has been tried.
    geometry: str = ""
    tab: str = ""
    desk_of: str = ""  # The campaign that the next four belong to.
    character_id: int = 0
    secret: bool = False
    picks: list[dict[str, Any]] = []  # What each character has selected; gameplay reads them.
    shared: SharingState | None = None
    # Only version 1 wrote these two. The first becomes each old campaign's house rules, and the second the picks.
    remembered: dict[str, dict[str, Any]] = {}
    drafts: list[Draft] = []


class Settings:
    """The settings file, whose present values are in ``preferences``.

    A setting that is missing or damaged takes its default, and the others are kept.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._path = folder / "settings.json"
        usable = {}
        for key, value in self._read_file().items():
            # Convert each setting by itself, only to find out whether it is valid.
            with suppress(msgspec.ValidationError):
                msgspec.convert({key: value}, Preferences)
                usable[key] = value
        self.preferences = msgspec.convert(usable, Preferences)

    def update(self, **changes: Any) -> None:
        """Change some settings. They hold for this run even if this raises StorageError.

        Only the given keys are written, because several windows share the file.
        """
        self.preferences = msgspec.structs.replace(self.preferences, **changes)
        contents = {**self._read_file(), **changes, "version": _FILE_VERSION}
        indented_json = msgspec.json.format(msgspec.json.encode(contents))
        write_file(self._path, indented_json)

    def _read_file(self) -> dict[str, Any]:
        """Return what the settings file holds, or nothing if it is missing or damaged."""
        try:
            return msgspec.json.decode(self._path.read_text("utf-8-sig"), type=dict[str, Any])
        except (OSError, ValueError, RecursionError, msgspec.DecodeError):
            return {}
