"""An amount that is typed as a number, a sum or dice: "8", "4+2" or "1d6+1"."""

import re

from companion.dice.die import Die
from companion.dice.faces import FaceSource, WantedFace
from companion.errors import InputError, quoted

MOST_AMOUNT = 9999
AMOUNT_HINT = "a number, a sum or dice, such as 8, 4+2 or 1d6+1"
_MOST_DICE = 20
_MOST_SIDES = 100
_MOST_TERMS = 20
_TERM = re.compile(r"(?P<sign>[+-])(?:(?P<count>[0-9]{0,2})d(?P<sides>[0-9]{1,3})|(?P<number>[0-9]{1,4}))")


def is_amount(text: str) -> bool:
    """Return whether a text is an amount that stays within the limit, whatever its dice show."""
    terms = _terms(text)
    highest = 0
    for term in terms:
        if term["sign"] == "-":  # What is taken off is ignored, which errs towards refusing.
            continue
        if term["number"]:
            highest += int(term["number"])
        else:
            highest += int(term["count"] or 1) * int(term["sides"])
    return bool(terms) and highest <= MOST_AMOUNT


def has_dice(text: str) -> bool:
    """Return whether an amount needs a throw, as "1d6+1" does and "4+2" does not."""
    return any(term["sides"] for term in _terms(text))


def thrown_amount(text: str, source: FaceSource, purpose: str) -> int:
    """Return what an amount comes to, which is never below 0. Its dice get their faces from ``source``.

    ``purpose`` names the dice when their faces are asked for, as "Fury" does in "a d3 for Fury".
    """
    terms = _terms(text)
    if not terms:
        raise InputError(f"{quoted(text)} is not an amount. Type {AMOUNT_HINT}.")
    total = 0
    for place, term in enumerate(terms):
        value = _thrown_term(term, place, source, purpose)
        if term["sign"] == "-":
            total -= value
        else:
            total += value
    if total > MOST_AMOUNT:
        raise InputError(f"An amount can be at most {MOST_AMOUNT:,}.")
    return max(0, total)


def _thrown_term(term: re.Match[str], place: int, source: FaceSource, purpose: str) -> int:
    """Return what one term of an amount, such as "3" or "2d6", comes to. ``place`` is its position in the amount."""
    if term["number"]:
        return int(term["number"])
    die = Die(int(term["sides"]))
    count = int(term["count"] or 1)
    total = 0
    for die_number in range(count):
        slot = f"/amount/{place}/{die_number}"
        total += source.draw(WantedFace(slot, die, description=f"a {die.name} for {purpose}"))
    return total


def _terms(text: str) -> list[re.Match[str]]:
    """Return the numbers and dice in an amount, each with its sign. The list is empty if the text is no amount."""
    plain_text = text.strip().casefold().replace("−", "-")
    # Only the spaces around a sign are dropped, so that "1 6" is refused and not read as 16.
    signed = re.sub(r"\s*([+-])\s*", r"\1", plain_text)
    if not signed.startswith("+"):  # Every term needs a sign. A leading minus becomes "+-", and so is refused below.
        signed = f"+{signed}"
    terms = list(_TERM.finditer(signed))
    terms_cover_the_text = "".join(term[0] for term in terms) == signed
    if not terms_cover_the_text or len(terms) > _MOST_TERMS:
        return []
    for term in terms:
        if not term["sides"]:  # A plain number.
            continue
        count = int(term["count"] or 1)
        sides = int(term["sides"])
        if not (1 <= count <= _MOST_DICE and 2 <= sides <= _MOST_SIDES):
            return []
    return terms
