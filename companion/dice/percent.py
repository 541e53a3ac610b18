"""Chances as people read them. 0% means impossible and 100% certain: neither is ever the result of rounding."""

import math
from decimal import Decimal
from fractions import Fraction


def percent(chance: Fraction, places: int = 2) -> str:
    """Return a chance as a percentage, rounded to at most ``places`` decimals unless it is near 0% or 100%.

    Near those it gets the decimals that it needs, as in "0.034%", or else becomes "1 in 2 million" or ">99.9%".
    """
    ways = chance.numerator
    out_of = chance.denominator
    # Whole numbers are compared, because that is much quicker than comparing fractions.
    ways_to_miss = out_of - ways
    if out_of == 1:  # Impossible or certain.
        return f"{ways * 100}%"
    if ways_to_miss * 1000 < out_of:  # Less than 0.1% short of certain.
        return ">99.9%"
    if ways * 100_000 < out_of:  # Below 0.001%.
        return f"1 in {_large_number(round(1 / chance))}"
    if ways_to_miss * 100 < out_of:  # Above 99%, which must not round to 100%.
        places = max(places, 1)
    if ways * 100 < out_of:  # Below 1%, which gets two significant digits.
        place_of_first_digit = -math.floor(math.log10(ways * 100 / out_of))  # For 0.034%, that is 2.
        places = place_of_first_digit + 1
    return f"{_digits(ways * 100, out_of, places)}%"


def percentage_points_text(change: Fraction) -> str:
    """Return a difference between two chances in percentage points, such as "+12.5". No difference at all gives ""."""
    if change == 0:
        return ""
    sign = "+"
    if change < 0:
        sign = "−"
    for places in (1, 2):  # A second decimal place is used only if one would round to 0.
        size = _digits(abs(change.numerator) * 100, change.denominator, places)
        if size != "0":
            return sign + size
    return "≈0"


def decimal_text(number: Fraction, places: int = 2) -> str:
    """Return a number rounded to at most ``places`` decimals. One that rounds to zero gets no minus sign."""
    digits = _digits(abs(number.numerator), number.denominator, places)
    if number.numerator < 0 and digits != "0":
        return f"-{digits}"
    return digits


def _digits(numerator: int, denominator: int, places: int) -> str:
    """Return a fraction in decimals, rounded half up and with no trailing zeros."""
    scale = 10**places
    # This is floor(fraction * scale + 1/2), in whole numbers.
    rounded = (2 * numerator * scale + denominator) // (2 * denominator)
    whole, decimals = divmod(rounded, scale)
    with_every_place = f"{whole}.{decimals:0{places}}"
    return with_every_place.rstrip("0").rstrip(".")


def _large_number(number: int) -> str:
    """Return a number in few words, such as "12,345", "1.2 million" or "3.4e15"."""
    if number < 10**6:
        return f"{number:,}"
    for size, name in ((10**6, "million"), (10**9, "billion"), (10**12, "trillion")):
        if number < size * 10:
            return f"{decimal_text(Fraction(number, size), places=1)} {name}"
        if number < size * 1000:
            return f"{decimal_text(Fraction(number, size), places=0)} {name}"
    return f"{Decimal(number):.1e}".replace("e+", "e")
