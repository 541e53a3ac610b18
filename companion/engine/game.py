"""A game: its controls, the rule that turns their values into a check, and what else it declares."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

from msgspec import field

from companion.engine.character_rules import CharacterRules
from companion.engine.check import Check
from companion.engine.conditions import CONDITIONS_STAT
from companion.engine.control_set import ControlSet
from companion.engine.controls import Control, Kind, Layer, Setup, Stats
from companion.engine.counters import CounterRule, counter_words, counters_in
from companion.engine.fight import FightRules
from companion.engine.flags import FlagSet
from companion.engine.montage import MontageRules
from companion.engine.names import NO_NAMES, Names, named_check
from companion.engine.rerolls import RerollRules
from companion.engine.roll import Roll
from companion.engine.situation import Situation
from companion.engine.stakes import Stakes
from companion.engine.turns import ACTED_STAT, TurnRules
from companion.errors import quoted
from companion.words import joined


class Game(ControlSet, frozen=True, kw_only=True):
    """All that the general code knows of a game. Only ``id``, ``title``, ``controls`` and ``rule`` are needed."""

    id: str
    rule: Callable[[Setup], Check]
    own_flag_set: FlagSet | None = None  # If the public controls are not simply the game's own.
    character_rules: CharacterRules = field(default_factory=CharacterRules)
    counter_rules: tuple[CounterRule, ...] = ()
    reroll_rules: RerollRules = field(default_factory=RerollRules)
    fight: FightRules | None = None
    turns: TurnRules = field(default_factory=TurnRules)
    montage_rules: MontageRules | None = None
    move_word: str = "move"  # What the game calls a saved roll, such as "skill".
    reminder: str = ""  # A short reminder of the rules, shown with the controls.
    credit: str = ""  # To a published game's makers.
    homebrew_text: str = ""  # A homebrew's text, from which it can be made again.

    @property
    def moves_title(self) -> str:
        """The heading over a character's saved rolls, such as "Skills"."""
        return f"{self.move_word.capitalize()}s"

    @cached_property
    def flag_set(self) -> FlagSet:
        """The controls as they are written outside the app: on the command line, in files and in stored rolls."""
        return self.own_flag_set or FlagSet(self.title, self.controls)

    @cached_property
    def kind_control(self) -> Kind | None:
        """The control that groups a character's moves, if the game has several kinds of them."""
        for control in self.controls:
            if isinstance(control, Kind) and control.layer is Layer.MOVE:
                return control
        return None

    @cached_property
    def all_controls(self) -> Mapping[str, Control]:
        """The rule's controls, and those that only a roll with characters has, by key."""
        controls = [*self.controls, *self.character_rules.extra_controls]
        if self.fight:
            controls += self.fight.situation_controls
        return {control.key: control for control in controls}

    @cached_property
    def all_defaults(self) -> Setup:
        """The default of each of ``all_controls``, by key."""
        return {key: control.default for key, control in self.all_controls.items()}

    @cached_property
    def tracker_controls(self) -> Mapping[str, Control]:
        """The stats that change every turn and that a character file can give, by key. Counters are not among them."""
        trackers: list[Control | None] = [ACTED_STAT]
        if self.fight:
            trackers += [
                self.fight.health_control,
                self.fight.temporary_health_control,
                self.fight.captain_control,
                CONDITIONS_STAT,
            ]
        return {tracker.key: tracker for tracker in trackers if tracker}

    def layer_of(self, key: str) -> Layer | None:
        """Return where a control's value is kept, or None if the game has no such control."""
        if key not in self.all_controls:
            return None
        return self.all_controls[key].layer

    def check(self, values: Setup, names: Names = NO_NAMES) -> Check:
        """Validate the values, and return the check that the game's rule makes of them, labelled with ``names``."""
        setup = self.validate(values)
        return named_check(self.rule(setup), names)

    def accepted_values(self, values: Setup) -> dict[str, Any]:
        """Return the stored values that the game still takes. An edited homebrew may no longer take them all."""
        controls = self.all_controls
        return {key: value for key, value in values.items() if key in controls and controls[key].accepts(value)}

    def whole_setup_from(self, values: Setup) -> Setup:
        """Make a whole setup from stored values, leaving out what no longer fits."""
        return {**self.defaults, **self.accepted_values(values)}

    def misfits(self, values: Setup) -> list[str]:
        """Return a clause for each stored value that the game no longer takes, as when a homebrew has been edited."""
        fitting = self.accepted_values(values)
        refused = [key for key in values if key not in fitting]
        return [f"{key} {quoted(values[key])} no longer fits this game" for key in refused]

    def setup_of(self, roll: Roll) -> Setup:
        """Return the whole setup that a stored roll was made with."""
        return self.whole_setup_from(self.flag_set.setup_from_flags(roll.flags))

    def stakes(self, situation: Situation) -> Stakes:
        """Return the object that works out what a roll's outcomes would do to those in the ``situation``."""
        if self.fight:
            return self.fight.stakes(situation)
        return Stakes(situation)

    def is_down(self, stats: Stats, foe: bool) -> bool:
        """Return whether a creature is out of the fight. Nobody ever is in a game that keeps no wounds."""
        return self.fight is not None and self.fight.is_down(stats, foe)

    def state_line(self, stats: Stats, foe: bool) -> str:
        """Describe a character in a few words, to stand under their name."""
        parts = self.character_rules.sheet_words(stats)
        if self.fight:
            parts.append(self.fight.state_words(stats, foe))
        hidden_if_empty = {rule.name for rule in self.counter_rules if not rule.always_offered}
        shown_counts = {}
        for name, count in counters_in(stats).items():
            if count == 0 and name in hidden_if_empty:
                continue
            shown_counts[name] = count
        parts += counter_words(self.counter_rules, shown_counts)
        return joined(" · ", *parts)
