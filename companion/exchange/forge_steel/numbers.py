"""A hero's totals, which the file does not store."""

from functools import cached_property
from typing import Any

from companion.exchange.forge_steel.features import Features
from companion.exchange.forge_steel.node import Node
from companion.games.power_roll.fight.creature import ANY_DAMAGE_TYPE, damage_type
from companion.games.power_roll.sheet import CHARACTERISTICS

_USUAL_SAVE = 6
_SAVE_DIE_SIDES = 10
_MOST_OF_A_SMALL_STAT = 99


def _clamped_small_stat(amount: int) -> int:
    """Return an amount within the range of a stat such as stability."""
    return min(max(amount, 0), _MOST_OF_A_SMALL_STAT)


class HeroNumbers:
    """Adds up a hero's characteristics, Stamina and other stats from their class, kits and features."""

    def __init__(self, hero: Node, features: Features) -> None:
        self._hero = hero
        self._features = features

    @cached_property
    def scores(self) -> dict[str, int]:
        """Return each characteristic: what the class gives, with every bonus added."""
        scores = dict.fromkeys(CHARACTERISTICS, 0)
        from_class = self._hero.node("class").nodes("characteristics")
        bonuses = self._features.data_of_type("Characteristic Bonus")
        for node in from_class + bonuses:
            key = node.text("characteristic").casefold()
            if key in scores:
                scores[key] += node.number("value")
        return scores

    def amount_of_bonus(self, bonus: Node) -> int:
        """Return what a bonus comes to for this hero, at their level and with their characteristics."""
        scores_named = [self.scores.get(name.casefold(), 0) for name in bonus.texts("valueCharacteristics")]
        best_score = max(scores_named, default=0)
        levels_after_first = self._features.level - 1
        return (
            bonus.number("value")
            + bonus.number("valuePerLevel") * levels_after_first
            + bonus.number("valuePerEchelon") * self._features.echelon
            + best_score * (bonus.number("valueCharacteristicMultiplier") or 1)
        )

    def total_bonus_to(self, field: str) -> int:
        """Return the sum of the hero's bonuses to one of Forge Steel's fields, such as "Stamina"."""
        return sum(
            self.amount_of_bonus(node) for node in self._features.data_of_type("Bonus") if node.text("field") == field
        )

    def sheet(self) -> dict[str, Any]:
        """Return the Power Roll's stats. Those that the hero does not have are left out."""
        features = self._features
        kit_stamina = max((kit.number("stamina") for kit in features.kits), default=0)
        kit_stability = max((kit.number("stability") for kit in features.kits), default=0)
        saves_on = self._saves_on()
        stats = {
            "max_stamina": max(0, self.total_bonus_to("Stamina") + kit_stamina * features.echelon),
            "level": _clamped_small_stat(features.level),
            "stability": _clamped_small_stat(self.total_bonus_to("Stability") + kit_stability),
            "max_recoveries": _clamped_small_stat(self.total_bonus_to("Recoveries")),
            "condition_immunities": self._condition_immunities(),
            "skills": self._skills(),
            "immunities": self._by_damage_type("Immunity"),
            "weaknesses": self._by_damage_type("Weakness"),
        }
        if saves_on != _USUAL_SAVE:
            stats["save_on"] = saves_on
        return self.scores | {key: value for key, value in stats.items() if value}

    def _saves_on(self) -> int:
        """Return the lowest face of the die on which the hero's saving throw succeeds."""
        thresholds = [node.number("value") for node in self._features.data_of_type("Save Threshold")]
        needed = min(thresholds, default=_USUAL_SAVE) - self.total_bonus_to("Save")
        return min(max(needed, 1), _SAVE_DIE_SIDES)

    def _condition_immunities(self) -> list[str]:
        """Return the conditions that the hero's features make them immune to, in lower case and sorted."""
        immunities: set[str] = set()
        for immunity in self._features.data_of_type("Condition Immunity"):
            immunities.update(name.casefold() for name in immunity.texts("conditions"))
        return sorted(immunities)

    def _skills(self) -> list[str]:
        """Return the skills that were chosen or granted, less any that were given up."""
        features = self._features
        skills = set()
        for choice in features.data_of_type("Skill Choice"):
            skills.update(choice.texts("selected"))
        for granted in features.data_of_type("Skill"):
            skills.add(granted.text("skill"))
        for cancelled in features.data_of_type("Skill Cancel Choice"):
            skills.difference_update(cancelled.texts("selected"))
        return sorted(skills - {""})

    def _by_damage_type(self, kind: str) -> dict[str, int]:
        """Return the amounts of one ``kind``, "Immunity" or "Weakness", by type of damage. Only the highest counts."""
        amounts: dict[str, int] = {}
        for data in self._features.data_of_type("Damage Modifier"):
            for modifier in data.nodes("modifiers"):
                name = damage_type(modifier.text("damageType") or ANY_DAMAGE_TYPE)
                if modifier.text("type") != kind:
                    continue
                amount = self.amount_of_bonus(modifier)
                if amount > amounts.get(name, 0):
                    amounts[name] = amount
        return amounts
