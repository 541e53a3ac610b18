"""The abilities that every hero has, which the file leaves out. They are laid out as the file's own are."""

from collections.abc import Sequence

from companion.exchange.forge_steel.node import Node
from companion.games.power_roll.maneuvers import ESCAPE_TIERS, GRAB_TIERS, KNOCKBACK_TIERS

ESCAPE_GRAB = "escape-grab"
_MIGHT_OR_AGILITY = ["Might", "Agility"]
# The feature of the Null class that makes Grab and Knockback use Intuition. Only its id says so.
_GRAPPLES_WITH_INTUITION = "null-1-8"


def standard_abilities(feature_ids: set[str]) -> list[Node]:
    """Return the abilities that every hero has, which a hero's file leaves out."""
    grappling_characteristics = ["Might"]
    if _GRAPPLES_WITH_INTUITION in feature_ids:
        grappling_characteristics = ["Intuition"]
    # Each list has the text of tiers 1, 2 and 3. "M or A" is the better of Might and Agility.
    melee_tiers = [f"{amount} + M or A damage" for amount in (2, 5, 7)]
    ranged_tiers = [f"{amount} + M or A damage" for amount in (2, 4, 6)]
    return [
        _ability("free-melee", "Free Strike (melee)", "Charge Melee Strike Weapon", _MIGHT_OR_AGILITY, melee_tiers),
        _ability("free-ranged", "Free Strike (ranged)", "Ranged Strike Weapon", _MIGHT_OR_AGILITY, ranged_tiers),
        _ability("grab", "Grab", "Melee Weapon", grappling_characteristics, GRAB_TIERS),
        _ability("knockback", "Knockback", "Melee Weapon", grappling_characteristics, KNOCKBACK_TIERS),
        _ability(
            ESCAPE_GRAB,
            "Escape Grab",
            keywords="",
            uses=_MIGHT_OR_AGILITY,
            tiers=ESCAPE_TIERS,
        ),
    ]


def _ability(ability_id: str, name: str, keywords: str, uses: list[str], tiers: Sequence[str]) -> Node:
    """Return an ability laid out as in a hero's file.

    ``keywords`` are separated by spaces, ``uses`` names the characteristics that it can add, and ``tiers`` has the text
    of each of the three tiers.
    """
    text_by_tier = {f"tier{number}": text for number, text in enumerate(tiers, 1)}
    roll = {"characteristic": uses, **text_by_tier}
    target = "One creature"
    if ability_id == ESCAPE_GRAB:
        target = "Self"
    ability = {"id": ability_id, "name": name, "keywords": keywords.split(), "target": target, "powerRoll": roll}
    is_free_strike = "Strike" in keywords
    if not is_free_strike:  # Every other standard ability is a maneuver.
        ability["type"] = {"usage": "Maneuver"}
    return Node(ability)
