"""How a roll of Badass Kung Fu Demigods is made and judged."""

from dataclasses import replace

from companion.dice.die import Die
from companion.dice.pool import NEVER, Keep, Pool
from companion.engine.check import Check, Contest, Crowd, Side, against_target
from companion.engine.controls import Setup, opponent_of
from companion.engine.outcomes import SUCCESS, Outcome, graded_tone
from companion.games.kung_fu.controls import TEAM
from companion.words import listed

# The roller's lose, tie and win, said of the member.
_MEMBER_OUTCOMES = (
    Outcome("lose", "Comes out ahead", "bad"),
    Outcome("tie", "Ties", "mixed"),
    Outcome("win", "Is beaten", "good", (SUCCESS,)),
)


def rule(setup: Setup) -> Check:
    if setup["target"] is not None:
        return against_target(_side(setup, setup["exploding"], outranks=False), setup["target"])
    if setup["team"] is None:
        return _duel(setup, opponent_of(setup))
    return _against_team(setup)


def _duel(setup: Setup, rival: Setup) -> Contest:
    gap, exploding = setup["power_level"] - rival["power_level"], setup["exploding"]
    return Contest(actor=_side(setup, exploding, outranks=gap > 0), opponent=_side(rival, exploding, outranks=gap < 0))


def _against_team(setup: Setup) -> Crowd:
    """Each member is faced as if alone, so one who is outranked meets a Boosted throw and the rest a plain one."""
    duels = tuple((name, replace(_duel(setup, own), outcomes=_MEMBER_OUTCOMES)) for name, own in TEAM.named(setup))
    by_dice = {duel.actor.dice: duel.actor for _, duel in duels}
    first, *second = sorted(by_dice.values(), key=lambda side: -side.dice.pools()[0].count)
    size, outranked = len(duels), [name for name, duel in duels if duel.actor.dice == first.dice]
    outcomes = tuple(_beating(beaten, size) for beaten in range(size + 1))
    return Crowd(
        members=duels,
        actor=first,
        second_throw=next(iter(second), None),
        formula=f"{' and '.join(side.formula for side in (first, *second))} vs a team of {size}",
        goal=f"that is against {listed(outranked)}, and the others meet a second throw" if second else "",
        outcomes=outcomes,
        counted=(SUCCESS,),
        judge=lambda beaten: outcomes[beaten],
    )


def _beating(beaten: int, size: int) -> Outcome:
    words = {size: "all", 0: "none"}.get(beaten, str(beaten))
    return Outcome(f"beats_{beaten}", f"Beats {words}", graded_tone(beaten, size))


def _side(fighter: Setup, exploding: bool, outranks: bool) -> Side:
    boosted, busted, bonus_dice = fighter["boosted"] or outranks, fighter["busted"], fighter["bonus_dice"]
    kept = 2 + boosted - busted + fighter["champion"]
    die = Die(fighter["die"])
    pool = Pool(
        kept + bonus_dice,
        die,
        keeps=(Keep(kept),) if bonus_dice else (),
        explode_on=die.top if exploding else NEVER,
        compound=True,
    )
    boost = "Boosted by Power Level" if outranks else "Boosted"
    reasons = (
        f"{boost} and Busted cancel" if boosted and busted else boost if boosted else "Busted" if busted else "",
        "Champion" if fighter["champion"] else "",
        f"{bonus_dice} bonus {'die' if bonus_dice == 1 else 'dice'}" if bonus_dice else "",
    )
    return Side(pool, (("modifier", fighter["modifier"]),), tuple(filter(None, reasons)))
