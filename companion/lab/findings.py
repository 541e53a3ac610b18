"""What a finished study shows, in a sentence or two."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from companion.dice.percent import percent
from companion.engine.outcomes import SUCCESS
from companion.lab.measures import ANY_SUCCESS, PLUS_ONE, successes_of
from companion.lab.question import IN_BRIEF, Question
from companion.lab.study import Place, Study
from companion.words import listed

_LONGEST_LEAD = 32


def by_setup(names: Sequence[str], clauses: Sequence[str]) -> str:
    """Return a clause for each setup, as sentences.

    Where there are several, each has its name; or, if long, its letter.
    """
    if len(clauses) == 1:
        if clauses[0]:
            return f"{clauses[0][0].upper()}{clauses[0][1:]}."
        return ""
    short = all(len(name) <= _LONGEST_LEAD for name in names)
    leads = (f"{name[0]} ({name[3:]})" if short and name[3:] else name[0] for name in names)
    return " ".join(f"{lead}: {clause}." for lead, clause in zip(leads, clauses, strict=True) if clause)


def meaning_of_success(question: Question) -> str:
    """Return what has been counted as a success in the rolls that name none, if the question turns on that."""
    if question.measured not in (ANY_SUCCESS.key, PLUS_ONE.key, IN_BRIEF):
        return ""
    meanings = [
        listed([outcome.label for outcome in successes_of(check)], "or")
        for check in question.sampled_checks
        if check.outcomes and all(SUCCESS not in outcome.tags for outcome in check.outcomes)
    ]
    if meanings:
        return f"Where a roll names no success, {'; or '.join(dict.fromkeys(meanings))} counts as one."
    return ""


def extremes(study: Study, line: Sequence[Place]) -> str:
    """Return the least and the greatest figure of a sweep, in the order in which they come."""
    figures = study.figures
    known = [place for place in line if place in figures]
    if not known:
        return ""
    first, last = sorted([min(known, key=figures.__getitem__), max(known, key=figures.__getitem__)])
    if first == last:
        return f"{study.text(first)} throughout"
    return "from " + " to ".join(f"{study.text(place)} at {study.rows[place[0]].name}" for place in (first, last))


def solved(question: Question, study: Study, lines: Sequence[Sequence[Place]], name: Callable[[Place], str]) -> Study:
    """Complete a study with the places in each setup's line whose chance is closest to its aim."""
    figures, aim = study.figures, study.aim
    assert aim is not None
    clauses, marked = [], []
    for line in lines:
        known = {place: figures[place] for place in line if place in figures}
        if not known:
            clauses.append("")
            continue
        closest = min(known.values(), key=lambda chance: abs(chance - aim))
        first, *equals = (place for place, chance in known.items() if chance == closest)
        clause = f"the closest to {percent(aim)} is {name(first)}, at {study.text(first)}"
        if equals:
            clause += f", equalled by {len(equals)} more"
        if not min(known.values()) <= aim <= max(known.values()):
            clause += f". Nothing in this range is as {'high' if aim > closest else 'low'}"
        clauses.append(clause)
        marked += [first, *equals]
    return study.with_finding(by_setup(question.names, clauses), meaning_of_success(question), marked=marked)


def exchange_rate(study: Study, column: int) -> tuple[str, list[Place]]:
    """For a grid of two rows: where the first one matches a column of the second, and the cells that show it."""
    figures, start = study.figures, (1, column)
    if len(study.rows) != 2 or study.grouped or start not in figures:
        return "", []
    across, (plain, changed) = study.columns_title, (f"{study.rows_title} {row.name}" for row in study.rows)
    lead = f"At {across} {study.columns[column].name}, {changed} gives {study.text(start)}. With {plain}, that"
    line = [(0, at) for at in range(len(study.columns)) if (0, at) in figures]
    for place in line:
        if figures[place] == figures[start]:
            return f"{lead} takes {across} {study.columns[place[1]].name}.", [start, place]
    for pair in pairwise(line):
        if (figures[pair[0]] < figures[start]) != (figures[pair[1]] < figures[start]):
            ends = " and ".join(f"{study.columns[place[1]].name} ({study.text(place)})" for place in pair)
            return f"{lead} lies between {ends}.", [start, *pair]
    return f"{lead} lies outside this range.", [start]
