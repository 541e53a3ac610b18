"""Parses what was typed into rolls, and explains any mistake in its syntax."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from lark import Lark, UnexpectedInput, UnexpectedToken
from lark.exceptions import VisitError
from msgspec import Struct

from companion.dice.notation.advice import refuse_hidden_rules
from companion.dice.notation.building import TermBuilder, TypedLineSize, takes_advantage
from companion.dice.notation.comparison import COMPARISON, advice_on_comparison
from companion.dice.notation.offers import CanRoll
from companion.dice.notation.text import DICE, LABEL, MOST_NESTING, NotationError, RollText, split_into_rolls
from companion.dice.notation.unsupported import refuse_unsupported
from companion.dice.pool import Pool, Term
from companion.dice.work_budget import BRIEF_BUDGET, separate_budget

MOST_ROLLS = 20

_GRAMMAR = r"""
?sum: product | sum SIGN product -> arithmetic
?product: signed | product TIMES signed -> arithmetic
?signed: labelled | SIGN signed -> sign
?labelled: atom | labelled LABEL -> label
?atom: NUMBER -> constant | [NUMBER] DIE option* -> dice | "(" sum ")" -> brackets
    | PICK "(" several ")" -> pick | "{" several "}" KEEP [NUMBER] -> group
several: sum ("," sum)*
option: KEEP [NUMBER] | EXPLODE [condition] | REROLL [condition] | COUNT condition | CANCEL condition | FLOOR NUMBER
condition: NUMBER | COMPARE SIGN? NUMBER

DIE: /d\s*([0-9]+|%|f)/i
KEEP: /[kd][hl]?/i
EXPLODE: /!!?o?/i
REROLL: /r[or]?/i
COUNT: /cs/i
CANCEL: /cf/i
PICK.2: /(max|min)(?=\s*\()/i
FLOOR: /min?/i
COMPARE: /[<>]=?|[=≤≥]/
SIGN: /[-+]/
TIMES: /[*\/]/
NUMBER: /[0-9]+/
LABEL: /\[[^\[\]]*\]/
%ignore /\s+/
"""


class Expression(Struct, frozen=True):
    """One roll. ``notes`` tell where another tool would read it differently."""

    term: Term
    comment: str
    notes: tuple[str, ...]


@lru_cache(maxsize=64)
def parse_rolls(typed: str) -> tuple[Expression, ...]:
    """Return each roll that was typed, as often as it is to be made. Raises NotationError, naming the column."""
    with separate_budget(BRIEF_BUDGET):
        return _rolls(typed, _can_roll)


def parse(typed: str) -> Expression:
    """Return the one roll that was typed. Repeats and several rolls are refused."""
    first, *others = parse_rolls(typed)
    if others:
        raise NotationError(position=0, problem="only one roll can be written here, with no repeats and no semicolon.")
    return first


def _rolls(typed: str, can_roll: CanRoll) -> tuple[Expression, ...]:
    """Parse each roll in a typed line. Error messages call the whole line an *entry*.

    ``can_roll`` says whether a text would parse, so that an error suggests only what can be rolled.
    """
    rolls: list[Expression] = []
    line_size = TypedLineSize()  # A running count of the whole line's dice and throws, which have limits.
    for text in split_into_rolls(typed):
        first_column = len(text.typed) - len(text.typed.lstrip())
        rolls_still_allowed = MOST_ROLLS - len(rolls)
        if not 1 <= text.times <= rolls_still_allowed:
            raise NotationError(first_column, f"an entry can have from 1 to {MOST_ROLLS} rolls.")
        refuse_unsupported(text)
        refuse_hidden_rules(text, can_roll)
        roll = _expression(text, line_size, first_column, can_roll)
        rolls += [roll] * text.times
    return tuple(rolls)


def _expression(text: RollText, line_size: TypedLineSize, first_column: int, can_roll: CanRoll) -> Expression:
    """Parse one roll, and add its dice to ``line_size``. An error about the whole roll points at ``first_column``."""
    _check_nesting(text.expression)
    builder = TermBuilder(text, line_size)
    try:
        term: Term = builder.transform(_parser().parse(text.expression))
    except UnexpectedInput as error:
        raise _explained(error, text, can_roll) from None
    except VisitError as error:  # Lark wraps whatever the builder raises.
        raise error.orig_exc from None
    if not term.pools():
        raise NotationError(first_column, "there are no dice to roll. Try 2d6+1.")
    _check_advantage(text, builder.d20_pools)
    comment_hides_a_roll = re.search(f";.*{DICE}", text.comment, re.IGNORECASE)  # As in "d20 # to hit; 2d6".
    if comment_hides_a_roll:
        builder.notes.append("the dice after # are a comment, and are not rolled")
    distinct_notes = tuple(dict.fromkeys(builder.notes))
    return Expression(term, text.comment, distinct_notes)


def _can_roll(typed: str) -> bool:
    """Return whether some text can be rolled."""
    try:
        # An error's message is thrown away here, so no time is spent on checking the spellings that it would suggest.
        return bool(_rolls(typed, can_roll=lambda _: False))
    except NotationError:
        return False


def _check_advantage(text: RollText, d20s: Sequence[Pool]) -> None:
    """Refuse ``adv`` or ``dis`` unless it is written once, on a roll that has exactly one plain d20."""
    if len(text.advantages) > 1:
        advice = "write adv or dis once. Together they cancel, so then write neither."
        raise NotationError(text.advantages[1].position, advice)
    has_one_plain_d20 = len(d20s) == 1 and takes_advantage(d20s[0])
    if text.advantages and not has_one_plain_d20:
        roll = text.expression.strip()
        function = "min"
        if text.advantages[0].is_advantage:
            function = "max"
        advice = (
            f"this needs exactly one plain d20. To roll it all twice and take one, write {function}({roll}, {roll})."
        )
        raise NotationError(text.advantages[0].position, advice)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", start="sum")


def _check_nesting(text: str) -> None:
    """Refuse brackets that nest past the limit, before any parsing. Each sign in ``---1`` nests too."""
    depth = 0
    bracket = "[(){}]"
    sign = r"(?:[-+]\s*)"
    too_many_signs = sign * (MOST_NESTING + 1)
    # Labels are matched only to skip the brackets inside them.
    for found in re.finditer(f"{LABEL}|{bracket}|(?P<signs>{too_many_signs})", text):
        if found[0] in ("(", "{"):
            depth += 1
        elif found[0] in (")", "}"):
            depth -= 1
        if depth > MOST_NESTING or found["signs"]:
            raise NotationError(found.start(), f"brackets and signs can be nested at most {MOST_NESTING} deep.")


def _missing_at_end(text: str) -> str:
    """Return, in words, what must come next in an unfinished expression."""
    opened_brackets = text.count("(") + text.count("{")
    closed_brackets = text.count(")") + text.count("}")
    if opened_brackets > closed_brackets:
        return "a closing bracket"
    if text.rstrip().endswith("}"):  # A list such as {d8, d6} must say which to keep.
        return "kh1 or kl1"
    return "a number or dice, such as 2d6,"  # The last comma is meant: the caller adds "must come next".


def _explained(error: UnexpectedInput, roll: RollText, can_roll: CanRoll) -> NotationError:
    """Turn the parser's error in a roll into one that tells the user what to write."""
    text = roll.expression
    ends_too_soon = isinstance(error, UnexpectedToken) and error.token.type == "$END"
    if ends_too_soon:
        return NotationError(len(text.rstrip()), f"this is unfinished: {_missing_at_end(text)} must come next.")
    position = error.pos_in_stream or 0
    before = text[:position].strip()
    rest = text[position:]
    if re.match(COMPARISON, rest):
        advice = advice_on_comparison(roll, position, can_roll)
        return NotationError(position, f"tools disagree on a bare comparison. {advice}.")
    starts_with_two_numbers = before.isdecimal() and re.match(r"[0-9]", rest)  # As in "6 4d6".
    if starts_with_two_numbers:
        return NotationError(position, f"an operator is missing here. To repeat a roll, put {before}x before it.")
    another_term_follows = re.match(r"[0-9(]|d[0-9%f]", rest, re.IGNORECASE)
    if another_term_follows:
        return NotationError(position, "an operator is missing here, such as + or *.")
    return NotationError(position, f"{text[position]!r} does not belong here. Dice look like 2d6+1 or 4d6kh3.")
