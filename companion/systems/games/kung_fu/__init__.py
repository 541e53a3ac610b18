"""Badass Kung Fu Demigods, from part 2 of its author's design journal."""

from companion.systems.game import Game
from companion.systems.games.kung_fu.controls import CONTROLS, MODES
from companion.systems.games.kung_fu.rule import rule
from companion.systems.games.kung_fu.table import KungFuTable

GAME = Game("kung-fu", "Kung Fu Demigods", CONTROLS, rule, MODES, table=KungFuTable())
