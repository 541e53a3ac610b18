"""The games, and what a SYSTEM argument names."""

from companion.errors import InputError, quoted
from companion.systems.controls import Setup
from companion.systems.game import Game
from companion.systems.games import kung_fu, power_roll, runepunk

GAMES = {game.id: game for game in (power_roll.GAME, runepunk.GAME, kung_fu.GAME)}


def resolve(system: object, values: Setup) -> tuple[Game, Setup]:
    if isinstance(system, str) and system in GAMES:
        return GAMES[system], values
    raise InputError(f"There is no system {quoted(system)}. Choose from {', '.join(GAMES)}.")
