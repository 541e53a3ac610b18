"""A formula together with its key in the file, so that every error can say where it is."""

from msgspec import Struct

from companion.errors import InputError
from companion.games.homebrew.formulas import Formula


class FileFormula(Struct, frozen=True):
    """A formula, and the ``key`` under which the file has it."""

    key: str
    formula: Formula


def error_under_key(key: str, error: InputError) -> InputError:
    """Return the error with a key of the file put before its message."""
    return InputError(f"{key}: {error}")
