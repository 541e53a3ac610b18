"""What a roll's outcomes do in a game that keeps wounds and conditions."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from companion.engine.changes import Change, GainCondition, TakeDamage
from companion.engine.conditions import Condition
from companion.engine.effects.clauses import SAVE, Clause, Effect, Faces, Vocabulary
from companion.engine.situation import NO_TARGET, Extra, Hit, Participant, Situation
from companion.engine.stakes import Stakes
from companion.words import MOST_NAME, listed


class WoundingStakes(Stakes):
    """Gives each target the damage and the conditions in their outcome's text."""

    def __init__(self, situation: Situation, vocabulary: Vocabulary, with_source: Collection[str]) -> None:
        super().__init__(situation, vocabulary)
        self._with_source = with_source

    def affected(self, member_names: Collection[str]) -> Sequence[Participant]:
        """Return the members who have outcomes of their own, or else the chosen targets, or else a stand-in."""
        targets = {target.name: target for target in self.situation.targets}
        if member_names:
            # A member whose name was typed in by hand has no sheet.
            return [targets.get(name, Participant(name=name)) for name in member_names]
        return list(targets.values()) or [NO_TARGET]

    def hit(self, target: Participant, outcome: str, faces: Faces, extras: Sequence[Extra]) -> Hit:
        """Return what an outcome does to one target: its damage, unless the text is unclear, and its conditions."""
        effect = self.effects.get(outcome, Effect())
        changes: list[Change] = []
        if not effect.unreadable:
            for damage in effect.sure_damage:
                changes.append(TakeDamage(damage.rolled(self.numbers, faces) or 0, damage.types))
        for clause in effect.clauses:
            changes += map(GainCondition, self.conditions_of(clause))
        hit = super().hit(target, outcome, faces, extras)
        return replace(hit, character=target.character, changes=tuple(changes), unknown=effect.unreadable)

    def conditions_of(self, clause: Clause) -> list[Condition]:
        """Return the conditions that a clause gives. Those that end on a save share one save."""
        saved_against = [inflicted.name for inflicted in clause.conditions if inflicted.ends == SAVE]
        roller = self.situation.roller
        conditions = []
        for inflicted in clause.conditions:
            condition = Condition(inflicted.name, ends=inflicted.ends)
            if inflicted.name in self._with_source:
                condition = replace(condition, source=roller.character or roller.name)
            if inflicted.ends == SAVE and len(saved_against) > 1:
                condition = replace(condition, effect=listed(saved_against)[:MOST_NAME])
            conditions.append(condition)
        return conditions
