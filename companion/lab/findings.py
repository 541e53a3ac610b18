"""What a finished study shows, in a sentence or two."""

from collections.abc import Callable, Collection, Sequence
from fractions import Fraction
from itertools import pairwise

from companion.dice.percent import percent
from companion.engine.outcomes import SUCCESS
from companion.lab.further_measures import ROLLS_NEEDED, WITH_REROLL
from companion.lab.measures import ANY_SUCCESS, PLUS_ONE, successes_of
from companion.lab.question import SUCCESS_IN_BRIEF, Question
from companion.lab.study import Place, Study
from companion.words import joined, listed

_LONGEST_LEAD = 32  # If any setup's name is longer than this, the sentences start with only the letters.


def sentences_by_setup(names: Sequence[str], clauses: Sequence[str]) -> str:
    """Make a sentence of each setup's clause, as in "B (Boosted): 78% for Win".

    A lone setup is not named. A setup that has no figures has an empty clause, and gets no sentence.
    """
    if len(clauses) == 1:
        (clause,) = clauses
        if not clause:
            return ""
        return f"{clause[0].upper()}{clause[1:]}."
    names_are_short = all(len(name) <= _LONGEST_LEAD for name in names)
    sentences = []
    for name, clause in zip(names, clauses, strict=True):
        lead, _, description = name.partition(": ")  # A name is a letter, then any description: "B: Boosted".
        if names_are_short and description:
            lead += f" ({description})"
        if clause:
            sentences.append(f"{lead}: {clause}.")
    return " ".join(sentences)


def meaning_of_success(question: Question) -> str:
    """Return a sentence that says which outcomes count as a success, for rolls whose game calls none a success.

    It is empty if there are no such rolls, or if the question does not measure success.
    """
    if question.measure_key not in (ANY_SUCCESS.key, PLUS_ONE.key, SUCCESS_IN_BRIEF, WITH_REROLL.key, ROLLS_NEEDED):
        return ""
    meanings = []
    for check in question.sampled_checks:
        names_a_success = any(SUCCESS in outcome.tags for outcome in check.outcomes)
        if check.outcomes and not names_a_success:
            stand_ins = [outcome.label for outcome in successes_of(check)]
            meanings.append(listed(stand_ins, "or"))
    if meanings:
        distinct_meanings = "; or ".join(dict.fromkeys(meanings))
        return f"Where a roll names no success, {distinct_meanings} counts as one."
    return ""


def describe_extremes(study: Study, places: Sequence[Place]) -> str:
    """Describe the least and the greatest figure among some cells, in row order: "from 10% at -2 to 60% at +3".

    The result is empty if none of the cells has a figure.
    """
    figures = study.figures
    known = [place for place in places if place in figures]
    if not known:
        return ""
    place_of_least = min(known, key=lambda place: figures[place])
    place_of_greatest = max(known, key=lambda place: figures[place])
    first, last = sorted([place_of_least, place_of_greatest])
    if first == last:
        return f"{study.cell_text(first)} throughout"
    (first_row, _) = first
    (last_row, _) = last
    first_name = study.rows[first_row].name
    last_name = study.rows[last_row].name
    return f"from {study.cell_text(first)} at {first_name} to {study.cell_text(last)} at {last_name}"


def solve_for_aim(
    question: Question, study: Study, places_by_setup: Sequence[Sequence[Place]], name_cell: Callable[[Place], str]
) -> Study:
    """Complete a study by finding, for each setup, the cells whose chance is closest to the one that is solved for.

    ``name_cell`` words a cell for the finding, as in "Difficulty Hard".
    """
    figures = study.figures
    chance_to_solve_for = study.chance_to_solve_for
    assert chance_to_solve_for is not None
    clauses = []
    marked = []
    for places in places_by_setup:
        known = {place: figures[place] for place in places if place in figures}
        if not known:
            clauses.append("")  # This setup has no figures, so the finding leaves it out.
            continue
        closest = min(known.values(), key=lambda chance: abs(chance - chance_to_solve_for))
        closest_places = [place for place, chance in known.items() if chance == closest]
        first, *equals = closest_places
        clause = f"the closest to {percent(chance_to_solve_for)} is {name_cell(first)}, at {study.cell_text(first)}"
        if equals:
            clause += f", equalled by {len(equals)} more"
        clauses.append(joined(". ", clause, _why_out_of_range(chance_to_solve_for, known.values())))
        marked += closest_places
    return study.with_finding(
        sentences_by_setup(question.setup_names, clauses), meaning_of_success(question), marked=marked
    )


def _why_out_of_range(aim: Fraction, chances: Collection[Fraction]) -> str:
    """Return a remark if the aim is above or below all the chances, and otherwise ""."""
    if aim > max(chances):
        return "Nothing in this range is as high"
    if aim < min(chances):
        return "Nothing in this range is as low"
    return ""


def exchange_rate_finding(study: Study, column: int) -> tuple[str, list[Place]]:
    """Return a sentence such as "Boosted is worth between 2 and 3 bonus dice", and the grid's cells that show it.

    In that example, the first row is Boosted off, the second is Boosted on, and each column is a number of bonus dice.
    The comparison *starts* at the second row's cell in ``column``, and looks along the first row for the same figure.
    The sentence is empty unless the grid has one setup, exactly two rows, and a figure at the start.
    """
    figures = study.figures
    second_row = 1
    start = (second_row, column)
    has_several_setups = study.has_row_groups
    if len(study.rows) != 2 or has_several_setups or start not in figures:
        return "", []
    # A toggle goes by its name alone: "Boosted", not "Boosted on".
    subject = f"{study.rows_title} {study.rows[second_row].name}".removesuffix(" on")
    # Find where the first row, without the change, does as well as the second row does at the start.
    matching = _matching_cells(study, figures[start])
    if not matching:
        return f"No change of {study.columns_title} in this grid is worth as much as {subject}.", [start]
    amount = _at_or_between(study, matching)
    cells_to_mark = [start, *matching]
    start_name = study.columns[column].name
    if start_name == "0":  # Counting from none, the column's value is also the size of the change.
        return f"{subject} is worth {amount} {study.columns_title.lower()}.", cells_to_mark
    return f"{subject} is like changing {study.columns_title} from {start_name} to {amount}.", cells_to_mark


def _at_or_between(study: Study, cells: Sequence[Place]) -> str:
    """Name the column of one cell, as in "2"; or those of two cells, as in "between 2 and 3"."""
    names = [study.columns[column].name for _row, column in cells]
    if len(names) == 1:
        return names[0]
    return f"between {' and '.join(names)}"


def _matching_cells(study: Study, figure: Fraction) -> list[Place]:
    """Return the cell of the first row that equals a figure; or else two neighbours that it lies between."""
    figures = study.figures
    first_row = [(0, column) for column in range(len(study.columns)) if (0, column) in figures]
    for place in first_row:
        if figures[place] == figure:
            return [place]
    for left, right in pairwise(first_row):
        lower, higher = sorted([figures[left], figures[right]])
        if lower < figure < higher:
            return [left, right]
    return []
