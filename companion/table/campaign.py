"""A campaign: one SQLite file."""

from pathlib import Path

from companion.table.database import Database
from companion.table.history import History


class Campaign:
    """Opens its file at first use, and tries again at each use until that works, so a passing fault passes."""

    def __init__(self, path: Path, patience: float = 30) -> None:
        self.path = path
        self._patience = patience
        self._database: Database | None = None

    @property
    def database(self) -> Database:
        if self._database is None:
            self._database = Database(self.path, self._patience)
        return self._database

    @property
    def history(self) -> History:
        return History(self.database)

    def close(self) -> None:
        if self._database:
            self._database.close()
            self._database = None


def first_campaign(folder: Path) -> Path:
    return folder / "campaigns" / "My campaign.sqlite"
