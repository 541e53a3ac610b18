"""What the app remembers between runs, outside any campaign."""

from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

import msgspec

from companion.table.files import replacing


class Preferences(msgspec.Struct, frozen=True):
    theme: Literal["dark", "light"] = "dark"
    tumble: bool = True
    geometry: str = ""
    tab: str = ""
    remembered: dict[str, dict[str, Any]] = {}


class Settings:
    """A setting that is missing or damaged falls back to its default, and leaves the others as they are."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "settings.json"
        usable = {}
        for key, value in self._stored().items():
            with suppress(msgspec.ValidationError):
                msgspec.convert({key: value}, Preferences)
                usable[key] = value
        self.now = msgspec.convert(usable, Preferences)

    def update(self, **changes: Any) -> None:
        """Holds for this run even if it raises StorageError. Writes only the given keys: windows share the file."""
        self.now = msgspec.structs.replace(self.now, **changes)
        with replacing(self._path) as scratch:
            scratch.write_bytes(msgspec.json.format(msgspec.json.encode({**self._stored(), **changes, "version": 1})))

    def _stored(self) -> dict[str, Any]:
        try:
            return msgspec.json.decode(self._path.read_text("utf-8-sig"), type=dict[str, Any])
        except (OSError, ValueError, RecursionError, msgspec.DecodeError):
            return {}
