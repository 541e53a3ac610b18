"""How a Runepunk roll is made and judged: alone, in a contest, or by a squad of minions."""

from bisect import bisect_right
from dataclasses import replace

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
SUCCESS_LEVEL_STARTS = (15, 20, 30, 50)
CRITICAL_FAILURE = "critical failure"
OUTCOMES = (
    Outcome("critical_failure", "Critical failure", "dire", (CRITICAL_FAILURE,)),
    FAILED,
    Outcome("success_1", "Success 1", "mixed", (SUCCESS,)),
    Outcome("success_2", "Success 2", "good", (SUCCESS,)),
    Outcome("success_3", "Success 3", "great", (SUCCESS,)),
    Outcome("success_4", "Success 4", "best", (SUCCESS,)),
)


def rule(setup: RunepunkSetup) -> Check:
    """Return the check that a setup asks for: a contest, a squad's roll, or one roller alone."""
    difficulty = setup.difficulty.replace("-", " "), DIFFICULTIES[setup.difficulty]
    action = _side(difficulty, ("modifier", setup.modifier))
    if setup.opposed:
        return _contest(action, setup.opponent.modifier, setup.per_level)
    alone = Solo(actor=action, outcomes=OUTCOMES, judge=lambda readings: Verdict(_outcome(readings[TOTAL])))
    if setup.minions and setup.minions > 1:
        return _squad(alone, setup.minions)
    return replace(alone, reroll=REROLL, figures=lambda odds: solo_figures(alone, odds))


def _outcome(total: int) -> Outcome:
    thresholds_reached = bisect_right((_FAILURE_STARTS, *SUCCESS_LEVEL_STARTS), total)
    return OUTCOMES[thresholds_reached]


def _contest(action: Side, modifier: int, per_level: int) -> Contest:
    """Return a contest in which the reaction adds ``modifier``, and ``per_level`` for each level of success."""
    own_modifier = ("modifier", modifier)
    reaction_by_level = []
    for level in range(len(SUCCESS_LEVEL_STARTS) + 1):
        reaction_by_level.append(_side(own_modifier, (f"against Success {level}:", level * per_level)))
    opponent = _side(own_modifier)
    if per_level:
        opponent = replace(opponent, reasons=(f"{per_level:+} per level of the action’s success",))
    contest = Contest(
        actor=action,
        opponent=opponent,
        answer=lambda total: reaction_by_level[bisect_right(SUCCESS_LEVEL_STARTS, total)],
        standing=lambda total: _outcome(total).label,
        reroll=REROLL,
    )
    return replace(contest, figures=lambda odds: contest_figures(contest, odds))


def _squad(minion: Solo, size: int) -> Crowd:
    """Return the roll of ``size`` minions who each throw alone. Its outcomes count how many succeed."""
    outcomes = [Outcome("successes_0", f"0 of {size}", graded_tone(count=0, most=size))]
    for count in range(1, size + 1):
        outcomes.append(Outcome(f"successes_{count}", f"{count} of {size}", graded_tone(count, size), (SUCCESS,)))

    def summary(_successes: int, critical_failures: int) -> str:
        if critical_failures:
            return counted(critical_failures, CRITICAL_FAILURE)
        return f"no {CRITICAL_FAILURE}"

    def figures(odds: Odds) -> list[Figure]:
        _, one_minions_odds = odds.parts[0]
        no_critical_failure = (1 - one_minions_odds.chance_tagged(CRITICAL_FAILURE)) ** size
        return [("Any success", odds.chance_tagged(SUCCESS)), ("Any critical failure", 1 - no_critical_failure)]

    return Crowd(
        members=tuple((f"Minion {number}", minion) for number in range(1, size + 1)),
        squad=True,
        own_formula=f"{size} × ({minion.formula})",
        goal="how many succeed",
        outcomes=tuple(outcomes),
        counted=(SUCCESS, CRITICAL_FAILURE),
        judge=lambda successes, _: outcomes[successes],
        summary=summary,
        figures=figures,
    )


def _side(*modifiers: tuple[str, int]) -> Side:
    """Return 3d6 and the Chaos die, which stops exploding once the modified total has reached the highest level."""
    ceiling = SUCCESS_LEVEL_STARTS[-1] - sum(amount for _, amount in modifiers)
    return Side(CappedExplosion(Pool(3, Die(6)), Die(8), "Chaos die", ceiling), modifiers)
