"""An outcome's text once it has been read: its damage, its potencies and its conditions."""

from collections.abc import Mapping
from fractions import Fraction

from msgspec import Struct

from companion.dice.distribution import Distribution
from companion.words import joined, listed, modifier_suffix

Numbers = Mapping[str, int]  # The roller's scores, and the strengths of their potencies, by name.
ENDS_ON_SAVE = "save"
ENDS_WITH_TURN = "turn"


class Vocabulary(Struct, frozen=True):
    """The words that a game's outcome texts use."""

    scores: tuple[str, ...] = ()  # A text names one in full, or by its first letter.
    conditions: tuple[str, ...] = ()  # A regular expression for each.
    lasting_conditions: tuple[str, ...] = ()  # The conditions that do not end with the others in their clause.
    damage_types: tuple[str, ...] = ()  # Types of damage that need no word "damage" after them.
    strengths: tuple[tuple[str, str], ...] = ()  # Each way to write the strength of a potency, and its name.
    temporary_health_name: str = ""  # What that is called, if the game has it.


class DamageDice(Struct, frozen=True, order=True):
    """Dice that are thrown for damage, such as 2d6.

    Equal dice in different outcomes are the same throw. ``occurrence`` tells apart equal ones within one outcome.
    """

    count: int
    sides: int
    occurrence: int = 0


SumByDamageDice = Mapping[DamageDice, int]  # The sum that each group of dice rolled.


class Damage(Struct, frozen=True):
    """An amount of damage, such as "2d6 + 4 + M or A fire damage".

    Each of ``score_terms`` is a multiplier and the names of scores, of which the best is multiplied: "M or A" is
    ``(1, ("might", "agility"))``. ``damage_types`` are alternatives, as in "fire or cold damage".
    """

    text: str
    flat: int
    dice: tuple[DamageDice, ...]
    score_terms: tuple[tuple[int, tuple[str, ...]], ...]
    damage_types: tuple[str, ...]

    def amount_without_dice(self, numbers: Numbers) -> int | None:
        """Return the damage apart from its dice, or None if it names a score that is not among the ``numbers``."""
        amount = self.flat
        for multiplier, names in self.score_terms:
            if any(name not in numbers for name in names):
                return None
            amount += multiplier * max(numbers[name] for name in names)
        return amount

    def amount_rolled(self, numbers: Numbers, sum_by_dice: SumByDamageDice) -> int | None:
        """Return the damage once its dice have fallen, which is never below 0; or None if a score is unknown."""
        fixed = self.amount_without_dice(numbers)
        if fixed is None:
            return None
        return max(0, fixed + sum(sum_by_dice[dice] for dice in self.dice))

    def words(self, numbers: Numbers, sum_by_dice: SumByDamageDice | None) -> str:
        """Return the damage in words, such as "8 fire damage"; or before its dice are thrown, "2d6 + 4 damage".

        If it names a score that is not among the ``numbers``, it is returned as it was written.
        """
        fixed = self.amount_without_dice(numbers)
        if fixed is None:
            return self.text
        dice_were_thrown = bool(sum_by_dice)
        amount_is_known = dice_were_thrown or not self.dice
        if amount_is_known:
            amount = str(self.amount_rolled(numbers, sum_by_dice or {}))
        else:
            amount = self._formula(fixed)
        return joined(" ", amount, listed(self.damage_types, "or"), "damage")

    def _formula(self, fixed: int) -> str:
        """Return the dice with the ``fixed`` damage added, such as "2d6 + 4"."""
        return " + ".join(f"{dice.count}d{dice.sides}" for dice in self.dice) + modifier_suffix(fixed)


class Potency(Struct, frozen=True):
    """A test of the target, such as "M < 2".

    It lands on a target whose ``score`` is less than ``below``. That is a number, or the name of one of the roller's
    strengths, such as "weak" in "M < weak".
    """

    score: str
    below: int | str

    def threshold(self, numbers: Numbers) -> int | None:
        """Return the number that the target's score must be below, or None if the roller's strength is unknown."""
        if isinstance(self.below, int):
            return self.below
        return numbers.get(self.below)

    def words(self, numbers: Numbers) -> str:
        """Return the test in words, such as "M < 2"; or "M < weak" if the roller's strength is unknown."""
        threshold = self.threshold(numbers)
        letter = self.score[0].upper()
        if threshold is None:
            return f"{letter} < {self.below}"
        return f"{letter} < {threshold}"


class Inflicted(Struct, frozen=True):
    """A condition. It ``ends`` on a save, at the end of a turn, or when the table says so."""

    name: str
    ends: str = ""


class Grant(Struct, frozen=True):
    """Temporary health for the target, or else for the roller."""

    amount: int
    to_roller: bool = False


class Clause(Struct, frozen=True):
    """A part of an outcome's text that lands as a whole, if its ``potency`` does.

    ``pieces`` are its text in order, without the potency. Every second piece is the words that join two others.
    """

    pieces: tuple[str | Damage, ...]
    potency: Potency | None = None
    conditions: tuple[Inflicted, ...] = ()
    replaced_by: Potency | None = None  # If this lands, the next clause takes the place of this one.
    grant: Grant | None = None
    # It may do something that is kept track of, but it is not clear what. That is left to the GM.
    has_unread_text: bool = False

    @property
    def damages(self) -> list[Damage]:
        """The amounts of damage among the clause's pieces: two for "3 damage and 2 fire damage"."""
        return [piece for piece in self.pieces if isinstance(piece, Damage)]

    @property
    def gives_only_conditions(self) -> bool:
        """Whether the clause is nothing but conditions, as "slowed and weakened" is, and "push 2 and prone" is not."""
        phrases = self.pieces[::2]  # The pieces in between are joining words.
        return len(phrases) == len(self.conditions)

    def words(self, numbers: Numbers, sum_by_dice: SumByDamageDice | None) -> str:
        """Return the clause's text, without any potency, with its damage worked out from the roller's ``numbers``.

        ``sum_by_dice`` is what each group of damage dice rolled, or None before they are thrown.
        """
        words = ""
        for piece in self.pieces:
            if isinstance(piece, Damage):
                words += piece.words(numbers, sum_by_dice)
            else:
                words += piece
        return words

    def words_besides_damage(self) -> str:
        """Return the clause's words with its damage left out, along with the words that joined the damage on."""
        words = ""
        for place in range(0, len(self.pieces), 2):  # The pieces in between are joining words.
            piece = self.pieces[place]
            if isinstance(piece, Damage):
                continue
            if words:
                joining_words = self.pieces[place - 1]
                words += str(joining_words)
            words += piece
        return words


class Effect(Struct, frozen=True, cache_hash=True):
    """All that one outcome does. It ``has_unread_damage`` if it speaks of damage in a way that could not be read."""

    clauses: tuple[Clause, ...] = ()
    has_unread_damage: bool = False
    ignores_immunity: bool = False

    @property
    def deals_damage(self) -> bool:
        """Whether the text deals any damage, including damage that could not be read."""
        return self.has_unread_damage or any(clause.damages for clause in self.clauses)

    def might_hide_potency(self, name: str) -> bool:
        """Return whether text that could not be read might hold a potency that inflicts ``name``, such as "prone".

        It might if an unread clause has that name in it, or if any clause still has a "<". A potency that was read has
        been taken out of its clause's pieces, so any "<" that is left was not understood.
        """
        for clause in self.clauses:
            text = " ".join(piece for piece in clause.pieces if isinstance(piece, str)).casefold()
            has_unread_potency = "<" in text
            has_name_unread = clause.has_unread_text and name in text
            if has_unread_potency or has_name_unread:
                return True
        return False

    @property
    def dice(self) -> tuple[DamageDice, ...]:
        """All the damage dice in the text, including those that depend on a potency."""
        dice: list[DamageDice] = []
        for clause in self.clauses:
            for damage in clause.damages:
                dice += damage.dice
        return tuple(dice)

    @property
    def sure_damage(self) -> list[Damage]:
        """The amounts of damage that are dealt whatever the target's scores, because no potency tests for them.

        In "5 damage; M < 2, 3 fire damage" that is only the 5. The 3 needs a target whose Might is below 2.
        """
        amounts = []
        for clause in self.clauses:
            if clause.potency is None:
                amounts += clause.damages
        return amounts

    def mean_damage(self, numbers: Numbers) -> Fraction | None:
        """Return the mean of the damage that does not depend on a potency.

        Returns None if the text's damage could not be read, or if it names a score that is not among the ``numbers``.
        """
        mean = Fraction()
        for damage in self.sure_damage:
            fixed = damage.amount_without_dice(numbers)
            if fixed is None:
                return None
            mean += _mean(damage.dice, fixed)
        if self.has_unread_damage:
            return None
        return mean


def _mean(all_dice: tuple[DamageDice, ...], fixed: int) -> Fraction:
    """Return the mean of some dice and a fixed amount, where damage is never below 0."""
    lowest = fixed + sum(dice.count for dice in all_dice)
    if lowest >= 0:  # The floor of 0 never applies, so the mean is halfway between the extremes.
        highest = fixed + sum(dice.count * dice.sides for dice in all_dice)
        return Fraction(lowest + highest, 2)
    total = Distribution({fixed: 1})
    for dice in all_dice:
        total += sums_of(dice)
    return total.map(lambda value: max(0, value)).mean


def sums_of(dice: DamageDice) -> Distribution:
    """Return the distribution of the dice's sum."""
    return Distribution.counting_from(first=1, weights=[1] * dice.sides).repeated(dice.count)
