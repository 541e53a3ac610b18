"""The odds of a round in words, and who may see them."""

from fractions import Fraction

from msgspec import Struct
from msgspec.structs import replace

from companion.dice.percent import decimal_text, percent
from companion.engine.report import UNKNOWN
from companion.engine.turns import ACTED
from companion.gameplay.audience import Audience
from companion.gameplay.odds.comparing import DOWN_THIS_ROUND, Worth
from companion.gameplay.odds.follow_ups import Matchup
from companion.gameplay.odds.round_odds import RoundOdds
from companion.words import listed

WORKING_ON_ROUND = RoundOdds(why_unknown="Still being worked out.")
_MOST_NAMED = 4
_TAIL = Fraction(1, 10)  # A likely range leaves out at most this much at each end.


class RoundFigure(Struct, frozen=True):
    """The one figure that sums up a round, such as "82.4%", with its ``name``: "down this round, with Ilse"."""

    value: str
    name: str
    why_unknown: str = ""
    is_roll_alone: bool = False  # Nobody follows up, so it only repeats the roll's own chance to drop the target.

    @property
    def text(self) -> str:
        """The figure as a phrase, such as "82.4% down this round, with Ilse"."""
        return f"{self.value} {self.name}"


def may_see_round(matchup: Matchup, audience: Audience) -> bool:
    """Return whether an audience may see a round's odds, which tell of the foes' numbers and of who is to act."""
    if audience.is_gm:
        return True
    everyone = [matchup.roller, matchup.target, *matchup.yet_to_act]
    involves_hidden_foe = audience.is_unaware_of(creature.id for creature in everyone)
    return audience.table.options.show_foe_numbers and not involves_hidden_foe


def round_figure(odds: RoundOdds, matchup: Matchup) -> RoundFigure:
    """Return the chance that the target is down this round; or if that chance is 0, the health that is likely left."""
    if odds is WORKING_ON_ROUND:
        return RoundFigure("…", DOWN_THIS_ROUND)
    if odds.health_left is None:
        return RoundFigure(value="Unknown", name=DOWN_THIS_ROUND, why_unknown=odds.why_unknown)
    if odds.chance_down:
        name = f"{DOWN_THIS_ROUND}, {_with_whom(odds, matchup)}"
        nobody_follows_up = not odds.included_follow_ups
        return RoundFigure(percent(odds.chance_down, places=1), name, is_roll_alone=nobody_follows_up)
    name = f"{matchup.fight_rules.health_control.label} likely left this round, {_with_whom(odds, matchup)}"
    return RoundFigure(_likely_range(odds), name)


def worth_with_round(worth: Worth, odds: RoundOdds) -> Worth:
    """Return the figures beside a move, with those of the round that it would start."""
    if odds is WORKING_ON_ROUND:
        return replace(worth, down_this_round="…")
    if odds.health_left is None:  # The round's odds could not be worked out.
        return replace(worth, down_this_round=UNKNOWN, why_unknown=worth.why_unknown or odds.why_unknown)
    worth = replace(worth, left_this_round=decimal_text(odds.health_left.mean, places=1))
    if odds.chance_down:
        return replace(worth, down_this_round=percent(odds.chance_down, places=1))
    return worth


def round_sentence(odds: RoundOdds, matchup: Matchup) -> str:
    """Sum up a round in whole sentences, to stand over the chart of the health that is left."""
    if odds.health_left is None:
        return odds.why_unknown
    name = matchup.target.name
    if odds.chance_down:
        return f"{name} is down by the end of the round {percent(odds.chance_down, places=1)} of the time."
    health = matchup.fight_rules.health_control.label
    return (
        f"{name} cannot be dropped this round, and is left with {_likely_range(odds)} {health} at least 8 times in 10."
    )


def _with_whom(odds: RoundOdds, matchup: Matchup) -> str:
    """Name those whom a round's odds count on, as in "with Ilse and Tam".

    A roller who has already acted is named too, as the odds have them roll once more.
    """
    names = [follow_up.character.name for follow_up in odds.included_follow_ups]
    if matchup.roller.stats_in(matchup.game.id).get(ACTED):
        names.insert(0, f"another roll by {matchup.roller.name}")
    if not names:
        return "with nobody else"
    if len(names) > _MOST_NAMED:
        named = names[: _MOST_NAMED - 1]
        return f"with {', '.join(named)} and {len(names) - len(named)} more"
    return f"with {listed(names)}"


def _likely_range(odds: RoundOdds) -> str:
    """Return the range that the target's health falls in at least 8 times in 10, as in "10 to 16"."""
    assert odds.health_left
    low = odds.health_left.percentile(_TAIL)
    high = odds.health_left.percentile(1 - _TAIL)
    if low == high:
        return str(low)
    return f"{low} to {high}"
