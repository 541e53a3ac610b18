"""Odds in words: for the command line, the clipboard and screen readers."""

from fractions import Fraction

from companion.dice.percent import percent
from companion.systems.check import Outcome
from companion.systems.odds import Odds, Spread


def outcome_lines(odds: Odds) -> list[str]:
    lines = []
    for outcome, chance in odds.chances().items():
        totals = totals_giving(odds, outcome) if chance else ""
        lines.append(f"{outcome.label}{f' ({totals})' if totals else ''}: {percent(chance)}")
    return lines + figure_lines(odds)


def figure_lines(odds: Odds) -> list[str]:
    return [f"{name}: {percent(chance)}" for name, chance in odds.figures]


def spread_lines(spread: Spread) -> list[str]:
    name = "Margin" if spread.of_margins else "Total"
    return [
        f"{name} {value}: {percent(Fraction(weight, spread.values.total))} ({spread.outcomes[value].label})"
        for value, weight in spread.values.weights.items()
    ]


def totals_giving(odds: Odds, outcome: Outcome) -> str:
    """The totals that really give an outcome, after any shift of tiers: "12 to 16"."""
    if not odds.weights[outcome]:
        return "impossible"
    if odds.spread.of_margins:
        return ""
    totals = [total for total, given in odds.spread.outcomes.items() if given.id == outcome.id]
    low, high = totals[0], totals[-1]
    from_bottom, to_top = low == odds.spread.values.lowest, high == odds.spread.values.highest
    if from_bottom and to_top:
        return "any total"
    if from_bottom or to_top:
        return f"{high} or lower" if from_bottom else f"{low} or more"
    return str(low) if low == high else f"{low} to {high}"
