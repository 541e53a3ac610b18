"""What each move, or each option of a choice, is worth."""

from collections.abc import Iterable

from PySide6.QtCore import QObject

from companion.engine.report import UNKNOWN
from companion.gameplay.choosing.resolving import ResolvedRoll
from companion.gameplay.odds.calculations import worth_calculation
from companion.gameplay.odds.comparing import Worth
from companion.gui.models.calculator import Calculator

_PENDING = Worth(measure="", figure="…", why_unknown="Still being worked out.")
_AT_ONCE = 30_000


class WorthModel(Calculator[Worth]):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, _AT_ONCE, _PENDING, lambda why: Worth(measure="", figure=UNKNOWN, why_unknown=why))

    def compare(self, rolls: Iterable[ResolvedRoll]) -> None:
        self.ask([worth_calculation(roll, roll.stakes) for roll in rolls])
