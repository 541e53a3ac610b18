"""A check: what a game's rule makes of a setup. The engine rolls it, or judges every way it could fall."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from msgspec import Struct

from companion.dice.terms import Term

SUCCESS, CONSEQUENCE, REWARD = "Success", "Consequence", "Reward"
TONES = ("dire", "bad", "mixed", "good", "great", "best")


class Outcome(Struct, frozen=True):
    """``tone`` picks its colour. ``tags`` name the wider results that it counts towards, such as success."""

    id: str
    label: str
    tone: str
    tags: tuple[str, ...] = ()


LOSE = Outcome("lose", "Lose", "bad")
TIE = Outcome("tie", "Tie", "mixed")
WIN = Outcome("win", "Win", "good", (SUCCESS,))
FAILED = Outcome("failure", "Failure", "bad")
SUCCEEDED = Outcome("success", "Success", "good", (SUCCESS,))


class Verdict(Struct, frozen=True):
    """``remark`` explains an outcome that the total alone would not give."""

    outcome: Outcome
    remark: str = ""
    critical: bool = False


@dataclass(frozen=True)
class Side:
    """Dice and named modifiers. ``reasons`` explain whatever the modifiers do not."""

    dice: Term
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
        return ", ".join([*self.named_modifiers, *self.reasons]) + (f" – {self.comment}" if self.comment else "")


class Reroll(Struct, frozen=True):
    """One more try, whose result stands. ``barred`` is why the lowest wild face forbids it."""

    label: str
    held: str
    barred: str = ""


@dataclass(frozen=True, kw_only=True)
class Solo:
    """One side's roll. ``judge`` takes the dice alone, then the total. With no ``outcomes``, each total is one."""

    actor: Side
    outcomes: tuple[Outcome, ...]
    judge: Callable[[int, int], Verdict]
    goal: str = ""
    numeric: bool = False
    reroll: Reroll | None = None

    @property
    def formula(self) -> str:
        return f"{self.actor.formula} {self.goal}".strip()

    @property
    def why(self) -> str:
        return self.actor.why


class Contest(Struct, frozen=True, kw_only=True):
    """The actor rolls, then the opponent, whose roll may depend on the actor's total. The higher total wins."""

    actor: Side
    opponent: Side
    answer: Callable[[int], Side] | None = None
    reroll: Reroll | None = None
    outcomes: tuple[Outcome, ...] = (LOSE, TIE, WIN)

    def opponent_for(self, total: int) -> Side:
        return self.answer(total) if self.answer else self.opponent

    @staticmethod
    def judge(margin: int) -> Outcome:
        return WIN if margin > 0 else LOSE if margin < 0 else TIE

    @property
    def formula(self) -> str:
        return f"{self.actor.formula} vs {self.opponent.formula}"

    @property
    def why(self) -> str:
        return "; ".join(filter(None, [self.actor.why, self.opponent.why and f"opponent: {self.opponent.why}"]))


class Crowd(Struct, frozen=True, kw_only=True):
    """Several checks made as one. With an ``actor``, they all share one throw of the actor's dice.

    ``judge`` takes, for each tag in ``counted``, how many members got an outcome with that tag. Without a judge there
    is no overall outcome, and the first member's stands in for it.
    """

    members: tuple[tuple[str, Solo | Contest], ...]
    formula: str
    actor: Side | None = None
    goal: str = ""
    outcomes: tuple[Outcome, ...] = ()
    counted: tuple[str, ...] = ()
    judge: Callable[..., Outcome] | None = None
    reroll: None = None

    def counts(self, outcome: Outcome) -> tuple[int, ...]:
        return tuple(int(tag in outcome.tags) for tag in self.counted)

    @property
    def why(self) -> str:
        return "; ".join(filter(None, [self.actor.why if self.actor else "", self.goal]))


Check = Solo | Contest | Crowd


def against_target(actor: Side, target: int) -> Solo:
    return Solo(
        actor=actor,
        outcomes=(FAILED, SUCCEEDED),
        judge=lambda _, total: Verdict(SUCCEEDED if total >= target else FAILED, f"target {target}"),
        goal=f"vs {target}",
    )


def plus(amount: int) -> str:
    return f" {'+' if amount > 0 else '-'} {abs(amount)}" if amount else ""


def outcomes_of(check: Check) -> list[Outcome]:
    """A crowd with no overall outcome has its members'."""
    return list(check.outcomes or (check.members[0][1].outcomes if isinstance(check, Crowd) else ()))
