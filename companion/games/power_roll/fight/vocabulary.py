"""The words of Draw Steel that a tier's text can use."""

from companion.engine.effects.clauses import Vocabulary
from companion.games.power_roll.sheet import CHARACTERISTICS

CONDITION_NAMES = (
    *("bleeding", "dazed", "defending", "frightened", "grabbed", "prone"),
    *("restrained", "slowed", "surprised", "taunted", "unconscious", "weakened"),
)
CONDITIONS_WITH_SOURCE = ("frightened", "grabbed", "taunted")  # The conditions that remember who caused them.
# What a condition of the GM's own naming can give, with the words for that.
EDGE, BANE, EDGE_AGAINST, BANE_AGAINST = "edge", "bane", "edge against", "bane against"
CUSTOM_CONDITION_EFFECTS = {
    EDGE_AGAINST: "An edge against them",
    BANE_AGAINST: "A bane against them",
    EDGE: "An edge for them",
    BANE: "A bane for them",
}
DAMAGE_TYPES = ("acid", "cold", "corruption", "fire", "holy", "lightning", "poison", "psychic", "sonic")
VOCABULARY = Vocabulary(
    scores=tuple(CHARACTERISTICS),
    conditions=(*CONDITION_NAMES, r"\w+ weakness \d+"),
    lasting_conditions=("prone",),  # In "prone and dazed (save ends)", the save does not end being prone.
    damage_types=DAMAGE_TYPES,
    strengths=(("weak", "weak"), ("average", "average"), ("avg", "average"), ("strong", "strong")),
    temporary_health_name="temporary Stamina",
)
