"""Works out again what a stored roll does, with the surges and other changes that were chosen after it was rolled."""

from collections.abc import Callable, Mapping, Sequence

from msgspec.structs import replace

from companion.dice.faces import KeptFaces, TypedFaces
from companion.engine.adjusting import NO_ADJUSTMENT, Adjustment
from companion.engine.situation import Extra, Impact, Participant
from companion.engine.stakes import Stakes
from companion.gameplay.table import Table
from companion.storage.entry import Entry

Adjustments = Mapping[str, Adjustment]  # The GM's changes to each hit, by the target's name.


def reworked_stakes(
    entry: Entry, table: Table, with_stats: Callable[[Participant], Participant], adjustments: Adjustments
) -> Stakes:
    """Return the rules for what a stored roll's outcomes do, against targets whose stats may have changed since.

    ``with_stats`` takes a target as they were rolled against, and returns them with the stats that are to be used.
    The roller's stats stay as they were when they rolled.
    """
    situation = entry.situation
    assert situation
    targets = []
    for target in situation.targets:
        adjustment = adjustments.get(target.name, NO_ADJUSTMENT)
        targets.append(replace(with_stats(target), adjustment=adjustment))
    return table.game(entry.system).stakes(replace(situation, targets=tuple(targets)))


def reworked_impact(entry: Entry, stakes: Stakes, extras: Sequence[Extra]) -> Impact:
    """Return what a stored roll does under these ``stakes``, with the damage dice that it has already thrown."""
    roll = entry.versions[-1].roll
    no_new_dice = TypedFaces([])
    return stakes.impact(roll.outcome_id, roll.outcome_by_member, KeptFaces(roll.draws, no_new_dice), extras)


def extras_on_present_targets(entry: Entry, extras: Sequence[Extra]) -> tuple[Extra, ...]:
    """Return the extras, such as surges, without any for a target whom an amendment has taken out of the roll."""
    if entry.situation is None:
        return ()
    target_names = {target.name for target in entry.situation.targets}
    return tuple(extra for extra in extras if extra.target_name in target_names)
