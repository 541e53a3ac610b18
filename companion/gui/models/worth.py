"""Works out the *worth* that is shown beside each move or option: its mean damage, and one chance."""

from collections.abc import Iterable

from PySide6.QtCore import QObject

from companion.engine.report import UNKNOWN
from companion.gameplay.choosing.resolved_roll import ResolvedRoll
from companion.gameplay.odds.calculations import worth_calculation
from companion.gameplay.odds.comparing import Worth
from companion.gameplay.odds.round_odds import RoundOdds
from companion.gameplay.odds.round_words import WORKING_ON_ROUND
from companion.gui.models.calculator import Calculator

_PENDING = Worth(figure_label="", figure="…", why_unknown="Still being worked out.")
# The work that the window waits for. The rest goes to a worker process.
_STEPS_AT_ONCE = 30_000
_STEPS_FOR_ROUNDS = 300_000


def round_calculator(parent: QObject) -> Calculator[RoundOdds]:
    """Return a calculator for the odds of whole rounds.

    It does enough work on the window's thread for an ordinary party's round. Larger ones go to a worker.
    """
    return Calculator(parent, _STEPS_FOR_ROUNDS, WORKING_ON_ROUND, unknown=lambda why: RoundOdds(why_unknown=why))


class WorthModel(Calculator[Worth]):
    """Works out the worth of several rolls, so that moves or options can be compared."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(
            parent,
            _STEPS_AT_ONCE,
            _PENDING,
            unknown=lambda why: Worth(figure_label="", figure=UNKNOWN, why_unknown=why),
        )

    def compare(self, rolls: Iterable[ResolvedRoll]) -> None:
        """Ask for the worth of each roll. They will be in ``results``, in the same order."""
        self.ask([worth_calculation(roll, roll.stakes) for roll in rolls])
