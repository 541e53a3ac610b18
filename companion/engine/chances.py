"""The exact odds of a roll, as data. The ``odds`` module works them out."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from msgspec import Struct

from companion.dice.distribution import Distribution
from companion.engine.outcomes import Outcome, net_label

Figure = tuple[str, Fraction]
IT_DEPENDS = Outcome("", "it depends on the dice", "muted")


class Spread(Struct, frozen=True, eq=False):
    """The totals of a roll, or the margins of a contest, the outcome that each gives, and those flagged.

    A total that gives different outcomes, by how the dice show it, has IT_DEPENDS. ``name`` is what a total is called.
    """

    values: Distribution
    outcomes: Mapping[int, Outcome]
    of_margins: bool = False
    flagged: frozenset[int] = frozenset()
    name: str = "Total"


class TagOdds(Struct, frozen=True):
    id: str
    label: str
    chance: Fraction


class TallyOdds(Struct, frozen=True, eq=False):
    """The odds of a number that stands beside the outcome. Below 0 it counts its ``opposite``, if it has one."""

    id: str
    label: str
    values: Distribution
    opposite: str = ""

    @property
    def spread(self) -> Spread:
        if self.opposite:
            tones = ("bad", "muted", "good")
        else:
            tones = ("mixed",) * 3
        outcomes = {n: Outcome(str(n), str(n), tones[(n >= 0) + (n > 0)]) for n in self.values.weights}
        return Spread(self.values, outcomes, name=net_label(self.label, self.opposite))


@dataclass(frozen=True, eq=False)
class Odds:
    """``weights`` runs from the worst outcome to the best. ``figures`` are further chances worth telling.

    A crowd has ``parts``. Where it has no ``overall`` outcome, the weights and the spread are its first member's.
    For plain dice the total itself matters (``numeric``), and with no target each is an outcome (``of_totals``).
    Those of a series are its first roll's, which is made this many ``times``; its other rolls are ``tallies``.
    """

    weights: Mapping[Outcome, int]
    total: int
    spread: Spread | None = None
    figures: tuple[Figure, ...] = ()
    parts: tuple[tuple[str, "Odds"], ...] = ()
    overall: bool = True
    numeric: bool = False
    of_totals: bool = False
    tags: tuple[TagOdds, ...] = ()
    tallies: tuple[TallyOdds, ...] = ()
    times: int = 1
    contested: bool = False

    @property
    def by_outcome(self) -> bool:
        """Whether a bar for each outcome is the way to show these."""
        return self.overall and not self.of_totals

    def comparable_with(self, other: "Odds") -> bool:
        return self.by_outcome and other.weights.keys() == self.weights.keys()

    def chances(self) -> dict[Outcome, Fraction]:
        return {outcome: Fraction(weight, self.total) for outcome, weight in self.weights.items()}

    def by_id(self) -> dict[str, Fraction]:
        return {outcome.id: Fraction(weight, self.total) for outcome, weight in self.weights.items()}

    def tagged(self, tag: str) -> Fraction:
        return Fraction(sum(weight for outcome, weight in self.weights.items() if tag in outcome.tags), self.total)
