"""A tier's text as it falls on one target."""

import re

from companion.engine.effects.clauses import Clause, Effect, SumByDamageDice
from companion.engine.situation import Wording
from companion.games.power_roll.fight.damage import Attack, damage_after_defences, lands
from companion.games.power_roll.fight.forecast import result_names
from companion.words import joined, listed

_FORCED_MOVEMENT = re.compile(r"\b(?:push|pull|slide|slid)(?:ed)?\b", re.I)


def wording_against(plain: Wording, effect: Effect, attack: Attack) -> Wording:
    """Return a tier's text before the roll, allowing for one target's defences and scores.

    ``plain`` is the text with no target in mind. Damage with dice keeps its plain words, as no dice are thrown yet.
    """
    if effect.dice:
        damage = plain.damage
    else:
        damage = damage_words(plain, effect, attack, faces={})  # The damage is fixed, so it needs no faces.
    # None means that any dice have yet to be thrown.
    besides_damage = clause_words_besides_damage(effect, attack, faces=None)
    return Wording(damage, besides_damage)


def damage_words(plain: Wording, effect: Effect, attack: Attack, faces: SumByDamageDice) -> str:
    """Return the words for the damage that one target takes from a tier.

    They are the ``plain`` words, such as "8 fire damage", if the target takes just that or the amount is unknown. If
    something such as an immunity changes it, they give only the amount taken: "3 damage".
    """
    written = 0
    for part in effect.sure_damage:  # The damage that depends on no potency, which is what the plain words give.
        # It is None if it names an unknown score.
        written += part.amount_rolled(attack.roller.scores_and_potencies, faces) or 0
    damage = damage_after_defences(effect, attack, faces)
    if damage is None or damage == written:
        return plain.damage
    return f"{damage} damage"


def clause_words_besides_damage(effect: Effect, attack: Attack, faces: SumByDamageDice | None) -> str:
    """Return the rest of a tier's text, besides its damage, as it applies to one target.

    "M < 2, prone" becomes "prone" if the potency lands, and "resists prone" if it does not. If a score is missing, the
    "M < 2" is kept. In "slowed; or if M < 4 restrained", the second clause is an *alternative*: it replaces the first
    if its potency lands.

    ``faces`` has the sums of the damage dice, or is None before they are thrown.
    """
    words = []
    previous_clause: Clause | None = None
    for clause in effect.clauses:
        is_alternative = previous_clause is not None and previous_clause.replaced_by is not None
        clause_text = _clause_words(clause, effect, attack, faces)
        if is_alternative and lands(clause, attack) is None:  # It cannot be told which of the two applies.
            clause_text = f"or if {clause_text}"
        words.append(clause_text)
        previous_clause = clause
    text = joined("; ", *words)
    if attack.target.stability and _FORCED_MOVEMENT.search(text):  # Stability shortens a push, a pull or a slide.
        text += f" (stability {attack.target.stability})"
    return text


def _clause_words(clause: Clause, effect: Effect, attack: Attack, faces: SumByDamageDice | None) -> str:
    """Return one clause of a tier's text as it applies to one target.

    ``effect`` is the whole tier. ``faces`` has the sums of its damage dice, or is None before they are thrown.
    """
    scores_and_potencies = attack.roller.scores_and_potencies
    landed = lands(clause, attack)  # True, False, or None if a sheet lacks the score that would tell.
    if clause.potency and landed is None:  # Show the potency itself, as in "M < 2, prone".
        return f"{clause.potency.words(scores_and_potencies)}, {clause.words(scores_and_potencies, faces)}"
    if clause.potency and landed is False:
        return f"resists {listed(result_names(clause))}"
    if landed is False:  # The next clause has replaced this one, as it can in "slowed; or if M < 4 restrained".
        return ""
    words = clause.words_besides_damage()  # The tier's damage is worded separately, as one total.
    if clause.potency and effect.dice and faces is None:
        # Until the dice are thrown, the tier's damage leaves out what a potency adds, so this clause states its own.
        words = clause.words(scores_and_potencies, faces)
    if clause.has_unread_text:  # The app could not make sense of it, so the GM has to apply it.
        return f"by hand: {words or clause.words(scores_and_potencies, faces)}"
    return _with_barred_conditions(words, clause, attack)


def _with_barred_conditions(words: str, clause: Clause, attack: Attack) -> str:
    """Return a clause's ``words`` with why the target cannot gain its conditions, as in "…, but immune to slowed".

    If the clause gives nothing but conditions that are barred, only the reasons are returned.
    """
    names = [condition.name for condition in clause.conditions]
    refusals = [why for name, why in attack.barred_conditions if name in names]
    all_are_barred = bool(refusals) and len(refusals) == len(names)
    if all_are_barred and clause.gives_only_conditions:
        return listed(refusals)
    return joined(", but ", words, listed(refusals))
