"""Monsters of our own invention, in the Steel Compendium's layout."""

import json


def statblock(name="Mud Imp", level=1, bonus=2):
    tiers = {"tier1": "2 damage", "tier2": "4 mud damage; stuck", "tier3": "10 damage"}
    features = [
        {"name": "Splat", "effects": [{"roll": f"Power Roll + {bonus}", **tiers}, {"roll": "Power Roll − 1", **tiers}]},
        {"name": "Bog", "effects": [{"effect": "They test Might.", **tiers}]},
        {"name": "Squelch", "effects": [{"effect": "It is loud."}]},
    ]
    return {"type": "statblock", "name": name, "level": level, "might": -1, "agility": 2, "features": features}


def write(path, document):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document), "utf-8")
    return path
