"""Chances as people read them. 0% means impossible and 100% certain: neither is ever the result of rounding."""

import math
from decimal import Decimal
from fractions import Fraction

_NEAR_CERTAIN = Fraction(999, 1000)
_RARE = Fraction(1, 100_000)


def percent(chance: Fraction, places: int = 2) -> str:
    if chance in (0, 1):
        return f"{chance * 100}%"
    if chance > _NEAR_CERTAIN:
        return ">99.9%"
    if chance < _RARE:
        return f"1 in {_large(round(1 / chance))}"
    if chance > Fraction(99, 100):
        places = max(places, 1)
    if chance < Fraction(1, 100):
        places = 1 - math.floor(math.log10(chance * 100))
    return f"{decimal(chance * 100, places)}%"


def exact_percent(chance: Fraction) -> str:
    """Every digit, where there are no more than six places."""
    return f"{decimal(chance * 100, 6)}%" if (chance * 10**8).denominator == 1 else percent(chance)


def points(change: Fraction) -> str:
    """A difference between two chances, in percentage points; empty if there is none."""
    if change == 0:
        return ""
    size = decimal(abs(change) * 100, 1)
    return ("+" if change > 0 else "−") + ("<0.1" if size == "0" else size)


def decimal(number: Fraction, places: int = 2) -> str:
    """Rounds half away from zero, and drops trailing zeros."""
    digits = math.floor(abs(number) * 10**places + Fraction(1, 2))
    whole, part = divmod(digits, 10**places)
    sign = "-" if number < 0 and digits else ""
    return f"{sign}{whole}.{part:0{places}}".rstrip("0").rstrip(".")


def _large(number: int) -> str:
    if number < 10**6:
        return f"{number:,}"
    for size, name in ((10**6, "million"), (10**9, "billion"), (10**12, "trillion")):
        if number < size * 1000:
            return f"{decimal(Fraction(number, size), 1 if number < size * 10 else 0)} {name}"
    return f"{Decimal(number):.1e}".replace("e+", "e")
