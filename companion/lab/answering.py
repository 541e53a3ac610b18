"""Picks the study that answers a question."""

import time
from collections.abc import Generator, Iterator

from companion.dice.work_budget import FULL_BUDGET, OutOfReachError, work_budget
from companion.errors import InputError
from companion.lab import before_after, comparing, matching, rolls_needed, sweeping
from companion.lab.further_measures import ROLLS_NEEDED
from companion.lab.question import BEFORE_AND_AFTER, TIERS_ON_OTHER_DICE, Question
from companion.lab.study import Gap, Study

# A quick study is done before this, so it never shows half filled.
_SECONDS_BETWEEN_SHOWINGS = 0.15


def answer_with_throttled_updates(question: Question) -> Generator[Study, None, None]:
    """Yield the study as it fills in, but no more often than it is worth redrawing. The last one is complete.

    Each step of the study gets a fresh work budget, so a roll that is too costly does not use up that of the others.
    """
    steps = answer(question)
    shown_at = time.monotonic()
    complete = False
    while not complete:
        with work_budget(FULL_BUDGET):
            study = next(steps)
        complete = study.complete
        if complete or time.monotonic() - shown_at > _SECONDS_BETWEEN_SHOWINGS:
            yield study
            shown_at = time.monotonic()


def answer(question: Question) -> Iterator[Study]:
    """Yield the study as it fills in; the last is complete. Raises InputError if there can be none."""
    question.refuse_if_unanswerable()
    if question.measure_key == BEFORE_AND_AFTER:
        yield from before_after.study(question)
    elif question.measure_key == TIERS_ON_OTHER_DICE:
        try:
            yield matching.study(question)
        except OutOfReachError as refusal:
            # The usual message ends "It still rolls", which does not suit the Lab.
            raise InputError(Gap.of(refusal).why) from None
    elif question.measure_key == ROLLS_NEEDED and not question.axes:
        yield from rolls_needed.study(question)
    elif not question.axes:
        yield from comparing.study(question)
    elif len(question.axes) == 1:
        yield from sweeping.sweep(question)
    else:
        yield from sweeping.grid(question)
