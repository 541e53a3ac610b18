"""What a roll's outcomes do in a game that keeps wounds and conditions."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from companion.engine.adjusting import Adjustment, adjusted_amounts
from companion.engine.changes import Change, GainCondition, LoseCondition, TakeDamage
from companion.engine.conditions import Condition
from companion.engine.effects.clauses import ENDS_ON_SAVE, Clause, Effect, SumByDamageDice, Vocabulary
from companion.engine.situation import NO_TARGET, Extra, Hit, Participant, Situation, Wording
from companion.engine.stakes import Stakes, wording
from companion.words import MOST_NAME, joined, listed


class WoundingStakes(Stakes):
    """Gives each target the damage and the conditions in their outcome's text."""

    def __init__(self, situation: Situation, vocabulary: Vocabulary, with_source: Collection[str]) -> None:
        super().__init__(situation, vocabulary)
        self._conditions_with_source = with_source  # The names of the conditions that remember who caused them.

    def affected_creatures(self, member_names: Collection[str]) -> Sequence[Participant]:
        """Return the creatures that the roll's effects apply to.

        ``member_names`` are those who each have an outcome of their own. If the roll has one outcome for all, there are
        none, and it applies to the chosen targets; or with no targets, to a nameless stand-in.
        """
        targets = {target.name: target for target in self.situation.targets}
        if member_names:
            # A member whose name was typed in by hand has no sheet.
            return [targets.get(name, Participant(name=name)) for name in member_names]
        return list(targets.values()) or [NO_TARGET]

    def hit(self, target: Participant, outcome: str, faces: SumByDamageDice, extras: Sequence[Extra]) -> Hit:
        """Return what an outcome does to one target, with the changes that deal its damage and give its conditions.

        If the text's damage could not be worked out, only the damage that the GM adds is dealt. ``faces`` holds what
        the damage dice rolled. ``extras``, such as surges, are not used here.
        """
        effect = self.effects.get(outcome, Effect())
        adjustment = target.adjustment
        dealt = self._damage_dealt(effect, faces, adjustment)  # A list of portions, or None if the damage is unknown.
        conditions = [condition for clause in effect.clauses for condition in self.conditions_of(clause)]
        as_written = wording(effect, self.numbers, faces)
        damage_changes = dealt or []
        condition_changes = [GainCondition(condition) for condition in adjustment.conditions(conditions)]
        return Hit(
            name=target.name,
            character_id=target.character_id,
            outcome_id=outcome,
            as_written=as_written,
            as_dealt=_as_adjusted(as_written, adjustment, damage_changes),
            changes=(*damage_changes, *condition_changes),
            damage_unknown=dealt is None,
            has_unread_text=any(clause.has_unread_text for clause in effect.clauses),
            conditions=tuple(condition.name for condition in conditions),
        )

    def _damage_dealt(self, effect: Effect, faces: SumByDamageDice, adjustment: Adjustment) -> list[TakeDamage] | None:
        """Return each portion of damage, such as 5 fire, that an effect deals once the GM has adjusted it.

        If the effect's own damage is unknown, the GM's extra damage takes its place. With none of that, return None.
        """
        portions = []
        for damage in effect.sure_damage:
            amount = damage.amount_rolled(self.numbers, faces)
            if amount is None:  # It names a score that the roller lacks.
                return adjustment.in_place_of_unknown_damage()
            portions.append(TakeDamage(amount, damage.damage_types))
        if effect.has_unread_damage:
            return adjustment.in_place_of_unknown_damage()
        # With no portion, extra damage gets a 0 to be added to.
        portions = adjustment.with_portion_for_added_damage(portions)
        amounts = adjusted_amounts(
            [portion.amount for portion in portions], adjustment.damage_change, adjustment.halved
        )
        dealt = []
        for portion, amount in zip(portions, amounts, strict=True):
            dealt.append(adjustment.retyped(replace(portion, amount=amount)))
        return dealt

    def conditions_of(self, clause: Clause) -> list[Condition]:
        """Return the conditions that one clause of an outcome's text gives.

        If several of them end on a save, one save ends them all. They then share an ``effect``: "dazed and
        slowed".
        """
        names_ended_by_save = [inflicted.name for inflicted in clause.conditions if inflicted.ends == ENDS_ON_SAVE]
        roller = self.situation.roller
        conditions = []
        for inflicted in clause.conditions:
            condition = Condition(inflicted.name, ends=inflicted.ends)
            if inflicted.name in self._conditions_with_source:
                # The source is the roller's id; or their name, if they are not a character in the campaign.
                condition = replace(condition, source=roller.character_id or roller.name)
            if inflicted.ends == ENDS_ON_SAVE and len(names_ended_by_save) > 1:
                joint_name = listed(names_ended_by_save)
                condition = replace(condition, effect=joint_name[:MOST_NAME])
            conditions.append(condition)
        return conditions


def changes_giving(creature: Participant, condition: Condition, minions_hit: int = 0) -> list[Change]:
    """Return the changes that give a creature a condition.

    If the creature already has that condition, but only from sources who are now down, the old condition ends first.
    ``minions_hit`` is only for a squad, which gains nothing if all those minions are dropped.
    """
    gain = GainCondition(condition, minions_hit)
    if condition.key not in creature.conditions_with_fallen_source:
        return [gain]
    return [LoseCondition(condition.name, any_source=True), gain]


def _as_adjusted(as_written: Wording, adjustment: Adjustment, dealt: Sequence[TakeDamage]) -> Wording:
    """Reword an outcome's text with the GM's adjustments. ``dealt`` is its damage, which already allows for them."""
    rest = joined("; ", as_written.rest, *adjustment.words)
    gm_changed_the_amount = adjustment.damage_change or adjustment.halved
    if dealt and gm_changed_the_amount:
        total_dealt = sum(damage.amount for damage in dealt)
        return Wording(f"{total_dealt} damage", rest)
    return Wording(as_written.damage, rest)
