"""Exact odds and rolls for tabletop games. Only the names in ``__all__`` are public."""

from companion.api import Result, odds, roll
from companion.errors import InputError

__all__ = ["InputError", "Result", "odds", "roll"]
