"""Times one cold computation of exact odds, by us or by icepool, from the question to the fractions."""

import json
import sys
import time

import icepool

import companion
from companion.engine.odds import odds_of
from companion.games.homebrew.shipped import shipped_game
from tests import oracle

POOLS = {"die": 12, "boosted": True, "bonus_dice": 3, "vs_die": 12, "vs_bonus_dice": 3}
GIANT = {"die": 12, "boosted": True, "champion": True, "bonus_dice": 10, "exploding": True, "target": 50}


def contest(exploding):
    return oracle.compared(oracle.pool(12, 6, 3, exploding) - oracle.pool(12, 5, 2, exploding))


CASES = {
    "Runepunk": (("runepunk", {}), lambda: oracle.runepunk(0)),
    "6d12 keep 3 vs 5d12 keep 2": (("kung-fu", POOLS), lambda: contest(False)),
    "the same, exploding": (("kung-fu", POOLS | {"exploding": True}), lambda: contest(True)),
    "14d12 keep 4, exploding": (("kung-fu", GIANT), lambda: oracle.pool(12, 14, 4, True) >= 50),
    "100d6": (("100d6", {}), lambda: 100 @ icepool.d(6)),
    "20d20kh10": (("20d20kh10", {}), lambda: icepool.d(20).highest(20, 10)),
}
HOMEBREWS = {
    "shadowrun": ({"pool": 20, "limit": 8, "threshold": 4}, oracle.shadowrun),
    "vampire": ({"pool": 12, "hunger": 3, "difficulty": 5}, oracle.vampire),
    "genesys": (
        {"ability": 2, "proficiency": 2, "boost": 1, "difficulty": 2, "challenge": 2, "setback": 1},
        oracle.genesys,
    ),
    "savage-worlds": ({"die": 12, "bonus": 1, "target": 4}, oracle.savage_worlds),
}


def sides(name):
    """Our way to the answer, and icepool's. A homebrew's file is read first, as it is before its tab opens."""
    if name in CASES:
        (system, setup), theirs = CASES[name]
        return lambda: companion.odds(system, **setup), lambda: oracle.chances(theirs())
    game, (setup, theirs) = shipped_game(f"homebrew:{name}"), HOMEBREWS[name]
    return lambda: odds_of(game.check(setup), with_figures=False).chance_by_outcome_id(), lambda: oracle.chances(
        theirs(**setup)
    )


if __name__ == "__main__":
    ours, theirs = sides(sys.argv[2])
    # Each side first answers an unrelated question, so that loading code is not counted for either.
    companion.odds("2d3kh1+1")
    oracle.chances(icepool.d(3).highest(2, 1) + 1)
    began = time.perf_counter()
    odds = ours() if sys.argv[1] == "ours" else theirs()
    print(json.dumps({"time": time.perf_counter() - began, "answer": hash(tuple(sorted(odds.values())))}))
