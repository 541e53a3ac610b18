"""Chances as people read them. 0% means impossible and 100% certain: neither is ever the result of rounding."""

import math
from decimal import Decimal
from fractions import Fraction


def percent(chance: Fraction, places: int = 2) -> str:
    ways, out_of = chance.numerator, chance.denominator
    if out_of == 1:
        return f"{ways * 100}%"
    if (out_of - ways) * 1000 < out_of:
        return ">99.9%"
    if ways * 100_000 < out_of:
        return f"1 in {_large(round(1 / chance))}"
    if (out_of - ways) * 100 < out_of:
        places = max(places, 1)
    if ways * 100 < out_of:
        places = 1 - math.floor(math.log10(ways * 100 / out_of))
    return f"{_digits(ways * 100, out_of, places)}%"


def points(change: Fraction) -> str:
    """Return a difference between two chances, in percentage points. It is empty only if there is none."""
    if change == 0:
        return ""
    sizes = (_digits(abs(change.numerator) * 100, change.denominator, places) for places in (1, 2))
    size = next((size for size in sizes if size != "0"), None)
    if size:
        return ("+" if change > 0 else "−") + size
    return "≈0"


def decimal(number: Fraction, places: int = 2) -> str:
    digits = _digits(abs(number.numerator), number.denominator, places)
    if number.numerator < 0 and digits != "0":
        return f"-{digits}"
    return digits


def _digits(numerator: int, denominator: int, places: int) -> str:
    """Round half up, and drop trailing zeros."""
    whole, part = divmod((2 * numerator * 10**places + denominator) // (2 * denominator), 10**places)
    return f"{whole}.{part:0{places}}".rstrip("0").rstrip(".")


def _large(number: int) -> str:
    if number < 10**6:
        return f"{number:,}"
    for size, name in ((10**6, "million"), (10**9, "billion"), (10**12, "trillion")):
        if number < size * 1000:
            return f"{decimal(Fraction(number, size), 1 if number < size * 10 else 0)} {name}"
    return f"{Decimal(number):.1e}".replace("e+", "e")
