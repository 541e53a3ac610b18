"""The odds of what is on the desk, and of the setup that they are being compared with."""

from collections import deque
from functools import partial

from PySide6.QtCore import QObject, Signal

from companion.errors import InputError
from companion.gui.models.calculator import Calculator
from companion.gui.models.selection import Desk
from companion.systems.check import Check
from companion.systems.controls import Setup
from companion.systems.game import Game
from companion.systems.odds import Odds, odds_of


class Forecast(QObject):
    """``check`` is None when the setup cannot be rolled. While ``odds`` is None, ``problem`` says why."""

    changed = Signal()

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.check: Check | None = None
        self.odds: Odds | None = None
        self.problem = ""
        self.compared: Odds | None = None
        self.caption = ""
        self.previewing = False
        self._main = Calculator[Odds](self, self._take)
        self._other = Calculator[Odds](self, self._take_compared)
        self._asking = False
        self._recent: deque[tuple[Game, Setup, Odds]] = deque(maxlen=6)
        desk.changed.connect(self._refresh)
        self._refresh()

    def preview(self, draft: Setup) -> None:
        self._compare(draft, previewing=True)

    def end_preview(self) -> None:
        if self.previewing:
            self._compare(self._desk.before, previewing=False)

    def stop(self) -> None:
        self._main.abandon()
        self._other.abandon()

    def _refresh(self) -> None:
        self.odds, self.problem, self._asking = None, "Working out the exact odds…", True
        try:
            game, setup = self._desk.game, self._desk.setup
            self.check = game.check(setup)
            self._main.ask(partial(self._odds, game, setup))
        except InputError as error:
            self._main.abandon()
            self.check, self.problem = None, str(error)
        self._compare(self._desk.before, previewing=False)

    def _compare(self, other: Setup | None, previewing: bool) -> None:
        game = self._desk.game
        self.compared, self.previewing, self._asking = None, previewing, True
        self._other.abandon()
        if other is not None and (words := ", ".join(game.differences(self._desk.draft, other))):
            self.caption = f"dashed: {'if you click' if previewing else 'before'} ({words})"
            self._other.ask(partial(self._odds, game, game.effective(other)))
        self._asking = False
        self.changed.emit()

    def _odds(self, game: Game, setup: Setup) -> Odds:
        """The setup before a change, or one just previewed, has only just been worked out."""
        known = next((odds for *key, odds in list(self._recent) if key == [game, setup]), None)
        if known is None:
            known = odds_of(game.check(setup))
        self._recent.append((game, setup, known))
        return known

    def _take(self, answer: Odds | InputError) -> None:
        self.odds, self.problem = (answer, "") if isinstance(answer, Odds) else (None, str(answer))
        self._announce()

    def _take_compared(self, answer: Odds | InputError) -> None:
        self.compared = answer if isinstance(answer, Odds) else None
        self._announce()

    def _announce(self) -> None:
        """Answers that come at once are announced together, so that one change is one redraw."""
        if not self._asking:
            self.changed.emit()
