"""Cuts one part of an outcome's text into phrases: each an amount of damage, a condition or prose.

Phrases never nest, so regular expressions are enough. A parser generator would double the time that a full table adds
to starting.
"""

import re
from functools import cache

from msgspec import Struct

from companion.engine.effects.clauses import Vocabulary

THEY_ARE = r"(?:the |each )?(?:target|creature) (?:is|has)|they are|is"
NEVER = r"[^\s\S]"  # Matches nothing. It stands in for an empty list of alternatives.
_ENDS = r"\s*\((?:save ends|eot|end of turn)\)|,\s*save ends$"
# What joins two phrases: a comma, a full stop, "and" or "but". The mark in "1,000" or "1.5" joins nothing.
_JOIN = r"(?:(?:[,.](?!\d)|,(?<!\d,))\s*(?:(?:and|but)\s+)?|\s+(?:and|but)\s+)"
_TYPE = r"(?!(?:less|fewer|more|extra|half|double|ongoing|and|or|no)\b)[^\W\d]{2,}"
# As in " damage", " fire damage" or " acid, cold or fire damage".
_TYPES = rf"\s*(?:{_TYPE}(?:(?:,\s*{_TYPE})*,?\s+or\s+{_TYPE})*\s+)?(?:damage|dmg)\b"


class UnclearError(Exception):
    """The words cannot be read, or may not mean what they seem to."""


class DamageTerm(Struct, frozen=True):
    """One term of an amount, as it was written: ``dice``, a ``number``, or ``scores`` and their multiplier."""

    dice: str = ""
    number: str = ""
    times: str = ""
    scores: str = ""

    @property
    def text(self) -> str:
        return self.dice + self.number + self.times + self.scores


class Phrase(Struct, kw_only=True):
    """An amount of damage, a condition or prose, with any potency before it. Each part is as it was written."""

    joined_by: str  # The words between it and the phrase before.
    start: int  # Where those words start.
    tested: str = ""  # A potency's first half, such as "M <".
    below: str = ""  # A potency's second half, such as "2" or "weak".
    terms: tuple[DamageTerm, ...] = ()
    types: str = ""  # What follows the terms, such as " fire damage".
    condition: str = ""
    prose: str = ""
    ends: str = ""  # When the condition or the prose ends, such as " (save ends)".


def phrases_of(text: str, vocabulary: Vocabulary) -> list[Phrase]:
    """Cut a text into phrases: "3 fire damage, push 1 and prone" is an amount of damage, prose and a condition.

    Raises UnclearError if the text is anything but phrases with joining words between them.
    """
    scanner = _Scanner(text, _patterns(vocabulary))
    phrases = [scanner.phrase(joined_by="", start=0)]
    while scanner.position < len(text):
        start = scanner.position
        phrases.append(scanner.phrase(joined_by=scanner.need("join"), start=start))
    return phrases


@cache
def _patterns(vocabulary: Vocabulary) -> dict[str, str]:
    """Return the regular expression for each part of a phrase, by the name that the scanner asks for."""
    score = "|".join([*vocabulary.scores, *(name[0] for name in vocabulary.scores)]) or NEVER
    strengths = "|".join(written for written, _ in vocabulary.strengths) or NEVER
    known = "|".join(vocabulary.conditions) or NEVER
    types = rf"(?:{_TYPES}|\s+(?:{'|'.join(vocabulary.types) or NEVER})(?={_JOIN}|$))"
    return {
        # A potency, such as "M < weak, ", is "tested", "below" and "pause".
        "tested": rf"(?:if the target has\s+)?(?:{score})\s*<\s*",
        "below": rf"(?:{strengths})\b|\d{{1,6}}|[-−]\d{{1,2}}",
        "pause": r"\s*[,.:]\s*|\s+",
        "takes": r"(?:(?:the|each) (?:target|creature) takes|deals?)\s+(?=\d)",
        "subject": rf"(?:{THEY_ARE}|knocked)\s+",
        "condition": rf"(?:{known})(?: (?:of|by) you(?: and all allies)?)?(?: until [^,.;(]+)?(?={_ENDS}|{_JOIN}|$)",
        # An amount, such as "2d6 + 2x M or A + 3 fire damage", is made of these, up to "types".
        "dice": r"\d{0,3}d\d{1,3}\b",
        "times": rf"\d\s*[x×*]?\s*(?=(?:{score})\b)(?<![\d]\s)",
        "scores": rf"(?:{score})\b(?:(?:\s*[,/]\s*(?:or\s+)?|\s+or\s+)(?:{score})\b(?!\s*<))*"
        rf"(?=\s*\+|{types}|{_JOIN}|$)",
        "number": r"\d{1,6}",
        "plus": r"\s*\+\s*",
        "types": types,
        "ends": _ENDS,
        "join": _JOIN,
        "prose": rf"(?:(?!{_JOIN}|{_ENDS}).)+",
    }


class _Scanner:
    def __init__(self, text: str, patterns: dict[str, str]) -> None:
        self._text = text
        self._patterns = patterns
        self.position = 0

    def phrase(self, joined_by: str, start: int) -> Phrase:
        """Read the phrase that comes next."""
        phrase = Phrase(joined_by=joined_by, start=start, tested=self.take("tested"))
        if phrase.tested:
            phrase.below = self.need("below")
            self.take("pause")
        if condition := self._condition():
            phrase.condition = condition
            phrase.ends = self.take("ends")
        elif terms := self._terms():
            phrase.terms = terms
            phrase.types = self.take("types")
        else:
            phrase.prose = self.need("prose")
            phrase.ends = self.take("ends")
        return phrase

    def take(self, name: str) -> str:
        """Move past the named pattern, and return the text that it matched; or "" if it does not come next."""
        found = re.compile(self._patterns[name], re.IGNORECASE).match(self._text, self.position)
        if found is None:
            return ""
        self.position = found.end()
        return found[0]

    def need(self, name: str) -> str:
        """Move past the named pattern, and return its text. Raises UnclearError if it does not come next."""
        if text := self.take(name):
            return text
        raise UnclearError

    def _condition(self) -> str:
        """Read a condition, such as "prone" or "the target is prone". Return it without its subject, or "" if none."""
        start = self.position
        if self.take("subject") and (condition := self.take("condition")):
            return condition
        self.position = start
        return self.take("condition")

    def _terms(self) -> tuple[DamageTerm, ...]:
        """Read the parts of an amount of damage, such as "2d6 + 3 + M". Return none if no amount starts here."""
        self.take("takes")
        first = self._term()
        if first is None:
            return ()
        terms = [first]
        while self.take("plus"):
            if (term := self._term()) is None:
                raise UnclearError
            terms.append(term)
        return tuple(terms)

    def _term(self) -> DamageTerm | None:
        """Read one part of an amount: dice, a score or a multiple of one, or a number."""
        if dice := self.take("dice"):
            return DamageTerm(dice=dice)
        if times := self.take("times"):
            return DamageTerm(times=times, scores=self.need("scores"))
        if scores := self.take("scores"):
            return DamageTerm(scores=scores)
        if number := self.take("number"):
            return DamageTerm(number=number)
        return None
