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
    """A question to try. ``word_conclusion`` words the answer from the finished study."""

    title: str
    how_it_is_set_up: str
    question: Question
    word_conclusion: Callable[[Study], str]


def _what_a_boost_adds(study: Study) -> str:
    """Word the answer on what a Boost adds. The study has a row for each size of die, and a column for each setup."""
    plain, boosted = 0, 1  # The columns.
    gains = [study.figures[row, boosted] - study.figures[row, plain] for row in range(len(study.rows))]
    low = round(100 * min(gains))  # In percentage points.
    high = round(100 * max(gains))
    return f"So a Boost is strong, but not broken at any size of die: it always adds {low} to {high} points."


def _bonus_dice_for_a_boost(study: Study) -> str:
    """Word how many bonus dice match a Boost. The study is a grid, with a column for each number of bonus dice."""
    plain, boosted = 0, 1  # The rows.
    no_bonus_dice = 0  # The first column.
    with_boost = study.figures[boosted, no_bonus_dice]
    columns = range(len(study.columns))
    first_as_good = next(column for column in columns if study.figures[plain, column] >= with_boost)
    return f"So it takes {study.columns[first_as_good].name} bonus dice to match a Boost."


def _champion_against_team(study: Study) -> str:
    """Word how often the Champion beats the whole team. That is the best outcome, so it is the study's last row."""
    last_row = len(study.rows) - 1
    only_column = 0
    beats_all = study.figures[last_row, only_column]
    return f"So yes: this Champion beats all four at once {percent(beats_all, places=0)} of the time."


def _difficulty_to_set(study: Study) -> str:
    """Return a sentence that tells the GM which difficulty to set.

    The study has a row for each difficulty, and marks the cell that is closest to the chance that is wanted.
    """
    first_marked, *_ = study.marked_cells
    row, _column = first_marked
    return f"So set the difficulty to {study.rows[row].name}."


def _tier_1_to_tier_3(study: Study) -> str:
    """Word how often +5 turns tier 1 into tier 3. The study marks that cell for each of its three setups, in order."""
    on_2d6, on_2d8, on_2d10 = (percent(study.figures[place], places=0) for place in sorted(study.marked_cells))
    return (
        f"So it is easier on smaller dice: +5 does it {on_2d6} of the time on 2d6, {on_2d8} on 2d8, {on_2d10} on 2d10."
    )


def example_for(question: Question) -> Example | None:
    """Return the worked example that a question is, whatever its chart has been renamed to; or else None."""
    without_renamings = question.with_custom_names({})
    text = question_text(without_renamings)
    for example in EXAMPLES:
        if question_text(example.question) == text:
            return example
    return None


def _setup(game: Game, **flags: object) -> LabSetup:
    """Return a setup of a game from its public flags, written as they are for ``companion.odds``."""
    return LabSetup(game, game.validate(game.flag_set.validated_setup(flags)))


EXAMPLES = (
    Example(
        title="Is Boost secretly broken?",
        how_it_is_set_up="Kung Fu Demigods. Two setups, one of them Boosted, as both sides’ dice grow.",
        question=Question(
            (_setup(kung_fu.GAME), _setup(kung_fu.GAME, boosted=True)),
            (Varied("both die"),),
            wanted_measure=ANY_SUCCESS.key,
        ),
        word_conclusion=_what_a_boost_adds,
    ),
    Example(
        title="How many bonus dice equal a Boost?",
        how_it_is_set_up="Kung Fu Demigods. Two controls varied at once, as a grid.",
        question=Question(
            (_setup(kung_fu.GAME),), (Varied("bonus_dice"), Varied("boosted")), wanted_measure=ANY_SUCCESS.key
        ),
        word_conclusion=_bonus_dice_for_a_boost,
    ),
    Example(
        title="Does a Champion challenge a whole team?",
        how_it_is_set_up=(
            "Kung Fu Demigods. For your own characters, set the roll up on its tab, then press From the table."
        ),
        question=Question(
            (_setup(kung_fu.GAME, die=10, champion=True, team=[{"die": die} for die in (12, 10, 10, 8)]),)
        ),
        word_conclusion=_champion_against_team,
    ),
    Example(
        title="What difficulty gives this character about 65%?",
        how_it_is_set_up="Runepunk at +4. Any success at each difficulty, solved for a chance.",
        question=Question(
            setups=(_setup(runepunk.GAME, modifier=4),),
            varied=(Varied("difficulty"),),
            wanted_measure=ANY_SUCCESS.key,
            solve_for="65",
        ),
        word_conclusion=_difficulty_to_set,
    ),
    Example(
        title="How easily do modifiers carry tier 1 to tier 3?",
        how_it_is_set_up="The Power Roll on 2d6, 2d8 and 2d10. The same throw, before and after +5.",
        question=Question(
            (_setup(power_roll.GAME, edition="2d6"), _setup(tiers.GAME), _setup(power_roll.GAME)),
            (Varied(EXTRA_MODIFIER, (0, 5)),),
            wanted_measure=BEFORE_AND_AFTER,
        ),
        word_conclusion=_tier_1_to_tier_3,
    ),
)
