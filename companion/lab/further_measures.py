"""Measures beyond one outcome's chance: the shape of the total, damage, a re-roll, and rolls in a row."""

import math
import re
from fractions import Fraction
from functools import partial

from companion.dice.distribution import Distribution
from companion.dice.work_budget import OutOfReachError
from companion.engine.odds import odds_of
from companion.engine.outcomes import SUCCESS
from companion.engine.second_throws import odds_with_second_throw, second_throw_of
from companion.errors import InputError, quoted
from companion.games.dice import side_from_notation
from companion.lab.measures import ANY_SUCCESS, Measure
from companion.lab.setups import LabSetup
from companion.lab.study import Unit

PERCENTILE = "percentile"
ROLLS_NEEDED = "rolls needed"
_ROOT_DIGITS = 15  # A square root is seldom a fraction, so it is taken to this many decimal places.
_PLAIN_NUMBER = re.compile(r"[0-9]{1,9}(\.[0-9]{1,9})?")
_COMMA_OUTSIDE_BRACKETS = re.compile(r"[,;](?![^(){}]*[)}])")


def totals_of(setup: LabSetup) -> Distribution:
    """Return the distribution of a setup's total."""
    if setup.odds.spread is None:
        raise InputError("This roll has no one total.")
    return setup.odds.spread.distribution


def _standard_deviation(setup: LabSetup) -> Fraction:
    """Return the root of the mean squared distance of the total from its mean."""
    totals = totals_of(setup)
    sum_of_squares = sum(total**2 * weight for total, weight in totals.weights.items())
    sum_of_weights = totals.total_weight
    variance = Fraction(sum_of_squares, sum_of_weights) - totals.mean**2
    # ``isqrt`` gives only whole numbers, so scale up first to keep the root's decimal places.
    scale = 10**_ROOT_DIGITS
    scaled_root = math.isqrt(math.floor(variance * scale**2))
    return Fraction(scaled_root, scale)


def percentile_measure(percent: int) -> Measure:
    """Return the measure of the lowest total that at least ``percent`` in 100 throws are at or under."""
    label = f"Percentile {percent}"
    if percent == 50:
        label = "Median"
    return Measure(key=PERCENTILE, label=label, read=partial(_percentile, Fraction(percent, 100)), unit=Unit.NUMBER)


def _percentile(share: Fraction, setup: LabSetup) -> Fraction:
    """Return the lowest total that at least this ``share`` of a setup's throws are at or under."""
    return Fraction(totals_of(setup).percentile(share))


def _expected_damage(setup: LabSetup) -> Fraction:
    """Return the mean damage, from the amount that has been typed for each of a setup's outcomes."""
    chances = setup.odds.chances()
    amounts = [text.strip() for text in _COMMA_OUTSIDE_BRACKETS.split(setup.damage_by_outcome_text)]
    if len(amounts) != len(chances) or not all(amounts):
        names = " / ".join(outcome.label for outcome in chances)
        raise InputError(f"Under Damage on the left, type {len(chances)} numbers or dice with commas, for: {names}.")
    damage = Fraction()
    for (outcome, chance), amount in zip(chances.items(), amounts, strict=True):
        try:
            damage += chance * _mean_of(amount)
        except OutOfReachError:  # It is an InputError too, but does not mean that the amount is mistyped.
            raise
        except InputError as error:
            raise InputError(f"The damage for {outcome.label}, {quoted(amount)}, cannot be read. {error}") from None
    return damage


def _mean_of(amount: str) -> Fraction:
    """Return the mean of some damage, such as "7.5" or "2d6 + 1". A throw that comes to less than 0 deals none."""
    if _PLAIN_NUMBER.fullmatch(amount):
        return Fraction(amount)
    totals = side_from_notation(amount).dice.distribution()
    damage_dealt = totals.map(lambda total: max(0, total))
    return damage_dealt.mean


def _success_with_reroll(setup: LabSetup) -> Fraction:
    """Return the chance of success if a failure is re-rolled: by the game's own rule, or else simply made again."""
    check = setup.check
    if second_throw_of(check):
        if not any(SUCCESS in outcome.tags for outcome in check.outcomes):
            raise InputError("Mark an outcome with success = true in the homebrew, to say when to throw again.")
        odds = odds_with_second_throw(check)
        if odds is None:
            raise OutOfReachError
        return odds.chance_of_outcomes_tagged(SUCCESS)
    if check.reroll and setup.game.reroll_rules.chance_label:
        # The game works this chance out itself, as one of the figures beside its odds.
        figure_by_label = dict(odds_of(check).figures)
        return figure_by_label[setup.game.reroll_rules.chance_label]
    chance_to_fail_twice = (1 - ANY_SUCCESS.read(setup)) ** 2
    return 1 - chance_to_fail_twice


def successes_words(successes: int) -> str:
    """Return a number of successes in words, such as "3 successes"."""
    if successes == 1:
        return "1 success"
    return f"{successes} successes"


def rolls_needed_measure(successes: int) -> Measure:
    """Return the measure of how many rolls it takes on average to succeed so many times."""
    label = f"Rolls to reach {successes_words(successes)}, mean"
    return Measure(key=ROLLS_NEEDED, label=label, read=partial(_mean_rolls_needed, successes), unit=Unit.NUMBER)


def _mean_rolls_needed(successes: int, setup: LabSetup) -> Fraction:
    """Return how many rolls of a setup it takes, on average, to succeed so many times."""
    chance = ANY_SUCCESS.read(setup)
    if chance == 0:
        raise InputError("This roll never succeeds.")
    return successes / chance


MEAN = Measure(key="mean", label="Mean total", read=lambda setup: totals_of(setup).mean, unit=Unit.NUMBER)
DEVIATION = Measure(key="deviation", label="Standard deviation", read=_standard_deviation, unit=Unit.NUMBER)
DAMAGE = Measure(key="damage", label="Expected damage", read=_expected_damage, unit=Unit.NUMBER)
WITH_REROLL = Measure(key="re-roll", label="Success with a re-roll", read=_success_with_reroll, tone="good")
SHAPE_OF_TOTAL = (MEAN, DEVIATION, *map(percentile_measure, (10, 50, 90)))
