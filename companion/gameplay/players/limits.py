"""Which rolls a phone may make, and which of their dice are its player's."""

from companion.dice.faces import Draw, FaceSource, RandomFaces, WantedFace, face_source_from_text, thrower_of
from companion.dice.pool import Pool
from companion.engine.check import Check, Series
from companion.errors import InputError
from companion.gameplay.choosing.resolved_roll import ResolvedRoll

MOST_DICE = 200


def refuse_unfit_for_phone(roll: ResolvedRoll, gm_called_for_it: bool) -> None:
    """Raise InputError if a phone may not make a roll."""
    is_group_roll = roll.targeting and roll.targeting.is_group
    has_chosen_members = bool(roll.targets)  # A group roll's members are its targets.
    if is_group_roll and not (gm_called_for_it or has_chosen_members):
        raise InputError("Ask the GM to call for a roll of the whole group.")
    # Only the roller's dice need counting, as no control lets anyone else throw many.
    rollers_dice = sum(pool.count for pool in _rollers_pools(roll.check))
    if rollers_dice > MOST_DICE:
        raise InputError(f"A phone can roll at most {MOST_DICE} dice.")


def faces_are_digits(check: Check) -> bool:
    """Return whether the roller's faces can be typed on a keyboard that has only digits."""
    return all(not pool.die.marks and pool.die.lowest >= 0 for pool in _rollers_pools(check))


class PlayersFaces(FaceSource):
    """The faces that a player has typed for their own dice, if any. The laptop throws everyone else's."""

    def __init__(self, typed: str | None, player_name: str) -> None:
        super().__init__()
        self._own = face_source_from_text(typed)
        self._others = RandomFaces()
        self._player_name = player_name

    def next(self, wanted: WantedFace) -> Draw:
        """Return the next face: from what the player typed if the die is theirs, and otherwise at random."""
        # In a group roll, the player's dice go by their name like any other member's.
        thrower = thrower_of(wanted.slot)
        is_players_die = thrower in ("", self._player_name)  # The roller's own dice have no thrower's name.
        if is_players_die:
            return self._own.next(wanted)
        return self._others.next(wanted)

    def finish(self) -> None:
        """Raise InputError if the player typed more faces than the roll used."""
        self._own.finish()


def _rollers_pools(check: Check) -> list[Pool]:
    """Return the dice that the roller first throws."""
    sides = [check.actor_throw]  # It is None for a group or a squad, where each member throws their own dice.
    if isinstance(check, Series):  # The roller makes every roll of a series.
        sides = [member.actor_throw for _, member in check.members]
    pools: list[Pool] = []
    for side in sides:
        if side:
            pools.extend(side.dice.pools())
    return pools
