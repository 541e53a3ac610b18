"""A campaign: one SQLite file."""

from pathlib import Path

from companion.errors import StorageError
from companion.table.characters import Roster
from companion.table.database import Database
from companion.table.files import unused_path
from companion.table.history import History
from companion.table.recorder import Recorder
from companion.table.settings import Settings
from companion.words import tidy_name

SUFFIX = ".sqlite"


class Campaign:
    """Opens its file at first use, and tries again at each use until that works, so a passing fault passes."""

    def __init__(self, path: Path, patience: float = 30, create: bool = False) -> None:
        self.path = path
        self._patience = patience
        self._create = create
        self._database: Database | None = None

    @property
    def database(self) -> Database:
        if self._database is None:
            if not self._create and not self.path.is_file():
                raise StorageError(f"Cannot use {self.path}: it has been moved or deleted. Open another campaign.")
            self._database = Database(self.path, self._patience)
        return self._database

    @property
    def history(self) -> History:
        return History(self.database)

    @property
    def recorder(self) -> Recorder:
        return Recorder(self.database)

    @property
    def roster(self) -> Roster:
        return Roster(self.database)

    @property
    def name(self) -> str:
        return self.database.value("SELECT name FROM campaign") or self.path.stem

    @property
    def revision(self) -> int:
        """Rises whenever the name or a character changes."""
        return int(self.database.value("SELECT revision FROM campaign"))

    def rename(self, name: str) -> None:
        """The file keeps its name, as other windows may have it open."""
        self.database.run("UPDATE campaign SET name = ?, revision = revision + 1", (tidy_name(name, "A name"),))

    def close(self) -> None:
        if self._database:
            self._database.close()
            self._database = None


def campaigns_folder(folder: Path) -> Path:
    return folder / "campaigns"


def current_campaign(settings: Settings, patience: float = 30) -> Campaign:
    """The first campaign is made without asking. Any other that is missing is reported, not made anew."""
    first = campaigns_folder(settings.folder) / f"My campaign{SUFFIX}"
    path = settings.folder / settings.now.campaign if settings.now.campaign else first
    return Campaign(path, patience, create=path == first)


def new_campaign(folder: Path, name: str, patience: float) -> Campaign:
    campaign = Campaign(unused_path(campaigns_folder(folder), tidy_name(name, "A name"), SUFFIX), patience, create=True)
    campaign.rename(name)
    return campaign
