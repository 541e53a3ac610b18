"""The Power Roll, from MCDM Productions' design post "d10s!", and as released in Draw Steel."""

from companion.systems.game import Game
from companion.systems.games.power_roll.controls import CONTROLS, MODES
from companion.systems.games.power_roll.rule import rule
from companion.systems.games.power_roll.table import PowerRollTable

GAME = Game("power-roll", "Power Roll", CONTROLS, rule, MODES, table=PowerRollTable())
