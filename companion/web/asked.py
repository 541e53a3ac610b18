"""The bodies of the requests that a seated phone posts. They are always about the character of the phone's seat."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from companion.dice.rethrowing import MOST_PICKED

Id = Annotated[int, Meta(ge=-(2**53), le=2**53)]  # The whole numbers that JavaScript holds exactly.
Ticket = Annotated[str, Meta(min_length=1, max_length=64)]


class _Asked(Struct, forbid_unknown_fields=True, kw_only=True, rename={"ticket": "request"}):
    """``ticket`` is the same in every retry.

    ``serial`` identifies the roll as the phone showed it, so that nothing is changed or rolled that was not seen.
    """

    ticket: Ticket
    serial: str | None = None


class ChangeAsked(_Asked, kw_only=True):
    """A change to the roll that is being set up."""

    call: bool = False  # Turn to the roll that the GM has called for.
    system: str | None = None  # A game's id.
    kind: str | None = None  # A kind of roll, such as a test.
    move: Id | None = None  # 0 chooses no move.
    only_target: Id | None = None  # The id of a character who is to replace all the targets.
    target: tuple[Id, bool] | None = None  # A character's id, and whether they are to be a target.
    target_change: tuple[Id, str, Any] | None = None  # A target's id, a control's key, and its value for that target.
    change: tuple[str, Any] | None = None  # A control's key, and its value.


_Dice = Annotated[tuple[Annotated[str, Meta(max_length=200)], ...], Meta(max_length=MOST_PICKED)]


class RollAsked(_Asked, kw_only=True, rename={"picked_dice": "dice", "roll_id_to_reroll": "reroll"}):
    faces: str | None = None  # The faces of real dice, as typed. With None, the app rolls.
    roll_id_to_reroll: Id | None = None  # The id of a roll to re-roll. With None, the selected roll is made.
    # For a re-roll whose dice the player picks: those that their phone showed as picked.
    picked_dice: _Dice | None = None
    late: bool = False  # It is no longer wanted: the phone only asks whether an earlier try made it.


class ActAsked(_Asked, kw_only=True, rename={"end_turn_in_round": "end_turn"}):
    """Something other than a roll, in the game whose id is ``system``.

    One of the six choices below says what. ``faces`` and ``late`` are as in ``RollAsked``.
    """

    system: str
    use: bool = False  # Use the selected move, which has no roll.
    end_turn_in_round: int | None = None  # The number of the round in which the player saw that it was their turn.
    recover: bool = False
    counter: tuple[str, Literal[-1, 1]] | None = None  # Its name, and what to add.
    extra: tuple[Id, str] | None = None  # A roll's id, and the label of something to spend on it or take back.
    pick: tuple[Id, _Dice] | None = None  # A roll's id, and the dice whose second throw is to have its odds shown.
    faces: str | None = None
    late: bool = False
