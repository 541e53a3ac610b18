"""Makes a hero's moves from the abilities that they own."""

from collections.abc import Iterator
from typing import Any

from companion.engine.moves import Move
from companion.engine.records import MOST_LISTED
from companion.exchange.forge_steel.features import Features
from companion.exchange.forge_steel.node import Node
from companion.exchange.forge_steel.numbers import HeroNumbers
from companion.exchange.forge_steel.standard import ESCAPE_GRAB, standard_abilities
from companion.exchange.forge_steel.tiers import Bonuses, tier_text
from companion.exchange.markup import aimed_at, most_targets, plain, sentences
from companion.games.power_roll import GAME
from companion.games.power_roll.rule import TIERS
from companion.games.power_roll.sheet import CHARACTERISTICS, values_adding
from companion.words import MOST_NAME, joined

_MELEE = "Melee"
_RANGED = "Ranged"
_ROOM_FOR_SUFFIXES = len(" (ranged) (99)")
_TIER_KEYS = ("tier1", "tier2", "tier3")
_NO_KIT_DAMAGE = (0, 0, 0)  # For each tier.
_HIGHEST_COST = 99


class Abilities:
    """A hero's abilities, as moves. It adds to ``remarks`` whatever it could not read, and each choice that it made."""

    def __init__(self, hero: Node, features: Features, numbers: HeroNumbers, remarks: list[str]) -> None:
        self._hero = hero
        self._features = features
        self._numbers = numbers
        self._remarks = remarks
        self._customizations = {node.text("abilityID"): node for node in hero.nodes("abilityCustomizations")}
        self._kit_damage = {mode: self._best_kit_damage(mode) for mode in (_MELEE, _RANGED)}

    def moves(self) -> Iterator[Move]:
        """Yield a move for each roll of each ability. An ability that is owned twice comes once."""
        owned = [*self._owned(), *standard_abilities(self._features.ids)]
        distinct = {(ability.text("id"), ability.text("name")): ability for ability in owned}
        for ability in distinct.values():
            rolls = [section.node("roll") for section in ability.nodes("sections") if section.text("type") == "roll"]
            if not rolls:  # An ability can also have its one roll outside any section, as the standard ones do.
                rolls = [ability.node("powerRoll")]
            for roll in rolls:
                if roll:
                    yield from self._moves_for(ability, roll)

    def _moves_for(self, ability: Node, roll: Node) -> list[Move]:
        """Return the move for one roll; or two, if the ability can be either melee or ranged."""
        keywords = self._keywords(ability)
        distances = {distance.text("type").title() for distance in ability.nodes("distance")}
        is_melee_or_ranged = _MELEE in distances and _RANGED in distances
        if not is_melee_or_ranged:
            return [self._move(ability, roll, keywords, suffix="")]
        return [
            self._move(ability, roll, keywords - {_RANGED}, suffix=" (melee)"),
            self._move(ability, roll, keywords - {_MELEE}, suffix=" (ranged)"),
        ]

    def _owned(self) -> Iterator[Node]:
        """Yield the abilities that the hero's features grant, and then those chosen from the class's list."""
        yield from (node.node("ability") for node in self._features.data_of_type("Ability"))
        class_abilities = list(_class_abilities(self._hero.node("class")))
        # Reversed, so that the first of several with one id wins.
        known = {ability.text("id"): ability for ability in reversed(class_abilities)}
        for feature in self._features.of_type("Class Ability"):
            for chosen in feature.node("data").texts("selectedIDs"):
                if chosen in known:
                    yield known[chosen]
                else:
                    self._remarks.append(f"the ability chosen for {feature.text('name') or chosen} is not in the file")

    def _keywords(self, ability: Node) -> set[str]:
        """Return an ability's keywords, after the hero's features have added or removed any."""
        keywords = set(ability.texts("keywords"))
        for change in self._features.data_of_type("Ability Keyword"):
            applies_to_ability = keywords.issuperset(change.texts("keywords"))
            if applies_to_ability:
                keywords -= set(change.texts("toRemove"))
                keywords |= set(change.texts("toAdd"))
        return keywords

    def _move(self, ability: Node, roll: Node, keywords: set[str], suffix: str) -> Move:
        """Build the move for one power roll of an ability, with the player's own changes. ``suffix`` ends its name."""
        customization = self._customizations.get(ability.text("id"), Node({}))
        uses = _characteristics_used(roll, customization)
        setup: dict[str, Any] = {"edition": "released"}  # The Draw Steel rules, not the playtest's.
        if not uses:  # The roll adds a fixed bonus instead of a characteristic.
            setup |= values_adding(roll.number("bonus"))
        escapes = ""
        if ability.text("id") == ESCAPE_GRAB:
            escapes = "grabbed"
        name = plain(customization.text("name") or ability.text("name")) or "Ability"
        effects = self._tier_texts(roll, keywords, customization)
        return Move(
            name=name[: MOST_NAME - _ROOM_FOR_SUFFIXES] + suffix,
            system=GAME.id,
            setup=GAME.compact(setup),
            uses=uses,
            keywords=tuple(sorted(word.lower()[:MOST_NAME] for word in keywords))[:MOST_LISTED],
            effects=effects,
            most_targets=most_targets(ability.text("target")),
            aimed_at=aimed_at(ability.text("target"), effects.values()),
            escapes=escapes,
            cost=_cost(ability),
            text=_text(ability),
            imported=True,
        )

    def _tier_texts(self, roll: Node, keywords: set[str], customization: Node) -> dict[str, str]:
        """Return each tier's text by the tier's id, with the hero's bonuses worked in."""
        forced_movement = {}
        for way in ("push", "pull", "slide"):
            forced_movement[way] = self._numbers.bonus(f"Forced Movement: {way.title()}")
        texts = {}
        damage_bonuses = self._damage_bonuses(keywords, customization)
        for tier, key, damage_bonus in zip(TIERS, _TIER_KEYS, damage_bonuses, strict=True):
            bonuses = Bonuses(damage_bonus, self._features.level, self._numbers.scores, forced_movement)
            texts[tier.id] = tier_text(roll.text(key), bonuses)
        return texts

    def _damage_bonuses(self, keywords: set[str], customization: Node) -> list[int]:
        """Return the bonus to each tier's damage.

        A kit's bonus counts only for a weapon ability that is either melee or ranged, and not both.
        """
        bonuses_for_keywords = (
            node
            for node in self._features.data_of_type("Ability Damage")
            if keywords.issuperset(node.texts("keywords"))
        )
        for_every_tier = (
            sum(map(self._numbers.amount, bonuses_for_keywords))
            + self._numbers.bonus("Rolled Damage")
            + customization.number("damageBonus")
        )
        modes = keywords & {_MELEE, _RANGED}
        if "Weapon" in keywords and len(modes) == 1:
            kit_damage = self._kit_damage[modes.pop()]
        else:
            kit_damage = _NO_KIT_DAMAGE
        return [for_every_tier + from_kit for from_kit in kit_damage]

    def _best_kit_damage(self, mode: str) -> tuple[int, ...]:
        """Return what the hero's best kit adds to each tier, for melee or for ranged.

        The bonuses of two kits do not add up. If neither is better at every tier, the first is used, with a remark.
        """
        key = f"{mode.lower()}Damage"
        kit_by_bonuses: dict[tuple[int, ...], str] = {}
        for kit in self._features.kits:
            if kit.has(key):
                bonuses = tuple(map(kit.node(key).number, _TIER_KEYS))
                kit_by_bonuses.setdefault(bonuses, kit.text("name"))
        unbeaten = []
        for bonuses in kit_by_bonuses:
            if not any(_better_at_every_tier(other, bonuses) for other in kit_by_bonuses):
                unbeaten.append(bonuses)
        if not unbeaten:
            return _NO_KIT_DAMAGE
        if len(unbeaten) > 1:
            first = kit_by_bonuses[unbeaten[0]]
            second = kit_by_bonuses[unbeaten[1]]
            self._remarks.append(f"the {first} and {second} kits differ in {mode.lower()} damage; {first}’s is used")
        return unbeaten[0]


def _characteristics_used(roll: Node, customization: Node) -> tuple[str, ...]:
    """Return the characteristics of which a roll adds the best. One that the player chose replaces the roll's own."""
    if customization.text("characteristic"):
        names = [customization.text("characteristic")]
    else:
        names = roll.texts("characteristic")
    keys = [name.casefold() for name in names if name.casefold() in CHARACTERISTICS]
    return tuple(dict.fromkeys(keys))  # Without repeats.


def _better_at_every_tier(bonuses: tuple[int, ...], others: tuple[int, ...]) -> bool:
    return all(bonus > other for bonus, other in zip(bonuses, others, strict=True))


def _class_abilities(own_class: Node) -> Iterator[Node]:
    """Yield every ability of a class and its subclasses, whether or not the hero has chosen it.

    Their own lists of abilities come first, and then the abilities inside their features.
    """
    owners = (own_class, *own_class.nodes("subclasses"))
    for owner in owners:
        yield from owner.nodes("abilities")
    features = []
    for owner in owners:
        for row in owner.nodes("featuresByLevel"):
            features += row.nodes("features")
    for feature in features:  # The list grows as nested features are found.
        data = feature.node("data")
        if feature.text("type") == "Ability":
            yield data.node("ability")
        elif feature.text("type") in ("Multiple Features", "Choice"):
            features += data.nodes("features")
            features += [option.node("feature") for option in data.nodes("options")]


def _cost(ability: Node) -> str:
    """Return an ability's cost in words, such as "cost 3"; empty if it is free or the cost is not a number."""
    cost = ability.raw("cost")
    if type(cost) is int and 0 < cost <= _HIGHEST_COST:
        return f"cost {cost}"
    return ""


def _text(ability: Node) -> str:
    """Return an ability's description, which is all of its text except the tiers."""
    kind = ability.node("type")
    distances = ability.nodes("distance")
    reach = " or ".join(map(_distance_words, distances))
    parts = [kind.text("usage"), reach, ability.text("target")]
    if kind.text("trigger"):
        parts.append(f"Trigger: {kind.text('trigger')}")
    for section in ability.nodes("sections"):
        # A section is plain text, or an effect with a label such as "Spend 2".
        label = joined(" ", section.text("name"), str(section.raw("value") or ""))
        parts.append(section.text("text"))
        if section.text("effect"):
            parts.append(f"{label}: {section.text('effect')}")
    return sentences([*parts, ability.text("effect")])


def _distance_words(distance: Node) -> str:
    """Return a distance in words, such as "Ranged 10", or just "Self" for one that has no number."""
    return f"{distance.text('type')} {distance.number('value') or ''}".strip()
