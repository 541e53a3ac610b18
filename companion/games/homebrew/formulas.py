"""Parses a homebrew's formulas into trees, and refuses what has no meaning or is past the limits. Nothing is run."""

from __future__ import annotations

import difflib
import operator
from collections.abc import Mapping
from functools import cache

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken
from msgspec import Struct
from msgspec.structs import replace

from companion.engine.controls import Choice, Control
from companion.errors import MOST_QUOTED, InputError, quoted

MOST_LENGTH = 400
MOST_DEPTH = 50
MOST_PARTS = 400
LARGEST_NUMBER = 999_999
ALL_DICE = "dice"
SYMBOLS = "symbols"
# Each pool of marked dice by its key, with what each of its faces adds to a count of symbols.
# For "success - failure", a pool whose faces are "- s ff" gives ("red", (0, 1, -2)).
FaceValuesByPool = tuple[tuple[str, tuple[int, ...]], ...]
# Two operations that no file writes. Files of version 1 are translated into them.
ADD_ALL = "add all"
THROWN_TOTAL = "thrown total"
# Only a file that has a second throw knows these two. Any other may use them as names of its own.
SECOND_THROW = "second_throw"
FIRST = "first"
# A fold is a function that looks at each die of a pool, and gives one number for them all.
FOLDS = ("count", "sum", "highest", "lowest", "any")
# A ranking looks at a pool's dice in order. Each has a number after the pool, except the last. Their names are not
# taken: a file may also call a value "best".
RANKINGS = ("best", "nth", "highest_set", "largest_set")
# How many arguments each function takes.
_FUNCTIONS = {"min": range(2, MOST_PARTS), "max": range(2, MOST_PARTS), "abs": range(1, 2)}
_TRUTH_VALUES = {"true": 1, "false": 0}
_TEST_OPERATIONS = ("==", "!=", "<", "<=", ">", ">=", "and", "or", "not")
KEYWORDS = ("if", "then", "else", "and", "or", "not", "true", "false", ALL_DICE, *FOLDS, *_FUNCTIONS)

_GRAMMAR = r"""
?formula: either | "if" formula "then" formula "else" formula -> if
?either: both | either "or" both -> or
?both: denied | both "and" denied -> and
?denied: compared | "not" denied -> not
?compared: added | added COMPARE added -> operation
?added: product | added SIGN product -> operation
?product: signed | product TIMES signed -> operation
?signed: atom | SIGN signed -> sign
?atom: NUMBER | NAME | OPTION | "(" formula ")" | NAME "(" formula ("," formula)* ")" -> call

COMPARE: /[<>!=]=|[<>=]/
SIGN: /[-+]/
TIMES: /[*\/%]/
NUMBER: /[0-9]+/
NAME: /[a-z][a-z0-9_]*/
OPTION: /'[a-z0-9_]*'/
%ignore /\s+/
"""
_PLAIN = str.maketrans({"≥": ">=", "≤": "<=", "≠": "!=", "−": "-", "–": "-", "×": "*"} | dict.fromkeys('"‘’“”', "'"))


class Formula(Struct, frozen=True, cache_hash=True):
    """A parsed formula: an operation on its parts, such as ">=" on ``hits`` and ``2``."""

    operation: str
    parts: tuple[Formula, ...] = ()
    # What the operation needs besides its parts: the number itself, a control's key, an option's id or a pool's key.
    argument: str | int = 0
    face_values_by_pool: FaceValuesByPool = ()  # For SYMBOLS, which adds up what the symbols on all the dice are worth.
    pools: frozenset[str] = frozenset()  # The pools whose single dice it speaks of.
    needs_throw: bool = False  # It reads whole pools, so it is not known until they are thrown.
    controls: frozenset[str] = frozenset()  # The keys of the controls that it reads.
    size: int = 1  # How many parts it has at every depth, itself included.
    depth: int = 1


class FormulaNames(Struct):
    """What the names in a file's formulas stand for, so far."""

    controls: Mapping[str, Control] = {}
    pools: list[str] = []
    symbols: dict[str, Formula] = {}  # A symbol's name stands for how many of it all the dice show.
    values: dict[str, Formula] = {}
    errors_before_throw: dict[str, str] = {}  # For a pool's formulas: why each other value cannot be used in them.

    @property
    def names(self) -> list[str]:
        """Every name that a formula may use so far."""
        return [*self.controls, *self.pools, *self.symbols, *self.values]

    def parse(self, text: str, each_die: bool = False) -> Formula:
        """Return the formula that some text spells. Raise InputError, with advice, if it cannot be read.

        With ``each_die``, a pool's name means one of its dice, and not their sum.
        """
        if len(text) > MOST_LENGTH:
            raise InputError(f"a formula can be {MOST_LENGTH} characters long. Name its parts under [values].")
        text = text.lower().translate(_PLAIN)
        try:
            tree = _parser().parse(text)
        except UnexpectedInput as error:
            raise _syntax_error(error, text) from None
        return self._from_tree(tree, each_die, depth=1)

    def _from_tree(self, tree: Tree[Token] | Token, each_die: bool, depth: int) -> Formula:
        """Turn a parse tree into a formula. With ``each_die``, a pool's name means one of its dice, not their sum."""
        if depth > MOST_DEPTH:
            raise _too_large()
        if isinstance(tree, Token):
            return self._from_name(str(tree), each_die)
        if tree.data == "call":
            return self._call(tree, each_die, depth)
        if tree.data == "sign":  # "-x" is read as "0 - x".
            sign, operand = tree.children
            return _operation(str(sign), _number(0), self._from_tree(operand, each_die, depth + 1))
        return self._from_operator(tree, each_die, depth)

    def _from_operator(self, tree: Tree[Token], each_die: bool, depth: int) -> Formula:
        """Turn the parse tree of a comparison, some arithmetic, or "if", "and", "or" or "not" into a formula."""
        operation = str(tree.data)  # For "if", "and", "or" and "not", the grammar names the tree after its operator.
        children = list(tree.children)
        if tree.data == "operation":  # A comparison or some arithmetic, whose operator is the middle child.
            left, operator, right = children
            operation = str(operator)
            children = [left, right]
            if choice_test := self._choice_test(operation, left, right):
                return choice_test
        # "dice == 5 or 6" would always hold, which is not what its writer means.
        has_bare_number = any(isinstance(child, Token) and child.isdecimal() for child in children)
        if operation in ("and", "or") and has_bare_number:
            raise InputError(f"each side of {operation} needs a whole test, as in dice == 5 {operation} dice == 6.")
        parts = [self._from_tree(child, each_die, depth + 1) for child in children]
        return _apply_operator(operation, parts)

    def _call(self, tree: Tree[Token], each_die: bool, depth: int) -> Formula:
        """Turn the parse tree of a call, such as ``max(a, b)``, into a formula.

        Inside a fold or a ranking, such as ``count(…)`` or ``best(…)``, a pool's name means each of its dice.
        """
        function = str(tree.children[0])
        arguments = tree.children[1:]
        arguments_read_each_die = each_die or function in FOLDS or function in RANKINGS
        parts = [self._from_tree(argument, arguments_read_each_die, depth + 1) for argument in arguments]
        if function in FOLDS:
            return _fold_over_pool(function, parts)
        if function in RANKINGS:
            return _ranking_of_pool(function, parts)
        # first(…) is what a formula came to on the first throw. It cannot be asked of a single die.
        first_is_allowed = SECOND_THROW in self.values and not each_die  # Only a file with a second throw has it.
        if function == FIRST and first_is_allowed and len(parts) == 1:
            return replace(_operation(FIRST, *parts), needs_throw=True)
        allowed_argument_counts = _FUNCTIONS.get(function, ())  # An unknown function has none.
        if len(parts) not in allowed_argument_counts:
            usage = f"min(a, b), max(a, b) and abs(a), and {', '.join([*FOLDS, *RANKINGS])} of a pool"
            raise InputError(f"{function[:MOST_QUOTED]}(…) cannot be used so. The functions are {usage}.")
        return _operation(function, *parts)

    def _choice_test(self, compare: str, name: Tree[Token] | Token, option: Tree[Token] | Token) -> Formula | None:
        """Return the test of a choice, such as ``position == 'risky'``, or None if ``name`` is not such a choice.

        A choice whose options are numbers is used like any other number, so it gives None too.
        """
        control = None
        if isinstance(name, Token):
            control = self.controls.get(name)
        if not (isinstance(control, Choice) and isinstance(control.default, str)):
            return None
        option_id = ""  # It stays empty, and is refused, if the other side is more than a single word.
        if isinstance(option, Token):
            option_id = option.strip("'")
        if compare not in ("=", "==", "!=") or option_id not in control.options:
            raise _misused_choice(control)
        choice = self._control(control.key)
        # An "is" formula has the choice as its one part, and keeps the option to compare it with in ``argument``.
        is_that_option = replace(_operation("is", choice), argument=option_id)
        if compare == "!=":
            return _operation("not", is_that_option)
        return is_that_option

    def _from_name(self, name: str, each_die: bool) -> Formula:
        """Return the formula that a name or a number stands for.

        A pool's name means the sum of its dice; or with ``each_die``, as inside count(…), one die at a time.
        """
        if name.isdecimal():
            return _number(int(name))
        if name in _TRUTH_VALUES:
            return _number(_TRUTH_VALUES[name])
        if control := self.controls.get(name):
            if isinstance(control, Choice) and isinstance(control.default, str):  # Its options are not numbers.
                raise _misused_choice(control)
            return self._control(name)
        if name in self.pools or (name == ALL_DICE and self.pools):
            die = Formula("die", pools=frozenset([name]))
            if each_die:
                return die
            return _fold_over_pool("sum", [die])
        if name in self.symbols:
            return self.symbols[name]
        if name in self.values:
            return self.values[name]
        raise InputError(self._why_not_known(name))

    def _why_not_known(self, name: str) -> str:
        """Say that a name stands for nothing here, with advice."""
        if name in self.errors_before_throw:  # It is in the file's [values], but a pool's formula cannot use it.
            own_error = self.errors_before_throw[name]
            why = "either it reads the dice, or it has a mistake"
            return f"{quoted(name)} is not known before the throw: {why}. Its own error is: {own_error}"
        advice = f"The names so far are: {', '.join(self.names) or 'none'}."
        if close := difflib.get_close_matches(name, self.names, n=1):
            advice = f"Did you mean {close[0]}?"
        return f"{quoted(name)} is not known here. {advice}"

    @staticmethod
    def _control(key: str) -> Formula:
        """Return the formula for a control's value."""
        return Formula("control", argument=key, controls=frozenset([key]))


def _number(number: int) -> Formula:
    """Return the formula for a plain number. Refuse one that is too large."""
    if number > LARGEST_NUMBER:
        raise InputError(f"a number can be at most {LARGEST_NUMBER:,}.")
    return Formula("number", argument=number)


def _operation(operation: str, *parts: Formula) -> Formula:
    """Return the formula that applies an operation to ``parts``. Refuse one that is too large or too deep.

    The new formula depends on every pool and control that any of its parts does.
    """
    size = 1 + sum(part.size for part in parts)
    depth = 1 + max(part.depth for part in parts)
    if size > MOST_PARTS or depth > MOST_DEPTH:
        raise _too_large()
    pools = frozenset[str]().union(*(part.pools for part in parts))
    controls = frozenset[str]().union(*(part.controls for part in parts))
    needs_throw = any(part.needs_throw for part in parts)
    return Formula(operation, parts, pools=pools, needs_throw=needs_throw, controls=controls, size=size, depth=depth)


def _apply_operator(operation: str, parts: list[Formula]) -> Formula:
    """Return the formula for an operator such as "+", "=" or "if", given the formulas that it joins."""
    if operation in ("/", "%"):
        _dividend, divisor = parts
        _refuse_dice_as_divisor(divisor)
    if operation in ("+", "-") and all(part.operation == SYMBOLS for part in parts):
        return _net_symbols(operation, *parts)
    if operation == "=":
        return _operation("==", *parts)
    return _operation(operation, *parts)


def count_of_symbol(letter: str, marks_by_pool: Mapping[str, tuple[str, ...]]) -> Formula:
    """Return the formula for how often the dice show a symbol's letter, given what is on the faces of each pool."""
    face_values_by_pool = []
    for pool_key, marks in marks_by_pool.items():
        face_values = tuple(mark.count(letter) for mark in marks)  # For the letter "s", a face marked "ss" counts 2.
        face_values_by_pool.append((pool_key, face_values))
    return Formula(SYMBOLS, face_values_by_pool=tuple(face_values_by_pool), needs_throw=True)


def _net_symbols(sign: str, left: Formula, right: Formula) -> Formula:
    """Add or subtract two counts of symbols, as in "success - failure", so that the dice are read once for both."""
    combine = operator.sub
    if sign == "+":
        combine = operator.add
    net_values_by_pool = []  # For each pool, what each face of its die adds to the result.
    for (pool_key, left_face_values), (_, right_face_values) in zip(
        left.face_values_by_pool, right.face_values_by_pool, strict=True
    ):
        net_face_values = tuple(map(combine, left_face_values, right_face_values))
        net_values_by_pool.append((pool_key, net_face_values))
    # The two counts become one, but the limits on size and depth apply to the formula as it was written.
    as_written = _operation(sign, left, right)  # This refuses a formula that is too large.
    return replace(left, face_values_by_pool=tuple(net_values_by_pool), size=as_written.size, depth=as_written.depth)


def _fold_over_pool(fold: str, parts: list[Formula]) -> Formula:
    """Return the formula for a call to one of the FOLDS, which make one number of a pool's dice.

    ``parts`` are the call's arguments. In count(dice >= 5), ``fold`` is "count", and the one part is "dice >= 5".
    """
    for_each_die, *extra_arguments = parts
    reads_whole_pool = for_each_die.needs_throw  # As in count(dice > lowest(dice)).
    if reads_whole_pool:
        raise InputError(f"{fold}(…) looks at one die at a time, so it cannot use what a whole pool comes to.")
    if extra_arguments or len(for_each_die.pools) != 1:
        usage = f"{fold}(dice)"
        if fold in ("count", "any"):
            usage = f"{fold}(dice >= 5)"
        raise InputError(
            f"{fold}(…) takes one pool, or dice for all of them, as in {usage}. For numbers, use max or min."
        )
    folded = _operation(fold, for_each_die)  # This refuses a formula that is too large.
    (pool,) = for_each_die.pools
    # ``pools`` is only for a formula about a single die, such as "dice >= 5". A fold names its pool in ``argument``.
    return replace(folded, argument=pool, pools=frozenset(), needs_throw=True)


def _ranking_of_pool(function: str, parts: list[Formula]) -> Formula:
    """Return the formula for a call to one of the RANKINGS, such as best(dice > 1, 2).

    ``parts`` are the call's arguments: a pool or a test that picks among its dice, and then a size, such as the 2.
    """
    which_dice, *sizes = parts
    usage = f"{function}(dice, 2), or {function}(dice > 1, 2) for only some dice"
    sizes_wanted = 1
    if function == "largest_set":
        usage = f"{function}(dice), or {function}(dice > 1) for only some dice"
        sizes_wanted = 0
    names_one_pool = len(which_dice.pools) == 1 and which_dice.operation in ("die", *_TEST_OPERATIONS)
    test_reads_whole_pool = which_dice.needs_throw  # As in best(dice > sum(dice), 2).
    size_reads_dice = any(size.needs_throw or size.pools for size in sizes)
    if len(sizes) != sizes_wanted or not names_one_pool or test_reads_whole_pool or size_reads_dice:
        raise InputError(f"write it as in {usage}. Only its first part can read dice.")
    (pool,) = which_dice.pools
    # The result speaks of no single die, so it has no ``pools``. Its pool is in ``argument``.
    return replace(_operation(function, *parts), argument=pool, pools=frozenset(), needs_throw=True)


def _misused_choice(choice: Choice) -> InputError:
    """Return the error for a choice that is used as a number, or is compared with anything but one of its options."""
    options = ", ".join(choice.options)
    return InputError(
        f"{choice.key} is a choice. Test it as in {choice.key} == '{choice.default}', with one of: {options}."
    )


def _refuse_dice_as_divisor(divisor: Formula) -> None:
    if divisor.needs_throw or divisor.pools:
        raise InputError("the dice could make this divide by zero. Divide by a number or a control.")


def _too_large() -> InputError:
    """Return the error for a formula that has too many parts, or is nested too deeply."""
    limits = f"{MOST_PARTS} parts, nested {MOST_DEPTH} deep"
    return InputError(f"with its values written out, a formula can have {limits}. Make it simpler.")


def _syntax_error(error: UnexpectedInput, text: str) -> InputError:
    """Return the error for a formula that cannot be parsed, with where it goes wrong and how to write it."""
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":  # The text ran out.
        return InputError(f"{quoted(text)} is unfinished. Close each bracket, and give each if a then and an else.")
    rest = text[error.pos_in_stream or 0 :]
    advice = "Write it as in count(dice >= 5) + bonus >= target, and join tests with and, or and not"
    return InputError(f"this cannot be read from {quoted(rest)} on. {advice}.")


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", start="formula")
