"""The games, and what a SYSTEM argument names."""

import copyreg
import os
import re
from functools import lru_cache
from pathlib import Path

from companion.engine.controls import Setup
from companion.engine.game import Game
from companion.errors import InputError, quoted
from companion.games import dice, kung_fu, power_roll, runepunk, tiers

GAMES = {game.id: game for game in (power_roll.GAME, runepunk.GAME, kung_fu.GAME, dice.GAME)}
_LOOKS_LIKE_DICE = re.compile(r"\d|d\s*[%f]", re.IGNORECASE)  # Any digit, or d% or dF.
SYSTEM_HELP = f"{', '.join(GAMES)}, the path of a homebrew .toml file, or an expression such as 4d6kh3"


def find_game(system: object, values: Setup) -> tuple[Game, Setup]:
    """Return the game that ``system`` names, and the values to roll it with. Raises InputError if it names none.

    ``system`` is a game's id, the path of a homebrew file, or dice such as "4d6kh3". Dice give the Dice game, and are
    added to the ``values`` as their ``expression``. Otherwise the ``values`` come back unchanged.
    """
    if isinstance(system, os.PathLike) or (isinstance(system, str) and system.lower().endswith(".toml")):
        from companion.games.homebrew.reading import read_homebrew  # Imported late, so the app starts without it.

        return read_homebrew(Path(system)), values
    if isinstance(system, str) and system in GAMES:
        return GAMES[system], values
    if isinstance(system, str) and _LOOKS_LIKE_DICE.search(system):
        if "expression" in values and values["expression"] != system:
            raise InputError("Give the expression as the system or as a control, not two different ones.")
        return dice.GAME, {**values, "expression": system}
    raise InputError(f"There is no system {quoted(system)}. Choose {SYSTEM_HELP}.")


@lru_cache(maxsize=64)
def game_from(game_id: str, source: str) -> Game:
    """Return a built-in game by its id if ``source`` is empty. Otherwise parse ``source``, a homebrew's text."""
    if not source:
        if game_id == tiers.GAME.id:  # It is only for the Lab, so it is not among the games.
            return tiers.GAME
        return GAMES[game_id]
    from companion.games.homebrew.reading import parse_homebrew  # Imported late, so the app starts without it.

    return parse_homebrew(game_id, source)


# A game's rule cannot be pickled. So a game goes to a worker process as its id and source, and is rebuilt there.
copyreg.pickle(Game, lambda game: (game_from, (game.id, game.homebrew_text)))


def system_name(game_id: str, setup: Setup) -> str:
    """Return what a stored roll's system is called outside the app: its game's id, or for plain dice, "4d6kh3"."""
    if game_id == dice.GAME.id:
        return str(setup["expression"])
    return game_id
