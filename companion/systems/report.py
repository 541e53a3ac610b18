"""Odds in words: for the command line, the clipboard and screen readers."""

from fractions import Fraction

from companion.dice.percent import decimal, percent
from companion.systems.bins import bins_of
from companion.systems.check import Outcome
from companion.systems.effects import Effects, expected_damage
from companion.systems.odds import Odds, Spread

_MOST_LINES = 500


def outcome_lines(odds: Odds, effects: Effects) -> list[str]:
    lines = []
    for outcome, chance in odds.chances().items() if odds.overall else ():
        totals = totals_giving(odds, outcome) if chance and not odds.of_totals else ""
        effect = f" – {effects[outcome.id]}" if outcome.id in effects else ""
        lines.append(f"{outcome.label}{f' ({totals})' if totals else ''}: {percent(chance)}{effect}")
    lines += [f"{name}: {chances_line(part)} {damage_words(part, effects)}".strip() for name, part in odds.parts]
    return lines + figure_lines(odds, effects)


def chances_line(odds: Odds) -> str:
    return ", ".join(f"{outcome.label} {percent(chance)}" for outcome, chance in odds.chances().items() if chance)


def named_figures(odds: Odds, effects: Effects) -> list[tuple[str, str]]:
    """The figures that are worth telling beside the outcomes, each as its name and its value."""
    damage = expected_damage(odds, effects) if odds.overall else None
    figures = [] if damage is None else [("Expected damage", decimal(damage))]
    figures += [(name, percent(chance)) for name, chance in odds.figures]
    if odds.numeric and odds.spread:
        values = odds.spread.values
        figures += [("Mean", decimal(values.mean())), ("Range", f"{values.lowest:,} to {values.highest:,}")]
    return figures


def figure_lines(odds: Odds, effects: Effects) -> list[str]:
    return [f"{name}: {value}" for name, value in named_figures(odds, effects)]


def grouped_parts(odds: Odds) -> list[tuple[list[str], Odds]]:
    """A crowd's members, with those whose odds are the same taken together."""
    groups: dict[tuple[object, ...], tuple[list[str], Odds]] = {}
    for name, part in odds.parts:
        groups.setdefault(tuple(part.chances().items()), ([], part))[0].append(name)
    return list(groups.values())


def damage_words(odds: Odds, effects: Effects) -> str:
    damage = expected_damage(odds, effects)
    return "" if damage is None else f"{decimal(damage)} damage"


def spread_lines(spread: Spread) -> list[str]:
    """A line for each value; or for each bar of the chart, where there are hundreds."""
    if len(spread.outcomes) > _MOST_LINES:
        return [each.text for each in bins_of(spread)]
    name, total = "Margin" if spread.of_margins else "Total", spread.values.total
    lines, left = [], total
    for value, weight in spread.values.weights.items():
        outcome = "" if spread.outcomes[value].id == str(value) else f" ({spread.outcomes[value].label})"
        lines.append(
            f"{name} {value}: {percent(Fraction(weight, total))}{outcome}, at least {percent(Fraction(left, total))}"
        )
        left -= weight
    return lines


def totals_giving(odds: Odds, outcome: Outcome) -> str:
    """The totals that really give an outcome, after any shift of tiers: "12 to 16"."""
    if not odds.weights[outcome]:
        return "impossible"
    if odds.spread is None or odds.spread.of_margins:
        return ""
    totals = [total for total, given in odds.spread.outcomes.items() if given.id == outcome.id]
    low, high = totals[0], totals[-1]
    from_bottom, to_top = low == odds.spread.values.lowest, high == odds.spread.values.highest
    if from_bottom and to_top:
        return "any total"
    if from_bottom or to_top:
        return f"{high} or lower" if from_bottom else f"{low} or more"
    return str(low) if low == high else f"{low} to {high}"
