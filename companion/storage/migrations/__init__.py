"""The campaign file's format. A file's version counts the steps that it has had.

Never edit a released step. Each works on plain JSON, so that later changes to the app's classes cannot alter it.
"""

from collections.abc import Callable
from sqlite3 import Connection

from companion.storage.migrations.formats_1_and_2 import APPLICATION_ID, Remembered, add_sheets, create

__all__ = ["APPLICATION_ID", "MIGRATIONS", "Remembered"]


def _add_ledger(connection: Connection, _: Remembered) -> None:
    """Convert format 2 to 3. Every step is handed the old settings, but this one has no use for them."""
    from companion.storage.migrations.format_3 import add_ledger  # Not needed to open a current campaign.

    add_ledger(connection)


MIGRATIONS: tuple[Callable[[Connection, Remembered], None], ...] = (create, add_sheets, _add_ledger)
