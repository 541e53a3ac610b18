"""A campaign: one SQLite file."""

import shutil
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import msgspec

from companion.errors import StorageError, UnusableCampaignError
from companion.storage.backups import automatic_label, backups_of
from companion.storage.characters import Roster
from companion.storage.database import Database, json_text
from companion.storage.edits import EditList
from companion.storage.events import Events
from companion.storage.files import MOST_STEM, replacing, unused_path
from companion.storage.history import History
from companion.storage.late_odds import LateOdds
from companion.storage.options import CampaignOptions
from companion.storage.phones import Phones
from companion.storage.settings import Settings
from companion.words import tidy_name

SUFFIX = ".sqlite"
BACKUP_SECONDS = 900
_QUICK_BYTES = 20_000_000
_OPTIONS = msgspec.json.Decoder(CampaignOptions)


class Campaign:
    """A campaign and all that is stored in it.

    The file is opened at first use. If that fails it is tried again at each use, so a passing fault does no lasting
    harm. ``settings`` hold the house rules that a campaign of format 1 was played with, which its migration needs.
    ``lock_timeout`` is how many seconds to wait for another writer. With ``create``, a missing file is made.
    """

    def __init__(
        self, path: Path, lock_timeout: float = 30, create: bool = False, settings: Settings | None = None
    ) -> None:
        # The house rules that version 1 of the settings kept, for converting a campaign of format 1.
        if settings:
            self._old_house_rules = settings.preferences.remembered
        else:
            self._old_house_rules = {}
        self.path = path
        self._lock_timeout = lock_timeout
        self._create = create
        self._database: Database | None = None
        self._roster: Roster | None = None

    @property
    def database(self) -> Database:
        """The connection to the campaign's file, which is opened at first use."""
        if self._database is None:
            self._database = Database(self.path, self._lock_timeout, self._create, self._old_house_rules)
        return self._database

    @property
    def phones(self) -> Phones:
        """The store of what phones need after a restart: the GM's open calls, and each player's choices."""
        return Phones(self.database)

    @property
    def history(self) -> History:
        return History(self.database)

    @property
    def events(self) -> Events:
        """The reader of the ledger's events."""
        return Events(self.database)

    @property
    def late_odds(self) -> LateOdds:
        """The store of odds that are worked out only after their roll has been saved."""
        return LateOdds(self.database)

    @property
    def roster(self) -> Roster:
        """The store of characters. The same one is kept between uses, because it caches their sheets."""
        self._roster = self._roster or Roster(self.database)
        return self._roster

    @property
    def edits(self) -> EditList:
        """The undo history."""
        return EditList(self.database)

    @property
    def options(self) -> CampaignOptions:
        """The campaign's own settings, such as its house rules. They are read from the file at each use."""
        return self.database.decode(_OPTIONS, self.database.value("SELECT options FROM campaign"))

    def put_options(self, options: CampaignOptions) -> None:
        """Store the campaign's settings, and raise its revision so that other windows read them again."""
        with self.database.writing():
            self.database.run("UPDATE campaign SET options = ?, revision = revision + 1", (json_text(options),))

    @property
    def scene_json_by_system(self) -> dict[str, str]:
        """The scene of each game as JSON, by its system."""
        return dict(self.database.run("SELECT system, scene FROM scenes"))

    def put_scene(self, system: str, scene: str) -> None:
        """Store a game's scene. A scene changes with a click, so this does not wait for the disk."""
        with self.database.writing(synced=False):
            self.database.run("INSERT OR REPLACE INTO scenes VALUES (?, ?)", (system, scene))

    @property
    def name(self) -> str:
        """The name that the user gave the campaign, or else the name of its file."""
        return self.database.value("SELECT name FROM campaign") or self.path.stem

    @property
    def revision(self) -> int:
        """A number that rises whenever the name, the options, a character or the ledger changes."""
        return int(self.database.value("SELECT revision FROM campaign"))

    def rename(self, name: str) -> None:
        """Rename the campaign. The file keeps its name, as other windows may have it open."""
        with self.database.writing():
            self.database.run("UPDATE campaign SET name = ?, revision = revision + 1", (tidy_name(name, "A name"),))

    def back_up(self, min_age_seconds: float, abandoned: Callable[[], bool] = lambda: False) -> None:
        """Make a backup, unless the newest one already holds everything or is younger than ``min_age_seconds``.

        An empty or unusable campaign is not backed up. The copy stops if ``abandoned`` returns True.
        """
        last_update = self.history.last_update_id()
        revision = self.revision
        label = automatic_label(f"{last_update}-{revision}")
        if self._has_fresh_backup(label, min_age_seconds):
            return
        is_empty = not (last_update or revision)
        # A copy of an unusable campaign could push a sound backup out.
        if not is_empty and not self.database.fault:
            self.database.back_up(label, abandoned)

    def _has_fresh_backup(self, label: str, min_age_seconds: float) -> bool:
        """Return whether the newest backup is up to date, or is younger than ``min_age_seconds``.

        ``label`` stands for the campaign's present state, so a backup whose name ends with it is up to date.
        """
        backups = backups_of(self.path)
        if not backups:
            return False
        newest = backups[0]
        if newest.stem.endswith(label):
            return True
        try:
            age_seconds = time.time() - newest.stat().st_mtime
        except OSError:  # Another process has deleted the backup since it was listed.
            return False
        # A negative age means that the clock has been put back, so the backup may not be recent.
        return 0 < age_seconds < min_age_seconds

    def back_up_if_quick(self, min_age_seconds: float = BACKUP_SECONDS) -> None:
        """Back up now if the campaign is small enough not to keep the user waiting.

        A larger campaign is left to the window's background backups. Nothing is done if the campaign has not been
        opened, or if its newest backup is less than ``min_age_seconds`` old.
        """
        is_open = self._database is not None
        if is_open and self.path.is_file() and self.path.stat().st_size <= _QUICK_BYTES:
            self.back_up(min_age_seconds)

    def stop_writing(self, finding: UnusableCampaignError) -> None:
        """Refuse all further writes, because a check in the background has found the file unusable."""
        if self._database:
            self._database.fault = finding

    def check_readable(self) -> None:
        """Open the file and read its characters. Raise StorageError if that cannot be done."""
        self.roster.not_deleted()  # Only whether the read succeeds matters.

    def close(self) -> None:
        """Close the file if it is open. The next use of the campaign opens it again."""
        if self._database:
            self._database.close()
            self._database = self._roster = None


def campaigns_folder(folder: Path) -> Path:
    return folder / "campaigns"


def current_campaign(settings: Settings, lock_timeout: float = 30) -> Campaign:
    """Return the campaign that was last open.

    The default campaign, "My campaign", is made if it is missing. Any other that is missing is reported when it is
    first used, and not made anew.
    """
    default_path = campaigns_folder(settings.folder) / f"My campaign{SUFFIX}"
    if settings.preferences.campaign:
        path = settings.folder / settings.preferences.campaign
    else:
        path = default_path
    is_default = path == default_path
    return Campaign(path, lock_timeout, create=is_default, settings=settings)


def new_campaign(folder: Path, name: str, lock_timeout: float) -> Campaign:
    """Make an empty campaign with this name. ``folder`` is the app's data folder."""
    path = _new_path(campaigns_folder(folder), tidy_name(name, what="A name"))
    campaign = Campaign(path, lock_timeout, create=True)
    campaign.rename(name)
    return campaign


def restored_copy(path: Path, settings: Settings) -> Path:
    """Restore the campaign at ``path`` to a new file beside it, and return that file's path.

    It is a copy of the newest backup that this version of the app can open.
    """
    short_stem = path.stem[: MOST_STEM - len(" restored 9")]  # Leave room for the ending, and a number after it.
    copy = _new_path(path.parent, f"{short_stem} restored")
    for backup in backups_of(path):
        with replacing(copy) as scratch:
            shutil.copyfile(backup, scratch)
        with suppress(UnusableCampaignError), closing(Campaign(copy, settings=settings)) as campaign:
            campaign.check_readable()
            return copy
        copy.unlink()  # This backup is unusable, so try the one before.
    raise StorageError(f"None of the backups of {path.name} can be opened by this version.")


def _new_path(folder: Path, name: str) -> Path:
    """Return a path for a new campaign. A name is not used again while a deleted campaign's backups have it."""
    return unused_path(folder, name, SUFFIX, taken=lambda path: bool(backups_of(path)))
