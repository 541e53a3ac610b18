"""A hero's heroic resource, Recoveries, surges and Victories."""

from typing import Any

from companion.engine.amounts import is_amount
from companion.engine.counters import MOST_COUNTED
from companion.exchange.forge_steel.features import Features
from companion.exchange.forge_steel.node import Node
from companion.exchange.forge_steel.numbers import HeroNumbers
from companion.exchange.markup import as_plain_sentences, without_markdown
from companion.games.power_roll.counters import RECOVERIES, SURGES, VICTORIES
from companion.words import MOST_NAME

_MOST_DEBT = 99


def resource_name(features: Features) -> str:
    """Return the name of the hero's own heroic resource, or "" if they have none."""
    resource = features.resource(name="")  # An empty name asks for the hero's own.
    if resource is None:
        return ""
    return _name_of(resource)


def resource_stats(features: Features, numbers: HeroNumbers, remarks: list[str]) -> dict[str, Any]:
    """Return the stats that describe the hero's heroic resource: its name, its gain each turn and its debt.

    The debt is how far below 0 it can go. A gain that cannot be read is reported in ``remarks``.
    """
    resource = features.resource(name="")  # An empty name asks for the hero's own.
    if resource is None:
        return {}
    stats: dict[str, Any] = {"resource": _name_of(resource)}
    at_turn_start = [gain.text("value") for gain in _gains(resource, features) if _comes_at_turn_start(gain)]
    if at_turn_start:
        latest_gain = at_turn_start[-1]  # A later feature improves on an earlier one.
        if is_amount(latest_gain):
            stats["resource_per_turn"] = latest_gain
        else:
            remarks.append(f"the {stats['resource']} gained each turn could not be read, and is left to the table")
    if resource.node("data").raw("canBeNegative"):  # A talent can go as far below 0 as 1 + their Reason.
        stats["resource_debt"] = min(max(1 + numbers.scores["reason"], 0), _MOST_DEBT)
    return stats


def resource_reminders(features: Features) -> list[str]:
    """Return a list of one trait, which says how the heroic resource is gained other than at a turn's start.

    An example is "Tide: You get wet (once per round): +1." The list is empty if there are no such gains.
    """
    resource = features.resource(name="")  # With no name, this finds the hero's own heroic resource.
    if resource is None:
        return []
    gains = []
    for gain in _gains(resource, features):
        if not _comes_at_turn_start(gain):
            how_often = gain.text("frequency").lower().replace("per", "once per")  # The file has, say, "Per Round".
            when = gain.text("trigger").rstrip(".")
            if how_often:
                when += f" ({how_often})"
            gains.append(f"{when}: +{gain.text('value')}")
    if not gains:
        return []
    return [as_plain_sentences([f"{_name_of(resource)}:", *gains])]


def counters(hero: Node, features: Features, sheet: dict[str, Any]) -> dict[str, int]:
    """Return what each of the hero's counters holds in the file. ``sheet`` has the stats that were read from it."""
    state = hero.node("state")
    counts = {}
    for resource in features.of_type("Heroic Resource"):
        name = _name_of(resource)
        counts[name] = resource.node("data").number("value")
    counts[SURGES.name] = state.number("surges")
    if "max_recoveries" in sheet:
        counts[RECOVERIES.name] = sheet["max_recoveries"] - state.number("recoveriesUsed")
    counts[VICTORIES.name] = state.number("victories")
    return _within_limits(counts, sheet)


def _within_limits(counts: dict[str, int], sheet: dict[str, Any]) -> dict[str, int]:
    """Return the counts clamped to what each counter can hold. Only the heroic resource may go below 0."""
    within_limits = {}
    for name, count in counts.items():
        least = 0
        if name == sheet.get("resource"):
            least = -sheet.get("resource_debt", 0)
        within_limits[name] = min(max(count, least), MOST_COUNTED)
    return within_limits


def _name_of(resource: Node) -> str:
    """Return the name of a resource's counter, such as "Fury": without Markdown, within the limit, and never empty."""
    return without_markdown(resource.text("name"))[:MOST_NAME].strip() or "Heroic resource"


def _gains(resource: Node, features: Features) -> list[Node]:
    """Return the ways in which a resource rises, less those that a later feature has replaced."""
    later_gains = features.data_of_type("Heroic Resource Gain")
    replaced_tags = {tag for gain in later_gains for tag in gain.texts("replacesTags")}
    gains = [*resource.node("data").nodes("gains"), *later_gains]
    return [gain for gain in gains if gain.text("tag") not in replaced_tags]


def _comes_at_turn_start(gain: Node) -> bool:
    """Return whether a gain is the one at the start of a turn. Its tag is "start", "start 2" and so on."""
    return gain.text("tag").startswith("start") or gain.text("trigger").casefold() == "start of your turn"
