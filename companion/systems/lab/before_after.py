"""One throw of the dice, judged under two setups: how often each outcome becomes each other."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import product

from companion.dice.capped_explosion import CappedExplosion, shared_throws
from companion.dice.percent import percent
from companion.dice.terms import Term
from companion.dice.work_budget import product_steps, spend
from companion.errors import InputError
from companion.systems.check import Check, Contest, Outcome, Solo
from companion.systems.lab.findings import by_letter
from companion.systems.lab.question import Question
from companion.systems.lab.setups import LabSetup
from companion.systems.lab.study import Chart, Column, Row, Study, filled

Changes = dict[tuple[Outcome, Outcome], Fraction]


def study(question: Question) -> Iterator[Study]:
    """Each setup goes from one end of the axis to the other. With no axis, the first goes to each of the others."""
    outcomes, names = question.outcomes or (), question.names
    pairs: list[Callable[[], tuple[LabSetup, LabSetup]]]
    if question.axes:
        (axis,) = question.axes
        before, after = (f"{axis.variable.title} {axis.variable.label(end)}" for end in (axis.first, axis.last))
        pairs = [partial(_ends, question, each) for each in question.setups]
    else:
        before, *names = names
        after = names[0] if len(names) == 1 else "each other setup"
        pairs = [partial(_from_first, question, each) for each in question.setups[1:]]
    empty = Study(
        title="Before and after, as shares of all throws",
        caption=question.caption,
        chart=Chart.HEAT,
        rows_title=f"Before ({before})",
        rows=[Row(each.label, name * (len(pairs) > 1), each.tone) for name in names for each in outcomes],
        columns_title=f"After ({after})",
        columns=[Column(each.label, each.tone) for each in outcomes],
    )
    size = len(outcomes)
    jobs = [
        (list(product(range(index * size, (index + 1) * size), range(size))), partial(_table, pair, outcomes))
        for index, pair in enumerate(pairs)
    ]
    # With no axis, the first setup has no table of its own, and so no clause.
    skipped = len(question.setups) - len(pairs) if len(pairs) > 1 else 0
    return filled(empty, jobs, partial(_concluded, skipped))


def changes_between(before: Check, after: Check) -> Changes:
    """The chance of each pair of outcomes. Raises InputError if the two checks do not throw the same dice."""
    changes: Counter[tuple[Outcome, Outcome]] = Counter()
    if isinstance(before, Solo) and isinstance(after, Solo):
        throws = _same_throws(before.actor.dice, after.actor.dice)
        spend(200 * len(throws))
        for (old, new), weight in throws.items():
            was = before.judge(old, old + before.actor.bonus).outcome
            changes[was, after.judge(new, new + after.actor.bonus).outcome] += weight
        return {pair: Fraction(weight, changes.total()) for pair, weight in changes.items()}
    assert isinstance(before, Contest) and isinstance(after, Contest)
    return _contest_changes(before, after)


def _contest_changes(before: Contest, after: Contest) -> Changes:
    throws, answers_to = _same_throws(before.actor.dice, after.actor.dice), cache(_same_throws)
    total, changes = sum(throws.values()), Changes()
    for (old, new), weight in throws.items():
        old_total, new_total = old + before.actor.bonus, new + after.actor.bonus
        was, now = before.opponent_for(old_total), after.opponent_for(new_total)
        answers = answers_to(was.dice, now.dice)
        spend(len(answers) * (20 + product_steps(total.bit_length(), 0)))
        ways: Counter[tuple[Outcome, Outcome]] = Counter()
        for (theirs_old, theirs_new), share in answers.items():
            margins = old_total - theirs_old - was.bonus, new_total - theirs_new - now.bonus
            ways[before.judge(margins[0]), after.judge(margins[1])] += share
        for pair, share in ways.items():
            changes[pair] = changes.get(pair, 0) + Fraction(weight * share, total * ways.total())
    return changes


def _same_throws(before: Term, after: Term) -> Mapping[tuple[int, ...], int]:
    """The weight of each pair of values that one throw gives the two terms."""
    if before == after:
        return {(value, value): weight for value, weight in before.distribution().weights.items()}
    if isinstance(before, CappedExplosion) and isinstance(after, CappedExplosion) and before.pools() == after.pools():
        return shared_throws((before, after))
    raise InputError(
        f"{before.formula} and {after.formula} are different dice, so there is no one throw to judge twice. "
        "Measure something else, or change only what is added and how the total is read."
    )


def _ends(question: Question, setup: LabSetup) -> tuple[LabSetup, LabSetup]:
    return question.at(setup, question.axes[0].first), question.at(setup, question.axes[0].last)


def _from_first(question: Question, setup: LabSetup) -> tuple[LabSetup, LabSetup]:
    return question.setups[0], setup


def _table(pair: Callable[[], tuple[LabSetup, LabSetup]], outcomes: Sequence[Outcome]) -> list[Fraction]:
    before, after = pair()
    changes = changes_between(before.check, after.check)
    return [changes.get((old, new), Fraction()) for old in outcomes for new in outcomes]


def _concluded(skipped: int, done: Study) -> Study:
    """Tells of the longest leap that any setup makes, and how often each does better and worse."""
    size, figures = len(done.columns), done.figures
    leaps = [(row % size, column) for (row, column), chance in figures.items() if chance and row % size != column]
    if not leaps:
        return done.with_finding("No throw changes its outcome." * bool(figures))
    old, new = max(leaps, key=lambda leap: abs(leap[1] - leap[0]))
    starts = range(0, len(done.rows), size)
    marked = [(start + old, new) for start in starts]
    leap = f"{done.columns[old].name} becomes {done.columns[new].name}"
    if len(marked) > 1:
        clauses = [""] * skipped + [done.text(place) for place in marked]
        return done.with_finding(f"{leap}.", by_letter(clauses), marked=marked)
    better = sum((chance for (row, column), chance in figures.items() if column > row), Fraction())
    worse = sum((chance for (row, column), chance in figures.items() if column < row), Fraction())
    sentence = f"{percent(better)} of throws do better, and {percent(worse)} worse. {leap} in {done.text(marked[0])}."
    return done.with_finding(sentence, marked=marked)
