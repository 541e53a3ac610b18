"""Finds the features that are in force. The file holds the whole class, with the player's picks marked."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

from companion.exchange.forge_steel.node import Node

_CHOICES = ("Choice", "Perk", "Domain Feature", "Tagged Feature Choice", "Ancestry Feature Choice")
_IMBUED_STAMINA = {1: 6, 5: 6, 9: 9}  # What imbued armor adds, by the level of the imbuement.
_HIGHEST_ECHELON = 4
_LEVELS_PER_ECHELON = 3
# The keywords of the abilities that deal 1 more damage for each level of imbuement, by the type of the item.
_KEYWORDS_WITH_IMBUED_DAMAGE = {"Imbued Weapon": ["Weapon"], "Imbued Implement": ["Magic", "Psionic"]}


class Features:
    """The features that a hero has, by type, including those that other features grant."""

    def __init__(self, hero: Node) -> None:
        self.level = max(1, hero.node("class").number("level"))
        self.ids: set[str] = set()
        self._by_type: defaultdict[str, list[Node]] = defaultdict(list)
        self._waiting: list[Node] = []
        self._add(self._direct_features(hero))
        # What a switch or a threshold grants depends on other features, so it waits until those are known.
        while self._waiting:
            feature = self._waiting.pop(0)
            self._add(self._granted_by_switch_or_threshold(feature))

    @property
    def echelon(self) -> int:
        """The hero's echelon: 1 at levels 1 to 3, 2 at levels 4 to 6, and so on."""
        return min(_HIGHEST_ECHELON, math.ceil(self.level / _LEVELS_PER_ECHELON))

    def of_type(self, kind: str) -> list[Node]:
        """Return the hero's features of one of Forge Steel's types, such as "Heroic Resource"."""
        return self._by_type[kind]

    def data_of_type(self, kind: str) -> list[Node]:
        """Return the "data" object of each feature of a type, which is where the file keeps a feature's details."""
        return [node.node("data") for node in self._by_type[kind]]

    @property
    def kits(self) -> list[Node]:
        """The kits that the player has selected, from every feature that offers a choice of kit."""
        kits = []
        for choice in self.data_of_type("Kit"):
            kits += choice.nodes("selected")
        return kits

    def _add(self, features: Iterable[Node]) -> None:
        """Record each feature under its type, and likewise the features that it grants.

        Two types go in ``_waiting`` and grant nothing yet, as they depend on other features: a switch, which grants
        one of several options, and a threshold, which grants a feature once the hero has enough of a resource.
        """
        for feature in features:
            if not feature:  # It is missing from the file.
                continue
            kind = feature.text("type")
            self._by_type[kind].append(feature)
            self.ids.add(feature.text("id"))
            if kind in ("Heroic Resource Threshold", "Switch Options"):
                self._waiting.append(feature)
            else:
                self._add(self._granted_by(kind, feature))

    def _direct_features(self, hero: Node) -> Iterator[Node]:
        """Yield the features that the hero has directly, and not through another feature."""
        for owner in (hero.node("ancestry"), hero.node("career"), hero.node("complication"), hero):
            yield from owner.nodes("features")
        culture = hero.node("culture")
        for aspect in ("language", "environment", "organization", "upbringing"):
            yield culture.node(aspect)
        own_class = hero.node("class")
        state = hero.node("state")
        yield from self._by_level(own_class)
        for subclass in own_class.nodes("subclasses"):
            # Forge Steel takes even an empty list as selected, as JavaScript does.
            if subclass.raw("selected") in (True, []):
                yield from self._by_level(subclass)
        for title in state.nodes("titles"):
            yield from _features_of_title(title)
        for item in state.nodes("inventory"):
            yield from self._features_of_item(item)

    def _by_level(self, owner: Node) -> Iterator[Node]:
        """Yield the features of a class, a subclass or an item, up to the hero's level."""
        for row in owner.nodes("featuresByLevel"):
            if row.number("level") <= self.level:
                yield from row.nodes("features")

    def _features_of_item(self, item: Node) -> Iterator[Node]:
        """Yield an item's features, and the bonuses for imbuing it, which the file does not list."""
        yield from self._by_level(item)
        imbuements = item.nodes("imbuements")
        kind = item.text("type")
        yield from (imbuement.node("feature") for imbuement in imbuements)
        # An item can be imbued at levels 1, 5 and 9. Each bonus is made up as a feature in the file's own layout.
        possible_levels = _IMBUED_STAMINA.keys()
        imbued_levels = possible_levels & {imbuement.number("level") for imbuement in imbuements}
        for level in imbued_levels:
            if kind == "Imbued Armor":
                yield Node({"type": "Bonus", "data": {"field": "Stamina", "value": _IMBUED_STAMINA[level]}})
            for keyword in _KEYWORDS_WITH_IMBUED_DAMAGE.get(kind, ()):
                yield Node({"type": "Ability Damage", "data": {"keywords": [keyword], "value": 1}})

    def _granted_by(self, kind: str, feature: Node) -> Iterable[Node]:
        """Return the further features that a feature grants, such as those of a chosen kit."""
        match kind:
            case "Multiple Features":
                return feature.node("data").nodes("features")
            case "Kit":
                return chain.from_iterable(kit.nodes("features") for kit in _selected_options(feature))
            case "Domain":
                return chain.from_iterable(domain.nodes("defaultFeatures") for domain in _selected_options(feature))
            case "Item Choice":
                return chain.from_iterable(self._features_of_item(item) for item in _selected_options(feature))
            case "Title":
                return chain.from_iterable(_features_of_title(title) for title in _selected_options(feature))
            case "Toggle":
                return [_active_side_of(feature.node("data"))]
            case "Companion" | "Retainer" | "Summon" | "Summon Choice":
                return _from_followers(feature.node("data"))
        if kind in _CHOICES:
            return _selected_options(feature)
        return ()

    def _granted_by_switch_or_threshold(self, feature: Node) -> list[Node]:
        """Return what a feature grants that had to wait until the hero's other features were known (see ``_add``)."""
        if feature.text("type") == "Switch Options":
            return self._granted_by_switch(feature.node("data"))
        return self._granted_by_threshold(feature.node("data"))

    def _granted_by_switch(self, switch: Node) -> list[Node]:
        """Return the features that a switch grants: those of its options that match the value it is set to.

        A separate feature, a "Switch Value" that names the switch, sets it. Without one, it grants its default.
        """
        for setting in self.data_of_type("Switch Value"):
            if setting.raw("switch") == switch.raw("switch"):
                options = switch.nodes("options")
                return [option.node("feature") for option in options if option.raw("value") == setting.raw("value")]
        return [switch.node("defaultOption")]

    def _granted_by_threshold(self, threshold: Node) -> list[Node]:
        """Return the feature that a threshold gives, if the hero has the level and enough of the resource."""
        resource = self.resource(threshold.text("resource"))
        if resource is None:
            return []
        has_enough = resource.node("data").number("value") >= threshold.number("value")
        if has_enough and self.level >= threshold.number("level"):
            return [threshold.node("feature")]
        return []

    def resource(self, name: str) -> Node | None:
        """Return the resource with that name; or with no name, the hero's own heroic resource."""
        for resource in self.of_type("Heroic Resource"):
            if name and resource.text("name") == name:
                return resource
            if not name and resource.node("data").text("type") == "heroic":
                return resource
        return None


def _active_side_of(toggle: Node) -> Node:
    """Return the one of a toggle's two features that is in force, going by whether the player has ticked it."""
    if toggle.raw("checked"):
        return toggle.node("featureChecked")
    return toggle.node("featureUnchecked")


def _selected_options(feature: Node) -> list[Node]:
    """Return what the player picked for a feature that offers a choice, such as of a kit or a perk."""
    return feature.node("data").nodes("selected")


def _features_of_title(title: Node) -> list[Node]:
    """Return the feature that was chosen from a title, or all of the title's features if none was chosen."""
    chosen_id = title.text("selectedFeatureID")
    features = title.nodes("features")
    if not chosen_id:
        return features
    return [feature for feature in features if feature.text("id") == chosen_id]


def _from_followers(data: Node) -> Iterator[Node]:
    """Yield what companions and summons give a hero: features "For Controller", and abilities marked "Companion"."""
    for follower in (*data.nodes("selected"), *data.nodes("summons")):
        monster = follower.node("monster") or follower  # A follower either holds a monster or is one.
        for feature in monster.nodes("features"):
            if feature.text("type") == "For Controller":
                yield feature.node("data").node("feature")
            elif feature.text("type") == "Ability":
                keywords = feature.node("data").node("ability").texts("keywords")
                if "Companion" in keywords:
                    yield feature
