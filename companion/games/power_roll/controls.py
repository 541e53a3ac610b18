"""The Power Roll's controls."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.controls import (
    Choice,
    Kind,
    Layer,
    Members,
    Need,
    Number,
    Setup,
    SmallCount,
    Toggle,
    modifier_control,
)

SYSTEM = "power-roll"
TITLE = "Power Roll"
ABILITY = "ability"
TEST = "test"
SAVING_THROW = "save"
SKILL_BONUS = 2
EDGE_BONUS = 2


class Roller(Struct, frozen=True, kw_only=True):
    """The modifiers of whoever throws the dice."""

    name: str = ""
    characteristic: int
    bonus: int
    skill: bool
    edges: int
    banes: int


class TargetEdges(Struct, frozen=True):
    """One of an ability's several targets, with the edges and banes that the roller has against them alone."""

    name: str
    edges: int
    banes: int


class PowerRollSetup(Roller, frozen=True, kw_only=True):
    """The roller's own modifiers, which it inherits, and the values of the other controls below."""

    edition: Literal["playtest", "released", "2d6"]
    kind: Literal["ability", "test", "save"]
    test_by: Literal["alone", "group", "opposed"]
    difficulty: Literal["easy", "medium", "hard"]
    save_on: int
    opponent: Roller
    tier: Literal["rolled", "raised", "lowered"] | int
    resisted: bool  # The ability makes its targets roll a test, and its user rolls nothing.
    no_critical: bool
    targets: list[TargetEdges] | None
    group: list[Roller] | None  # The members of a group test, or the targets of a resisted ability.


def is_draw_steel(values: Setup) -> bool:
    """Return whether a setup is for the released edition of the Power Roll, which is the game Draw Steel."""
    return bool(values["edition"] == "released")


def kind_of(values: Setup) -> str:
    """Return the kind of roll, such as an ability or a test.

    Only Draw Steel has kinds. The playtest editions treat every roll as an ability.
    """
    if not is_draw_steel(values):
        return ABILITY
    return str(values["kind"])


def is_test_by(values: Setup, way: str) -> bool:
    """Return whether the roll is a test that is made in this ``way``: "alone", "group" or "opposed"."""
    return kind_of(values) == TEST and values["test_by"] == way


def is_resisted(values: Setup) -> bool:
    """Return whether the roll is an ability that makes its targets roll."""
    return kind_of(values) == ABILITY and bool(values["resisted"])


def members_roll(values: Setup) -> bool:
    """Return whether the members of ``group`` throw the dice in the roller's place, each with their own modifiers.

    They do in a group test, and for a resisted ability whose targets are listed there.
    """
    return is_test_by(values, "group") or (is_resisted(values) and values["group"] is not None)


IN_DRAW_STEEL = Need("to the released edition", is_draw_steel)
A_TEST = Need("to tests", lambda setup: kind_of(setup) == TEST)
OUTSIDE_GROUP_ROLL = Need("outside a group test, whose members have their own", lambda setup: not members_roll(setup))
_AN_ABILITY = Need("to abilities", lambda setup: kind_of(setup) == ABILITY)
_A_SAVE = Need("to saving throws", lambda setup: kind_of(setup) == SAVING_THROW)
_NOT_SAVING = Need("outside a saving throw", lambda setup: kind_of(setup) != SAVING_THROW)
_OPPOSED = Need("to opposed rolls", lambda setup: is_test_by(setup, "opposed"))
_UNOPPOSED = Need("to a roll that is not opposed", lambda setup: not is_test_by(setup, "opposed"))
_FOR_A_GROUP = Need("to a roll by several", lambda setup: is_test_by(setup, "group") or is_resisted(setup))
UNRESISTED = Need("to a roll that the targets do not make", lambda setup: not setup["resisted"])
TWO_D10 = Need("to the 2d10 editions", lambda setup: setup["edition"] != "2d6")

CHARACTERISTIC = Number(
    key="characteristic",
    label="Characteristic",
    help="The characteristic that the roll uses. It is added to the total.",
    low=-5,
    high=5,
    signed=True,
    defines_move=True,
)
BONUS = modifier_control("bonus", "Bonus", "All bonuses and penalties, stacked. It is added to the total.")
_SKILL = Toggle(
    key="skill",
    label="Skill (+2)",
    help="A skill adds 2.",
    needs=(TWO_D10,),
    defines_move=True,
)
_EDGES = SmallCount(
    key="edges",
    label="Edges",
    help="An edge adds 2, and a double edge raises the tier instead. In the 2d6 draft, each edge adds 1.",
    high=9,
    step_labels=("Edge", "Second edge"),
    tone="good",
    hotkey="E",
    layer=Layer.ROLL,
)
_BANES = SmallCount(
    key="banes",
    label="Banes",
    help="A bane takes off 2, and a double bane lowers the tier instead. In the 2d6 draft, each takes off 1.",
    high=9,
    step_labels=("Bane", "Second bane"),
    tone="bad",
    hotkey="B",
    layer=Layer.ROLL,
)
ROLLERS_MODIFIERS = (CHARACTERISTIC, BONUS, _SKILL, _EDGES, _BANES)
TARGETS = Members(
    key="targets",
    label="Targets",
    help="One roll for them all. A target's own edges and banes join those of the roll.",
    member_word="Target",
    fields=(_EDGES, _BANES),
    needs=(IN_DRAW_STEEL, _AN_ABILITY, UNRESISTED),
)
GROUP = Members(
    key="group",
    label="Group",
    help="Each member makes the test. The group succeeds if at least half of them do.",
    member_word="Hero",
    fields=tuple(replace(control, needs=()) for control in ROLLERS_MODIFIERS),
    each_rolls_own_move=True,
    needs=(IN_DRAW_STEEL, _FOR_A_GROUP),
)
EDITION = Choice(
    key="edition",
    label="Rules",
    help="The 2d10 playtest has tiers at 12 and 17, and the 2d6 draft at 8 and 11. Draw Steel, as released, adds "
    "tests and makes a natural 19 or 20 tier 3. Our ruling: even with a double bane.",
    default="playtest",
    options={"playtest": "2d10 playtest", "released": "Draw Steel", "2d6": "2d6 draft"},
    layer=Layer.HOUSE,
)
KIND = Kind(
    key="kind",
    label="Kind of roll",
    help="An ability has tiers, a test has a difficulty, and a saving throw is one d10.",
    default=ABILITY,
    options={ABILITY: "Ability", TEST: "Test", SAVING_THROW: "Save"},
    words={ABILITY: "an ability", TEST: "a test", SAVING_THROW: "a saving throw"},
    option_needed_by_control={"difficulty": TEST},
    needs=(IN_DRAW_STEEL,),
    defines_move=True,
)
TEST_BY = Kind(
    key="test_by",
    label="Test",
    help="In a group test, each member rolls. In an opposed one, the higher total wins.",
    default="alone",
    options={"alone": "Alone", "group": "Group", "opposed": "Opposed"},
    words={"alone": "made alone", "group": "made as a group", "opposed": "opposed"},
    inline=True,
    under_kind=True,
    always_saved=True,
    layer=Layer.SCENE,
    needs=(A_TEST,),
)
DIFFICULTY = Choice(
    key="difficulty",
    label="Difficulty",
    help="A natural 19 or 20 is always a success with a reward.",
    default="medium",
    options={"easy": "Easy", "medium": "Medium", "hard": "Hard"},
    inline=True,
    shows_odds_inline=True,
    hotkey="H",
    always_saved=True,
    layer=Layer.SCENE,
    needs=(A_TEST, _UNOPPOSED),
)
SAVE_ON = Number(
    key="save_on",
    label="Saves on",
    help="The lowest face that saves. Some features lower it.",
    default=6,
    low=1,
    high=10,
    needs=(_A_SAVE,),
)
TIER = Choice(
    key="tier",
    label="Tier",
    help="For a feature that changes the tier. It is applied last. Only a fixed tier overrides a natural 19 or 20.",
    default="rolled",
    options={"rolled": "As rolled", "raised": "One higher", "lowered": "One lower"}
    | {tier: f"Always {tier}" for tier in (1, 2, 3)},
    layer=Layer.ROLL,
    set_by_gm=True,
    seldom_used=True,
    needs=(IN_DRAW_STEEL, _NOT_SAVING, _UNOPPOSED, OUTSIDE_GROUP_ROLL),
)
RESISTED = Toggle(
    key="resisted",
    label="Targets test",
    help="The ability makes each target roll a test, whose tier says what happens to them.",
    defines_move=True,
    seldom_used=True,
    needs=(IN_DRAW_STEEL, _AN_ABILITY),
)
NO_CRITICAL = Toggle(
    key="no_critical",
    label="Not a main action",
    help="Only a main action can be a critical hit. A natural 19 or 20 is still tier 3.",
    defines_move=True,
    seldom_used=True,
    needs=(IN_DRAW_STEEL, _AN_ABILITY, UNRESISTED),
)
CONTROLS = (
    EDITION,
    KIND,
    TEST_BY,
    DIFFICULTY,
    *(replace(control, needs=(*control.needs, _NOT_SAVING, OUTSIDE_GROUP_ROLL)) for control in ROLLERS_MODIFIERS),
    SAVE_ON,
    *(control.for_opponent(_OPPOSED) for control in ROLLERS_MODIFIERS),
    TIER,
    RESISTED,
    NO_CRITICAL,
    TARGETS,
    GROUP,
)
