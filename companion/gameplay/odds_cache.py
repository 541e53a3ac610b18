"""Remembers the odds of the setups that were last asked about."""

from functools import lru_cache

from msgspec import json

from companion.dice.work_budget import spend
from companion.gameplay.resolving import ResolvedRoll
from companion.systems.game import Game
from companion.systems.odds import Odds, odds_of

_STEPS_A_BYTE = 15  # Building a check takes time too, about in proportion to the size of its setup.


class OddsCache:
    """Rolls with the same setup share their odds, whoever makes them. Any thread may use it."""

    def __init__(self, size: int, with_figures: bool) -> None:
        @lru_cache(size)
        def known(game: Game, setup: bytes) -> Odds:
            spend(_STEPS_A_BYTE * len(setup))
            return odds_of(game.check(json.decode(setup)), with_figures)

        self._known = known

    def odds(self, roll: ResolvedRoll) -> Odds:
        """Raises InputError if the roll cannot be made, or if its odds are out of reach."""
        roll.refuse_if_incomplete()
        return self._known(roll.game, json.encode(roll.setup))
