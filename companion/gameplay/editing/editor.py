"""Every change to characters and to the campaign's options, and the one history that undoes and redoes them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from companion.errors import InputError
from companion.gameplay.editing.merging import merged
from companion.gameplay.table import Table, TableReader
from companion.storage.characters import GM_ID, Character
from companion.storage.edits import Edit, Listed
from companion.storage.options import CampaignOptions

if TYPE_CHECKING:
    from companion.exchange.report import Report

_REOPEN = "was changed elsewhere while this was open. Close it and open it again."


class Editor:
    """Each change is made to the campaign as it is at that moment, so it never saves over someone else's.

    ``words`` name a change in the Undo command, as "delete Tam" does.
    """

    def __init__(self, tables: TableReader) -> None:
        self._tables, self._campaign = tables, tables.campaign

    def add(self, character: Character) -> Character:
        """Returns the character as stored, with ids."""
        return self._put(f"add {character.name}", [character])[0]

    def update(self, words: str, character_ids: Iterable[int], change: Callable[[Character], Character]) -> None:
        with self._campaign.database.writing():
            self._put(words, [change(self._present(each)) for each in character_ids])

    def rearrange(self, words: str, change: Callable[[Table], Iterable[Character]]) -> None:
        """Stores the characters, new or changed, that ``change`` makes of the table as it is."""
        with self._campaign.database.writing():
            self._put(words, change(self._tables.read()))

    def edit(self, words: str, opened: Character, edited: Character) -> None:
        """Makes the changes that were made to a copy of a sheet. Refuses if one of them meets someone else's."""
        with self._campaign.database.writing():
            now = self._present(opened.id)
            character, clashed = merged(opened, _with_edits_owned(opened, edited.tidied()), now)
            if clashed:
                raise InputError(f"The same part of {now.name}’s sheet {_REOPEN}")
            self._put(words, [character])

    def reorder(self, character_id: int, by: int) -> None:
        """Swaps a character with the next one up or down on their side of the table."""
        with self._campaign.database.writing():
            character, table = self._present(character_id), self._tables.read()
            side = [each for each in table.at_table.values() if each.foe == character.foe and each.id != GM_ID]
            if character in side and 0 <= (place := side.index(character) + by) < len(side):
                order = [each for each in table.characters.values() if each.id != GM_ID]
                one, other = order.index(character), order.index(side[place])
                order[one], order[other] = order[other], order[one]
                self._put(f"move {character.name}", [replace(each, position=at) for at, each in enumerate(order, 1)])

    def edit_options(self, words: str, opened: CampaignOptions, edited: CampaignOptions) -> None:
        """Makes the changes that were made to a copy of the options. Refuses if one of them meets someone else's."""
        with self._campaign.database.writing():
            now = self._campaign.options
            options, clashed = merged(opened, edited, now)
            if clashed:
                raise InputError(f"The same setting {_REOPEN}")
            if options != now:
                self._campaign.put_options(options)
                self._campaign.edits.add(words, Edit(options=(now, options)))

    def import_paths(self, paths: Sequence[Path], report: "Report") -> Iterator[float]:
        """Yields the share done so far. Nothing is stored until the last step, so stopping early changes nothing."""
        # Not needed to start.
        from companion.exchange.importing import Arrival, read_paths
        from companion.exchange.reconciling import merge_arrivals, options_for

        arrivals: list[Arrival] = []
        yield from read_paths(paths, arrivals, report)
        with self._campaign.database.writing():
            table = self._tables.read()
            options = options_for(arrivals, table.options, report)
            self._put("the import", merge_arrivals(arrivals, table.present, options.house_rules, report), options)
            yield 1

    def rollers_undo_would_remove(self) -> list[Character]:
        """Those who have rolled, and whom the next undo would take from the table."""
        latest = self._campaign.edits.next_to_replay(undoing=True)
        rollers = self._campaign.history.rollers_among(latest.added if latest else ())
        return [self._tables.read().characters[each] for each in rollers]

    def replay(self, undoing: bool, offered: Listed | None = None) -> Listed | None:
        """Undoes the latest edit, or redoes the next, if there is one. With ``offered``, refuses unless that is it.

        Only what the edit changed is put back, so a re-roll spent since then stays spent.
        """
        with self._campaign.database.writing():
            listed = self._campaign.edits.next_to_replay(undoing)
            if offered and listed != offered:
                raise InputError("Something else has been changed since.")
            if listed:
                self._campaign.edits.mark(listed.id, undoing)
                self._replay(self._campaign.edits.edit(listed.id), undoing)
            return listed

    def _replay(self, edit: Edit, undoing: bool) -> None:
        table, step = self._tables.read(), -1 if undoing else 1
        pairs = [pair[::step] for pair in edit.characters]
        self._campaign.roster.put(merged(old, new, table.characters[old.id])[0] for old, new in pairs)
        if edit.options:
            old_options, new_options = edit.options[::step]
            self._campaign.put_options(merged(old_options, new_options, table.options)[0])
        if edit.applied:
            roll_id, was, became = edit.applied
            self._campaign.recorder.set_applied(roll_id, was if undoing else became)

    def _present(self, character_id: int) -> Character:
        character = self._tables.read().characters[character_id]
        if character.removed:
            raise InputError(f"{character.name} has been deleted.")
        return character

    def _put(
        self, words: str, characters: Iterable[Character], options: CampaignOptions | None = None
    ) -> list[Character]:
        with self._campaign.database.writing():
            table = self._tables.read()
            changes = self._campaign.roster.put(_with_references_followed(list(characters), table))
            both = (table.options, options) if options and options != table.options else None
            if both:
                self._campaign.put_options(both[1])
            if changes or both:
                self._campaign.edits.add(words, Edit(changes, both))
        return [after for _, after in changes]


def _with_edits_owned(opened: Character, edited: Character) -> Character:
    """An imported move that the table has changed is the table's, so that the next import does not overwrite it."""
    moves = (move if move in opened.moves else replace(move, imported=False) for move in edited.moves)
    return replace(edited, moves=tuple(moves))


def _with_references_followed(characters: list[Character], table: Table) -> list[Character]:
    """Adds the changes to others' trackers that follow when one of these is renamed or leaves the table."""
    known = {each.id: each for each in characters if each.id}
    for old in (each for each in table.at_table.values() if each.id in known):
        new = known[old.id]
        name = new.name if new.at_table and not new.removed else None
        for other in table.at_table.values() if name != old.name else ():
            for game in (table.games[system] for system in other.trackers if system in table.games):
                now = known.get(other.id, other)
                if trackers := game.table.renamed(now.stats_in(game.id), old.name, name):
                    known[other.id] = now.with_trackers(game.id, trackers)
    return [*(each for each in characters if not each.id), *known.values()]
