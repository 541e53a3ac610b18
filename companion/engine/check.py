"""A check: what a game's rule makes of a setup. The engine rolls it, or judges every way it could fall."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

from msgspec import Struct

from companion.dice.pool import Dice
from companion.dice.readings import NATURAL, DerivedNumber, Readings
from companion.dice.rethrowing import Rethrow
from companion.dice.throwing import ThrownDie
from companion.engine.chances import Figure, Odds
from companion.engine.outcomes import FAILED, LOSE, SUCCEEDED, TIE, WIN, Outcome, Verdict
from companion.words import joined, modifier_suffix

TOTAL = "total"  # The reading of the dice with the modifiers added.


class Tag(Struct, frozen=True):
    """Something that can happen whatever the outcome, such as a glitch. It does when its ``formula`` is not 0."""

    id: str
    label: str
    formula: DerivedNumber


class Tally(Struct, frozen=True):
    """A count that a roll gives besides its outcome, such as Advantage.

    If it has an ``opposite``, such as Threat, then a count of -2 means 2 of that.
    """

    id: str
    label: str
    formula: DerivedNumber
    opposite: str = ""

    def words(self, count: int) -> str:
        """Return a count in words, such as "Threat 2", or "" for 0."""
        if count < 0 and self.opposite:
            return f"{self.opposite} {-count}"
        if count:
            return f"{self.label} {count}"
        return ""


class Side(Struct, frozen=True, dict=True):
    """What one side of a roll throws: dice and named modifiers. ``reasons`` explain whatever the modifiers do not."""

    dice: Dice
    modifiers: tuple[tuple[str, int], ...] = ()
    reasons: tuple[str, ...] = ()
    comment: str = ""  # Any words that were typed after the dice.

    @cached_property
    def bonus(self) -> int:
        return sum(amount for _, amount in self.modifiers)

    @property
    def formula(self) -> str:
        """The dice with the sum of the modifiers, such as "2d10 + 3"."""
        return self.dice.formula + modifier_suffix(self.bonus)

    @property
    def named_modifiers(self) -> list[str]:
        """The modifiers that are not 0, in words, such as "Might +2"."""
        return [f"{name} {amount:+}" for name, amount in self.modifiers if amount]

    @property
    def modifier_words(self) -> str:
        """Where the bonus comes from, in words, such as "Might +2, edge +2"."""
        words = ", ".join([*self.named_modifiers, *self.reasons])
        if self.comment:
            words += f" – {self.comment}"
        return words


class SecondThrow(Struct, frozen=True, kw_only=True):
    """A re-roll in which some of the roller's own dice may stand. It is allowed if ``allowed_when`` is not 0.

    ``check`` judges the new set of faces. Its readings can include numbers that are ``carried`` from the first throw.
    """

    allowed_when: DerivedNumber
    rethrow: Rethrow
    check: Solo
    carried: Mapping[str, DerivedNumber]


class Reroll(Struct, frozen=True):
    """One more try, whose result stands.

    ``refusal_for_dice`` takes the dice that a side threw. It returns why they may not be re-rolled, or "" if they may.
    All of that side's dice are thrown again, unless a ``second_throw`` says which.
    """

    label: str
    refusal_for_dice: Callable[[Sequence[ThrownDie]], str] = lambda _: ""
    second_throw: SecondThrow | None = None


class _Check(Struct, frozen=True, kw_only=True, eq=False):
    """What every kind of check has.

    ``figures_from_odds`` gives the further chances that the game thinks worth telling, once the odds are known.
    ``reasons`` explain the modifiers that nobody switched on by hand.
    """

    reasons: tuple[str, ...] = ()
    reroll: Reroll | None = None
    figures_from_odds: Callable[[Odds], Iterable[Figure]] = lambda _: ()

    @property
    def formulas(self) -> tuple[str, str]:
        """What the roller throws, and what that is up against. The second is empty if there is nothing."""
        raise NotImplementedError

    @property
    def formula(self) -> str:
        """The whole roll on one line, such as "2d10 + 3 vs 12"."""
        return joined(" vs ", *self.formulas)


class Solo(_Check, frozen=True, kw_only=True):
    """One side's roll, which nobody opposes.

    A *reading* is a named number that the dice give. All dice give NATURAL, which is their value before modifiers.
    """

    actor_throw: Side
    outcomes: tuple[Outcome, ...]  # From worst to best. If there are none, each total is an outcome of its own.
    judge: Callable[[Readings], Verdict]  # It is given the readings that are named in ``reads``, and TOTAL.
    reads: frozenset[str] = frozenset([NATURAL])
    judging_cost: int = 100  # Roughly what one call of ``judge`` costs, for the work budget.
    tags: tuple[Tag, ...] = ()
    tallies: tuple[Tally, ...] = ()
    goal_words: str = ""  # Words to follow the formula, such as "at 12 and 17" for where the tiers start.
    versus: str = ""  # What the roll is up against, such as a target number.
    total_matters: bool = False  # The total itself matters, as with plain dice.

    def verdict(self, readings: Readings) -> Verdict:
        """Judge dice that have fallen with these readings."""
        total = readings[NATURAL] + self.actor_throw.bonus
        return self.judge({**readings, TOTAL: total})

    @property
    def formulas(self) -> tuple[str, str]:
        """What the roller throws, such as "2d10 + 2 at 12 and 17"; and any number that it must beat."""
        return f"{self.actor_throw.formula} {self.goal_words}".strip(), self.versus

    @property
    def modifier_words(self) -> str:
        """The roller's modifiers in words, followed by what caused them."""
        reasons = "; ".join(self.reasons)
        if self.actor_throw.modifier_words and reasons:
            return f"{self.actor_throw.modifier_words} ({reasons})"
        return self.actor_throw.modifier_words or reasons


class Contest(_Check, frozen=True, kw_only=True):
    """The actor rolls, then the opponent, whose roll may depend on the actor's total. The higher total wins.

    If the opponent's roll does depend on it, ``opponent_given_total`` takes the actor's total and returns what the
    opponent throws. In a game where a total also has a grade of its own, such as a level of success, ``grade_of``
    returns the name of that grade. Either side may re-roll.
    """

    actor_throw: Side
    opponent_throw: Side
    opponent_name: str = ""
    opponent_given_total: Callable[[int], Side] | None = None
    grade_of: Callable[[int], str] | None = None
    outcomes: tuple[Outcome, ...] = (LOSE, TIE, WIN)

    def opponent_for(self, total: int) -> Side:
        """Return what the opponent throws against an actor who has this total."""
        if self.opponent_given_total:
            return self.opponent_given_total(total)
        return self.opponent_throw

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
        """What the actor throws, and what the opponent throws."""
        return self.actor_throw.formula, self.opponent_throw.formula

    @property
    def modifier_words(self) -> str:
        """Both sides' modifiers in words, followed by what caused them."""
        opponents_words = ""
        if self.opponent_throw.modifier_words:
            opponents_words = f"{self.opponent_name or 'opponent'}: {self.opponent_throw.modifier_words}"
        return joined("; ", self.actor_throw.modifier_words, opponents_words, *self.reasons)


class Crowd(_Check, frozen=True, kw_only=True):
    """Several checks made as one, such as an attack on three targets, a group test, or a fight against a team.

    ``judge`` gives the overall outcome. It takes one number for each tag in ``counted_outcome_tags``: how many members
    got an outcome with that tag. Without a judge there is no overall outcome, and the first member's stands in for it.
    """

    members: tuple[tuple[str, Solo | Contest], ...]  # Each member's name and check.
    own_formula: str  # What is thrown, in words.
    versus: str = ""  # What that is up against, such as "a team of 3".
    # One throw that the members' checks share. With None, each check has its own throw.
    actor_throw: Side | None = None
    second_shared_side: Side | None = None  # Shared by the members against whom the actor throws other dice.
    goal_words: str = ""  # A remark on the whole, such as "2 of 4 must succeed".
    outcomes: tuple[Outcome, ...] = ()
    counted_outcome_tags: tuple[str, ...] = ()
    judge: Callable[..., Outcome] | None = None
    summarise_counts: Callable[..., str] | None = None  # Puts the numbers that ``judge`` takes into words.
    is_squad: bool = False  # The members are the roller's own minions, and are all alike.

    @property
    def throws_to_share(self) -> list[Side]:
        """The throws that the members share, in the order in which the actor makes them: none, one or two."""
        return [side for side in (self.actor_throw, self.second_shared_side) if side]

    @property
    def first_check(self) -> Solo | Contest:
        """The first member's check, which stands for the rest where only one can be shown."""
        _, check = self.members[0]
        return check

    @property
    def formulas(self) -> tuple[str, str]:
        """What is thrown, and what that is up against, such as "a team of 3"."""
        return self.own_formula, self.versus

    def tag_counts_of(self, outcome: Outcome) -> tuple[int, ...]:
        """Return what one member's outcome adds to the count of each counted tag: 1 if it has the tag, or 0."""
        return tuple(int(tag in outcome.tags) for tag in self.counted_outcome_tags)

    @property
    def modifier_words(self) -> str:
        """The actor's modifiers in words, followed by the goal and by what caused the modifiers."""
        actors_words = ""
        if self.is_squad:  # Its members are all alike, so any one speaks for the rest.
            actors_words = self.first_check.actor_throw.modifier_words
        elif self.actor_throw:
            actors_words = self.actor_throw.modifier_words
        return joined("; ", actors_words, self.goal_words, *self.reasons)


class Series(Crowd, frozen=True, kw_only=True):
    """Rolls that the actor makes one after another, as one entry. Repeats of a roll share one check object."""

    @property
    def modifier_words(self) -> str:
        """The modifiers of each roll in words, with repeats said once, followed by the goal."""
        without_repeats = dict.fromkeys(member.modifier_words for _, member in self.members)
        return joined("; ", *without_repeats, self.goal_words)


Check = Solo | Contest | Crowd


def against_target(actor: Side, target: int) -> Solo:
    """Return a check that succeeds on a total of at least ``target``."""

    def judge(readings: Readings) -> Verdict:
        if readings[TOTAL] >= target:
            return Verdict(SUCCEEDED, f"target {target}")
        return Verdict(FAILED, f"target {target}")

    return Solo(actor_throw=actor, outcomes=(FAILED, SUCCEEDED), judge=judge, versus=str(target))


def outcomes_of(check: Check) -> list[Outcome]:
    """Return a check's outcomes, worst first. A crowd with no overall outcome has those of its first member."""
    if isinstance(check, Crowd) and not check.outcomes:
        return list(check.first_check.outcomes)
    return list(check.outcomes)
