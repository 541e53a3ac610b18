"""The setups that the Lab studies, and the words that tell them apart."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from companion.errors import InputError
from companion.systems.check import Check, Crowd
from companion.systems.controls import Members, Notation, Number, Setup
from companion.systems.game import Game
from companion.systems.odds import Odds, odds_of

LETTERS = "ABCDEF"
MOST_SETUPS = len(LETTERS)


@dataclass(frozen=True, eq=False)
class LabSetup:
    """``member`` names the one in a crowd whose odds are wanted. ``source`` says which roll of the table's it is."""

    game: Game
    draft: Setup
    member: str = ""
    source: str = ""

    @cached_property
    def values(self) -> Setup:
        return self.game.effective(self.draft)

    def with_values(self, values: Setup) -> LabSetup:
        return replace(self, draft={**self.draft, **values})

    @cached_property
    def whole_check(self) -> Check:
        """Raises InputError if this cannot be rolled."""
        return self.game.check(self.values)

    @property
    def members(self) -> dict[str, str]:
        """The values that ``member`` can take, with their labels. It is empty if there is nothing to choose."""
        try:
            crowd = self.whole_check
        except InputError:
            return {}
        if not isinstance(crowd, Crowd) or crowd.squad:
            return {}
        names = {name: name for name, _ in crowd.members}
        return {"": "All together"} | names if crowd.judge else names

    @property
    def check(self) -> Check:
        """The chosen member's own check. Where a crowd has no overall outcome, that is the first's unless chosen."""
        whole = self.whole_check
        if not isinstance(whole, Crowd) or (whole.judge and not self.member):
            return whole
        for name, own in whole.members:
            if self.member in ("", name):
                return own
        raise InputError(f"{self.member} is not in this roll.")

    @cached_property
    def odds(self) -> Odds:
        return odds_of(self.check, with_figures=False)

    @property
    def modifier(self) -> Number | None:
        """The widest of the roller's own controls that add to the total, if any applies."""
        own = (each for each in self.game.controls if not (each.opponents or each.unmet(self.values)))
        adding = (each for each in own if isinstance(each, Number) and each.signed)
        return max(adding, key=lambda each: each.high - each.low, default=None)

    def plus(self, amount: int) -> LabSetup:
        """The same roll with ``amount`` added. Raises InputError if it takes no modifier."""
        if self.modifier is None:
            raise InputError("This roll takes no modifier.")
        return self.with_values({self.modifier.key: self.values[self.modifier.key] + amount})


def names_of(setups: Sequence[LabSetup], varied: Collection[str]) -> list[str]:
    """Each one's letter, and what sets it apart from the others. The ``varied`` controls are not mentioned."""
    names = []
    for letter, setup in zip(LETTERS, setups, strict=False):
        rivals = [each for each in setups if each is not setup and each.game is setup.game]
        words = []
        if len(rivals) + 1 < len(setups):
            words = [setup.game.title, setup.whole_check.formula]
            rivals = [each for each in rivals if each.whole_check.formula == setup.whole_check.formula]
        differences = (each for rival in rivals for each in setup.game.differences(rival.values, setup.values, varied))
        words += dict.fromkeys(differences)
        if setup.source and not varied and all(each.source != setup.source for each in rivals):
            words = [setup.source]
        names.append(": ".join(filter(None, [letter, ", ".join([*words, *_whose(setup)])])))
    return names


def caption_of(setups: Sequence[LabSetup], varied: Collection[str]) -> str:
    """What all the setups have in common, in a line. It is empty if their games differ."""
    first, *others = setups
    if any(each.game is not first.game for each in others):
        return ""
    if others or varied:
        described = [_described(each, varied) for each in setups]
        title, words = first.game.title, [word for word in described[0] if all(word in each for each in described)]
    else:
        title, words = first.source or first.game.title, [first.whole_check.formula, first.whole_check.why]
    return ": ".join(filter(None, [title, ", ".join(filter(None, [*words, *([] if others else _whose(first))]))]))


def _described(setup: LabSetup, varied: Collection[str]) -> list[str]:
    """Its dice if they were typed, what is not a default, and the names of its members."""
    game, values = setup.game, setup.values
    dice = [each for each in game.controls if isinstance(each, Notation)]
    lists = [each for each in game.controls if isinstance(each, Members) and values[each.key]]
    return [
        *(values[each.key] for each in dice),
        *game.differences(game.defaults, values, [*varied, *(each.key for each in (*dice, *lists))]),
        *(name for each in lists for name, _ in each.listed(values[each.key])),
    ]


def _whose(setup: LabSetup) -> list[str]:
    member = setup.member or next(iter(setup.members), "")
    return [f"odds for {member}"] if member else []
