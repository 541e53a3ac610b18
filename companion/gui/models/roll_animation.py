"""The moment after a roll: the dice land, then the total appears, then the verdict."""

from collections.abc import Callable

from msgspec import Struct
from PySide6.QtCore import QCoreApplication, QEvent, QObject, QVariantAnimation, Signal

from companion.gui.widgets.dice import Motion

# In milliseconds since the roll. They are the same for every roll, so that the timing gives nothing away.
_LANDED = 260
_TOTAL = 400
_VERDICT = 580
_END = 850
_INPUTS = (QEvent.Type.MouseButtonPress, QEvent.Type.KeyPress, QEvent.Type.ShortcutOverride, QEvent.Type.Wheel)


class Stage(Struct, frozen=True):
    """How much of a roll shows. After a special verdict, ``celebration_progress`` goes from 0 to 1."""

    motion: Motion = Motion()
    has_total: bool = True
    has_verdict: bool = True
    celebration_progress: float = 1


class RollAnimation(QObject):
    """Times the showing of one roll. Any click or key skips to the end."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._roll_id: int | None = None
        self._after_verdict: Callable[[], object] | None = None
        self.clock = QVariantAnimation(self, startValue=0, endValue=_END, duration=_END)
        self.clock.valueChanged.connect(self._tick)
        self.clock.finished.connect(self.finish)

    @property
    def withholds_verdict(self) -> bool:
        """Whether a roll is being animated, and its verdict has yet to show."""
        return self._after_verdict is not None

    def stage_of(self, roll_id: int) -> Stage:
        """Return how much of a roll shows now. Any roll but the one that is being animated shows whole."""
        if roll_id != self._roll_id:
            return Stage()
        now = self.clock.currentTime()
        return Stage(
            motion=Motion(landed=_share(now, 0, _LANDED), burst=_share(now, _LANDED, _TOTAL)),
            has_total=now >= _TOTAL,
            has_verdict=now >= _VERDICT,
            celebration_progress=_share(now, _VERDICT, _END),
        )

    def start(self, roll_id: int, after_verdict: Callable[[], object]) -> None:
        """Start a roll's animation. Once its verdict shows, ``after_verdict`` does whatever would give it away."""
        self.clock.start()
        self._roll_id = roll_id
        self._after_verdict = after_verdict
        _application().installEventFilter(self)

    def finish(self) -> None:
        """Skip to the end of the animation, if one is running."""
        if self._roll_id is not None:
            self._roll_id = None
            self.clock.stop()
            _application().removeEventFilter(self)
            self._run_after_verdict()
            self.changed.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Skip to the end before any input is handled, so that it acts on the table as it now is."""
        if event.type() in _INPUTS:
            self.finish()
        return False

    def _tick(self) -> None:
        """Signal the next frame of the animation; and once the verdict shows, do what was waiting for it."""
        if self._roll_id is not None:
            if self.clock.currentTime() >= _VERDICT:
                self._run_after_verdict()
            self.changed.emit()

    def _run_after_verdict(self) -> None:
        """Call the ``after_verdict`` that ``start`` was given, unless it has been called already."""
        if waiting := self._after_verdict:
            self._after_verdict = None
            waiting()


def _share(now: int, start: int, end: int) -> float:
    """Return how much of the time from ``start`` to ``end`` has passed, from 0 to 1."""
    return min(1, max(0, (now - start) / (end - start)))


def _application() -> QCoreApplication:
    application = QCoreApplication.instance()
    assert application
    return application
