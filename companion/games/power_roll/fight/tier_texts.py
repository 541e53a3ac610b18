"""A tier's text as it falls on one target."""

from companion.engine.effects.clauses import Effect, Faces
from companion.engine.situation import Wording
from companion.games.power_roll.fight.damage import Attack, damage_of, lands
from companion.games.power_roll.fight.forecast import potency_names
from companion.words import joined, listed


def wording_against(plain: Wording, effect: Effect, attack: Attack) -> Wording:
    """Return a tier's text as it would fall on one target. Dice stay as they are written."""
    if effect.dice:
        damage = plain.damage
    else:
        damage = damage_words(plain, effect, attack, faces={})
    return Wording(damage, landed_words(effect, attack, faces=None))


def damage_words(plain: Wording, effect: Effect, attack: Attack, faces: Faces) -> str:
    """Return a tier's damage as it is written, unless the target takes another amount."""
    written = sum(part.rolled(attack.roller.numbers, faces) or 0 for part in effect.sure_damage)
    damage = damage_of(effect, attack, faces)
    if damage in (None, written):
        return plain.damage
    return f"{damage} damage"


def landed_words(effect: Effect, attack: Attack, faces: Faces | None) -> str:
    """Return the text besides the damage.

    A potency that lands is told without its test, and one that fails as resisted.
    """
    numbers = attack.roller.numbers
    words = []
    for clause in effect.clauses:
        landed = lands(clause, attack)
        if clause.potency and landed is None:
            words.append(f"{clause.potency.words(numbers)}, {clause.words(numbers, faces)}")
        elif clause.potency and not landed:
            words.append(f"resists {listed(potency_names(clause))}")
        elif clause.potency and effect.dice:  # Damage with dice is not added up, so the clause still tells its own.
            words.append(clause.words(numbers, faces))
        else:
            words.append(clause.words_besides_damage())
    return joined("; ", *words)
