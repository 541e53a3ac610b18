"""Outcomes: what a roll can come to, and the colour of each."""

from msgspec import Struct

SUCCESS = "success"
TONES = ("dire", "bad", "mixed", "good", "great", "best")


class Outcome(Struct, frozen=True):
    """One result that a roll can have.

    ``tone`` picks its colour. ``tags`` name the wider results that it counts towards, such as success.
    """

    id: str
    label: str
    tone: str
    tags: tuple[str, ...] = ()


LOSE = Outcome(id="lose", label="Lose", tone="bad")
TIE = Outcome(id="tie", label="Tie", tone="mixed")
WIN = Outcome(id="win", label="Win", tone="good", tags=(SUCCESS,))
FAILED = Outcome(id="failure", label="Failure", tone="bad")
SUCCEEDED = Outcome(id="success", label="Success", tone="good", tags=(SUCCESS,))


class Verdict(Struct, frozen=True):
    """How a throw was judged.

    ``remark`` explains an outcome that the total alone would not give. ``special_throw`` is a name such as
    "critical", and is empty for an ordinary throw.
    """

    outcome: Outcome
    remark: str = ""
    special_throw: str = ""


def net_label(label: str, opposite: str) -> str:
    """Return what a tally is called as one number, such as "Advantage less threat"."""
    if opposite:
        return f"{label} less {opposite.lower()}"
    return label


def graded_tone(count: int, most: int) -> str:
    """Return the colour for a count from 0 to ``most``, such as 2 successes out of 4. More is better.

    Only 0 gets the worst colour, and only ``most`` gets the best.
    """
    # A short range uses fewer colours, so that each count has one of its own.
    if most == 1:
        tones = ["bad", "good"]
    elif most == 2:
        tones = ["bad", "mixed", "good"]
    elif most == 3:
        tones = ["dire", "bad", "mixed", "good"]
    else:
        tones = ["dire", "bad", "mixed", "good", "great"]
    if count == most:
        return tones[-1]
    if count == 0:
        return tones[0]
    # The counts in between are shared out evenly among the colours in between.
    middle_tones = tones[1:-1]
    middle_counts = range(1, most)
    position = middle_counts.index(count)
    return middle_tones[position * len(middle_tones) // len(middle_counts)]
