"""The games written again in icepool, from the rules and with none of our code."""

from functools import cache

import icepool

DEPTH = {4: 15, 6: 12, 8: 10, 10: 9, 12: 9, 20: 7}


def chances(die):
    return {outcome: die.probability(outcome) for outcome in die.outcomes() if die.quantity(outcome)}


def compared(margin):
    return margin.map(lambda lead: "win" if lead > 0 else "lose" if lead < 0 else "tie")


def pool(sides, rolled, kept, exploding=False):
    die = icepool.d(sides).explode(depth=DEPTH[sides]) if exploding else icepool.d(sides)
    return die.highest(rolled, kept)


def runepunk_total(bonus):
    @cache
    def chaos(depth):
        return icepool.d(8).explode(depth=depth)

    def with_chaos(base):
        depth = 0
        while base + 8 * (depth + 1) < 50:
            depth += 1
        return base + chaos(depth)

    return (3 @ icepool.d(6) + bonus).map(with_chaos)


def runepunk_level(total):
    return sum(total >= threshold for threshold in (15, 20, 30, 50))


def runepunk(bonus):
    def name(total):
        return "critical_failure" if total <= 5 else "failure" if total < 15 else f"success_{runepunk_level(total)}"

    return runepunk_total(bonus).map(name)
