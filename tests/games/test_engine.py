from functools import cache

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

import companion
from companion.engine.bins import bins_of
from companion.engine.odds import odds_of
from tests import oracle
from tests.exhaustive import check_of, possible, rolled_odds


@pytest.mark.parametrize(
    ("system", "setup"),
    [
        *(
            ("power-roll", {"edition": edition, "characteristic": 1, "edges": edges, "banes": banes})
            for edition in ("playtest", "2d6")
            for edges in range(4)
            for banes in range(4)
        ),
        ("runepunk", {}),
        ("runepunk", {"modifier": 31}),
        ("kung-fu", {"die": 4, "vs_die": 4, "bonus_dice": 1, "vs_power_level": 2}),
        ("kung-fu", {"die": 4, "bonus_dice": 1, "busted": True, "exploding": True, "target": 9}),
        ("kung-fu", {"die": 4, "vs_die": 6, "busted": True, "vs_busted": True, "exploding": True}),
    ],
)
def test_every_sequence_of_faces_gives_exactly_the_odds(system, setup):
    assert rolled_odds(system, **setup) == possible(companion.odds(system, **setup))


@given(st.integers(-5, 5), st.integers(-12, 12), st.booleans(), st.integers(0, 9), st.integers(0, 9))
def test_power_roll_matches_icepool(characteristic, bonus, skill, edges, banes):
    net = min(edges, 2) - min(banes, 2)
    total = 2 @ icepool.d10 + characteristic + bonus + 2 * skill + {1: 2, -1: -2}.get(net, 0)
    tier = total.map(lambda t: f"tier_{min(3, max(1, 1 + (t > 11) + (t > 16) + int(net / 2)))}")
    ours = companion.odds(
        "power-roll", characteristic=characteristic, bonus=bonus, skill=skill, edges=edges, banes=banes
    )
    assert possible(ours) == oracle.chances(tier)


@given(st.integers(-99, 99))
def test_runepunk_matches_icepool(modifier):
    ours = companion.odds("runepunk", modifier=modifier, difficulty="mythical")
    assert possible(ours) == oracle.chances(oracle.runepunk(modifier - 30))


runepunk_total = cache(oracle.runepunk_total)


@given(st.integers(-5, 40), st.integers(-5, 40), st.integers(-10, 10))
def test_opposed_runepunk_matches_icepool(modifier, theirs, per_level):
    reactions = [runepunk_total(theirs + level * per_level) for level in range(5)]
    margin = runepunk_total(modifier).map(lambda total: total - reactions[oracle.runepunk_level(total)])
    ours = companion.odds("runepunk", opposed=True, modifier=modifier, vs_modifier=theirs, per_level=per_level)
    assert possible(ours) == oracle.chances(oracle.compared(margin))


FIGHTER = st.fixed_dictionaries(
    {
        "die": st.sampled_from([4, 6, 8, 10, 12]),
        "bonus_dice": st.integers(0, 3),
        "boosted": st.booleans(),
        "busted": st.booleans(),
        "champion": st.booleans(),
        "power_level": st.integers(1, 3),
        "modifier": st.integers(-4, 4),
    }
)


@given(FIGHTER, FIGHTER, st.booleans())
def test_kung_fu_matches_icepool(actor, rival, exploding):
    exploding = exploding and max(actor["die"], rival["die"]) < 10  # The oracle is slow on larger dice.

    def total(own, other):
        boosted = own["boosted"] or own["power_level"] > other["power_level"]
        kept = {(True, False): 3, (False, True): 1}.get((boosted, own["busted"]), 2) + own["champion"]
        return oracle.pool(own["die"], kept + own["bonus_dice"], kept, exploding) + own["modifier"]

    ours = companion.odds("kung-fu", exploding=exploding, **actor, **{f"vs_{key}": rival[key] for key in rival})
    assert possible(ours) == oracle.chances(oracle.compared(total(actor, rival) - total(rival, actor)))


def test_the_largest_setup_has_exact_odds():
    side = {"die": 12, "bonus_dice": 20, "boosted": True, "champion": True}
    odds = companion.odds("kung-fu", exploding=True, **side, **{f"vs_{key}": side[key] for key in side})
    assert odds["win"] == odds["lose"]
    assert sum(odds.values()) == 1


@pytest.mark.parametrize(
    ("system", "setup", "words"),
    [
        ("power-roll", {"edges": 3, "banes": 1}, "net edge +2"),
        ("power-roll", {"edges": 1, "banes": 1}, "an edge and a bane cancel"),
        ("power-roll", {"banes": 2}, "double bane: one tier down"),
        ("kung-fu", {"boosted": True, "busted": True}, "Boosted and Busted cancel"),
        ("kung-fu", {"vs_power_level": 4}, "opponent: Boosted by Power Level"),
    ],
)
def test_a_check_says_why(system, setup, words):
    assert check_of(system, setup).modifier_words == words


def test_a_long_tail_is_charted_only_to_show_a_roll_in_it():
    spread = odds_of(check_of("kung-fu", {"exploding": True, "target": 9})).spread
    assert bins_of(spread)[-1].high < 50
    bins = bins_of(spread, marked=150)
    assert bins[-1].high == 150
    assert len(bins) <= 102
    assert not any(each.low < 9 <= each.high for each in bins)
