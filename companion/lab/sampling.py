"""What varying a setup does to it: which values are worth trying, and which controls stop applying."""

from collections.abc import Sequence

from companion.lab.setups import LabSetup
from companion.lab.variables import Axis


def points_to_sample(axes: Sequence[Axis]) -> list[tuple[int, ...]]:
    """Return the points at which to see what outcomes the setups have. A point has a position for each axis.

    One axis moves at a time, while the others stay at their first position: (0, 0), (1, 0), (5, 0), (0, 1). Every
    option of a choice is tried. Of a number, only its first two values, its last and its present one are.
    """
    starts = [axis.first for axis in axes]
    points = [tuple(starts)]
    for index, axis in enumerate(axes):
        is_choice = bool(axis.variable.options)
        numbers_to_try = (*axis.positions[:2], axis.last, axis.variable.present_position)
        for position in axis.positions:
            if is_choice or position in numbers_to_try:
                point = list(starts)
                point[index] = position
                points.append(tuple(point))
    return list(dict.fromkeys(points))  # Without repeats.


def keys_switched_off_by(axis: Axis, setup: LabSetup) -> set[str]:
    """Return the keys of a setup's controls that stop applying once an axis is varied.

    For example, varying a target number turns a contest into a roll against that number, so the opponent's
    controls no longer apply.
    """
    if not axis.variable.is_unset:
        return set()  # The control is already in use, so varying it leaves the kind of roll as it is.
    varied_values = axis.variable.setup_at(setup, axis.first).values
    keys = set()
    for control in setup.game.controls:
        applies_once_varied = not control.unmet_need(varied_values)
        if applies_once_varied:
            continue
        applies_now = not control.unmet_need(setup.values)
        if applies_now:
            keys.add(control.key)
    return keys
