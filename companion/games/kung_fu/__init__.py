"""Badass Kung Fu Demigods, from part 2 of its author's design journal."""

from companion.engine.game import Game
from companion.engine.typed_rules import typed_rule
from companion.games.kung_fu.characters import KungFuCharacters
from companion.games.kung_fu.controls import CONTROLS, KungFuSetup
from companion.games.kung_fu.flags import KUNG_FU_FLAGS
from companion.games.kung_fu.rule import rule

GAME = Game(
    id="kung-fu",
    title=KUNG_FU_FLAGS.title,
    controls=CONTROLS,
    rule=typed_rule(rule, KungFuSetup, CONTROLS),
    own_flag_set=KUNG_FU_FLAGS,
    character_rules=KungFuCharacters(),
    move_word="Trait",
)
