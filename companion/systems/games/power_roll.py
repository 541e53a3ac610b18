"""The Power Roll, from MCDM Productions' design post "d10s!"."""

from bisect import bisect_right

from companion.dice.die import Die
from companion.dice.terms import Pool
from companion.systems.check import Check, Outcome, Side, Solo, Verdict
from companion.systems.controls import Choice, Counter, Group, Need, Number, Setup, Toggle, modifier
from companion.systems.game import Game

TIERS = (Outcome("tier_1", "Tier 1", "bad"), Outcome("tier_2", "Tier 2", "mixed"), Outcome("tier_3", "Tier 3", "good"))


def rule(setup: Setup) -> Check:
    return _two_d6(setup) if setup["edition"] == "2d6" else _two_d10(setup)


def _two_d10(setup: Setup) -> Solo:
    net = _net_edges(setup)
    shift = net // 2 if abs(net) == 2 else 0
    moved = [f"{_edge_name(net)}: one tier {'up' if shift > 0 else 'down'}"] if shift else []

    def judge(natural: int, total: int) -> Verdict:
        tier = bisect_right((12, 17), total)
        shifted = min(max(tier + shift, 0), 2)
        if not shift:
            return Verdict(TIERS[tier])
        change = "stays" if shifted == tier else "becomes"
        return Verdict(TIERS[shifted], f"{_edge_name(net)}: {TIERS[tier].label} {change} {TIERS[shifted].label}")

    return Solo(actor=_side(setup, 10, 0 if shift else 2 * net, moved), outcomes=TIERS, judge=judge)


def _two_d6(setup: Setup) -> Solo:
    return Solo(
        actor=_side(setup, 6, _net_edges(setup), []),
        outcomes=TIERS,
        judge=lambda _, total: Verdict(TIERS[bisect_right((8, 11), total)]),
    )


def _side(setup: Setup, sides: int, from_edges: int, reasons: list[str]) -> Side:
    modifiers = (
        ("characteristic", setup["characteristic"]),
        ("bonus", setup["bonus"]),
        ("skill", 2 * setup["skill"]),
        (_edge_name(_net_edges(setup)), from_edges),
    )
    return Side(Pool(2, Die(sides)), modifiers, (*_cancelling(setup), *reasons))


def _net_edges(setup: Setup) -> int:
    """Each is capped at two before they cancel, so three edges and a bane make one edge."""
    return int(min(setup["edges"], 2) - min(setup["banes"], 2))


def _edge_name(net: int) -> str:
    return {-2: "double bane", -1: "one bane", 0: "no edge", 1: "one edge", 2: "double edge"}[net]


def _cancelling(setup: Setup) -> list[str]:
    if not (setup["edges"] and setup["banes"]):
        return []
    edges = "an edge" if setup["edges"] == 1 else "double edge"
    banes = "a bane" if setup["banes"] == 1 else "double bane"
    net = _net_edges(setup)
    return [f"{edges} and {banes}: {_edge_name(net)}" if net else f"{edges} and {banes} cancel"]


CONTROLS = (
    Choice(
        key="edition",
        label="Rules",
        help="The 2d10 playtest has tiers at 12 and 17. The earlier 2d6 version has them at 8 and 11.",
        default="playtest",
        options={"playtest": "2d10 playtest", "2d6": "2d6 draft"},
        group=Group.RULES,
        remembered=True,
    ),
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
        help="A skill adds 2, once. Our ruling: the post gives no value, so this is the released game's.",
        needs=(Need("to the 2d10 editions", lambda setup: setup["edition"] != "2d6"),),
    ),
    Counter(
        key="edges",
        label="Edges",
        help="One edge adds 2; two raise the tier instead (2d6: each adds 1). At most two count; banes cancel.",
        high=9,
        steps=("Edge", "Second edge"),
        tone="good",
        hotkey="E",
        group=Group.FLEETING,
    ),
    Counter(
        key="banes",
        label="Banes",
        help="One bane takes 2; two lower the tier instead (2d6: each takes 1). At most two count; edges cancel.",
        high=9,
        steps=("Bane", "Second bane"),
        tone="bad",
        hotkey="B",
        group=Group.FLEETING,
    ),
)

GAME = Game("power-roll", "Power Roll", CONTROLS, rule)
