"""Says why an ability's damage, or who it drops, cannot be worked out."""

from collections.abc import Collection, Sequence

from companion.engine.effects.clauses import Clause, Effect
from companion.engine.situation import Participant
from companion.engine.stakes import UNREADABLE
from companion.games.power_roll.fight.attacker import extra_attackers_damage
from companion.games.power_roll.fight.creature import creature_of
from companion.games.power_roll.sheet import CHARACTERISTICS

TOO_MANY_DICE = "Its damage dice can fall in too many ways to count. They still roll."


def why_unknown(effects: Collection[Effect], roller: Participant, targets: Sequence[Participant]) -> str:
    """Return a sentence with the first reason why figures are missing, for an ability whose tiers have ``effects``."""
    if any(effect.has_unread_damage for effect in effects):
        return UNREADABLE
    damaging_clauses = []
    for effect in effects:
        damaging_clauses += [clause for clause in effect.clauses if clause.damages]
    creature, missing_number = _first_missing_number(damaging_clauses, roller, targets)
    if creature.name:
        return f"Some figures need {creature.name}’s {missing_number}, which is not on the sheet."
    # Until a target is chosen, a creature with no name stands in for one.
    return "It depends on the target."


def _first_missing_number(
    damaging_clauses: Sequence[Clause], roller: Participant, targets: Sequence[Participant]
) -> tuple[Participant, str]:
    """Return a creature whose sheet lacks a number for the forecast, and that number's name, such as "Might"."""
    for key in sorted(_scores_added_to_damage(damaging_clauses)):
        if key not in roller.stats:
            return roller, CHARACTERISTICS.get(key, key)
    for target in targets:
        if extra_attackers_damage(roller, target) is None:  # Each further minion who attacks adds a free strike.
            return roller, "free strike"
        for clause in damaging_clauses:
            if clause.potency and clause.potency.score not in target.stats:
                return target, CHARACTERISTICS[clause.potency.score]
    # Stamina is looked at after every target's damage, since it is needed only to tell who is dropped.
    for target in targets:
        if creature_of(target.stats).stamina is None:
            return target, "Stamina"
    # If nothing else is missing, a potency's strength is, and that comes from the roller's characteristics.
    return roller, "characteristics"


def _scores_added_to_damage(clauses: Sequence[Clause]) -> set[str]:
    """Return the names of the roller's scores that appear in the clauses' damage: "might" for "5 + M damage"."""
    scores: set[str] = set()
    for clause in clauses:
        for damage in clause.damages:
            for _multiplier, names in damage.score_terms:
                scores.update(names)
    return scores
