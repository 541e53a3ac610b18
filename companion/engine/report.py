"""Odds in words: for the command line, the clipboard and screen readers.

``Odds`` give the chance of each outcome. A ``Forecast`` says what those would do to the targets: damage, how many are
*dropped* (taken out of the fight), and the chance of each *potency* (an effect that lands only on a low enough score).
"""

from fractions import Fraction

from msgspec.structs import replace

from companion.dice.percent import decimal_text, percent
from companion.engine.bins import bins_of
from companion.engine.chances import Odds, Spread, TallyOdds
from companion.engine.outcomes import Outcome
from companion.engine.stakes import NO_FORECAST, Forecast
from companion.words import joined

UNKNOWN = "?"
DROPS_IT = "Drops it"
EXPECTED_DAMAGE = "Expected damage"
_MOST_LINES = 500
_MOST_ON_A_LINE = 25


def outcome_lines(odds: Odds, forecast: Forecast = NO_FORECAST) -> list[str]:
    """Return all the odds as lines of text: the outcomes, then each member's, then the figures."""
    lines = []
    if odds.has_overall_outcome:
        lines = [_outcome_line(odds, forecast, outcome, chance) for outcome, chance in odds.chances().items()]
    return lines + part_lines(odds, forecast) + figure_lines(odds, forecast)


def _outcome_line(odds: Odds, forecast: Forecast, outcome: Outcome, chance: Fraction) -> str:
    """Return a line such as "Tier 2 (12 to 16): 35% – 5 damage"."""
    line = outcome.label
    label_needs_totals = chance > 0 and not odds.outcomes_are_totals
    if label_needs_totals and (totals := totals_giving(odds, outcome)):
        line += f" ({totals})"
    line += f": {percent(chance)}"
    if outcome.id in forecast.wordings:
        line += f" – {forecast.wordings[outcome.id].text}"
    return line


def part_lines(odds: Odds, forecast: Forecast) -> list[str]:
    """Return a line for each of several targets or members: their own chances, and what the roll may do to them."""
    chances_by_name = {name: chances_line(part) for name, part in odds.members_odds}
    if not chances_by_name and len(forecast.by_target) > 1:
        # The targets share the roll's chances, and differ only in what it does to them.
        # So each still gets a line, but with no chances of its own.
        chances_by_name = dict.fromkeys(forecast.by_target, "")
    lines = []
    for name, own_chances in chances_by_name.items():
        if words := joined("; ", own_chances, prospect_words(forecast, name)):
            lines.append(f"{name}: {words}")
    return lines


def chances_line(odds: Odds) -> str:
    """Return the possible outcomes on one line, such as "Lose 40%, Tie 10%, Win 50%"."""
    return ", ".join(f"{outcome.label} {percent(chance)}" for outcome, chance in odds.chances().items() if chance)


def screen_figures(odds: Odds, forecast: Forecast) -> list[tuple[str, str]]:
    """Return the figures to show beside the chart's bars, each as its name and its value to one decimal place.

    It leaves out a figure that only repeats a bar, and the chance of anything that cannot happen.
    """
    if forecast.overall.expected_drops == 0:
        forecast = replace(forecast, can_drop_targets=False)  # This leaves out the figures about dropping a target.
    new_figures = [(name, chance) for name, chance in odds.figures if not _repeats_a_bar(name, chance, odds)]
    possible_figures = tuple((name, chance) for name, chance in new_figures if chance)
    possible_tags = tuple(tag for tag in odds.tags if tag.chance)
    shown_odds = replace(odds, figures=possible_figures, tags=possible_tags)
    return named_figures(shown_odds, forecast, places=1)


def _repeats_a_bar(name: str, chance: Fraction, odds: Odds) -> bool:
    """Return whether a figure repeats one of the chart's bars: an outcome has the same name and the same chance."""
    # There may be thousands of outcomes, so a chance is worked out only for the one whose name matches.
    for outcome, weight in odds.weights.items():
        if outcome.label.casefold() == name.casefold():
            return Fraction(weight, odds.total_weight) == chance
    return False


def named_figures(odds: Odds, forecast: Forecast, places: int = 2) -> list[tuple[str, str]]:
    """Return the figures that are worth telling beside the outcomes, such as ("Expected damage", "7.25").

    ``places`` is the number of decimal places.
    """
    figures = _forecast_figures(forecast, places)
    figures += [(name, percent(chance, places)) for name, chance in odds.figures]
    if odds.total_matters and odds.spread:  # The total itself matters, as with plain dice.
        values = odds.spread.distribution
        figures += [("Mean", decimal_text(values.mean, places)), ("Range", f"{values.lowest:,} to {values.highest:,}")]
    for tally in odds.tallies:
        figures += _tally_figures(tally, places)
    figures += [(tag.label, percent(tag.chance, places)) for tag in odds.tags]
    return figures + [(name, UNKNOWN) for name in odds.unknown_figures]


def _forecast_figures(forecast: Forecast, places: int) -> list[tuple[str, str]]:
    """Return the name and value of each figure for what a roll does to its targets: drops, kills, damage, potencies."""
    figures = []
    overall = forecast.overall
    can_drop_a_target = forecast.deals_damage and forecast.can_drop_targets
    can_only_kill = overall.expected_drops == 0 and overall.expected_kills  # A dying hero cannot be dropped again.
    if can_drop_a_target and not can_only_kill:
        name = "Expected drops"
        if forecast.has_one_creature:  # There is only one creature to drop, so the figure is a chance.
            name = DROPS_IT
        figures.append((name, drops_text(forecast, places)))
    if overall.expected_kills:
        name = "Expected kills"
        if forecast.has_one_creature:
            name = "Kills them"
        figures.append((name, kills_text(forecast, places)))
    if forecast.deals_damage:
        name = EXPECTED_DAMAGE
        if forecast.before_defences:
            name += ", before defences"
        figures.append((name, damage_text(overall.expected_damage, places)))
    for effect, chance in overall.potency_chances:
        figures.append((effect.capitalize(), percent_or_unknown(chance, places)))
    return figures


def _tally_figures(tally: TallyOdds, places: int) -> list[tuple[str, str]]:
    """Return a tally's mean; or, if it has an opposite, the chance that each of the two comes out ahead."""
    if not tally.opposite:
        return [(f"{tally.label}, mean", decimal_text(tally.distribution.mean, places))]
    # The opposite counts against the tally, so a count below 0 means that the opposite is ahead.
    above = tally.distribution.chance(lambda count: count > 0)
    below = tally.distribution.chance(lambda count: count < 0)
    return [
        (f"Net {tally.label.lower()}", percent(above, places)),
        (f"Net {tally.opposite.lower()}", percent(below, places)),
    ]


def tally_line(tally: TallyOdds) -> str:
    """Return a tally's chances on one line, as in "Hits: 0 (25%), 1 (75%)"; or only its range, if that is long."""
    name = tally.spread.name
    values = tally.distribution
    if len(values.weights) > _MOST_ON_A_LINE:
        return f"{name}: {values.lowest:,} to {values.highest:,}"
    chances = []
    for count, weight in values.weights.items():
        chance = Fraction(weight, values.total_weight)
        chances.append(f"{count} ({percent(chance, places=1)})")
    return f"{name}: {', '.join(chances)}"


def figure_lines(odds: Odds, forecast: Forecast) -> list[str]:
    """Return a line for each figure, then any on how many targets drop and on why the damage is unknown."""
    lines = [f"{name}: {value}" for name, value in named_figures(odds, forecast)]
    if how_many_drop := dropped_line(forecast):
        lines.append(how_many_drop)
    if forecast.why_unknown:
        lines.append(forecast.why_unknown)
    return lines


def drops_text(forecast: Forecast, places: int) -> str:
    """Return the chance to drop a lone target, or the mean number dropped of several. "?" if it is unknown."""
    expected_drops = forecast.overall.expected_drops
    if expected_drops is None or forecast.has_one_creature:
        return percent_or_unknown(expected_drops, places)
    return decimal_text(expected_drops, places)


def kills_text(forecast: Forecast, places: int) -> str:
    """Return the chance to kill a lone hero, or the mean number killed of several. "?" if it is unknown."""
    expected_kills = forecast.overall.expected_kills
    if expected_kills is None or forecast.has_one_creature:
        return percent_or_unknown(expected_kills, places)
    return decimal_text(expected_kills, places)


def dropped_line(forecast: Forecast) -> str:
    """Return a line such as "How many drop: none (20%), 1 (50%), 2 (30%)". Empty if one chance would say it all."""
    can_drop_any = len(forecast.chance_by_number_dropped) > 1  # The first chance is that of dropping none.
    if forecast.has_one_creature or not can_drop_any:
        return ""
    chances = []
    for number_dropped, chance in enumerate(forecast.chance_by_number_dropped):
        if chance:
            how_many = number_dropped or "none"
            chances.append(f"{how_many} ({percent(chance, places=1)})")
    return f"How many drop: {', '.join(chances)}"


def prospect_words(forecast: Forecast, name: str) -> str:
    """Return what the target called ``name`` can expect, such as "7.1 damage, drops 36%, prone 21%"."""
    prospect = forecast.by_target.get(name)
    if prospect is None:
        return ""
    words = []
    if forecast.deals_damage:
        words.append(f"{damage_text(prospect.expected_damage, places=1)} damage")
    can_drop_a_target = forecast.deals_damage and forecast.can_drop_targets
    if can_drop_a_target and prospect.expected_drops != 0:  # None means unknown, and is shown as "?".
        # For a squad it is a number of minions, not a chance.
        if prospect.is_squad and prospect.expected_drops is not None:
            words.append(f"drops {decimal_text(prospect.expected_drops, places=1)}")
        else:
            words.append(f"drops {percent_or_unknown(prospect.expected_drops, places=1)}")
    if prospect.expected_kills:
        words.append(f"kills {percent(prospect.expected_kills, places=1)}")
    words += [f"{effect} {percent_or_unknown(chance, places=1)}" for effect, chance in prospect.potency_chances]
    return ", ".join(words)


def damage_text(expected_damage: Fraction | None, places: int) -> str:
    """Return a mean damage to so many decimal ``places``, or "?" if it is unknown."""
    if expected_damage is None:
        return UNKNOWN
    return decimal_text(expected_damage, places)


def grouped_parts(odds: Odds, forecast: Forecast) -> list[tuple[list[str], Odds, str]]:
    """Group the members or targets whose odds and expected damage are the same, so that they can share a row.

    Returns each group's names, its odds, and what it can expect in words.
    """
    parts = list(odds.members_odds)
    if not parts and len(forecast.by_target) > 1:  # They all have the roll's own odds.
        parts = [(name, odds) for name in forecast.by_target]
    groups: dict[tuple[object, ...], tuple[list[str], Odds, str]] = {}
    for name, own_odds in parts:
        expectation = prospect_words(forecast, name)
        group_key = (expectation, own_odds.total_weight, *own_odds.weights.values())
        if group_key not in groups:
            groups[group_key] = ([], own_odds, expectation)
        names_in_group, _, _ = groups[group_key]
        names_in_group.append(name)
    return list(groups.values())


def percent_or_unknown(chance: Fraction | None, places: int) -> str:
    if chance is None:
        return UNKNOWN
    return percent(chance, places)


def spread_lines(spread: Spread) -> list[str]:
    """Return a line for each total or margin, such as "Total 12: 9% (Tier 2), at least 45%".

    Where there are hundreds of values, there is a line for each bar of the chart instead.
    """
    if len(spread.outcomes) > _MOST_LINES:
        return [bar.text for bar in bins_of(spread)]
    name = spread.name
    total_weight = spread.distribution.total_weight
    lines = []
    weight_at_least = total_weight  # The weight of this value and of every higher one.
    for value, weight in spread.distribution.weights.items():
        line = f"{name} {value}: {percent(Fraction(weight, total_weight))}"
        outcome = spread.outcomes[value]
        if outcome.id != str(value):  # With plain dice the outcome is the total, which is not worth saying twice.
            line += f" ({outcome.label})"
        lines.append(f"{line}, at least {percent(Fraction(weight_at_least, total_weight))}")
        weight_at_least -= weight
    return lines


def totals_giving(odds: Odds, outcome: Outcome) -> str:
    """Return the totals that really give an outcome, after any shift of tiers, such as "12 to 16".

    An outcome with no chance gives "impossible". The result is empty for a contest, and wherever the outcome does not
    come from one unbroken run of totals and from nothing else.
    """
    if not odds.weights[outcome]:
        return "impossible"
    spread = odds.spread
    if spread is None or spread.of_margins:
        return ""
    totals = [total for total, given in spread.outcomes.items() if given.id == outcome.id]
    # The weights fall short if the outcome can also come from a total whose outcome "depends on the dice".
    comes_from_these_alone = sum(spread.distribution.weights[total] for total in totals) == odds.weights[outcome]
    if not comes_from_these_alone:
        return ""
    low = min(totals)
    high = max(totals)
    run_is_broken = any(low < total < high and given.id != outcome.id for total, given in spread.outcomes.items())
    if run_is_broken:
        return ""
    return _range_words(
        low, high, from_bottom=low == spread.distribution.lowest, to_top=high == spread.distribution.highest
    )


def _range_words(low: int, high: int, from_bottom: bool, to_top: bool) -> str:
    """Return a range of totals in words. It is open at an end where it reaches the lowest or highest possible."""
    if from_bottom and to_top:
        return "any total"
    if low == high:
        return str(low)
    if from_bottom:
        return f"{high} or lower"
    if to_top:
        return f"{low} or more"
    return f"{low} to {high}"
