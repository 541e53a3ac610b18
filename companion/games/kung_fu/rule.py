"""How a roll of Badass Kung Fu Demigods is made and judged."""

import dataclasses
from collections.abc import Sequence

from msgspec.structs import replace

from companion.dice.die import Die
from companion.dice.pool import Keep, Pool
from companion.engine.check import Check, Contest, Crowd, Side, against_target
from companion.engine.outcomes import SUCCESS, Outcome, graded_tone
from companion.games.kung_fu.controls import A_TEAM, TEAM, Fighter, KungFuSetup
from companion.games.number_to_beat import A_NUMBER
from companion.words import listed

# How the roller does against one member of a team.
_MEMBER_OUTCOMES = (
    Outcome(id="lose", label="You lose", tone="bad"),
    Outcome(id="tie", label="Tie", tone="mixed"),
    Outcome(id="win", label="You win", tone="good", tags=(SUCCESS,)),
)


def rule(setup: KungFuSetup) -> Check:
    """Return the check for a roll against a number, a team, or one opponent. ``setup`` is also the roller's Fighter."""
    if setup.against == A_NUMBER:
        return against_target(_side(setup, setup.exploding, outranks=False), setup.target)
    if setup.against == A_TEAM:
        return _against_team(setup, TEAM.at_least_one(setup.team))
    return _duel(setup, setup.opponent)


def _duel(setup: KungFuSetup, rival: Fighter) -> Contest:
    """Return a contest between the roller, whose values are in ``setup``, and one rival."""
    return Contest(
        actor_throw=_side(setup, setup.exploding, outranks=setup.power_level > rival.power_level),
        opponent_throw=_side(rival, setup.exploding, outranks=rival.power_level > setup.power_level),
    )


def _against_team(setup: KungFuSetup, team: Sequence[Fighter]) -> Crowd:
    """Return one roll against a whole team, each of whom answers it as in a duel. Its outcome is how many are beaten.

    If the roller's Power Level is above only some of theirs, the roller throws twice: Boosted against those, and
    plain against the rest.
    """
    duels = tuple((member.name, replace(_duel(setup, member), outcomes=_MEMBER_OUTCOMES)) for member in team)
    # Duels in which the roller has the same dice share a throw. That leaves one throw, or a Boosted and a plain one.
    throw_by_dice = {duel.actor_throw.dice: duel.actor_throw for _, duel in duels}
    throws = sorted(throw_by_dice.values(), key=_dice_thrown, reverse=True)  # The Boosted throw comes first.
    second_shared_side = None
    who_meets_which_throw = ""
    if len(throws) > 1:
        boosted_throw = throws[0]
        second_shared_side = throws[1]
        outranked = [name for name, duel in duels if duel.actor_throw.dice == boosted_throw.dice]
        who_meets_which_throw = f"the first throw meets {listed(outranked)}, and the others meet a second throw"
    outcomes = tuple(_outcome_for_beating(beaten, len(team)) for beaten in range(len(team) + 1))
    return Crowd(
        members=duels,
        actor_throw=throws[0],
        second_shared_side=second_shared_side,
        own_formula=" and ".join(side.formula for side in throws),
        versus=f"a team of {len(team)}",
        goal_words=who_meets_which_throw,
        outcomes=outcomes,
        counted_outcome_tags=(SUCCESS,),  # So ``judge`` is given the number of duels that the roller wins.
        judge=lambda beaten: outcomes[beaten],
    )


def _dice_thrown(side: Side) -> int:
    return sum(pool.count for pool in side.dice.pools())


def _outcome_for_beating(beaten: int, team_size: int) -> Outcome:
    """Return the outcome of beating so many of a team: "Beats none", "Beats 2" or "Beats all"."""
    if beaten == 0:
        words = "none"
    elif beaten == team_size:
        words = "all"
    else:
        words = str(beaten)
    return Outcome(id=f"beats_{beaten}", label=f"Beats {words}", tone=graded_tone(beaten, team_size))


def _side(fighter: Fighter, exploding: bool, outranks: bool) -> Side:
    """Return what one fighter throws: two dice, one more if Boosted, one more if a Champion, and one fewer if Busted.

    A fighter who ``outranks`` the other in Power Level is Boosted. Bonus dice are thrown too, and as many of the
    lowest dice are dropped. An ``exploding`` die is thrown again on its highest face, and its throws count as one die.
    """
    kept = 2
    if fighter.boosted or outranks:
        kept += 1
    if fighter.champion:
        kept += 1
    if fighter.busted:
        kept -= 1
    # With ``compound``, an exploding die's further throws are added to that die, and are not dice of their own.
    pool = Pool(kept + fighter.bonus_dice, Die(fighter.die), compound=True)
    if fighter.bonus_dice:
        pool = dataclasses.replace(pool, keeps=(Keep(kept),))
    if exploding:
        pool = dataclasses.replace(pool, explode_on=pool.die.highest_face_range)
    return Side(pool, modifiers=(("modifier", fighter.modifier),), reasons=tuple(_reasons(fighter, outranks)))


def _reasons(fighter: Fighter, outranks: bool) -> list[str]:
    """Say why a fighter throws or keeps more or fewer dice than two."""
    boost = ""
    if outranks:
        boost = "Boosted by Power Level"
    elif fighter.boosted:
        boost = "Boosted"
    reasons = []
    if boost and fighter.busted:
        reasons.append(f"{boost} and Busted cancel")
    elif boost:
        reasons.append(boost)
    elif fighter.busted:
        reasons.append("Busted")
    if fighter.champion:
        reasons.append("Champion")
    if fighter.bonus_dice == 1:
        reasons.append("1 bonus die")
    elif fighter.bonus_dice:
        reasons.append(f"{fighter.bonus_dice} bonus dice")
    return reasons
