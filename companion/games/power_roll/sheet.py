"""What a Power Roll sheet holds. Any of it may be left out."""

from msgspec.structs import replace

from companion.engine.controls import Number, for_foes, optional_number
from companion.engine.records import Amounts, DiceAmountStat, NamedAmounts, NameListStat, ShortTextStat

CHARACTERISTICS = {key: key.capitalize() for key in ("might", "agility", "reason", "intuition", "presence")}
LOWEST_STAMINA = -9999
_BY_TYPE = "Such as “fire 5, all 2”."


FULL_STAMINA = optional_number("max_stamina", "Full Stamina", "For a squad, one minion’s.", low=1, high=9999)
STAMINA = optional_number(
    "stamina", "Stamina", "Full if left empty. For a squad, the pool.", LOWEST_STAMINA, high=99_999
)
TEMPORARY_STAMINA = optional_number(
    "temporary_stamina", "Temporary Stamina", "Damage takes it first.", low=0, high=9999
)
CAPTAIN = ShortTextStat(key="captain", label="Captain", help="Who leads the squad.", example='"Marsh Witch"')


def _for_fights(key: str, label: str, help_text: str, low: int, high: int, foes_only: bool = False) -> Number:
    """Return an optional number that only a whole fight needs, and that the sheet editor keeps folded away."""
    return replace(optional_number(key, label, help_text, low, high), seldom_used=True, foes_only=foes_only)


_FIGHT_STATS = (
    _for_fights("level", "Level", "Bleeding takes 1d6 and this much.", low=0, high=99),
    _for_fights("stability", "Stability", "It is shown beside a push, a pull or a slide.", low=0, high=99),
    _for_fights("max_recoveries", "Full Recoveries", "A respite restores this many.", low=0, high=99),
    _for_fights("resource_debt", "Resource debt", "How far below 0 the resource can go, for a talent.", low=0, high=99),
    _for_fights("turns", "Turns a round", "A solo monster has 2.", low=1, high=9, foes_only=True),
    _for_fights("ev", "EV", "Its encounter value. A minion’s is for four of them.", low=0, high=9999, foes_only=True),
    ShortTextStat(
        key="resource", label="Heroic resource", help="Its name, such as Fury.", example='"Fury"', seldom_used=True
    ),
    DiceAmountStat(
        key="resource_per_turn",
        label="Gained each turn",
        help="The heroic resource gained at the start of a turn, such as 2 or 1d3.",
        example='"1d3"',
        seldom_used=True,
    ),
    NameListStat(
        key="condition_immunities",
        label="Immune to conditions",
        help="With commas between them, such as “frightened, slowed”.",
        example='["frightened"]',
        seldom_used=True,
    ),
    NamedAmounts(
        key="potency_resistance",
        label="Resists potencies",
        help="How much higher a characteristic counts against potencies, such as “might 1”.",
        example='{"might": 1}',
        names=tuple(CHARACTERISTICS),
        seldom_used=True,
    ),
    ShortTextStat(
        key="free_strike_type",
        label="Free strike’s type",
        help="Its type of damage, such as fire.",
        example='"fire"',
        seldom_used=True,
        foes_only=True,
    ),
    NamedAmounts(
        key="with_captain",
        label="With captain",
        help="What each minion gains from a captain, such as “edges 1” or “damage 2, stamina 2”.",
        example='{"edges": 1, "bonus": 0, "damage": 2, "stamina": 2}',
        names=("edges", "bonus", "damage", "stamina"),
        seldom_used=True,
        foes_only=True,
    ),
)

STATS = (
    *(
        Number(
            key=key,
            label=label,
            help="It is added to each move that uses this characteristic.",
            low=-99,
            high=99,
            default=None,
            signed=True,
        )
        for key, label in CHARACTERISTICS.items()
    ),
    for_foes(optional_number("minions", "Minions", "For a squad: how many it began with.", low=1, high=8)),
    FULL_STAMINA,
    for_foes(optional_number("free_strike", "Free strike", "Its damage, with no roll.", low=0, high=999)),
    optional_number("save_on", "Saves on", "The lowest face that saves, if it is not 6.", low=1, high=10),
    NameListStat(
        key="skills", label="Skills", help="With commas between them. A skill adds 2 to a test.", example='["Climb"]'
    ),
    Amounts(key="immunities", label="Immunities", help=_BY_TYPE, example='{"fire": 5}'),
    Amounts(key="weaknesses", label="Weaknesses", help=_BY_TYPE, example='{"all": 2}'),
    *_FIGHT_STATS,
)


def values_for_score(score: int) -> dict[str, int]:
    """Return the ``characteristic`` and ``bonus`` values that together add ``score`` to a roll.

    The characteristic control takes only -5 to 5, so the rest goes in the bonus: a score of 7 gives 5 and 2.
    """
    characteristic = max(-5, min(5, score))
    return {"characteristic": characteristic, "bonus": score - characteristic}
