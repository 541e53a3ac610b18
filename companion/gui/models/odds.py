"""The odds of the roll in hand, and of the one that they are being compared with."""

from contextlib import suppress
from functools import partial

from PySide6.QtCore import QObject, Signal

from companion.errors import InputError
from companion.gameplay.odds_cache import OddsCache
from companion.gameplay.resolving import ResolvedRoll
from companion.gameplay.views import Audience, PlannedView, planned_view
from companion.gui.models.calculator import Calculator
from companion.gui.models.campaign import CampaignModel
from companion.gui.models.selection import Choice, SelectionModel
from companion.systems.odds import Odds

WORKING = "Working out the exact odds…"


class OddsModel(QObject):
    """``odds`` may be the reason why there are none. ``compared`` are drawn dashed, and ``caption`` says what of."""

    changed = Signal()

    def __init__(self, campaign: CampaignModel, selection: SelectionModel) -> None:
        super().__init__()
        self._campaign, self._selection = campaign, selection
        self.odds: Odds | str = WORKING
        self.compared: Odds | None = None
        self.caption = ""
        self.previewing = False
        self._main = Calculator[Odds](self, self._take)
        self._other = Calculator[Odds](self, self._take_compared)
        self._asking = False
        # The roll before a change, or one just previewed, has only just been worked out.
        self._cache = OddsCache(size=6, with_figures=True)
        selection.changed.connect(self._refresh)
        self._refresh()

    def view(self, gm: bool) -> PlannedView:
        """The roll in hand as the GM sees it, or as the player display does."""
        session = self._campaign.session
        return planned_view(self._selection.roll, self.odds, Audience(session.table, gm), session.concealed)

    def odds_if_same(self, roll: ResolvedRoll) -> Odds | None:
        """The odds of the roll in hand, if they are known and are also those of ``roll``."""
        in_hand = self._selection.roll
        same = roll.game is in_hand.game and roll.setup == in_hand.setup
        return self.odds if same and isinstance(self.odds, Odds) else None

    def preview(self, choice: Choice) -> None:
        """Compares the odds with what a choice would make them. One that is no longer on offer shows nothing."""
        with suppress(InputError):
            self._compare(choice(self._selection.now).resolved, previewing=True)

    def end_preview(self) -> None:
        if self.previewing:
            self._compare(self._campaign.session.before, previewing=False)

    def stop(self) -> None:
        self._main.abandon()
        self._other.abandon()

    def _refresh(self) -> None:
        self.odds, self._asking = WORKING, True
        self._main.ask(partial(self._cache.odds, self._selection.roll))
        self._compare(self._campaign.session.before, previewing=False)

    def _compare(self, other: ResolvedRoll | None, previewing: bool) -> None:
        roll = self._selection.roll
        self.compared, self.previewing, self._asking = None, previewing, True
        self._other.abandon()
        if other and other.game is roll.game and other.setup != roll.setup:
            self.caption = "Dashed: if you choose this" if previewing else "Dashed: before your last change"
            self._other.ask(partial(self._cache.odds, other))
        self._asking = False
        self.changed.emit()

    def _take(self, answer: Odds | InputError) -> None:
        self.odds = answer if isinstance(answer, Odds) else str(answer)
        self._announce()

    def _take_compared(self, answer: Odds | InputError) -> None:
        self.compared = answer if isinstance(answer, Odds) else None
        self._announce()

    def _announce(self) -> None:
        """Answers that come at once are announced together, so that one change is one redraw."""
        if not self._asking:
            self.changed.emit()
