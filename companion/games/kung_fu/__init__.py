"""Badass Kung Fu Demigods, from part 2 of its author's design journal."""

from companion.engine.game import Game
from companion.games.kung_fu.controls import CONTROLS, MODES
from companion.games.kung_fu.rule import rule
from companion.games.kung_fu.table import KungFuTable

GAME = Game("kung-fu", "Kung Fu Demigods", CONTROLS, rule, MODES, table=KungFuTable())
