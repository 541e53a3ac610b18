"""Writes a pool back out in notation."""

from companion.dice.die import Die
from companion.dice.notation.text import LARGEST_VALUE
from companion.dice.pool import Keep, Pool


def spell_pool(pool: Pool) -> str:
    """Return the pool in notation, with its rules in the order in which they apply."""
    die = pool.die
    text = f"{pool.count}{die.name}"
    if pool.reroll_on and pool.reroll_once:
        text += f"ro{spell_condition(pool.reroll_on, die)}"
    elif pool.reroll_on:
        text += f"rr{spell_condition(pool.reroll_on, die)}"
    if pool.explode_on:
        text += _spell_explosion(pool)
    if pool.floor is not None:
        text += f"min{pool.floor}"
    for keep in pool.keeps:
        text += spell_keep(keep)
    if pool.success_on is not None:
        text += f"cs{spell_condition(pool.success_on, die)}"
    if pool.failure_on:
        text += f"cf{spell_condition(pool.failure_on, die)}"
    return text


def spell_keep(keep: Keep) -> str:
    """Return a rule that keeps or drops dice by its initials: "keep highest 3" is kh3."""
    return f"{keep.verb[0]}{keep.named_end[0]}{keep.count}"


def _spell_explosion(pool: Pool) -> str:
    """Return how a pool's explosions are written: ``!``, with another if they compound and ``o`` for only once."""
    text = "!"
    if pool.compound:
        text = "!!"
    explodes_only_once = bool(pool.explosion_limit)  # Notation can set no other limit.
    if explodes_only_once:
        text += "o"
    if pool.explode_on != pool.die.highest_face_range:
        text += spell_condition(pool.explode_on, pool.die)
    return text


def spell_condition(faces: range, die: Die) -> str:
    """Return a range of a die's faces in notation: on a d6, "6" for one face, "<=2" for 1 to 2, ">=5" for 5 to 6."""
    low, high = faces.start, faces.stop - 1
    if low == high:
        if low >= 0:
            return str(low)
        return f"={low}"  # Without the "=", a Fudge die's -1 would be read as a subtraction.
    has_upper_end = high < LARGEST_VALUE  # A condition such as ">=1" is stored as running up to LARGEST_VALUE.
    if low <= die.lowest and has_upper_end:
        return f"<={high}"
    return f">={low}"
