"""The Power Roll, from MCDM Productions' design post "d10s!", and as released in Draw Steel."""

from bisect import bisect_right
from dataclasses import replace

from companion.dice.die import Die
from companion.dice.pool import Pool
from companion.errors import InputError
from companion.systems.check import (
    CONSEQUENCE,
    FAILED,
    REWARD,
    SUCCEEDED,
    SUCCESS,
    Check,
    Contest,
    Crowd,
    Outcome,
    Reroll,
    Side,
    Solo,
    Verdict,
    against_target,
)
from companion.systems.controls import (
    Choice,
    Counter,
    Group,
    Members,
    Need,
    Number,
    Setup,
    Toggle,
    modifier,
    opponent_of,
)
from companion.systems.game import Game, Modes
from companion.words import counted

TIERS = (Outcome("tier_1", "Tier 1", "bad"), Outcome("tier_2", "Tier 2", "mixed"), Outcome("tier_3", "Tier 3", "good"))
SETBACK = Outcome("failure_consequence", "Failure, consequence", "dire", (CONSEQUENCE,))
COSTLY = Outcome("success_consequence", "Success, consequence", "mixed", (SUCCESS, CONSEQUENCE))
REWARDED = Outcome("success_reward", "Success, reward", "great", (SUCCESS, REWARD))
TEST_OUTCOMES = (SETBACK, FAILED, COSTLY, SUCCEEDED, REWARDED)
TESTS = {
    "easy": (COSTLY, SUCCEEDED, REWARDED),
    "medium": (FAILED, COSTLY, SUCCEEDED),
    "hard": (SETBACK, FAILED, SUCCEEDED),
}
TOP_NATURAL = 19


def rule(setup: Setup) -> Check:
    if setup["edition"] == "2d6":
        return Solo(
            actor=_side(setup, _net_edges(setup), sides=6),
            outcomes=TIERS,
            judge=lambda _, total: Verdict(TIERS[bisect_right((8, 11), total)]),
        )
    if setup["edition"] == "playtest":
        return _tiers(setup)
    if setup["saving_throw"]:
        return against_target(Side(Pool(1, Die(10)), reasons=("a saving throw takes no modifiers",)), setup["save_on"])
    if setup["opposed"]:
        actor, opponent = (_side(each, 2 * _net_edges(each)) for each in (setup, opponent_of(setup)))
        return Contest(actor=actor, opponent=opponent)
    if setup["group"] is not None:
        return _group_test(setup)
    if setup["targets"] is not None:
        return _several_targets(setup)
    return _ability(setup) if setup["difficulty"] == "none" else _test(setup, setup["difficulty"])


def _tiers(setup: Setup) -> Solo:
    net = _net_edges(setup)
    shift = net // 2 if abs(net) == 2 else 0

    def judge(natural: int, total: int) -> Verdict:
        tier = bisect_right((12, 17), total)
        shifted = min(max(tier + shift, 0), 2)
        if not shift:
            return Verdict(TIERS[tier])
        change = "stays" if shifted == tier else "becomes"
        return Verdict(TIERS[shifted], f"{_edge_name(net)}: {TIERS[tier].label} {change} {TIERS[shifted].label}")

    side = _side(setup, 0 if shift else 2 * net)
    if shift:
        side = replace(side, reasons=(*side.reasons, f"{_edge_name(net)}: one tier {'up' if shift > 0 else 'down'}"))
    return Solo(actor=side, outcomes=TIERS, judge=judge)


def _ability(setup: Setup) -> Solo:
    plain = _tiers(setup)

    def judge(natural: int, total: int) -> Verdict:
        if natural >= TOP_NATURAL:
            return Verdict(TIERS[2], f"natural {natural}: a critical hit, on a main action", critical=True)
        return plain.judge(natural, total)

    return replace(plain, judge=judge)


def _test(setup: Setup, difficulty: str) -> Solo:
    plain = _tiers(setup)

    def judge(natural: int, total: int) -> Verdict:
        if natural >= TOP_NATURAL:
            return Verdict(REWARDED, f"natural {natural}")
        tier = plain.judge(natural, total)
        remark = f"{tier.remark or tier.outcome.label} on {'an' if difficulty == 'easy' else 'a'} {difficulty} test"
        return Verdict(TESTS[difficulty][TIERS.index(tier.outcome)], remark)

    return replace(plain, outcomes=TEST_OUTCOMES, judge=judge, reroll=Reroll("Hero token", "a hero token"))


def _several_targets(setup: Setup) -> Crowd:
    targets = tuple(
        (name, _ability({**setup, "edges": setup["edges"] + own["edges"], "banes": setup["banes"] + own["banes"]}))
        for name, own in TARGETS.named(setup)
    )
    shared = _side({**setup, "edges": 0, "banes": 0}, 0)
    return Crowd(members=targets, actor=shared, formula=f"{shared.formula} on {counted(len(targets), 'target')}")


def _group_test(setup: Setup) -> Crowd:
    if setup["difficulty"] not in TESTS:
        raise InputError("A group test needs a difficulty: easy, medium or hard.")
    heroes = tuple((name, _test(own, setup["difficulty"])) for name, own in GROUP.named(setup))
    size = len(heroes)

    def judge(successes: int, rewards: int, consequences: int) -> Outcome:
        if 2 * successes >= size:
            return REWARDED if 2 * rewards >= size else SUCCEEDED
        return SETBACK if 2 * consequences > size else FAILED

    return Crowd(
        members=heroes,
        formula=f"{counted(size, 'test')}, {setup['difficulty']}",
        goal=f"{(size + 1) // 2} of {size} must succeed",
        outcomes=(SETBACK, FAILED, SUCCEEDED, REWARDED),
        counted=(SUCCESS, REWARD, CONSEQUENCE),
        judge=judge,
    )


def _side(setup: Setup, from_edges: int, sides: int = 10) -> Side:
    modifiers = (
        ("characteristic", setup["characteristic"]),
        ("bonus", setup["bonus"]),
        ("skill", 2 * setup["skill"]),
        (_edge_name(_net_edges(setup)), from_edges),
    )
    return Side(Pool(2, Die(sides)), modifiers, _cancelling(setup))


def _net_edges(setup: Setup) -> int:
    """Each is capped at two before they cancel, so three edges and a bane make one edge."""
    return int(min(setup["edges"], 2) - min(setup["banes"], 2))


def _edge_name(net: int) -> str:
    return {-2: "double bane", -1: "one bane", 0: "no edge", 1: "one edge", 2: "double edge"}[net]


def _cancelling(setup: Setup) -> tuple[str, ...]:
    if not (setup["edges"] and setup["banes"]):
        return ()
    edges = "an edge" if setup["edges"] == 1 else "double edge"
    banes = "a bane" if setup["banes"] == 1 else "double bane"
    net = _net_edges(setup)
    return (f"{edges} and {banes}: {_edge_name(net)}" if net else f"{edges} and {banes} cancel",)


RELEASED = Need("to the released edition", lambda setup: setup["edition"] == "released")
NOT_SAVING = Need("outside a saving throw", lambda setup: not setup["saving_throw"])
UNOPPOSED = Need("to a roll that is not opposed", lambda setup: not setup["opposed"])
ALONE = Need("outside a group test, whose members have their own", lambda setup: setup["group"] is None)
ONE_TARGET = Need("to a roll without targets", lambda setup: setup["targets"] is None)
OPPOSED = Need("to opposed rolls", lambda setup: setup["opposed"])
TWO_D10 = Need("to the 2d10 editions", lambda setup: setup["edition"] != "2d6")

HERO = (
    Number(
        key="characteristic",
        label="Characteristic",
        help="The characteristic that the roll uses. It is added to the total.",
        low=-5,
        high=5,
        signed=True,
    ),
    modifier("bonus", "Bonus", "All bonuses and penalties, stacked. It is added to the total."),
    Toggle(
        key="skill",
        label="Skill (+2)",
        help="A skill adds 2, once. Our ruling for the playtest: its post gives no value, so this is the released one.",
        needs=(TWO_D10,),
    ),
    Counter(
        key="edges",
        label="Edges",
        help="One edge adds 2; two raise the tier instead (opposed: +4; 2d6: 1 each). Two count at most.",
        high=9,
        steps=("Edge", "Second edge"),
        tone="good",
        hotkey="E",
        group=Group.FLEETING,
    ),
    Counter(
        key="banes",
        label="Banes",
        help="One bane takes 2; two lower the tier instead (opposed: -4; 2d6: 1 each). Two count at most.",
        high=9,
        steps=("Bane", "Second bane"),
        tone="bad",
        hotkey="B",
        group=Group.FLEETING,
    ),
)
TARGETS = Members(
    key="targets",
    label="Targets",
    help="One roll for them all. A target's own edges and banes join those of the roll.",
    member="Target",
    fields=HERO[-2:],
    needs=(RELEASED, NOT_SAVING, UNOPPOSED, ALONE),
)
GROUP = Members(
    key="group",
    label="Group",
    help="Each member makes the test. The group succeeds if at least half of them do.",
    member="Hero",
    fields=tuple(replace(control, needs=()) for control in HERO),
    from_saved=True,
    needs=(RELEASED, NOT_SAVING, UNOPPOSED),
)
CONTROLS = (
    Choice(
        key="edition",
        label="Rules",
        help="The 2d10 playtest has tiers at 12 and 17, and the 2d6 draft at 8 and 11. Draw Steel, as released, adds "
        "tests and makes a natural 19 or 20 tier 3. Our ruling: even with a double bane.",
        default="playtest",
        options={"playtest": "2d10 playtest", "released": "Draw Steel", "2d6": "2d6 draft"},
        group=Group.RULES,
        remembered=True,
    ),
    *(replace(control, needs=(*control.needs, NOT_SAVING, ALONE)) for control in HERO),
    Toggle(
        key="saving_throw",
        label="Saving throw",
        help="One d10, with no edge, bane or bonus.",
        group=Group.RULES,
        needs=(RELEASED,),
    ),
    Number(
        key="save_on",
        label="Saves on",
        help="The lowest face that saves. Some features lower it.",
        default=6,
        low=1,
        high=10,
        group=Group.RULES,
        needs=(Need("to saving throws", lambda setup: setup["saving_throw"]),),
    ),
    Toggle(
        key="opposed",
        label="Opposed",
        help="The higher total wins. Our ruling: a natural 19 or 20 has no special effect.",
        group=Group.RULES,
        needs=(RELEASED, NOT_SAVING),
    ),
    *(control.twin(OPPOSED) for control in HERO),
    Choice(
        key="difficulty",
        label="Difficulty",
        help="Makes the roll a test. A natural 19 or 20 is always a success with a reward.",
        default="none",
        options={"none": "Not a test", "easy": "Easy test", "medium": "Medium test", "hard": "Hard test"},
        group=Group.RULES,
        needs=(RELEASED, NOT_SAVING, UNOPPOSED, ONE_TARGET),
    ),
    TARGETS,
    GROUP,
)
MODES = Modes(
    "Kind",
    "In an opposed roll the higher total wins; our ruling is that naturals do nothing. A saving throw is one d10.",
    plain="Ability or test",
    options={
        "Several targets": {"targets": [{}, {}]},
        "Group test": {"group": [], "difficulty": "medium"},
        "Opposed": {"opposed": True},
        "Saving throw": {"saving_throw": True},
    },
    needs=(RELEASED,),
)

GAME = Game("power-roll", "Power Roll", CONTROLS, rule, MODES)
