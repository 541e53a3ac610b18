"""What a table does between Draw Steel's rolls: wounds by hand, bringing monsters, and montages."""

from companion.games.power_roll import GAME

SYSTEM = GAME.id
