"""The Power Roll, from MCDM Productions' design post "d10s!", and as released in Draw Steel."""

from companion.engine.game import Game
from companion.engine.typed_rules import typed_rule
from companion.games.power_roll.characters import PowerRollCharacters
from companion.games.power_roll.controls import CONTROLS, SYSTEM, TITLE, PowerRollSetup
from companion.games.power_roll.counters import MALICE, RECOVERIES, SURGES, VICTORIES
from companion.games.power_roll.fight.rules import DrawSteelFight
from companion.games.power_roll.fight.turns import DrawSteelTurns
from companion.games.power_roll.flags import POWER_ROLL_FLAGS
from companion.games.power_roll.montage import DrawSteelMontage
from companion.games.power_roll.rule import rule
from companion.games.power_roll.tokens import HERO_TOKENS, WITH_A_TOKEN, TokenRerolls

GAME = Game(
    id=SYSTEM,
    title=TITLE,
    controls=CONTROLS,
    rule=typed_rule(rule, PowerRollSetup, CONTROLS),
    own_flag_set=POWER_ROLL_FLAGS,
    character_rules=PowerRollCharacters(),
    counter_rules=(MALICE, HERO_TOKENS, SURGES, RECOVERIES, VICTORIES),
    turns=DrawSteelTurns(),
    reroll_rules=TokenRerolls(HERO_TOKENS, chance_label=WITH_A_TOKEN),
    fight=DrawSteelFight(),
    montage_rules=DrawSteelMontage(),
)
