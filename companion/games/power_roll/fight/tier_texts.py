"""A tier's text as it falls on one target."""

from companion.engine.effects.clauses import Effect, Faces
from companion.engine.situation import Wording
from companion.games.power_roll.fight.damage import Attack, damage_of, lands
from companion.games.power_roll.fight.forecast import potency_names
from companion.words import joined, listed


def wording_against(plain: Wording, effect: Effect, attack: Attack) -> Wording:
    """Return a tier's text before the roll, allowing for one target's defences and scores.

    ``plain`` is the text with no target in mind. Damage that has dice is left as it is there, since none are thrown.
    """
    if effect.dice:
        damage = plain.damage
    else:
        damage = damage_words(plain, effect, attack, faces={})
    return Wording(damage, landed_words(effect, attack, faces=None))


def damage_words(plain: Wording, effect: Effect, attack: Attack, faces: Faces) -> str:
    """Return the words for the damage that one target takes from a tier.

    They are the ``plain`` words, such as "8 fire damage", if the target takes just that or the amount is unknown. If
    something such as an immunity changes it, they give only the amount taken: "3 damage".
    """
    written = 0
    for part in effect.sure_damage:  # The damage that depends on no potency, which is what the plain words give.
        written += part.rolled(attack.roller.numbers, faces) or 0  # It is None if it names an unknown score.
    damage = damage_of(effect, attack, faces)
    if damage is None or damage == written:
        return plain.damage
    return f"{damage} damage"


def landed_words(effect: Effect, attack: Attack, faces: Faces | None) -> str:
    """Return the rest of a tier's text, besides its damage, as it applies to one target.

    "M < 2, prone" becomes "prone" if the potency lands, and "resists prone" if it does not. It keeps its test if that
    cannot be told. ``faces`` has the sums of the damage dice, or is None before they are thrown.
    """
    numbers = attack.roller.numbers
    words = []
    for clause in effect.clauses:
        landed = lands(clause, attack)
        if clause.potency and landed is None:
            words.append(f"{clause.potency.words(numbers)}, {clause.words(numbers, faces)}")
        elif clause.potency and not landed:
            words.append(f"resists {listed(potency_names(clause))}")
        elif clause.potency and effect.dice:
            # Before the roll, a tier with dice shows no total of its damage, so the clause keeps its own damage.
            words.append(clause.words(numbers, faces))
        else:
            words.append(clause.words_besides_damage())
    return joined("; ", *words)
