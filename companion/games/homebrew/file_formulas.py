"""A formula together with its key in the file, so that every error can say where it is."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import Struct

from companion.errors import InputError
from companion.games.homebrew.formulas import Formula


class FileFormula(Struct, frozen=True):
    """A formula, and the ``key`` under which the file has it."""

    key: str
    formula: Formula


@contextmanager
def errors_under_key(key: str) -> Iterator[None]:
    """Put a key of the file before any InputError's message."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{key}: {error}") from None
