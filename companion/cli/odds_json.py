"""Odds in the form that ``odds --json`` promises."""

import sys
from fractions import Fraction

from companion.dice.distribution import Distribution
from companion.engine.chances import Odds
from companion.engine.check import Check, Solo
from companion.engine.second_throws import odds_with_second_throw, second_throw_of
from companion.engine.stakes import Forecast
from companion.gameplay.choosing.resolved_roll import ResolvedRoll


def odds_json(check: Check, odds: Odds, roll: ResolvedRoll | None, forecast: Forecast) -> dict[str, object]:
    """Return the odds in the form that ``odds --json`` promises. ``roll`` is None unless a move was named."""
    described: dict[str, object] = {"outcomes": _outcomes_json(odds)}
    parts = list(odds.members_odds)
    if roll:
        described["expected_damage"] = fraction_text(forecast.overall.expected_damage)
        described["expected_drops"] = fraction_text(forecast.overall.expected_drops)
        described["expected_kills"] = fraction_text(forecast.overall.expected_kills)
        if not parts and len(roll.targets) > 1:
            # Where the rules give targets no odds of their own, each has the roll's.
            parts = [(target.name, odds) for target in roll.targets]
    if parts:
        described["parts"] = [{"name": name, "outcomes": _outcomes_json(part)} for name, part in parts]
    if isinstance(check, Solo):
        described |= _homebrew_odds_json(check, odds)
    return described


def _homebrew_odds_json(check: Solo, odds: Odds) -> dict[str, object]:
    """Return the odds of a homebrew's tags, tallies and second throw, where it has them.

    Any that is too costly to work out is missing from ``odds``. It is still listed, with None for its odds.
    """
    described: dict[str, object] = {}
    if check.tags:
        chances = {tag.id: str(tag.chance) for tag in odds.tags}
        described["tags"] = {tag.id: chances.get(tag.id) for tag in check.tags}
    if check.tallies:
        counts = {tally.id: _chances_json(tally.distribution) for tally in odds.tallies}
        described["tallies"] = {tally.id: counts.get(tally.id) for tally in check.tallies}
    if second_throw_of(check):
        described["second_throw"] = None
        if with_second_throw := odds_with_second_throw(check):
            described["second_throw"] = {"outcomes": _outcomes_json(with_second_throw)}
    return described


def fraction_text(fraction: Fraction | None) -> str | None:
    """Return a fraction as JSON has it: exact text such as "1/6", or null if it is unknown."""
    if fraction is None:
        return None
    return str(fraction)


def _chances_json(values: Distribution) -> dict[int, str]:
    """Return the chance of each value, as the text of an exact fraction such as "1/6"."""
    return {value: str(Fraction(weight, values.total_weight)) for value, weight in values.weights.items()}


def _outcomes_json(odds: Odds) -> list[dict[str, str]]:
    """Return each outcome's id, label and exact chance, for JSON."""
    sys.set_int_max_str_digits(0)  # 0 lifts the limit. Exact fractions can be longer than Python prints by default.
    return [
        {"id": outcome.id, "label": outcome.label, "probability": str(chance)}
        for outcome, chance in odds.chances().items()
    ]
