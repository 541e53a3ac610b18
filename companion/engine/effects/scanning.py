"""Cuts one part of an outcome's text into items: each an amount of damage, a condition or prose.

Items never nest, so patterns do. A parser generator would double the time that a full table adds to starting.
"""

import re
from functools import cache

from msgspec import Struct

from companion.engine.effects.clauses import Vocabulary

THEY_ARE = r"(?:the |each )?(?:target|creature) (?:is|has)|they are|is"
NEVER = r"[^\s\S]"
_ENDS = r"\s*\((?:save ends|eot|end of turn)\)|,\s*save ends$"
_JOIN = r"(?:(?:[,.](?!\d)|,(?<!\d,))\s*(?:(?:and|but)\s+)?|\s+(?:and|but)\s+)"
_TYPE = r"(?!(?:less|fewer|more|extra|half|double|ongoing|and|or|no)\b)[^\W\d]{2,}"
_TYPES = rf"\s*(?:{_TYPE}(?:(?:,\s*{_TYPE})*,?\s+or\s+{_TYPE})*\s+)?(?:damage|dmg)\b"


class UnclearError(Exception):
    """The words cannot be read, or may not mean what they seem to."""


class DamageTerm(Struct, frozen=True):
    """One of ``dice``, a ``number``, or ``scores`` with what they are multiplied by, each as it was written."""

    dice: str = ""
    number: str = ""
    times: str = ""
    scores: str = ""

    @property
    def text(self) -> str:
        return self.dice + self.number + self.times + self.scores


class Phrase(Struct, kw_only=True):
    """``joined_by`` stands before it, and ``start`` is where that does. A potency has ``tested`` and ``below``.

    Then it has ``terms`` of damage and their ``types``; or else a ``condition`` or ``prose``, and when that ``ends``.
    """

    joined_by: str
    start: int
    tested: str = ""
    below: str = ""
    terms: tuple[DamageTerm, ...] = ()
    types: str = ""
    condition: str = ""
    prose: str = ""
    ends: str = ""


def items_of(text: str, vocabulary: Vocabulary) -> list[Phrase]:
    """Raises UnclearError if the text is anything more than items with joining words between them."""
    scanner = _Scanner(text, _patterns(vocabulary))
    items = [scanner.item(Phrase(joined_by="", start=0))]
    while (start := scanner.position) < len(text):
        items.append(scanner.item(Phrase(joined_by=scanner.need("join"), start=start)))
    return items


@cache
def _patterns(vocabulary: Vocabulary) -> dict[str, str]:
    score = "|".join([*vocabulary.scores, *(name[0] for name in vocabulary.scores)]) or NEVER
    strengths = "|".join(written for written, _ in vocabulary.strengths) or NEVER
    known = "|".join(vocabulary.conditions) or NEVER
    types = rf"(?:{_TYPES}|\s+(?:{'|'.join(vocabulary.types) or NEVER})(?={_JOIN}|$))"
    return {
        "tested": rf"(?:if the target has\s+)?(?:{score})\s*<\s*",
        "below": rf"(?:{strengths})\b|\d{{1,6}}|[-−]\d{{1,2}}",
        "pause": r"\s*[,.:]\s*|\s+",
        "takes": r"(?:(?:the|each) (?:target|creature) takes|deals?)\s+(?=\d)",
        "subject": rf"(?:{THEY_ARE}|knocked)\s+",
        "condition": rf"(?:{known})(?: (?:of|by) you(?: and all allies)?)?(?: until [^,.;(]+)?(?={_ENDS}|{_JOIN}|$)",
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
        self._text, self._patterns = text, patterns
        self.position = 0

    def item(self, item: Phrase) -> Phrase:
        """Fill it in from the text that comes next."""
        if tested := self.take("tested"):
            item.tested, item.below = tested, self.need("below")
            self.take("pause")
        item.condition = self._condition()
        if not item.condition:
            item.terms = self._terms()
        if item.terms:
            item.types = self.take("types")
        else:
            if item.condition:
                item.prose = ""
            else:
                item.prose = self.need("prose")
            item.ends = self.take("ends")
        return item

    def take(self, name: str) -> str:
        """Move past that pattern, and return its text; empty if it does not come next."""
        found = re.compile(self._patterns[name], re.IGNORECASE).match(self._text, self.position)
        if found:
            self.position = found.end()
        else:
            self.position = self.position
        if found:
            return found[0]
        return ""

    def need(self, name: str) -> str:
        if text := self.take(name):
            return text
        raise UnclearError

    def _condition(self) -> str:
        start = self.position
        if self.take("subject") and (condition := self.take("condition")):
            return condition
        self.position = start
        return self.take("condition")

    def _terms(self) -> tuple[DamageTerm, ...]:
        self.take("takes")
        if first := self._term():
            terms = [first]
        else:
            terms = []
        while terms and self.take("plus"):
            if (term := self._term()) is None:
                raise UnclearError
            terms.append(term)
        return tuple(terms)

    def _term(self) -> DamageTerm | None:
        if dice := self.take("dice"):
            return DamageTerm(dice=dice)
        if times := self.take("times"):
            return DamageTerm(times=times, scores=self.need("scores"))
        if scores := self.take("scores"):
            return DamageTerm(scores=scores)
        if number := self.take("number"):
            return DamageTerm(number=number)
        return None
