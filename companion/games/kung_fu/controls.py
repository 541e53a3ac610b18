"""The controls of Badass Kung Fu Demigods."""

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.controls import Choice, Kind, Layer, Members, Need, Number, Toggle, modifier_control
from companion.games.number_to_beat import A_NUMBER, AGAINST_A_NUMBER, NO_NUMBER

A_DIE = NO_NUMBER  # With no number to beat, a roll is a contest with one opponent's die.
A_TEAM = "team"


class Fighter(Struct, frozen=True, kw_only=True):
    """The values of the ``FIGHTER_CONTROLS`` for one side: the roller, an opponent, or a member of a team."""

    name: str = ""
    die: int
    power_level: int
    modifier: int
    champion: bool
    boosted: bool
    busted: bool
    bonus_dice: int


class KungFuSetup(Fighter, frozen=True, kw_only=True):
    """The roller's own values, which it inherits, and what they roll against."""

    against: str  # A_DIE for the ``opponent``, A_TEAM for the ``team``, or A_NUMBER for the ``target``.
    opponent: Fighter
    team: list[Fighter] | None
    target: int
    exploding: bool


CONTESTED = Need("to a contest, not to a roll against a target", lambda setup: setup["against"] != A_NUMBER)
NOT_AGAINST_A_TEAM = Need("to a single opponent, not to a team", lambda setup: setup["against"] != A_TEAM)
FIGHTER_CONTROLS = (
    Choice(
        key="die",
        label="Trait die",
        help="The Trait's die. Two are rolled and added.",
        default=8,
        options={sides: f"d{sides}" for sides in (4, 6, 8, 10, 12)},
        inline=True,
        defines_move=True,
    ),
    Number(
        key="power_level",
        label="Power Level",
        help="The higher Power Level is Boosted, by any gap; the lower is not Busted. Our ruling: for either side.",
        default=1,
        low=1,
        high=10,
        layer=Layer.SHEET,
        needs=(CONTESTED,),
    ),
    modifier_control("modifier", "Modifier", "A bonus for house rules, added to the total. The game itself has none."),
    Toggle(
        key="champion",
        label="Champion",
        help="A Champion rolls and keeps one more die, whatever else applies.",
        foes_only=True,
        layer=Layer.SHEET,
    ),
    Toggle(
        key="boosted",
        label="Boosted",
        help="Roll and keep three dice. Boosts do not stack. Boosted and Busted cancel.",
        tone="good",
        hotkey="B",
        layer=Layer.ROLL,
    ),
    Toggle(
        key="busted",
        label="Busted",
        help="Roll and keep one die. Busts do not stack. Boosted and Busted cancel.",
        tone="bad",
        hotkey="U",
        layer=Layer.ROLL,
    ),
    Number(
        key="bonus_dice",
        label="Bonus dice",
        help="Rolled on top; the highest dice are kept. Our ruling: a Busted roll still gets them.",
        low=0,
        high=20,
        layer=Layer.ROLL,
    ),
)
TEAM = Members(
    key="team",
    label="Team",
    help="One roll is opposed by each of them. Our ruling: if it outranks only some, it is thrown twice.",
    member_word="Opponent",
    fields=tuple(replace(control, needs=()) for control in FIGHTER_CONTROLS),
    each_rolls_own_move=True,
    needs=(Need("to a roll against a team", lambda setup: setup["against"] == A_TEAM),),
)
TARGET = Number(
    key="target",
    label="Target",
    help="Meeting it is a success. There is no opponent, and Power Level does nothing.",
    default=10,
    needs=(AGAINST_A_NUMBER,),
    low=-999,
    high=999,
    layer=Layer.SCENE,
    describes_opponent=True,
)
AGAINST = Kind(
    key="against",
    label="Against",
    help="Every roll is opposed, by a character or by a die that the GM picks. A number to reach is for house rules.",
    default=A_DIE,
    options={A_DIE: "A die", A_NUMBER: "A number", A_TEAM: "A team"},
    words={A_DIE: "against a die", A_NUMBER: "against a number", A_TEAM: "against a team"},
    option_needed_by_control={"target": A_NUMBER},
    layer=Layer.SCENE,
    describes_opponent=True,
)
EXPLODING = Toggle(
    key="exploding",
    label="Exploding dice",
    help="From the author's other drafts; for both sides. "
    "Our ruling: a die on its highest face is rolled again and added to itself, before dice are kept.",
    layer=Layer.HOUSE,
)
CONTROLS = (
    *FIGHTER_CONTROLS,
    *(control.for_opponent(CONTESTED, NOT_AGAINST_A_TEAM) for control in FIGHTER_CONTROLS),
    AGAINST,
    TEAM,
    TARGET,
    EXPLODING,
)
