"""What a Power Roll sheet holds. Any of it may be left out."""

from typing import Annotated

from msgspec import Meta, Struct

from companion.systems.controls import MOST_LISTED, Number, Record, ShortText, Words

CHARACTERISTICS = {key: key.capitalize() for key in ("might", "agility", "reason", "intuition", "presence")}
_Amounts = Annotated[dict[ShortText, Annotated[int, Meta(ge=0, le=9999)]], Meta(max_length=MOST_LISTED)]


class _Condition(Struct, forbid_unknown_fields=True):
    name: ShortText
    source: ShortText | None = None


def _count(key: str, label: str, help_text: str, low: int, high: int) -> Number:
    return Number(key=key, label=label, help=help_text, low=low, high=high, default=None)


STATS = (
    *(
        Number(key=key, label=label, help="Moves that use it add it.", low=-99, high=99, default=None, signed=True)
        for key, label in CHARACTERISTICS.items()
    ),
    _count("minions", "Minions", "For a squad: how many it began with.", 1, 8),
    _count("max_stamina", "Full Stamina", "For a squad, one minion’s.", 1, 9999),
    Words(
        key="skills", label="Skills", help="With commas between them. A skill adds 2 to a test.", example='["Climb"]'
    ),
    Record(key="immunities", label="Immunities", help="By type of damage.", shape=_Amounts, example='{"fire": 5}'),
    Record(key="weaknesses", label="Weaknesses", help="By type of damage.", shape=_Amounts, example='{"all": 2}'),
)
TRACKERS = (
    _count("stamina", "Stamina now", "Full if left empty. For a squad, the pool.", -9999, 99_999),
    Record(
        key="conditions",
        label="Conditions",
        help="Each may have a source.",
        shape=Annotated[list[_Condition], Meta(max_length=MOST_LISTED)],
        example='[{"name": "frightened", "source": "Marsh Witch"}]',
    ),
)


def adding(score: int) -> dict[str, int]:
    """The controls that add a score. A characteristic stops at 5; the rest is a bonus."""
    characteristic = max(-5, min(5, score))
    return {"characteristic": characteristic, "bonus": score - characteristic}
