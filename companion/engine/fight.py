"""What a game with wounds and conditions declares. A game that has none leaves all of this out."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct

from companion.dice.distribution import Distribution
from companion.engine.chances import Odds
from companion.engine.changes import TakeDamage
from companion.engine.character_rules import Targeting
from companion.engine.conditions import Condition, conditions_in, with_condition
from companion.engine.controls import Control, Controls, Number, Setup, Stats
from companion.engine.effects.clauses import Vocabulary
from companion.engine.moves import Action
from companion.engine.situation import Participant, Situation
from companion.engine.stakes import Stakes
from companion.engine.wounding import WoundingStakes

LED = "led"  # The tracker of a squad whose captain is up, and who therefore has the captain's benefit.


class AdjustedSetup(Struct, frozen=True):
    """A setup after conditions and circumstances have added to it.

    ``reasons`` say what they added. ``applicable_circumstances`` are the circumstances that could apply to this roll.
    """

    setup: Setup
    reasons: tuple[str, ...] = ()
    applicable_circumstances: Controls = ()
    notes: Sequence[str] = ()


class Toll(Struct, frozen=True):
    """Health that a creature loses for acting, as from bleeding. Nothing reduces it.

    ``amount`` may have dice in it, as in "1d6 + 2". If it cannot be worked out it is empty, and ``missing_stat`` names
    the stat that the sheet lacks.
    """

    name: str
    amount: str
    missing_stat: str = ""


class Recovery(Struct, frozen=True):
    """How much a creature heals by spending one from a counter. ``name`` is as in "a Recovery"."""

    name: str
    counter: str
    healing: int


class Blow(Struct, frozen=True):
    """What one outcome of a roll does to its one target. ``weight`` is that outcome's share of the roll's odds."""

    weight: int
    damage: Distribution  # After the target's defences, and before temporary health takes any.
    conditions: tuple[Condition, ...]  # Those that land, and that could change a later roll against the target.
    why_conditions_unknown: str = ""


class FightRules:
    """Wounds and conditions at their plainest: damage comes off health, and a condition is only noted.

    A game needs only to give ``health_control``, which is a tracker, and ``full_health_control``, which is one of its
    stats.
    """

    health_control: Number
    full_health_control: Number
    temporary_health_control: Number | None = None  # The tracker that damage comes off first, if the game has one.
    captain_control: Control | None = None  # The tracker that says who leads a squad, if squads can have captains.
    # What a condition of the GM's own naming can give, each with its label.
    custom_condition_effects: Mapping[str, str] = {}
    action_labels: Mapping[Action, str] = {}  # The parts of a turn that a move can take, each with its label.
    vocabulary = Vocabulary()  # How its outcome texts name conditions and types of damage.
    conditions: tuple[str, ...] = ()  # The conditions that the GM is offered.
    conditions_with_source: tuple[str, ...] = ()  # The conditions that remember who caused them.
    escapable_conditions: tuple[str, ...] = ()  # The conditions that a move can free its roller from.
    keywords: tuple[str, ...] = ()  # The keywords of a move that matter to its roll.
    circumstances: Controls = ()  # What the command line can switch on by name.
    situation_controls: Controls = ()  # The circumstances, and all else that ``adjusted_setup`` and ``stakes`` read.
    has_round_odds = False  # Whether the game has ``blows``, and so the odds of dropping a target within a round.

    # What a roll and a fight do to each other.

    def stakes(self, situation: Situation) -> Stakes:
        """Return the object that works out what a roll's outcomes would do to those in the ``situation``."""
        return WoundingStakes(situation, self.vocabulary, self.conditions_with_source)

    def adjusted_setup(self, setup: Setup, values: Setup, situation: Situation) -> AdjustedSetup:
        """Return a setup with the modifiers that conditions and circumstances give. By default they give none.

        ``setup`` holds only what the game's rule reads. ``values`` also holds the ``situation_controls``, such as which
        circumstances are switched on.
        """
        return AdjustedSetup(setup)

    def squad_count_controls(self, targeting: Targeting, roller: Stats, target: Stats) -> Controls:
        """Return the controls for how many minions attack this target, and how many are hit if the target is a squad.

        ``roller`` and ``target`` are the two sheets. A game without squads has no such controls.
        """
        return ()

    def values_for_most_attackers(self, roller: Stats) -> Setup:
        """Return the values to set on a target so that a squad attacks it with every minion that may.

        There are none by default, as only some games have squads.
        """
        return {}

    def blows(self, situation: Situation, odds: Odds) -> list[Blow]:
        """Return what each outcome does to a roll's one target, for the odds of a whole round.

        Only a game that ``has_round_odds`` gives this. It raises InputError, saying why, if the damage is unknown.
        """
        raise NotImplementedError

    def toll_for_acting(self, situation: Situation) -> Toll | None:
        """Return the health that the roller loses for making the move in this ``situation``, if they lose any."""
        return None

    def free_strike(self, roller: Stats, target_values: Setup) -> TakeDamage | None:
        """Return the damage that a creature can deal with no roll, or None if it has no such attack.

        ``target_values`` are what was chosen for the target, such as how many of the roller's minions attack it.
        """
        return None

    # A creature's state.

    def health_of(self, stats: Stats) -> int | None:
        """Return a creature's health now, or None if the sheet gives none. With no tracker, health is full."""
        health: int | None = stats.get(self.health_control.key, self.full_health_of(stats))
        return health

    def full_health_of(self, stats: Stats) -> int | None:
        """Return a creature's health when unhurt, or None if the sheet gives none."""
        return stats.get(self.full_health_control.key)

    def temporary_health_of(self, stats: Stats) -> int:
        """Return a creature's temporary health, which is 0 in a game that has none."""
        if self.temporary_health_control is None:
            return 0
        return int(stats.get(self.temporary_health_control.key, 0))

    def recovery(self, stats: Stats) -> Recovery | None:
        """Return how a creature can heal itself from one of its counters, or None if it cannot."""
        return None

    def least_count(self, stats: Stats, counter: str) -> int:
        """Return the least that one of a creature's counters can hold."""
        return 0

    def counter_help(self, stats: Stats, counter: str) -> str:
        """Return what a creature's sheet says of one of its counters, such as when it rises; or "" if nothing."""
        return ""

    def trackers_when_led(self, stats: Stats, led: bool) -> dict[str, Any]:
        """Return the trackers that change when a squad comes to be ``led`` by its captain, or stops being so."""
        return {LED: led or None}  # None takes the tracker away.

    def captains_benefit(self, stats: Stats) -> str:
        """Describe what a squad gains from a captain, as in "an edge on strikes"; or return "" if nothing is known."""
        return ""

    def why_not_gained(self, creature: Participant, condition: Condition) -> str:
        """Return why a creature cannot gain a condition, as in "immune to slowed"; or "" if it can."""
        return ""

    def lowest_health(self, stats: Stats) -> int:
        """Return the lowest that damage can take this creature's health."""
        return self.health_control.low

    def damage_taken(self, stats: Stats, damage: TakeDamage) -> int:
        """Return the health that a creature loses to some damage, after its defences."""
        return damage.amount

    def conditions_after_gaining(self, stats: Stats, new: Condition) -> list[Condition]:
        """Return a creature's conditions once it has gained ``new``. A game can have the new one replace others."""
        return with_condition(conditions_in(stats), new)

    def count_standing(self, stats: Stats) -> int:
        """Count the creatures on a sheet that are still standing. One whose health is not tracked always is.

        This is 1 or 0, except in a game where a squad of minions shares one sheet.
        """
        health = self.health_of(stats)
        if health is not None and health <= 0:
            return 0
        return 1

    def squad_size(self, stats: Stats) -> int:
        """Return how many minions a squad began with, or 0 if the sheet is one creature's."""
        return 0

    def is_down(self, stats: Stats, foe: bool) -> bool:
        """Return whether a creature is out of the fight. ``foe`` is for games in which heroes fight on at 0 health."""
        return not self.count_standing(stats)

    def can_act(self, stats: Stats) -> bool:
        """Return whether a creature that is not down can take its turn. A condition may keep it from that."""
        return True

    def public_stats(self, stats: Stats) -> Stats:
        """Return the stats that players are given in place of a foe's secret sheet. By default there are none.

        A game adds made-up stats where a player needs them to set up a roll, as to choose how many minions are hit.
        """
        return {}

    def largest_squad(self, tags: Sequence[str]) -> int:
        """Return the most monsters of one kind that can share a sheet as a squad, or 0 if each needs its own.

        ``tags`` are the monster's, such as "minion". By default there are no squads.
        """
        return 0

    def squad_stats(self, size: int) -> Stats:
        """Return the stats that turn one monster's sheet into that of a squad of this size."""
        return {}

    # The same in words.

    def encounter_words(self, foes: Sequence[Stats]) -> str:
        """Say how strong some foes are together, as in "EV 24"; or return "" if the game has no measure of that."""
        return ""

    def down_word(self, stats: Stats, foe: bool) -> str:
        """Return the word for a creature that is out of the fight."""
        return "down"

    def health_words(self, stats: Stats, foe: bool) -> list[str]:
        """Describe the health of a creature that is not down, as in ["9 of 21"]. The list is empty if it has none.

        ``foe`` is for games that word a foe's health differently from a hero's.
        """
        health = self.health_of(stats)
        if health is None:
            return []
        if full := self.full_health_of(stats):
            words = [f"{health} of {full}"]
        else:
            words = [f"{self.health_control.label} {health}"]
        if temporary := self.temporary_health_of(stats):
            words.append(f"{temporary} temporary")
        return words

    def visible_states(self, stats: Stats) -> list[str]:
        """Return a creature's states that anyone could see, such as "dying". Call it only for one that is not down."""
        return []

    def badly_hurt_words(self, stats: Stats) -> str:
        """Return the game's word for a creature that anyone can see is badly hurt, if this one is; otherwise ""."""
        return ""

    def fall_words(self, before: Stats, after: Stats, foe: bool) -> str:
        """Return "down" if a creature was standing ``before`` a change to its sheet and is not ``after``; otherwise "".

        ``foe`` is for games in which heroes and foes fall differently.
        """
        if self.count_standing(after) < self.count_standing(before):
            return "down"
        return ""

    def state_words(self, stats: Stats, foe: bool) -> str:
        """Describe a creature, as in "9 of 21 · weakened"."""
        if self.is_down(stats, foe):
            return self.down_word(stats, foe)
        condition_names = dict.fromkeys(condition.name for condition in conditions_in(stats))  # Without repeats.
        return " · ".join([*self.health_words(stats, foe), *condition_names])
