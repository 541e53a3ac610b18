"""Odds in the form that ``odds --json`` promises."""

import sys
from fractions import Fraction

from companion.dice.distribution import Distribution
from companion.engine.chances import Odds
from companion.engine.check import Check, Series
from companion.engine.stakes import Forecast
from companion.gameplay.choosing.resolving import ResolvedRoll


def odds_json(check: Check, odds: Odds, roll: ResolvedRoll | None, forecast: Forecast) -> dict[str, object]:
    """Return the odds in the form that ``odds --json`` promises. ``roll`` is None unless a move was named."""
    described: dict[str, object] = {"outcomes": _outcomes_json(odds)}
    parts = list(odds.parts)  # The name of each target or member who has odds of their own, with those odds.
    if roll:
        described["expected_damage"] = fraction_text(forecast.overall.damage)
        described["expected_drops"] = fraction_text(forecast.overall.drops)
        described["expected_kills"] = fraction_text(forecast.overall.kills)
        if not parts and len(roll.targets) > 1:
            # Where the rules give targets no odds of their own, each has the roll's.
            parts = [(target.name, odds) for target in roll.targets]
    if parts:
        described["parts"] = [{"name": name, "outcomes": _outcomes_json(part)} for name, part in parts]
    if odds.tags:
        described["tags"] = {tag.id: str(tag.chance) for tag in odds.tags}
    # A tally is a number that is counted beside the outcome. The JSON has only a homebrew's, as docs/interface.md says.
    # A series of rolls has tallies too, such as its successes, but only the text form prints those.
    if odds.tallies and not isinstance(check, Series):
        described["tallies"] = {tally.id: _chances_json(tally.values) for tally in odds.tallies}
    return described


def fraction_text(fraction: Fraction | None) -> str | None:
    if fraction is None:
        return None
    return str(fraction)


def _chances_json(values: Distribution) -> dict[int, str]:
    """Return the chance of each value, as the text of an exact fraction such as "1/6"."""
    return {value: str(Fraction(weight, values.total)) for value, weight in values.weights.items()}


def _outcomes_json(odds: Odds) -> list[dict[str, str]]:
    """Return each outcome's id, label and exact chance, for JSON."""
    sys.set_int_max_str_digits(0)  # 0 lifts the limit. Exact fractions can be longer than Python prints by default.
    return [
        {"id": outcome.id, "label": outcome.label, "probability": str(chance)}
        for outcome, chance in odds.chances().items()
    ]
