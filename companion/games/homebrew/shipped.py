"""The published games whose dice ship with the app as homebrews. None is read until it is wanted."""

from functools import cache
from pathlib import Path

from companion.engine.game import Game
from companion.games.homebrew import PREFIX
from companion.resources import resource

_NAMES = (
    "2d20", "blades", "cthulhu", "d20-attack", "daggerheart", "genesys",
    "gurps", "ironsworn", "pathfinder", "savage-worlds", "shadowrun", "vampire", "year-zero",
)  # fmt: skip
SHIPPED_IDS = tuple(PREFIX + name for name in _NAMES)


def shipped_path(system: str) -> Path:
    """Return the file of a homebrew that ships with the app, given its id from SHIPPED_IDS."""
    return resource("homebrew") / f"{system.removeprefix(PREFIX)}.toml"


@cache
def shipped_game(system: str) -> Game:
    """Return a homebrew that ships with the app, given its id from SHIPPED_IDS."""
    from companion.games.homebrew.reading import read_homebrew  # Imported late, so the app starts without it.

    return read_homebrew(shipped_path(system))
