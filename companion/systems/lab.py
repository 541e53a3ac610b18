"""Studies for tuning dice: a sweep, a comparison and a match of thresholds. Each is a chart, a table and a finding."""

import json
import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, pairwise

from msgspec import Struct

from companion.dice.distribution import Distribution
from companion.dice.percent import decimal, percent, points
from companion.dice.work_budget import spend
from companion.errors import InputError
from companion.systems.controls import Choice, Control, Counter, Number, Setup, Toggle
from companion.systems.game import Game
from companion.systems.games.dice import side_of
from companion.systems.odds import Odds, odds_of
from companion.words import listed

MOST_POINTS = 200
_MOST_TOTALS = 2000
_SIDE_TONES = ("mixed", "great")


class Series(Struct, frozen=True):
    name: str
    tone: str
    chances: Sequence[Fraction]


class Study(Struct, frozen=True):
    """Each series has a chance for each of the ``points`` along ``axis``. ``homebrew`` is TOML that holds a match."""

    axis: str
    points: Sequence[str]
    series: Sequence[Series]
    finding: str = ""
    as_bars: bool = False
    homebrew: str = ""

    def rows(self) -> list[list[str | float]]:
        """The table with its heading. Chances are fractions of 1, as a spreadsheet's percent format expects."""
        rows: list[list[str | float]] = [[self.axis, *(series.name for series in self.series)]]
        for index, point in enumerate(self.points):
            name = int(point) if re.fullmatch(r"[-+]?[0-9]+", point) else point
            rows.append([name, *(float(series.chances[index]) for series in self.series)])
        return rows


def sweepable(game: Game, draft: Setup) -> list[Control]:
    setup = game.effective(draft)
    kinds = Number | Toggle | Choice
    return [control for control in game.controls if isinstance(control, kinds) and not control.unmet(setup)]


def usual_range(control: Number, game: Game, draft: Setup) -> tuple[int, int]:
    """Where a sweep starts out: around the control's value, or for an unset target, across the totals."""
    now = game.effective(draft)[control.key]
    if isinstance(control, Counter):
        return 0, len(control.steps)
    if now is None:
        actor = game.check_draft(draft).actor
        ends = [end + actor.bonus for end in actor.dice.bounds()] if actor else [0, 20]
        low, high = (min(max(end, control.low), control.high) for end in ends)
        # Most of a wide range is too unlikely to show anything, unless the dice are open-ended.
        if high - low > 40 and actor and not any(pool.explode_on for pool in actor.dice.pools()):
            low = (low + high) // 2 - 20
        return low, min(high, low + 40)
    return max(control.low, now - 10), min(control.high, now + 10)


def sweep(game: Game, draft: Setup, control: Control, low: int, high: int) -> Study:
    labels: dict[object, str] = {False: "off", True: "on"}
    if isinstance(control, Choice):
        labels = dict(control.options)
    elif isinstance(control, Number):
        if not 0 <= high - low < MOST_POINTS:
            raise InputError(f"Sweep upwards, across at most {MOST_POINTS} values.")
        labels = {value: control.text(value) for value in range(low, high + 1)}
    columns = [_odds(game, {**draft, control.key: value}) for value in labels]
    if any(odds.of_totals for odds in columns):
        raise InputError("These dice have totals, not outcomes. Sweep the target, or set one.")
    chances = [odds.chances() for odds in columns]
    outcomes = dict.fromkeys(outcome for each in chances for outcome in each)
    series = [
        Series(outcome.label, outcome.tone, [each.get(outcome, Fraction()) for each in chances]) for outcome in outcomes
    ]
    return Study(control.title, list(labels.values()), series, as_bars=not isinstance(control, Number))


def compare(*setups: tuple[Game, Setup]) -> Study:
    names = [f"{'AB'[index]}: {game.check_draft(draft).formula}" for index, (game, draft) in enumerate(setups)]
    both = [_odds(game, draft) for game, draft in setups]
    findings = [
        f"{name}. {_worth_of_one(*studied, odds)}" for name, studied, odds in zip(names, setups, both, strict=True)
    ]
    totals = any(odds.of_totals for odds in both)
    chances = [
        _by_total(odds) if totals else {each.label: chance for each, chance in odds.chances().items()} for odds in both
    ]
    labels = list(dict.fromkeys(label for each in chances for label in each))
    if totals:
        labels.sort(key=int)
    series = [
        Series(name, tone, [each.get(label, Fraction()) for label in labels])
        for name, tone, each in zip(names, _SIDE_TONES, chances, strict=True)
    ]
    return Study("Total" if totals else "Outcome", labels, series, "\n".join(findings), as_bars=len(labels) <= 30)


def thresholds_of(game: Game, draft: Setup) -> list[int]:
    """The totals at which the outcome changes."""
    odds = _odds(game, draft)
    if odds.spread is None or odds.of_totals:
        return []
    return [total for (_, below), (total, outcome) in pairwise(odds.spread.outcomes.items()) if outcome != below]


def match(game: Game, draft: Setup, thresholds: Sequence[int], dice: str) -> Study:
    """Finds rising thresholds on ``dice`` whose chances of being reached are, in sum, closest to those given."""
    thresholds = thresholds or thresholds_of(game, draft)
    if not 0 < len(thresholds) < 10 or any(low >= high for low, high in pairwise(thresholds)):
        raise InputError("Give the totals at which each better tier starts, rising, such as 8 11. There can be nine.")
    source, side = _values(_odds(game, draft)), side_of(dice)
    target = _manageable(side.dice.distribution())
    wanted = [_at_least(source, threshold) for threshold in thresholds]
    found = _closest(wanted, target)
    reached = [_at_least(target, threshold) for threshold in found]
    names = (
        f"{game.check_draft(draft).formula} at {_listed(thresholds)}",
        f"{side.formula} at {_listed(found)}",
    )
    series = [
        Series(name, tone, [upper - lower for upper, lower in pairwise([Fraction(1), *chances, Fraction()])])
        for name, tone, chances in zip(names, _SIDE_TONES, (wanted, reached), strict=True)
    ]
    gap = max(abs(old - new) for old, new in zip(series[0].chances, series[1].chances, strict=True))
    finding = f"Closest: {names[1]}. No tier moves by more than {decimal(gap * 100, 1)} points."
    tiers = [f"Tier {number}" for number in range(1, len(found) + 2)]
    return Study("Tier", tiers, series, finding, as_bars=True, homebrew=_homebrew(side.formula, found))


def _odds(game: Game, draft: Setup) -> Odds:
    return odds_of(game.check_draft(draft))


def _values(odds: Odds) -> Distribution:
    if odds.spread is None:
        raise InputError("A roll for several at once has no single total to study.")
    return _manageable(odds.spread.values)


def _manageable(values: Distribution) -> Distribution:
    if len(values.weights) > _MOST_TOTALS:
        raise InputError(f"The lab takes dice with at most {_MOST_TOTALS:,} totals.")
    spend(300 * len(values.weights))
    return values


def _by_total(odds: Odds) -> dict[str, Fraction]:
    values = _values(odds)
    return {str(value): Fraction(weight, values.total) for value, weight in values.weights.items()}


def _worth_of_one(game: Game, draft: Setup, odds: Odds) -> str:
    if odds.of_totals:
        values = _values(odds)
        best = percent(Fraction(max(values.weights.values()), values.total), 1)
        return f"Mean {decimal(values.mean())}; +1 adds up to {best.replace('%', ' points')} against a target."
    setup = game.effective(draft)
    for control in sweepable(game, draft):
        if isinstance(control, Number) and control.signed and control.accepts(setup[control.key] + 1):
            before, after = odds.chances(), _odds(game, {**draft, control.key: setup[control.key] + 1}).chances()
            changes = [
                f"{each.label} {points(after[each] - before[each])}" for each in before if after[each] != before[each]
            ]
            return f"+1 {control.label.lower()} is worth, in points: {', '.join(changes) or 'nothing'}."
    return ""


def _at_least(values: Distribution, threshold: int) -> Fraction:
    return Fraction(sum(weight for value, weight in values.weights.items() if value >= threshold), values.total)


def _closest(wanted: Sequence[Fraction], values: Distribution) -> list[int]:
    totals = list(values.weights)[1:]
    if len(totals) < len(wanted):
        raise InputError(f"Those dice have too few totals for {len(wanted) + 1} tiers.")
    reached = [1 - Fraction(below, values.total) for below in accumulate(values.weights.values())]
    # best[n] is the least error, and its thresholds, using only the first n totals.
    best: list[tuple[Fraction, list[int]] | None] = [(Fraction(), [])] * (len(totals) + 1)
    for chance in wanted:
        placed: list[tuple[Fraction, list[int]] | None] = [None]
        for total, reach, before in zip(totals, reached, best, strict=False):
            here = before and (before[0] + abs(reach - chance), [*before[1], total])
            placed.append(min(filter(None, [placed[-1], here]), default=None))
        best = placed
    assert best[-1]
    return best[-1][1]


def _listed(numbers: Sequence[int]) -> str:
    return listed([str(number) for number in numbers])


def _homebrew(dice: str, thresholds: Sequence[int]) -> str:
    """Everything but the version and the name."""
    lines = [
        f"dice = {json.dumps(dice, ensure_ascii=False)}",
        "",
        "[[controls]]",
        'key = "modifier"',
        'kind = "number"',
        "add = 1",
    ]
    for number, start in enumerate([None, *thresholds], 1):
        lines += ["", "[[outcomes]]", f'id = "tier_{number}"', *([] if start is None else [f"from = {start}"])]
    return "\n".join(lines) + "\n"
