"""The errors whose messages are written for users."""

from pathlib import Path

MOST_QUOTED = 60  # The characters of a user's own text that an error message repeats.
_MOST_QUOTED_BITS = 128  # A longer number is not written out, which could be slow or fail.


class InputError(ValueError):
    """Something typed, passed or imported is not allowed. The message names the cause, and what is allowed."""


class StorageError(Exception):
    """A file could not be read or written. The message names the file and the cause."""


class UnusableCampaignError(StorageError):
    """A campaign is damaged, missing, not ours or too new. It is left exactly as it is.

    ``path`` is its file, and ``backed_up`` is whether there is a backup of it to restore.
    """

    def __init__(self, message: str, path: Path, backed_up: bool) -> None:
        super().__init__(message)
        self.path = path
        self.backed_up = backed_up


def quoted(value: object) -> str:
    """Return a value as an error message shows it: short, whatever was passed."""
    if isinstance(value, int) and value.bit_length() > _MOST_QUOTED_BITS:
        return "a huge number"
    if isinstance(value, dict):
        return "a group of named values"
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        return "a list of groups"
    text = repr(value)
    if len(text) <= MOST_QUOTED:
        return text
    return f"{text[: MOST_QUOTED - 1]}…"
