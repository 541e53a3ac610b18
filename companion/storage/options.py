"""A campaign's own settings."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.conditions import Condition


class RoundPlan(
    Struct,
    frozen=True,
    omit_defaults=True,
    rename={"target_id": "target", "left_out_ids": "left_out", "move_ids": "moves"},
):
    """What the GM has said of who follows up on one target in one round. This is a stored format.

    Characters and moves go by their ids.
    """

    round: int
    target_id: int
    left_out_ids: tuple[int, ...] = ()
    move_ids: dict[int, int] = {}  # The move that has been chosen for a character.

    def with_left_out(self, character_id: int, left_out: bool) -> "RoundPlan":
        """Return the plan with someone left out, or else counted again."""
        others = tuple(other for other in self.left_out_ids if other != character_id)
        if left_out:
            return replace(self, left_out_ids=(*others, character_id))
        return replace(self, left_out_ids=others)

    def with_move(self, character_id: int, move_id: int) -> "RoundPlan":
        """Return the plan with the move that the GM has chosen for someone to follow up with."""
        return replace(self, move_ids=self.move_ids | {character_id: move_id})


class CampaignOptions(Struct, frozen=True, omit_defaults=True, rename={"show_foe_numbers": "show_foes"}):
    """A campaign's settings. ``house_rules`` holds the table's choices, by system. This is a stored format."""

    house_rules: dict[str, dict[str, Any]] = {}
    hidden_games: tuple[str, ...] = ()
    added_games: tuple[str, ...] = ()  # Of the published games that ship as homebrews.
    show_foe_numbers: bool = False  # Whether players may see foes' numbers.
    own_conditions: tuple[Condition, ...] = ()  # Those that the GM has named, with the last one used first.
    round_plan: RoundPlan | None = None

    def with_rule(self, system: str, key: str, value: object) -> "CampaignOptions":
        """Return the options with one house rule of one game set."""
        rules_of_game = self.house_rules.get(system, {}) | {key: value}
        return replace(self, house_rules=self.house_rules | {system: rules_of_game})
