"""The odds of the selected roll, and of the one that they are being compared with."""

from contextlib import suppress

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from companion.dice.work_budget import INSTANT_BUDGET
from companion.engine.chances import Odds
from companion.engine.report import UNKNOWN
from companion.engine.stakes import NO_FORECAST, Forecast
from companion.errors import InputError
from companion.gameplay.audience import Audience
from companion.gameplay.choosing.resolved_roll import ResolvedRoll
from companion.gameplay.odds.calculations import forecast_calculation, odds_calculation, second_throw_calculation
from companion.gameplay.odds.follow_ups import Matchup, matchup_in_fight
from companion.gameplay.odds.planned_view import PlannedView, planned_view, shows_second_throw
from companion.gameplay.odds.round_odds import RoundOdds, round_calculation
from companion.gameplay.odds.round_words import may_see_round, round_figure
from companion.gui.models.calculator import Calculator
from companion.gui.models.campaign import CampaignModel
from companion.gui.models.selection import SelectionChange, SelectionModel
from companion.gui.models.worth import round_calculator

WORKING = "Working out the exact odds…"
_PENDING = Forecast(why_unknown="Working out the damage…")


class OddsModel(QObject):
    """The selected roll's ``odds``, or the reason why it has none.

    The ``compared_odds`` are drawn dashed, and ``compared_caption`` says what they are of.
    """

    changed = Signal()

    def __init__(self, campaign: CampaignModel, selection: SelectionModel) -> None:
        super().__init__()
        self._campaign = campaign
        self._selection = selection
        self.compared_caption = ""
        self.previewing = False  # Whether the compared odds are those of the option under the pointer.
        # Each calculator holds at most one answer. A text in place of the odds says why there are none.
        # ``pending`` is the answer while a worker is busy. If the worker fails, ``unknown`` makes one from the reason.
        self._selected_odds = Calculator[Odds | str](self, INSTANT_BUDGET, pending=WORKING, unknown=str)
        self._compared_odds = Calculator[Odds | str](self, INSTANT_BUDGET, pending=WORKING, unknown=str)
        self._forecast = Calculator[Forecast](self, INSTANT_BUDGET, _PENDING, lambda why: Forecast(why_unknown=why))
        self.matchup: Matchup | None = None  # Only for an attack on one enemy in a fight.
        self._round = round_calculator(self)
        # The chance of success with a homebrew's second throw, as text such as "86.9%".
        self._second_throw = Calculator[str](self, INSTANT_BUDGET, pending="…", unknown=lambda _: UNKNOWN)

        self._round.changed.connect(self.changed)
        self._second_throw.changed.connect(self.changed)
        self._selected_odds.changed.connect(self._ask_forecast)
        self._selected_odds.changed.connect(self.changed)
        self._forecast.changed.connect(self.changed)
        self._compared_odds.changed.connect(self.changed)
        selection.changed.connect(self._refresh)
        self._refresh()

    @property
    def odds(self) -> Odds | str:
        """The selected roll's odds, or a text that says why there are none."""
        (answer,) = self._selected_odds.results
        return answer

    @property
    def compared_odds(self) -> Odds | None:
        """The odds that are drawn dashed beside the chosen roll's, once they are known."""
        for answer in self._compared_odds.results:  # There is at most one.
            if isinstance(answer, Odds):  # Otherwise it is a text that says why there are no odds.
                return answer
        return None

    @property
    def forecast(self) -> Forecast:
        """What the selected roll can be expected to do, as far as that is known yet."""
        if not self._forecast.results:  # No forecast is asked for while the roll has no odds.
            return NO_FORECAST
        (answer,) = self._forecast.results
        return answer

    @property
    def round_odds(self) -> RoundOdds:
        """The odds of the round that starts with the selected roll. Ask only while there is a ``matchup``."""
        (answer,) = self._round.results
        return answer

    def view(self, gm: bool) -> PlannedView:
        """Return the selected roll as the GM sees it, or as the player display does."""
        session = self._campaign.session
        audience = Audience(session.table, gm)
        forecast = next(iter(self._forecast.results), None)  # There is none until the odds are known.
        view = planned_view(self._selection.roll, self.odds, audience, session.concealed, forecast)
        if view.odds and self._second_throw.results:
            return replace(view, second_throw_chance_text=self._second_throw.results[0])
        if view.odds and self.matchup and may_see_round(self.matchup, audience):
            return replace(view, round_figure=round_figure(self.round_odds, self.matchup))
        return view

    def preview(self, choice: SelectionChange) -> None:
        """Compare the odds with those that a change to the selection would give. A refused change shows nothing."""
        with suppress(InputError):
            would_be_selected = choice(self._selection.now)
            self._compare(would_be_selected.resolved, previewing=True)

    def end_preview(self) -> None:
        """Go back to comparing the odds with those from before the last change."""
        if self.previewing:
            self._compare(self._campaign.session.roll_before_change, previewing=False)

    def _refresh(self) -> None:
        """Ask afresh for all that depends on the selected roll: its odds, forecast, round and comparison."""
        self._selected_odds.ask([odds_calculation(self._selection.roll)])
        self._ask_forecast()
        self._ask_round()
        self._compare(self._campaign.session.roll_before_change, previewing=False)

    def _ask_round(self) -> None:
        """Ask for the odds of the round that the selected roll would start, if it is an attack on one enemy."""
        roll = self._selection.roll
        self.matchup = matchup_in_fight(roll, self._selection.now.table)
        if self.matchup:
            self._round.ask([round_calculation(roll, self.matchup)])
        else:
            self._round.ask([])  # Asking for nothing drops the last answer.

    def _ask_forecast(self) -> None:
        """Ask what the roll may do to its targets, and what a second throw would add. Without odds, ask neither."""
        odds = self.odds
        roll = self._selection.roll
        # ``ask`` takes a list. Each of these holds one calculation at most, and an empty one drops the last answer.
        forecasts = []
        second_throws = []
        if isinstance(odds, Odds):
            forecasts.append(forecast_calculation(roll, odds))
            if shows_second_throw(roll, self._selection.now.table):
                second_throws.append(second_throw_calculation(roll))
        self._forecast.ask(forecasts)
        self._second_throw.ask(second_throws)

    def _compare(self, other: ResolvedRoll | None, previewing: bool) -> None:
        """Ask for the odds of another roll in the same game, to be drawn dashed if it differs from the selected one.

        If ``previewing``, ``other`` is what the option under the pointer would give. Otherwise it is the selected roll
        as it was before the last change, or None if there is none to show.
        """
        roll = self._selection.roll
        self.previewing = previewing
        if previewing:
            self.compared_caption = "Dashed: if you choose this"
        else:
            self.compared_caption = "Dashed: before your last change"
        if other and other.game is roll.game and other.setup != roll.setup:
            self._compared_odds.ask([odds_calculation(other)])
        else:
            self._compared_odds.ask([])  # Asking for nothing drops the last answer.
        self.changed.emit()
