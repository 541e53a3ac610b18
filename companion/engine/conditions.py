"""The conditions on a creature."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from msgspec import Meta, Struct, to_builtins

from companion.engine.controls import Stats
from companion.engine.effects.clauses import ENDS_ON_SAVE, ENDS_WITH_TURN
from companion.engine.records import MOST_LISTED, ShortText, StructuredStat

CONDITIONS = "conditions"  # The tracker that holds them.
SAVE_AGAINST = "save_against"  # The value in a move that makes it the saving throw against one effect.
UNTIL_REMOVED = ""
ENDINGS = {UNTIL_REMOVED: "until removed", ENDS_ON_SAVE: "save ends", ENDS_WITH_TURN: "end of turn"}


class Condition(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A condition on a creature. This is a stored format.

    ``source`` is the id of the character who caused it; or, for someone who is not in the campaign, their name.
    ``ends`` is a key of ENDINGS. Conditions that end on one and the same save share an ``effect``, which names
    them all, as in "dazed and slowed". A condition of the GM's own naming may change rolls: ``gives`` is then
    a key of the game's ``custom_condition_effects``.
    """

    name: ShortText
    source: int | ShortText | None = None
    ends: Annotated[str, Meta(pattern="^(save|turn|)$")] = ""
    effect: ShortText | None = None
    gives: ShortText | None = None

    @property
    def key(self) -> str:
        """The name in a form for comparing, so that "Prone" and "prone" are one condition."""
        return self.name.casefold()

    @property
    def save_name(self) -> str:
        """The name of the saving throw that ends the condition, such as "dazed and slowed". Empty if none does."""
        if self.ends != ENDS_ON_SAVE:
            return ""
        return self.effect or self.name

    def same_as(self, other: "Condition") -> bool:
        """Return whether the two have the same name and source. How they end may differ."""
        return (self.key, self.source) == (other.key, other.source)

    def is_from(self, character_id: int | None, name: str) -> bool:
        """Return whether this character caused the condition. A source from outside the campaign has only a name."""
        if isinstance(self.source, str):
            return self.source.casefold() == name.casefold()
        return self.source is not None and self.source == character_id


class _WrittenCondition(Condition, frozen=True):
    """A condition in a character file, where ids mean nothing."""

    source: ShortText | None = None


CONDITIONS_STAT = StructuredStat(
    key=CONDITIONS,
    label="Conditions",
    help="Each may have a source.",
    shape=Annotated[list[_WrittenCondition], Meta(max_length=MOST_LISTED)],
    example='[{"name": "frightened", "source": "Marsh Witch"}]',
)


def conditions_in(stats: Stats) -> list[Condition]:
    """Return the conditions in a creature's stats, which hold them as plain dicts."""
    return [Condition(**stored) for stored in stats.get(CONDITIONS, ())]


def conditions_as_stored(conditions: Iterable[Condition]) -> list[dict[str, Any]] | None:
    """Return conditions as the plain dicts that their tracker holds; or None, which clears it, if there are none."""
    return list(to_builtins(list(conditions))) or None


def with_condition(conditions: Sequence[Condition], new: Condition) -> list[Condition]:
    """Return the conditions with ``new`` added, unless the list is full.

    Of two with the same name and source, only one is kept, even in a full list: "save ends" beats "until removed",
    which beats "end of turn", and on a tie the old one stays. But if they differ in what they give to rolls, such as
    an edge or a bane, the new one always replaces the old.
    """
    for old in conditions:
        is_repeat = old.same_as(new) and old.gives == new.gives
        if is_repeat and _precedence(old) >= _precedence(new):
            return list(conditions)
    others = [old for old in conditions if not old.same_as(new)]
    return [*others, new][:MOST_LISTED]


def _precedence(condition: Condition) -> int:
    """Return a number that is higher for the condition to keep, when a creature is given two that end differently.

    "Save ends" is highest, so that the creature is still offered the save.
    """
    lowest_first = (ENDS_WITH_TURN, UNTIL_REMOVED, ENDS_ON_SAVE)
    return lowest_first.index(condition.ends)
