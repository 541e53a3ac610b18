"""A roll's odds, forecast and worth: work that is done at once if it is quick, and by a worker if it is not."""

import threading
from collections.abc import Callable, Generator, Hashable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar

from cachetools import LRUCache
from msgspec import json

from companion.dice.work_budget import FULL_BUDGET, Allowance, StoppedError, remembered, separate_budget, spend
from companion.engine.chances import Odds
from companion.engine.controls import Setup
from companion.engine.game import Game
from companion.engine.odds import odds_of
from companion.engine.stakes import Forecast, Stakes
from companion.errors import InputError
from companion.gameplay.choosing.resolving import ResolvedRoll
from companion.gameplay.odds.comparing import Worth, unknown_worth, worth_of

T = TypeVar("T")
_STEPS_A_BYTE = 15  # Building a check takes time too, about in proportion to the size of its setup.
# Odds can take megabytes, so there are only those of the roll in hand and of the few that it is compared with.
_ODDS, _SMALL_ANSWERS = LRUCache[Hashable, Any](6), LRUCache[Hashable, Any](1024)
_lock = threading.Lock()


@dataclass(frozen=True)
class Calculation(Generic[T]):
    """``work`` gives the same answer wherever and whenever it is done, and ``key`` identifies that in ``answers``."""

    work: Callable[[], T] = field(compare=False)
    key: Hashable
    answers: LRUCache[Hashable, T] = field(compare=False)

    def at_once(self, allowance: Allowance) -> T | None:
        """None if it is not known, and would take more than the allowance."""
        with _lock:
            if (known := self.answers.get(self.key)) is not None:
                return known
        try:
            with allowance.in_force():
                spend(0)
                return self.keep(self.work())
        except StoppedError:
            return None

    def awaited(self, allowance: Allowance) -> T:
        """Wait for a worker, if it cannot be had at once."""
        from companion.gameplay.workers import run_in_worker  # Not needed to start.

        if (answer := self.at_once(allowance)) is None:
            ((_, answer),) = run_in_worker(partial(each_answer, [(0, self.work)]))
        return self.keep(answer)

    def keep(self, answer: T) -> T:
        with _lock:
            self.answers[self.key] = answer
        return answer


def each_answer(works: Sequence[tuple[int, Callable[[], T]]]) -> Generator[tuple[int, T], None, None]:
    """Yield a worker's job. Each answer comes with the number that its work had."""
    for number, work in works:
        yield number, work()


def odds_calculation(roll: ResolvedRoll, budget: int = FULL_BUDGET) -> Calculation[Odds | str]:
    """For the odds with all their figures, or else the reason why there are none."""
    if refusal := roll.incompleteness:
        return Calculation(partial(str, refusal), refusal, _ODDS)
    key = roll.game, json.encode(roll.setup), budget
    return Calculation(partial(_odds, roll.game, roll.setup, budget), key, _ODDS)


def worth_calculation(roll: ResolvedRoll, stakes: Stakes, budget: int = FULL_BUDGET) -> Calculation[Worth]:
    """``stakes`` are the roll's own, or those of someone who knows less."""
    if refusal := roll.incompleteness:
        work = partial(unknown_worth, stakes, refusal)
    elif meant_for := roll.overreach(stakes):
        work = partial(Worth, "", f"for {meant_for}", why_unknown="More than that are ringed.")
        refusal = meant_for
    else:
        work = partial(_worth, roll.game, roll.setup, stakes, budget)
    return Calculation(work, (roll.game, json.encode((roll.setup, stakes.situation)), budget, refusal), _SMALL_ANSWERS)


def forecast_calculation(roll: ResolvedRoll, odds: Odds) -> Calculation[Forecast]:
    """``odds`` are the roll's own."""
    key = roll.game, json.encode((roll.setup, roll.situation))
    return Calculation(partial(roll.stakes.forecast, odds), key, _SMALL_ANSWERS)


def plain_odds(game: Game, setup: Setup) -> Odds:
    """Without figures. Rolls with the same setup share them. Raises InputError if there are none."""
    encoded = json.encode(setup)

    def work() -> Odds:
        spend(_STEPS_A_BYTE * len(encoded))
        return odds_of(game.check(setup), with_figures=False)

    return remembered((game, encoded), work)


def _odds(game: Game, setup: Setup, budget: int) -> Odds | str:
    try:
        with separate_budget(budget):
            return odds_of(game.check(setup))
    except InputError as refusal:
        return str(refusal)


def _worth(game: Game, setup: Setup, stakes: Stakes, budget: int) -> Worth:
    try:
        with separate_budget(budget):
            odds = plain_odds(game, setup)
    except InputError as refusal:
        return unknown_worth(stakes, str(refusal))
    return worth_of(odds, stakes)
