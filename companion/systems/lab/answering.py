"""Picks the study that answers a question."""

from collections.abc import Iterator

from companion.dice.work_budget import OutOfReachError
from companion.errors import InputError
from companion.systems.lab import before_after, comparing, matching, sweeping
from companion.systems.lab.question import BEFORE_AND_AFTER, MATCHING, Question
from companion.systems.lab.study import Gap, Study


def answer(question: Question) -> Iterator[Study]:
    """Yields the study as it fills in; the last is complete. Raises InputError if there can be none."""
    question.refuse_if_unanswerable()
    if question.measured == BEFORE_AND_AFTER:
        yield from before_after.study(question)
    elif question.measured == MATCHING:
        try:
            yield matching.study(question)
        except OutOfReachError as refusal:
            raise InputError(Gap.of(refusal).why) from None
    elif not question.axes:
        yield from comparing.study(question)
    elif len(question.axes) == 1:
        yield from sweeping.sweep(question)
    else:
        yield from sweeping.grid(question)
