"""The odds that are stored with each roll, for judging luck: at once if they are quick, and otherwise later."""

from collections.abc import Generator
from contextlib import suppress

from companion.dice.work_budget import INSTANT_BUDGET, Allowance, StoppedError
from companion.engine.check import outcomes_of
from companion.engine.controls import Setup
from companion.engine.game import Game
from companion.errors import InputError
from companion.gameplay.odds.calculations import plain_odds
from companion.games.registry import game_from
from companion.storage.campaign import Campaign
from companion.storage.entry import Chance
from companion.storage.late_odds import OwedOdds


def chances_at_once(game: Game, setup: Setup) -> tuple[Chance, ...] | None:
    """Return the chance of each outcome, to store with a roll; or None if working them out would hold up the roll.

    The tuple is empty if the roll has no outcomes but its totals, as with plain dice, or if the odds cannot be had.
    """
    if not outcomes_of(game.check(setup)):
        return ()
    try:
        with Allowance(INSTANT_BUDGET).in_force():
            return _chances(game, setup)
    except StoppedError:  # The allowance ran out.
        return None


def store_owed_odds(campaign: Campaign, owed: OwedOdds) -> None:
    """Work out and store the odds of a roll that was made without waiting for them."""
    entry = campaign.history.entry(owed.roll_id, secrets=True)
    chances: tuple[Chance, ...] = ()
    # If the app now refuses the roll's homebrew, empty odds are stored, so that other owed rolls are not held up.
    with suppress(InputError):
        homebrew_text = owed.homebrew_text  # As it was when the roll was made. It is empty for a built-in game.
        game = game_from(entry.system, homebrew_text)
        version = entry.versions[owed.version - 1]  # Versions are numbered from 1.
        chances = _chances(game, game.setup_of(version.roll))
    campaign.late_odds.put(owed, chances)


def store_all_owed_odds(campaign: Campaign) -> Generator[float, None, None]:
    """Work out and store the odds of every roll that was made without them, newest first.

    It yields after each roll only so that the job can be stopped there. The progress that it yields is always 0.
    """
    while owed := campaign.late_odds.newest_owed():
        store_owed_odds(campaign, owed)
        yield 0


def _chances(game: Game, setup: Setup) -> tuple[Chance, ...]:
    """Return the chance of each outcome as it is stored with a roll. There are none if the odds are out of reach."""
    try:
        odds = plain_odds(game, setup)
    except InputError:
        return ()
    return tuple(
        Chance(outcome_id=outcome.id, label=outcome.label, tone=outcome.tone, chance=weight / odds.total_weight)
        for outcome, weight in odds.weights.items()
    )
