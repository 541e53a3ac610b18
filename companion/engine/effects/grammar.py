"""Reads an outcome's text. What it cannot read is kept as it is, and is never guessed at."""

import re
from collections import Counter
from contextlib import suppress
from functools import lru_cache

from msgspec.structs import replace

from companion.engine.effects.clauses import (
    ENDS_ON_SAVE,
    ENDS_WITH_TURN,
    Clause,
    Damage,
    DamageDice,
    Effect,
    Grant,
    Inflicted,
    Potency,
    Vocabulary,
)
from companion.engine.effects.scanning import NEVER, THEY_ARE, Phrase, UnclearError, phrases_of
from companion.words import MOST_NAME

MOST_DICE = 20
MOST_SIDES = 100

_BETWEEN_PARTS = re.compile(r";|,(?= or if )")
# The words that make a clause an alternative to the one before, as in "or if M < 4" and "they are instead dazed".
_ALTERNATIVE = re.compile(r"^or (?:if (?!the target has))?|\s*\binstead\b(?! of)", re.I)
_IGNORES_IMMUNITY = re.compile(r"(?:this|the) damage ignores (?:damage )?immunit(?:y|ies)", re.I)
_GRANT = r"(?:(?:(?P<you>you)(?P<others> and [\w ]+)?|(?:the|each) target|they) gains? )?(?P<amount>\d{1,4}) "
_MARKUP = re.compile(r"\*\*|[`\[\]]|(?<!\w)\*|\*(?!\w)")
# The word "damage", except in phrases that leave the move's own damage alone, such as "before taking damage".
_DAMAGE = re.compile(r"(?<!before taking )(?<!before the )(?<!\bno )\b(?:damage|dmg)\b(?! weakness \d)", re.I)
# What looks like an amount of damage even without that word, such as "2d6", "5 + M" or "3 fire".
_AMOUNT = r"(?:^|[,.]\s|\band\s)(?:\d*d\d|\d+\s*(?:$|[-+−,]|(?:{types})\b))"
# Words that make an effect a choice, or dependent on something.
_HEDGE = re.compile(r"\b(?:or|if|unless|instead|when|whenever|either|otherwise|choose|may|can(?![’']t))\b|<", re.I)
_SUBJECT = re.compile(rf"^(?:{THEY_ARE})\s+", re.I)
# Words that leave no doubt whom, and when, the rest of their clause is about.
_PLAIN = re.compile(
    r"(?:vertical )?\w+(?: \d+)?|can[’']t \w+|(?:the |each )?(?:target|creature) (?!.*\b(?:no|not)\b).*", re.I
)
# Joining words that start a new statement, which earlier words no longer qualify.
_FRESH_START = re.compile(r",?\s*(?:but|and the (?:target|creature))\b", re.I)
# Words about someone other than the target.
_OTHERS = re.compile(r"\b(?:each|one|an|another|other) (?:enemy|ally|target|creature)|\byou (?:are|have|take)\b", re.I)


@lru_cache(maxsize=4096)
def read_effect(text: str, vocabulary: Vocabulary) -> Effect:
    """Read an outcome's text, such as "5 + M damage; A < 2, slowed (save ends)".

    Semicolons separate its clauses. An amount at the very start is damage even without the word "damage".
    """
    reader = _Reader(vocabulary)
    without_markup = _MARKUP.sub("", text)
    for part in _BETWEEN_PARTS.split(without_markup):
        if words := part.strip().removesuffix("."):
            reader.read(words)
    return Effect(tuple(reader.clauses), reader.has_unread_damage, reader.ignores_immunity)


class _Reader:
    """Gathers the clauses of one outcome's text, which it is given one part at a time."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self.clauses: list[Clause] = []
        self.has_unread_damage = False
        self.ignores_immunity = False
        # How often each set of dice has appeared in the text so far, by (count, sides).
        self._times_seen: Counter[tuple[int, int]] = Counter()

    def read(self, text: str) -> None:
        """Add the clauses of the text between two semicolons."""
        if _IGNORES_IMMUNITY.fullmatch(text):
            self.ignores_immunity = True
            self.clauses.append(Clause((text,)))
        elif grant := self._grant(text):
            self.clauses.append(grant)
        elif _ALTERNATIVE.search(text) and self.clauses:
            self._read_alternative(text)
        else:
            try:
                self.clauses += self._clauses(phrases_of(text, self._vocabulary), text)
            except UnclearError:
                self._keep_unread(text)

    def _keep_unread(self, text: str) -> None:
        """Keep unclear text as a clause of plain words. If it seems to deal damage, the damage is unknown."""
        self.clauses.append(Clause((text,), has_unread_text=True))
        amount_pattern = _AMOUNT.format(types="|".join(self._vocabulary.damage_types) or NEVER)
        if _DAMAGE.search(text) or re.search(amount_pattern, text, re.I):
            self.has_unread_damage = True

    def _read_alternative(self, text: str) -> None:
        """Add a clause, such as "or if M < 4 restrained", that happens instead of the one before if its potency lands.

        The text must be one clause with a potency, and the earlier clause must have no potency or damage. Otherwise
        there is no telling which of the two happens, so both are marked ``has_unread_text`` and left to the GM.
        """
        earlier = self.clauses[-1]
        plain_text = _ALTERNATIVE.sub("", text).strip()
        alternatives = []
        with suppress(UnclearError):
            alternatives = self._clauses(phrases_of(plain_text, self._vocabulary), plain_text)
        is_clear = len(alternatives) == 1 and alternatives[0].potency and not alternatives[0].has_unread_text
        earlier_can_be_replaced = not earlier.potency and not earlier.damages
        if is_clear and earlier_can_be_replaced:
            [alternative] = alternatives
            self.clauses[-1] = replace(earlier, replaced_by=alternative.potency)
            self.clauses.append(alternative)
            return
        # Leave both to the GM. If the earlier clause has damage but no conditions, its damage is what may be replaced.
        if earlier.damages and not earlier.conditions:
            self.has_unread_damage = True
        self.clauses[-1] = replace(earlier, conditions=(), grant=None, has_unread_text=True)
        self._keep_unread(text)

    def _grant(self, text: str) -> Clause | None:
        """Return the clause for text about temporary health, or None if the text is to be read some other way.

        A grant, such as "the target gains 5 temporary Stamina", has its amount read. Other text about temporary
        health gives an unread clause, or None if it also speaks of damage.
        """
        health_name = self._vocabulary.temporary_health_name  # Such as "temporary Stamina".
        if not health_name or health_name.casefold() not in text.casefold():
            return None
        found = re.fullmatch(_GRANT + re.escape(health_name), text, re.I)
        if found is None:
            if _DAMAGE.search(text):
                return None  # Its damage may yet be read.
            return Clause((text,), has_unread_text=True)  # An unread clause is left for the GM to carry out.
        # In "you and each ally nearby gain", only the GM knows who those allies are.
        names_others = bool(found["others"])
        grant = Grant(int(found["amount"]), to_roller=bool(found["you"]))
        return Clause((text,), grant=grant, has_unread_text=names_others)

    def _clauses(self, phrases: list[Phrase], text: str) -> list[Clause]:
        """Group the phrases of ``text`` into clauses. A potency holds for all that follows it, so it starts a clause.

        Raises UnclearError if a hedge, such as "if" or "may", could apply to more than one of the clauses; or if
        earlier words could change what some damage or a condition means.
        """
        runs: list[list[Phrase]] = []  # The phrases of each clause.
        for phrase in phrases:
            if phrase.potency_score or not runs:
                runs.append([])
            runs[-1].append(phrase)
        hedged = any(_HEDGE.search(phrase.prose) for phrase in phrases)
        hedged_around_potency = hedged and len(runs) > 1
        if hedged_around_potency or _follows_doubtful_words(phrases, text):
            raise UnclearError
        clauses: list[Clause] = []
        for run in runs:
            is_first_of_outcome = not self.clauses and not clauses
            clauses.append(self._clause(run, is_first_of_outcome))
        return clauses

    def _clause(self, run: list[Phrase], is_first_of_outcome: bool) -> Clause:
        """Join a ``run`` of phrases that share a potency into one clause.

        If the clause ``is_first_of_outcome``, a bare amount at its start, such as "5", can count as damage.
        A hedge, such as "if" or "may", leaves the choice to the table. So a hedged clause gives no conditions, and
        one with damage is unclear.
        """
        potency = self._potency(run[0])
        pieces: list[str | Damage] = []
        conditions: list[Inflicted] = []
        for phrase in run:
            if pieces:
                pieces.append(phrase.joined_by)
            if phrase.terms:  # It is an amount of damage.
                is_very_first = is_first_of_outcome and not pieces and not potency
                pieces.append(self._damage(phrase, may_be_bare=is_very_first))
            elif _DAMAGE.search(phrase.prose):  # It speaks of damage, but no amount could be read.
                raise UnclearError
            else:
                pieces.append(phrase.condition + phrase.prose + phrase.ends)
                conditions = self._with_condition(conditions, phrase)
        hedged = any(_HEDGE.search(phrase.prose) for phrase in run)
        if hedged and any(phrase.terms for phrase in run):
            raise UnclearError
        if hedged and conditions:  # They are left out, and ``has_unread_text`` leaves them to the GM.
            return Clause(pieces=tuple(pieces), potency=potency, has_unread_text=True)
        return Clause(
            pieces=tuple(pieces),
            potency=potency,
            conditions=tuple(conditions),
            has_unread_text=self._leaves_something_out(run),
        )

    def _leaves_something_out(self, run: list[Phrase]) -> bool:
        """Return whether the words that were left as prose mention a condition or temporary health.

        "One target is grabbed" is an example. Prose is never applied, so the GM has to do that part by hand.
        """
        tracked_patterns = [*self._vocabulary.conditions, self._vocabulary.temporary_health_name or NEVER]
        for phrase in run:
            if phrase.prose and any(re.search(pattern, phrase.prose, re.I) for pattern in tracked_patterns):
                return True
        return False

    def _with_condition(self, earlier: list[Inflicted], phrase: Phrase) -> list[Inflicted]:
        """Return a clause's ``earlier`` conditions, followed by any condition that this phrase gives.

        Words that the game does not know count as a condition if they end on a save, as in "glowing (save ends)".
        An ending holds for the earlier conditions too: in "dazed and slowed (save ends)", both end on the save. The
        exceptions are those with an ending of their own, and those that the game calls lasting.
        """
        if not phrase.ends:  # The condition lasts until the table ends it.
            ends = ""
        elif ENDS_ON_SAVE in phrase.ends.casefold():
            ends = ENDS_ON_SAVE
        else:
            ends = ENDS_WITH_TURN
        conditions = []
        for condition in earlier:
            if condition.ends or condition.name in self._vocabulary.lasting_conditions:
                conditions.append(condition)
            else:
                conditions.append(Inflicted(condition.name, ends))
        if phrase.condition:
            # "Frightened of you" is the condition "frightened".
            name, *_ = re.split(" (?:of|by|until) ", phrase.condition.casefold())
            return [*conditions, Inflicted(name, ends)]
        name = _SUBJECT.sub("", phrase.prose.casefold(), count=1).strip()
        if ends == ENDS_ON_SAVE and self._can_name_condition(name):
            return [*conditions, Inflicted(name, ends)]
        return conditions

    def _can_name_condition(self, words: str) -> bool:
        """Return whether some prose, such as "glowing", can serve as the name of a condition.

        A sentence about someone else cannot. Nor can prose with a known condition in it, such as "no longer slowed",
        because the other words may change its meaning.
        """
        mentions_known_condition = any(re.search(condition, words) for condition in self._vocabulary.conditions)
        is_about_someone_else = _OTHERS.search(words)
        fits_as_name = 0 < len(words) <= MOST_NAME
        return fits_as_name and not mentions_known_condition and not is_about_someone_else

    def _potency(self, phrase: Phrase) -> Potency | None:
        """Return the potency that a phrase such as "M < WEAK" or "A < 2" gives, or None if it tests nothing."""
        if not phrase.potency_score:
            return None
        # The score is the last word before the "<", as in "if the target has M <".
        *_, score_word = phrase.potency_score.casefold().replace("<", " ").split()
        score = self._score(score_word)
        below = phrase.potency_below.casefold()
        if below.isalpha():  # A strength, such as "weak" or "avg".
            strength_by_spelling = dict(self._vocabulary.strengths)
            return Potency(score, strength_by_spelling.get(below, below))
        return Potency(score, int(below.replace("−", "-")))

    def _damage(self, phrase: Phrase, may_be_bare: bool) -> Damage:
        """Read a phrase as damage. Unless it ``may_be_bare``, a type or the word "damage" must follow its amount."""
        is_bare = not phrase.words_after_amount
        if is_bare and not may_be_bare:
            raise UnclearError
        scores = []
        for term in phrase.terms:
            if term.scores:
                multiplier = int(term.multiplier[:1] or 1)  # The digit of "2", "2x" or "2 ×"; or 1 if none.
                alternatives = tuple(self._score(word) for word in _names_in(term.scores))  # As in "M or A".
                scores.append((multiplier, alternatives))
        return Damage(
            text=" + ".join(term.text for term in phrase.terms) + phrase.words_after_amount,
            flat=sum(int(term.number) for term in phrase.terms if term.number),
            dice=tuple(self._damage_dice(term.dice) for term in phrase.terms if term.dice),
            score_terms=tuple(scores),
            damage_types=_names_in(phrase.words_after_amount),
        )

    def _damage_dice(self, dice: str) -> DamageDice:
        """Read dice such as "2d6" or "d6".

        In "1d6 fire damage; 1d6 cold damage", each 1d6 is its own throw. ``occurrence`` tells them apart: 0, then 1.
        """
        count_text, sides_text = dice.casefold().split("d")
        count = int(count_text or 1)
        sides = int(sides_text)
        if not (0 < count <= MOST_DICE and 1 < sides <= MOST_SIDES):
            raise UnclearError
        occurrence = self._times_seen[count, sides]
        self._times_seen[count, sides] += 1
        return DamageDice(count, sides, occurrence)

    def _score(self, word: str) -> str:
        """Return the full name of the score that a word or a letter stands for."""
        for name in self._vocabulary.scores:
            if name.startswith(word):
                return name
        raise UnclearError


def _names_in(text: str) -> tuple[str, ...]:
    """Return the names in a list of scores or types: "fire or cold damage" gives ("fire", "cold")."""
    return tuple(word for word in re.findall(r"\w+", text.casefold()) if word not in ("or", "damage", "dmg"))


def _follows_doubtful_words(phrases: list[Phrase], text: str) -> bool:
    """Return whether damage or a condition follows words that may change its meaning, as in "on a hit, prone"."""
    in_doubt = False
    for phrase in phrases:
        starts_new_statement = _FRESH_START.match(text, phrase.start)  # As with "but", or "and the target".
        if starts_new_statement:
            in_doubt = False
        is_damage_or_condition = not phrase.prose
        if is_damage_or_condition:
            if in_doubt:
                return True
        elif not _PLAIN.fullmatch(phrase.prose):  # Plain words, such as "push 2", leave no doubt.
            in_doubt = True
    return False
