"""How a homebrew of version 2 turns a setup into a check: named pools, read by formulas."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from msgspec import Struct

from companion.dice.die import Die
from companion.dice.named_pools import NamedPool, NamedPools
from companion.dice.notation.grammar import parse
from companion.dice.pool import Pool
from companion.dice.terms import NATURAL, Derived, Readings, Term
from companion.engine.check import Outcome, Side, Solo, Tag, Tally, Verdict, plus
from companion.engine.controls import Control, Setup
from companion.errors import InputError
from companion.games.homebrew.evaluating import Evaluator
from companion.games.homebrew.formulas import Formula
from companion.games.homebrew.outcomes import shifted

MOST_DICE = 200
_NO_DICE = re.compile(r"0\s*(d[^-+*/]*)", re.IGNORECASE)


class Keyed(Struct, frozen=True):
    """A formula, and the ``key`` under which the file has it."""

    key: str
    formula: Formula


class Blank(Struct, frozen=True):
    """A place in a template for a formula's number, which may be ``signed``; or else for the dice of a ``pool``."""

    number: Keyed | None = None
    signed: bool = False
    pool: str = ""


Template = tuple[str | Blank, ...]


class PoolPlan(Struct, frozen=True):
    """The first of its ``dice`` whose test holds, or that has none, is thrown. Marked dice have a ``count`` instead."""

    key: str
    label: str
    tone: str
    dice: tuple[tuple[Keyed | None, Template], ...] = ()
    count: Keyed | None = None
    marks: tuple[str, ...] = ()


class Beside(Struct, frozen=True):
    """A tag or a tally."""

    id: str
    label: str
    number: Keyed
    opposite: str = ""


@dataclass(frozen=True, kw_only=True)
class PoolsRule:
    """``tests`` has each outcome's place and its test, in the order in which they are tried."""

    controls: Mapping[str, Control]
    pools: tuple[PoolPlan, ...]
    legend: str
    total: Keyed
    total_name: str
    caption: Template
    outcomes: tuple[Outcome, ...]
    tests: tuple[tuple[int, Keyed], ...]
    otherwise: int
    shift: Keyed | None
    tags: tuple[Beside, ...]
    tallies: tuple[Beside, ...]

    def __call__(self, setup: Setup) -> Solo:
        pools = self._pools(Evaluator(setup))
        evaluator = Evaluator(setup, pools)
        total = _derived(self.total, evaluator)
        tests = [(place, _derived(test, evaluator)) for place, test in self.tests]
        shift = _derived(self.shift, evaluator) if self.shift else Derived(frozenset(), lambda _: 0)
        tags = tuple(Tag(each.id, each.label, _derived(each.number, evaluator)) for each in self.tags)
        tallies = tuple(Tally(t.id, t.label, _derived(t.number, evaluator), t.opposite) for t in self.tallies)
        remark = self._remark(setup)
        verdicts = [Verdict(outcome, remark) for outcome in self.outcomes]

        def judge(readings: Readings) -> Verdict:
            place = next((place for place, test in tests if test.of(readings)), self.otherwise)
            steps = shift.of(readings)
            return shifted(self.outcomes, place, steps, remark) if steps else verdicts[place]

        numbers = [shift, *(test for _, test in tests)]
        caption = _filled(self.caption, evaluator, {each.key: each.term.formula for each in pools}) or _listed(pools)
        return Solo(
            actor=Side(
                NamedPools(pools, evaluator.readings, total, self.total_name, caption),
                reasons=tuple(filter(None, [remark, self.legend])),
            ),
            outcomes=self.outcomes,
            judge=judge,
            reads=frozenset([NATURAL]).union(*(each.reads for each in numbers)),
            steps=20 + sum(each.steps for each in numbers),
            tags=tags,
            tallies=tallies,
        )

    def _pools(self, evaluator: Evaluator) -> tuple[NamedPool, ...]:
        terms = ((plan, _term(plan, evaluator)) for plan in self.pools)
        pools = tuple(NamedPool(plan.key, plan.label, plan.tone, term) for plan, term in terms if term)
        count = sum(pool.count for each in pools for pool in each.term.pools())
        if count > MOST_DICE:
            raise InputError(f"pools: that would be {count:,} dice, and a roll can have {MOST_DICE}.")
        return pools

    def _remark(self, setup: Setup) -> str:
        """What the dice were judged by, which they do not show by themselves."""
        judging = filter(None, [self.total, self.shift, *(test for _, test in self.tests)])
        keys = {key for each in judging for key in each.formula.controls}
        return ", ".join(each.describe(setup[key]) for key, each in self.controls.items() if key in keys and setup[key])


@contextmanager
def _naming(key: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{key}: {error}") from None


def _derived(keyed: Keyed, evaluator: Evaluator) -> Derived:
    with _naming(keyed.key):
        return evaluator.derived(keyed.formula)


def _number(keyed: Keyed, evaluator: Evaluator) -> int:
    with _naming(keyed.key):
        return evaluator.number(keyed.formula)


def _term(plan: PoolPlan, evaluator: Evaluator) -> Term | None:
    """None for a pool with no dice."""
    too_few = InputError(f"pools.{plan.key}: that is fewer than no dice. Give the control a higher min, or use max.")
    if plan.count:
        if (count := _number(plan.count, evaluator)) < 0:
            raise too_few
        return Pool(count, Die(len(plan.marks), marks=plan.marks)) if count else None
    template = next(dice for test, dice in plan.dice if not test or _number(test, evaluator))
    # In brackets, a negative number cannot turn into a subtraction, as it would in 4d6kh-1.
    text = _filled(template, evaluator, {}, negative="({})")
    if re.search(r"\(-[0-9]+\)\s*d", text, re.IGNORECASE):
        raise too_few
    # The rest of an empty pool's notation must still be sound.
    empty = _NO_DICE.fullmatch(text)
    text = f"{MOST_DICE}{empty[1]}" if empty else text
    with _naming(f"pools.{plan.key}: {text}"):
        term = parse(text).term
    return None if empty else term


def _filled(template: Template, evaluator: Evaluator, pools: Mapping[str, str], negative: str = "{}") -> str:
    def text(part: str | Blank) -> str:
        if isinstance(part, str):
            return part
        if part.number is None:
            return pools.get(part.pool, "no dice")
        number = _number(part.number, evaluator)
        if part.signed:
            return plus(number)
        return negative.format(number) if number < 0 else str(number)

    return " ".join("".join(map(text, template)).split())


def _listed(pools: tuple[NamedPool, ...]) -> str:
    """Marked dice go by their name alone, as their size says little."""

    def words(pool: NamedPool) -> str:
        marked = pool.plain and pool.plain.die.marks and pool.label
        return f"{pool.plain.count if pool.plain and marked else pool.term.formula} {pool.label}".strip()

    return ", ".join(map(words, pools)) or "no dice"
