"""Any dice, written in notation."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.character_rules import CharacterRules, Description
from companion.engine.check import TOTAL, Check, Series, Side, Solo, against_target
from companion.engine.controls import Kind, Layer, Notation, Number, Setup, Stats, modifier_control
from companion.engine.game import Game
from companion.engine.moves import Move
from companion.engine.outcomes import Outcome, Verdict
from companion.engine.typed_rules import typed_rule
from companion.games.number_to_beat import A_NUMBER, AGAINST_A_NUMBER, NO_NUMBER, NumberToBeatFlags, target_flag
from companion.words import modifier_suffix

if TYPE_CHECKING:
    from companion.dice.notation.grammar import Expression


class DiceSetup(Struct, frozen=True):
    expression: str
    modifier: int
    against: str
    target: int


def rule(setup: DiceSetup) -> Check:
    """Return the check for an expression, or a series if it has several rolls.

    The modifier and the target apply only to the first roll and its repeats. In "2x d20; 2d6", they apply to both
    d20s, which are the attacks, and not to the 2d6, which is the damage.
    """
    # Imported here so that a table that types no notation never waits for the parser to load.
    from companion.dice.notation.grammar import parse_rolls

    rolls = parse_rolls(setup.expression)
    first = rolls[0]
    target = None
    if setup.against == A_NUMBER:
        target = setup.target
    first_check = _check_for(_side(first, modifiers=(("modifier", setup.modifier),)), target)
    checks = _checks_for(rolls, first_check)
    if len(checks) == 1:
        return checks[0]
    goal_words = "the odds are for the first roll"
    all_repeat_the_first = all(roll is first for roll in rolls)
    if all_repeat_the_first:
        goal_words = "the odds are for each roll"
    members = tuple((f"Roll {place}", check) for place, check in enumerate(checks, 1))
    return Series(members=members, own_formula=_series_formula(checks), goal_words=goal_words)


def _checks_for(rolls: Sequence[Expression], first_check: Solo) -> list[Solo]:
    """Return a check for each of the rolls, given that of the first. The repeats of a roll share one check object.

    Rolls are told apart by identity. For "2x d20" the parser gives the same object twice, so both get ``first_check``.
    For "d20; d20" it gives two equal objects, and the second gets a check of its own, with no modifier or target.
    """
    check_by_roll = {id(rolls[0]): first_check}
    for roll in rolls:
        if id(roll) not in check_by_roll:
            check_by_roll[id(roll)] = _check_for(_side(roll), target=None)
    return [check_by_roll[id(roll)] for roll in rolls]


def _series_formula(checks: list[Solo]) -> str:
    """Return the formulas of several rolls, with repeats counted, as in "2x 1d20; 2d6"."""
    formulas = []
    for check, repeats in groupby(checks):
        times = len(list(repeats))
        if times > 1:
            formulas.append(f"{times}x {check.formula}")
        else:
            formulas.append(check.formula)
    return "; ".join(formulas)


def side_from_notation(expression: str, modifiers: tuple[tuple[str, int], ...] = ()) -> Side:
    """Parse an expression, which must be a single roll, and return its dice with these (name, amount) modifiers."""
    from companion.dice.notation.grammar import parse  # Imported late, so that the app starts without it.

    return _side(parse(expression), modifiers)


def _side(roll: Expression, modifiers: tuple[tuple[str, int], ...] = ()) -> Side:
    """Return a parsed roll's dice with these (name, amount) modifiers, and what the notation means in words."""
    from companion.dice.notation.words import in_words  # Imported late, so that the app starts without it.

    explanation = "; ".join([in_words(roll.term), *roll.notes])
    return Side(roll.term, modifiers, reasons=(explanation,), comment=roll.comment)


def _check_for(side: Side, target: int | None) -> Solo:
    """Return a check that succeeds on ``target`` or more. With no target, each total is its own outcome."""
    if target is not None:
        return replace(against_target(side, target), total_matters=True)
    return Solo(actor_throw=side, outcomes=(), judge=lambda readings: _as_outcome(readings[TOTAL]), total_matters=True)


def _as_outcome(total: int) -> Verdict:
    """Return a verdict that is just the total, such as "7", and is neither good nor bad."""
    return Verdict(Outcome(id=str(total), label=str(total), tone="mixed"))


class _DiceCharacters(CharacterRules):
    def describe(self, stats: Stats, move: Move | None, base: Setup, values: Setup) -> Description:
        """Describe a roll's difficulty as "target 12", if it is against a number."""
        if values["against"] == A_NUMBER:
            return Description(words_after_name=f"target {values['target']}")
        return Description()

    def numbers_in_short(self, values: Setup) -> str:
        """Return the text beside a move's name: its dice and any modifier, such as "2d6 + 1"."""
        return str(values["expression"]) + modifier_suffix(values["modifier"])


_DICE_AND_MODIFIER = (
    Notation(
        key="expression",
        label="Dice",
        help="Such as 2d6+1, 4d6kh3, 3d6!, 2d6ro<=2 or 5d10cs>=7. Dice are re-rolled, then explode, then are kept.",
        default="2d6",
        defines_move=True,
    ),
    modifier_control("modifier", "Modifier", "Added to the total."),
)
_AGAINST = Kind(
    key="against",
    label="Against",
    help="A number to reach turns the totals into success and failure.",
    default=NO_NUMBER,
    options={NO_NUMBER: "Nothing", A_NUMBER: "A number"},
    words={NO_NUMBER: "against nothing", A_NUMBER: "against a number"},
    option_needed_by_control={"target": A_NUMBER},
    inline=True,
    layer=Layer.SCENE,
    describes_opponent=True,
)
_TARGET = Number(
    key="target",
    label="Target",
    help="A total of this or more is a success.",
    default=7,
    low=-999_999,
    high=999_999,
    layer=Layer.SCENE,
    describes_opponent=True,
    needs=(AGAINST_A_NUMBER,),
)
CONTROLS = (*_DICE_AND_MODIFIER, _AGAINST, _TARGET)
REMINDER = (
    "4d6kh3   keep the highest 3\n3d6!   a 6 adds a die\n2d6ro1   re-roll a 1 once\n5d10cs>=7   count successes\n"
    "d20+5 adv; 2d6+3   two rolls as one\n6x 4d6kh3   six times"
)

GAME = Game(
    id="dice",
    title="Dice",
    controls=CONTROLS,
    rule=typed_rule(rule, DiceSetup, CONTROLS),
    own_flag_set=NumberToBeatFlags("Dice", (*_DICE_AND_MODIFIER, target_flag(_TARGET))),
    character_rules=_DiceCharacters(),
    reminder=REMINDER,
)
