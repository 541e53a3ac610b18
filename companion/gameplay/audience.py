"""Who is looking, and whose numbers they may know. What they may not know is absent from their view."""

from collections.abc import Iterable

from msgspec import Struct, structs

from companion.engine.situation import Participant
from companion.engine.stakes import Stakes
from companion.gameplay.choosing.resolved_roll import ResolvedRoll
from companion.gameplay.choosing.targets import ResolvedTarget
from companion.gameplay.table import Table
from companion.storage.characters import GM_ID


class Audience(Struct, frozen=True):
    """Whoever is looking: the GM, one player, or everyone who can see the player display.

    For the GM, ``is_gm`` is set. For a player, ``player_id`` is their character's id. With neither, it is the display.

    ``player_set_the_scene`` is for a player's view of a roll whose difficulty and opponent they typed in themselves.
    """

    table: Table
    is_gm: bool = False
    player_id: int | None = None
    player_set_the_scene: bool = False

    def sees_numbers_of(self, character_id: int) -> bool:
        """Return whether this audience may know a character's numbers. For an opponent with no sheet, pass GM_ID."""
        if self.is_gm or character_id == self.player_id:
            return True
        character = self.table.characters.get(character_id)
        if character and character.is_hidden_foe:
            return False
        if character is None or character.foe:  # Someone unknown is kept as secret as a foe.
            return self.table.options.show_foe_numbers
        is_player_display = self.player_id is None
        if is_player_display:
            return True  # It shows every hero.
        # A player sees no other hero's sheet, but knows an opponent whose numbers they have typed in themselves.
        return character_id == GM_ID and self.player_set_the_scene

    def is_unaware_of(self, character_ids: Iterable[int]) -> bool:
        """Return whether any of these characters is a foe who is hidden from this audience."""
        if self.is_gm:
            return False
        return any(character_id in self.table.hidden_foes for character_id in character_ids)

    def sees_target(self, target: ResolvedTarget) -> bool:
        """Return whether this audience may know a target's numbers. A target with no sheet counts as the GM."""
        return self.sees_numbers_of(target.requested.character_id or GM_ID)

    def sees_all_targets(self, roll: ResolvedRoll) -> bool:
        """Return whether this audience may know the numbers of every one of a roll's targets."""
        return all(map(self.sees_target, roll.targets))

    def sees_odds(self, roll: ResolvedRoll) -> bool:
        """Return whether this audience may see a roll's odds.

        Where the targets roll in the roller's place, the odds would give away the targets' numbers.
        """
        targets_roll = roll.targeting and roll.targeting.targets_roll_instead
        if targets_roll:
            return self.sees_all_targets(roll)
        return True

    def visible_stakes(self, roll: ResolvedRoll) -> Stakes:
        """Return what a roll would do, as far as this audience may know. A target's hidden sheet is left out of it."""
        if self.sees_all_targets(roll):
            return roll.stakes
        targets = []
        for target in roll.targets:
            if self.sees_target(target):
                targets.append(target.participant)
            else:  # Keep only the name, and what was chosen for this target in this roll.
                targets.append(Participant(name=target.name, explicit_values=target.requested.overrides))
        return roll.game.stakes(structs.replace(roll.situation, targets=tuple(targets)))
