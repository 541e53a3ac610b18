"""Gives monsters the moves that their whole kind shares, such as the goblins' Malice features.

A *lender* is the list of such moves. It is kept with the characters, so that monsters who are imported later get them.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from companion.games.power_roll.controls import SYSTEM
from companion.storage.characters import MOST_MOVES, Character


def with_lent_moves(monster: Character, lenders: Sequence[Character]) -> Character:
    """Return a monster with whichever moves of its kind it lacks, as far as it has room for them."""
    moves = list(monster.moves)
    for lender in lenders_to(monster, lenders):
        names = {move.name.casefold() for move in moves}
        lacking = [move for move in lender.moves if move.name.casefold() not in names]
        moves += [replace(move, id=0) for move in lacking]  # Each copy gets an id of its own when it is stored.
    if len(moves) == len(monster.moves):
        return monster
    return replace(monster, moves=tuple(moves[:MOST_MOVES]))


def lenders_to(monster: Character, lenders: Sequence[Character]) -> list[Character]:
    """Return the lists of moves that a monster can use, leaving out any that are for a higher level.

    A list for a kind in the monster's own name wins over one for its keywords. So a Gloom Dragon has the Gloom Dragon's
    features, and not those for anything with the keyword Elemental.
    """
    if not monster.stats.get(SYSTEM, {}).get("max_stamina"):  # It is a trap or the like.
        return []
    within_level = [lender for lender in lenders if _level_of(lender) <= _level_of(monster)]
    name_between_spaces = f" {monster.statblock_name_and_level.casefold()} "  # The spaces make only whole words match.
    by_name = [lender for lender in within_level if f" {lender.lends_to_kind.casefold()} " in name_between_spaces]
    if by_name:
        return by_name
    keywords = {tag.casefold() for tag in monster.tags}
    return [lender for lender in within_level if lender.lends_to_kind.casefold() in keywords]


def _level_of(character: Character) -> int:
    """Return a monster's level, or the level from which a list of shared moves can be used. 0 if it has none."""
    return int(character.stats.get(SYSTEM, {}).get("level", 0))
