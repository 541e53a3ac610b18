"""A homebrew's outcomes, in either version of the format."""

from collections.abc import Mapping, Sequence

from companion.engine.outcomes import SUCCESS, TONES, Outcome, Verdict
from companion.games.homebrew.section import Section

MOST_OUTCOMES = 10
_USUAL_TONES = {2: ("bad", "good"), 3: ("bad", "mixed", "good"), 4: TONES[:4], 5: TONES[:5], 6: TONES}


def read_outcomes(sections: Mapping[str, Section]) -> tuple[Outcome, ...]:
    """``sections`` has each one's table by its id, worst first."""
    count, outcomes = len(sections), list[Outcome]()
    usual = _USUAL_TONES.get(count, [TONES[each * len(TONES) // count] for each in range(count)])
    for (name, section), tone in zip(sections.items(), usual, strict=True):
        label = section.label(name, taken=[outcome.label for outcome in outcomes])
        outcomes.append(
            Outcome(name, label, section.one_of("tone", TONES, tone), (SUCCESS,) * section.switch("success"))
        )
    return tuple(outcomes)


def shifted(outcomes: Sequence[Outcome], place: int, steps: int, remark: str = "") -> Verdict:
    """Return the outcome so many steps above the one at ``place``, stopping at the ends of the list."""
    plain, moved = outcomes[place], outcomes[min(max(place + steps, 0), len(outcomes) - 1)]
    if moved is plain:
        change = ""
    else:
        change = f"{plain.label} becomes {moved.label}"
    return Verdict(moved, ", ".join(filter(None, [remark, change])))
