"""The controls that count minions: how many of a squad are hit, and how many attack."""

from functools import cache

from companion.engine.controls import Choice, Layer
from companion.words import counted

MOST_MINIONS = 8
MOST_ATTACKERS = 3


@cache
def minions_hit_control(standing: int) -> Choice:
    """Return the control for how many minions a move hits, in a squad with this many standing."""
    return Choice(
        key="minions_hit",
        label="Minions hit",
        help="How many of the squad the move hits.",
        default=1,
        options={number: counted(number, "minion") for number in range(1, min(standing, MOST_MINIONS) + 1)},
        layer=Layer.ROLL,
        counts_repeats=True,
    )


@cache
def attackers_control(standing: int) -> Choice:
    """Return the control for how many minions attack one target, from a squad with this many standing."""
    return Choice(
        key="attackers",
        label="Attacked by",
        help="How many of the squad attack this target. A second and a third each add the free strike.",
        default=1,
        options={number: f"{number} attacking" for number in range(1, min(standing, MOST_ATTACKERS) + 1)},
        layer=Layer.ROLL,
        counts_repeats=True,
    )
