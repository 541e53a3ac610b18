"""Each costly expression is used once, so that no other test has left its odds at hand."""

from contextlib import closing

import pytest
from msgspec.structs import replace

import companion
from companion.dice.faces import RandomFaces
from companion.engine.rolling import roll_game
from companion.gameplay.campaign_jobs import count_luck
from companion.gameplay.odds.stored_odds import store_all_owed_odds
from companion.gameplay.rolls.actions import Actions
from companion.gameplay.table import TableReader
from companion.games.homebrew.reading import parse_homebrew
from companion.games.registry import GAMES
from companion.storage.campaign import current_campaign
from companion.storage.settings import Settings

HOMEBREW = """version = 1
name = "Avalanche"
dice = "151d21"
outcomes = [{id = "low"}, {id = "high", from = 1661}]
"""


@pytest.fixture
def campaign(folder):
    with closing(current_campaign(Settings(folder))) as opened:
        yield opened


def record(campaign, game, **setup):
    return Actions(TableReader(campaign, lambda: GAMES)).record(
        game, roll_game(game, game.flag_set.validated_setup(setup), RandomFaces(1)), ""
    )


def stored(campaign):
    return {each.outcome_id: each.chance for each in campaign.late_odds.chances_of(campaign.history.entry(1))}


def exact(expression, target):
    return {outcome: float(chance) for outcome, chance in companion.odds(expression, target=target).items()}


def test_quick_odds_are_stored_with_the_roll(campaign):
    record(campaign, GAMES["dice"], expression="2d6", target=7)
    assert (campaign.late_odds.newest_owed(), stored(campaign)) == (None, exact("2d6", 7))


def test_costly_odds_are_owed_until_they_are_worked_out(campaign):
    record(campaign, GAMES["dice"], expression="152d21", target=1700)
    assert stored(campaign) == {}
    list(store_all_owed_odds(campaign))
    assert stored(campaign) == exact("152d21", 1700)


def test_the_command_line_stores_them_before_it_ends(campaign, cli):
    cli("roll", "153d21", "--target", 1700)
    assert stored(campaign) == exact("153d21", 1700)


def test_luck_misses_none_that_are_still_owed(campaign):
    record(campaign, GAMES["dice"], expression="154d21", target=1700)
    *_, table = count_luck(campaign)
    assert table.luck_of(None, real=False).rolls == 1


def test_an_amended_roll_has_the_odds_of_its_last_version(campaign):
    entry = record(campaign, GAMES["dice"], expression="155d21", target=1700)
    Actions(TableReader(campaign, lambda: GAMES)).amend(
        entry, {"expression": "155d21", "against": "number", "target": 1650}, RandomFaces()
    )
    list(store_all_owed_odds(campaign))
    assert stored(campaign) == exact("155d21", 1650)


def test_a_homebrews_are_those_of_its_file_as_it_was(campaign):
    record(campaign, parse_homebrew("homebrew:since-deleted", HOMEBREW))
    list(store_all_owed_odds(campaign))
    assert stored(campaign)["high"] == exact("151d21", 1661)["success"]


def test_a_homebrew_that_can_no_longer_be_read_holds_up_no_other_roll(campaign):
    record(campaign, GAMES["dice"], expression="156d21", target=1700)
    record(
        campaign, replace(parse_homebrew("homebrew:old", HOMEBREW.replace("151", "157")), homebrew_text="version = 0")
    )
    list(store_all_owed_odds(campaign))
    assert stored(campaign) == exact("156d21", 1700)
