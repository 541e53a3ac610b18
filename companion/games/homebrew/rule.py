"""How a homebrew turns a setup into a check: dice, and formulas that read them."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace as replace_dice

from msgspec import Struct
from msgspec.structs import replace

from companion.dice.die import Die
from companion.dice.named_pool import NamedPool, explodes_into_new_dice
from companion.dice.named_pools import NamedPools
from companion.dice.notation.advice import RuleInWordsError
from companion.dice.notation.grammar import parse
from companion.dice.pool import Pool, Term
from companion.dice.readings import NATURAL, DerivedNumber, Readings
from companion.engine.check import TOTAL, Reroll, SecondThrow, Side, Solo, Tag, Tally
from companion.engine.controls import Control, Setup
from companion.engine.outcomes import Outcome, Verdict
from companion.errors import InputError
from companion.games.dice import side_from_notation
from companion.games.homebrew.evaluating import Evaluator
from companion.games.homebrew.file_formulas import FileFormula, error_under_key
from companion.games.homebrew.outcomes import shifted
from companion.games.homebrew.second_throw import SecondThrowPlan
from companion.words import modifier_suffix

MOST_DICE = 200
_NO_DICE = re.compile(r"0\s*(?P<after_count>d[^-+*/]*)", re.IGNORECASE)  # As in "0d6kh1".
_NEGATIVE_COUNT = re.compile(r"\(-[0-9]+\)\s*d", re.IGNORECASE)  # As in "(-1)d6".
_RANGE_OF_FACES = re.compile(r"(?P<low>-?[0-9]{1,7})(?: ?\.\. ?(?P<high>-?[0-9]{1,7}))?")
_BASE_JUDGING_STEPS = 20  # The work of judging one throw, apart from its formulas.


class Blank(Struct, frozen=True):
    """A place in a template for a formula's number, which may be ``signed``; or else for a pool's dice."""

    file_formula: FileFormula | None = None
    signed: bool = False
    pool_key: str = ""


Template = tuple[str | Blank, ...]


class PoolPlan(Struct, frozen=True):
    """How a pool is made for a setup.

    The first of its ``dice_alternatives`` whose test holds, or that has no test, is thrown. Marked dice have a
    ``count_formula`` instead.
    """

    key: str
    label: str
    tone: str
    dice_alternatives: tuple[tuple[FileFormula | None, Template], ...] = ()
    count_formula: FileFormula | None = None
    marks: tuple[str, ...] = ()
    reroll_first: Template = ()  # The faces, as in "1" or "1..2", that are re-rolled once if they come first.


class TagOrTally(Struct, frozen=True):
    """A tag, which a throw has if ``file_formula`` is not 0; or a tally, which shows that number beside the outcome."""

    id: str
    label: str
    file_formula: FileFormula
    opposite: str = ""  # What a tally below 0 is called, such as "Threat" for Advantage.


class NamedDice(Struct, frozen=True, kw_only=True):
    """Pools that formulas read by name. ``total`` is the formula that is charted and logged."""

    pools: tuple[PoolPlan, ...]
    legend: str  # What the letters on marked dice stand for, as in "s success, f failure".
    total: FileFormula
    total_name: str
    caption: Template

    def side(self, setup: Setup, remark: str) -> tuple[Side, Evaluator]:
        """Return what is thrown for a setup, and an evaluator for the formulas that read it.

        ``remark`` has the settings that the roll is judged by, in words. It is shown beside the dice.
        """
        # The pools depend only on the controls. The other formulas read the pools, so they need a second evaluator.
        pools = self._pools(Evaluator(setup))
        evaluator = Evaluator(setup, pools)
        return self.side_read_by(evaluator, remark), evaluator

    def side_read_by(self, evaluator: Evaluator, remark: str) -> Side:
        """Make one side of a roll from an ``evaluator``'s pools, with their total and their caption.

        A first throw and a second each have their own evaluator. ``remark`` is shown beside the dice.
        """
        pools = tuple(evaluator.pools)
        how_to_total = _derived(self.total, evaluator)
        caption = self._own_caption(evaluator) or _default_caption(pools)
        dice = NamedPools(pools, evaluator.readings, how_to_total, self.total_name, caption)
        reasons = tuple(text for text in (remark, self.legend) if text)
        return Side(dice, reasons=reasons)

    def _own_caption(self, evaluator: Evaluator) -> str:
        """Return the caption that the file gives its dice, with the blanks filled in; or "" if it gives none."""
        if not self.caption:
            return ""
        notation_by_pool = {pool.key: pool.term.formula for pool in evaluator.pools}
        return _filled(self.caption, evaluator, notation_by_pool)

    def _pools(self, evaluator: Evaluator) -> tuple[NamedPool, ...]:
        """Return the pools that are thrown for the evaluator's setup. One that comes to no dice is left out."""
        pools = []
        dice_count = 0
        for plan in self.pools:
            term = _pool_dice(plan, evaluator)
            if term:
                pools.append(NamedPool(plan.key, plan.label, plan.tone, term))
                for dice in term.pools():
                    dice_count += dice.count
        if dice_count > MOST_DICE:
            raise InputError(f"pools: that would be {dice_count:,} dice, and a roll can have {MOST_DICE}.")
        return tuple(pools)


class SummedDice(Struct, frozen=True, kw_only=True):
    """One expression that is added up, with named ``modifiers``. Each of the ``reasons`` is shown if its test holds."""

    pool: PoolPlan
    modifiers: tuple[tuple[str, FileFormula], ...]
    reasons: tuple[tuple[FileFormula, Template], ...]

    def side(self, setup: Setup, remark: str) -> tuple[Side, Evaluator]:
        """Return what is thrown for a setup, and an evaluator for the formulas that read it.

        ``remark`` is not used. It is taken so that this can be called in the same way as ``NamedDice.side``.
        """
        evaluator = Evaluator(setup)
        side = self._dice_alone(evaluator)
        modifiers = tuple((label, _number(amount, evaluator)) for label, amount in self.modifiers)
        reasons = []
        for test, text in self.reasons:
            if _number(test, evaluator):  # A test that holds comes to a number other than 0.
                reasons.append(_filled(text, evaluator, pools={}))
        return replace(side, modifiers=modifiers, reasons=(*reasons, *side.reasons)), evaluator

    def _dice_alone(self, evaluator: Evaluator) -> Side:
        """Return what is thrown, with no modifiers yet. If it cannot be rolled, the error names the values to blame."""
        template = _dice_template(self.pool, evaluator)
        notation = _filled(template, evaluator, pools={})
        try:
            return summed_side(notation)
        except InputError as error:
            # A template such as "{skill}d6" has a blank for each control. Its formula's ``key`` is the control's key.
            control_formulas = [part.file_formula for part in template if isinstance(part, Blank) and part.file_formula]
            values = [f"{formula.key} {_number(formula, evaluator)}" for formula in control_formulas]  # As "skill 0".
            raise InputError(f"With {', '.join(values)}, the dice are {notation}. {error}") from None


class HomebrewRule(Struct, frozen=True, kw_only=True):
    """The rule of every homebrew.

    An outcome's *place* is its index in ``outcomes``, which run from worst to best. ``tests`` has each outcome's place
    and its test, in the order in which they are tried. ``otherwise`` is the place of the outcome when no test holds.
    ``shift`` is how many places the outcome then moves up. ``controls_shown_with_result`` are those that the outcome
    depends on, such as a target number, because the dice alone do not show what they were judged by.
    """

    dice: NamedDice | SummedDice
    outcomes: tuple[Outcome, ...]
    tests: tuple[tuple[int, FileFormula], ...]
    otherwise: int
    shift: FileFormula | None
    controls_shown_with_result: tuple[Control, ...] = ()
    tags: tuple[TagOrTally, ...] = ()
    tallies: tuple[TagOrTally, ...] = ()
    second_throw: SecondThrowPlan | None = None

    def __call__(self, setup: Setup) -> Solo:
        """Return the check for a setup, with its second throw if the file has one."""
        remark = self._settings_in_words(setup)
        side, evaluator = self.dice.side(setup, remark)
        check = self._check(side, evaluator, remark)
        plan = self.second_throw
        if plan is None:
            return check
        second_throw = self._second_throw(plan, setup, evaluator, remark)
        return replace(check, reroll=Reroll(plan.label, second_throw=second_throw))

    def _second_throw(self, plan: SecondThrowPlan, setup: Setup, for_first: Evaluator, remark: str) -> SecondThrow:
        """Return when a second throw is allowed, which dice it takes, and the check that judges it.

        ``for_first`` is the first throw's evaluator. The second needs its own, as formulas can ask which throw it is.
        ``remark`` is the words for the controls that are shown with the result, such as a target number.
        """
        assert isinstance(self.dice, NamedDice)  # Only a version 2 file has second throws, and its dice are named.
        for_second = Evaluator(setup, for_first.pools, first_throw=for_first)
        allowed_when = _derived(plan.allowed_when, for_first)
        rethrow = plan.rethrow_rule(for_first)  # Which dice are thrown again.
        second_side = self.dice.side_read_by(for_second, remark)
        check = self._check(second_side, for_second, remark)
        # While making the check, the evaluator has noted what the second throw's formulas need from the first throw.
        carried = for_second.carried
        return SecondThrow(allowed_when=allowed_when, rethrow=rethrow, check=check, carried=carried)

    def _check(self, side: Side, evaluator: Evaluator, remark: str) -> Solo:
        """Return the check of one throw. ``_derived`` makes each of the file's formulas into a function of the dice."""
        tests = [(place, _derived(test, evaluator)) for place, test in self.tests]
        judged_formulas = [test for _, test in tests]
        shift = None
        if self.shift:
            shift = _derived(self.shift, evaluator)
            judged_formulas.append(shift)
        # NATURAL is needed even if no formula reads it, because the total is worked out from it.
        reads = frozenset([NATURAL]).union(*(formula.reads for formula in judged_formulas))
        judging_cost = _BASE_JUDGING_STEPS + sum(formula.cost for formula in judged_formulas)
        return Solo(
            actor_throw=side,
            outcomes=self.outcomes,
            judge=self._judge(tests, shift, remark),
            reads=reads - {TOTAL},  # The total is not a reading of the dice. A judge is always given it.
            judging_cost=judging_cost,
            tags=tuple(Tag(tag.id, tag.label, _derived(tag.file_formula, evaluator)) for tag in self.tags),
            tallies=tuple(
                Tally(tally.id, tally.label, formula=_derived(tally.file_formula, evaluator), opposite=tally.opposite)
                for tally in self.tallies
            ),
        )

    def _judge(
        self, tests: Sequence[tuple[int, DerivedNumber]], shift: DerivedNumber | None, remark: str
    ) -> Callable[[Readings], Verdict]:
        """Return the function that judges a throw. Each test comes with its outcome's place in ``self.outcomes``."""
        verdicts = [Verdict(outcome, remark) for outcome in self.outcomes]

        def judge(readings: Readings) -> Verdict:
            """Return the first outcome whose test passes, moved up or down by any shift."""
            place = self.otherwise
            for tested_place, test in tests:
                if test.evaluate(readings):
                    place = tested_place
                    break
            if shift and (places_up := shift.evaluate(readings)):
                return shifted(self.outcomes, place, places_up, remark)
            return verdicts[place]

        return judge

    def _settings_in_words(self, setup: Setup) -> str:
        """List the values of the controls that are shown with the result, leaving out any that are 0 or off."""
        words = []
        for control in self.controls_shown_with_result:
            if setup[control.key]:
                words.append(control.describe(setup[control.key]))
        return ", ".join(words)


def summed_side(notation: str) -> Side:
    """Parse the dice notation in a version 1 file, whose dice are always added up.

    The side's ``reasons`` do not explain the notation, as they usually would. They are empty, or hold one warning if
    the dice are followed by words that look like a rule.
    """
    try:
        return replace(side_from_notation(notation), reasons=())
    except RuleInWordsError as error:
        # The words after the dice look like a rule, as in "2d20 highest". A stored file must still roll, so they are
        # taken for a comment.
        warning = f"in the file’s dice, {error.problem}"
        return replace(side_from_notation(error.roll_with_words_as_comment), reasons=(warning,))


def _dice_template(plan: PoolPlan, evaluator: Evaluator) -> Template:
    """Choose the notation to throw from a pool's alternatives: the first whose test holds, or that has no test."""
    return next(template for test, template in plan.dice_alternatives if not test or _number(test, evaluator))


def _derived(file_formula: FileFormula, evaluator: Evaluator) -> DerivedNumber:
    """Return a formula as a function of the thrown dice. Any error names the formula's key in the file."""
    try:
        return evaluator.derived(file_formula.formula)
    except InputError as error:
        raise error_under_key(file_formula.key, error) from None


def _number(file_formula: FileFormula, evaluator: Evaluator) -> int:
    """Return the value of a formula that reads no dice. Any error names the formula's key in the file."""
    try:
        return evaluator.number(file_formula.formula)
    except InputError as error:
        raise error_under_key(file_formula.key, error) from None


def _pool_dice(plan: PoolPlan, evaluator: Evaluator) -> Term | None:
    """Return the dice of a pool for this setup, or None if it has none."""
    if plan.count_formula:  # Only marked dice have a formula for their count. Other dice are written as notation.
        count = _number(plan.count_formula, evaluator)
        if count < 0:
            raise _negative_count_error(plan)
        if count == 0:
            return None
        return Pool(count, Die(len(plan.marks), marks=plan.marks))
    return _dice_from_notation(plan, evaluator)


def _negative_count_error(plan: PoolPlan) -> InputError:
    advice = "Give the control a higher min, or write max(0, …) in the formula."
    return InputError(f"pools.{plan.key}: that is fewer than no dice. {advice}")


def _dice_from_notation(plan: PoolPlan, evaluator: Evaluator) -> Term | None:
    """Fill in a pool's notation, such as "{skill}d6", and parse it. Return None if it comes to no dice, as in "0d6"."""
    template = _dice_template(plan, evaluator)
    # A negative value is filled in with brackets. Without them, "4d6kh-1" would be read as 4d6kh minus 1.
    text = _filled(template, evaluator, pools={}, negative_format="({})")
    if _NEGATIVE_COUNT.search(text):
        raise _negative_count_error(plan)
    # An empty pool, such as "0d6dl3", is parsed only to check the rest of its notation. MOST_DICE stands in for the 0,
    # so that a rule such as dl3 still leaves some dice.
    empty = _NO_DICE.fullmatch(text)
    if empty:
        text = f"{MOST_DICE}{empty['after_count']}"
    try:
        term = parse(text).term
    except InputError as error:
        raise error_under_key(f"pools.{plan.key}: {text}", error) from None
    if empty:
        return None
    if plan.reroll_first:
        try:
            return _rerolling_first_faces(term, _filled(plan.reroll_first, evaluator, pools={}))
        except InputError as error:
            raise error_under_key(f"pools.{plan.key}.reroll_first", error) from None
    return term


def _rerolling_first_faces(term: Term, faces: str) -> Term:
    """Return some dice with a re-roll of these ``faces``, such as "1..2", on each die's first throw only."""
    found = _RANGE_OF_FACES.fullmatch(faces)
    if not found:
        raise InputError('write a face or a range of them, as in "1" or "1..2".')
    if not isinstance(term, Pool) or term.reroll_on or explodes_into_new_dice(term):
        raise InputError("it needs dice of one kind with no other re-roll. To make them explode, write !!.")
    written_low = int(found["low"])
    written_high = int(found["high"] or found["low"])  # A single face is both ends of its range.
    # Keep to the faces that the die has.
    lowest = max(written_low, term.die.lowest)
    highest = min(written_high, term.die.faces[-1])
    return replace_dice(term, reroll_first_on=range(lowest, highest + 1))


def _filled(template: Template, evaluator: Evaluator, pools: Mapping[str, str], negative_format: str = "{}") -> str:
    """Return a template's text with its blanks filled in, so that "{skill}d6" becomes "3d6".

    ``pools`` has each pool's notation by its key. ``negative_format`` writes a number below 0: "({})" gives "(-1)".
    """

    def text(part: str | Blank) -> str:
        """Return one piece of the template as text, filling it in if it is a blank."""
        if isinstance(part, str):
            return part
        if part.file_formula is None:  # The blank is for a pool, which is absent from ``pools`` if it is empty.
            return pools.get(part.pool_key, "no dice")
        number = _number(part.file_formula, evaluator)
        if part.signed:
            return modifier_suffix(number)
        if number < 0:
            return negative_format.format(number)
        return str(number)

    filled = "".join(map(text, template))
    return " ".join(filled.split())  # A blank can come to nothing, which would leave two spaces in a row.


def _default_caption(pools: tuple[NamedPool, ...]) -> str:
    """List the pools for a caption, each by its formula and label.

    Dice with faces of their own (``marks``) go by count and label instead, as in "2 Boost": their size says little.
    """
    words = []
    for pool in pools:
        if pool.plain_dice and pool.plain_dice.die.marks and pool.label:
            words.append(f"{pool.plain_dice.count} {pool.label}")
        else:
            words.append(f"{pool.term.formula} {pool.label}".strip())
    return ", ".join(words) or "no dice"
