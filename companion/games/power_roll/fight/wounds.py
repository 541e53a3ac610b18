"""Changes to a creature's Stamina and conditions, as new values for its trackers, and those changes in words."""

from collections.abc import Collection, Iterable
from typing import Any

from msgspec.structs import replace

from companion.engine.table_rules import Stats
from companion.games.power_roll.fight.conditions import Condition, stored, with_conditions
from companion.games.power_roll.fight.creature import Creature, creature_of

Trackers = dict[str, Any]  # A value of None takes the tracker off the sheet.


def wounded(creature: Creature, damage: int, gained: Iterable[Condition] = ()) -> Trackers:
    """``damage`` has already met weakness and immunity."""
    after: Trackers = {}
    if creature.stamina is not None and creature.left_after(damage) != creature.stamina:
        after["stamina"] = creature.left_after(damage)
    if (conditions := with_conditions(creature.conditions, gained)) != list(creature.conditions):
        after["conditions"] = stored(conditions)
    return after


def healed(creature: Creature, amount: int) -> Trackers:
    """Never above its full Stamina."""
    assert creature.stamina is not None
    return {"stamina": max(creature.stamina, min(creature.stamina + amount, creature.full or 9999))}


def without(creature: Creature, lost: Iterable[Condition]) -> Trackers:
    lost = list(lost)
    return {"conditions": stored(each for each in creature.conditions if each not in lost)} if lost else {}


def as_they_are(creature: Creature, after: Trackers) -> Trackers:
    """The trackers that ``after`` changes, as they are now."""
    now = {"stamina": creature.stamina, "conditions": stored(creature.conditions)}
    return {key: now[key] for key in after}


def taken_back(stats: Stats, before: Trackers, after: Trackers, given_since: Collection[str]) -> Trackers:
    """Undoes one change, and keeps whatever has happened to the creature since, such as the same condition again."""
    now, was, became = creature_of(stats), _of(before), _of(after)
    restored: Trackers = {}
    if "stamina" in after and now.stamina is not None:
        restored |= healed(now, before["stamina"] - after["stamina"])
    if "conditions" in after:
        kept = [each for each in now.conditions if each in was or each not in became or each.key in given_since]
        restored["conditions"] = stored(with_conditions(kept, (each for each in was if each not in became)))
    return restored


def with_source_renamed(stats: Stats, old: str, new: str | None) -> Trackers:
    """With no ``new`` name the source has gone, and what it caused ends."""
    conditions = creature_of(stats).conditions
    theirs = [each for each in conditions if each.source and each.source.casefold() == old.casefold()]
    kept = (replace(each, source=new) if each in theirs else each for each in conditions if new or each not in theirs)
    return {"conditions": stored(kept)} if theirs else {}


def change_words(creature: Creature, after: Trackers, foe: bool) -> str:
    """Such as "15 → 8, slowed"."""
    words = []
    if "stamina" in after and creature.stamina is not None:
        words += [f"{creature.stamina} → {after['stamina']}", down_words(creature, after["stamina"], foe)]
    if "conditions" in after:
        now = _of(after)
        words += [each.name for each in now if each not in creature.conditions]
        words += [f"no longer {each.name}" for each in creature.conditions if all(each.key != c.key for c in now)]
    return ", ".join(filter(None, words))


def down_words(creature: Creature, left: int, foe: bool) -> str:
    """Who is dropped when its Stamina falls to ``left``; empty if nobody."""
    assert creature.stamina is not None
    dropped = creature.standing(creature.stamina) - creature.standing(left)
    if dropped <= 0:
        return ""
    return f"{dropped} down" if creature.minion else "down" if foe else "dying"


def state_words(creature: Creature, foe: bool) -> str:
    """Such as "9 of 21 · weakened", or "5 of 8 minions"."""
    words = list(dict.fromkeys(each.name for each in creature.conditions))
    if creature.stamina is None:
        return " · ".join(words)
    if creature.stamina <= 0 and (foe or creature.minion):
        return "down"
    if creature.minion and creature.full:
        stamina = f"{creature.standing(creature.stamina)} of {creature.standing(creature.full)} minions"
    else:
        stamina = f"{creature.stamina} of {creature.full}" if creature.full else f"Stamina {creature.stamina}"
    return " · ".join([stamina, *["dying"] * (creature.stamina <= 0), *words])


def _of(trackers: Trackers) -> list[Condition]:
    return [Condition(**each) for each in trackers.get("conditions") or ()]
