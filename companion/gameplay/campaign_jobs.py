"""The long jobs on a campaign, for a worker process.

Each job yields its progress, from 0 to 1. If it has a result, it yields that last.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from companion.dice.work_budget import is_abandoned
from companion.exchange.character_file import character_file_text
from companion.exchange.exports import export_to
from companion.exchange.report import Report
from companion.gameplay.editing.editor import Editor
from companion.gameplay.editing.journal import Journal
from companion.gameplay.history.exporting import exported_batches
from companion.gameplay.history.luck import TableLuck
from companion.gameplay.odds.stored_odds import store_all_owed_odds
from companion.gameplay.table import TableReader
from companion.games.registry import GAMES
from companion.storage.campaign import Campaign
from companion.storage.edits import ListedEdit
from companion.storage.files import write_file

T = TypeVar("T")


def on_campaign(path: Path, job: Callable[[Campaign], Iterator[T]]) -> Generator[T, None, None]:
    """Open the campaign at ``path`` on a new connection, run one of the jobs below on it, and close it again."""
    with closing(Campaign(path)) as campaign:
        yield from job(campaign)


def import_files(paths: Sequence[Path], campaign: Campaign) -> Iterator[float | Report]:
    """Import the characters and monsters in some files. The result is a report of what was imported."""
    report = Report()
    yield from Editor(_table_reader(campaign)).import_paths(paths, report)
    yield report


def undo_or_redo_edit(offered: ListedEdit, undoing: bool, campaign: Campaign) -> Iterator[float]:
    """Undo the latest edit; or if not ``undoing``, redo the next.

    ``offered`` is the edit that the menu named, which must still be the next in turn. The job yields inside the
    transaction, so cancelling it there rolls the change back.
    """
    with campaign.database.writing():
        Journal(_table_reader(campaign)).undo_or_redo(undoing, offered)
        yield 1.0


def export_history(path: Path, form: str, secrets: bool, events: bool, campaign: Campaign) -> Iterator[float]:
    """Write the history to ``path``, in the file format that ``form`` names.

    ``secrets`` says whether to include secret rolls, and ``events`` whether to include the ledger's events.
    """
    batches = exported_batches(campaign.history, _table_reader(campaign).read(), secrets, events)
    return export_to(path, batches, form)


def export_characters(path: Path, campaign: Campaign) -> Iterator[float]:
    """Write everyone to a character file at ``path``, and yield the share of the job that is done so far."""
    table = _table_reader(campaign).read()
    text = character_file_text(table.characters.values(), table.options.house_rules)
    yield 0.9  # The job can be cancelled here, before anything is written.
    write_file(path, text.encode())
    yield 1.0


def save_copy(path: Path, campaign: Campaign) -> Iterator[float]:
    """Copy the campaign's file to ``path``. The copying stops if the job is abandoned."""
    campaign.database.copy_to(path, is_abandoned)
    yield 1.0


def count_luck(campaign: Campaign) -> Iterator[float | TableLuck]:
    """Count everyone's luck. That needs each roll's odds, so any that were left for later are worked out first."""
    luck = TableLuck()
    yield from store_all_owed_odds(campaign)
    yield from luck.read(campaign)
    yield luck


def _table_reader(campaign: Campaign) -> TableReader:
    """Return a reader of the campaign's table that knows the built-in games, and no homebrews."""
    return TableReader(campaign, lambda: GAMES)
