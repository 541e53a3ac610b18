"""The counters of Draw Steel. A hero's heroic resource is one too, under the name that their sheet gives it."""

from companion.engine.controls import Stats
from companion.engine.counters import FOES_SIDE, CounterRule, counter_called
from companion.games.power_roll.controls import IN_DRAW_STEEL

SURGES = CounterRule(
    name="Surges", singular="surge", help="Each adds damage to a roll, when it is applied.", always_offered=False
)
RECOVERIES = CounterRule(
    name="Recoveries",
    singular="Recovery",
    help="Each heals a third of full Stamina.",
    always_offered=False,
    seldom_used=True,
)
VICTORIES = CounterRule(
    name="Victories",
    singular="Victory",
    help="A fight starts with this much heroic resource.",
    always_offered=False,
    seldom_used=True,
)
MALICE = CounterRule(
    name="Malice",
    singular="Malice",
    help="The foes share it, and it rises every round.",
    side=FOES_SIDE,
    needs=(IN_DRAW_STEEL,),
    always_offered=False,
)


def heroic_resource(stats: Stats) -> str | None:
    """Return the name of a hero's heroic resource, or None if they have none.

    If they have a counter for the resource, its spelling wins: "fury" on the sheet gives "Fury" if that is the counter.
    """
    resource: str | None = stats.get("resource")
    if resource is None:
        return None
    return counter_called(stats, resource) or resource
