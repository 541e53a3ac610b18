"""How a Runepunk roll is made and judged: alone, in a contest, or by a squad of minions."""

from bisect import bisect_right

from msgspec.structs import replace

from companion.dice.capped_explosion import CappedExplosion
from companion.dice.die import Die
from companion.dice.pool import Pool
from companion.engine.chances import Figure, Odds
from companion.engine.check import TOTAL, Check, Contest, Crowd, Side, Solo
from companion.engine.outcomes import FAILED, SUCCESS, Outcome, Verdict, graded_tone
from companion.games.runepunk.controls import DIFFICULTIES, RunepunkSetup
from companion.games.runepunk.rerolls import REROLL, contest_figures, solo_figures
from companion.words import counted

_FAILURE_STARTS = 6  # A lower total is a critical failure.
SUCCESS_LEVEL_STARTS = (15, 20, 30, 50)  # The lowest totals of Success 1 to Success 4.
CRITICAL_FAILURE = "critical failure"
OUTCOMES = (
    Outcome(id="critical_failure", label="Critical failure", tone="dire", tags=(CRITICAL_FAILURE,)),
    FAILED,
    Outcome(id="success_1", label="Success 1", tone="mixed", tags=(SUCCESS,)),
    Outcome(id="success_2", label="Success 2", tone="good", tags=(SUCCESS,)),
    Outcome(id="success_3", label="Success 3", tone="great", tags=(SUCCESS,)),
    Outcome(id="success_4", label="Success 4", tone="best", tags=(SUCCESS,)),
)


def rule(setup: RunepunkSetup) -> Check:
    """Return the check that a setup asks for: a contest, a squad's roll, or one roller alone."""
    difficulty_name = setup.difficulty.replace("-", " ")
    action = _side((difficulty_name, DIFFICULTIES[setup.difficulty]), ("modifier", setup.modifier))
    if setup.opposed:
        return _contest(action, setup.opponent.modifier, setup.per_level)
    alone = Solo(actor_throw=action, outcomes=OUTCOMES, judge=lambda readings: Verdict(_outcome(readings[TOTAL])))
    if setup.minions and setup.minions > 1:
        return _squad(alone, setup.minions)
    return replace(alone, reroll=REROLL, figures_from_odds=lambda odds: solo_figures(alone, odds))


def _outcome(total: int) -> Outcome:
    """Return the outcome of a total, from a critical failure below 6 to Success 4 at 50 or more."""
    thresholds_reached = bisect_right((_FAILURE_STARTS, *SUCCESS_LEVEL_STARTS), total)
    return OUTCOMES[thresholds_reached]


def _contest(action: Side, opponents_modifier: int, per_level: int) -> Contest:
    """Return a contest between the roller's action and the opponent's reaction.

    The reaction adds ``opponents_modifier``, and ``per_level`` for each level of success that the action reached.
    """
    named_modifier = ("modifier", opponents_modifier)
    reaction_by_level = []
    for level in range(len(SUCCESS_LEVEL_STARTS) + 1):  # Level 0 is an action that failed.
        level_modifier = (f"against Success {level}:", level * per_level)
        reaction_by_level.append(_side(named_modifier, level_modifier))

    def reaction_to(actions_total: int) -> Side:
        level_reached = bisect_right(SUCCESS_LEVEL_STARTS, actions_total)
        return reaction_by_level[level_reached]

    # This is the reaction as it is shown before the action's level is known, and not always the one that is thrown.
    opponent = _side(named_modifier)
    if per_level:
        opponent = replace(opponent, reasons=(f"{per_level:+} per level of the action’s success",))
    contest = Contest(
        actor_throw=action,
        opponent_throw=opponent,
        opponent_given_total=reaction_to,
        grade_of=lambda total: _outcome(total).label,  # Each side's own level is shown beside who won.
        reroll=REROLL,
    )
    return replace(contest, figures_from_odds=lambda odds: contest_figures(contest, odds))


def _squad(minion: Solo, size: int) -> Crowd:
    """Return the roll of ``size`` minions who each throw alone. Its outcomes count how many succeed."""
    outcomes = [Outcome(id="successes_0", label=f"0 of {size}", tone=graded_tone(count=0, most=size))]
    for count in range(1, size + 1):
        outcomes.append(
            Outcome(id=f"successes_{count}", label=f"{count} of {size}", tone=graded_tone(count, size), tags=(SUCCESS,))
        )

    def summary(_successes: int, critical_failures: int) -> str:
        if critical_failures:
            return counted(critical_failures, CRITICAL_FAILURE)
        return f"no {CRITICAL_FAILURE}"

    def figures(odds: Odds) -> list[Figure]:
        _name, one_minions_odds = odds.members_odds[0]  # The minions are all alike.
        no_critical_failure = (1 - one_minions_odds.chance_of_outcomes_tagged(CRITICAL_FAILURE)) ** size
        return [
            ("At least one succeeds", odds.chance_of_outcomes_tagged(SUCCESS)),
            ("Any critical failure", 1 - no_critical_failure),
        ]

    return Crowd(
        members=tuple((f"Minion {number}", minion) for number in range(1, size + 1)),
        is_squad=True,
        own_formula=f"{size} × ({minion.formula})",
        goal_words="how many succeed",
        outcomes=tuple(outcomes),
        counted_outcome_tags=(SUCCESS, CRITICAL_FAILURE),  # The next two are given how many minions had each.
        judge=lambda successes, _: outcomes[successes],
        summarise_counts=summary,
        figures_from_odds=figures,
    )


def _side(*modifiers: tuple[str, int]) -> Side:
    """Return 3d6 and the Chaos die, a d8, with these (name, amount) modifiers.

    The Chaos die stops exploding once the modified total has reached the highest level of success.
    """
    # The ceiling is for the dice alone, so the modifiers are taken off.
    ceiling = SUCCESS_LEVEL_STARTS[-1] - sum(amount for _, amount in modifiers)
    dice = CappedExplosion(Pool(3, Die(6)), Die(8), "Chaos die", ceiling)
    return Side(dice, modifiers)
