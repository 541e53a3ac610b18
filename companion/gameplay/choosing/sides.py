"""Choosing all the heroes, or all the foes, as targets."""

from companion.gameplay.choosing.selection import Selection
from companion.storage.characters import Character


def in_the_fight(selection: Selection, foes: bool) -> list[Character]:
    """Those on one side whom "all" takes: not the fallen, nor a block of malice, which has no stats."""
    game, side = selection.game, (character for character in selection.table.at_table.values() if character.foe == foes)
    creatures = (
        character
        for character in side
        if (character.stats or not character.tags) and selection.can_target(character.id)
    )
    return [creature for creature in creatures if not game.is_down(creature.stats_in(game.id), creature.foe)]


def is_targeted(selection: Selection, foes: bool) -> bool:
    """Return whether as many of a side are targets as can be."""
    side = {character.id for character in in_the_fight(selection, foes)}
    ringed = side & set(selection.resolved.members.values())
    return selection.targeting is not None and 0 < len(ringed) == min(len(side), selection.targeting.most)


def with_side(selection: Selection, foes: bool, chosen: bool) -> Selection:
    """Choosing a side lets the other go, so that "all" never hits friends who were left ringed."""
    if chosen:
        return selection.with_targets(()).with_targeted(
            [character.id for character in in_the_fight(selection, foes)], True
        )
    return selection.with_targeted(
        [character.id for character in selection.table.at_table.values() if character.foe == foes], False
    )
