"""How a Power Roll is made and judged, in each edition."""

from bisect import bisect_right
from dataclasses import replace
from fractions import Fraction
from functools import cache

from companion.dice.die import Die
from companion.dice.pool import Pool
from companion.dice.readings import NATURAL, Readings
from companion.engine.chances import Figure, Odds
from companion.engine.check import TOTAL, Check, Contest, Crowd, Reroll, Side, Solo, against_target
from companion.engine.controls import Setup, opponent_of
from companion.engine.outcomes import FAILED, SUCCEEDED, SUCCESS, Outcome, Verdict
from companion.errors import InputError
from companion.games.power_roll import tokens
from companion.games.power_roll.controls import GROUP, TARGETS
from companion.words import counted

CONSEQUENCE, REWARD = "consequence", "reward"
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
CRITICAL_HIT = "on a main action, a critical hit gives another main action"
_TOKEN = Reroll(tokens.LABEL)
_TIER_STEPS = {"raised": 1, "lowered": -1}


def rule(setup: Setup) -> Check:
    if setup["edition"] == "2d6":
        return Solo(
            actor=_side(setup, _net_edges(setup), sides=6),
            outcomes=TIERS,
            judge=lambda readings: Verdict(TIERS[bisect_right((8, 11), readings[TOTAL])]),
        )
    if setup["edition"] == "playtest":
        return _tiers(setup)
    if setup["saving_throw"]:
        return against_target(Side(Pool(1, Die(10)), reasons=("a saving throw takes no modifiers",)), setup["save_on"])
    if setup["opposed"]:
        actor, opponent = (_side(each, 2 * _net_edges(each)) for each in (setup, opponent_of(setup)))
        return Contest(actor=actor, opponent=opponent)
    if setup["resisted"]:
        return _resisted(setup) if setup["group"] is None else _resisted_by_each(setup)
    if setup["group"] is not None:
        return _group_test(setup)
    if setup["targets"] is not None:
        return _several_targets(setup)
    return _ability(setup) if setup["difficulty"] == "none" else _test(setup, setup["difficulty"])


def _tiers(setup: Setup) -> Solo:
    """The tier that the total and the edges give, and then what a feature makes of it."""
    plain, change = _tiers_by_edges(setup), setup.get("tier", "rolled")
    if change == "rolled":
        return plain
    words = f"tier {change}" if change in _TIER_STEPS else "a fixed tier"

    def judge(readings: Readings) -> Verdict:
        rolled = plain.judge(readings)
        place = TIERS.index(rolled.outcome) + _TIER_STEPS[change] if change in _TIER_STEPS else change - 1
        tier = TIERS[min(max(place, 0), 2)]
        remark = f"{words}: {rolled.outcome.label} {'stays' if tier is rolled.outcome else 'becomes'} {tier.label}"
        return Verdict(tier, "; ".join(filter(None, [rolled.remark, remark])))

    reason = words if change in _TIER_STEPS else f"always tier {change}"
    return replace(plain, actor=replace(plain.actor, reasons=(*plain.actor.reasons, reason)), judge=judge)


def _is_fixed(setup: Setup) -> bool:
    return isinstance(setup.get("tier"), int)


def _tiers_by_edges(setup: Setup) -> Solo:
    net = _net_edges(setup)
    shift = net // 2 if abs(net) == 2 else 0

    def judge(readings: Readings) -> Verdict:
        tier = bisect_right((12, 17), readings[TOTAL])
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

    def judge(readings: Readings) -> Verdict:
        if (natural := readings[NATURAL]) >= TOP_NATURAL:
            tier = plain.judge(readings).outcome if _is_fixed(setup) else TIERS[2]
            return Verdict(tier, f"natural {natural}: {CRITICAL_HIT}", flag="critical")
        return plain.judge(readings)

    return replace(plain, judge=judge, figures=_critical_hit)


def _test(setup: Setup, difficulty: str) -> Solo:
    plain = _tiers(setup)

    def judge(readings: Readings) -> Verdict:
        if (natural := readings[NATURAL]) >= TOP_NATURAL and not _is_fixed(setup):
            return Verdict(REWARDED, f"natural {natural}")
        tier = plain.judge(readings)
        remark = f"{tier.remark or tier.outcome.label} on {'an' if difficulty == 'easy' else 'a'} {difficulty} test"
        return Verdict(TESTS[difficulty][TIERS.index(tier.outcome)], remark)

    return replace(plain, outcomes=TEST_OUTCOMES, judge=judge, reroll=_TOKEN, figures=_test_figures)


def _resisted(setup: Setup) -> Solo:
    """A test whose outcome is its tier."""
    plain = _tiers(setup)

    def judge(readings: Readings) -> Verdict:
        if (natural := readings[NATURAL]) >= TOP_NATURAL and not _is_fixed(setup):
            return Verdict(TIERS[2], f"natural {natural}")
        return plain.judge(readings)

    return replace(plain, judge=judge)


def _resisted_by_each(setup: Setup) -> Crowd:
    testers = tuple((name, _resisted(own)) for name, own in GROUP.named(setup))
    formula = f"{testers[0][0]}: {testers[0][1].formula}" if len(testers) == 1 else counted(len(testers), "test")
    return Crowd(members=testers, formula=formula, goal="each target rolls a test")


def _several_targets(setup: Setup) -> Crowd:
    @cache
    def against(edges: int, banes: int) -> Solo:
        return _ability({**setup, "edges": setup["edges"] + edges, "banes": setup["banes"] + banes})

    targets = tuple((name, against(own["edges"], own["banes"])) for name, own in TARGETS.named(setup))
    shared = targets[0][1].actor
    if any(check.actor != shared for _, check in targets):
        shared = replace(_side({**setup, "edges": 0, "banes": 0}, 0), reasons=("edges and banes differ by target",))
    formula = f"{shared.formula} on {counted(len(targets), 'target')}"
    return Crowd(members=targets, actor=shared, formula=formula, figures=_critical_hit)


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
        summary=lambda successes, *_: f"{successes} of {size} succeed",
        figures=_tag_figures,
    )


def _critical_hit(odds: Odds) -> list[Figure]:
    assert odds.spread
    weight = sum(odds.spread.values.weights[total] for total in odds.spread.flagged)
    return [("Critical hit", Fraction(weight, odds.total))]


def _tag_figures(odds: Odds) -> list[Figure]:
    return [(f"Any {tag}", odds.tagged(tag)) for tag in (SUCCESS, CONSEQUENCE, REWARD)]


def _test_figures(odds: Odds) -> list[Figure]:
    success, *others = _tag_figures(odds)
    return [success, ("With a hero token", 1 - (1 - odds.tagged(SUCCESS)) ** 2), *others]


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
