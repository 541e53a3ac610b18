"""Builds a term from an expression's parse tree, and refuses dice that are endless, ambiguous or past the limits."""

import re
from dataclasses import dataclass, replace
from typing import Any

from lark import Token, Transformer, v_args

from companion.dice.best_of import BestOf
from companion.dice.die import FUDGE, Die
from companion.dice.notation.spelling import spell_condition, spell_keep, spell_pool
from companion.dice.notation.text import LARGEST_VALUE, NotationError, RollText
from companion.dice.pool import Keep, Pool, Term
from companion.dice.terms import Arithmetic, Constant, Wrapped
from companion.dice.work_budget import OutOfReachError

MOST_DICE = 2000
MOST_SIDES = 10_000
MOST_THROWS = 10_000
MOST_THROWS_PER_DIE = 100


def takes_advantage(pool: Pool) -> bool:
    """Return whether advantage on this pool plainly means throwing a second die and taking the better.

    It does for a single die with no keep rule, unless its explosions add separate dice to choose among.
    """
    explosions_add_dice = bool(pool.explode_on) and not pool.compound
    return pool.count == 1 and not pool.keeps and not explosions_add_dice


def _refusal(token: Token, problem: str) -> NotationError:
    """Return an error that points at the token's column."""
    return NotationError(token.start_pos or 0, problem)


@dataclass
class TypedLineSize:
    """The dice so far in all the rolls of one typed line, and the throws that they take on average."""

    dice: int = 0
    throws: float = 0


@v_args(inline=True)
class TermBuilder(Transformer[Token, Any]):
    """Builds a term from the parse tree. Lark calls the method that is named after each rule of the grammar."""

    def __init__(self, text: RollText, line_size: TypedLineSize) -> None:
        super().__init__()
        self._text = text.expression
        self._times = text.times  # How many times the expression is rolled.
        self._advantages = text.advantages
        self._line_size = line_size
        self.notes: list[str] = []
        self.d20_pools: list[Pool] = []  # Those built so far. Advantage is allowed only if there is just one.

    def several(self, *terms: Term) -> tuple[Term, ...]:
        """Collect the terms that are listed between commas."""
        return terms

    def pick(self, word: Token, terms: tuple[Term, ...]) -> Term:
        """Build ``max(a, b)`` or ``min(a, b)``. ``word`` is the "max" or "min"."""
        if len(terms) < 2:
            raise _refusal(
                word, f"{word} chooses among two or more, as in {word}(d8, d6). For one pool, write kh1 or kl1."
            )
        return BestOf(terms, count=1, highest=word.lower() == "max")

    def group(self, terms: tuple[Term, ...], word: Token, number: Token | None) -> Term:
        """Build a choice among terms in braces, such as ``{d8, d6, d4}kh2``: ``word`` is "kh" and ``number`` is 2."""
        keep = _keep(word, number)
        if len(terms) < 2:
            raise _refusal(word, "tools disagree on braces with no comma. Put one between the rolls to choose from.")
        number_kept = keep.number_kept(len(terms))
        if not number_kept:
            raise _refusal(word, "that would leave no dice.")
        return _bounded(BestOf(terms, number_kept, keep.highest), word)

    def constant(self, number: Token) -> Term:
        """Build a plain number, such as the 3 in ``2d6+3``. One that is too large is refused."""
        return _bounded(Constant(int(number)), number)

    def brackets(self, term: Term) -> Term:
        """Build a term in round brackets, such as ``(2d6+1)``. They are kept so that it is shown as it was typed."""
        return Wrapped(term, brackets=True)

    def label(self, term: Term, label: Token) -> Term:
        """Build a term with a label, such as ``2d6 [fire]``. Each run of spaces in the label becomes one."""
        return Wrapped(term, label=" ".join(label.split()))

    def sign(self, sign: Token, term: Term) -> Term:
        """Build a term with a sign before it, such as ``-d4``. A plus sign changes nothing."""
        if sign == "-":
            return Wrapped(term, sign=-1)
        return term

    def arithmetic(self, left: Term, symbol: Token, right: Term) -> Term:
        """Build ``left + right`` or the like. It is refused if it could divide by zero, or be too large."""
        if symbol == "/":
            _refuse_zero(right, symbol)
        return _bounded(Arithmetic(left, str(symbol), right), symbol)

    def condition(self, *tokens: Token) -> range:
        """Return the values that pass a comparison, such as ``>=8``. A bare number means that number alone."""
        compare = "".join(token for token in tokens if token.type == "COMPARE")
        sign_and_digits = "".join(token for token in tokens if token.type != "COMPARE")
        number = int(sign_and_digits)
        if compare in ("<", ">"):
            self.notes.append(f"{compare}{number} leaves out {number}, unlike Roll20: {compare}={number} takes it in")
        if compare == "<":
            return range(-LARGEST_VALUE, number)
        if compare in ("<=", "≤"):
            return range(-LARGEST_VALUE, number + 1)
        if compare == ">":
            return range(number + 1, LARGEST_VALUE + 1)
        if compare in (">=", "≥"):
            return range(number, LARGEST_VALUE + 1)
        return range(number, number + 1)

    def option(self, word: Token, argument: Token | range | None) -> tuple[Token, Token | range | None]:
        """Pair an option's word, such as "kh", with its number or condition. ``dice`` applies it to the pool."""
        return word, argument

    def dice(self, number: Token | None, token: Token, *options: tuple[Token, Any]) -> Term:
        """Build a pool, such as ``4d6kh3``, and refuse one that is past the limits.

        There, ``number`` is the "4", ``token`` is the "d6", and the only option is "kh" with its argument, 3.
        """
        if number and self._may_lack_operator(number, token):
            raise _refusal(token, f"write {number}{token} for {number} dice, or put an operator before {token}.")
        die = _die(token)
        pool = Pool(int(number or 1), die)
        self._line_size.dice += pool.count * self._times
        if self._line_size.dice > MOST_DICE:
            raise _refusal(number or token, f"a roll can have at most {MOST_DICE:,} dice.")
        if pool.count == 0:
            return Constant(0)  # As in "d20+0d6". With no dice, the options have nothing to apply to.
        for word, argument in options:
            pool = self._with_option(pool, word, argument)
        if pool.failure_on and pool.success_on is None:
            raise _refusal(token, "cf takes failures off the successes, so say what succeeds too, as in 6d10cs>=8cf=1.")
        self._note_where_tools_differ(pool)
        if die == Die(20):
            # ``_check_advantage`` later refuses advantage unless there was exactly one d20.
            self.d20_pools.append(pool)
            pool = self._with_advantage(pool)
        if pool.explode_on or pool.reroll_on:
            self._count_throws(pool, token)
        return replace(pool, spelling=spell_pool(pool))

    def _with_advantage(self, d20: Pool) -> Pool:
        """Return a plain d20 as 2d20kh1 if the roll says ``adv``, or as 2d20kl1 for ``dis``. Otherwise it stays."""
        if self._advantages and takes_advantage(d20):
            adv_or_dis = self._advantages[0]  # ``_check_advantage`` refuses a roll that has more than one.
            keep_one = Keep(count=1, highest=adv_or_dis.is_advantage)
            return replace(d20, count=2, keeps=(keep_one,))
        return d20

    def _may_lack_operator(self, number: Token, die: Token) -> bool:
        """Return whether an operator may have been left out between a number and the die after it.

        In "d20+2 d6", the writer may have meant "2d6" or "2+d6".
        """
        character_after_d = die[1]  # The token is text such as "d6" or "d 6".
        is_spaced_throughout = character_after_d.isspace()  # As in "2 d 6", which plainly means 2d6.
        starts_the_roll = not self._text[: number.start_pos].strip()  # As in "2 d6+1", which is read as 2d6+1.
        return self._follows_a_space(die) and not is_spaced_throughout and not starts_the_roll

    def _note_where_tools_differ(self, pool: Pool) -> None:
        """Add a note wherever another tool would read these dice differently."""
        digits = str(pool.die.sides)
        if re.fullmatch(r"(44|66|88|666)", digits):
            # Some games read a d66 as one d6 for the tens and another for the units, which is d6*10+d6.
            digit_die = f"d{digits[0]}"
            place_values = [10**place for place in range(len(digits) - 1, 0, -1)]  # For a d666, 100 and 10.
            higher_digits = "+".join(f"{digit_die}*{place_value}" for place_value in place_values)
            self.notes.append(f"d{digits} is one die: for a die to each digit, write {higher_digits}+{digit_die}")
        # On a single die, as in 1d20cs>19, "cs" was probably meant as Roll20's mark for a critical.
        if pool.success_on is not None and pool.count == 1:
            self.notes.append("cs counts successes, where Roll20 only marks a critical")
        if note := _note_on_two_keeps(pool):
            self.notes.append(note)

    def _follows_a_space(self, token: Token) -> bool:
        """Return whether the character that was typed just before a token is a space."""
        text_before = self._text[: token.start_pos]
        return text_before[-1:].isspace()

    def _with_option(self, pool: Pool, word: Token, argument: Any) -> Pool:
        """Return the pool with one more rule, such as "kh3" or "!".

        ``word`` is the rule's letters or sign. ``argument`` follows it: a number, a condition's range, or None.
        """
        already_has = {
            "KEEP": len(pool.keeps) == 2,  # A pool can take two, such as one for each end in 5d6dl1dh1.
            "EXPLODE": pool.explode_on,
            "REROLL": pool.reroll_on,
            "FLOOR": pool.floor is not None,
            "COUNT": pool.success_on,
            "CANCEL": pool.failure_on,
        }
        if already_has[word.type]:
            raise _refusal(word, f"these dice already have all the rules like {word} that they can take.")
        if word.type == "CANCEL":  # "cf", whose faces each cancel a success.
            return replace(pool, failure_on=argument)
        if word.type == "COUNT":  # "cs", whose faces each count as a success.
            return replace(pool, success_on=argument)
        if word.type == "FLOOR":
            if int(argument) > MOST_SIDES:
                raise _refusal(word, f"a floor can be at most {MOST_SIDES:,}.")
            return replace(pool, floor=int(argument))
        if word.type == "KEEP":
            return self._with_keep(pool, word, argument)
        if word.type == "EXPLODE":
            return self._with_explosion(pool, word, argument)
        return _with_reroll(pool, word, argument)

    def _with_keep(self, pool: Pool, word: Token, number: Token | None) -> Pool:
        """Return the pool with a rule that keeps or drops dice, such as "kh3" or "dl1"."""
        could_be_another_die = word.lower() == "d" and self._follows_a_space(word)
        if could_be_another_die:
            raise _refusal(word, "write dl to drop the lowest dice, or put an operator before another die.")
        pool = replace(pool, keeps=(*pool.keeps, _keep(word, number)))
        if not pool.kept_places(pool.count):
            raise _refusal(word, "that would leave no dice.")
        return pool

    def _with_explosion(self, pool: Pool, word: Token, condition: range | None) -> Pool:
        """Return the pool with a rule that explodes dice, such as "!", "!!" or "!o>=5".

        ``word`` is the "!o", and ``condition`` the numbers that meet ">=5". With none, the top face explodes.
        """
        if condition is None:
            condition = pool.die.highest_face_range
        elif re.match(r"\s+[0-9]", self._text[word.end_pos :]):
            # The condition is a bare number after a space, which is ambiguous. In "d6! 5", the 5 could be the face
            # that explodes, or a number that has lost its operator.
            advice = f"write {word}={condition.start} to explode on that face, or put an operator before it."
            raise _refusal(word, advice)
        explosion_limit = None
        if "o" in word.lower():  # "!o" explodes only once.
            explosion_limit = 1
        faces = _faces_meeting(condition, pool.die, word)
        return replace(pool, explode_on=faces, compound="!!" in word, explosion_limit=explosion_limit)

    def _count_throws(self, pool: Pool, token: Token) -> None:
        """Add a pool's average number of throws to the running total, and refuse a pool that is endless or too slow.

        The total covers all that was typed, including every repeat of a roll. ``token`` is the pool's die, such as
        "d6", which a refusal points at.
        """
        _refuse_endless_or_impossible(pool, token)
        throws_per_die = _mean_throws_per_die(pool)
        self._line_size.throws += pool.count * throws_per_die * self._times
        if throws_per_die > MOST_THROWS_PER_DIE or self._line_size.throws > MOST_THROWS:
            limits = f"{MOST_THROWS_PER_DIE} throws a die and {MOST_THROWS:,} in all"
            raise _refusal(token, f"this would take too long. The limit is an average of {limits}.")


def _sizes_to_compare(pool: Pool) -> list[int]:
    """Return the numbers of dice on which to compare two ways of reading a pool's keep rules.

    The ways may agree for the dice as typed, and yet differ once explosions add more. Then a larger pool is tried too.
    """
    explosions_add_dice = bool(pool.explode_on) and not pool.compound
    if not explosions_add_dice:
        return [pool.count]
    largest_count_in_rules = max(keep.count for keep in pool.keeps)
    return [pool.count, pool.count + min(largest_count_in_rules, MOST_DICE) + 1]


def _note_on_two_keeps(pool: Pool) -> str:
    """Return a note if other dice programs would read a pool's two keep or drop rules differently, or else "".

    Our second rule chooses among the dice that the first has left. Theirs chooses among all the dice. So for
    4d6kh3kl2 we keep the middle two dice, and they keep only the third highest.
    """
    if len(pool.keeps) < 2:
        return ""
    first, second = pool.keeps
    for rolled in _sizes_to_compare(pool):
        ours = set(pool.kept_places(rolled))
        kept_by_first = replace(pool, keeps=(first,)).kept_places(rolled)
        kept_by_second = replace(pool, keeps=(second,)).kept_places(rolled)
        theirs = set(kept_by_first) & set(kept_by_second)
        if ours != theirs:
            return (
                f"{spell_keep(second)} applies to the dice that {spell_keep(first)} leaves, so this keeps {len(ours)} "
                f"of {rolled}: rollers that apply each rule to all the dice keep {len(theirs)}"
            )
    return ""


def _refuse_endless_or_impossible(pool: Pool, token: Token) -> None:
    """Refuse, at ``token``, a pool that would re-roll or explode for ever, or whose explosions could never happen."""
    exploding_ways, all_ways = pool.exploding_and_total_ways
    if all_ways == 0:
        raise _refusal(token, "every face is re-rolled, so this would never end.")
    if exploding_ways == all_ways and not pool.explosion_limit:
        raise _refusal(token, "every face explodes, so this would never end.")
    if pool.explode_on and not exploding_ways:
        raise _refusal(token, "every face that would explode is re-rolled.")


def _mean_throws_per_die(pool: Pool) -> float:
    """Return how often one die is thrown on average, with its re-rolls and explosions. For d6!, that is 1.2."""
    exploding_ways, all_ways = pool.exploding_and_total_ways
    sides = pool.die.sides
    rerolled_faces = len(pool.reroll_on)
    # A throw that is repeated with chance p takes 1 + p throws on average if that happens once, else 1 / (1 - p).
    if pool.reroll_once:
        throws_per_die = 1 + rerolled_faces / sides
    else:
        throws_per_die = sides / (sides - rerolled_faces)
    explodes_only_once = bool(pool.explosion_limit)  # Notation can set no other limit.
    if explodes_only_once:
        throws_per_die *= 1 + exploding_ways / all_ways
    else:
        throws_per_die *= all_ways / (all_ways - exploding_ways)
    return throws_per_die


def _keep(word: Token, number: Token | None) -> Keep:
    """Return the rule that a word such as ``kh`` or ``dl`` spells. A bare ``k`` is ``kh``, and a bare ``d``, ``dl``."""
    kind = word.lower()
    keeps_lowest = kind in ("kl", "dh")  # Dropping the highest dice keeps the lowest.
    return Keep(int(number or 1), highest=not keeps_lowest, dropping=kind.startswith("d"))


def _die(token: Token) -> Die:
    """Return the die that a token such as ``d6``, ``dF`` or ``d%`` names."""
    size = token[1:].strip().lower()
    if size == "f":
        return FUDGE
    if size == "%":
        return Die(100)
    if not 1 <= int(size) <= MOST_SIDES:
        raise _refusal(token, f"a die has from 1 to {MOST_SIDES:,} sides.")
    return Die(int(size))


def _with_reroll(pool: Pool, word: Token, condition: range | None) -> Pool:
    """Return the pool with a re-roll rule. It must say both how often, with ``ro`` or ``rr``, and on which faces."""
    says_how_often = word.lower() != "r"
    if not says_how_often or condition is None:
        ones = range(1, 2)  # The advice re-rolls these if no face was given.
        which = spell_condition(condition or ones, pool.die)
        raise _refusal(word, f"tools disagree on this. Write ro{which} to re-roll once, or rr{which} to keep on.")
    return replace(pool, reroll_on=_faces_meeting(condition, pool.die, word), reroll_once=word.lower() == "ro")


def _faces_meeting(condition: range, die: Die, word: Token) -> range:
    """Return the die's faces that lie in the condition's range. If there are none, refuse the rule at ``word``."""
    faces = range(max(die.faces.start, condition.start), min(die.faces.stop, condition.stop))
    if not faces:
        raise _refusal(word, f"no face of a {die.name} meets that condition.")
    return faces


def _bounded(term: Term, token: Token) -> Term:
    """Return the term. If its value could be too large, raise an error that points at ``token``."""
    low, high = term.bounds()
    if max(abs(low), abs(high)) > LARGEST_VALUE:
        raise _refusal(token, f"a number can be at most {LARGEST_VALUE:,}, and this could be more.")
    return term


def _refuse_zero(divisor: Term, symbol: Token) -> None:
    """Refuse a divisor that can be 0. Its bounds are checked first, because they cost nothing to find."""
    low, high = divisor.bounds()
    try:
        if low <= 0 <= high and 0 in divisor.distribution().weights:
            raise _refusal(symbol, "this can divide by zero.")
    except OutOfReachError:
        raise _refusal(symbol, "this might divide by zero, and is too large to check.") from None
