import pytest

import companion
from companion.engine.odds import odds_of
from tests.exhaustive import check_of, possible, rolled_odds

MIXED = [{"die": 4, "busted": True}, {"die": 4, "busted": True, "power_level": 2}]


@pytest.mark.parametrize("own", [{}, {"busted": True}, {"boosted": True}, {"champion": True, "bonus_dice": 1}])
def test_the_odds_against_each_member_are_those_of_facing_them_alone(own):
    team = [{"power_level": level, "die": die} for level, die in ((1, 8), (2, 10), (3, 6))]
    odds = odds_of(check_of("kung-fu", {"power_level": 2, "team": team, **own}))
    for member, (_, part) in zip(team, odds.members_odds, strict=True):
        alone = companion.odds(
            "kung-fu", power_level=2, vs_power_level=member["power_level"], vs_die=member["die"], **own
        )
        assert part.chance_by_outcome_id() == alone


def test_two_throws_give_exactly_the_odds():
    setup = {"die": 4, "power_level": 2, "busted": True, "team": MIXED}
    assert rolled_odds("kung-fu", **setup) == possible(companion.odds("kung-fu", **setup))


def test_the_boosted_throw_comes_first_whichever_member_is_listed_first():
    result = companion.roll("kung-fu", power_level=2, team=MIXED[::-1], faces=[8, 8, 8, 1, 1, 4, 4])
    assert (result.total, result.parts) == (24, (("Opponent 1", "lose"), ("Opponent 2", "win")))


def test_a_roller_who_is_boosted_anyway_throws_once():
    assert len(companion.roll("kung-fu", power_level=2, boosted=True, team=MIXED).faces) == 5


def test_a_members_outcome_says_whose_it_is(cli):
    assert "Opponent 1: You lose 45.8%, Tie 8.4%, You win 45.8%" in cli("odds", "kung-fu", "--team", "[{}, {}]")
