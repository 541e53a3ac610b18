"""A question for the Lab, and what can be varied and measured in its setups."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.check import Check, Solo
from companion.engine.outcomes import Outcome
from companion.errors import InputError, quoted
from companion.lab.captions import caption_of, names_of
from companion.lab.counting import Counting
from companion.lab.further_measures import (
    DAMAGE,
    DEVIATION,
    MEAN,
    PERCENTILE,
    ROLLS_NEEDED,
    WITH_REROLL,
    percentile_measure,
    rolls_needed_measure,
)
from companion.lab.measures import FOR_ANY_OUTCOMES, PLUS_ONE, Measure, measures_of, tag_and_tally_measures
from companion.lab.same_throw import throws_alike
from companion.lab.sampling import keys_switched_off_by, points_to_sample
from companion.lab.setups import LETTERS, LabSetup
from companion.lab.spans import usual_span
from companion.lab.study import Unit
from companion.lab.variables import Axis, Variable, outcomes_in, variables_of

MOST_VALUES = 200
MOST_ROLLS = 1200
_TOO_LONG_FOR_A_CHANCE = 20  # Characters.
# The measures that are more than one figure.
EVERY_OUTCOME = "every outcome"
EVERY_TOTAL = "every total"
TOTAL_IN_BRIEF = "total in brief"
SUCCESS_IN_BRIEF = "in brief"
BEFORE_AND_AFTER = "before and after"
TIERS_ON_OTHER_DICE = "matching"


LARGEST_MEASURE_PARAMETER = 99


class _Parameter(Struct, frozen=True):
    """A number that a measure needs: what it is called, and its value until the user chooses another."""

    label: str
    usual: int


_PARAMETERS = {PERCENTILE: _Parameter("Percentile", usual=50), ROLLS_NEEDED: _Parameter("Successes", usual=3)}


class Varied(Struct, frozen=True):
    """A request to vary one variable across a ``span``: its first and last position.

    With no span, ``usual_span`` picks one to suit the setups, and picks again whenever they change.
    """

    key: str
    span: tuple[int, int] | None = None


class Question(Struct, frozen=True, eq=False, dict=True):
    """Some setups, what to vary in them, and what to measure.

    ``varied`` and ``wanted_measure`` are what the user chose to vary and to measure. A choice that does not suit the
    setups is kept but ignored, so ``axes`` and ``measure_key`` give what is really in force. ``solve_for`` is a chance
    as it was typed, such as "65". ``new_dice`` are the dice for "The same tiers on other dice".
    ``parameter_by_measure`` has the number that a measure needs, by its key. ``renamed`` has the user's own words for
    the title and the columns, by the usual ones.
    """

    setups: tuple[LabSetup, ...]
    varied: tuple[Varied, ...] = ()
    wanted_measure: str = EVERY_OUTCOME
    solve_for: str = ""
    new_dice: str = "2d8"
    counting: Counting = Counting.EXACTLY
    parameter_by_measure: Mapping[str, int] = {}
    name: str = ""
    renamed: Mapping[str, str] = {}

    def without_caches(self) -> Question:
        """Return a copy that has none of its cached properties, so that it can be pickled."""
        # ``replace`` copies only a struct's fields, and so leaves its cached properties behind.
        return replace(self, setups=tuple(replace(setup) for setup in self.setups))

    @cached_property
    def variables(self) -> list[Variable]:
        """Everything that the user may choose to vary in these setups."""
        return variables_of(self.setups)

    def variables_still_free(self, axes: Sequence[Axis]) -> dict[str, Variable]:
        """Return the variables that can still be varied once these axes are, by key.

        That leaves out the axes' own variables, and any that sets a control which an axis sets or switches off.
        """
        offered = {variable.key: variable for variable in self.variables}
        for axis in axes:
            taken_keys = axis.variable.overridden_keys | keys_switched_off_by(axis, self.setups[0])
            offered = {
                key: variable
                for key, variable in offered.items()
                if variable is not axis.variable and variable.overridden_keys.isdisjoint(taken_keys)
            }
        return offered

    @cached_property
    def axes(self) -> list[Axis]:
        """What is really varied: each requested control that these setups have, over a span within its limits."""
        axes: list[Axis] = []
        for requested in self.varied:
            if variable := self.variables_still_free(axes).get(requested.key):
                low, high = variable.limits
                span = requested.span or usual_span(variable, self.setups)
                first, last = (min(max(end, low), high) for end in span)  # Keep both ends within the limits.
                axes.append(Axis(variable, first, last))
        return axes

    @property
    def varied_in_force(self) -> list[Varied]:
        """What the question asks to vary, without whatever its setups no longer have."""
        keys_in_force = {axis.variable.key for axis in self.axes}
        return [varied for varied in self.varied if varied.key in keys_in_force]

    @property
    def varied_keys(self) -> set[str]:
        """The keys of the controls whose own values are ignored, because an axis sets them or switches them off."""
        keys: set[str] = set()
        for axis in self.axes:
            keys.update(axis.variable.overridden_keys, keys_switched_off_by(axis, self.setups[0]))
        return keys

    @property
    def usual_setup_names(self) -> list[str]:
        """A name for each setup: its letter and what sets it apart, such as "B: Boosted on"."""
        return names_of(self.setups, self.varied_keys)

    @property
    def setup_names(self) -> list[str]:
        """The name of each setup: the user's own, or else the usual one."""
        return [setup.name or usual for setup, usual in zip(self.setups, self.usual_setup_names, strict=True)]

    @property
    def custom_names(self) -> dict[str, str]:
        """The user's own names for the title, columns and setups, each keyed by the usual name that it replaces."""
        own_by_usual = dict(self.renamed)
        for setup, usual_name in zip(self.setups, self.usual_setup_names, strict=True):
            if setup.name:
                own_by_usual[usual_name] = setup.name
        return own_by_usual

    def with_custom_names(self, own_by_usual: Mapping[str, str]) -> Question:
        """Return the question with the user's own names for its title, columns and setups.

        ``own_by_usual`` is as ``custom_names`` gives it, and replaces all earlier names. A setup's name is kept in the
        setup itself, and so stays with it when its usual name changes. The other names go in ``renamed``.
        """
        usual_setup_names = self.usual_setup_names
        setups = [
            replace(setup, name=own_by_usual.get(usual, ""))
            for setup, usual in zip(self.setups, usual_setup_names, strict=True)
        ]
        renamed = {usual: own for usual, own in own_by_usual.items() if usual not in usual_setup_names}
        return replace(self, setups=tuple(setups), renamed=renamed)

    @property
    def caption(self) -> str:
        """A line that says what all the setups have in common."""
        return caption_of(self.setups, self.varied_keys)

    def setup_at(self, setup: LabSetup, *positions: int) -> LabSetup:
        """Return a copy of a setup with the variables set to ``positions``, which has one position for each axis."""
        for axis, position in zip(self.axes, positions, strict=True):
            setup = axis.variable.setup_at(setup, position)
        return setup

    @cached_property
    def samples(self) -> list[list[LabSetup]]:
        """A few copies of each setup, with the variables at different values: enough to tell which outcomes it has.

        Only the copies that can be rolled are kept, so a setup's list may be empty.
        """
        sample_points = points_to_sample(self.axes)
        samples = []
        for setup in self.setups:
            variations = [self._varied_if_rollable(setup, positions) for positions in sample_points]
            samples.append([variation for variation in variations if variation])
        return samples

    @cached_property
    def sampled_checks(self) -> list[Check]:
        """The checks of all the setups' ``samples``, in one list."""
        checks = []
        for samples in self.samples:
            checks += [sample.check for sample in samples]
        return checks

    @cached_property
    def outcomes(self) -> tuple[Outcome, ...] | None:
        """The outcomes that every setup has at every sampled point of the axes, or None if they differ.

        The tuple is empty for plain dice, which have only totals.
        """
        found = {check.outcomes for check in self.sampled_checks}
        if len(found) == 1:
            return found.pop()
        return None

    @cached_property
    def measures(self) -> dict[str, Measure]:
        """The single figures that can be measured for these setups, by key."""
        outcomes_differ = self.outcomes is None
        if outcomes_differ:
            offered = list(FOR_ANY_OUTCOMES)
        elif self.outcomes:
            offered = [*measures_of(self.outcomes), PLUS_ONE]
        else:
            offered = []  # Plain dice have no outcomes to measure.
        has_outcomes = bool(offered)
        if has_outcomes:
            offered += [WITH_REROLL, rolls_needed_measure(self._parameter_for(ROLLS_NEEDED)), DAMAGE]
        if self._has_totals:
            offered += [MEAN, DEVIATION, percentile_measure(self._parameter_for(PERCENTILE))]
        offered += tag_and_tally_measures(self.sampled_checks)  # A homebrew's tags and tallies.
        if not any(setup.takes_modifier for setup in self.setups):
            offered = [measure for measure in offered if measure is not PLUS_ONE]
        return {measure.key: measure for measure in offered}

    @property
    def _has_totals(self) -> bool:
        """Whether every setup is a solo roll, and so has a single total. A contest or a group has several."""
        return bool(self.sampled_checks) and all(isinstance(check, Solo) for check in self.sampled_checks)

    def _parameter_for(self, key: str) -> int:
        """Return the number that a measure needs, such as which percentile: the user's choice, or the usual one."""
        return self.parameter_by_measure.get(key, _PARAMETERS[key].usual)

    @property
    def parameter_label(self) -> str:
        """What the number that the measure needs is called, such as "Percentile"; or "" if it needs none."""
        if self.measure_key in _PARAMETERS:
            return _PARAMETERS[self.measure_key].label
        return ""

    @property
    def measure_parameter(self) -> int:
        """The number that the measure needs, such as which percentile. Raises KeyError if it needs none."""
        return self._parameter_for(self.measure_key)

    @property
    def offers_at_least_or_most(self) -> bool:
        """Whether "at least" and "at most" apply: the study runs through outcomes, totals or numbers of rolls."""
        if self.measure_key == EVERY_OUTCOME:
            return True
        nothing_is_varied = not self.axes
        return nothing_is_varied and self.measure_key in (EVERY_TOTAL, ROLLS_NEEDED)

    def _overviews(self) -> dict[str, str]:
        """Return the labels of the studies that show several figures at once, by key."""
        overviews = {}
        sweeps_one_setup = len(self.setups) == 1 and len(self.axes) == 1
        something_is_varied = bool(self.axes)
        # ``outcomes`` is None if the setups' outcomes differ, and () for plain dice, which have only totals.
        setups_have_same_outcomes = bool(self.outcomes)
        if setups_have_same_outcomes and (sweeps_one_setup or not something_is_varied):
            overviews[EVERY_OUTCOME] = "Every outcome"
        if something_is_varied:
            return overviews
        are_plain_dice = self.outcomes == ()
        if not are_plain_dice:
            overviews[SUCCESS_IN_BRIEF] = "Success, and what +1 is worth"
        if self._has_totals:
            overviews[EVERY_TOTAL] = "Every total"
            overviews[TOTAL_IN_BRIEF] = "Mean, deviation and percentiles"
        return overviews

    def _single_figures(self) -> dict[str, str]:
        """Return the labels of the single figures that are worth charting, by key.

        If nothing is varied, a figure that one of the ``_overviews`` already shows is left out. But if several setups
        share their outcomes, single chances are worth setting side by side, so those stay.
        """
        labels = {key: measure.label for key, measure in self.measures.items()}
        # These two measures' own labels include the number that the user chose, so labels without it are used here.
        if PERCENTILE in labels:
            labels[PERCENTILE] = "A percentile of the total"
        if ROLLS_NEEDED in labels:
            labels[ROLLS_NEEDED] = "Rolls to reach some successes"
        if self.axes:  # Any figure can be charted against what is varied.
            return labels
        several_share_outcomes = len(self.setups) > 1 and bool(self.outcomes)
        if several_share_outcomes:
            non_chances_in_overviews = (PLUS_ONE.key, MEAN.key, DEVIATION.key)
            return {key: label for key, label in labels.items() if key not in non_chances_in_overviews}
        in_no_overview = (WITH_REROLL.key, ROLLS_NEEDED, DAMAGE.key, PERCENTILE)
        return {key: label for key, label in labels.items() if key in in_no_overview}

    @cached_property
    def measure_labels(self) -> dict[str, str]:
        """The label of everything that can be measured, by key. The first is the default."""
        axes = self.axes
        has_one_setup = len(self.setups) == 1
        is_grid = len(axes) > 1
        share_outcomes = bool(self.outcomes)  # Every setup has the same named outcomes, at every value.
        offered = self._overviews() | self._single_figures()
        # The two special studies.
        if share_outcomes and not is_grid and self._has_pair_with_same_dice():
            offered[BEFORE_AND_AFTER] = "Before and after, on the same dice"
        is_one_fixed_roll = has_one_setup and not axes
        if share_outcomes and is_one_fixed_roll and isinstance(self.sampled_checks[0], Solo):
            offered[TIERS_ON_OTHER_DICE] = "The same tiers on other dice"
        return offered

    @property
    def measure_key(self) -> str:
        """The key of what is measured: ``wanted_measure`` if that is on offer, and otherwise the first that is."""
        if self.wanted_measure in self.measure_labels:
            return self.wanted_measure
        return next(iter(self.measure_labels))

    @property
    def can_solve(self) -> bool:
        """Whether "Solve for" applies: something is varied, and the measure is a single chance."""
        measure = self.measures.get(self.measure_key)
        return bool(self.axes and measure and measure.unit is Unit.CHANCE)

    @property
    def chance_to_solve_for(self) -> Fraction | None:
        """The chance to solve for, or None if there is none. Raises InputError if what was typed is not a chance."""
        typed = self.solve_for.replace("%", "").replace(",", ".").strip()
        if not (self.can_solve and typed):
            return None
        without_decimal_point = typed.replace(".", "", 1)
        is_number = len(typed) < _TOO_LONG_FOR_A_CHANCE and without_decimal_point.isdecimal()
        if is_number and Fraction(typed) <= 100:
            return Fraction(typed) / 100
        raise InputError(f"Solve for a chance from 0 to 100, such as 65; not {quoted(self.solve_for)}.")

    def refuse_if_unanswerable(self) -> None:
        """Raise InputError if the study is too large, or if a setup can be rolled at none of the sampled values."""
        rolls = len(self.setups)
        for axis in self.axes:
            rolls *= len(axis.positions)
            if len(axis.positions) > MOST_VALUES:
                raise InputError(f"Vary {axis.variable.title} across at most {MOST_VALUES} values.")
        if rolls > MOST_ROLLS:
            raise InputError(f"That is {rolls:,} rolls, and a study can have {MOST_ROLLS:,}. Narrow a range.")
        for letter, setup, samples in zip(LETTERS, self.setups, self.samples, strict=False):
            if not samples:
                # The setup cannot be rolled at any sampled value, so the reason at the first value will do.
                first_positions = [axis.first for axis in self.axes]
                refusal = self.setup_at(setup, *first_positions).refusal
                if len(self.setups) > 1:
                    refusal = f"Setup {letter}: {refusal}"
                raise InputError(refusal)

    def before_and_after_pairs(self) -> list[tuple[LabSetup | None, LabSetup | None]]:
        """Return the (before, after) pairs of setups to compare. None stands for a setup that cannot be rolled.

        If something is varied, each setup at its first value is paired with itself at its last. Otherwise the first
        setup is paired with each of the others.
        """
        if not self.axes:
            before, *others = [self._varied_if_rollable(setup, positions=()) for setup in self.setups]
            return [(before, after) for after in others]
        first, last = self.axes[0].first, self.axes[0].last
        return [
            (self._varied_if_rollable(setup, [first]), self._varied_if_rollable(setup, [last])) for setup in self.setups
        ]

    def _has_pair_with_same_dice(self) -> bool:
        """Return whether any before-and-after pair has two setups that can be rolled and that throw the same dice."""
        for before, after in self.before_and_after_pairs():
            if before and after and throws_alike(before.check, after.check):
                return True
        return False

    def _varied_if_rollable(self, setup: LabSetup, positions: Sequence[int]) -> LabSetup | None:
        """Return the setup with the variables set to ``positions``, or None if it cannot be rolled that way."""
        try:
            varied = self.setup_at(setup, *positions)
        except InputError:
            return None
        can_be_rolled = outcomes_in(varied) is not None
        if can_be_rolled:
            return varied
        return None
