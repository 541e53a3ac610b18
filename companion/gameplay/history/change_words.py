"""Says in a few words how a creature or a side has changed."""

from collections.abc import Mapping

from companion.engine.conditions import conditions_in
from companion.engine.controls import Stats
from companion.engine.counters import counters_in
from companion.engine.fight import FightRules
from companion.words import joined


def change_words(fight: FightRules | None, before: Stats, after: Stats, foe: bool) -> str:
    """Describe the difference between two states, as in "15 → 8, slowed". Empty if there is none."""
    words = []
    if fight:
        words.append(temporary_words(fight, before, after))
        words += _health_words(fight, before, after, foe)
        words += _condition_words(before, after)
    words += _counter_words(counters_in(before), counters_in(after))
    return joined(", ", *words)


def temporary_words(fight: FightRules, before: Stats, after: Stats) -> str:
    """Describe a change of temporary health, as in "temporary 5 → 2". Empty if there is none."""
    was = fight.temporary_health_of(before)
    now = fight.temporary_health_of(after)
    if was == now:
        return ""
    return f"temporary {was} → {now}"


def _health_words(fight: FightRules, before: Stats, after: Stats, foe: bool) -> list[str]:
    """Describe a change of health, as in "15 → 0" and "down"."""
    was = fight.health_of(before)
    now = fight.health_of(after)
    if was == now:
        return []
    if was is None or now is None:  # The sheet has only now been given health, or has lost it.
        return [_count_words(fight.health_control.label, was, now)]
    return [f"{was} → {now}", fight.fall_words(before, after, foe)]


def _condition_words(before: Stats, after: Stats) -> list[str]:
    """Name each condition that was gained, and each that has ended, as in "slowed" and "no longer prone".

    The same condition from a new source counts as gained. It has ended only when none of that name is left.
    """
    had = conditions_in(before)
    has = conditions_in(after)
    still_there = {condition.key for condition in has}
    gained = [condition.name for condition in has if condition not in had]
    ended = [f"no longer {condition.name}" for condition in had if condition.key not in still_there]
    return list(dict.fromkeys([*gained, *ended]))


def _counter_words(before: Mapping[str, int], after: Mapping[str, int]) -> list[str]:
    """Describe each counter that has changed, as in "Fury 2 → 4"."""
    changed = [name for name in {**before, **after} if before.get(name) != after.get(name)]
    return [_count_words(name, before.get(name), after.get(name)) for name in changed]


def _count_words(name: str, before: int | None, after: int | None) -> str:
    """Describe a change of a named number, as in "Fury 2 → 4". None means that it is not being counted."""
    if after is None:
        return f"{name} no longer counted"
    if before is None:
        return f"{name} {after}"
    return f"{name} {before} → {after}"
