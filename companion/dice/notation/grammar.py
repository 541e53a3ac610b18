"""Builds a term from an expression, and refuses what is ambiguous, endless or past the limits."""

import re
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args
from lark.exceptions import VisitError
from msgspec import Struct

from companion.dice.die import FUDGE, Die
from companion.dice.notation.text import MOST_NESTING, NotationError, separate
from companion.dice.pool import Keep, Pool
from companion.dice.terms import Arithmetic, Constant, Term, Wrapped
from companion.dice.work_budget import BRIEF_BUDGET, OutOfReachError, separate_budget

MOST_DICE = 2000
MOST_SIDES = 10_000
MOST_THROWS = 10_000
MOST_THROWS_A_DIE = 100
LARGEST = 10**15

_GRAMMAR = r"""
?sum: product | sum SIGN product -> arithmetic
?product: signed | product TIMES signed -> arithmetic
?signed: labelled | SIGN signed -> sign
?labelled: atom | labelled LABEL -> label
?atom: NUMBER -> constant | [NUMBER] DIE option* -> dice | "(" sum ")" -> brackets
option: KEEP [NUMBER] | EXPLODE [condition] | REROLL [condition] | COUNT condition
condition: NUMBER | COMPARE SIGN? NUMBER

DIE: /d\s*([0-9]+|%|f)/i
KEEP: /[kd][hl]?/i
EXPLODE: /!!?/
REROLL: /r[or]?/i
COUNT: /cs/i
COMPARE: /[<>]=?|[=≤≥]/
SIGN: /[-+]/
TIMES: /[*\/]/
NUMBER: /[0-9]+/
LABEL: /\[[^\[\]]*\]/
%ignore /\s+/
"""


class Expression(Struct, frozen=True):
    term: Term
    comment: str


@lru_cache(maxsize=64)
def parse(typed: str) -> Expression:
    text = separate(typed)
    _check_nesting(text.expression)
    try:
        with separate_budget(BRIEF_BUDGET):
            term: Term = _Builder(text.expression).transform(_parser().parse(text.expression))
    except UnexpectedInput as error:
        raise _explained(error, text.expression) from None
    except VisitError as error:
        raise error.orig_exc from None
    if not term.pools():
        raise NotationError(0, "there are no dice to roll. Try 2d6+1.")
    return Expression(term, text.comment)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", start="sum")


def _check_nesting(text: str) -> None:
    depth = 0
    for found in re.finditer(rf"\[[^\[\]]*\]|[()]|(?:[-+]\s*){{{MOST_NESTING + 1}}}", text):
        depth += {"(": 1, ")": -1}.get(found[0], 0)
        if depth > MOST_NESTING or found[0][0] in "+-":
            raise NotationError(found.start(), f"brackets and signs can be nested at most {MOST_NESTING} deep.")


def _explained(error: UnexpectedInput, text: str) -> NotationError:
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        missing = "a closing bracket" if text.count("(") > text.count(")") else "a number or dice, such as 2d6,"
        return NotationError(len(text.rstrip()), f"this is unfinished: {missing} must come next.")
    position = error.pos_in_stream or 0
    if found := re.match(r"[<>=≤≥]+\s*([0-9]*)", text[position:]):
        number = found[1] or 7
        return NotationError(
            position,
            f"tools disagree on a bare comparison. To count dice, write cs>{number} or cs>={number}; "
            "to test the total, set a target.",
        )
    if re.match(r"[0-9(]|d[0-9%f]", text[position:], re.IGNORECASE):
        return NotationError(position, "an operator is missing here, such as + or *.")
    return NotationError(position, f"{text[position]!r} does not belong here. Dice look like 2d6+1 or 4d6kh3.")


def _refusal(token: Token, problem: str) -> NotationError:
    return NotationError(token.start_pos or 0, problem)


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    def __init__(self, text: str) -> None:
        super().__init__()
        self._text = text
        self._dice = 0
        self._throws = 0.0

    def constant(self, number: Token) -> Term:
        return _bounded(Constant(int(number)), number)

    def brackets(self, term: Term) -> Term:
        return Wrapped(term, brackets=True)

    def label(self, term: Term, label: Token) -> Term:
        return Wrapped(term, label=" ".join(label.split()))

    def sign(self, sign: Token, term: Term) -> Term:
        return Wrapped(term, sign=-1) if sign == "-" else term

    def arithmetic(self, left: Term, symbol: Token, right: Term) -> Term:
        if symbol == "/":
            _refuse_zero(right, symbol)
        return _bounded(Arithmetic(left, str(symbol), right), symbol)

    def condition(self, *tokens: Token) -> range:
        compare = "".join(token for token in tokens if token.type == "COMPARE")
        number = int("".join(token for token in tokens if token.type != "COMPARE"))
        low = -LARGEST if compare[:1] in ("<", "≤") else number + (compare == ">")
        high = LARGEST if compare[:1] in (">", "≥") else number - (compare == "<")
        return range(low, high + 1)

    def option(self, word: Token, argument: Token | range | None) -> tuple[Token, Token | range | None]:
        return word, argument

    def dice(self, number: Token | None, token: Token, *options: tuple[Token, Any]) -> Term:
        if number and self._spaced(token) and token[1].strip() and self._text[: number.start_pos].strip():
            raise _refusal(token, f"write {number}{token} for {number} dice, or put an operator before {token}.")
        size = token[1:].strip().lower()
        die = FUDGE if size == "f" else Die(100 if size == "%" else int(size))
        if not 1 <= die.sides <= MOST_SIDES:
            raise _refusal(token, f"a die has from 1 to {MOST_SIDES:,} sides.")
        pool = Pool(int(number or 1), die)
        self._dice += pool.count
        if self._dice > MOST_DICE:
            raise _refusal(number or token, f"a roll can have at most {MOST_DICE:,} dice.")
        if pool.count == 0:
            return Constant(0)
        for word, argument in options:
            pool = self._with_option(pool, word, argument)
        if pool.explode_on or pool.reroll_on:
            self._count_throws(pool, token)
        return replace(pool, spelling=_spelled(pool))

    def _spaced(self, token: Token) -> bool:
        return self._text[: token.start_pos][-1:].isspace()

    def _with_option(self, pool: Pool, word: Token, argument: Any) -> Pool:
        kind = word.lower()
        if {"KEEP": pool.keep, "EXPLODE": pool.explode_on, "REROLL": pool.reroll_on}.get(word.type, pool.success_on):
            raise _refusal(word, f"these dice already have a rule of the same kind as {word}.")
        if word.type == "COUNT":
            return replace(pool, success_on=argument)
        if word.type == "KEEP":
            if kind == "d" and self._spaced(word):
                raise _refusal(word, "write dl to drop the lowest dice, or put an operator before another die.")
            keep = Keep(int(argument or 1), highest=kind not in ("kl", "dh"), dropping=kind[0] == "d")
            if keep.of(pool.count) == 0:
                raise _refusal(word, "that would leave no dice.")
            return replace(pool, keep=keep)
        if kind == "r" or (word.type == "REROLL" and argument is None):
            which = _condition(argument or range(1, 2), pool.die) if kind == "r" else "1"
            raise _refusal(word, f"tools disagree on this. Write ro{which} to re-roll once, or rr{which} to keep on.")
        if word.type == "EXPLODE" and re.match(r"\s+[0-9]", self._text[word.end_pos :]):
            raise _refusal(
                word, f"write {word}={argument.start} to explode on that face, or put an operator before it."
            )
        faces, wanted = pool.die.faces, pool.die.top if argument is None else argument
        matching = range(max(faces.start, wanted.start), min(faces.stop, wanted.stop))
        if not matching:
            raise _refusal(word, f"no face of a {pool.die.name} meets that condition.")
        if word.type == "EXPLODE":
            return replace(pool, explode_on=matching, compound=kind == "!!")
        return replace(pool, reroll_on=matching, reroll_once=kind == "ro")

    def _count_throws(self, pool: Pool, token: Token) -> None:
        exploding, ending = pool.exploding_odds
        if exploding == ending:
            raise _refusal(token, f"every face {'explodes' if ending else 'is re-rolled'}, so this would never end.")
        if pool.explode_on and not exploding:
            raise _refusal(token, "every face that would explode is re-rolled.")
        sides, again = pool.die.sides, len(pool.reroll_on)
        each = (1 + again / sides if pool.reroll_once else sides / (sides - again)) * ending / (ending - exploding)
        self._throws += pool.count * each
        if each > MOST_THROWS_A_DIE or self._throws > MOST_THROWS:
            limits = f"{MOST_THROWS_A_DIE} throws a die and {MOST_THROWS:,} in all"
            raise _refusal(token, f"this would take too long. The limit is an average of {limits}.")


def _spelled(pool: Pool) -> str:
    """The pool in notation, with its rules in the order in which they apply."""
    die, text = pool.die, f"{pool.count}{pool.die.name}"
    if pool.reroll_on:
        text += ("ro" if pool.reroll_once else "rr") + _condition(pool.reroll_on, die)
    if pool.explode_on:
        text += "!" * (1 + pool.compound) + ("" if pool.explode_on == die.top else _condition(pool.explode_on, die))
    if keep := pool.keep:
        text += f"{'d' if keep.dropping else 'k'}{'h' if keep.highest != keep.dropping else 'l'}{keep.count}"
    return text if pool.success_on is None else f"{text}cs{_condition(pool.success_on, die)}"


def _condition(faces: range, die: Die) -> str:
    low, high = faces.start, faces.stop - 1
    if low == high:
        return str(low) if low >= 0 else f"={low}"
    return f"<={high}" if low <= die.lowest and high < LARGEST else f">={low}"


def _bounded(term: Term, token: Token) -> Term:
    if max(map(abs, term.bounds())) > LARGEST:
        raise _refusal(token, f"a number can be at most {LARGEST:,}, and this could be more.")
    return term


def _refuse_zero(divisor: Term, symbol: Token) -> None:
    low, high = divisor.bounds()
    try:
        if low <= 0 <= high and 0 in divisor.distribution().weights:
            raise _refusal(symbol, "this can divide by zero.")
    except OutOfReachError:
        raise _refusal(symbol, "this might divide by zero, and is too large to check.") from None
