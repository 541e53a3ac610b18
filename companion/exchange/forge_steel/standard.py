"""The abilities that every hero has, which the file leaves out. They are laid out as the file's own are."""

from companion.exchange.forge_steel.node import Node

ESCAPE_GRAB = "escape-grab"
_MIGHT_OR_AGILITY = ["Might", "Agility"]
# The feature of the Null class that makes Grab and Knockback use Intuition. Only its id says so.
_USES_INTUITION = "null-1-8"


def standard_abilities(feature_ids: set[str]) -> list[Node]:
    """Return the abilities that every hero has, which a hero's file leaves out."""
    grappling_uses = ["Might"]
    if _USES_INTUITION in feature_ids:
        grappling_uses = ["Intuition"]
    # Each list has the text of tiers 1, 2 and 3. "M or A" is the better of Might and Agility.
    melee_tiers = [f"{amount} + M or A damage" for amount in (2, 5, 7)]
    ranged_tiers = [f"{amount} + M or A damage" for amount in (2, 4, 6)]
    drawback = "they may make a free strike first"
    return [
        _ability("free-melee", "Free Strike (melee)", "Charge Melee Strike Weapon", _MIGHT_OR_AGILITY, melee_tiers),
        _ability("free-ranged", "Free Strike (ranged)", "Ranged Strike Weapon", _MIGHT_OR_AGILITY, ranged_tiers),
        _ability("grab", "Grab", "Melee Weapon", grappling_uses, ["nothing", f"grabbed; {drawback}", "grabbed"]),
        _ability("knockback", "Knockback", "Melee Weapon", grappling_uses, ["push 1", "push 2", "push 3"]),
        _ability(
            ESCAPE_GRAB,
            "Escape Grab",
            keywords="",
            uses=_MIGHT_OR_AGILITY,
            tiers=["still held", f"you get free; {drawback}", "you get free"],
        ),
    ]


def _ability(ability_id: str, name: str, keywords: str, uses: list[str], tiers: list[str]) -> Node:
    """Return an ability laid out as in a hero's file.

    ``keywords`` are separated by spaces, ``uses`` names the characteristics that it can add, and ``tiers`` has the text
    of each of the three tiers.
    """
    roll = {"characteristic": uses} | {f"tier{number}": text for number, text in enumerate(tiers, 1)}
    target = "One creature"
    if ability_id == ESCAPE_GRAB:
        target = "Self"
    return Node({"id": ability_id, "name": name, "keywords": keywords.split(), "target": target, "powerRoll": roll})
