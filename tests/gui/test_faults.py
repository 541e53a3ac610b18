import logging
import sqlite3
import sys
import threading
from contextlib import closing

import pytest

from companion.gui.dialogs.error_report import ErrorReporter
from companion.storage.backups import backups_of
from companion.storage.error_log import ErrorLog
from tests.gui.user import User
from tests.spoilers import SPOILERS


@pytest.mark.parametrize("kind", ["pages", "not ours", "newer"])
def test_an_unusable_campaign_offers_its_backup_and_is_never_touched(gm, kind):
    gm.click("Roll")
    log, path = gm.log, gm.window.context.campaign.stored.path
    gm.quit()
    spoil, words = SPOILERS[kind]
    spoil(path)
    spoiled = path.read_bytes()
    gm.start()
    gm.click("Edge", "Roll")
    assert words in gm.reads()
    assert gm.odds[0] == "36%"
    assert gm.log == []
    gm.click("Open the latest backup")
    assert gm.log == log
    gm.click("Roll")
    gm.restart()
    assert len(gm.log) == 2
    assert path.read_bytes() == spoiled


def test_opening_a_strange_file_keeps_the_campaign_that_is_open(gm, tmp_path, open_files):
    gm.click("Roll")
    for content in (b"", b"Dear diary" * 50):
        (strange := tmp_path / "diary.sqlite").write_bytes(content)
        open_files(strange)
        gm.press("Ctrl+O")
        assert "not a Table Companion campaign" in gm.reads()
        assert len(gm.log) == 1
        assert strange.read_bytes() == content


def test_backups_are_made_in_the_background_and_one_that_finds_damage_stops_the_writing(gm, monkeypatch):
    context = gm.window.context
    path = context.campaign.stored.path
    gm.click("Roll")
    context.backups.timer.start(0)
    gm.wait(lambda: len(backups_of(path)) == 1)
    context.backups.backup_thread.join()
    gm.click("Roll")
    context.campaign.stored.database.run("PRAGMA wal_checkpoint(TRUNCATE)")
    monkeypatch.setattr("companion.storage.database._MOST_BYTES_TO_CHECK", 0)
    SPOILERS["pages"][0](path)
    context.backups.timer.start(0)
    gm.wait(lambda: "No backup was made" in gm.reads())
    gm.click("Roll")
    assert "Nothing was rolled" in gm.reads()
    assert len(backups_of(path)) == 1


def test_a_full_disk_is_told_and_rolling_resumes_when_there_is_room(gm):
    database = gm.window.context.campaign.stored.database
    database.run("PRAGMA max_page_count = 1")
    gm.press(*["Ctrl+R"] * 12)
    kept = len(gm.log)
    assert "the disk is full" in gm.reads()
    assert kept < 12
    database.run("PRAGMA max_page_count = 100000")
    gm.press("Ctrl+R")
    gm.restart()
    assert len(gm.log) == kept + 1


def test_two_windows_share_a_campaign_and_one_history_of_edits(gm, qtbot, folder):
    other = User(qtbot, folder)
    gm.add_character("Korva")
    gm.click("Roll")
    other.wait(lambda: bool(other.all("Korva")))
    other.click("Korva", "Roll")
    other.save_roll("Hammer")
    gm.wait(lambda: bool(gm.all("Hammer")))
    assert len(gm.log) == 2
    assert gm.log == other.log
    gm.press("Ctrl+Z")
    assert "You undid “save Hammer”" in gm.reads()
    other.wait(lambda: not other.all("Hammer"))
    other.quit()


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_error_is_logged_and_the_evening_goes_on(gm, folder, monkeypatch):
    for module in (sys, threading):
        monkeypatch.setattr(module, "excepthook", module.excepthook)
    ErrorReporter(gm.window, log := ErrorLog(folder))
    with monkeypatch.context() as broken:
        broken.setattr("companion.gameplay.choosing.resolved_roll.roll_game", lambda *_: 1 / 0)
        gm.click("Roll")
    assert "errors.log" in gm.reads()
    assert "ZeroDivisionError" in (folder / "errors.log").read_text("utf-8")
    gm.click("Close", "Roll")
    assert len(gm.log) == 1
    logging.getLogger().removeHandler(log.handler)
    log.handler.close()


def test_settings_that_are_well_formed_but_senseless_do_no_harm(gm, folder):
    gm.quit()
    (folder / "settings.json").write_text(
        '{"tab": "gone", "geometry": "!!", "remembered": {"power-roll": {"edition": 7}}, "character_id": 99,'
        '"desk_of": "campaigns/My campaign.sqlite",'
        '"picks": [{"character": 1}, {"character": 1, "system": "power-roll", "move": 9, "overrides": {"edges": "x"}}],'
        '"drafts": [{"character_id": 1, "system": "power-roll", "saved": "x", "setup": {"edges": [], "y": 1}}]}'
    )
    gm.start()
    assert gm.odds == ["55%", "35%", "10%"]


def test_a_roll_that_cannot_be_stored_is_not_shown_and_the_odds_go_on(gm):
    with closing(sqlite3.connect(gm.window.context.campaign.stored.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        gm.click("Roll", "Edge")
    assert "Nothing was rolled" in gm.reads()
    assert "locked" in gm.reads()
    assert (gm.result, gm.log, gm.odds[0]) == (None, [], "36%")
