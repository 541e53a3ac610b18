"""What each move, and each option of a choice, is worth. Costly ones are worked out off the GUI thread."""

import threading
from collections.abc import Sequence

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from companion.dice.work_budget import FULL_BUDGET, OutOfReachError, work_budget
from companion.errors import InputError
from companion.gameplay.comparing import Worth, worth_of
from companion.gameplay.odds_cache import OddsCache
from companion.gameplay.resolving import ResolvedRoll
from companion.gui.models.calculator import HEAD_START_MS
from companion.gui.models.odds import OddsModel
from companion.systems.odds import Odds

PENDING = Worth("", "…", why_unknown="Still being worked out.")
_AT_ONCE = 15_000  # Steps of work that one list may take before it is drawn.


class WorthModel(QObject):
    """``worths`` has one for each roll last asked about, in order. ``changed`` tells of one that was pending."""

    changed = Signal()
    _found = Signal(int, object, object)

    def __init__(self, parent: QObject, cache: OddsCache, in_hand: OddsModel) -> None:
        super().__init__(parent)
        self._cache, self._in_hand = cache, in_hand
        self.worths: list[Worth] = []
        self._abandoned = threading.Event()
        self._found.connect(self._take, Qt.ConnectionType.QueuedConnection)

    def ask(self, rolls: Sequence[ResolvedRoll]) -> list[Worth]:
        """Abandons the question before. Returns the worths as far as they are known at once."""
        self.abandon()
        with work_budget(_AT_ONCE):
            answers = [self._in_hand.odds_if_same(roll) or self._odds(roll) for roll in rolls]
        costly = {place: rolls[place] for place, odds in enumerate(answers) if isinstance(odds, OutOfReachError)}
        self.worths = [PENDING if at in costly else worth_of(rolls[at], odds) for at, odds in enumerate(answers)]
        if costly:
            self._abandoned = abandoned = threading.Event()
            worker = threading.Thread(target=self._work, args=(costly, abandoned), daemon=True)
            QTimer.singleShot(HEAD_START_MS, self, lambda: None if abandoned.is_set() else worker.start())
        return self.worths

    def abandon(self) -> None:
        self._abandoned.set()

    def _odds(self, roll: ResolvedRoll) -> Odds | InputError:
        try:
            return self._cache.odds(roll)
        except InputError as refusal:
            return refusal.with_traceback(None)

    def _work(self, rolls: dict[int, ResolvedRoll], abandoned: threading.Event) -> None:
        for place, roll in rolls.items():
            with work_budget(FULL_BUDGET, abandoned.is_set):
                odds = self._odds(roll)
            if abandoned.is_set():
                return
            self._found.emit(place, worth_of(roll, odds), abandoned)

    def _take(self, place: int, worth: Worth, abandoned: threading.Event) -> None:
        if not abandoned.is_set():
            self.worths[place] = worth
            self.changed.emit()
