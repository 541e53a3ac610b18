"""Chooses the range across which the Lab varies something, until the user chooses another."""

from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import replace

from companion.dice.pool import Term
from companion.dice.work_budget import OutOfReachError, separate_budget
from companion.engine.check import Side
from companion.engine.controls import (
    SmallCount,
)
from companion.lab.setups import ALL_TOGETHER, LabSetup
from companion.lab.variables import Variable, outcomes_in

_USUAL_REACH = 5  # How far a number is varied to each side of its value.
_WIDEST_SPAN_OF_TOTALS = 100  # Likely totals that lie further apart are narrowed to about this.
_UNLIKELY_ONE_IN = 1000  # The totals at either end that are together this rare are not tried as targets.
_BUDGET_FOR_LIKELY_TOTALS = 1_000_000


def usual_span(variable: Variable, setups: Sequence[LabSetup]) -> tuple[int, int]:
    """Return the first and last position to vary across, until the user chooses.

    A number is varied around its present value. A target that is not set is varied across the likely totals. A choice
    is varied across those of its options that have the same outcomes.
    """
    low, high = variable.limits
    if variable.options:
        return _options_with_same_outcomes(variable, setups[0])
    if isinstance(variable.control, SmallCount):  # A count, such as of edges, runs from none through each named step.
        return 0, len(variable.control.step_labels)
    if variable.is_unset:
        # Keep both ends within the variable's limits.
        first, last = (min(max(end, low), high) for end in _likely_totals(setups))
        return first, last
    too_wide_to_show_whole = high - low > 2 * _USUAL_REACH + 1
    if too_wide_to_show_whole:
        low, high = max(low, variable.present_value - _USUAL_REACH), min(high, variable.present_value + _USUAL_REACH)
    return _trimmed_to_rollable(variable, setups[0], low, high)


def _trimmed_to_rollable(variable: Variable, setup: LabSetup, low: int, high: int) -> tuple[int, int]:
    """Trim from both ends of a span the values at which the setup cannot be rolled, unless that would leave none."""
    rollable = []
    for position in range(low, high + 1):
        can_be_rolled = outcomes_in(variable.setup_at(setup, position)) is not None
        if can_be_rolled:
            rollable.append(position)
    if rollable:
        return (rollable[0], rollable[-1])
    return (low, high)


def _options_with_same_outcomes(variable: Variable, setup: LabSetup) -> tuple[int, int]:
    """Return the first and last position of a run of neighbouring options that all give the roll the same outcomes.

    A test's difficulties are such a run. The run that holds the present option is preferred, and then the longest. If
    no two neighbours have the same outcomes, the result spans all the options.
    """
    setup = replace(setup, member_name=ALL_TOGETHER)  # Compare the roll's outcomes, whichever member is being studied.
    positions = range(len(variable.options))
    grouped_by_outcomes = groupby(positions, key=lambda position: outcomes_in(variable.setup_at(setup, position)))
    runs = [list(run) for _outcomes, run in grouped_by_outcomes]

    def preference(run: list[int]) -> tuple[bool, int]:
        """Rank a run: first by whether it holds the present option along with others, and then by its length."""
        has_present_option = len(run) > 1 and variable.present_position in run
        return has_present_option, len(run)

    best_run = max(runs, key=preference)
    if len(best_run) > 1:
        return (best_run[0], best_run[-1])
    return variable.limits


def _likely_totals(setups: Sequence[LabSetup]) -> tuple[int, int]:
    """Return the lowest and highest likely totals of any setup, narrowed from both ends if they are too far apart."""
    ends = []
    for setup in setups:
        can_be_rolled = outcomes_in(setup) is not None
        if can_be_rolled and (actor := setup.whole_check.actor_throw):
            ends += [end + actor.bonus for end in _likely_ends(actor)]
    if not ends:
        return 0, 0  # No setup has totals to go by.
    low, high = min(ends), max(ends)
    cut_from_each_end = max(0, high - low - _WIDEST_SPAN_OF_TOTALS) // 2
    return low + cut_from_each_end, high - cut_from_each_end


def _likely_ends(actor: Side) -> tuple[int, int]:
    """Return the lowest and highest likely values of a side's dice, before modifiers, leaving out the rare tails.

    If the distribution is too costly to work out, the lowest and highest possible values stand in.
    """
    try:
        with separate_budget(_BUDGET_FOR_LIKELY_TOTALS):
            values = actor.dice.distribution()
    except OutOfReachError:
        if not isinstance(actor.dice, Term):
            raise  # A homebrew's named pools have no bounds to fall back on.
        return actor.dice.bounds()
    tail_weight = values.total_weight // _UNLIKELY_ONE_IN
    likely = []
    weight_below = 0
    for value, weight in values.weights.items():
        in_low_tail = weight_below + weight <= tail_weight
        in_high_tail = values.total_weight - weight_below <= tail_weight
        if not in_low_tail and not in_high_tail:
            likely.append(value)
        weight_below += weight
    return likely[0], likely[-1]
