"""A roll with everything looked up: what would be thrown, what to call it, and what stands in its way."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import msgspec
from msgspec import Struct

from companion.dice.faces import FaceSource
from companion.engine.character_rules import Description, Targeting
from companion.engine.check import Check
from companion.engine.controls import Layer, Setup
from companion.engine.fight import AdjustedSetup
from companion.engine.game import Game
from companion.engine.moves import Move
from companion.engine.names import Names
from companion.engine.roll import Roll
from companion.engine.rolling import roll_game
from companion.engine.situation import Situation
from companion.engine.stakes import Stakes
from companion.errors import InputError
from companion.gameplay.choosing.request import RollRequest
from companion.gameplay.choosing.targets import (
    ResolvedTarget,
)
from companion.storage.characters import Character
from companion.words import counted


class ResolvedRoll(Struct, frozen=True, eq=False, dict=True):
    """A request with everything looked up."""

    request: RollRequest
    game: Game
    character: Character
    move: Move | None
    targeting: Targeting | None  # The part that targets play in this roll; None if it takes none.
    targets: tuple[ResolvedTarget, ...]
    values_before_changes: Setup  # The values before this roll's own changes.
    values: Setup  # The values after those changes, but before conditions and circumstances add to them.
    layer_by_key: Mapping[str, Layer]  # The layer that each value came from.
    setup: Setup  # What the game's rule takes: the values, with what conditions and circumstances add.
    names: Names  # What the modifiers and the opponent are called when the roll is explained.
    name: str  # The move's name, or the name of a roll that has none.
    heading_suffix: str  # What follows that name, as in " on Orc".
    stale_value_notes: Sequence[str]  # A note for each stored value that the game no longer takes.
    situation: Situation
    adjusted_setup: AdjustedSetup  # ``setup`` again, with the reasons for what conditions and circumstances added.
    description: Description

    @property
    def heading(self) -> str:
        """What is rolled, and against whom, as in "Hammer on Orc". A roll with no name goes by its game's title."""
        return (self.name or self.game.title) + self.heading_suffix

    @cached_property
    def stakes(self) -> Stakes:
        """What the roll's outcomes would do to those in it, such as their damage and conditions."""
        return self.game.stakes(self.situation)

    @property
    def situation_to_store(self) -> Situation | None:
        """The situation to store with the roll. None if the roll does nothing to anyone, as it is then not needed."""
        if self.stakes.has_effects:
            return self.situation
        return None

    @property
    def target_ids_by_name(self) -> dict[str, int]:
        """The id of each character who is a target, by the name that they have in the roll."""
        return {target.name: target.character.id for target in self.targets if target.character}

    @property
    def answer_names(self) -> dict[str, str]:
        """The name of the move that each target answers with, by the name that they have in the roll."""
        if not (self.targeting and self.targeting.targets_answer):
            return {}
        return {target.name: target.move.name for target in self.targets if target.move}

    def exceeded_limit_words(self, stakes: Stakes) -> str:
        """Return the move's limit in words, such as "1 target", if more creatures have been chosen; otherwise ""."""
        if self.move is None or self.targeting is None:
            return ""
        if self.targeting.targets_answer:
            return ""  # In a contest, those who are chosen are opponents, whom the move's limit does not count.
        most_targets = self.move.most_targets
        if most_targets and stakes.creatures_hit > most_targets:
            return counted(most_targets, "target")
        return ""

    def notes_for_players(self, stakes: Stakes) -> list[str]:
        """Return the notes that a player may see. ``stakes`` are the roll's, with any hidden sheets left out."""
        notes = [*self.stale_value_notes, *self.adjusted_setup.notes]
        if limit := self.exceeded_limit_words(stakes):
            notes.append(f"{self.name} is for {limit}")
        return notes

    @property
    def notes(self) -> list[str]:
        """Everything that the GM should know about the setup, in words."""
        notes = [*self.description.notes, *self.notes_for_players(self.stakes)]
        is_contest = self.targeting and self.targeting.targets_answer
        if is_contest:
            for target in self.targets:
                if target.character and not target.move:
                    numbers = self.game.character_rules.numbers_in_short(target.values)
                    notes.append(f"{target.name} has no {self.game.move_word} here, so rolls {numbers}")
        for participant in self.situation.targets:
            if self.game.is_down(participant.stats, participant.foe):
                notes.append(f"{participant.name} is down")
        return notes + self._missing_stat_notes()

    def _missing_stat_notes(self) -> list[str]:
        """Return a note such as "Jade’s sheet has no Might or Agility" for each roller who lacks their move's stats."""
        rollers = [(target.name, target.character, target.move) for target in self.targets]
        only_targets_roll = self.targeting and (self.targeting.is_group or self.targeting.targets_roll_instead)
        if not only_targets_roll:
            rollers.insert(0, (self.character.name, self.character, self.move))
        notes = []
        for name, character, move in rollers:
            if character and move and (lacking := self._stats_lacking(character, move)):
                notes.append(f"{name}’s sheet has no {' or '.join(lacking)}")
        return notes

    def _stats_lacking(self, character: Character, move: Move) -> list[str]:
        """Return the names of the stats that a move uses, if the character has none of them. Any one would do."""
        stats = character.stats_in(self.game.id)
        if any(key in stats for key in move.stats_to_add):
            return []
        return [self.game.character_rules.addable_stat_labels[key] for key in move.stats_to_add]

    def target(self, name: str) -> ResolvedTarget:
        """Return the target with that name in the roll. Raises InputError if there is none."""
        for target in self.targets:
            if target.name == name:
                return target
        raise InputError(f"{name} is no longer a target.")

    @property
    def needs_no_roll(self) -> bool:
        """Whether the move is one that is simply used."""
        return bool(self.move and self.move.no_roll)

    @property
    def why_not_rollable(self) -> str:
        """Why there is nothing to roll, or why the targets do not suit the roll; empty if it can be made."""
        if self.needs_no_roll:
            return f"{self.name} has no roll."
        is_group_roll = self.targeting and self.targeting.is_group
        members_given = self.targets or self.request.flags  # On the command line, a flag can list them.
        if is_group_roll and not members_given:
            return "Choose the characters who take part, with the ring beside each name."
        if self.targeting and len(self.targets) > self.targeting.most_targets:
            limit = counted(self.targeting.most_targets, "target")
            return f"This roll takes at most {limit}. Click the ring of one to keep."
        return ""

    def refuse_if_unrollable(self) -> None:
        """Raise InputError if the move has no roll, or if the targets or the request's flags do not suit the roll."""
        if self.why_not_rollable:
            raise InputError(self.why_not_rollable)
        if self.request.flags:
            self._refuse_ignored_flags()

    def _refuse_ignored_flags(self) -> None:
        """Raise InputError if the request gives a flag that has no effect on this roll."""
        flag_set = self.game.flag_set
        flags_in_effect = flag_set.effective_values(flag_set.flags_from_setup(self.setup))
        # The finished setup has dropped any such flag. Put the request's back, so that ``validate`` finds it.
        flag_set.validate(flags_in_effect | self.request.flags)

    @cached_property
    def check(self) -> Check:
        """The check that the game's rule makes of the setup. Raises InputError if this cannot be rolled."""
        self.refuse_if_unrollable()
        return self.game.check(self.setup, self.names)

    def throw(self, source: FaceSource) -> Roll:
        """Throw the dice, and store nothing."""
        self.refuse_if_unrollable()
        return roll_game(self.game, self.setup, source, self.names, self.situation_to_store)

    @cached_property
    def fingerprint(self) -> str:
        """A text that changes if the roll's game, people, numbers, wording, cost or secrecy does.

        Sheets count only through those, so a target who merely loses some health leaves it the same roll.
        """
        game = self.game.id, self.game.homebrew_text
        people = self.character.id, self.character.name, self.target_ids_by_name, self.answer_names
        wording = self.heading, self.names, self.situation.outcome_texts
        cost = {}
        if self.move:
            cost = self.move.spends
        facts = game, people, self.setup, wording, cost, self.request.secret
        return msgspec.json.encode(facts, order="deterministic").decode()
