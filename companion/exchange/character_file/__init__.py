"""The file in which one GM hands characters to another. Version 2 added sheets, and version 3 fights.

`layout` declares its keys, `writing` makes one, and `reading` reads one, with the checks in `stats` and `moves`.
"""

from companion.exchange.character_file.layout import MOST_CHARACTERS, MOST_KB
from companion.exchange.character_file.moves import stored_move
from companion.exchange.character_file.reading import is_character_file, read_character_file
from companion.exchange.character_file.stats import with_stats
from companion.exchange.character_file.writing import character_file_text, flags_for_file, listed_characters

__all__ = [
    "MOST_CHARACTERS",
    "MOST_KB",
    "character_file_text",
    "flags_for_file",
    "is_character_file",
    "listed_characters",
    "read_character_file",
    "stored_move",
    "with_stats",
]
