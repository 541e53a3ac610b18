"""A roll's odds, forecast and worth: work that is done at once if it is quick, and by a worker if it is not."""

import threading
from collections.abc import Callable, Generator, Hashable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar

from cachetools import LRUCache
from msgspec import json

from companion.dice.work_budget import (
    FULL_BUDGET,
    Allowance,
    StoppedError,
    charge_work,
    remembered,
    separate_budget,
    stop_if_abandoned,
)
from companion.engine.chances import Odds
from companion.engine.controls import Setup
from companion.engine.game import Game
from companion.engine.odds import odds_of
from companion.engine.second_throws import WITH_A_SECOND_THROW, odds_with_second_throw, success_percent_text
from companion.engine.stakes import Forecast, Stakes
from companion.errors import InputError
from companion.gameplay.choosing.resolved_roll import ResolvedRoll
from companion.gameplay.odds.comparing import Worth, unknown_worth, worth_of

T = TypeVar("T")
_STEPS_PER_BYTE = 15  # Building a check takes time too, about in proportion to the size of its setup.
_MOST_TOTALS_IN_SMALL_ODDS = 200
_ROOM_FOR_LARGE_ODDS = 40


def _room_taken_by(odds: Odds | str) -> int:
    """Return how much of the cache some odds fill. Those of an ordinary roll count as 1.

    Large odds can take megabytes, so only six of them fit: the selected roll's, and the few that it is compared with.
    """
    if isinstance(odds, str):  # It is only a sentence on why there are no odds.
        return 1
    # Size is judged by the spread of totals. Odds with no spread, or with tallies too, may be large all the same.
    if odds.spread is None or odds.tallies:
        return _ROOM_FOR_LARGE_ODDS
    possible_totals = len(odds.spread.distribution.weights)
    if possible_totals > _MOST_TOTALS_IN_SMALL_ODDS:
        return _ROOM_FOR_LARGE_ODDS
    room = 1 + len(odds.members_odds)  # Each target's or member's own odds count as 1 more.
    return min(room, _ROOM_FOR_LARGE_ODDS)


_ODDS_CACHE = LRUCache[Hashable, Any](6 * _ROOM_FOR_LARGE_ODDS, getsizeof=_room_taken_by)
SMALL_RESULTS_CACHE = LRUCache[Hashable, Any](1024)
_lock = threading.Lock()


@dataclass(frozen=True)
class Calculation(Generic[T]):
    """A piece of work whose answer is remembered in the ``cache`` under its ``key``.

    ``work`` gives the same answer wherever and whenever it is done.
    """

    work: Callable[[], T] = field(compare=False)
    key: Hashable
    cache: LRUCache[Hashable, T] = field(compare=False)

    def result_if_quick(self, allowance: Allowance) -> T | None:
        """Return the answer, from the cache or by working it out on this thread.

        Returns None if that would take more work than the ``allowance``, which says how long the caller will wait.
        """
        with _lock:
            if (known := self.cache.get(self.key)) is not None:
                return known
        try:
            with allowance.in_force():
                stop_if_abandoned()
                return self.cache_result(self.work())
        except StoppedError:
            return None

    def wait_for_result(self, allowance: Allowance) -> T:
        """Return the answer, waiting for a worker if it cannot be had at once."""
        from companion.gameplay.workers import run_in_worker  # Imported late, so that the app starts without it.

        answer = self.result_if_quick(allowance)
        if answer is None:
            # A worker takes a numbered list of works and yields numbered answers. Here there is only one.
            numbered_works = list(enumerate([self.work]))
            [(_number, answer)] = run_in_worker(partial(run_numbered_works, numbered_works))
        return self.cache_result(answer)

    def cache_result(self, answer: T) -> T:
        """Cache the answer, and return it."""
        with _lock:
            self.cache[self.key] = answer
        return answer


def run_numbered_works(works: Sequence[tuple[int, Callable[[], T]]]) -> Generator[tuple[int, T], None, None]:
    """Call each numbered function in ``works``, and yield its number with its result. A worker runs this as a job."""
    for number, work in works:
        yield number, work()


def odds_calculation(roll: ResolvedRoll, budget: int = FULL_BUDGET) -> Calculation[Odds | str]:
    """Return the calculation of a roll's odds, with extra figures such as the chance of a critical hit.

    If the roll has no odds, or they would take more steps of work than ``budget``, the answer is a text that says why.
    """
    if refusal := roll.why_not_rollable:
        # The answer is the refusal itself. It is not a lambda, which could not be sent to a worker.
        return Calculation(work=partial(str, refusal), key=refusal, cache=_ODDS_CACHE)
    key = roll.game, json.encode(roll.setup), budget
    return Calculation(partial(_odds, roll.game, roll.setup, budget), key, _ODDS_CACHE)


def worth_calculation(roll: ResolvedRoll, stakes: Stakes, budget: int = FULL_BUDGET) -> Calculation[Worth]:
    """Return the calculation of the figures beside a move in the list.

    ``stakes`` are the roll's as the viewer may know them: for a player, hidden sheets are left out. If the targets do
    not suit the move, the answer says so instead of giving a chance.
    """
    refusal = roll.why_not_rollable
    exceeded_limit = ""  # The move's limit, such as "1 target", if more targets than that have been chosen.
    if roll.needs_no_roll:
        work = partial(Worth, figure_label="", figure="")
    elif refusal:
        work = partial(unknown_worth, stakes, refusal)
    elif exceeded_limit := roll.exceeded_limit_words(stakes):
        why_unknown = "You have chosen more targets than that."
        work = partial(Worth, figure_label="", figure=f"for {exceeded_limit}", why_unknown=why_unknown)
    else:
        work = partial(_worth, roll.game, roll.setup, stakes, budget)
    # Two moves can have the same setup and situation while only one has an obstacle. They must not share an answer.
    obstacle = refusal or exceeded_limit
    key = roll.game, json.encode((roll.setup, stakes.situation)), budget, obstacle
    return Calculation(work, key, SMALL_RESULTS_CACHE)


def forecast_calculation(roll: ResolvedRoll, odds: Odds) -> Calculation[Forecast]:
    """Return the calculation of a roll's forecast from its odds."""
    key = roll.game, json.encode((roll.setup, roll.situation))
    return Calculation(partial(roll.stakes.forecast, odds), key, SMALL_RESULTS_CACHE)


def second_throw_calculation(roll: ResolvedRoll, budget: int = FULL_BUDGET) -> Calculation[str]:
    """Return the calculation of a homebrew roll's chance of success with its second throw, as text such as "86.9%"."""
    # The last item tells this key from those of the other calculations that share the cache.
    key = roll.game, json.encode(roll.setup), budget, WITH_A_SECOND_THROW
    return Calculation(partial(_chance_with_second_throw, roll.game, roll.setup, budget), key, SMALL_RESULTS_CACHE)


def _chance_with_second_throw(game: Game, setup: Setup, budget: int) -> str:
    """Do the work of ``second_throw_calculation``. It is a function of its own so that a worker can be sent it."""
    return success_percent_text(odds_with_second_throw(game.check(setup), budget), places=1)


def plain_odds(game: Game, setup: Setup) -> Odds:
    """Return a setup's odds, without extra figures such as the chance of a critical hit.

    They are cached. Raises InputError if the setup cannot be rolled, or if its odds would take too much work.
    """
    encoded = json.encode(setup)

    def work() -> Odds:
        steps_to_build_check = _STEPS_PER_BYTE * len(encoded)
        charge_work(steps_to_build_check)
        return odds_of(game.check(setup), with_figures=False)

    return remembered((game, encoded), work)


def _odds(game: Game, setup: Setup, budget: int) -> Odds | str:
    """Return a setup's odds, or the reason why there are none, such as that they would exceed the work ``budget``."""
    try:
        with separate_budget(budget):
            return odds_of(game.check(setup))
    except InputError as refusal:
        return str(refusal)


def _worth(game: Game, setup: Setup, stakes: Stakes, budget: int) -> Worth:
    """Return the figures beside a move; or, if its odds are refused or exceed the work ``budget``, why not."""
    try:
        with separate_budget(budget):
            odds = plain_odds(game, setup)
    except InputError as refusal:
        return unknown_worth(stakes, str(refusal))
    return worth_of(odds, stakes)
