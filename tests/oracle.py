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


def shadowrun(pool, limit, threshold):
    def name(hits, ones):
        return (
            "critical_glitch"
            if not hits and ones * 2 > pool
            else "success"
            if min(hits, limit) >= threshold
            else "failure"
        )

    return (pool @ icepool.d6.map(lambda face: icepool.Vector([int(face >= 5), int(face == 1)]))).map(name, star=True)


def vampire(pool, hunger, difficulty):
    def counts(dice, hungry):
        def read(face):
            return icepool.Vector(map(int, [face >= 6, face == 10, hungry and face == 10, hungry and face == 1]))

        return dice @ icepool.d10.map(read)

    def name(successes, tens, hungry_tens, hungry_ones):
        if successes + tens // 2 * 2 < difficulty:
            return "bestial_failure" if hungry_ones else "failure"
        return "success" if tens < 2 else "messy_critical" if hungry_tens else "critical"

    return (counts(pool - hunger, False) + counts(hunger, True)).map(name, star=True)


GENESYS = {
    "boost": "- - s sa aa a",
    "setback": "- - f f t t",
    "ability": "- s s ss a a sa aa",
    "difficulty": "- f ff t t t tt ft",
    "proficiency": "- s s ss ss a sa sa sa aa aa T",
    "challenge": "- f f ff ff t t ft ft tt tt D",
}


def genesys_net(good, bad, **counts):
    def die(kind):
        return icepool.Die([sum((each in good) - (each in bad) for each in face) for face in GENESYS[kind].split()])

    return sum(count @ die(kind) for kind, count in counts.items())


def genesys(**counts):
    return genesys_net("sT", "fD", **counts).map(lambda net: "success" if net > 0 else "failure")


def savage_worlds(die, bonus, target):
    def name(best):
        if best == 1:
            return "critical_failure"
        return "raise" if best + bonus >= target + 4 else "success" if best + bonus >= target else "failure"

    return icepool.highest(*(icepool.d(sides).explode(depth=DEPTH[sides]) for sides in (die, 6))).map(name)
