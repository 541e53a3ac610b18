"""Any dice, read in tiers. It is for trying thresholds in the Lab, and has no tab."""

from bisect import bisect_right
from itertools import pairwise

from msgspec import Struct

from companion.dice.readings import Readings
from companion.engine.check import TOTAL, Solo
from companion.engine.controls import Need, Notation, Number, Setup, modifier_control
from companion.engine.game import Game
from companion.engine.outcomes import Outcome, Verdict, graded_tone
from companion.errors import InputError
from companion.games.dice import side_from_notation
from companion.words import listed

# For tiers 2 to 10, the default for the lowest total of the tier: 10, 14, 16, 17, 18 and so on.
_DEFAULT_STARTS = {2: 10, 3: 14} | {tier: 12 + tier for tier in range(4, 11)}


class TiersSetup(Struct, frozen=True):
    """``starts`` holds the lowest total of each tier but the first."""

    expression: str
    modifier: int
    starts: tuple[int, ...]


def _as_tiers_setup(setup: Setup) -> TiersSetup:
    """Gather the controls ``tier_2``, ``tier_3`` and so on into one tuple, for as many tiers as the setup has."""
    starts = tuple(setup[f"tier_{tier}"] for tier in range(2, setup["tiers"] + 1))
    return TiersSetup(expression=setup["expression"], modifier=setup["modifier"], starts=starts)


def rule(setup: TiersSetup) -> Solo:
    """Return the check that reads the total of any dice as a tier. Raises InputError unless the starts rise.

    With starts of (10, 14), a total up to 9 is tier 1, 10 to 13 is tier 2, and 14 or more is tier 3.
    """
    starts = setup.starts
    tier_count = len(starts) + 1
    for tier, (previous_start, start) in enumerate(pairwise(starts), 3):  # The first pair is tier 2's and tier 3's.
        if start <= previous_start:
            raise InputError(f"Each tier must start above the one before, and tier {tier} does not.")
    tiers = tuple(
        Outcome(id=f"tier_{number}", label=f"Tier {number}", tone=graded_tone(count=number - 1, most=tier_count - 1))
        for number in range(1, tier_count + 1)
    )

    def judge(readings: Readings) -> Verdict:
        starts_reached = bisect_right(starts, readings[TOTAL])
        return Verdict(tiers[starts_reached])

    return Solo(
        actor_throw=side_from_notation(setup.expression, (("modifier", setup.modifier),)),
        outcomes=tiers,
        judge=judge,
        goal_words=f"at {listed([str(start) for start in starts])}",
    )


def _start_control(tier: int) -> Number:
    """Return the control for the total at which a tier starts. It is offered only while there is such a tier."""
    return Number(
        key=f"tier_{tier}",
        label=f"Tier {tier} from",
        help="The lowest total of this tier.",
        default=_DEFAULT_STARTS[tier],
        low=-9999,
        high=9999,
        needs=(Need(f"with {tier} tiers or more", lambda setup: setup["tiers"] >= tier),),
    )


CONTROLS = (
    Notation(key="expression", label="Dice", help="Such as 2d8 or 3d6kh2.", default="2d8"),
    modifier_control("modifier", "Modifier", "Added to the total."),
    Number(key="tiers", label="Tiers", help="How many there are.", default=3, low=2, high=max(_DEFAULT_STARTS)),
    *map(_start_control, _DEFAULT_STARTS),
)
GAME = Game(id="tiers", title="Dice with tiers", controls=CONTROLS, rule=lambda setup: rule(_as_tiers_setup(setup)))
