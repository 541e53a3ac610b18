"""Runepunk, from "RPG Building: Runepunk #4" on the blog Domains of the Chosen."""

from companion.engine.game import Game
from companion.games.runepunk.controls import CONTROLS
from companion.games.runepunk.rule import rule
from companion.games.runepunk.table import RunepunkTable

REMINDER = (
    "An 8 on the Chaos die adds another, until the total reaches 50.\n\nA 1 on the first Chaos die forbids a re-roll."
)

GAME = Game(
    "runepunk", "Runepunk", CONTROLS, rule, sides=("Action", "Reaction"), reminder=REMINDER, table=RunepunkTable()
)
