import threading

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from companion.gameplay import workers
from tests.statblocks import statblock, write


@pytest.fixture
def director(gm):
    assert not gm.all("Test")
    assert not gm.all("Monsters…")
    gm.choose("Rules", "Draw Steel")
    gm.type("Characteristic", 2)
    return gm


def test_a_natural_19_beats_a_double_bane_and_the_edition_is_remembered(director, load_dice):
    director.click("Second bane")
    assert director.odds == ["79%", "18%", "3%"]
    assert director.figures == {"critical hit": "3%"}
    load_dice(10, 9)
    director.click("Roll")
    assert director.result == "Tier 3"
    assert "Critical!" in director.reads()
    director.restart()
    director.add_character("Korva")
    assert director.find("Ability").isChecked()


def test_a_test_and_its_hero_token(director, load_dice):
    director.click("Test")
    assert director.odds == ["0%", "36%", "43%", "18%", "3%"]
    assert director.figures == {
        "any success": "64%",
        "with a hero token": "87%",
        "any consequence": "43%",
        "any reward": "3%",
    }
    load_dice(1, 1, 5, 5)
    director.click("Roll", "Hero token")
    assert director.result == "Success, consequence"
    assert not director.find("Hero token").isEnabled()


def test_an_edge_left_on_does_not_change_a_saving_throw(director, load_dice):
    director.click("Edge")
    director.click("Save")
    assert director.odds == ["50%", "50%"]
    director.click("Saves on: less")
    load_dice(4)
    director.click("Roll")
    assert "Failure (rolled 4" in director.log[0]
    assert director.odds == ["40%", "60%"]


def test_an_opposed_roll(director):
    director.click("Test", "Test: Opposed")
    director.click("Second edge", "Opponent", "Opponent: Bane")
    director.type("Opponent: Characteristic", 3)
    assert director.odds == ["17.6%", "4.8%", "77.6%"]


def drop_bestiary(gm, tmp_path):
    path = write(tmp_path / "all.json", {"monsters": [statblock(f"Imp {number}") for number in range(616)]})
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(str(path))])
    at = (
        QPointF(600, 300),
        Qt.DropAction.CopyAction,
        dropped,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.NoModifier,
    )
    for event in (QDragEnterEvent(*at), QDropEvent(*at)):
        QApplication.sendEvent(gm.window.windowHandle(), event)


def test_a_cancelled_import_adds_nobody(gm, tmp_path, cli, monkeypatch):
    run_in_worker, told = workers.run_in_worker, []

    def watched(job, abandoned):
        return run_in_worker(job, lambda: told.append(abandoned()) or told[-1])

    monkeypatch.setattr(workers, "run_in_worker", watched)
    threads = threading.active_count()
    with gm.window.context.campaign.stored.database.writing():
        drop_bestiary(gm, tmp_path)
        gm.wait(lambda: bool(gm.all("Progress")))
        gm.click("Cancel")
        # The second time that it asks, the first answer has reached the worker.
        gm.wait(lambda: told.count(True) > 1 or threading.active_count() <= threads)
    gm.wait(lambda: threading.active_count() <= threads)
    assert cli("characters", "--json") == []


def test_a_large_import_is_undone_and_redone(gm, tmp_path):
    drop_bestiary(gm, tmp_path)
    gm.finish_job()
    gm.click("Close")
    for key, monsters in (("Ctrl+Z", 0), ("Ctrl+Shift+Z", 616)):
        gm.press(key)
        gm.finish_job()
        gm.wait(lambda monsters=monsters: len(gm.window.context.campaign.table.bestiary) == monsters)


def test_a_dropped_bestiary_waits_under_monsters_and_keeps_the_roster_short(gm, tmp_path):
    drop_bestiary(gm, tmp_path)
    gm.finish_job()
    assert "616 monsters added" in gm.reads()
    gm.wait(lambda: bool(gm.window.context.campaign.table.bestiary))
    gm.click("Show the details")
    assert gm.front().rect().contains(gm.find("Details").geometry())
    assert gm.find("Details").geometry().bottom() < gm.find("Close").y()
    assert "names no roll or test" in gm.find("Details").toPlainText()
    gm.click("Close", "Monsters…")
    gm.answer("Search the monsters", "imp 307")
    gm.click("Close", "Imp 307", "Splat")
    assert not gm.all("Imp 1")
    assert gm.formula == "2d10 + 2"
    assert gm.figures["expected damage"] == "4.5"
    gm.click("Might")
    assert gm.formula == "2d10 - 1"
    gm.click("Monsters…", "Clear the foes", "Close")
    assert not gm.all("Imp 307")


def test_monsters_import_from_a_folder_by_menu(gm, tmp_path, open_files):
    open_files(write(tmp_path / "beasts" / "deep" / "imp.json", statblock()).parent.parent)
    gm.menu("File", "Import a folder")
    gm.wait(lambda: "1 monster added" in gm.reads())


@pytest.mark.parametrize("larger", [0, 2, 5])
def test_a_result_with_its_damage_fits_without_scrolling(gm, tmp_path, cli, load_dice, larger):
    cli("import", write(tmp_path / "imp.json", statblock()))
    gm.wait(lambda: bool(gm.all("Monsters…")))
    gm.click("Monsters…")
    gm.answer("Search the monsters", "imp")
    gm.click("Close", "Mud Imp")
    gm.press(*["Ctrl+="] * larger, "Ctrl+P")
    assert gm.window.display.result.height() > gm.window.display.height() / 5
    for name in ("Korva", "Tam"):
        gm.add_character(name)
    gm.click("Mud Imp", "Target all heroes")
    load_dice(6, 6)
    gm.click("Roll")
    assert "stuck" in gm.reads(gm.window.result)
    assert gm.result_rows == dict.fromkeys(["Korva", "Tam"], "Tier 2 | 4 mud damage | stuck")
    assert gm.window.size().toTuple() == (
        1280,
        720,
    )
    for view in (gm.window.result.view, gm.window.display.result):
        assert view.verticalScrollBar().maximum() == 0
