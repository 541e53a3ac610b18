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
# A hero's text says "you". A monster's names it, as in "the gazer".
_THE_ROLLER = r"(?:you(?: and all allies)?|the (?!target|creature|nearest|same|other)[\w-]+(?: (?!and|but|until)\w+)?)"
_TYPE = r"(?!(?:less|fewer|more|extra|half|double|ongoing|and|or|no)\b)[^\W\d]{2,}"
# As in " damage", " fire damage" or " acid, cold or fire damage".
_TYPES = rf"\s*(?:{_TYPE}(?:(?:,\s*{_TYPE})*,?\s+or\s+{_TYPE})*\s+)?(?:damage|dmg)\b"


class UnclearError(Exception):
    """The words cannot be read, or may not mean what they seem to."""


class DamageTerm(Struct, frozen=True):
    """One term of an amount, as it was written: ``dice``, a ``number``, or ``scores`` and their multiplier."""

    dice: str = ""
    number: str = ""
    multiplier: str = ""  # Such as "2x".
    scores: str = ""

    @property
    def text(self) -> str:
        """The term as it was written, such as "2d6", "3" or "2x M". The fields that it does not use are empty."""
        return self.dice + self.number + self.multiplier + self.scores


class Phrase(Struct, kw_only=True):
    """An amount of damage, a condition or prose, with any potency before it. Each part is as it was written."""

    joined_by: str  # The words between it and the phrase before.
    start: int  # Where those words start.
    potency_score: str = ""  # A potency's first half, such as "M <".
    potency_below: str = ""  # A potency's second half, such as "2" or "weak".
    terms: tuple[DamageTerm, ...] = ()
    words_after_amount: str = ""  # What follows the terms, such as " fire damage".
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
        joining_words = scanner.need("join")
        phrases.append(scanner.phrase(joining_words, start))
    return phrases


@cache
def _patterns(vocabulary: Vocabulary) -> dict[str, str]:
    """Return the regular expression for each part of a phrase, by the name that the scanner asks for."""
    initials = [name[0] for name in vocabulary.scores]
    score = "|".join([*vocabulary.scores, *initials]) or NEVER
    strengths = "|".join(written for written, _ in vocabulary.strengths) or NEVER
    known_conditions = "|".join(vocabulary.conditions) or NEVER
    known_types = "|".join(vocabulary.damage_types) or NEVER
    # Any type with the word "damage" after it; or a type that the game knows, alone at the end of a phrase.
    known_type_alone = rf"\s+(?:{known_types})(?={_JOIN}|$)"
    types = rf"(?:{_TYPES}|{known_type_alone})"
    not_after_digit_and_space = r"(?<![\d]\s)"
    at_end_of_phrase = rf"(?={_ENDS}|{_JOIN}|$)"
    return {
        # A potency, such as "M < weak, ", is "potency_score", "potency_below" and "pause".
        "potency_score": rf"(?:if the target has\s+)?(?:{score})\s*<\s*",
        "potency_below": rf"(?:{strengths})\b|\d{{1,6}}|[-−]\d{{1,2}}",
        "pause": r"\s*[,.:]\s*|\s+",
        # The words that may lead up to an amount, as in "the target takes 3"; and to a condition, as in "is prone".
        "takes": r"(?:(?:the|each) (?:target|creature) takes|deals?)\s+(?=\d)",
        "subject": rf"(?:{THEY_ARE}|knocked)\s+",
        # A known condition that fills the rest of its phrase, such as "prone" or "frightened of you until dawn".
        "condition": rf"(?:{known_conditions})(?: (?:of|by) {_THE_ROLLER})?(?: until [^,.;(]+)?{at_end_of_phrase}",
        # The patterns from "dice" to "types" make an amount, such as "2d6 + 2x M or A + 3 fire damage".
        "dice": r"\d{0,3}d\d{1,3}\b",
        # The 2 in "2x M" or "2M", but not in "2 M".
        "multiplier": rf"\d\s*[x×*]?\s*(?=(?:{score})\b){not_after_digit_and_space}",
        # One score or a choice of them, as in "M or A". A score with "<" after it starts a potency instead.
        "scores": rf"(?:{score})\b(?:(?:\s*[,/]\s*(?:or\s+)?|\s+or\s+)(?:{score})\b(?!\s*<))*"
        rf"(?=\s*\+|{types}|{_JOIN}|$)",
        "number": r"\d{1,6}",
        "plus": r"\s*\+\s*",
        "types": types,
        "ends": _ENDS,
        "join": _JOIN,
        # Any other words, as far as the end of the phrase.
        "prose": rf"(?:(?!{_JOIN}|{_ENDS}).)+",
    }


class _Scanner:
    """Reads a text from left to right, by asking for the ``patterns`` by name."""

    def __init__(self, text: str, patterns: dict[str, str]) -> None:
        self._text = text
        self._patterns = patterns
        self.position = 0

    def phrase(self, joined_by: str, start: int) -> Phrase:
        """Read the phrase that comes next: any potency, then a condition, an amount of damage or else prose.

        ``joined_by`` is the words that have just been passed, such as ", and ". ``start`` is their index in the text.
        """
        phrase = Phrase(joined_by=joined_by, start=start, potency_score=self.take("potency_score"))
        if phrase.potency_score:
            phrase.potency_below = self.need("potency_below")
            self.take("pause")  # Skip the comma or space that follows the potency.
        if condition := self._condition():
            phrase.condition = condition
            phrase.ends = self.take("ends")
        elif terms := self._terms():
            phrase.terms = terms
            phrase.words_after_amount = self.take("types")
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
        self.position = start  # Step back over any words that only looked like a subject.
        return self.take("condition")

    def _terms(self) -> tuple[DamageTerm, ...]:
        """Read the parts of an amount of damage, such as "2d6 + 3 + M". Return none if no amount starts here."""
        self.take("takes")  # Skip any opening words, such as "the target takes".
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
        if multiplier := self.take("multiplier"):
            return DamageTerm(multiplier=multiplier, scores=self.need("scores"))
        if scores := self.take("scores"):
            return DamageTerm(scores=scores)
        if number := self.take("number"):
            return DamageTerm(number=number)
        return None
