"""The Lab keeps its questions, shares them as files, and has its further measures a click away."""

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from companion.lab.examples import EXAMPLES
from tests.gui.test_lab import figures, finding, options, results
from tests.test_lab_measures import RELEASED


@pytest.fixture
def designer(gm):
    """A study of the Power Roll with and without an edge."""
    gm.press("Ctrl+5")
    gm.click("Compare with another setup", "Edge")
    return gm


def drop(gm, path):
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(str(path))])
    at = QPointF(600, 300), Qt.DropAction.CopyAction, dropped, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    for event in (QDragEnterEvent(*at), QDropEvent(*at)):
        QApplication.sendEvent(gm.window.windowHandle(), event)


def test_a_restart_keeps_the_question(designer):
    designer.click("At least")
    before = figures(designer)
    assert before[1][-2:] == ["45%", "64%"]
    designer.restart()
    designer.press("Ctrl+5")
    assert figures(designer) == before


def test_opening_an_example_keeps_the_question_that_it_replaces_but_not_another_example(designer):
    before = figures(designer)
    designer.click("Questions", EXAMPLES[0].title)
    assert "kept under Questions, as “Power Roll: Every outcome”" in designer.reads()
    assert finding(designer).endswith("30 to 37 points.")
    designer.click("Questions", "Power Roll: Every outcome")
    assert figures(designer) == before
    assert len(list((designer.folder / "questions").iterdir())) == 1


def test_a_named_question_can_be_deleted_and_brought_back(designer):
    designer.click("Keep…")
    designer.answer("Name", "Edges & <b>")
    designer.click("Questions", "Delete Edges & <b>")
    assert designer.all("Edges & <b>") == []
    designer.click("Bring it back", "Edges & <b>")
    assert "Edges & <b>" in designer.reads(results(designer))


def test_a_shared_file_has_the_edited_names_and_so_does_an_export(designer, save_as):
    results(designer)
    designer.click("Rename…")
    designer.type("Every outcome", "What an edge does")
    designer.answer("A: no edges", "Plain")
    shared = save_as("edge.question")
    designer.click("Share…", "Questions", EXAMPLES[1].title)
    drop(designer, shared)
    results(designer)
    exported = save_as("edge.svg")
    designer.click("Export SVG")
    assert all(text in exported.read_text("utf-8") for text in ("What an edge does", "Plain"))
    designer.click("Setup B", "Second edge")
    assert finding(designer).startswith("Plain: ")


def test_a_friends_question_never_replaces_one_of_the_same_name(designer):
    designer.click("Keep…")
    designer.answer("Name", "Is a push worth it?")
    drop(designer, RELEASED)
    designer.click("Keep…")
    designer.press("Return")
    assert len(list((designer.folder / "questions").iterdir())) == 2


def test_a_dropped_file_opens_the_lab_with_its_homebrew_and_installs_nothing(gm, tmp_path):
    drop(gm, RELEASED)
    assert results(gm).study.title == "Pushing"
    assert (gm.find("Game").currentText(), gm.homebrew_tabs) == ("Year Zero (from the file)", [])
    (tmp_path / "bad.question").write_text("{")
    drop(gm, tmp_path / "bad.question")
    assert "bad.question:" in gm.reads()
    assert results(gm).study.title == "Pushing"


def test_damage_comes_from_the_table_and_can_be_typed(table):
    table.click("Korva")
    table.press("Ctrl+5")
    table.click("From the table")
    table.choose("Measure", "Expected damage")
    assert (table.find("Damage").text(), figures(table)[0][-1]) == ("5, 8, 11", "7.55")
    table.type("Damage", "0, 0, 100")
    assert figures(table)[0][-1] == "21"


def test_a_measure_that_needs_a_number_asks_for_it(designer):
    assert "Mean, deviation and percentiles" in options(designer, "Measure")
    designer.choose("Measure", "Rolls to reach some successes")
    designer.type("Successes", 9)
    assert "the mean number of rolls is 20" in finding(designer)
