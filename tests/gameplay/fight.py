"""A Draw Steel roll from a few lines of sheet, with no campaign."""

from companion.engine.moves import Move
from companion.engine.odds import odds_of
from companion.gameplay.choosing.request import RollRequest, Target
from companion.gameplay.choosing.resolving import resolve
from companion.gameplay.table import Table
from companion.games.registry import GAMES
from companion.storage.characters import GM, Character
from companion.storage.options import CampaignOptions

POWER = "power-roll"
HERO = {"might": 2, "agility": 1, "reason": 0, "intuition": -1, "presence": 0}
IDS = {"A": 2, "B": 3, "C": 4, "D": 5}
STRIKE = ("melee", "strike")


def attack(texts=("3", "6", "9"), targets=(), *, own=HERO, keywords=STRIKE, name="Hit", uses=("might",), **chosen):
    """The hero A's move on B, C and so on. Each target is a sheet, with what is chosen for them under "chosen"."""
    effects = {f"tier_{tier}": text for tier, text in enumerate(texts, 1)}
    setup, scene = chosen.pop("setup", {}), chosen.pop("scene", {})
    foes = [*targets, *chosen.pop("others", ())]
    move = Move(
        id=1,
        name=name,
        system=POWER,
        setup=setup,
        stats_to_add=uses,
        keywords=keywords,
        outcome_texts=effects,
        escaped_condition=chosen.pop("escapes", ""),
    )
    characters = [GM, Character(id=2, name="A", stats={POWER: own}, moves=(move,))]
    characters += [Character(id=at, name=chr(63 + at), foe=True, stats={POWER: t}) for at, t in enumerate(foes, 3)]
    options = CampaignOptions(house_rules={POWER: {"edition": "released"}})
    ringed = tuple(Target(character_id=at, overrides=each.get("chosen", {})) for at, each in enumerate(targets, 3))
    request = RollRequest(system=POWER, character_id=2, move_id=1, scene_values=scene, targets=ringed, overrides=chosen)
    return resolve(request, Table(GAMES, {each.id: each for each in characters}, options))


def forecast(roll):
    return roll.stakes.forecast(odds_of(roll.check))


def having(*conditions):
    """Each is a name, or "NAME by SOURCE"."""
    parts = (each.partition(" by ") for each in conditions)
    return {"conditions": [{"name": name, "source": IDS.get(source, source or None)} for name, _, source in parts]}


def sheet(name, *rolls, foe=False, abilities=(), **stats):
    """A creature as a character file lists it."""
    stats = {"might": 2, "agility": 1, "max_stamina": 30} | stats
    return {"name": name, "foe": foe, "stats": {POWER: stats}, "rolls": list(rolls), "abilities": list(abilities)}


def listed_roll(name, *texts, **keys):
    """A strike with Might as a character file lists it. One text stands for all three tiers."""
    effects = {f"tier_{tier}": text for tier, text in enumerate(texts * (3 // len(texts)), 1)}
    return {"name": name, "system": POWER, "uses": ["might"], "keywords": STRIKE, "effects": effects} | keys
