"""How a homebrew of version 1 turns a setup into a check."""

import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, replace

from msgspec import Struct

from companion.dice.notation.advice import RuleInWordsError
from companion.dice.terms import Readings
from companion.engine.check import TOTAL, Outcome, Side, Solo, Verdict
from companion.engine.controls import Setup
from companion.errors import InputError
from companion.games.dice import side_of
from companion.games.homebrew.outcomes import shifted

PLACEHOLDER = re.compile(r"\{\s*(\w*)\s*\}")


class RuleChange(Struct, frozen=True):
    """``times`` says how often it applies to a setup: a number control's value, or else 1 or 0."""

    label: str
    times: Callable[[Setup], int]
    add: int = 0
    shift: int = 0
    thresholds: int = 0
    dice: str = ""


def filled_in(dice: str, setup: Setup) -> str:
    return PLACEHOLDER.sub(lambda found: str(int(setup[found[1]])), dice)


def released_side(dice: str, modifiers: tuple[tuple[str, int], ...] = ()) -> Side:
    """Words that look like a rule are a comment in this version, so they still roll, with a warning as the reason."""
    try:
        return replace(side_of(dice, modifiers), reasons=())
    except RuleInWordsError as error:
        return replace(side_of(error.as_comment, modifiers), reasons=(f"in the file’s dice, {error.problem}",))


@dataclass(frozen=True)
class TotalsRule:
    """``starts`` holds the lowest total of each outcome but the first."""

    dice: str
    effects: tuple[RuleChange, ...]
    outcomes: tuple[Outcome, ...]
    starts: tuple[int, ...]

    def __call__(self, setup: Setup) -> Solo:
        active = [(effect, times) for effect in self.effects if (times := effect.times(setup))]
        dice = [self.dice, *(effect.dice for effect, _ in active if effect.dice)][-1]
        shift = sum(effect.shift * times for effect, times in active)
        raised = sum(effect.thresholds * times for effect, times in active)
        try:
            side = released_side(
                filled_in(dice, setup), tuple((effect.label, effect.add * times) for effect, times in active)
            )
        except InputError as error:
            values = ", ".join(f"{key} {setup[key]}" for key in PLACEHOLDER.findall(dice))
            raise InputError(f"With {values}, the dice are {filled_in(dice, setup)}. {error}") from None

        def judge(readings: Readings) -> Verdict:
            return shifted(self.outcomes, bisect_right(self.starts, readings[TOTAL] - raised), shift)

        reasons = tuple(filter(None, (_reason(effect, times) for effect, times in active)))
        return Solo(actor=replace(side, reasons=reasons + side.reasons), outcomes=self.outcomes, judge=judge)


def _reason(effect: RuleChange, times: int) -> str:
    if steps := effect.shift * times:
        return f"{effect.label}: {abs(steps)} {'up' if steps > 0 else 'down'}"
    if effect.thresholds:
        return f"{effect.label} {effect.thresholds * times}"
    return "" if effect.add else effect.label
