"""How a Power Roll is made and judged, in each edition."""

from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction
from functools import cache

from msgspec.structs import replace

from companion.dice.die import Die
from companion.dice.pool import Pool
from companion.dice.readings import NATURAL, Readings
from companion.engine.chances import Figure, Odds
from companion.engine.check import TOTAL, Check, Contest, Crowd, Reroll, Side, Solo, against_target
from companion.engine.outcomes import FAILED, SUCCEEDED, SUCCESS, Outcome, Verdict
from companion.games.power_roll import tokens
from companion.games.power_roll.controls import (
    EDGE_BONUS,
    GROUP,
    SAVING_THROW,
    SKILL_BONUS,
    TARGETS,
    TEST,
    PowerRollSetup,
    Roller,
    TargetEdges,
)
from companion.words import counted, joined

CONSEQUENCE = "consequence"
REWARD = "reward"
TIERS = (
    Outcome(id="tier_1", label="Tier 1", tone="bad"),
    Outcome(id="tier_2", label="Tier 2", tone="mixed"),
    Outcome(id="tier_3", label="Tier 3", tone="good"),
)
_TIER_3 = TIERS[2]
FAILED_WITH_CONSEQUENCE = Outcome(
    id="failure_consequence", label="Failure, consequence", tone="dire", tags=(CONSEQUENCE,)
)
SUCCEEDED_WITH_CONSEQUENCE = Outcome(
    id="success_consequence", label="Success, consequence", tone="mixed", tags=(SUCCESS, CONSEQUENCE)
)
SUCCEEDED_WITH_REWARD = Outcome(id="success_reward", label="Success, reward", tone="great", tags=(SUCCESS, REWARD))
TEST_OUTCOMES = (FAILED_WITH_CONSEQUENCE, FAILED, SUCCEEDED_WITH_CONSEQUENCE, SUCCEEDED, SUCCEEDED_WITH_REWARD)
# For each difficulty, what a test comes to at tiers 1, 2 and 3.
_OUTCOMES_BY_DIFFICULTY = {
    "easy": (SUCCEEDED_WITH_CONSEQUENCE, SUCCEEDED, SUCCEEDED_WITH_REWARD),
    "medium": (FAILED, SUCCEEDED_WITH_CONSEQUENCE, SUCCEEDED),
    "hard": (FAILED_WITH_CONSEQUENCE, FAILED, SUCCEEDED),
}
LEAST_TOP_NATURAL = 19  # Dice that show this or more, before modifiers, give the best result.
CRITICAL_HIT_REMARK = "on a main action, a critical hit gives another main action"
_HERO_TOKEN_REROLL = Reroll(tokens.LABEL)
_DRAFT_TIER_STARTS = (8, 11)  # The least totals for tiers 2 and 3 in the 2d6 draft.
_TIER_STARTS = (12, 17)  # The same for 2d10.
_TIER_STEPS = {"raised": 1, "lowered": -1}


TierChange = str | int  # "rolled", "raised", "lowered", or the number of a fixed tier.


def rule(setup: PowerRollSetup) -> Check:
    """Return the check for a setup, by its edition and its kind of roll."""
    if setup.edition == "2d6":
        bonus_from_edges = _net_edges(setup)  # In this draft each edge adds just 1.
        two_d6 = _dice_and_modifiers(setup, bonus_from_edges=bonus_from_edges, sides=6)
        return Solo(actor_throw=two_d6, outcomes=TIERS, judge=_draft_verdict)
    if setup.edition == "playtest":
        return _tiers_by_edges(setup)
    # The rest is for the released edition, Draw Steel, which alone has kinds of roll.
    if setup.kind == SAVING_THROW:
        one_d10 = Side(Pool(1, Die(10)), reasons=("a saving throw takes no modifiers",))
        return against_target(one_d10, setup.save_on)
    if setup.kind == TEST:
        return _test_of_any_kind(setup)
    # What is left is an ability. A list that was not given is None, and ``at_least_one`` refuses an empty one.
    if setup.resisted and setup.group is not None:  # Here the group are the ability's targets.
        return _resisted_by_each(GROUP.at_least_one(setup.group))
    if setup.resisted:  # With no group, the roll is a single test to resist the ability.
        return _without_critical_hits(setup, setup.tier)
    if setup.targets is not None:
        return _several_targets(setup, TARGETS.at_least_one(setup.targets))
    return _ability(setup)


def _draft_verdict(readings: Readings) -> Verdict:
    """Return the tier that a total reaches in the 2d6 draft."""
    starts_reached = bisect_right(_DRAFT_TIER_STARTS, readings[TOTAL])
    return Verdict(TIERS[starts_reached])


def _test_of_any_kind(setup: PowerRollSetup) -> Check:
    """Return the check for a test: opposed, by a group, or by one roller."""
    if setup.test_by == "opposed":
        # There are no tiers for a double edge to raise, so it adds 4 instead. A double bane takes off 4.
        actor = _dice_and_modifiers(setup, bonus_from_edges=EDGE_BONUS * _net_edges(setup))
        opponent = _dice_and_modifiers(setup.opponent, bonus_from_edges=EDGE_BONUS * _net_edges(setup.opponent))
        return Contest(actor_throw=actor, opponent_throw=opponent)
    if setup.test_by == "group":
        return _group_test(GROUP.at_least_one(setup.group), setup.difficulty)
    return _test(setup, change=setup.tier, difficulty=setup.difficulty)


def _tiers_with_change(roller: Roller, change: TierChange) -> Solo:
    """Return a roll for tiers whose result a feature then changes.

    ``change`` is "raised" or "lowered" by one tier, the number of a fixed tier, or "rolled" for no change.
    """
    plain = _tiers_by_edges(roller)
    if change == "rolled":
        return plain
    # The ``reason`` is shown with the dice before the roll, and the remark with the result.
    if isinstance(change, int):
        reason = f"always tier {change}"
        remark_start = "a fixed tier"
    else:
        reason = f"tier {change}"  # As in "tier raised".
        remark_start = reason

    def judge(readings: Readings) -> Verdict:
        rolled = plain.judge(readings)
        if isinstance(change, int):
            tier = TIERS[change - 1]
        else:
            tier = _shifted(rolled.outcome, _TIER_STEPS[change])
        remark = f"{remark_start}: {_tier_change_words(rolled.outcome, tier)}"
        return Verdict(tier, joined("; ", rolled.remark, remark))

    side_with_reason = replace(plain.actor_throw, reasons=(*plain.actor_throw.reasons, reason))
    return replace(plain, actor_throw=side_with_reason, judge=judge)


def _tiers_by_edges(roller: Roller) -> Solo:
    """Return a 2d10 roll for tiers. One edge or bane changes the total by 2, and two move the tier by one instead."""
    net = _net_edges(roller)
    is_double = abs(net) == 2
    if not is_double:
        side = _dice_and_modifiers(roller, bonus_from_edges=EDGE_BONUS * net)
        return Solo(actor_throw=side, outcomes=TIERS, judge=lambda readings: Verdict(_tier_of(readings)))

    tier_steps = 1
    reason = "double edge: one tier up"
    if net < 0:
        tier_steps = -1
        reason = "double bane: one tier down"

    def judge(readings: Readings) -> Verdict:
        rolled = _tier_of(readings)
        tier = _shifted(rolled, tier_steps)
        return Verdict(tier, f"{_edge_name(net)}: {_tier_change_words(rolled, tier)}")

    side = _dice_and_modifiers(roller, bonus_from_edges=0)
    return Solo(actor_throw=replace(side, reasons=(*side.reasons, reason)), outcomes=TIERS, judge=judge)


def _tier_of(readings: Readings) -> Outcome:
    """Return the tier that a 2d10 roll's total reaches, before anything raises or lowers it."""
    starts_reached = bisect_right(_TIER_STARTS, readings[TOTAL])
    return TIERS[starts_reached]


def _shifted(tier: Outcome, steps: int) -> Outcome:
    """Return the tier that is some steps higher or lower, stopping at the first and the third."""
    place = TIERS.index(tier) + steps
    return TIERS[min(max(place, 0), len(TIERS) - 1)]


def _tier_change_words(before: Outcome, after: Outcome) -> str:
    """Say what a change did to the tier, as in "Tier 1 becomes Tier 2" or "Tier 3 stays Tier 3"."""
    if before is after:
        return f"{before.label} stays {after.label}"
    return f"{before.label} becomes {after.label}"


def _ability(setup: PowerRollSetup) -> Solo:
    """Return an ability's roll.

    On a main action, a natural 19 or 20 is a critical hit. It is tier 3, unless the setup fixes the tier.
    """
    change = setup.tier  # "rolled", "raised", "lowered", or the number of a fixed tier.
    if setup.no_critical:  # The ability is not a main action.
        return _without_critical_hits(setup, change)
    plain = _tiers_with_change(setup, change)
    tier_is_fixed = isinstance(change, int)

    def judge(readings: Readings) -> Verdict:
        natural = readings[NATURAL]
        if natural < LEAST_TOP_NATURAL:
            return plain.judge(readings)
        tier = _TIER_3
        if tier_is_fixed:
            tier = plain.judge(readings).outcome
        return Verdict(tier, f"natural {natural}: {CRITICAL_HIT_REMARK}", special_throw="critical")

    return replace(plain, judge=judge, figures_from_odds=_critical_hit_figures)


def _test(roller: Roller, change: TierChange, difficulty: str) -> Solo:
    """Return a test, whose tier and difficulty give its outcome.

    A natural 19 or 20 succeeds with a reward, unless ``change`` is a number, which fixes the tier.
    """
    plain = _tiers_with_change(roller, change)
    tier_is_fixed = isinstance(change, int)
    outcome_of_each_tier = _OUTCOMES_BY_DIFFICULTY[difficulty]
    test_name = {"easy": "an easy test", "medium": "a medium test", "hard": "a hard test"}[difficulty]

    def judge(readings: Readings) -> Verdict:
        if readings[NATURAL] >= LEAST_TOP_NATURAL and not tier_is_fixed:
            return Verdict(SUCCEEDED_WITH_REWARD, f"natural {readings[NATURAL]}")
        tier_verdict = plain.judge(readings)
        tier = tier_verdict.outcome
        remark = f"{tier_verdict.remark or tier.label} on {test_name}"
        return Verdict(outcome_of_each_tier[TIERS.index(tier)], remark)

    return replace(
        plain, outcomes=TEST_OUTCOMES, judge=judge, reroll=_HERO_TOKEN_REROLL, figures_from_odds=_test_figures
    )


def _without_critical_hits(roller: Roller, change: TierChange) -> Solo:
    """Return a roll for tiers that cannot be a critical hit: a maneuver's, say, or a test to resist an ability.

    A natural 19 or 20 is tier 3, unless ``change`` is a number, which fixes the tier.
    """
    plain = _tiers_with_change(roller, change)
    tier_is_fixed = isinstance(change, int)

    def judge(readings: Readings) -> Verdict:
        if readings[NATURAL] >= LEAST_TOP_NATURAL and not tier_is_fixed:
            return Verdict(_TIER_3, f"natural {readings[NATURAL]}")
        return plain.judge(readings)

    return replace(plain, judge=judge)


def _resisted_by_each(group: Sequence[Roller]) -> Crowd:
    """Return the roll of an ability that each of its targets resists with a test of their own."""
    no_tier_change = "rolled"
    testers = tuple((tester.name, _without_critical_hits(tester, no_tier_change)) for tester in group)
    formula = counted(len(testers), "test")
    if len(testers) == 1:
        name, check = testers[0]
        formula = f"{name}: {check.formula}"
    return Crowd(members=testers, own_formula=formula, goal_words="each target rolls a test")


def _several_targets(setup: PowerRollSetup, targets: Sequence[TargetEdges]) -> Crowd:
    """Return one throw that is judged for each target, with that target's own edges and banes."""

    @cache  # Targets who have the same edges and banes share one check.
    def ability_with(edges: int, banes: int) -> Solo:
        """Return the ability's roll with one target's edges and banes added to the roller's."""
        return _ability(replace(setup, edges=setup.edges + edges, banes=setup.banes + banes))

    members = tuple((target.name, ability_with(target.edges, target.banes)) for target in targets)
    _, first_check = members[0]
    shared_throw = first_check.actor_throw
    edges_differ_by_target = any(check.actor_throw != shared_throw for _, check in members)
    if edges_differ_by_target:
        # No one set of edges and banes is true of every target, so the throw that they share is shown with none.
        without_edges = _dice_and_modifiers(replace(setup, edges=0, banes=0), bonus_from_edges=0)
        shared_throw = replace(without_edges, reasons=("edges and banes differ by target",))
    formula = f"{shared_throw.formula} on {counted(len(members), 'target')}"
    return Crowd(
        members=members, actor_throw=shared_throw, own_formula=formula, figures_from_odds=first_check.figures_from_odds
    )


def _group_test(group: Sequence[Roller], difficulty: str) -> Crowd:
    """Return a group test, in which each member makes a test and the group has one outcome.

    The group succeeds if at least half of its members do, and with a reward if at least half earned one. A group that
    fails has a consequence only if more than half had one: in a group of four, a reward takes two members and a
    consequence takes three.
    """
    size = len(group)
    at_least_half = (size + 1) // 2
    more_than_half = size // 2 + 1
    no_tier_change = "rolled"

    def judge(successes: int, rewards: int, consequences: int) -> Outcome:
        if successes >= at_least_half:
            if rewards >= at_least_half:
                return SUCCEEDED_WITH_REWARD
            return SUCCEEDED
        if consequences >= more_than_half:
            return FAILED_WITH_CONSEQUENCE
        return FAILED

    return Crowd(
        members=tuple((hero.name, _test(hero, no_tier_change, difficulty)) for hero in group),
        own_formula=f"{counted(size, 'test')}, {difficulty}",
        goal_words=f"{at_least_half} of {size} must succeed",
        outcomes=(FAILED_WITH_CONSEQUENCE, FAILED, SUCCEEDED, SUCCEEDED_WITH_REWARD),
        counted_outcome_tags=(SUCCESS, REWARD, CONSEQUENCE),  # The next two are given how many members had each.
        judge=judge,
        summarise_counts=lambda successes, *_: f"{successes} of {size} succeed",
        figures_from_odds=_tag_figures,
    )


def _critical_hit_figures(odds: Odds) -> list[Figure]:
    """Return the chance of a critical hit, with its label."""
    assert odds.spread
    ways_by_total = odds.spread.distribution.weights
    critical_totals = odds.spread.special_totals  # An ability's only special throw is a critical hit.
    critical_ways = sum(ways_by_total[total] for total in critical_totals)
    all_ways = odds.total_weight
    return [("Critical hit", Fraction(critical_ways, all_ways))]


def _tag_figures(odds: Odds) -> list[Figure]:
    """Return the labelled chances of any success, any consequence and any reward, in that order."""
    return [(f"Any {tag}", odds.chance_of_outcomes_tagged(tag)) for tag in (SUCCESS, CONSEQUENCE, REWARD)]


def _test_figures(odds: Odds) -> list[Figure]:
    """Return the labelled chances that are shown beside a test's outcomes.

    The second is the chance of success with a hero token for a re-roll: the test then fails only if both tries do.
    """
    success, *others = _tag_figures(odds)
    fails_twice = (1 - odds.chance_of_outcomes_tagged(SUCCESS)) ** 2
    return [success, (tokens.WITH_A_TOKEN, 1 - fails_twice), *others]


def _dice_and_modifiers(roller: Roller, bonus_from_edges: int, sides: int = 10) -> Side:
    """Return a roller's two dice and named modifiers. ``bonus_from_edges`` is what their edges and banes add."""
    from_skill = 0
    if roller.skill:
        from_skill = SKILL_BONUS
    modifiers = (
        ("characteristic", roller.characteristic),
        ("bonus", roller.bonus),
        ("skill", from_skill),
        (_modifier_name(roller), bonus_from_edges),
    )
    return Side(Pool(2, Die(sides)), modifiers, reasons=_cancellation_remarks(roller))


def _net_edges(roller: Roller) -> int:
    """Return edges less banes. Each is capped at two before they cancel, so three edges and a bane make one edge."""
    return min(roller.edges, 2) - min(roller.banes, 2)


def _edge_name(net: int) -> str:
    """Name what is left when edges and banes have cancelled: ``net`` is from -2, a double bane, to 2."""
    return {-2: "double bane", -1: "bane", 0: "no edge", 1: "edge", 2: "double edge"}[net]


def _modifier_name(roller: Roller) -> str:
    """Name the modifier that edges and banes give. It is "net" if some of them have cancelled."""
    name = _edge_name(_net_edges(roller))
    if roller.edges and roller.banes:
        return f"net {name}"
    return name


def _cancellation_remarks(roller: Roller) -> tuple[str, ...]:
    """Return a remark if the roller's edges and banes cancel out exactly, as no modifier then shows that they had any.

    The tuple is empty otherwise.
    """
    cancel_exactly = roller.edges and _net_edges(roller) == 0
    if not cancel_exactly:
        return ()
    if roller.edges == 1:
        return ("an edge and a bane cancel",)
    return ("a double edge and a double bane cancel",)
