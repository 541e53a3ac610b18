"""Any dice, written in notation."""

from dataclasses import replace

from companion.systems.check import Check, Outcome, Side, Solo, Verdict, against_target, plus
from companion.systems.controls import Layer, Notation, Number, Setup, modifier
from companion.systems.game import Game, Modes
from companion.systems.table_rules import NumberToBeat


def rule(setup: Setup) -> Check:
    side = side_of(setup["expression"], (("modifier", setup["modifier"]),))
    if setup["target"] is not None:
        return replace(against_target(side, setup["target"]), numeric=True)
    return Solo(
        actor=side, outcomes=(), judge=lambda _, total: Verdict(Outcome(str(total), str(total), "mixed")), numeric=True
    )


def side_of(expression: str, modifiers: tuple[tuple[str, int], ...] = ()) -> Side:
    # Imported here so that a table that types no notation never waits for the parser to load.
    from companion.dice.notation.grammar import parse
    from companion.dice.notation.words import in_words

    parsed = parse(expression)
    return Side(parsed.term, modifiers, (in_words(parsed.term),), parsed.comment)


class _Table(NumberToBeat):
    def title(self, values: Setup) -> tuple[str, str]:
        return "", "" if values["target"] is None else f"target {values['target']}"

    def move_line(self, values: Setup) -> str:
        return str(values["expression"]) + plus(values["modifier"])


TARGET = Number(
    key="target",
    label="Target",
    help="A total of this or more is a success.",
    default=None,
    low=-999_999,
    high=999_999,
    layer=Layer.SCENE,
    opposing=True,
)
CONTROLS = (
    Notation(
        key="expression",
        label="Dice",
        help="Such as 2d6+1, 4d6kh3, 3d6!, 2d6ro<=2 or 5d10cs>=7. Dice are re-rolled, then explode, then are kept.",
        default="2d6",
        defining=True,
    ),
    modifier("modifier", "Modifier", "Added to the total."),
    TARGET,
)
_AGAINST = "A number to reach turns the totals into success and failure."
MODES = Modes("Against", _AGAINST, "Nothing", {"A number": {"target": 7}})
REMINDER = "4d6kh3   keep the highest 3\n3d6!   a 6 adds a die\n2d6ro1   re-roll a 1 once\n5d10cs>=7   count successes"

GAME = Game("dice", "Dice", CONTROLS, rule, MODES, reminder=REMINDER, table=_Table(TARGET, 7, "Nothing", _AGAINST))
