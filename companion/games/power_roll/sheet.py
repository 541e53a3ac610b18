"""What a Power Roll sheet holds. Any of it may be left out."""

from companion.engine.controls import Number, for_foes, optional_number
from companion.engine.records import Amounts, Words

CHARACTERISTICS = {key: key.capitalize() for key in ("might", "agility", "reason", "intuition", "presence")}
LOWEST_STAMINA = -9999
_BY_TYPE = "Such as “fire 5, all 2”."


FULL_STAMINA = optional_number("max_stamina", "Full Stamina", "For a squad, one minion’s.", low=1, high=9999)
STAMINA = optional_number(
    "stamina", "Stamina", "Full if left empty. For a squad, the pool.", LOWEST_STAMINA, high=99_999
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
    Words(
        key="skills", label="Skills", help="With commas between them. A skill adds 2 to a test.", example='["Climb"]'
    ),
    Amounts(key="immunities", label="Immunities", help=_BY_TYPE, example='{"fire": 5}'),
    Amounts(key="weaknesses", label="Weaknesses", help=_BY_TYPE, example='{"all": 2}'),
)


def values_adding(score: int) -> dict[str, int]:
    """Return the ``characteristic`` and ``bonus`` values that together add ``score`` to a roll.

    The characteristic control takes only -5 to 5, so the rest goes in the bonus: a score of 7 gives 5 and 2.
    """
    characteristic = max(-5, min(5, score))
    return {"characteristic": characteristic, "bonus": score - characteristic}
