"""Odds in words: for the command line, the clipboard and screen readers."""

from fractions import Fraction

from companion.dice.percent import decimal, percent
from companion.engine.bins import bins_of
from companion.engine.chances import Odds, Spread, TallyOdds
from companion.engine.outcomes import Outcome
from companion.engine.stakes import NO_FORECAST, Forecast

UNKNOWN = "?"
_MOST_LINES = 500
_MOST_ON_A_LINE = 25


def outcome_lines(odds: Odds, forecast: Forecast = NO_FORECAST) -> list[str]:
    lines = []
    for outcome, chance in odds.chances().items() if odds.overall else ():
        totals = ""
        if chance and not odds.of_totals:
            totals = totals_giving(odds, outcome)
        effect = ""
        if outcome.id in forecast.wordings:
            effect = f" – {forecast.wordings[outcome.id].text}"
        lines.append(f"{outcome.label}{f' ({totals})' if totals else ''}: {percent(chance)}{effect}")
    return lines + part_lines(odds, forecast) + figure_lines(odds, forecast)


def part_lines(odds: Odds, forecast: Forecast) -> list[str]:
    """Return a line for each target or member that has odds of their own."""
    chances = {name: chances_line(part) for name, part in odds.parts}
    names = chances or (forecast.targets if len(forecast.targets) > 1 else ())
    lines = ((name, "; ".join(filter(None, [chances.get(name), prospect_words(forecast, name)]))) for name in names)
    return [f"{name}: {words}" for name, words in lines if words]


def chances_line(odds: Odds) -> str:
    return ", ".join(f"{outcome.label} {percent(chance)}" for outcome, chance in odds.chances().items() if chance)


def named_figures(odds: Odds, forecast: Forecast) -> list[tuple[str, str]]:
    """Return the figures that are worth telling beside the outcomes, each as its name and its value."""
    figures, overall = [], forecast.overall
    if forecast.deals_damage and forecast.tracked:
        figures.append(("Drops it" if forecast.drops_one else "Expected drops", drops_text(forecast, 2)))
    if forecast.deals_damage:
        figures.append(("Expected damage", UNKNOWN if overall.damage is None else decimal(overall.damage)))
    figures += [(name.capitalize(), _chance(chance, 2)) for name, chance in overall.potencies]
    figures += [(name, percent(chance)) for name, chance in odds.figures]
    if odds.numeric and odds.spread:
        values = odds.spread.values
        figures += [("Mean", decimal(values.mean)), ("Range", f"{values.lowest:,} to {values.highest:,}")]
    for tally in odds.tallies:
        figures += _tally_figures(tally)
    return figures + [(tag.label, percent(tag.chance)) for tag in odds.tags]


def _tally_figures(tally: TallyOdds) -> list[tuple[str, str]]:
    if not tally.opposite:
        return [(f"{tally.label}, mean", decimal(tally.values.mean))]
    above, below = tally.values.chance(lambda count: count > 0), tally.values.chance(lambda count: count < 0)
    return [(f"Net {tally.label.lower()}", percent(above)), (f"Net {tally.opposite.lower()}", percent(below))]


def tally_line(tally: TallyOdds) -> str:
    """Its chances on one line, or its range where they are many."""
    spread, values = tally.spread, tally.values
    if len(values.weights) > _MOST_ON_A_LINE:
        return f"{spread.name}: {values.lowest:,} to {values.highest:,}"
    chances = (f"{count} ({percent(Fraction(weight, values.total), 1)})" for count, weight in values.weights.items())
    return f"{spread.name}: {', '.join(chances)}"


def figure_lines(odds: Odds, forecast: Forecast) -> list[str]:
    figures = [f"{name}: {value}" for name, value in named_figures(odds, forecast)]
    return [*figures, *filter(None, [dropped_line(forecast), forecast.why_unknown])]


def drops_text(forecast: Forecast, places: int) -> str:
    """Return the chance to drop one creature; or the mean number, where there could be more."""
    drops = forecast.overall.drops
    if drops is None or forecast.drops_one:
        return _chance(drops, places)
    return decimal(drops, places)


def dropped_line(forecast: Forecast) -> str:
    """Return the chance of dropping each number, where there could be more than one."""
    if forecast.drops_one or len(forecast.dropped) < 2:
        return ""
    chances = (f"{number or 'none'} ({percent(chance, 1)})" for number, chance in enumerate(forecast.dropped) if chance)
    return f"How many drop: {', '.join(chances)}"


def prospect_words(forecast: Forecast, name: str) -> str:
    """Return what one of several targets can expect, such as "7.1 damage, drops 36%, prone 21%"."""
    prospect, words = forecast.targets.get(name), []
    if prospect is None:
        return ""
    if forecast.deals_damage:
        words.append(f"{UNKNOWN if prospect.damage is None else decimal(prospect.damage, 1)} damage")
    if forecast.deals_damage and forecast.tracked and prospect.drops != 0:
        drops = prospect.drops
        words.append(f"drops {decimal(drops, 1) if drops and prospect.squad else _chance(drops, 1)}")
    return ", ".join(words + [f"{what} {_chance(chance, 1)}" for what, chance in prospect.potencies])


def grouped_parts(odds: Odds, forecast: Forecast) -> list[tuple[list[str], Odds, str]]:
    """Return the members or targets, each with their ``prospect_words``.

    Those for whom all is the same are taken together.
    """
    parts = odds.parts or [(name, odds) for name in forecast.targets if len(forecast.targets) > 1]
    groups: dict[tuple[object, ...], tuple[list[str], Odds, str]] = {}
    for name, part in parts:
        words = prospect_words(forecast, name)
        groups.setdefault((words, part.total, *part.weights.values()), ([], part, words))[0].append(name)
    return list(groups.values())


def _chance(chance: Fraction | None, places: int) -> str:
    if chance is None:
        return UNKNOWN
    return percent(chance, places)


def spread_lines(spread: Spread) -> list[str]:
    """Return a line for each value; or for each bar of the chart, where there are hundreds."""
    if len(spread.outcomes) > _MOST_LINES:
        return [bar.text for bar in bins_of(spread)]
    name, total = spread.name, spread.values.total
    lines, left = [], total
    for value, weight in spread.values.weights.items():
        if spread.outcomes[value].id == str(value):
            outcome = ""
        else:
            outcome = f" ({spread.outcomes[value].label})"
        lines.append(
            f"{name} {value}: {percent(Fraction(weight, total))}{outcome}, at least {percent(Fraction(left, total))}"
        )
        left -= weight
    return lines


def totals_giving(odds: Odds, outcome: Outcome) -> str:
    """Return the totals that really give an outcome, after any shift of tiers: "12 to 16".

    Empty unless a run of them does.
    """
    if not odds.weights[outcome]:
        return "impossible"
    if odds.spread is None or odds.spread.of_margins:
        return ""
    given = odds.spread.outcomes
    totals = [total for total, each in given.items() if each.id == outcome.id]
    if not totals or sum(map(odds.spread.values.weights.__getitem__, totals)) != odds.weights[outcome]:
        return ""
    low, high = totals[0], totals[-1]
    if any(low < total < high and each.id != outcome.id for total, each in given.items()):
        return ""
    from_bottom, to_top = low == odds.spread.values.lowest, high == odds.spread.values.highest
    if from_bottom and to_top:
        return "any total"
    if (from_bottom or to_top) and low != high:
        if from_bottom:
            return f"{high} or lower"
        return f"{low} or more"
    if low == high:
        return str(low)
    return f"{low} to {high}"
