"""What a Draw Steel roll does to the creatures in it."""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from functools import cached_property

from msgspec.structs import replace

from companion.dice.faces import FaceSource
from companion.engine.chances import Odds
from companion.engine.changes import Change, GainTemporary, LoseCondition, PassSave
from companion.engine.conditions import SAVE_AGAINST, Condition
from companion.engine.effects.clauses import Effect, Grant, Numbers, SumByDamageDice
from companion.engine.outcomes import SUCCEEDED
from companion.engine.situation import NO_TARGET, Extra, Hit, Impact, Participant, Situation, Wording, cost_of
from companion.engine.stakes import Forecast, wording
from companion.engine.wounding import WoundingStakes, changes_giving
from companion.games.power_roll.controls import ABILITY
from companion.games.power_roll.counters import SURGES
from companion.games.power_roll.fight.attacker import Attacker
from companion.games.power_roll.fight.bleeding import bleeding_due
from companion.games.power_roll.fight.damage import Attack, damage_after_defences, lands, portions_before_defences
from companion.games.power_roll.fight.forecast import (
    MOST_DAMAGE_SUMS,
    chances_by_number_dropped,
    count_damage_sums,
)
from companion.games.power_roll.fight.surges import ways_to_spend_surges, with_surges
from companion.games.power_roll.fight.tier_texts import clause_words_besides_damage, damage_words, wording_against
from companion.games.power_roll.fight.vocabulary import CONDITIONS_WITH_SOURCE, VOCABULARY
from companion.games.power_roll.fight.whole_forecast import AimedAttack, forecast_of_means, forecast_with_too_many_dice
from companion.games.power_roll.rule import TIERS
from companion.words import counted, joined


class DrawSteelStakes(WoundingStakes):
    """What a roll would do: its ``forecast`` before the dice are thrown, and its ``impact`` afterwards.

    ``self.effects`` holds the move's text for each outcome, parsed. A participant's ``explicit_values`` were set
    for them in this roll, such as ``minions_hit``. The "extras" of Draw Steel are surges.
    """

    extras_name = extras_counter = SURGES.name

    def __init__(self, situation: Situation) -> None:
        super().__init__(situation, VOCABULARY, CONDITIONS_WITH_SOURCE)

    @cached_property
    def attacker(self) -> Attacker:
        return Attacker(self.situation)

    @cached_property
    def numbers(self) -> Numbers:
        """The roller's numbers that a tier's text can name, such as "might" or the "weak" potency."""
        return self.attacker.creature.scores_and_potencies

    @property
    def has_effects(self) -> bool:
        """Whether the roll does anything to anyone. Even with no text, it may be a save or make the roller bleed."""
        is_save_against_effect = self.situation.roller.explicit_values.get(SAVE_AGAINST)
        return super().has_effects or bool(is_save_against_effect or bleeding_due(self.situation))

    @property
    def creatures_hit(self) -> int:
        """How many creatures the roll is aimed at, counting each minion that is hit in a squad."""
        return sum(target.explicit_values.get("minions_hit", 1) for target in self.situation.targets)

    def forecast(self, odds: Odds, brief: bool = False) -> Forecast:
        """Return the damage to expect and the chance of dropping each target, after their defences.

        A ``brief`` forecast, for comparing moves, leaves out the tiers' texts and the chance of each number dropped.
        """
        outcomes = tuple(odds.weights)
        if not self.effects or outcomes != TIERS:  # Only an ability's tiers meet a target's defences.
            return super().forecast(odds)

        aims = self._aims(odds)
        effects = tuple(self.effects.get(tier.id, Effect()) for tier in TIERS)
        if any(count_damage_sums(effect.dice) > MOST_DAMAGE_SUMS for effect in effects):
            forecast = forecast_with_too_many_dice(aims)
        else:
            forecast = forecast_of_means(effects, self.situation.roller, aims)
        forecast = replace(forecast, deals_damage=self.deals_damage)
        if brief:
            return forecast

        chances: tuple[Fraction, ...] = ()
        drops_are_known = forecast.can_drop_targets and forecast.overall.expected_drops is not None
        if drops_are_known:
            targets_share_a_throw = not self._is_resisted  # Targets who resist each roll their own test.
            chances = chances_by_number_dropped(
                effects, [(aim.attack, aim.odds) for aim in aims], shared=targets_share_a_throw
            )
        return replace(forecast, wordings=self._wordings(aims), chance_by_number_dropped=chances)

    def _aims(self, odds: Odds) -> list[AimedAttack]:
        """Return each target, with the attack on them and the odds of their tiers."""
        odds_by_target = {}
        if not odds.has_overall_outcome:  # Each target gets a tier of their own.
            odds_by_target = dict(odds.members_odds)
        aims = []
        for target in self.affected_creatures(member_names=odds_by_target.keys()):
            aims.append(AimedAttack(target, self.attacker.attack_on(target), odds_by_target.get(target.name, odds)))
        return aims

    def _wordings(self, aims: Sequence[AimedAttack]) -> dict[str, Wording]:
        """Return each tier's text, by outcome. For a single target, it allows for their defences and their scores."""
        plain = {outcome: wording(effect, self.numbers, faces=None) for outcome, effect in self.effects.items()}
        if len(aims) > 1:
            return plain
        attack = aims[0].attack
        return {outcome: wording_against(words, self.effects[outcome], attack) for outcome, words in plain.items()}

    def impact(
        self, outcome: str, outcome_by_target: Mapping[str, str], source: FaceSource, extras: Sequence[Extra] = ()
    ) -> Impact:
        """Return what the roll does to its targets, and to a roller who saves, escapes or gains temporary Stamina.

        A target who is not in ``outcome_by_target`` has the roll's own ``outcome``. ``source`` throws any damage dice,
        and ``extras`` are the surges spent.
        """
        if against := self.situation.roller.explicit_values.get(SAVE_AGAINST):
            return Impact((self._hit_for_save(outcome, against),), automatic=True)  # A save is applied without asking.
        impact = super().impact(outcome, outcome_by_target, source, extras)
        if self.situation.escaped_condition:
            impact = replace(impact, hits=self._with_escape(outcome, impact.hits))
        return replace(impact, hits=self._with_rollers_temporary_stamina(impact.hits))

    def affected_creatures(self, member_names: Collection[str]) -> Sequence[Participant]:
        """Return the creatures that the roll's effects apply to.

        ``member_names`` are those who have outcomes of their own, if any do. Only an ability has targets. A test or a
        save gets one nameless stand-in, because the allies or the opponent in a test are not affected by it.
        """
        kind_of_roll = self.situation.roller.explicit_values.get("kind", ABILITY)
        if kind_of_roll != ABILITY:
            return [NO_TARGET]
        if self.situation.for_self:
            gives_temporary_stamina = any(_temporary_stamina_grants(effect) for effect in self.effects.values())
            if gives_temporary_stamina:
                return [self.situation.roller]  # In a move for oneself, "the target" who gains it is the roller.
        return super().affected_creatures(member_names)

    def hit(self, target: Participant, outcome: str, faces: SumByDamageDice, extras: Sequence[Extra]) -> Hit:
        """Return what one tier does to one target.

        ``faces`` holds what the damage dice rolled, and ``extras`` are the surges spent on this target.
        """
        effect = self.effects.get(outcome, Effect())
        attack = with_surges(self.attacker.attack_on(target), extras)
        as_written = wording(effect, self.numbers, faces)  # The text as it reads with no regard to the target's sheet.
        as_dealt = Wording(
            damage_words(as_written, effect, attack, faces), _words_besides_damage(effect, attack, faces, extras)
        )

        damage_changes = portions_before_defences(effect, attack, faces)  # None if the damage cannot be worked out.
        conditions = self.conditions_that_land(effect, attack)
        changes: list[Change] = list(damage_changes or [])
        for grant in _temporary_stamina_grants(effect):
            if not grant.to_roller:
                changes.append(GainTemporary(grant.amount))
        adjusted_conditions = target.adjustment.conditions(conditions)  # The GM may have skipped some, or added others.
        changes += _condition_changes(target, attack, adjusted_conditions)
        return Hit(
            name=target.name,
            character_id=target.character_id,
            outcome_id=outcome,
            as_written=as_written,
            as_dealt=as_dealt,
            changes=tuple(changes),
            has_unread_text=any(clause.has_unread_text for clause in effect.clauses),
            conditions=tuple(dict.fromkeys(condition.name for condition in conditions)),
            damage_taken=damage_after_defences(effect, attack, faces),
            # Unknown damage matters only if the target has Stamina to take it from.
            damage_unknown=damage_changes is None and attack.target.stamina is not None,
        )

    def extras_offered(self, impact: Impact, chosen: Sequence[Extra]) -> list[Extra]:
        """Return the ways in which surges could be spent on a roll, given those that are already ``chosen``.

        Surges are for heroes, on an ability that they roll themselves.
        """
        is_save = impact.automatic  # Only a save is applied without asking.
        if self.situation.roller.foe or self._is_resisted or is_save:
            return []
        if not self.attacker.creature.scores:  # A surge deals the highest characteristic, and the sheet has none.
            return []
        target_by_name = {target.name: target for target in self.situation.targets}
        target_with_no_sheet = Participant()
        offered = []
        for hit in impact.hits:
            if hit.character_id:  # There is none if nobody was chosen, or if a name was only typed in.
                effect = self.effects.get(hit.outcome_id, Effect())
                attack = self.attacker.attack_on(target_by_name.get(hit.name, target_with_no_sheet))
                offered += ways_to_spend_surges(hit.name, effect, attack, chosen)
        return offered

    @property
    def _is_resisted(self) -> bool:
        """Whether the ability makes each of its targets roll a test, in place of one roll by its user."""
        return bool(self.situation.roller.explicit_values.get("resisted"))

    def _hit_for_save(self, outcome: str, against: str) -> Hit:
        """Return what a saving throw does to the roller. ``against`` names the effect that a success ends."""
        if outcome == SUCCEEDED.id:
            return self._on_roller(outcome, Wording(rest=f"no longer {against}"), PassSave(against))
        return self._on_roller(outcome, Wording(rest=f"still {against}"))

    def _with_escape(self, outcome: str, hits: Sequence[Hit]) -> tuple[Hit, ...]:
        """Return the hits of a move that tries to escape a condition, with a hit on the roller for the escape.

        Tier 2 or 3 ends the condition, and tier 1 fails. Targets to whom nothing happens are left out. A failed escape
        gets a hit only if there would otherwise be none.
        """
        hits_on_targets = [hit for hit in hits if hit.changes or hit.damage_unknown]
        end_condition = LoseCondition(self.situation.escaped_condition, any_source=True)
        failed = outcome == TIERS[0].id
        if not hits_on_targets:
            # The move does nothing else, so its own text describes the escape.
            words = wording(self.effects.get(outcome, Effect()), self.numbers, faces=None)
            if failed:
                return (self._on_roller(outcome, words),)
            return (self._on_roller(outcome, words, end_condition),)
        if failed:
            return tuple(hits_on_targets)
        hit_on_roller = self._on_roller(outcome, Wording(rest=f"no longer {end_condition.name}"), end_condition)
        return *hits_on_targets, hit_on_roller

    def _with_rollers_temporary_stamina(self, hits: tuple[Hit, ...]) -> tuple[Hit, ...]:
        """Return the hits with any temporary Stamina for the roller added. Of several grants, the largest counts.

        It joins the hit on the roller if there is one, and otherwise makes a new hit.
        """
        amounts = []
        for hit in hits:
            effect = self.effects.get(hit.outcome_id, Effect())
            amounts += [grant.amount for grant in _temporary_stamina_grants(effect) if grant.to_roller]
        if not amounts:
            return hits
        grant = GainTemporary(max(amounts))
        for place, hit in enumerate(hits):
            if hit.character_id == self.situation.roller.character_id:  # The roller is among the targets.
                with_grant = replace(hit, changes=(*hit.changes, grant))
                return *hits[:place], with_grant, *hits[place + 1 :]
        words = Wording(rest=f"{grant.amount} temporary Stamina")
        return *hits, self._on_roller(hits[0].outcome_id, words, grant)

    def _on_roller(self, outcome: str, words: Wording, *changes: Change) -> Hit:
        """Return a hit that falls on the roller. It is worded the same whether or not their sheet may be known."""
        roller = self.situation.roller
        return Hit(
            name=roller.name,
            character_id=roller.character_id,
            outcome_id=outcome,
            as_written=words,
            as_dealt=words,
            changes=changes,
        )

    def conditions_that_land(self, effect: Effect, attack: Attack) -> list[Condition]:
        """Return the conditions that an effect gives, less those whose potency fails or that the target is immune to.

        "Grabbed" is included even if the target is already grabbed. The ledger decides whether a second grab holds,
        because a correction may yet take the first grab back.
        """
        conditions = []
        for clause in effect.clauses:
            if lands(clause, attack):
                conditions += self.conditions_of(clause)
        immunities = attack.target.condition_immunities
        return [condition for condition in conditions if condition.key not in immunities]


def _temporary_stamina_grants(effect: Effect) -> list[Grant]:
    """Return the temporary Stamina that a tier gives."""
    return [clause.grant for clause in effect.clauses if clause.grant]


def _condition_changes(target: Participant, attack: Attack, conditions: Sequence[Condition]) -> list[Change]:
    """Return the changes that give a target some conditions."""
    # A squad gains a condition as a whole, but not if the damage drops all of the minions who were hit.
    minions_hit = 0  # With 0, the condition is gained however much damage is dealt.
    is_squad = bool(attack.target.stamina_per_minion)
    if is_squad:
        minions_hit = attack.minions_hit
    changes: list[Change] = []
    for condition in conditions:
        changes += changes_giving(target, condition, minions_hit)
    return changes


def _words_besides_damage(effect: Effect, attack: Attack, faces: SumByDamageDice, surges_spent: Sequence[Extra]) -> str:
    """Word the rest of what a tier does to a target, such as "prone; with 2 surges", and the GM's adjustments."""
    words = [clause_words_besides_damage(effect, attack, faces)]
    if surges := cost_of(surges_spent):
        words.append(f"with {counted(surges, 'surge')}")
    return joined("; ", *words, *attack.adjustment.words)
