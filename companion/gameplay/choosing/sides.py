"""Choosing all the heroes, or all the foes, as targets."""

from companion.gameplay.choosing.selection import Selection
from companion.storage.characters import Character


def in_the_fight(selection: Selection, foes: bool) -> list[Character]:
    """Return the characters on one side whom "All" targets."""
    game = selection.game
    fighting = []
    for character in selection.table.at_table.values():
        if character.foe != foes or not selection.can_target(character.id):
            continue
        is_creature = character.stats or not character.tags  # A block of malice features has tags, but no stats.
        if is_creature and not game.is_down(character.stats_in(game.id), character.foe):
            fighting.append(character)
    return fighting


def is_targeted(selection: Selection, foes: bool) -> bool:
    """Return whether as many of a side are targets as can be."""
    side = {character.id for character in in_the_fight(selection, foes)}
    targeted = side & set(selection.resolved.members.values())
    if selection.targeting is None or not targeted:
        return False
    return len(targeted) == min(len(side), selection.targeting.most)


def with_side(selection: Selection, foes: bool, chosen: bool) -> Selection:
    """Target a whole side, or let it go. Choosing a side lets the other go, so that "All" never hits friends."""
    if chosen:
        fighting = [character.id for character in in_the_fight(selection, foes)]
        return selection.with_targets(()).with_targeted(fighting, chosen=True)
    side = [character.id for character in selection.table.at_table.values() if character.foe == foes]
    return selection.with_targeted(side, chosen=False)
