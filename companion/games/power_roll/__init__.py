"""The Power Roll, from MCDM Productions' design post "d10s!", and as released in Draw Steel."""

from companion.engine.game import Game
from companion.games.power_roll.controls import CONTROLS, MODES
from companion.games.power_roll.rule import rule
from companion.games.power_roll.table import PowerRollTable

GAME = Game("power-roll", "Power Roll", CONTROLS, rule, MODES, table=PowerRollTable())
