"""Makes a hero's moves from the abilities that they own."""

from collections.abc import Iterator

from companion.engine.moves import Move
from companion.engine.records import MOST_LISTED
from companion.exchange.forge_steel.features import Features
from companion.exchange.forge_steel.node import Node
from companion.exchange.forge_steel.numbers import HeroNumbers
from companion.exchange.forge_steel.standard import ESCAPE_GRAB, standard_abilities
from companion.exchange.forge_steel.tiers import Bonuses, tier_text
from companion.exchange.markup import most_targets, plain, sentences
from companion.games.power_roll import GAME
from companion.games.power_roll.rule import TIERS
from companion.games.power_roll.sheet import CHARACTERISTICS, values_adding
from companion.words import MOST_NAME, joined

_MELEE, _RANGED = "Melee", "Ranged"
_TIER_KEYS = ("tier1", "tier2", "tier3")


class Abilities:
    """Adds to ``remarks`` whatever could not be read, and each choice that had to be made."""

    def __init__(self, hero: Node, features: Features, numbers: HeroNumbers, remarks: list[str]) -> None:
        self._hero, self._features, self._numbers, self._remarks = hero, features, numbers, remarks
        self._customs = {node.text("abilityID"): node for node in hero.nodes("abilityCustomizations")}
        self._kit_damage = {mode: self._kits_damage(mode) for mode in (_MELEE, _RANGED)}

    def moves(self) -> Iterator[Move]:
        """Yield an ability that is owned twice comes once."""
        owned = [*self._owned(), *standard_abilities(self._features.ids)]
        for ability in {(node.text("id"), node.text("name")): node for node in owned}.values():
            sections = [node.node("roll") for node in ability.nodes("sections") if node.text("type") == "roll"]
            keywords = self._keywords(ability)
            for roll in filter(None, sections or [ability.node("powerRoll")]):
                for mode, suffix in _modes(ability):
                    yield self._move(
                        ability, roll, keywords - ({_MELEE, _RANGED} - {mode} if suffix else set()), suffix
                    )

    def _owned(self) -> Iterator[Node]:
        yield from (node.node("ability") for node in self._features.data("Ability"))
        known = {node.text("id"): node for node in reversed(list(_of_class(self._hero.node("class"))))}
        for feature in self._features.of("Class Ability"):
            for chosen in feature.node("data").texts("selectedIDs"):
                if chosen in known:
                    yield known[chosen]
                else:
                    self._remarks.append(f"the ability chosen for {feature.text('name') or chosen} is not in the file")

    def _keywords(self, ability: Node) -> set[str]:
        keywords = set(ability.texts("keywords"))
        for change in self._features.data("Ability Keyword"):
            if keywords.issuperset(change.texts("keywords")):
                keywords = keywords - set(change.texts("toRemove")) | set(change.texts("toAdd"))
        return keywords

    def _move(self, ability: Node, roll: Node, keywords: set[str], suffix: str) -> Move:
        custom = self._customs.get(ability.text("id"), Node({}))
        if custom.text("characteristic"):
            names = [custom.text("characteristic")]
        else:
            names = roll.texts("characteristic")
        uses = tuple(dict.fromkeys(key for name in names if (key := name.casefold()) in CHARACTERISTICS))
        moved = {way: self._numbers.bonus(f"Forced Movement: {way.title()}") for way in ("push", "pull", "slide")}
        effects = {
            tier.id: tier_text(roll.text(key), Bonuses(bonus, self._features.level, self._numbers.scores, moved))
            for tier, key, bonus in zip(TIERS, _TIER_KEYS, self._damage(keywords, custom), strict=True)
        }
        cost = ability.raw("cost")
        return Move(
            name=(plain(custom.text("name") or ability.text("name")) or "Ability")[: MOST_NAME - 14] + suffix,
            system=GAME.id,
            setup=GAME.compact({"edition": "released", **({} if uses else values_adding(roll.number("bonus")))}),
            uses=uses,
            keywords=tuple(sorted(word.lower()[:MOST_NAME] for word in keywords))[:MOST_LISTED],
            effects=effects,
            most_targets=most_targets(ability.text("target")),
            escapes={ESCAPE_GRAB: "grabbed"}.get(ability.text("id"), ""),
            cost=f"cost {cost}" if type(cost) is int and 0 < cost < 100 else "",
            text=_text(ability),
            imported=True,
        )

    def _damage(self, keywords: set[str], custom: Node) -> list[int]:
        """Return what each tier's damage gains.

        A kit's is for a weapon that is used as just one of melee and ranged.
        """
        fitting = (
            node for node in self._features.data("Ability Damage") if keywords.issuperset(node.texts("keywords"))
        )
        flat = (
            sum(map(self._numbers.amount, fitting))
            + self._numbers.bonus("Rolled Damage")
            + custom.number("damageBonus")
        )
        modes = keywords & {_MELEE, _RANGED}
        if "Weapon" in keywords and len(modes) == 1:
            kit = self._kit_damage[modes.pop()]
        else:
            kit = (0, 0, 0)
        return [flat + each for each in kit]

    def _kits_damage(self, mode: str) -> tuple[int, ...]:
        key = f"{mode.lower()}Damage"
        bonuses = {
            tuple(map(kit.node(key).number, _TIER_KEYS)): kit.text("name")
            for kit in reversed(self._features.kits)
            if kit.has(key)
        }
        best = [own for own in reversed(bonuses) if not any(all(map(int.__lt__, own, other)) for other in bonuses)]
        if len(best) > 1:
            first, second = (bonuses[each] for each in best[:2])
            self._remarks.append(f"the {first} and {second} kits differ in {mode.lower()} damage; {first}’s is used")
        if best:
            return best[0]
        return (0, 0, 0)


def _of_class(own_class: Node) -> Iterator[Node]:
    """Yield every ability that a choice could name, in the order in which they are looked up."""
    owners = (own_class, *own_class.nodes("subclasses"))
    yield from (node for owner in owners for node in owner.nodes("abilities"))
    features = [node for owner in owners for row in owner.nodes("featuresByLevel") for node in row.nodes("features")]
    for feature in features:
        data = feature.node("data")
        if feature.text("type") == "Ability":
            yield data.node("ability")
        elif feature.text("type") in ("Multiple Features", "Choice"):
            features += [*data.nodes("features"), *(option.node("feature") for option in data.nodes("options"))]


def _modes(ability: Node) -> list[tuple[str, str]]:
    """Return one that is melee or ranged is two moves. Each mode comes with what it adds to the name."""
    distances = {node.text("type").title() for node in ability.nodes("distance")}
    if distances >= {_MELEE, _RANGED}:
        return [(mode, f" ({mode.lower()})") for mode in (_MELEE, _RANGED)]
    return [("", "")]


def _text(ability: Node) -> str:
    kind, distances = ability.node("type"), ability.nodes("distance")
    reach = " or ".join(f"{distance.text('type')} {distance.number('value') or ''}".strip() for distance in distances)
    parts = [
        kind.text("usage"),
        reach,
        ability.text("target"),
        kind.text("trigger") and f"Trigger: {kind.text('trigger')}",
    ]
    for section in ability.nodes("sections"):
        label = joined(" ", section.text("name"), str(section.raw("value") or ""))
        parts += [section.text("text"), section.text("effect") and f"{label}: {section.text('effect')}"]
    return sentences([*parts, ability.text("effect")])
