"""Which controls a roll offers, with the value that each shows."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from msgspec import Struct

from companion.engine.control_set import ControlSet
from companion.engine.controls import Control, Layer, Members, Notation, Number, Setup
from companion.gameplay.choosing.resolved_roll import ResolvedRoll
from companion.gameplay.choosing.targets import ResolvedTarget
from companion.storage.characters import GM_ID


class Offered(Struct, frozen=True):
    """A control as the panel shows it, with its value.

    ``layer`` is where a new value would go. With ``is_amount_to_add``, it shows what is added to the move's own number.
    A ``seldom_used`` one is kept out of the way until it is asked for or set.
    """

    control: Control
    value: Any
    layer: Layer
    is_amount_to_add: bool = False
    seldom_used: bool = False
    least: int = 0  # For a count in a roll that the GM has called for: the GM's part, which a player cannot lower.

    @property
    def is_set(self) -> bool:
        """Whether the value differs from the control's default."""
        return bool(self.value != self.control.default)


_LAYER_ORDER = (Layer.MOVE, Layer.SHEET, Layer.SCENE, Layer.ROLL, Layer.HOUSE)


def offered_controls(roll: ResolvedRoll) -> list[Offered]:
    """Return the controls for a roll's panel, in the order in which they are shown."""
    game = roll.game
    offered = []
    circumstances = (*roll.adjusted_setup.applicable_circumstances, *_on_but_inapplicable(roll))  # Such as flanking.
    for control in circumstances:
        # Without a move, every circumstance might apply, which would crowd the panel.
        seldom_used = control.seldom_used or not roll.move
        offered.append(Offered(control, roll.values[control.key], control.layer, seldom_used=seldom_used))
    games_own_controls = game.character_rules.controls_to_offer(
        game.controls, roll.character.stats_in(game.id), roll.values_before_changes
    )
    for control in games_own_controls:
        if _belongs_in_panel(control, roll):
            offered.append(_offered(control, roll.values_before_changes, roll.values, has_move=roll.move is not None))
    return _in_order(offered)


def _on_but_inapplicable(roll: ResolvedRoll) -> list[Control]:
    """Return the circumstances that are on but do not apply to this roll, so that they can be switched off."""
    if roll.game.fight is None:
        return []
    switched_on = [control for control in roll.game.fight.circumstances if roll.values[control.key]]
    applicable = roll.adjusted_setup.applicable_circumstances
    return [control for control in switched_on if control not in applicable]


def _belongs_in_panel(control: Control, roll: ResolvedRoll) -> bool:
    """Return whether the modifier panel shows a control. What a chosen move or its sheet decides is left out."""
    if control is roll.game.kind_control:
        return False  # It has a place of its own, above the moves.
    if isinstance(control, Members) or (roll.targets and control.describes_opponent):
        return False  # The chosen targets take its place.
    if control.unmet_need(roll.values):
        return False  # It would have no effect on this roll.
    if control.layer is Layer.HOUSE:
        return roll.move is None and roll.character.id == GM_ID  # Only the GM's custom roll shows the house rules.
    if roll.move is None:
        return True
    # A defining control is part of what the move is, so it cannot be changed for one roll.
    return not (control.defines_move or control.layer is Layer.SHEET)


def target_controls(roll: ResolvedRoll, target: ResolvedTarget) -> list[Offered]:
    """Return the controls to show in one target's row, such as an edge against that target alone."""
    # An edit in a target's row lasts only for this roll. ``has_move=True`` gives that, even when no move is chosen.
    offered = (
        _offered(control, target.values_before_changes, target.values, has_move=True) for control in target.controls
    )
    return worth_showing_for_target(roll, offered)


def worth_showing_for_target(roll: ResolvedRoll, offers: Iterable[Offered]) -> list[Offered]:
    """Return those of a target's controls that are worth showing.

    All are shown if there are several targets, or if the targets roll. With one target who does not roll, an edge
    against that target is the same as an edge on the roll, which the main panel offers. Such a modifier is then shown
    only if it is set, so that one left from when there were several targets can be taken back. Other controls, such as
    how many of a squad are hit, are always shown.
    """
    targeting = roll.targeting
    if targeting is None:
        return list(offers)
    is_rolled_by_targets = targeting.targets_answer or targeting.targets_roll_instead
    if is_rolled_by_targets or len(roll.targets) > 1:
        return list(offers)
    modifiers = targeting.controls
    return [offer for offer in offers if offer.control not in modifiers or offer.is_set]


def setup_controls(controls: ControlSet, draft: Setup) -> list[Offered]:
    """Return the controls for a whole setup with no character behind it, as in the Lab and in an amendment."""
    offered = []
    for key, value in controls.applicable_values(draft).items():
        control = controls.by_key[key]
        offered.append(Offered(control, value, control.layer, seldom_used=control.seldom_used))
    return _in_order(offered)


def player_may_set(offered: Offered, in_call: bool) -> bool:
    """Return whether a player may set a control from their phone.

    A player may never set a house rule or a value on a sheet. ``in_call`` says that the GM has asked for this roll,
    and so has fixed the dice, the scene (such as the difficulty), the opponent, and any control marked ``set_by_gm``.
    """
    control = offered.control
    if offered.layer in (Layer.HOUSE, Layer.SHEET) or control.gm_only:
        return False
    is_the_dice = isinstance(control, Notation)
    fixed_by_a_call = offered.layer is Layer.SCENE or control.describes_opponent or control.set_by_gm or is_the_dice
    return not (in_call and fixed_by_a_call)


def _offered(control: Control, base: Setup, values: Setup, has_move: bool) -> Offered:
    """Return a control as the panel offers it. ``base`` and ``values`` are from before and after this roll's changes.

    While a move is chosen, editing one of the move's own values changes only this roll, and not the saved move.
    """
    key = control.key
    belongs_to_chosen_move = has_move and control.layer is Layer.MOVE
    if not belongs_to_chosen_move:
        return Offered(control, values[key], control.layer, seldom_used=control.seldom_used)
    # A move's own modifier is shown as how far this roll differs from it, if the control can show that difference.
    can_be_negative = isinstance(control, Number) and control.signed and control.low < 0
    if can_be_negative and control.accepts(values[key] - base[key]):
        return Offered(control, value=values[key] - base[key], layer=Layer.ROLL, is_amount_to_add=True)
    return Offered(control, value=values[key], layer=Layer.ROLL)


def _in_order(offers: list[Offered]) -> list[Offered]:
    """Sort the controls by layer, with any list of members last. Within a layer, the most used come first."""
    return sorted(offers, key=_place)


class _Place(NamedTuple):
    """Where a control goes. Places sort by these fields in turn, and False comes before True."""

    lists_members: bool  # A list is long, and would push the roll's own modifiers out of sight.
    layer: int
    seldom_used: bool
    overrides_the_move: bool


def _place(offer: Offered) -> _Place:
    """Return the key by which a control is sorted in the panel."""
    return _Place(
        lists_members=isinstance(offer.control, Members),
        layer=_LAYER_ORDER.index(offer.layer),
        seldom_used=offer.seldom_used,
        overrides_the_move=offer.layer is Layer.ROLL and offer.control.layer is Layer.MOVE,
    )
