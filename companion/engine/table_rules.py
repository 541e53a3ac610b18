"""How a game is played with characters: what is on a sheet, and how sheets and targets become a setup."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from msgspec import Struct

from companion.engine.controls import MOST_MEMBERS, Choice, Control, Layer, Members, Need, Number, Setup
from companion.engine.moves import Move
from companion.engine.roll import Roll
from companion.engine.situation import Hit, Situation
from companion.engine.stakes import Stakes

Stats = Mapping[str, Any]
Controls = tuple[Control, ...]
Opponents = Sequence[tuple[str, Setup]]
Terms = dict[str, tuple[str, int]]


class Targeting(Struct, frozen=True, kw_only=True):
    """What the chosen targets are to a roll.

    In each ``role`` they can be given ``controls`` of their own for one roll. Those who ``answer`` roll a move too,
    and those who ``resist`` make the roller's in the roller's place.
    ``allies`` roll together, and are chosen apart from whom the two sides are fighting. ``chance`` heads their odds.
    """

    role: str
    joined_by: str
    controls: Controls = ()
    answer: bool = False
    resist: bool = False
    allies: bool = False
    most: int = MOST_MEMBERS
    chance: str = ""


class Situated(Struct, frozen=True):
    """A setup with what its situation adds, and the ``reasons``. ``controls`` are the choices that bear on that."""

    setup: Setup
    reasons: tuple[str, ...] = ()
    controls: Controls = ()
    notes: Sequence[str] = ()


class TableRules:
    """As it stands, this suits a game with no sheet and no targets. A game overrides what it needs.

    The ``values`` that these methods take hold the game's controls and its ``choices``.
    """

    stats: Controls = ()
    trackers: Controls = ()  # Stats that change every turn, and are stored apart from the sheet.
    usable: Mapping[str, str] = {}  # The stats that a move can use, with their labels.
    keywords: tuple[str, ...] = ()  # Those of a move's that bear on its roll.
    choices: Controls = ()  # Offered at the table in the place of controls that exclude each other.
    kind: Choice | None = None  # The one of those choices that sorts the moves.
    reroll_tracker: str = ""  # The tracker that a re-roll spends.
    reroll_pool: Number | None = None  # Or the heroes' pool that it comes from.
    circumstances: Controls = ()  # The choices that the command line can switch on by name.
    stakes: type[Stakes] = Stakes

    def implied(self, setup: Setup) -> Setup:
        """The choices that some values of the game's controls stand for."""
        return {}

    def with_implied(self, setup: Setup) -> dict[str, Any]:
        """The values, and the choices that they stand for. A choice that is given outright wins."""
        return {**self.implied(setup), **setup}

    def scene_with(self, values: Setup, named: Setup) -> dict[str, Any]:
        """A scene's values once a move has ``named`` some."""
        return {**values, **named}

    def panel(self, controls: Controls, stats: Stats, base: Setup) -> Controls:
        """The controls and choices that may be offered to someone who brings ``base`` to a roll."""
        return controls

    def move_controls(self, controls: Controls) -> Controls:
        """The controls that the sheet editor has a column for."""
        return tuple(each for each in controls if each.layer is Layer.MOVE)

    def standard_moves(self, stats: Stats, values: Setup) -> tuple[Move, ...]:
        """The moves that someone with this sheet has without saving them."""
        return ()

    def from_sheet(self, stats: Stats, uses: Sequence[str], own: Setup) -> Setup:
        """The values that a sheet gives a move whose ``own`` are given. A stat that is not on the sheet gives none."""
        return {each.key: stats[each.key] for each in self.stats if each.layer is Layer.SHEET and each.key in stats}

    def targeting(self, values: Setup) -> Targeting | None:
        """None if this roll takes no targets."""
        return None

    def target_controls(self, targeting: Targeting, roller: Stats, target: Stats) -> Controls:
        """What one target can be given for one roll."""
        return targeting.controls

    def outward(self, stats: Stats) -> Stats:
        """A sheet that offers the same choices as any other of its kind, and tells none of this one's numbers."""
        return {}

    def can_answer(self, move: Move) -> bool:
        """Whether a target who rolls may do so with this move."""
        return True

    def setup(self, values: Setup, opponents: Opponents) -> Setup:
        """The values of the game's controls, given each target's name and own values. Other keys are ignored."""
        return values

    def situated(self, setup: Setup, values: Setup, situation: Situation) -> Situated:
        return Situated(setup)

    def further_rerolls(self, roll: Roll) -> list[tuple[str, str]]:
        """Those that the check itself does not give: each as the side that takes it, and a label."""
        return []

    def without_rethrow(self, roll: Roll) -> Roll | None:
        """What a roll becomes, if spending a re-roll on it throws no dice."""
        return None

    def taken_back(self, stats: Stats, hit: Hit, later: Sequence[Hit]) -> Stats:
        """The trackers that undo a hit, on a sheet that may have changed since, as by the ``later`` hits."""
        return hit.before

    def renamed(self, stats: Stats, old: str, new: str | None) -> Stats:
        """The trackers that change when someone else is renamed; or, with no ``new`` name, leaves the table."""
        return {}

    def terms(self, stats: Stats, move: Move | None, base: Setup, values: Setup) -> Terms:
        """The table's names for the roller's modifiers. ``base`` is ``values`` before this roll's changes."""
        return {}

    def title(self, values: Setup) -> tuple[str, str]:
        """What a roll with no move is called, and a few words on how hard it is. Either may be empty."""
        return "", ""

    def notes(self, stats: Stats, values: Setup) -> list[str]:
        """What the roller might not expect of this roll, in words."""
        return []

    def move_line(self, values: Setup) -> str:
        """A few characters to stand beside a move's name, such as its die."""
        return ""

    def sheet_line(self, stats: Stats, foe: bool) -> str:
        """A few words to stand under a character's name."""
        return ""

    def is_down(self, stats: Stats, foe: bool) -> bool:
        """Whether they are out of the fight."""
        return False


class NumberToBeat(TableRules):
    """For a game whose ``target`` may be left out: a choice switches it on, and it then starts at ``usual``."""

    def __init__(self, target: Number, usual: int, without: str, help_text: str) -> None:
        self._against = Choice(
            key="against",
            label="Against",
            help=help_text,
            default="nothing",
            options={"nothing": without, "number": "A number"},
            inline=True,
            layer=Layer.SCENE,
            opposing=True,
        )
        chosen = Need("to a roll against a number", lambda values: values["against"] == "number")
        self._target = replace(target, default=usual, needs=(chosen,))
        self.choices = (self._against,)

    def implied(self, setup: Setup) -> Setup:
        return {} if setup.get("target") is None else {"against": "number"}

    def panel(self, controls: Controls, stats: Stats, base: Setup) -> Controls:
        others = (each for each in controls if each.key != "target" and not isinstance(each, Members))
        return *others, self._against, self._target

    def setup(self, values: Setup, opponents: Opponents) -> Setup:
        if opponents or values["against"] != "number":
            return {**values, "target": None}
        return {**values, "target": self._target.default if values["target"] is None else values["target"]}
