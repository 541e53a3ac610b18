"""Says in words what a term means."""

import re

from companion.dice.die import FUDGE, Die
from companion.dice.pool import Pool, Term

_SYMBOLS = {" + ": " plus ", " - ": " minus ", " * ": " times ", " / ": " divided by "}
_SYMBOLS |= {
    "max(": "the highest of (",
    "min(": "the lowest of (",
    "}kh": "}: add the highest ",
    "}kl": "}: add the lowest ",
}
_SMALL = dict(enumerate(["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], 1))
_LABEL_OR_SYMBOL = re.compile(r"\[[^\[\]]*\]| [-+*/] |max\(|min\(|\}k[hl]")


def in_words(term: Term) -> str:
    several = term not in term.pools()
    text = term.written(_pool_words(pool, several) for pool in term.pools())
    rounding = ""
    if " / " in _LABEL_OR_SYMBOL.findall(text):
        rounding = ", rounding down"
    return _LABEL_OR_SYMBOL.sub(lambda found: _SYMBOLS.get(found[0], found[0]), text) + rounding


def _pool_words(pool: Pool, bracketed: bool) -> str:
    die, rules = pool.die, []
    if pool.reroll_on:
        rules.append(f"re-roll {_faces(pool.reroll_on, die)} {'once' if pool.reroll_once else 'every time'}")
    if pool.explode_on:
        effect = ("rolls again and adds on" if pool.compound else "adds a die") + " once" * (pool.stop_after == 1)
        rules.append(f"{_faces(pool.explode_on, die)} {effect}")
    if pool.floor is not None:
        rules.append(f"a die counts as at least {pool.floor}")
    for place, keep in enumerate(pool.keeps):
        end = "lowest"
        if keep.highest != keep.dropping:
            end = "highest"
        verb = "then " * bool(place) + ("drop" if keep.dropping else "keep")
        rules.append(f"{verb} the {end}{f' {keep.count}' * (keep.count != 1)}")
    if pool.success_on is not None:
        rules.append(f"count each {_faces(pool.success_on, die)}")
    if pool.failure_on:
        rules.append(f"take one off for each {_faces(pool.failure_on, die)}")
    if die == FUDGE:
        kind = "Fudge"
    else:
        kind = f"{die.sides}-sided"
    dice = f"{_SMALL.get(pool.count, pool.count)} {kind} {'die' if pool.count == 1 else 'dice'}"
    if not rules:
        return dice
    if bracketed:
        return f"{dice} ({', '.join(rules)})"
    return f"{dice}: {', '.join(rules)}"


def _faces(faces: range, die: Die) -> str:
    low, high = faces.start, faces.stop - 1
    if low == high:
        return str(low)
    if low > die.lowest or high > 10**9:
        return f"{low} or more"
    return f"{high} or less"
