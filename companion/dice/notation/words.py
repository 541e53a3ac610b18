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
_NUMBER_WORDS = dict(enumerate(["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], 1))
_BEYOND_ANY_FACE = 10**9  # A range that runs past this was written with no upper end, as in ">=5".
_LABEL_OR_SYMBOL = re.compile(r"\[[^\[\]]*\]| [-+*/] |max\(|min\(|\}k[hl]")


def in_words(term: Term) -> str:
    """Describe a term in words. For example, 2d6+1 is "two 6-sided dice plus 1"."""
    is_lone_pool = term in term.pools()  # Only a bare pool, such as 2d6, is one of its own pools.
    text = term.written(_pool_words(pool, bracketed=not is_lone_pool) for pool in term.pools())
    # Each symbol becomes words. A [label] is matched whole and put back as it is, so symbols inside it are left alone.
    words = _LABEL_OR_SYMBOL.sub(lambda found: _SYMBOLS.get(found[0], found[0]), text)
    has_division = " / " in _LABEL_OR_SYMBOL.findall(text)
    if has_division:
        return f"{words}, rounding down"
    return words


def _pool_words(pool: Pool, bracketed: bool) -> str:
    """Describe a pool in words. Its rules go in brackets if ``bracketed``, and otherwise after a colon."""
    kind = f"{pool.die.sides}-sided"
    if pool.die == FUDGE:
        kind = "Fudge"
    noun = "dice"
    if pool.count == 1:
        noun = "die"
    dice = f"{_NUMBER_WORDS.get(pool.count, pool.count)} {kind} {noun}"
    rules = ", ".join([*_throwing_rules(pool), *_scoring_rules(pool)])
    if not rules:
        return dice
    if bracketed:
        return f"{dice} ({rules})"
    return f"{dice}: {rules}"


def _throwing_rules(pool: Pool) -> list[str]:
    """Describe, in words, which dice are re-rolled and which explode."""
    rules = []
    if pool.reroll_on:
        how_often = "every time"
        if pool.reroll_once:
            how_often = "once"
        rules.append(f"re-roll {_faces(pool.reroll_on, pool.die)} {how_often}")
    if pool.explode_on:
        effect = "adds a die"
        if pool.compound:
            effect = "rolls again and adds on"
        if pool.explosion_limit == 1:
            effect += " once"
        rules.append(f"{_faces(pool.explode_on, pool.die)} {effect}")
    return rules


def _scoring_rules(pool: Pool) -> list[str]:
    """Describe, in words, which dice are kept and what they count for."""
    rules = []
    if pool.floor is not None:
        rules.append(f"a die counts as at least {pool.floor}")
    for place, keep in enumerate(pool.keeps):
        rule = f"{keep.verb} the {keep.named_end}"
        if place > 0:
            rule = f"then {rule}"
        if keep.count != 1:
            rule += f" {keep.count}"
        rules.append(rule)
    if pool.success_on is not None:
        rules.append(f"count each {_faces(pool.success_on, pool.die)}")
    if pool.failure_on:
        rules.append(f"take one off for each {_faces(pool.failure_on, pool.die)}")
    return rules


def _faces(faces: range, die: Die) -> str:
    """Describe a range of faces in words: "6", "5 or more" or "2 or less"."""
    low, high = faces.start, faces.stop - 1
    if low == high:
        return str(low)
    # A range of several faces came from a comparison, so it runs to one end of the die or the other.
    starts_above_lowest_face = low > die.lowest
    has_no_upper_end = high > _BEYOND_ANY_FACE
    if starts_above_lowest_face or has_no_upper_end:
        return f"{low} or more"
    return f"{high} or less"
