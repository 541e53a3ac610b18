"""The errors whose messages are written for users."""


class InputError(ValueError):
    """Something typed, passed or imported is not allowed. The message names the cause and what is."""


class StorageError(Exception):
    """A file could not be read or written. The message names the file and the cause."""


def quoted(value: object) -> str:
    """A value as an error message shows it: short, whatever was passed."""
    if isinstance(value, int) and value.bit_length() > 128:
        return "a huge number"
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:59]}…"
