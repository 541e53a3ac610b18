"""What a hero token can do to a roll that has been made."""

from msgspec.structs import replace

from companion.engine.counters import HEROES_SIDE, CounterRule
from companion.engine.outcomes import FAILED, SUCCEEDED
from companion.engine.rerolls import RerollRules
from companion.engine.roll import ACTOR, OPPONENT, Roll, Shape
from companion.games.power_roll.controls import IN_DRAW_STEEL, SAVING_THROW
from companion.games.power_roll.flags import POWER_ROLL_FLAGS

LABEL = "Hero token"
WITH_A_TOKEN = "With a hero token"
HERO_TOKENS = CounterRule(
    name="Hero tokens",
    singular="hero token",
    short_name="Tokens",
    help="The party shares them. Spend one to re-roll a test, or to pass a failed save.",
    side=HEROES_SIDE,
    needs=(IN_DRAW_STEEL,),
)


class TokenRerolls(RerollRules):
    """The uses of a hero token besides re-rolling a test that is made alone, which that test's check offers itself.

    A token can pass a failed save. Where several creatures test, it can re-roll the dice of one of them.
    """

    def further_offers(self, roll: Roll) -> list[tuple[str, str]]:
        """Return the ways to spend a token on a roll, as (owner of the dice, button label) pairs.

        The owner is ACTOR for the roller, OPPONENT in an opposed test, or the name of a member who rolled.
        """
        if _is_failed_save(roll):
            return [(ACTOR, LABEL)]
        if roll.shape is Shape.CONTEST:
            return [(ACTOR, LABEL), (OPPONENT, LABEL)]
        if roll.shape in (Shape.GROUP, Shape.EACH):  # A group test, or an ability that each target tests against.
            return [(part.name, f"{LABEL} for {part.name}") for part in roll.parts]
        return []

    def result_without_new_dice(self, roll: Roll) -> Roll | None:
        """Return a failed save turned into a success, which a token buys with no new dice; None for any other roll."""
        if not _is_failed_save(roll):
            return None
        words = "passed with a hero token"
        # The first line adds up the dice.
        arithmetic = roll.arithmetic_lines[0]
        return replace(
            roll,
            outcome_id=SUCCEEDED.id,
            label=SUCCEEDED.label,
            tone=SUCCEEDED.tone,
            summary=f"rolled {roll.total}, {words}",
            arithmetic_lines=(arithmetic, words),
            line_owners=(ACTOR, ACTOR),  # Each of the two lines is the roller's.
        )


def _is_failed_save(roll: Roll) -> bool:
    # A stored roll keeps the public flags, such as ``saving_throw``. Reading them works out the ``kind`` of roll.
    values = POWER_ROLL_FLAGS.setup_from_flags(roll.flags)
    return values.get("kind") == SAVING_THROW and roll.outcome_id == FAILED.id
