"""The changes that an event can make to a creature or a side. These are stored formats.

A change says what was meant, never what resulted, so it still holds when something before it is corrected.
"""

from typing import Any

from msgspec import Struct

from companion.engine.conditions import Condition


class _Change(Struct, frozen=True, omit_defaults=True, tag_field="change"):
    pass


class TakeDamage(_Change, frozen=True, tag="damage", rename={"damage_types": "types"}):
    """Damage, before the creature's defences. Of several ``damage_types``, the worst for the creature is used.

    It comes off temporary health first, unless it ``bypasses_temporary``.
    """

    amount: int
    damage_types: tuple[str, ...] = ()
    ignores_defences: bool = False
    ignores_immunity: bool = False  # A weakness still counts.
    bypasses_temporary: bool = False


class Heal(_Change, frozen=True, tag="heal"):
    """Healing, which stops at full health."""

    amount: int


class GainTemporary(_Change, frozen=True, tag="temporary"):
    """A grant of temporary health. It replaces what the creature has only if it is larger."""

    amount: int


class SetLed(_Change, frozen=True, tag="led"):
    """A squad comes to have the benefit of its captain, or loses it."""

    led: bool


class ShiftHealth(_Change, frozen=True, tag="shift"):
    """Health moves along with its maximum, as when a wounded hero gains a level."""

    amount: int


class GainCondition(_Change, frozen=True, tag="gain", rename={"minions_hit": "unless_dropped"}):
    """A condition is gained.

    For a squad, ``minions_hit`` is the number of minions who were hit. If the damage in the same step drops at
    least that many, nobody is left to have the condition. With 0, it is always gained.
    """

    condition: Condition
    minions_hit: int = 0


class LoseCondition(_Change, frozen=True, tag="lose"):
    """The condition with this ``name`` and ``source`` ends. With ``any_source``, it ends whoever caused it.

    A source is a character's id, the name of someone outside the campaign, or None for a condition that has none.
    """

    name: str
    source: int | str | None = None
    any_source: bool = False


class EndConditions(_Change, frozen=True, tag="end conditions"):
    """Every condition ends that has this ending, such as "turn"; or with None, every one. The ``kept`` names stay."""

    ends: str | None = None
    kept: tuple[str, ...] = ()


class PassSave(_Change, frozen=True, tag="save"):
    """A saving throw succeeds, and ends its conditions. ``against`` names them, as in "dazed and slowed"."""

    against: str


class SourceLeaves(_Change, frozen=True, tag="source leaves", rename={"character_id": "character"}):
    """A character has left the table, so whatever they caused ends."""

    character_id: int
    name: str


class StartAfresh(_Change, frozen=True, tag="afresh"):
    """Every tracker but the counters is cleared, as for a monster that is brought to the next fight."""


class UseUp(_Change, frozen=True, tag="use up"):
    """Something that can be used only once a round, or once a fight, is added to the list in that ``tracker``."""

    tracker: str
    name: str


class SetTracker(_Change, frozen=True, tag="set"):
    """A tracker, such as health, is set outright. None clears it, which for health means that it is full."""

    key: str
    value: Any


class SetCounter(_Change, frozen=True, tag="set counter"):
    """A counter is given outright. With None, it is no longer counted."""

    name: str
    count: int | None


class AddToCounter(_Change, frozen=True, tag="add"):
    """A counter rises or falls, stopping at its least. This does nothing while it is not counted."""

    name: str
    amount: int


class Spend(_Change, frozen=True, tag="spend"):
    """A counter must have this much, and loses it. This does nothing while it is not counted."""

    name: str
    amount: int
    if_able: bool = False  # A counter that has too little is left alone, as for a move that can be used unpaid.


HealthChange = TakeDamage | Heal | ShiftHealth | GainTemporary
ConditionChange = GainCondition | LoseCondition | EndConditions | PassSave | SourceLeaves
CounterChange = SetCounter | AddToCounter | Spend
Change = HealthChange | ConditionChange | CounterChange | StartAfresh | SetTracker | SetLed | UseUp
