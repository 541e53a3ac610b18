"""The Lab's worked examples: the questions that the three games' designers asked of their dice."""

from collections.abc import Callable

from msgspec import Struct

from companion.dice.percent import percent
from companion.engine.game import Game
from companion.games import kung_fu, power_roll, runepunk, tiers
from companion.lab.measures import ANY_SUCCESS
from companion.lab.question import BEFORE_AND_AFTER, Question, Varied
from companion.lab.question_file import question_text
from companion.lab.setups import LabSetup
from companion.lab.study import Study
from companion.lab.variables import EXTRA_MODIFIER


class Example(Struct, frozen=True):
    """A question to try. ``method`` says how the Lab is set to answer it, and ``answer`` words that from the study."""

    title: str
    method: str
    question: Question
    answer: Callable[[Study], str]


def _is_boost_broken(study: Study) -> str:
    gains = [study.figures[row, 1] - study.figures[row, 0] for row in range(len(study.rows))]
    low, high = (round(100 * gain) for gain in (min(gains), max(gains)))
    return f"So a Boost is strong, but not broken at any size of die: it always adds {low} to {high} points."


def _bonus_dice_for_a_boost(study: Study) -> str:
    with_boost = study.figures[1, 0]
    enough = next(column for column in range(len(study.columns)) if study.figures[0, column] >= with_boost)
    return f"So it takes {study.columns[enough].name} bonus dice to match a Boost."


def _champion_against_team(study: Study) -> str:
    beats_all = study.figures[len(study.rows) - 1, 0]
    return f"So yes: this Champion beats all four at once {percent(beats_all, places=0)} of the time."


def _difficulty_to_set(study: Study) -> str:
    (row, _column), *_ = study.marked
    return f"So set the difficulty to {study.rows[row].name}."


def _tier_1_to_tier_3(study: Study) -> str:
    on_2d6, on_2d8, on_2d10 = (percent(study.figures[place], places=0) for place in sorted(study.marked))
    return (
        f"So it is easier on smaller dice: +5 does it {on_2d6} of the time on 2d6, {on_2d8} on 2d8, {on_2d10} on 2d10."
    )


def example_for(question: Question) -> Example | None:
    """Return the worked example that a question is, or None if it is none of them or has been changed."""
    text = question_text(question)
    return next((example for example in EXAMPLES if question_text(example.question) == text), None)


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
        _is_boost_broken,
    ),
    Example(
        "How many bonus dice equal a Boost?",
        "Kung Fu Demigods. Two controls varied at once, as a grid.",
        Question((_setup(kung_fu.GAME),), (Varied("bonus_dice"), Varied("boosted")), wanted=ANY_SUCCESS.key),
        _bonus_dice_for_a_boost,
    ),
    Example(
        "Does a Champion challenge a whole team?",
        "Kung Fu Demigods. For your own characters, set the roll up on its tab, then press From the table.",
        Question((_setup(kung_fu.GAME, die=10, champion=True, team=[{"die": die} for die in (12, 10, 10, 8)]),)),
        _champion_against_team,
    ),
    Example(
        "What difficulty gives this character about 65%?",
        "Runepunk at +4. Any success at each difficulty, solved for a chance.",
        Question((_setup(runepunk.GAME, modifier=4),), (Varied("difficulty"),), ANY_SUCCESS.key, solve_for="65"),
        _difficulty_to_set,
    ),
    Example(
        "How easily do modifiers carry tier 1 to tier 3?",
        "The Power Roll on 2d6, 2d8 and 2d10. The same throw, before and after +5.",
        Question(
            (_setup(power_roll.GAME, edition="2d6"), _setup(tiers.GAME), _setup(power_roll.GAME)),
            (Varied(EXTRA_MODIFIER, (0, 5)),),
            wanted=BEFORE_AND_AFTER,
        ),
        _tier_1_to_tier_3,
    ),
)
