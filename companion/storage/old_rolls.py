"""Fills in, as they are read, what rolls of campaign formats 1 and 2 did not record. Their rows are never rewritten."""

import re

from msgspec.structs import replace

from companion.engine.roll import Roll, Shape
from companion.storage.entry import Version

# In the old formats, each game had only one other kind of roll with several parts.
_SHAPE_WITH_PARTS = {"power-roll": Shape.TARGETS, "kung-fu": Shape.TEAM, "runepunk": Shape.SQUAD, "dice": Shape.SERIES}


def brought_up_to_date(version: Version, system: str, move_name: str) -> Version:
    """Return a version of an old roll with its shape, and the condition that its move escapes, filled in."""
    is_current_format = version.roll.shape is not Shape.UNRECORDED
    if is_current_format:
        return version
    origin = version.origin
    if origin.situation and (escaped_condition := escaped_by_name(system, move_name)):
        origin = replace(origin, situation=replace(origin.situation, escaped_condition=escaped_condition))
    roll = replace(version.roll, shape=_shape(version.roll, system))
    return replace(version, roll=roll, origin=origin)


def escaped_by_name(system: str, move_name: str) -> str:
    """Return the condition that a move of an older format escapes. Those formats said so only by the move's name."""
    escape_grab = r"escape grab( \(.*\))?"  # The name may end with something in brackets.
    if system == "power-roll" and re.fullmatch(escape_grab, move_name.casefold()):
        return "grabbed"
    return ""


def _shape(roll: Roll, system: str) -> Shape:
    """Tell which kind of roll a stored one is, since older formats did not record that."""
    if roll.margin is not None:  # Only a contest is won or lost by a margin.
        return Shape.CONTEST
    if not roll.parts:
        return Shape.SOLO
    if roll.flags.get("group") and roll.flags.get("resisted"):  # An ability that made each target roll a test.
        return Shape.EACH
    if roll.flags.get("group"):
        return Shape.GROUP
    return _SHAPE_WITH_PARTS[system]
