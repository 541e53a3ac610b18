"""What a hero token can do to a roll that has been made."""

from msgspec.structs import replace

from companion.engine.controls import Number
from companion.engine.outcomes import FAILED, SUCCEEDED
from companion.engine.roll import ACTOR, OPPONENT, Roll

LABEL = "Hero token"
POOL = Number(
    key="hero_tokens",
    label="Hero tokens",
    help="One pool for the party. One re-rolls a test, or passes a failed save.",
    default=None,
    low=0,
    high=99,
)


def further_uses(roll: Roll) -> list[tuple[str, str]]:
    """Those beyond a plain test's own re-roll: each as the side that spends it, and a label."""
    if roll.setup.get("saving_throw"):
        return [(ACTOR, LABEL)] if roll.outcome == FAILED.id else []
    if roll.setup.get("opposed"):
        return [(ACTOR, LABEL), (OPPONENT, f"Their {LABEL.lower()}")]
    return [(part.name, f"{LABEL} for {part.name}") for part in roll.parts] if roll.setup.get("group") else []


def passed(roll: Roll) -> Roll | None:
    """A failed save once a token has passed it. None for a roll whose dice a token throws again."""
    if not roll.setup.get("saving_throw"):
        return None
    words = "passed with a hero token"
    return replace(
        roll,
        outcome=SUCCEEDED.id,
        label=SUCCEEDED.label,
        tone=SUCCEEDED.tone,
        summary=f"rolled {roll.total}, {words}",
        steps=(roll.steps[0], words),
        owners=(ACTOR, ACTOR),
    )
