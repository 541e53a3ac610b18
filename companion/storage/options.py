"""A campaign's own settings."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.conditions import Condition


class CampaignOptions(Struct, frozen=True, omit_defaults=True):
    """A campaign's settings. ``house_rules`` holds the table's choices, by system. This is a stored format."""

    house_rules: dict[str, dict[str, Any]] = {}
    hidden_games: tuple[str, ...] = ()
    added_games: tuple[str, ...] = ()  # Of the published games that ship as homebrews.
    show_foes: bool = False  # Whether players may see foes' numbers.
    own_conditions: tuple[Condition, ...] = ()  # Those that the GM has named, with the last one used first.

    def with_rule(self, system: str, key: str, value: object) -> "CampaignOptions":
        """Return the options with one house rule of one game set."""
        rules_of_game = self.house_rules.get(system, {}) | {key: value}
        return replace(self, house_rules=self.house_rules | {system: rules_of_game})
