"""The exact odds of a roll, as data. The ``odds`` module works them out."""

from collections.abc import Mapping
from fractions import Fraction

from msgspec import Struct

from companion.dice.distribution import Distribution
from companion.engine.outcomes import Outcome, net_label

Figure = tuple[str, Fraction]  # A label and a chance, such as that of a critical hit.
IT_DEPENDS = Outcome(id="", label="it depends on the dice", tone="muted")
DEFAULT_TOTAL_NAME = "Total"


class Spread(Struct, frozen=True, eq=False):
    """The totals of a roll, or the margins of a contest, with the outcome that each gives.

    A total that gives different outcomes, by how the dice show it, has IT_DEPENDS. ``special_totals`` are those of
    special throws, such as critical hits. ``name`` is what a total is called.
    """

    distribution: Distribution
    outcomes: Mapping[int, Outcome]
    of_margins: bool = False
    special_totals: frozenset[int] = frozenset()
    name: str = DEFAULT_TOTAL_NAME


class TagOdds(Struct, frozen=True):
    """The chance of something that can happen whatever the outcome, such as a glitch."""

    id: str
    label: str
    chance: Fraction


class TallyOdds(Struct, frozen=True, eq=False):
    """The odds of a count that a roll gives besides its outcome, such as Advantage.

    If it has an ``opposite``, such as Threat, then a value of -2 means 2 of that.
    """

    id: str
    label: str
    distribution: Distribution
    opposite: str = ""

    @property
    def spread(self) -> Spread:
        """The tally as a chart takes it, with each count as an outcome of its own."""
        outcomes = {
            count: Outcome(id=str(count), label=str(count), tone=self._tone(count))
            for count in self.distribution.weights
        }
        return Spread(self.distribution, outcomes, name=net_label(self.label, self.opposite))

    def _tone(self, count: int) -> str:
        """Return the colour of a count. Only a tally with an opposite has a good side and a bad side."""
        if not self.opposite:
            return "mixed"
        if count < 0:
            return "bad"
        if count > 0:
            return "good"
        return "muted"


class Odds(Struct, frozen=True, eq=False):
    """The exact odds of a roll.

    For a series of rolls, such as "d20; 2d6", they are the first roll's odds. The later rolls' totals are then given
    in ``tallies``, so that they are shown beside the odds as a homebrew's tallies are.
    """

    weights: Mapping[Outcome, int]  # From the worst outcome to the best.
    total_weight: int  # The sum of the weights. An outcome's chance is its weight over this.
    spread: Spread | None = None
    figures: tuple[Figure, ...] = ()  # Further chances that are worth telling, such as that of a critical hit.
    members_odds: tuple[tuple[str, "Odds"], ...] = ()  # Each member's own odds, by name.
    has_overall_outcome: bool = True  # Without one, the weights and the spread are the first member's.
    total_matters: bool = False  # The total itself matters, as with plain dice.
    outcomes_are_totals: bool = False  # As with plain dice that have no target.
    tags: tuple[TagOdds, ...] = ()
    tallies: tuple[TallyOdds, ...] = ()
    repeats: int = 1  # How often the roll is repeated.
    contested: bool = False
    of_squad: bool = False  # Each of several minions rolls, and the outcomes count how many succeed.
    unknown_figures: tuple[str, ...] = ()  # The names of any further figures that are out of reach.

    @property
    def informative_tallies(self) -> tuple[TallyOdds, ...]:
        """The tallies that tell something: not one that is certain to be 0, nor one that only repeats the total."""
        tallies = []
        for tally in self.tallies:
            is_always_zero = tally.distribution.weights.keys() == {0}
            repeats_the_total = self.spread is not None and tally.label == self.spread.name
            if not (is_always_zero or repeats_the_total):
                tallies.append(tally)
        return tuple(tallies)

    def comparable_with(self, other: "Odds") -> bool:
        """Return whether the two have the same outcomes, so that their bars can be set side by side."""
        if self.outcomes_are_totals:  # Plain totals are never compared in that way.
            return False
        return other.weights.keys() == self.weights.keys()

    def chances(self) -> dict[Outcome, Fraction]:
        return {outcome: Fraction(weight, self.total_weight) for outcome, weight in self.weights.items()}

    def chance_by_outcome_id(self) -> dict[str, Fraction]:
        return {outcome.id: Fraction(weight, self.total_weight) for outcome, weight in self.weights.items()}

    def chance_of_outcomes_tagged(self, tag: str) -> Fraction:
        """Return the chance of an outcome that has the tag, such as success."""
        tagged_weight = sum(weight for outcome, weight in self.weights.items() if tag in outcome.tags)
        return Fraction(tagged_weight, self.total_weight)
