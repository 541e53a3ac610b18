"""What the table chooses for a Power Roll, beyond the game's own controls."""

from dataclasses import replace
from functools import cache, lru_cache

from companion.engine.controls import Choice, Layer, Need, Setup
from companion.games.power_roll.controls import ALONE, RELEASED, UNOPPOSED
from companion.words import counted

MOST_MINIONS, MOST_ATTACKERS = 8, 3


def kind_of(values: Setup) -> str:
    """Before Draw Steel, every roll is made as an ability is."""
    return str(values["kind"]) if values["edition"] == "released" else "ability"


class _AnyName(Choice):
    """Takes any name, as the options depend on who rolls."""

    def accepts(self, value: object) -> bool:
        return isinstance(value, str)


_A_TEST = Need("to tests", lambda values: kind_of(values) == "test")

KIND = Choice(
    key="kind",
    label="Kind of roll",
    help="An ability has tiers, a test has a difficulty, and a saving throw is one d10.",
    default="ability",
    options={"ability": "Ability", "test": "Test", "save": "Save"},
    needs=(RELEASED,),
    defining=True,
)
TEST_BY = Choice(
    key="test_by",
    label="Test",
    help="In a group test, each character who is ringed rolls. In an opposed one, the higher total wins.",
    default="alone",
    options={"alone": "Alone", "group": "Group", "opposed": "Opposed"},
    inline=True,
    under_kind=True,
    layer=Layer.SCENE,
    needs=(_A_TEST,),
)
TEST_SKILL = _AnyName(
    key="test_skill",
    label="Skill (+2)",
    help="A skill that applies adds 2 to this test.",
    default="",
    options={"": "No skill", "skill": "Any skill"},
    switched=True,
    layer=Layer.ROLL,
    needs=(_A_TEST, ALONE),
)
DIFFICULTY = Choice(
    key="difficulty",
    label="Difficulty",
    help="A natural 19 or 20 is always a success with a reward.",
    default="medium",
    options={"easy": "Easy", "medium": "Medium", "hard": "Hard"},
    inline=True,
    priced=True,
    layer=Layer.SCENE,
    needs=(_A_TEST, UNOPPOSED),
)
SAVE_AGAINST = _AnyName(key="save_against", label="Against", help="What a success ends.", default="", options={})


@lru_cache(maxsize=64)
def skill_choice(skills: tuple[str, ...]) -> Choice:
    return replace(TEST_SKILL, options={**TEST_SKILL.options, **{skill: skill for skill in skills}})


@cache
def minions_hit(standing: int) -> Choice:
    return Choice(
        key="minions_hit",
        label="Minions hit",
        help="How many of the squad the move hits.",
        default=1,
        options={number: counted(number, "minion") for number in range(1, min(standing, MOST_MINIONS) + 1)},
        layer=Layer.ROLL,
        counting=True,
    )


@cache
def attackers(standing: int) -> Choice:
    return Choice(
        key="attackers",
        label="Attacked by",
        help="How many of the squad attack this target. A second and a third each add the free strike.",
        default=1,
        options={number: f"by {number}" for number in range(1, min(standing, MOST_ATTACKERS) + 1)},
        layer=Layer.ROLL,
        counting=True,
    )
