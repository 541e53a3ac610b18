"""An outcome's text once it has been read: its damage, its potencies and its conditions."""

from collections.abc import Mapping
from fractions import Fraction

from msgspec import Struct

from companion.dice.distribution import Distribution
from companion.words import listed

Numbers = Mapping[str, int]  # The roller's scores, and the strengths of their potencies, by name.
SAVE, TURN = "save", "turn"


class Vocabulary(Struct, frozen=True):
    """A game's words. A text names one of the ``scores`` in full or by its first letter.

    ``conditions`` are patterns. Those that are ``lasting`` do not end with the others in their clause.
    After an amount, one of the ``types`` of damage needs no word "damage". ``strengths`` pairs each way to write the
    strength of a potency with that strength's name.
    """

    scores: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()
    lasting: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    strengths: tuple[tuple[str, str], ...] = ()


class DamageDice(Struct, frozen=True, order=True):
    """Like dice in different outcomes are the same throw. ``repeat`` tells apart like ones in one outcome."""

    count: int
    sides: int
    repeat: int = 0


Faces = Mapping[DamageDice, int]  # The sum that each came to.


class Damage(Struct, frozen=True):
    """Each of ``scores`` is a multiplier, and the scores whose best it multiplies. ``types`` are alternatives."""

    text: str
    flat: int
    dice: tuple[DamageDice, ...]
    scores: tuple[tuple[int, tuple[str, ...]], ...]
    types: tuple[str, ...]

    def fixed(self, numbers: Numbers) -> int | None:
        """Return all of it but the dice; None if it names a score that is not among the ``numbers``."""
        if any(name not in numbers for _, names in self.scores for name in names):
            return None
        return self.flat + sum(times * max(numbers[name] for name in names) for times, names in self.scores)

    def rolled(self, numbers: Numbers, faces: Faces) -> int | None:
        fixed = self.fixed(numbers)
        if fixed is None:
            return None
        return max(0, fixed + sum(faces[dice] for dice in self.dice))

    def words(self, numbers: Numbers, faces: Faces | None) -> str:
        """Such as "8 fire damage"; or before its dice are thrown, "2d6 + 4 damage"."""
        fixed = self.fixed(numbers)
        if fixed is None:
            return self.text
        if faces or not self.dice:
            amount = str(self.rolled(numbers, faces or {}))
        else:
            amount = self._formula(fixed)
        return " ".join(filter(None, [amount, listed(self.types, "or"), "damage"]))

    def _formula(self, fixed: int) -> str:
        dice = " + ".join(f"{each.count}d{each.sides}" for each in self.dice)
        if fixed:
            return f"{dice} {'+' if fixed > 0 else '-'} {abs(fixed)}"
        return dice


class Potency(Struct, frozen=True):
    """It lands on a target whose ``score`` is below a number, or below one of the roller's strengths."""

    score: str
    below: int | str

    def threshold(self, numbers: Numbers) -> int | None:
        if isinstance(self.below, int):
            return self.below
        return numbers.get(self.below)

    def words(self, numbers: Numbers) -> str:
        threshold = self.threshold(numbers)
        return f"{self.score[0].upper()} < {self.below if threshold is None else threshold}"


class Inflicted(Struct, frozen=True):
    """A condition. It ``ends`` on a SAVE, at the end of a TURN, or when the table says so."""

    name: str
    ends: str = ""


class Clause(Struct, frozen=True):
    """``pieces`` are its text in order, without the potency. Joining words are pieces of their own."""

    pieces: tuple[str | Damage, ...]
    potency: Potency | None = None
    conditions: tuple[Inflicted, ...] = ()

    @property
    def damage(self) -> list[Damage]:
        return [piece for piece in self.pieces if isinstance(piece, Damage)]

    def words(self, numbers: Numbers, faces: Faces | None) -> str:
        return "".join(piece if isinstance(piece, str) else piece.words(numbers, faces) for piece in self.pieces)

    def words_besides_damage(self) -> str:
        items, joiners = self.pieces[::2], ("", *self.pieces[1::2])
        kept = [(joiner, item) for joiner, item in zip(joiners, items, strict=True) if isinstance(item, str)]
        return "".join(f"{joiner if place else ''}{item}" for place, (joiner, item) in enumerate(kept))


class Effect(Struct, frozen=True, cache_hash=True):
    """It is ``unreadable`` if some of it speaks of damage in a way that could not be read."""

    clauses: tuple[Clause, ...] = ()
    unreadable: bool = False

    @property
    def deals_damage(self) -> bool:
        return self.unreadable or any(clause.damage for clause in self.clauses)

    @property
    def has_unread_potency(self) -> bool:
        return any(isinstance(piece, str) and "<" in piece for clause in self.clauses for piece in clause.pieces)

    @property
    def dice(self) -> tuple[DamageDice, ...]:
        return tuple(dice for clause in self.clauses for damage in clause.damage for dice in damage.dice)

    @property
    def sure_damage(self) -> list[Damage]:
        """That which waits on no potency."""
        return [damage for clause in self.clauses if clause.potency is None for damage in clause.damage]

    def mean_damage(self, numbers: Numbers) -> Fraction | None:
        """Return the mean of the ``sure_damage``; None if it is unknown."""
        mean = Fraction()
        for damage in self.sure_damage:
            fixed = damage.fixed(numbers)
            if fixed is None:
                return None
            mean += _mean(damage.dice, fixed)
        if self.unreadable:
            return None
        return mean


def _mean(dice: tuple[DamageDice, ...], fixed: int) -> Fraction:
    if fixed + sum(each.count for each in dice) >= 0:
        return fixed + Fraction(sum(each.count * (each.sides + 1) for each in dice), 2)
    total = Distribution({fixed: 1})
    for each in dice:
        total += sums_of(each)
    return total.map(lambda value: max(0, value)).mean


def sums_of(dice: DamageDice) -> Distribution:
    return Distribution.counting_from(1, [1] * dice.sides).repeated(dice.count)
