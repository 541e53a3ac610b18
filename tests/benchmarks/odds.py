"""Times one cold computation of exact odds, by us or by icepool, from the question to the fractions."""

import json
import sys
import time

import icepool

import companion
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

if __name__ == "__main__":
    (system, setup), theirs = CASES[sys.argv[2]]
    # Each side first answers an unrelated question, so that loading code is not counted for either.
    companion.odds("2d3kh1+1")
    oracle.chances(icepool.d(3).highest(2, 1) + 1)
    began = time.perf_counter()
    odds = companion.odds(system, **setup) if sys.argv[1] == "ours" else oracle.chances(theirs())
    print(json.dumps({"time": time.perf_counter() - began, "answer": hash(tuple(sorted(odds.values())))}))
