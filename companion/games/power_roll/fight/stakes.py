"""What a Draw Steel roll does to the creatures in it."""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from math import lcm

from msgspec.structs import replace

from companion.dice.faces import FaceSource
from companion.engine.chances import Odds
from companion.engine.changes import Change, GainTemporary, LoseCondition, PassSave
from companion.engine.conditions import SAVE_AGAINST, Condition
from companion.engine.effects.clauses import Clause, Effect, Faces, Grant, Numbers
from companion.engine.outcomes import SUCCEEDED
from companion.engine.situation import NO_TARGET, Extra, Hit, Impact, Participant, Situation, Wording
from companion.engine.stakes import UNREADABLE, Forecast, Prospect, wording
from companion.engine.wounding import WoundingStakes, changes_giving
from companion.games.power_roll.controls import ABILITY
from companion.games.power_roll.counters import SURGES
from companion.games.power_roll.fight.bleeding import bleeding_due
from companion.games.power_roll.fight.creature import Creature, barred_conditions, creature_of
from companion.games.power_roll.fight.damage import Attack, damage_dealt, lands, stamina_lost_to
from companion.games.power_roll.fight.forecast import (
    MOST_DAMAGE_SUMS,
    dropped_odds,
    prospect_of,
    ways_to_fall,
)
from companion.games.power_roll.fight.tier_texts import damage_words, landed_words, wording_against
from companion.games.power_roll.fight.vocabulary import VOCABULARY, WITH_SOURCE
from companion.games.power_roll.rule import TIERS
from companion.games.power_roll.sheet import CHARACTERISTICS
from companion.words import counted, joined

MOST_SURGES = 3
TOO_MANY_DICE = "Its damage dice can fall in too many ways to count. They still roll."
_DAMAGE = "damage"
_POTENCY = "potency"
_SURGES_PER_POTENCY = 2


class DrawSteelStakes(WoundingStakes):
    """What a roll would do: its ``forecast`` before the dice are thrown, and its ``impact`` afterwards.

    ``self.effects`` holds the move's text for each outcome, parsed. A participant's ``chosen`` holds what was chosen
    for them in this roll, such as ``minions_hit``. The "extras" of Draw Steel are surges.
    """

    extras_name = extras_counter = SURGES.name

    def __init__(self, situation: Situation) -> None:
        super().__init__(situation, VOCABULARY, WITH_SOURCE)

    @cached_property
    def roller(self) -> Creature:
        return creature_of(self.situation.roller.stats)

    @cached_property
    def numbers(self) -> Numbers:
        """The roller's numbers that a tier's text can name, such as "might" or the "weak" potency."""
        return self.roller.numbers

    @property
    def has_effects(self) -> bool:
        """Whether the roll does anything to anyone. Even with no text, it may be a save or make the roller bleed."""
        is_save_against_effect = self.situation.roller.chosen.get(SAVE_AGAINST)
        return super().has_effects or bool(is_save_against_effect or bleeding_due(self.situation))

    @property
    def creatures_hit(self) -> int:
        """How many creatures the roll is aimed at, counting each minion that is hit in a squad."""
        return sum(target.chosen.get("minions_hit", 1) for target in self.situation.targets)

    def forecast(self, odds: Odds, brief: bool = False) -> Forecast:
        """Return the damage to expect and the chance of dropping each target, after their defences.

        A ``brief`` forecast, for comparing moves, leaves out the tiers' texts and the chance of each number dropped.
        """
        outcomes = tuple(odds.weights)
        if not self.effects or outcomes != TIERS:  # Only an ability's tiers meet a target's defences.
            return super().forecast(odds)

        # Pair the attack on each target with the odds of that target's tiers.
        odds_by_target = {}
        if not odds.has_overall_outcome:  # Each target gets a tier of their own.
            odds_by_target = dict(odds.parts)
        targets = self.affected(member_names=odds_by_target.keys())
        attacks = [self.attack_on(target) for target in targets]
        tier_odds = [odds_by_target.get(target.name, odds) for target in targets]

        wordings = {}
        if not brief:
            wordings = self._wordings(attacks)
        effects = tuple(self.effects.get(tier.id, Effect()) for tier in TIERS)
        if any(ways_to_fall(effect.dice) > MOST_DAMAGE_SUMS for effect in effects):
            return _forecast_with_too_many_dice(attacks, wordings)

        forecast = self._forecast_of_means(targets, attacks, tier_odds, effects, wordings)
        drops_are_known = forecast.can_drop_targets and forecast.overall.drops is not None
        if brief or not drops_are_known:
            return forecast
        attacks_with_odds = list(zip(attacks, tier_odds, strict=True))
        targets_share_a_throw = not self._is_resisted  # Targets who resist each roll their own test.
        return replace(forecast, dropped=dropped_odds(effects, attacks_with_odds, shared=targets_share_a_throw))

    def _forecast_of_means(
        self,
        targets: Sequence[Participant],
        attacks: Sequence[Attack],
        tier_odds: Sequence[Odds],
        effects: tuple[Effect, ...],
        wordings: dict[str, Wording],
    ) -> Forecast:
        """Return a forecast of the mean damage and the mean number of creatures dropped, by target and in all.

        The chances of dropping none, one, two and so on are left for ``forecast`` to add.
        ``attacks`` and ``tier_odds`` have an item for each of the ``targets``, and ``effects`` has one for each tier.
        """
        prospects = []
        prospect_by_name = {}
        for target, attack, odds in zip(targets, attacks, tier_odds, strict=True):
            prospect = prospect_of(effects, attack, odds)
            prospects.append(prospect)
            if target.name:  # The stand-in for no target has no name.
                prospect_by_name[target.name] = prospect

        damage = _summed([prospect.damage for prospect in prospects])
        mean_dropped = _summed([prospect.drops for prospect in prospects])
        any_stamina_known = _any_stamina_known(attacks)
        why_unknown = ""
        if damage is None or (any_stamina_known and mean_dropped is None):
            why_unknown = self.why_unknown(targets)
        return Forecast(
            wordings=wordings,
            deals_damage=self.deals_damage,
            overall=_overall_prospect(targets, prospects, damage, mean_dropped),
            targets=prospect_by_name,
            can_drop_targets=any_stamina_known,
            why_unknown=why_unknown,
        )

    def impact(
        self, outcome: str, outcome_by_target: Mapping[str, str], source: FaceSource, extras: Sequence[Extra] = ()
    ) -> Impact:
        """Return what the roll does to its targets; and to the roller, if it is a save or an attempt to escape.

        A target who is not in ``outcome_by_target`` has the roll's own ``outcome``. ``source`` throws any damage dice,
        and ``extras`` are the surges spent.
        """
        if against := self.situation.roller.chosen.get(SAVE_AGAINST):
            return Impact((self._hit_for_save(outcome, against),), automatic=True)  # A save is applied without asking.
        impact = super().impact(outcome, outcome_by_target, source, extras)
        if self.situation.escapes:
            impact = replace(impact, hits=self._with_escape(outcome, impact.hits))
        return replace(impact, hits=self._with_rollers_temporary_stamina(impact.hits))

    def affected(self, member_names: Collection[str]) -> Sequence[Participant]:
        """Return the creatures that the roll's effects apply to.

        ``member_names`` are those who have outcomes of their own, if any do. Only an ability has targets. A test or a
        save gets one nameless stand-in, because the allies or the opponent in a test are not affected by it.
        """
        kind_of_roll = self.situation.roller.chosen.get("kind", ABILITY)
        if kind_of_roll != ABILITY:
            return [NO_TARGET]
        if self.situation.for_self:
            gives_temporary_stamina = any(_temporary_stamina_grants(effect) for effect in self.effects.values())
            if gives_temporary_stamina:
                return [self.situation.roller]  # In a move for oneself, "the target" who gains it is the roller.
        return super().affected(member_names)

    def hit(self, target: Participant, outcome: str, faces: Faces, extras: Sequence[Extra]) -> Hit:
        """Return what one tier does to one target. ``faces`` are the damage dice, and ``extras`` the surges spent."""
        effect = self.effects.get(outcome, Effect())
        attack = self.attack_on(target, extras)
        plain = wording(effect, self.numbers, faces)  # The text as it reads with no regard to the target's sheet.
        words_besides_damage = [landed_words(effect, attack, faces)]
        if surges := sum(extra.amount for extra in extras):
            words_besides_damage.append(f"with {counted(surges, 'surge')}")
        words_besides_damage += target.adjustment.words
        actual = Wording(damage_words(plain, effect, attack, faces), joined("; ", *words_besides_damage))

        # Both are None if the damage cannot be worked out. Only the second allows for weakness and immunity.
        damage_changes = damage_dealt(effect, attack, faces)
        stamina_lost = stamina_lost_to(effect, attack, faces)
        conditions = self.conditions_that_land(effect, attack)
        changes: list[Change] = list(damage_changes or [])
        for grant in _temporary_stamina_grants(effect):
            if not grant.to_roller:
                changes.append(GainTemporary(grant.amount))
        adjusted_conditions = target.adjustment.conditions(conditions)  # The GM may have skipped some, or added others.
        changes += _condition_changes(target, attack, adjusted_conditions)
        return Hit(
            name=target.name,
            character=target.character,
            outcome=outcome,
            plain=plain,
            actual=actual,
            changes=tuple(changes),
            unread=any(clause.unread for clause in effect.clauses),
            conditions=tuple(dict.fromkeys(condition.name for condition in conditions)),
            taken=stamina_lost,
            # Unknown damage matters only if the target has Stamina to take it from.
            unknown=damage_changes is None and attack.target.stamina is not None,
        )

    def extras_offered(self, impact: Impact, chosen: Sequence[Extra]) -> list[Extra]:
        """Return the ways in which surges could be spent on a roll, given those that are already ``chosen``.

        Surges are for heroes, on an ability that they roll themselves.
        """
        is_save = impact.automatic  # Only a save is applied without asking.
        if self.situation.roller.foe or self._is_resisted or is_save:
            return []
        if not self.roller.scores:  # A surge deals the roller's highest characteristic, and the sheet has none.
            return []
        offered = []
        for hit in impact.hits:
            if hit.character:  # The target's id. There is none if nobody was chosen, or if a name was only typed in.
                offered += self._surges_on(hit, chosen)
        return offered

    def _surges_on(self, hit: Hit, chosen: Sequence[Extra]) -> list[Extra]:
        """Return the ways to spend surges on one hit: on its damage, and on a potency that they could make land.

        Surges already ``chosen`` for damage to other targets count against the limit.
        """
        effect = self.effects.get(hit.outcome, Effect())
        offered = []
        if effect.deals_damage:
            surges_left = MOST_SURGES
            for extra in chosen:
                if extra.kind == _DAMAGE and extra.target != hit.name:
                    surges_left -= extra.amount
            for number in range(1, surges_left + 1):
                words = f"{counted(number, 'surge')}: {number * self._damage_per_surge} more damage"
                offered.append(Extra(target=hit.name, kind=_DAMAGE, amount=number, label=words))
        targets_by_name = {target.name: target for target in self.situation.targets}
        target_with_no_sheet = Participant()
        attack = self.attack_on(targets_by_name.get(hit.name, target_with_no_sheet))
        strengthened = replace(attack, potency_bonus=1)
        if any(_stronger_potency_matters(clause, attack, strengthened) for clause in effect.clauses):
            offered.append(
                Extra(target=hit.name, kind=_POTENCY, amount=_SURGES_PER_POTENCY, label="2 surges: potency +1")
            )
        return offered

    @property
    def _damage_per_surge(self) -> int:
        """The roller's highest characteristic, which ``numbers`` has as their "strong" potency. It is never below 0."""
        return max(0, self.numbers.get("strong", 0))

    @property
    def _is_resisted(self) -> bool:
        """Whether the ability makes each of its targets roll a test, in place of one roll by its user."""
        return bool(self.situation.roller.chosen.get("resisted"))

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
        hits_on_targets = [hit for hit in hits if hit.changes or hit.unknown]
        end_condition = LoseCondition(self.situation.escapes, any_source=True)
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
            effect = self.effects.get(hit.outcome, Effect())
            amounts += [grant.amount for grant in _temporary_stamina_grants(effect) if grant.to_roller]
        if not amounts:
            return hits
        grant = GainTemporary(max(amounts))
        for place, hit in enumerate(hits):
            if hit.character == self.situation.roller.character:  # The roller is among the targets.
                with_grant = replace(hit, changes=(*hit.changes, grant))
                return *hits[:place], with_grant, *hits[place + 1 :]
        words = Wording(rest=f"{grant.amount} temporary Stamina")
        return *hits, self._on_roller(hits[0].outcome, words, grant)

    def _on_roller(self, outcome: str, words: Wording, *changes: Change) -> Hit:
        """Return a hit that falls on the roller. It is worded the same whether or not their sheet may be known."""
        roller = self.situation.roller
        return Hit(
            name=roller.name, character=roller.character, outcome=outcome, plain=words, actual=words, changes=changes
        )

    def _wordings(self, attacks: Sequence[Attack]) -> dict[str, Wording]:
        """Return each tier's text, by outcome. For a single target, it allows for their defences and their scores."""
        plain = {outcome: wording(effect, self.numbers, faces=None) for outcome, effect in self.effects.items()}
        if len(attacks) > 1:
            return plain
        return {outcome: wording_against(words, self.effects[outcome], attacks[0]) for outcome, words in plain.items()}

    @cached_property
    def _is_area(self) -> bool:
        return is_area(self.situation)

    def attack_on(self, target: Participant, extras: Sequence[Extra] = ()) -> Attack:
        """Gather all that decides what the ability does to one target, with any surges that are spent on them."""
        surges_by_use = {extra.kind: extra.amount for extra in extras}
        return Attack(
            roller=self.roller,
            target=creature_of(target.stats),
            area=self._is_area,
            minions_hit=target.chosen.get("minions_hit", 1),
            extra_attackers_damage=self._extra_attackers_damage(target),
            surge_damage=surges_by_use.get(_DAMAGE, 0) * self._damage_per_surge,
            potency_bonus=surges_by_use.get(_POTENCY, 0) // _SURGES_PER_POTENCY,
            captains_damage=self._captains_damage,
            target_is_hero=bool(target.character) and not target.foe,
            barred=barred_conditions(target),
            adjustment=target.adjustment,
        )

    @cached_property
    def _captains_damage(self) -> int:
        """What the roller's captain adds to their damage, which is nothing unless the move is a strike."""
        if is_strike(self.situation):
            return self.roller.captain_bonus("damage")
        return 0

    def _extra_attackers_damage(self, target: Participant) -> int | None:
        """Return the damage that further minions add to an attack: a free strike each. None if it is not known."""
        others: int = target.chosen.get("attackers", 1) - 1
        if not others:
            return 0
        free_strike: int | None = self.situation.roller.stats.get("free_strike")
        if free_strike is None:
            return None
        return others * free_strike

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

    def why_unknown(self, targets: Sequence[Participant]) -> str:
        """Return a sentence with the first reason why the damage, or who is dropped, cannot be worked out."""
        if any(effect.has_unread_damage for effect in self.effects.values()):
            return UNREADABLE
        creature, missing_number = self._first_missing_number(targets)
        if creature.name:
            return f"Some figures need {creature.name}’s {missing_number}, which is not on the sheet."
        # Until a target is chosen, a creature with no name stands in for one.
        return "It depends on the target."

    def _first_missing_number(self, targets: Sequence[Participant]) -> tuple[Participant, str]:
        """Return a creature whose sheet lacks a number for the forecast, and that number's name, such as "Might"."""
        roller = self.situation.roller
        damaging_clauses = []
        for effect in self.effects.values():
            damaging_clauses += [clause for clause in effect.clauses if clause.damage]
        for key in sorted(_scores_added_to_damage(damaging_clauses)):
            if key not in roller.stats:
                return roller, CHARACTERISTICS.get(key, key)
        for target in targets:
            if self._extra_attackers_damage(target) is None:  # Each further minion who attacks adds a free strike.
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
        changes += changes_giving(target, condition, unless_dropped=minions_hit)
    return changes


def _stronger_potency_matters(clause: Clause, attack: Attack, strengthened: Attack) -> bool:
    """Return whether raising the potency could make a clause such as "M < 2, prone" take effect when it did not.

    ``strengthened`` is the same ``attack`` with its potency raised. If the target's score is unknown, it could.
    """
    if clause.potency is None or lands(clause, attack):
        return False
    names = {condition.name for condition in clause.conditions}
    barred_names = {name for name, _reason in attack.barred}  # The conditions that the target cannot gain.
    all_are_barred = bool(names) and names <= barred_names
    if all_are_barred and clause.gives_only_conditions:
        return False
    would_land = lands(clause, strengthened)
    if would_land is None:  # The target's score is not on a sheet.
        return True
    return would_land


def _any_stamina_known(attacks: Sequence[Attack]) -> bool:
    """Return whether any target's sheet gives their Stamina, without which nobody can be dropped."""
    return any(attack.target.stamina is not None for attack in attacks)


def _forecast_with_too_many_dice(attacks: Sequence[Attack], wordings: dict[str, Wording]) -> Forecast:
    """Return the forecast for damage dice that are too many to count: the tiers' texts, with the figures unknown."""
    heroes_killed: Fraction | None = Fraction()  # With no hero among the targets, this one figure is known to be 0.
    if any(attack.target_is_hero for attack in attacks):
        heroes_killed = None
    overall = Prospect(kills=heroes_killed)
    return Forecast(
        wordings=wordings,
        deals_damage=True,
        overall=overall,
        can_drop_targets=_any_stamina_known(attacks),
        why_unknown=TOO_MANY_DICE,
    )


def _scores_added_to_damage(clauses: Sequence[Clause]) -> set[str]:
    """Return the names of the roller's scores that appear in the clauses' damage: "might" for "5 + M damage"."""
    scores: set[str] = set()
    for clause in clauses:
        for damage in clause.damage:
            for _multiplier, names in damage.scores:
                scores.update(names)
    return scores


def is_area(situation: Situation) -> bool:
    return any(word.casefold() == "area" for word in situation.keywords)


def is_strike(situation: Situation) -> bool:
    return any(word.casefold() == "strike" for word in situation.keywords)


def _overall_prospect(
    targets: Sequence[Participant], prospects: Sequence[Prospect], damage: Fraction | None, drops: Fraction | None
) -> Prospect:
    """Return what to expect of the whole roll. ``damage`` and ``drops`` are the sums of the targets' ``prospects``."""
    if targets[0] == NO_TARGET:  # Nobody has been chosen, so there is nobody to drop.
        return Prospect(damage)
    # A hero fights on at 0 Stamina, so ``kills`` counts heroes' deaths apart from ``drops``.
    kills = _summed([prospect.kills for prospect in prospects])
    if len(targets) == 1:
        return Prospect(damage, drops, potencies=prospects[0].potencies, kills=kills)
    return Prospect(damage, drops, kills=kills)  # The chances of potencies differ by target, and cannot be added up.


def _summed(amounts: Sequence[Fraction | None]) -> Fraction | None:
    """Add up fractions over one denominator, which is quicker. Returns None if any is unknown."""
    known = [amount for amount in amounts if amount is not None]
    if len(known) < len(amounts):
        return None
    common_denominator = lcm(*(amount.denominator for amount in known))
    numerator = 0
    for amount in known:
        numerator += amount.numerator * (common_denominator // amount.denominator)
    return Fraction(numerator, common_denominator)
