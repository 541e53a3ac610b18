"""What a finished study shows, in a sentence or two."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from companion.dice.percent import decimal
from companion.systems.check import SUCCESS
from companion.systems.lab.measures import ANY_SUCCESS, PLUS_ONE
from companion.systems.lab.question import IN_BRIEF, Question
from companion.systems.lab.setups import LETTERS
from companion.systems.lab.study import Place, Study


def by_letter(clauses: Sequence[str]) -> str:
    """A clause for each setup, as sentences. Where there are several, each starts with its letter."""
    leads = [f"{letter}: " for letter in LETTERS] if len(clauses) > 1 else [""]
    return " ".join(f"{lead}{clause}." for lead, clause in zip(leads, clauses, strict=False) if clause)


def meaning_of_success(question: Question) -> str:
    """What has been counted as a success in the games that name none, if the question turns on that."""
    if question.measured not in (ANY_SUCCESS.key, PLUS_ONE.key, IN_BRIEF):
        return ""
    meanings = []
    for setup in (each for samples in question.samples for each in samples):
        outcomes = setup.check.outcomes
        if outcomes and all(SUCCESS not in each.tags for each in outcomes):
            meanings.append(f"In {setup.game.title}, success here is anything better than “{outcomes[0].label}”.")
    return " ".join(dict.fromkeys(meanings))


def end_to_end(study: Study, line: Sequence[Place], name: Callable[[Place], str]) -> str:
    """The first and the last figure that are known."""
    figures = study.figures
    known = [place for place in line if place in figures]
    return " to ".join(f"{study.text(place)} ({name(place)})" for place in dict.fromkeys(known[:1] + known[-1:]))


def solved(study: Study, lines: Sequence[Sequence[Place]], name: Callable[[Place], str], *notes: str) -> Study:
    """Completes a study with the place in each setup's line whose chance is closest to its aim."""
    figures, aim = study.figures, study.aim
    assert aim is not None
    clauses, marked = [], []
    for line in lines:
        known = [place for place in line if place in figures]
        if not known:
            clauses.append("")
            continue
        closest = min(known, key=lambda place: abs(figures[place] - aim))
        chances = [figures[place] for place in known]
        beyond = (
            "" if min(chances) <= aim <= max(chances) else f", and all are {'under' if aim > chances[0] else 'over'}"
        )
        clauses.append(f"{name(closest)}, at {study.text(closest)}{beyond}")
        marked.append(closest)
    lead = f"Closest to {decimal(aim * 100)}%{'.' if len(lines) > 1 else ':'}" * bool(marked)
    return study.with_finding(lead, by_letter(clauses), *notes, marked=marked)


def exchange_rate(study: Study) -> tuple[str, list[Place]]:
    """For a grid of two rows: how far along the first one must go to match the start of the second, and the cells."""
    figures = study.figures
    if len(study.rows) != 2 or study.grouped or (1, 0) not in figures:
        return "", []
    lead, wanted = f"{study.rows_title} {study.rows[1].name} gives {study.text((1, 0))}", figures[1, 0]
    line = [(0, column) for column in range(len(study.columns)) if (0, column) in figures]
    for place in line:
        if figures[place] == wanted:
            return f"{lead}, the same as {study.columns_title} {study.columns[place[1]].name}.", [(1, 0), place]
    for pair in pairwise(line):
        if (figures[pair[0]] < wanted) != (figures[pair[1]] < wanted):
            ends = " and ".join(f"{study.columns[place[1]].name} ({study.text(place)})" for place in pair)
            return f"{lead}: between {study.columns_title} {ends}.", [(1, 0), *pair]
    return "", []
