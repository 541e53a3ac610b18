"""Runepunk's controls."""

from msgspec import Struct

from companion.engine.controls import MOST_MEMBERS, Choice, Layer, Need, Number, Toggle, modifier_control

# What each difficulty adds to the total.
DIFFICULTIES = {
    "easy": 5,
    "routine": 3,
    "standard": 0,
    "hard": -3,
    "harder": -5,
    "extremely-hard": -10,
    "heroic": -15,
    "epic": -20,
    "legendary": -25,
    "mythical": -30,
}


class Reaction(Struct, frozen=True):
    modifier: int


class RunepunkSetup(Struct, frozen=True):
    difficulty: str
    modifier: int
    opposed: bool
    opponent: Reaction
    per_level: int  # Added to the opponent's reaction for each level of the action's success.
    minions: int | None


def _difficulty_label(name: str, amount: int) -> str:
    """Return a label such as "Extremely hard -10". An amount of 0 has no sign."""
    words = name.replace("-", " ").capitalize()
    if amount == 0:
        return f"{words} 0"
    return f"{words} {amount:+}"


OPPOSED = Need("to opposed rolls", lambda setup: setup["opposed"])
_SQUAD = Need("to a roll that is not opposed", lambda setup: setup["minions"] is not None and not setup["opposed"])

MODIFIER = modifier_control("modifier", "Modifier", "Everything else that is added to the total.")
MINIONS = Number(
    key="minions",
    label="Minions",
    help="For a squad: how many there are. Each makes the same roll. Our ruling: in a contest they roll once, as one.",
    default=None,
    low=1,
    high=MOST_MEMBERS,
    layer=Layer.SHEET,
    needs=(_SQUAD,),
)
CONTROLS = (
    Choice(
        key="difficulty",
        label="Difficulty",
        help="Added to the total. Our ruling: every outcome, critical failure too, reads the modified total.",
        default="standard",
        hotkey="H",
        layer=Layer.SCENE,
        options={name: _difficulty_label(name, amount) for name, amount in DIFFICULTIES.items()},
    ),
    MODIFIER,
    Toggle(
        key="opposed",
        label="Opposed",
        help="The action is rolled, then a reaction with no difficulty. The higher total wins.",
        layer=Layer.SCENE,
        describes_opponent=True,
    ),
    MODIFIER.for_opponent(OPPOSED),
    Number(
        key="per_level",
        label="Reaction per level",
        help="Added to the reaction for each level of the action's success. At -1, a Success 2 gives it -2. "
        "Our ruling: a better action is harder to answer, so it is -1. "
        "The game's author says only that it is added: for that, set +1.",
        default=-1,
        low=-10,
        high=10,
        signed=True,
        layer=Layer.HOUSE,
        needs=(OPPOSED,),
    ),
    MINIONS,
)
