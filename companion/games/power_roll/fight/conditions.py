"""The conditions on a Draw Steel creature."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from msgspec import Meta, Struct, to_builtins

from companion.engine.effects.clauses import SAVE
from companion.engine.records import MOST_LISTED, Record, ShortText
from companion.games.power_roll.sheet import LOWEST_STAMINA, optional_number

CONDITIONS = (
    *("bleeding", "dazed", "defending", "frightened", "grabbed", "prone"),
    *("restrained", "slowed", "surprised", "taunted", "unconscious", "weakened"),
)
WITH_SOURCE = ("frightened", "grabbed", "taunted")
ENDINGS = {"": "until removed", "save": "save ends", "turn": "end of turn"}


class Condition(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """``source`` is a character's name. Conditions of one ``effect`` end on the same save. This is a stored format."""

    name: ShortText
    source: ShortText | None = None
    ends: Annotated[str, Meta(pattern="^(save|turn|)$")] = ""
    effect: ShortText | None = None

    @property
    def key(self) -> str:
        return self.name.casefold()

    @property
    def save(self) -> str:
        """What the saving throw that ends it is made against; empty if none does."""
        return (self.effect or self.name) if self.ends == SAVE else ""

    def same_as(self, other: "Condition") -> bool:
        return (self.key, self.source) == (other.key, other.source)


StoredConditions = Annotated[list[Condition], Meta(max_length=MOST_LISTED)]


def stored(conditions: Iterable[Condition]) -> list[dict[str, Any]] | None:
    """As a sheet holds them."""
    return list(to_builtins(list(conditions))) or None


def with_conditions(had: Sequence[Condition], gained: Iterable[Condition]) -> list[Condition]:
    """The same condition twice counts once, and the one that lasts longer stays. A new taunt replaces an old one."""
    conditions = list(had)
    for new in gained:
        if not any(old.same_as(new) and _lasting(old) >= _lasting(new) for old in conditions):
            conditions = [old for old in conditions if not (old.same_as(new) or old.key == new.key == "taunted")]
            conditions.append(new)
    return conditions[:MOST_LISTED]


def _lasting(condition: Condition) -> int:
    """One that ends on a save outranks one with no stated end, so that its save is offered."""
    return ("turn", "", "save").index(condition.ends)


TRACKERS = (
    optional_number("stamina", "Stamina now", "Full if left empty. For a squad, the pool.", LOWEST_STAMINA, 99_999),
    Record(
        key="conditions",
        label="Conditions",
        help="Each may have a source.",
        shape=StoredConditions,
        example='[{"name": "frightened", "source": "Marsh Witch"}]',
    ),
)
