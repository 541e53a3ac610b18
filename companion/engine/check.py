"""A check: what a game's rule makes of a setup. The engine rolls it, or judges every way it could fall."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec import Struct

from companion.dice.pool import Dice
from companion.dice.readings import NATURAL, Derived, Readings
from companion.dice.throwing import ThrownDie
from companion.engine.chances import Figure, Odds
from companion.engine.outcomes import FAILED, LOSE, SUCCEEDED, TIE, WIN, Outcome, Verdict
from companion.words import joined, plus

TOTAL = "total"  # The reading of the dice with the modifiers added.


class Tag(Struct, frozen=True):
    """Something that can happen whatever the outcome, such as a glitch. It does when its ``number`` is not 0."""

    id: str
    label: str
    number: Derived


class Tally(Struct, frozen=True):
    """A count that stands beside the outcome. Below 0 it is a count of its ``opposite``, if it has one."""

    id: str
    label: str
    number: Derived
    opposite: str = ""

    def words(self, count: int) -> str:
        """Return a count in words, such as "Threat 2", or "" for 0."""
        if count < 0 and self.opposite:
            return f"{self.opposite} {-count}"
        if count:
            return f"{self.label} {count}"
        return ""


@dataclass(frozen=True)
class Side:
    """Dice and named modifiers. ``reasons`` explain whatever the modifiers do not."""

    dice: Dice
    modifiers: tuple[tuple[str, int], ...] = ()
    reasons: tuple[str, ...] = ()
    comment: str = ""

    @cached_property
    def bonus(self) -> int:
        return sum(amount for _, amount in self.modifiers)

    @property
    def formula(self) -> str:
        return self.dice.formula + plus(self.bonus)

    @property
    def named_modifiers(self) -> list[str]:
        return [f"{name} {amount:+}" for name, amount in self.modifiers if amount]

    @property
    def why(self) -> str:
        """Where the bonus comes from, in words."""
        words = ", ".join([*self.named_modifiers, *self.reasons])
        if self.comment:
            words += f" – {self.comment}"
        return words


@dataclass(frozen=True)
class Reroll:
    """One more try, whose result stands. ``refusal`` says why the dice that a side threw forbid it, if they do."""

    label: str
    refusal: Callable[[Sequence[ThrownDie]], str] = lambda _: ""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class _Check:
    """What every kind of check has.

    ``figures`` gives the further chances that the game thinks worth telling, once the odds are known. ``reasons``
    explain the modifiers that nobody switched on by hand.
    """

    reasons: tuple[str, ...] = ()
    reroll: Reroll | None = None
    figures: Callable[[Odds], Iterable[Figure]] = lambda _: ()

    @property
    def formulas(self) -> tuple[str, str]:
        """What the roller throws, and what that is up against. The second is empty if there is nothing."""
        raise NotImplementedError

    @property
    def formula(self) -> str:
        return joined(" vs ", *self.formulas)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Solo(_Check):
    """One side's roll. With no ``outcomes``, each total is one.

    ``judge`` takes the readings that it ``reads``, and the total. It needs about this many ``steps`` of work.
    """

    actor: Side
    outcomes: tuple[Outcome, ...]
    judge: Callable[[Readings], Verdict]
    reads: frozenset[str] = frozenset([NATURAL])
    steps: int = 100
    tags: tuple[Tag, ...] = ()
    tallies: tuple[Tally, ...] = ()
    goal: str = ""
    versus: str = ""
    numeric: bool = False

    def verdict(self, readings: Readings) -> Verdict:
        """Judge dice that have fallen with these readings."""
        return self.judge({**readings, TOTAL: readings[NATURAL] + self.actor.bonus})

    @property
    def formulas(self) -> tuple[str, str]:
        return f"{self.actor.formula} {self.goal}".strip(), self.versus

    @property
    def why(self) -> str:
        """The roller's modifiers in words, followed by what caused them."""
        reasons = "; ".join(self.reasons)
        if self.actor.why and reasons:
            return f"{self.actor.why} ({reasons})"
        return self.actor.why or reasons


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Contest(_Check):
    """The actor rolls, then the opponent, whose roll may depend on the actor's total. The higher total wins.

    ``standing`` names what a side's total is worth by itself, in a game where that matters. Either side may re-roll.
    """

    actor: Side
    opponent: Side
    opponent_name: str = ""
    answer: Callable[[int], Side] | None = None
    standing: Callable[[int], str] | None = None
    outcomes: tuple[Outcome, ...] = (LOSE, TIE, WIN)

    def opponent_for(self, total: int) -> Side:
        """Return what the opponent throws against an actor who has this total."""
        if self.answer:
            return self.answer(total)
        return self.opponent

    def judge(self, margin: int) -> Outcome:
        """Return the actor's outcome. ``margin`` is the actor's total less the opponent's."""
        loss, tie, win = self.outcomes
        if margin > 0:
            return win
        if margin < 0:
            return loss
        return tie

    @property
    def formulas(self) -> tuple[str, str]:
        return self.actor.formula, self.opponent.formula

    @property
    def why(self) -> str:
        """Both sides' modifiers in words, followed by what caused them."""
        theirs = ""
        if self.opponent.why:
            theirs = f"{self.opponent_name or 'opponent'}: {self.opponent.why}"
        return joined("; ", self.actor.why, theirs, *self.reasons)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Crowd(_Check):
    """Several checks made as one. With an ``actor`` they share one throw of the actor's dice.

    Members who meet the dice of ``second_throw`` share that throw instead. ``judge`` and ``summary`` take, for each
    tag in ``counted``, how many members got an outcome with that tag. Without a judge there is no overall outcome,
    and the first member's stands in for it. In a ``squad``, the members are all the actor, and all alike.
    """

    members: tuple[tuple[str, Solo | Contest], ...]
    own_formula: str
    versus: str = ""
    actor: Side | None = None
    second_throw: Side | None = None
    goal: str = ""
    outcomes: tuple[Outcome, ...] = ()
    counted: tuple[str, ...] = ()
    judge: Callable[..., Outcome] | None = None
    summary: Callable[..., str] | None = None
    squad: bool = False

    @property
    def shared_throws(self) -> list[Side]:
        """The actor's throws, in the order in which they are made."""
        return [side for side in (self.actor, self.second_throw) if side]

    @property
    def first_check(self) -> Solo | Contest:
        _, check = self.members[0]
        return check

    @property
    def formulas(self) -> tuple[str, str]:
        return self.own_formula, self.versus

    def counts(self, outcome: Outcome) -> tuple[int, ...]:
        """Return 1 or 0 for each counted tag, by whether the outcome has it."""
        return tuple(int(tag in outcome.tags) for tag in self.counted)

    @property
    def why(self) -> str:
        """The actor's modifiers in words, followed by the goal and by what caused the modifiers."""
        actors_why = ""
        if self.squad:  # Its members are all alike, so any one speaks for the rest.
            actors_why = self.first_check.actor.why
        elif self.actor:
            actors_why = self.actor.why
        return joined("; ", actors_why, self.goal, *self.reasons)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Series(Crowd):
    """Rolls that the actor makes one after another, as one entry. Repeats of a roll are the same member."""

    @property
    def why(self) -> str:
        """The modifiers of each roll in words, with repeats said once, followed by the goal."""
        without_repeats = dict.fromkeys(member.why for _, member in self.members)
        return joined("; ", *without_repeats, self.goal)


Check = Solo | Contest | Crowd


def against_target(actor: Side, target: int) -> Solo:
    """Return a check that succeeds on a total of at least ``target``."""

    def judge(readings: Readings) -> Verdict:
        if readings[TOTAL] >= target:
            return Verdict(SUCCEEDED, f"target {target}")
        return Verdict(FAILED, f"target {target}")

    return Solo(actor=actor, outcomes=(FAILED, SUCCEEDED), judge=judge, versus=str(target))


def outcomes_of(check: Check) -> list[Outcome]:
    """Return a check's outcomes, worst first. A crowd with no overall outcome has its members'."""
    if isinstance(check, Crowd) and not check.outcomes:
        return list(check.first_check.outcomes)
    return list(check.outcomes)
