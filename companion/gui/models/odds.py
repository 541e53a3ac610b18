"""The odds of the roll in hand, and of the one that they are being compared with."""

from contextlib import suppress

from PySide6.QtCore import QObject, Signal

from companion.dice.work_budget import INSTANT_BUDGET
from companion.engine.chances import Odds
from companion.engine.stakes import Forecast
from companion.errors import InputError
from companion.gameplay.audience import Audience
from companion.gameplay.choosing.resolving import ResolvedRoll
from companion.gameplay.odds.calculations import forecast_calculation, odds_calculation
from companion.gameplay.odds.planned_view import PlannedView, planned_view
from companion.gui.models.calculator import Calculator
from companion.gui.models.campaign import CampaignModel
from companion.gui.models.selection import SelectionChange, SelectionModel

WORKING = "Working out the exact odds…"
_PENDING = Forecast(why_unknown="Working out what it does…")


class OddsModel(QObject):
    """``odds`` may be the reason why there are none. ``compared`` are drawn dashed, and ``caption`` says what of."""

    changed = Signal()

    def __init__(self, campaign: CampaignModel, selection: SelectionModel) -> None:
        super().__init__()
        self._campaign, self._selection = campaign, selection
        self.caption = ""
        self.previewing = False
        self._main, self._other = (Calculator[Odds | str](self, INSTANT_BUDGET, WORKING, str) for _ in range(2))
        self._forecast = Calculator[Forecast](self, INSTANT_BUDGET, _PENDING, lambda why: Forecast(why_unknown=why))
        self._main.changed.connect(self._ask_forecast)
        self._main.changed.connect(self.changed)
        self._forecast.changed.connect(self.changed)
        self._other.changed.connect(self.changed)
        selection.changed.connect(self._refresh)
        self._refresh()

    @property
    def odds(self) -> Odds | str:
        return self._main.answers[0]

    @property
    def compared(self) -> Odds | None:
        return next((answer for answer in self._other.answers if isinstance(answer, Odds)), None)

    def view(self, gm: bool) -> PlannedView:
        """Return the roll in hand as the GM sees it, or as the player display does."""
        session = self._campaign.session
        forecast = next(iter(self._forecast.answers), None)
        return planned_view(self._selection.roll, self.odds, Audience(session.table, gm), session.concealed, forecast)

    def preview(self, choice: SelectionChange) -> None:
        """Compare the odds with what a choice would make them. One that is no longer on offer shows nothing."""
        with suppress(InputError):
            self._compare(choice(self._selection.now).resolved, previewing=True)

    def end_preview(self) -> None:
        if self.previewing:
            self._compare(self._campaign.session.before, previewing=False)

    def _refresh(self) -> None:
        self._main.ask([odds_calculation(self._selection.roll)])
        self._ask_forecast()
        self._compare(self._campaign.session.before, previewing=False)

    def _ask_forecast(self) -> None:
        odds = self.odds
        self._forecast.ask([forecast_calculation(self._selection.roll, odds)] if isinstance(odds, Odds) else [])

    def _compare(self, other: ResolvedRoll | None, previewing: bool) -> None:
        roll = self._selection.roll
        self.previewing = previewing
        if previewing:
            self.caption = "Dashed: if you choose this"
        else:
            self.caption = "Dashed: before your last change"
        comparable = other and other.game is roll.game and other.setup != roll.setup
        self._other.ask([odds_calculation(other)] if other and comparable else [])
        self.changed.emit()
