"""Makes a hero's moves from the abilities that they own."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from companion.engine.moves import Move
from companion.engine.records import MOST_LISTED
from companion.exchange.forge_steel.counters import resource_name
from companion.exchange.forge_steel.features import Features
from companion.exchange.forge_steel.node import Node
from companion.exchange.forge_steel.numbers import HeroNumbers
from companion.exchange.forge_steel.standard import ESCAPE_GRAB, standard_abilities
from companion.exchange.forge_steel.tiers import Bonuses, tier_text
from companion.exchange.markup import action_of, aimed_at, as_plain_sentences, most_targets, without_markdown
from companion.games.power_roll import GAME
from companion.games.power_roll.rule import TIERS
from companion.games.power_roll.sheet import CHARACTERISTICS, values_for_score
from companion.words import MOST_NAME, joined

_MELEE = "Melee"
_RANGED = "Ranged"
_ROOM_FOR_SUFFIXES = len(" (ranged) (99)")
_TIER_KEYS = ("tier1", "tier2", "tier3")
_ByTier = tuple[int, ...]
_NO_KIT_DAMAGE: dict[str, _ByTier] = {"No kit": (0, 0, 0)}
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
        self._resource = resource_name(features)

    def moves(self) -> list[Move]:
        """Return a move for each roll of each ability, and then one for each ability that has no roll.

        An ability that is owned twice comes once.
        """
        owned = [*self._owned_abilities(), *standard_abilities(self._features.ids)]
        distinct = {(ability.text("id"), ability.text("name")): ability for ability in owned if ability}
        rolled = []
        without_rolls = []
        for ability in distinct.values():
            if rolls := _power_rolls(ability):
                rolled += self._moves_for_rolls(ability, rolls)
            else:
                base_move = self._base_move(ability, self._keywords(ability))
                without_rolls.append(replace(base_move, no_roll=True))
        return rolled + without_rolls

    def _moves_for_rolls(self, ability: Node, rolls: Sequence[Node]) -> list[Move]:
        """Return the moves for all an ability's power rolls. Only the first roll costs anything."""
        first_roll, *later_rolls = rolls
        moves = list(self._moves_for(ability, first_roll))
        for roll in later_rolls:
            for move in self._moves_for(ability, roll):
                moves.append(replace(move, spends={}, cost=""))
        return moves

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

    def _owned_abilities(self) -> Iterator[Node]:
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
        stats_to_add = _characteristics_used(roll, customization)
        setup: dict[str, Any] = {"edition": "released"}  # The Draw Steel rules, not the playtest's.
        if not stats_to_add:  # The roll adds a fixed bonus instead of a characteristic.
            setup |= values_for_score(roll.number("bonus"))
        escaped_condition = ""
        if ability.text("id") == ESCAPE_GRAB:
            escaped_condition = "grabbed"
        texts_by_kit = self._tier_texts_by_kit(roll, keywords, customization)
        outcome_texts = next(iter(texts_by_kit.values()))  # The first kit counts until another is chosen.
        if all(texts == outcome_texts for texts in texts_by_kit.values()):
            texts_by_kit = {}  # There is nothing to choose between.
        move = self._base_move(ability, keywords)
        return replace(
            move,
            name=move.name + suffix,
            setup=GAME.non_default_values(setup),
            stats_to_add=stats_to_add,
            outcome_texts=outcome_texts,
            effect_choices=texts_by_kit,
            most_targets=most_targets(ability.text("target")),
            aimed_at=aimed_at(ability.text("target"), outcome_texts.values()),
            escaped_condition=escaped_condition,
        )

    def _base_move(self, ability: Node, keywords: set[str]) -> Move:
        """Build a move with what any ability has, whether or not it rolls: its name, action, cost and text."""
        customization = self._customizations.get(ability.text("id"), Node({}))
        name = without_markdown(customization.text("name") or ability.text("name")) or "Ability"
        sorted_keywords = sorted(word.lower()[:MOST_NAME] for word in keywords)
        action = action_of(ability.node("type").text("usage"))
        if ability.node("type").raw("free"):
            action = "none"
        spends, cost_words = self._cost(ability)
        return Move(
            name=name[: MOST_NAME - _ROOM_FOR_SUFFIXES],
            system=GAME.id,
            keywords=tuple(sorted_keywords[:MOST_LISTED]),
            action=action,
            spends=spends,
            cost=cost_words,
            text=_text(ability),
            imported=True,
        )

    def _cost(self, ability: Node) -> tuple[dict[str, int], str]:
        """Return what an ability spends and the words for that, such as ``({"Fury": 3}, "3 Fury")``."""
        cost = ability.raw("cost")
        if type(cost) is not int or not 0 < cost <= _HIGHEST_COST:
            return {}, ""
        if not self._resource:  # The hero has no heroic resource to take it from.
            return {}, f"cost {cost}"
        return {self._resource: cost}, f"{cost} {self._resource}"[:MOST_NAME]

    def _tier_texts_by_kit(self, roll: Node, keywords: set[str], customization: Node) -> dict[str, dict[str, str]]:
        """Return a roll's tier texts as they are with each kit that could add to its damage, by a name for the kit."""
        texts_by_kit = {}
        for kit_name, kit_damage in self._kit_damage_for(keywords).items():
            texts_by_kit[kit_name] = self._tier_texts(roll, keywords, customization, kit_damage)
        return texts_by_kit

    def _tier_texts(self, roll: Node, keywords: set[str], customization: Node, kit_damage: _ByTier) -> dict[str, str]:
        """Return each tier's text by the tier's id, with the hero's bonuses and one kit's worked in."""
        forced_movement = {}
        for way in ("push", "pull", "slide"):
            forced_movement[way] = self._numbers.total_bonus_to(f"Forced Movement: {way.title()}")
        texts = {}
        for_every_tier = self._damage_bonus(keywords, customization)
        for tier, key, from_kit in zip(TIERS, _TIER_KEYS, kit_damage, strict=True):
            bonuses = Bonuses(
                damage=for_every_tier + from_kit,
                level=self._features.level,
                scores=self._numbers.scores,
                forced_movement=forced_movement,
            )
            texts[tier.id] = tier_text(roll.text(key), bonuses)
        return texts

    def _damage_bonus(self, keywords: set[str], customization: Node) -> int:
        """Return what features and the player's own changes add to the damage of every tier."""
        for_these_keywords = 0
        for bonus in self._features.data_of_type("Ability Damage"):
            applies_to_ability = keywords.issuperset(bonus.texts("keywords"))
            if applies_to_ability:
                for_these_keywords += self._numbers.amount_of_bonus(bonus)
        return for_these_keywords + self._numbers.total_bonus_to("Rolled Damage") + customization.number("damageBonus")

    def _kit_damage_for(self, keywords: set[str]) -> dict[str, _ByTier]:
        """Return each kit bonus that an ability with these keywords could have, by a name for the kit.

        Kits add only to a weapon ability that is melee or ranged, but not both.
        """
        modes = keywords & {_MELEE, _RANGED}
        if "Weapon" in keywords and len(modes) == 1:
            [mode] = modes
            return self._kit_damage[mode]
        return _NO_KIT_DAMAGE

    def _best_kit_damage(self, mode: str) -> dict[str, _ByTier]:
        """Return the damage that each of the hero's best kits adds at each tier. ``mode`` is melee or ranged.

        The bonuses of two kits do not add up. If neither is better at every tier, both are returned for the user to
        choose between. Each key is the label of a choice, such as "Melee damage of the Mountain kit".
        """
        kit_by_bonuses = self._kit_names_by_damage(mode)
        if not kit_by_bonuses:
            return _NO_KIT_DAMAGE
        unbeaten = []
        for bonuses in kit_by_bonuses:
            if not any(_better_at_every_tier(other, bonuses) for other in kit_by_bonuses):
                unbeaten.append(bonuses)
        if len(unbeaten) > 1:
            first = kit_by_bonuses[unbeaten[0]]
            second = kit_by_bonuses[unbeaten[1]]
            self._remarks.append(
                f"the {first} and {second} kits differ in {mode.lower()} damage; {first}’s is used, "
                "until you right-click the hero and choose the other"
            )
        bonuses_by_choice = {}
        for bonuses in unbeaten:
            choice = f"{mode} damage of the {kit_by_bonuses[bonuses]} kit"
            bonuses_by_choice[choice[:MOST_NAME]] = bonuses
        return bonuses_by_choice

    def _kit_names_by_damage(self, mode: str) -> dict[_ByTier, str]:
        """Return each kit's name by its damage bonuses at the three tiers, as in ``{(0, 0, 4): "Mountain"}``.

        ``mode`` says whether the melee or the ranged bonuses are read. If two kits have the same, the first is named.
        """
        key = f"{mode.lower()}Damage"
        kit_by_bonuses: dict[_ByTier, str] = {}
        for kit in self._features.kits:
            if kit.has(key):
                damage = kit.node(key)
                bonuses = tuple(damage.number(tier_key) for tier_key in _TIER_KEYS)
                kit_by_bonuses.setdefault(bonuses, kit.text("name"))
        return kit_by_bonuses


def _power_rolls(ability: Node) -> list[Node]:
    """Return the rolls in an ability's sections; or else its one roll outside them, as a standard ability has."""
    in_sections = [section.node("roll") for section in ability.nodes("sections") if section.text("type") == "roll"]
    rolls = [roll for roll in in_sections if roll]  # A roll that is missing from its section reads as empty.
    if rolls:
        return rolls
    if roll := ability.node("powerRoll"):
        return [roll]
    return []


def _characteristics_used(roll: Node, customization: Node) -> tuple[str, ...]:
    """Return the characteristics that a roll may use, such as ("might", "agility"). It adds the highest of them.

    If the player has customized the ability with another characteristic, only that one is returned.
    """
    if customization.text("characteristic"):
        names = [customization.text("characteristic")]
    else:
        names = roll.texts("characteristic")
    keys = [name.casefold() for name in names if name.casefold() in CHARACTERISTICS]
    return tuple(dict.fromkeys(keys))  # Without repeats.


def _better_at_every_tier(bonuses: tuple[int, ...], others: tuple[int, ...]) -> bool:
    """Return whether one kit's damage bonuses beat another's at all three tiers, as (2, 2, 2) beats (1, 1, 1)."""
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


def _text(ability: Node) -> str:
    """Return an ability's description, which is all of its text except the tiers."""
    kind = ability.node("type")
    distances = ability.nodes("distance")
    reach = " or ".join(map(_distance_words, distances))
    usage = kind.text("usage")
    if kind.raw("free"):
        usage = f"Free {usage.lower()}"
    parts = [usage, reach, ability.text("target")]
    if kind.text("trigger"):
        parts.append(f"Trigger: {kind.text('trigger')}")
    effects = []
    for section in ability.nodes("sections"):
        # A section is plain text, or an effect with a label such as "Spend 2".
        label = joined(" ", section.text("name"), str(section.raw("value") or ""))
        effects.append(section.text("text"))
        if section.text("effect"):
            effects.append(f"{label}: {section.text('effect')}")
    if effect := as_plain_sentences([*effects, ability.text("effect")]):
        parts.append(f"Effect: {effect}")
    return as_plain_sentences(parts)


def _distance_words(distance: Node) -> str:
    """Return a distance in words, such as "Ranged 10", or just "Self" for one that has no number."""
    kind = distance.text("type")
    if squares := distance.number("value"):
        return joined(" ", kind, str(squares))
    return kind
