"""A table of our own invention, as a character file: five heroes of 14 moves in each game, and eight foes."""

HEROES = ["Korva", "Tam", "Ilse", "Brother Anselm of the Marsh", "Wren"]
FOES = [
    "Bog Raider 1",
    "Bog Raider 2",
    "Bog Raider 3",
    "Reed Archers",
    "Marsh Witch",
    "Giant Leech",
    "Warden",
    "Jade Ogre",
]
CHARACTERISTICS = ["might", "agility", "reason", "intuition", "presence"]
STRENGTHS = ["weak", "average", "strong"]
ABILITIES = [
    *("Hammer blow", "Shield rush", "Quake", "Thrown axe", "Melee free strike", "Knockback", "Grab", "Sparks"),
    *("The mountain remembers your name", "Twin knives", "Hex", "Lunge", "Sweep", "Ranged free strike"),
]
SKILLS = [
    *("Rune hacking", "Pistols", "Sneaking", "Fast talk", "Athletics", "Notice", "Driving", "Lore", "First aid"),
    *("Brawling", "Tinkering", "Haggling", "Streetwise", "Nerve"),
]
TRAITS = [
    *("Iron fist", "Crane style", "Drunken step", "Silk whip", "Stone hide", "Bellow", "Cunning", "Cloud walk"),
    *("Tiger claw", "Tea ceremony", "Thousand palms", "Old debts", "Still water", "Luck"),
]
FIGHTING = {
    "Ilse": {"stamina": 9, "conditions": [{"name": "weakened", "ends": "save"}]},
    "Bog Raider 1": {"max_stamina": 15, "stamina": 8, "conditions": [{"name": "prone"}]},
    "Bog Raider 2": {"max_stamina": 15, "stamina": 15},
    "Reed Archers": {"minions": 8, "max_stamina": 3, "stamina": 14, "free_strike": 2},
    "Giant Leech": {"immunities": {"all": 2}, "conditions": [{"name": "grabbed", "source": "Korva"}]},
}


def _ability(name, place):
    rests = (
        [f"push {tier}" for tier in (1, 2, 4)] if place % 4 < 3 else [f"M < {s}, slowed (save ends)" for s in STRENGTHS]
    )
    texts = [f"{3 + place % 3 + 3 * tier} + M damage; {rest}" for tier, rest in enumerate(rests)]
    keywords = ["area"] if name in ("Quake", "Sweep") else ["ranged" if place % 4 == 3 else "melee", "strike"]
    if name in ("Knockback", "Grab"):
        texts = ["No effect", "It works, at a price", "It works"]
    effects = {f"tier_{tier}": text for tier, text in enumerate(texts, 1)}
    return {
        "name": name,
        "system": "power-roll",
        "uses": [CHARACTERISTICS[place % 3]],
        "keywords": keywords,
        "effects": effects,
    }


def _character(name, seat, moves, foe=False):
    rolls = [_ability(each, place) for place, each in enumerate(ABILITIES[:moves])]
    rolls += [
        {"name": each, "system": "runepunk", "setup": {"modifier": 4 - (place + seat) % 7}}
        for place, each in enumerate(SKILLS[:moves])
    ]
    rolls += [
        {"name": each, "system": "kung-fu", "setup": {"die": (10, 12, 8, 6, 4)[(place + seat) % 5]}}
        for place, each in enumerate(TRAITS[:moves])
    ]
    scores = {key: (2, 1, 0, -1, 1)[(place + seat) % 5] for place, key in enumerate(CHARACTERISTICS)}
    stats = {
        "power-roll": scores | {"max_stamina": 30, "stamina": 24 - seat, "skills": ["Climb", "Persuade", "Track"]},
        "kung-fu": {"power_level": 2, "champion": name == "Jade Ogre"},
        "runepunk": {"minions": 6} if name == "Reed Archers" else {} if foe else {"rerolls": (2 + seat) % 4},
    }
    stats["power-roll"] |= FIGHTING.get(name, {})
    return {"name": name, "foe": foe, "stats": stats, "rolls": rolls}


def full_table():
    characters = [_character(name, seat, 14) for seat, name in enumerate(HEROES)]
    characters += [_character(name, seat + 3, 4, foe=True) for seat, name in enumerate(FOES)]
    return {"format": "table-companion-characters", "version": 2, "characters": characters}


def table_with_counters():
    """The full table, with a heroic resource for each hero and a cost on two of their moves."""
    table = full_table()
    for hero in table["characters"][:5]:
        counters = {"Fury": 2, "Surges": 2}
        hero["stats"]["power-roll"] |= {"resource": "Fury", "resource_per_turn": "2", "counters": counters}
        hero["rolls"][1]["spends"] = {"Fury": 5}
        hero["rolls"][2]["spends"] = {"Fury": 1}
    return table | {"version": 3}
