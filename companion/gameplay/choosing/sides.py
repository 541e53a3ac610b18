"""Choosing all the heroes, or all the foes, as targets."""

from companion.gameplay.choosing.selection import Selection
from companion.storage.characters import Character


def targetable_on_side(selection: Selection, foes: bool) -> list[Character]:
    """Return the foes, or else the heroes, who can be targeted and are not down. The "All" button chooses these."""
    game = selection.game
    fighting = []
    for character in selection.table.characters_at_table.values():
        if character.foe != foes or not selection.can_target(character.id):
            continue
        if character.is_creature and not game.is_down(character.stats_in(game.id), character.foe):
            fighting.append(character)
    return fighting


def whole_side_is_targeted(selection: Selection, foes: bool) -> bool:
    """Return whether a whole side is targeted: the foes if ``foes`` is true, and otherwise the heroes.

    If the side has more creatures than the roll can target, the most that it can target count as the whole side.
    """
    side = {character.id for character in targetable_on_side(selection, foes)}
    target_ids = set(selection.resolved.target_ids_by_name.values())
    targeted = side & target_ids
    if selection.targeting is None or not targeted:
        return False
    most_that_fit = min(len(side), selection.targeting.most_targets)
    return len(targeted) == most_that_fit


def with_side_targeted(selection: Selection, foes: bool, chosen: bool) -> Selection:
    """Target all the foes, or else all the heroes; or, if not ``chosen``, stop targeting them.

    Choosing a side first clears the other targets, so that "All" never hits friends.
    """
    if chosen:
        fighting = [character.id for character in targetable_on_side(selection, foes)]
        return selection.with_targets(()).with_characters_targeted(fighting, chosen=True)
    side = [character.id for character in selection.table.characters_at_table.values() if character.foe == foes]
    return selection.with_characters_targeted(side, chosen=False)
