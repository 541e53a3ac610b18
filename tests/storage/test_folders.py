import os
import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest

from companion import InputError
from companion.errors import StorageError
from companion.storage.backups import backups_of, read_only_uri
from companion.storage.campaign import Campaign
from companion.storage.files import syncing_service, unused_path, write_file
from companion.storage.homebrew_folder import HomebrewFolder, examples
from companion.words import tidy_name


def test_removing_a_homebrew_lets_in_the_one_that_was_over_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr("companion.storage.homebrew_folder.MOST_GAMES", 2)
    folder = HomebrewFolder(tmp_path)
    first, _, last = (folder.add(name, examples()["d20 check"]) for name in "ABC")
    folder.refresh()
    assert list(folder.problems) == [last]
    first.unlink()
    folder.refresh()
    assert (list(folder.games), folder.problems) == (["homebrew:B", "homebrew:C"], {})


@pytest.mark.parametrize(("name", "stem"), [("Con", "Con_"), ("lpt1!", "lpt1_"), ("Conan", "Conan")])
def test_no_file_is_named_after_a_device_of_windows(tmp_path, name, stem):
    assert unused_path(tmp_path, name, ".sqlite").stem == stem


def test_a_name_must_show_something():
    assert tidy_name("Zo\u200de", "A name") == "Zo\u200de"
    with pytest.raises(InputError, match="cannot be empty"):
        tidy_name("\u200b \u200d\ufe0f", "A name")


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"\\nas\games\a b.sqlite"), "file:////nas/games/a%20b.sqlite?mode=ro"),
        (PureWindowsPath(r"C:\Zoë\#1.sqlite"), "file:///C:/Zo%C3%AB/%231.sqlite?mode=ro"),
        (PurePosixPath("/home/100%?.sqlite"), "file:///home/100%25%3F.sqlite?mode=ro"),
    ],
)
def test_a_campaigns_uri_names_no_host(path, uri):
    assert read_only_uri(path) == uri


def test_a_campaign_in_an_oddly_named_folder_is_backed_up(tmp_path):
    with closing(Campaign(tmp_path / "Zoë's #1 100%" / "ours.sqlite", create=True)) as campaign:
        campaign.rename("Ours")
        campaign.back_up(min_age_seconds=0)
    assert len(backups_of(campaign.path)) == 1


@pytest.mark.parametrize(
    ("path", "service"),
    [
        (PureWindowsPath(r"C:\Users\Zoë\OneDrive - School\ours.sqlite"), "OneDrive"),
        (PureWindowsPath(r"\\nas\games\ours.sqlite"), "a network share"),
        (PurePosixPath("/Users/zoe/Library/CloudStorage/GoogleDrive-zoe/ours.sqlite"), "GoogleDrive"),
        (PurePosixPath("/Users/zoe/Library/Mobile Documents/com~apple~CloudDocs/ours.sqlite"), "iCloud Drive"),
        (PurePosixPath("/home/zoe/games/Dropbox.sqlite"), ""),
    ],
)
def test_a_synced_folder_is_known_by_its_name(path, service):
    assert syncing_service(path) == service


@pytest.mark.skipif(os.name != "nt", reason="only Windows refuses")
def test_a_file_that_another_program_has_open_is_named_and_kept(tmp_path):
    (path := tmp_path / "history.csv").write_text("last week")
    with path.open(), pytest.raises(StorageError, match=r"history\.csv: another program has it open"):
        write_file(path, b"tonight")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["last week"]


def test_a_file_that_is_held_for_a_moment_is_written_all_the_same(tmp_path, monkeypatch):
    replace, refusals = Path.replace, [PermissionError()]

    def held_once(*paths):
        if refusals:
            raise refusals.pop()
        return replace(*paths)

    monkeypatch.setattr(Path, "replace", held_once)
    write_file(tmp_path / "settings.json", b"{}")
    assert (tmp_path / "settings.json").read_bytes() == b"{}"


def test_a_campaign_is_synced_through_the_drives_own_cache(tmp_path):
    with closing(Campaign(tmp_path / "ours.sqlite", create=True)) as campaign:
        assert campaign.database.value("PRAGMA fullfsync") == 1


def test_a_backup_is_synced_through_the_drives_own_cache(tmp_path, monkeypatch):
    full_sync_while_copying = []

    class WatchedConnection(sqlite3.Connection):
        def execute(self, sql, *parameters):
            if sql.startswith("VACUUM INTO"):
                full_sync_while_copying.extend(super().execute("PRAGMA fullfsync").fetchone())
            return super().execute(sql, *parameters)

    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=WatchedConnection))
    with closing(Campaign(tmp_path / "ours.sqlite", create=True)) as campaign:
        campaign.database.back_up("by hand")
    assert full_sync_while_copying == [1]


def test_a_homebrew_whose_suffix_is_in_capitals_is_found_by_its_name(folder, cli):
    (folder / "homebrew").mkdir(parents=True)
    text = 'version = 1\nname = "Coin"\ndice = "d2"\noutcomes = [{ id = "no" }, { id = "yes", from = 2 }]'
    (folder / "homebrew" / "coin.TOML").write_text(text)
    assert cli("odds", "homebrew:coin", "--json")["outcomes"][1]["probability"] == "1/2"
