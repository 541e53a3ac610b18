"""Which controls a roll offers, with the value that each shows."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from companion.engine.control_set import ControlSet
from companion.engine.controls import Control, Layer, Members, Notation, Number, Setup
from companion.gameplay.choosing.resolving import ResolvedRoll
from companion.gameplay.choosing.targets import ResolvedTarget
from companion.storage.characters import GM_ID


class Offered(Struct, frozen=True):
    """``layer`` is where a new value would go. A ``relative`` one shows what is added to the move's own number.

    A ``seldom_used`` one is kept out of the way until it is asked for or set.
    """

    control: Control
    value: Any
    layer: Layer
    relative: bool = False
    seldom_used: bool = False


_ORDER = (Layer.MOVE, Layer.SHEET, Layer.SCENE, Layer.ROLL, Layer.HOUSE)


def offered_controls(roll: ResolvedRoll) -> list[Offered]:
    """In the order in which they are shown. House rules are offered only to a GM with no move in hand."""
    game = roll.game
    offered = [
        Offered(control, roll.values[control.key], control.layer, seldom_used=control.seldom_used or not roll.move)
        for control in roll.adjusted.controls
    ]
    opposed = bool(roll.targets)
    for control in game.character_rules.panel(game.controls, roll.character.stats_in(game.id), roll.base):
        # The kind of roll has a place of its own, above the moves.
        if (
            control is game.kind
            or isinstance(control, Members)
            or (opposed and control.opposing)
            or control.unmet_need(roll.values)
        ):
            continue
        if control.layer is Layer.HOUSE and (roll.move or roll.character.id != GM_ID):
            continue
        if not (roll.move and (control.defining or control.layer is Layer.SHEET)):
            offered.append(_offered(control, roll.base, roll.values, in_hand=roll.move is not None))
    return _in_order(offered)


def target_controls(roll: ResolvedRoll, target: ResolvedTarget) -> list[Offered]:
    """Return what one target can be given for this roll."""
    offered = (_offered(control, target.base, target.values, in_hand=True) for control in target.controls)
    return in_targets_row(roll, offered)


def in_targets_row(roll: ResolvedRoll, offered: Iterable[Offered]) -> list[Offered]:
    """Those of a target's controls that are worth showing.

    For a lone one who does not roll, the roll's own controls serve. Theirs are shown only to take back what they
    were given among several.
    """
    targeting = roll.targeting
    if targeting is None or targeting.answer or targeting.resist or len(roll.targets) > 1:
        return list(offered)
    return [each for each in offered if each.control not in targeting.controls or each.value != each.control.default]


def setup_controls(controls: ControlSet, draft: Setup) -> list[Offered]:
    """Return the controls for a whole setup with no character behind it, as in the Lab and in an amendment."""
    offered = []
    for key, value in controls.applying(draft).items():
        control = controls.by_key[key]
        offered.append(Offered(control, value, control.layer, seldom_used=control.seldom_used))
    return _in_order(offered)


def is_the_players(offered: Offered, in_call: bool) -> bool:
    """Return whether a phone may set it: never a house rule or a sheet, and in a call only the player's own side."""
    control = offered.control
    if offered.layer in (Layer.HOUSE, Layer.SHEET) or control.gm_only:
        return False
    the_gms = control.layer is Layer.SCENE or control.opposing or control.challenge or isinstance(control, Notation)
    return not (in_call and the_gms)


def _offered(control: Control, base: Setup, values: Setup, in_hand: bool) -> Offered:
    key = control.key
    if not (in_hand and control.layer is Layer.MOVE):
        return Offered(control, values[key], control.layer, seldom_used=control.seldom_used)
    if isinstance(control, Number) and control.signed and control.accepts(values[key] - base[key]) and control.low < 0:
        return Offered(control, values[key] - base[key], Layer.ROLL, relative=True)
    return Offered(control, values[key], Layer.ROLL)


def _in_order(offered: list[Offered]) -> list[Offered]:
    return sorted(
        offered,
        key=lambda each: (
            _ORDER.index(each.layer),
            isinstance(each.control, Members),
            each.seldom_used,
            each.layer is Layer.ROLL and each.control.layer is Layer.MOVE,
        ),
    )
