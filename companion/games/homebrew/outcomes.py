"""A homebrew's outcomes, in either version of the format."""

from collections.abc import Mapping, Sequence

from companion.engine.outcomes import SUCCESS, TONES, Outcome, Verdict
from companion.games.homebrew.section import Section
from companion.words import joined

MOST_OUTCOMES = 10
_USUAL_TONES = {2: ("bad", "good"), 3: ("bad", "mixed", "good"), 4: TONES[:4], 5: TONES[:5], 6: TONES}


def read_outcomes(sections: Mapping[str, Section]) -> tuple[Outcome, ...]:
    """Read the outcomes from their tables, which are given by id, worst first."""
    count = len(sections)
    usual_tones: Sequence[str]
    if count in _USUAL_TONES:
        usual_tones = _USUAL_TONES[count]
    else:  # With more outcomes than tones, the tones are spread evenly, and neighbours may share one.
        usual_tones = [TONES[place * len(TONES) // count] for place in range(count)]
    outcomes: list[Outcome] = []
    for (outcome_id, section), usual_tone in zip(sections.items(), usual_tones, strict=True):
        label = section.label(outcome_id, taken=[outcome.label for outcome in outcomes])
        tone = section.one_of("tone", TONES, usual_tone)
        tags: tuple[str, ...] = ()
        if section.switch("success"):
            tags = (SUCCESS,)
        outcomes.append(Outcome(id=outcome_id, label=label, tone=tone, tags=tags))
    return tuple(outcomes)


def shifted(outcomes: Sequence[Outcome], place: int, steps: int, remark: str = "") -> Verdict:
    """Return the outcome so many steps above the one at ``place``, stopping at the ends of the list.

    The verdict's remark is ``remark``, followed by any change, such as "Miss becomes Hit".
    """
    original = outcomes[place]
    best_place = len(outcomes) - 1
    new_place = min(max(place + steps, 0), best_place)
    moved = outcomes[new_place]
    if moved is original:
        change = ""
    else:
        change = f"{original.label} becomes {moved.label}"
    return Verdict(moved, joined(", ", remark, change))
