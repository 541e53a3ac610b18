"""The Lab's worked examples: the questions that the three games' designers asked of their dice."""

from msgspec import Struct

from companion.engine.game import Game
from companion.games import kung_fu, power_roll, runepunk, tiers
from companion.lab.measures import ANY_SUCCESS
from companion.lab.question import BEFORE_AND_AFTER, Question, Varied
from companion.lab.setups import LabSetup
from companion.lab.variables import EXTRA_MODIFIER


class Example(Struct, frozen=True):
    """A question to try. ``method`` says how the Lab is set to answer it."""

    title: str
    method: str
    question: Question


def _setup(game: Game, **flags: object) -> LabSetup:
    """Return a setup of a game from its public flags, written as they are for ``companion.odds``."""
    return LabSetup(game, game.validate(game.flags.checked(flags)))


EXAMPLES = (
    Example(
        "Is Boost secretly broken?",
        "Kung Fu Demigods. Two setups, one of them Boosted, as both sides’ dice grow.",
        Question(
            (_setup(kung_fu.GAME), _setup(kung_fu.GAME, boosted=True)), (Varied("both die"),), wanted=ANY_SUCCESS.key
        ),
    ),
    Example(
        "How many bonus dice equal a Boost?",
        "Kung Fu Demigods. Two controls varied at once, as a grid.",
        Question((_setup(kung_fu.GAME),), (Varied("bonus_dice"), Varied("boosted")), wanted=ANY_SUCCESS.key),
    ),
    Example(
        "Does a Champion challenge a whole team?",
        "Kung Fu Demigods. For your own characters, set the roll up on its tab, then press From the table.",
        Question((_setup(kung_fu.GAME, die=10, champion=True, team=[{"die": die} for die in (12, 10, 10, 8)]),)),
    ),
    Example(
        "What difficulty gives this character about 65%?",
        "Runepunk at +4. Any success at each difficulty, solved for a chance.",
        Question((_setup(runepunk.GAME, modifier=4),), (Varied("difficulty"),), ANY_SUCCESS.key, solve_for="65"),
    ),
    Example(
        "How easily do modifiers carry tier 1 to tier 3?",
        "The Power Roll on 2d6, 2d8 and 2d10. The same throw, before and after +5.",
        Question(
            (_setup(power_roll.GAME, edition="2d6"), _setup(tiers.GAME), _setup(power_roll.GAME)),
            (Varied(EXTRA_MODIFIER, (0, 5)),),
            wanted=BEFORE_AND_AFTER,
        ),
    ),
)
