"""Grab, Knockback and Escape Grab, which any foe can use. A hero's come with their file, with their own bonuses."""

from companion.engine.moves import SELF, Move
from companion.games.power_roll.controls import SYSTEM

_DRAWBACK = "they may make a free strike first"
GRAB_TIERS = ("nothing", f"grabbed; {_DRAWBACK}", "grabbed")
KNOCKBACK_TIERS = ("push 1", "push 2", "push 3")
ESCAPE_TIERS = ("still held", f"you get free; {_DRAWBACK}", "you get free")


def _by_tier(texts: tuple[str, ...]) -> dict[str, str]:
    """Return three tiers' texts as a move stores them: by the outcomes' ids, "tier_1" to "tier_3"."""
    return {f"tier_{number}": text for number, text in enumerate(texts, 1)}


def _on_one_creature(move_id: int, name: str, texts: tuple[str, ...]) -> Move:
    """Return a melee maneuver that uses Might against one target. ``texts`` say what its three tiers do."""
    return Move(
        id=move_id,
        name=name,
        system=SYSTEM,
        stats_to_add=("might",),
        keywords=("melee", "weapon"),
        outcome_texts=_by_tier(texts),
        most_targets=1,
        action="maneuver",
    )


# Their ids lie between those of the tests and those of the saves.
MANEUVERS = (
    _on_one_creature(-10, "Grab", GRAB_TIERS),
    _on_one_creature(-11, "Knockback", KNOCKBACK_TIERS),
    Move(
        id=-12,
        name="Escape Grab",
        system=SYSTEM,
        stats_to_add=("might", "agility"),
        outcome_texts=_by_tier(ESCAPE_TIERS),
        aimed_at=SELF,
        escaped_condition="grabbed",
        action="maneuver",
    ),
)
