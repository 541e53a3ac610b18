"""One of the setups that the Lab studies."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.chances import Odds
from companion.engine.check import Check, Crowd
from companion.engine.controls import Control, Members, Number, Setup
from companion.engine.game import Game
from companion.engine.odds import odds_of
from companion.errors import InputError

LETTERS = "ABCDEF"
MOST_SETUPS = len(LETTERS)
ALL_TOGETHER = ""  # The ``member_name`` of a setup in which no single member of a crowd has been chosen.


class LabSetup(Struct, frozen=True, eq=False, dict=True):
    """A game and values for its controls.

    ``draft`` has the values as they were entered, and ``values`` has them as the rule reads them. ``member_name`` names
    the member of a crowd whose odds are wanted. ``copied_from`` names the table's roll that the setup began as, if any.
    ``damage_by_outcome_text`` has an amount for each outcome, worst first, as it was typed: "0, 2d6 + 3". ``name`` is
    the user's own.
    """

    game: Game
    draft: Setup
    member_name: str = ALL_TOGETHER
    copied_from: str = ""
    damage_by_outcome_text: str = ""
    name: str = ""

    @cached_property
    def values(self) -> Setup:
        """The controls' values as the rule reads them, with those that do not apply back at their defaults."""
        return self.game.effective_values(self.draft)

    def with_values(self, values: Setup) -> LabSetup:
        return replace(self, draft={**self.draft, **values})

    @cached_property
    def whole_check(self) -> Check:
        """The check for the whole roll. Raises InputError if it cannot be rolled."""
        return self.game.check(self.values)

    @property
    def member_options(self) -> dict[str, str]:
        """The values that ``member_name`` can take, with their labels. It is empty if there is no choice."""
        try:
            crowd = self.whole_check
        except InputError:
            return {}
        if not isinstance(crowd, Crowd):
            return {}
        if crowd.is_squad:
            return {}  # A squad's members are all alike.
        names = {name: name for name, _ in crowd.members}
        has_overall_outcome = crowd.judge is not None
        if has_overall_outcome:
            return {ALL_TOGETHER: "All together"} | names
        return names

    @property
    def check(self) -> Check:
        """The check whose odds are studied: the chosen member's, or else the whole roll's.

        A crowd with no overall outcome has no odds of its own, so its first member stands in until one is chosen.
        """
        whole = self.whole_check
        if not isinstance(whole, Crowd):
            return whole
        none_is_chosen = self.member_name == ALL_TOGETHER
        has_overall_outcome = whole.judge is not None
        if none_is_chosen and has_overall_outcome:
            return whole
        for name, members_check in whole.members:
            if none_is_chosen or name == self.member_name:
                return members_check
        raise InputError(f"{self.member_name} is not in this roll.")

    @property
    def refusal(self) -> str:
        """The reason why the setup cannot be rolled, or "" if it can."""
        try:
            self.game.check(self.values)
        except InputError as refusal:
            return str(refusal)
        return ""

    @cached_property
    def odds(self) -> Odds:
        return odds_of(self.check, with_figures=False)

    @property
    def takes_modifier(self) -> bool:
        """Whether the roll has a control to which a modifier can be added."""
        values_a_modifier_would_change = self._values_with_added(amount=0)
        return bool(values_a_modifier_would_change)

    def with_modifier_added(self, amount: int) -> LabSetup:
        """Return the same roll with ``amount`` added. Raises InputError if it takes no modifier."""
        if not self.takes_modifier:
            raise InputError("This roll takes no modifier.")
        return self.with_values(self._values_with_added(amount))

    def _values_with_added(self, amount: int) -> Setup:
        """Return the values to change so that ``amount`` is added to the roll. There are none if it takes no modifier.

        The amount goes on the roller's own modifier; or, where a group rolls, on each member's.
        """
        rollers_controls = [
            control
            for control in self.game.controls
            if not (control.belongs_to_opponent or control.unmet_need(self.values))
        ]
        if key := _modifier_key_among(rollers_controls):
            return {key: self.values[key] + amount}
        for control in rollers_controls:
            members = self.values[control.key]
            if not isinstance(control, Members) or not members:
                continue
            if key := _modifier_key_among(control.fields):
                modified_members = [{**member, key: member.get(key, 0) + amount} for member in members]
                return {control.key: modified_members}
        return {}


def _modifier_key_among(controls: Sequence[Control]) -> str:
    """Return the key of the modifier with the widest range, or "" if there is none. A modifier is a signed number."""
    modifiers = [control for control in controls if isinstance(control, Number) and control.signed]
    if not modifiers:
        return ""
    widest = max(modifiers, key=lambda control: control.high - control.low)
    return widest.key
