"""What one tier does to one target. The odds, the result and Apply all come from here."""

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.adjusting import NO_ADJUSTMENT, Adjustment, adjusted_amounts
from companion.engine.changes import TakeDamage
from companion.engine.effects.clauses import Clause, Effect, Potency, SumByDamageDice
from companion.games.power_roll.fight.creature import Creature


class Attack(Struct, frozen=True, cache_hash=True):
    """A move on one target."""

    roller: Creature
    target: Creature
    is_area: bool = False  # The move has the Area keyword.
    minions_hit: int = 1  # How many of a squad it hits.
    extra_attackers_damage: int | None = 0  # From further minions who attack. None if their free strike is not known.
    surge_damage: int = 0  # The damage that surges add. In a squad, it falls on one minion only.
    potency_bonus: int = 0  # What surges add to the number that a potency tests against.
    captains_damage: int = 0  # What the attacking squad's captain adds. It counts once for the target.
    target_is_hero: bool = False
    barred_conditions: tuple[tuple[str, str], ...] = ()  # Each condition that the target cannot gain, with why not.
    adjustment: Adjustment = NO_ADJUSTMENT


def lands(clause: Clause, attack: Attack) -> bool | None:
    """Return whether a clause of a tier's text takes effect; None if that rests on a score that is not on a sheet.

    "M < 2, prone" takes effect if the target's Might is below 2. In "slowed; or if M < 4 restrained", the second clause
    can replace the first, so "slowed" takes effect only if Might is 4 or more. Any other clause always takes effect.
    """
    if clause.replaced_by:
        is_replaced = _potency_lands(clause.replaced_by, attack)
        if is_replaced is None:
            return None
        return not is_replaced
    if clause.potency:
        return _potency_lands(clause.potency, attack)
    return True


def _potency_lands(potency: Potency, attack: Attack) -> bool | None:
    """Return whether a potency such as "M < 2" affects the target; None if a sheet lacks a number that it needs."""
    threshold = potency.threshold(attack.roller.scores_and_potencies)
    score = attack.target.score_against_potency(potency.score)
    if threshold is None or score is None:
        return None
    return score < threshold + attack.potency_bonus


def damage_after_defences(effect: Effect, attack: Attack, faces: SumByDamageDice) -> int | None:
    """Return the damage that the target takes from one tier, after weakness and immunity; or None if it is unknown.

    ``faces`` has the sum that each set of damage dice rolled.
    """
    dealt = portions_before_defences(effect, attack, faces)
    if dealt is None:
        return None
    return sum(map(attack.target.damage_after_defences, dealt))


def portions_before_defences(effect: Effect, attack: Attack, faces: SumByDamageDice) -> list[TakeDamage] | None:
    """Return each portion of damage before it meets weakness and immunity, or None if that cannot be worked out.

    "8 damage, 4 corruption damage" is two portions. Against a squad, each is the sum for all the minions hit,
    because a squad meets weakness and immunity only once.
    """
    adjustment = attack.adjustment
    portions = _portions_that_land(effect, attack, faces)
    if portions is None:
        return adjustment.in_place_of_unknown_damage()
    if portions:  # An attacking squad adds its damage only to a tier that deals some.
        if attack.extra_attackers_damage is None:  # Further minions attack, and their free strike is not known.
            return adjustment.in_place_of_unknown_damage()
        portions[0] = _with_attacking_squads_damage(portions[0], attack)
    # The GM may add damage to a tier that deals none. An empty portion is then added to carry it.
    portions = adjustment.with_portion_for_added_damage(portions)
    return _adjusted_for_everyone_hit(portions, attack)


def _with_attacking_squads_damage(portion: TakeDamage, attack: Attack) -> TakeDamage:
    """Return a portion plus an attacking squad's damage: each further minion's free strike, and the captain's bonus."""
    from_the_squad = (attack.extra_attackers_damage or 0) + attack.captains_damage
    return replace(portion, amount=portion.amount + from_the_squad)


def _adjusted_for_everyone_hit(portions: list[TakeDamage], attack: Attack) -> list[TakeDamage]:
    """Return the portions with surges and the GM's adjustment worked in, each summed over the creatures hit.

    That is one creature, unless the target is a squad.
    """
    adjustment = attack.adjustment
    amounts = [portion.amount for portion in portions]
    # If several minions are hit, surges and the GM's extra damage fall on only one of them.
    extra = attack.surge_damage + adjustment.damage_change
    on_first_creature = _capped_at_minions_stamina(adjusted_amounts(amounts, extra, adjustment.halved), attack)
    on_each_other_minion = _capped_at_minions_stamina(adjusted_amounts(amounts, 0, adjustment.halved), attack)
    other_minions = attack.minions_hit - 1
    dealt = []
    for portion, on_first, on_each_other in zip(portions, on_first_creature, on_each_other_minion, strict=True):
        on_everyone = on_first + on_each_other * other_minions
        dealt.append(adjustment.retyped(replace(portion, amount=on_everyone)))
    return dealt


def _portions_that_land(effect: Effect, attack: Attack, faces: SumByDamageDice) -> list[TakeDamage] | None:
    """Return each portion of damage in a tier's text that lands, or None if any of that is unknown."""
    if effect.has_unread_damage:
        return None
    portions = []
    for clause in effect.clauses:
        if not clause.damages:
            continue
        landed = lands(clause, attack)
        if landed is None:
            return None
        if not landed:
            continue
        for damage in clause.damages:
            amount = damage.amount_rolled(attack.roller.scores_and_potencies, faces)
            if amount is None:
                return None
            portions.append(TakeDamage(amount, damage.damage_types, ignores_immunity=effect.ignores_immunity))
    return portions


def _capped_at_minions_stamina(amounts: list[int], attack: Attack) -> list[int]:
    """Return the portions of damage that fall on one creature, cut down if an area ability hits a minion.

    An area takes no more than that minion's own Stamina in all: for a minion with 5, [4, 3] becomes [4, 1].
    """
    stamina_left = attack.target.stamina_per_minion  # Only a squad has this.
    if not (attack.is_area and stamina_left):
        return amounts
    capped = []
    for amount in amounts:
        taken = min(amount, stamina_left)
        capped.append(taken)
        stamina_left -= taken
    return capped
