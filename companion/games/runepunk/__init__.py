"""Runepunk, from "RPG Building: Runepunk #4" on the blog Domains of the Chosen."""

from companion.engine.game import Game
from companion.engine.rerolls import RerollRules
from companion.engine.typed_rules import typed_rule
from companion.games.runepunk.characters import REROLLS, RunepunkCharacters
from companion.games.runepunk.controls import CONTROLS, RunepunkSetup
from companion.games.runepunk.rerolls import IF_THEY_REROLL, WITH_A_REROLL
from companion.games.runepunk.rule import rule

REMINDER = (
    "An 8 on the Chaos die adds another, until the total reaches 50.\n\nA 1 on the first Chaos die forbids a re-roll."
)

GAME = Game(
    id="runepunk",
    title="Runepunk",
    controls=CONTROLS,
    rule=typed_rule(rule, RunepunkSetup, CONTROLS),
    character_rules=RunepunkCharacters(),
    counter_rules=(REROLLS,),
    reroll_rules=RerollRules(REROLLS, chance_label=WITH_A_REROLL, opponents_chance_label=IF_THEY_REROLL),
    side_titles=("Action", "Reaction"),
    move_word="skill",
    reminder=REMINDER,
)
