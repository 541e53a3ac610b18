"""Reads an outcome's text. What it cannot read is kept as it is, and is never guessed at."""

import re
from collections import Counter
from functools import lru_cache

from companion.engine.effects.clauses import (
    SAVE,
    TURN,
    Clause,
    Damage,
    DamageDice,
    Effect,
    Inflicted,
    Potency,
    Vocabulary,
)
from companion.engine.effects.scanning import NEVER, THEY_ARE, Phrase, UnclearError, items_of
from companion.words import MOST_NAME

MOST_DICE, MOST_SIDES = 20, 100

_MARKUP = re.compile(r"\*\*|[`\[\]]|(?<!\w)\*|\*(?!\w)")
# These phrases speak of damage and change none of the move's.
_DAMAGE = re.compile(r"(?<!before taking )(?<!before the )(?<!\bno )\b(?:damage|dmg)\b(?! weakness \d)", re.I)
_AMOUNT = r"(?:^|[,.]\s|\band\s)(?:\d*d\d|\d+\s*(?:$|[-+−,]|(?:{types})\b))"
_HEDGE = re.compile(r"\b(?:or|if|unless|instead|when|whenever|either|otherwise|choose|may|can(?![’']t))\b|<", re.I)
_SUBJECT = re.compile(rf"^(?:{THEY_ARE})\s+", re.I)
# Words that leave no doubt whom, and when, the rest of their clause is about.
_PLAIN = re.compile(
    r"(?:vertical )?\w+(?: \d+)?|can[’']t \w+|(?:the |each )?(?:target|creature) (?!.*\b(?:no|not)\b).*", re.I
)
_FRESH_START = re.compile(r",?\s*(?:but|and the (?:target|creature))\b", re.I)
_OTHERS = re.compile(r"\b(?:each|one|an|another|other) (?:enemy|ally|target|creature)|\byou (?:are|have|take)\b", re.I)


@lru_cache(maxsize=4096)
def read_effect(text: str, vocabulary: Vocabulary) -> Effect:
    """Clause are parted by semicolons. A bare amount is damage, if the text starts with it."""
    reader = _Reader(vocabulary)
    for part in _MARKUP.sub("", text).split(";"):
        if part := part.strip().removesuffix("."):
            reader.read(part)
    return Effect(tuple(reader.clauses), reader.unreadable)


class _Reader:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self.clauses: list[Clause] = []
        self.unreadable = False
        self._dice: Counter[tuple[int, int]] = Counter()

    def read(self, text: str) -> None:
        try:
            self.clauses += self._clauses(items_of(text, self._vocabulary), text)
        except UnclearError:
            self.clauses.append(Clause((text,)))
            amount = _AMOUNT.format(types="|".join(self._vocabulary.types) or NEVER)
            self.unreadable |= bool(_DAMAGE.search(text) or re.search(amount, text, re.I))

    def _clauses(self, items: list[Phrase], text: str) -> list[Clause]:
        """Return a potency holds for all that follows it, so it starts a clause."""
        runs: list[list[Phrase]] = []
        for item in items:
            if item.tested or not runs:
                runs.append([])
            runs[-1].append(item)
        if (len(runs) > 1 and any(_HEDGE.search(phrase.prose) for phrase in items)) or _is_qualified(items, text):
            raise UnclearError
        return [self._clause(run, first=not (self.clauses or place)) for place, run in enumerate(runs)]

    def _clause(self, run: list[Phrase], first: bool) -> Clause:
        potency = self._potency(run[0])
        pieces: list[str | Damage] = []
        conditions: list[Inflicted] = []
        for item in run:
            if pieces:
                pieces.append(item.joined_by)
            if item.terms:
                pieces.append(self._damage(item, may_be_bare=first and not (pieces or potency)))
            elif _DAMAGE.search(item.prose):
                raise UnclearError
            else:
                pieces.append(item.condition + item.prose + item.ends)
                conditions = self._with_condition(conditions, item)
        hedged = any(_HEDGE.search(item.prose) for item in run)
        if hedged and any(item.terms for item in run):
            raise UnclearError
        return Clause(tuple(pieces), potency, () if hedged else tuple(conditions))

    def _with_condition(self, earlier: list[Inflicted], item: Phrase) -> list[Inflicted]:
        """Any words that end on a save are a condition too. An ending holds for the conditions before it as well."""
        if not item.ends:
            ends = ""
        elif SAVE in item.ends.casefold():
            ends = SAVE
        else:
            ends = TURN
        lasting = self._vocabulary.lasting
        conditions = [
            condition if condition.ends or condition.name in lasting else Inflicted(condition.name, ends)
            for condition in earlier
        ]
        if item.condition:
            return [*conditions, Inflicted(re.split(" (?:of|by|until) ", item.condition.casefold())[0], ends)]
        name = _SUBJECT.sub("", item.prose.casefold(), count=1).strip()
        if ends == SAVE and self._is_a_name(name):
            return [*conditions, Inflicted(name, ends)]
        return conditions

    def _is_a_name(self, words: str) -> bool:
        """Not a sentence about someone else, nor a known condition in words that change its meaning."""
        known = any(re.search(condition, words) for condition in self._vocabulary.conditions)
        return 0 < len(words) <= MOST_NAME and not (known or _OTHERS.search(words))

    def _potency(self, item: Phrase) -> Potency | None:
        if not item.tested:
            return None
        score, below = self._score(item.tested.casefold().replace("<", " ").split()[-1]), item.below.casefold()
        if below.isalpha():
            return Potency(score, dict(self._vocabulary.strengths).get(below, below))
        return Potency(score, int(below.replace("−", "-")))

    def _damage(self, item: Phrase, may_be_bare: bool) -> Damage:
        if not (item.types or may_be_bare):
            raise UnclearError
        return Damage(
            text=" + ".join(term.text for term in item.terms) + item.types,
            flat=sum(int(term.number) for term in item.terms if term.number),
            dice=tuple(self._thrown(term.dice) for term in item.terms if term.dice),
            scores=tuple(
                (int(term.times[:1] or 1), tuple(map(self._score, _words(term.scores))))
                for term in item.terms
                if term.scores
            ),
            types=_words(item.types),
        )

    def _thrown(self, dice: str) -> DamageDice:
        count, sides = (int(each or 1) for each in dice.casefold().split("d"))
        if not (0 < count <= MOST_DICE and 1 < sides <= MOST_SIDES):
            raise UnclearError
        self._dice[count, sides] += 1
        return DamageDice(count, sides, self._dice[count, sides] - 1)

    def _score(self, word: str) -> str:
        for name in self._vocabulary.scores:
            if name.startswith(word):
                return name
        raise UnclearError


def _words(text: str) -> tuple[str, ...]:
    """Return the names in a list of scores or of types of damage."""
    return tuple(word for word in re.findall(r"\w+", text.casefold()) if word not in ("or", "damage", "dmg"))


def _is_qualified(items: list[Phrase], text: str) -> bool:
    """Return whether damage or a condition follows words that may change its meaning, as in "on a hit, prone"."""
    doubt = False
    for item in items:
        doubt &= not _FRESH_START.match(text, item.start)
        if item.prose:
            doubt |= not _PLAIN.fullmatch(item.prose)
        elif doubt:
            return True
    return False
