import json
import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolButton

from companion.errors import StorageError
from companion.gameplay.history.roll_view import RollView
from companion.storage.history import History


@pytest.fixture
def three_rolls(party):
    """Zoë's Kick, then Korva's Hammer and Sneak. The last has a note."""
    party.click("Roll", "Korva")
    party.press("Ctrl+1", "Ctrl+R", "Ctrl+2", "Ctrl+R", "N")
    party.answer("Note", "=1+1 | café")
    return party


def test_a_roll_is_copied_as_a_line_with_its_note(three_rolls):
    three_rolls.press("Ctrl+C")
    assert QApplication.clipboard().text() == three_rolls.log[0]
    assert three_rolls.log[0].endswith("café")


def test_a_search_ignores_case_and_accents(three_rolls):
    for search, count in (("ZOE", 1), ("cafe korva", 1), ("%", 0), ("", 3)):
        three_rolls.type("Search the history", search)
        assert len(three_rolls.log) == count


def test_filters_narrow_the_history_until_they_are_closed(three_rolls):
    three_rolls.click("Filter")
    three_rolls.choose("Filter by character", "Korva")
    assert len(three_rolls.log) == 2
    three_rolls.choose("Filter by game", "Power Roll")
    assert len(three_rolls.log) == 1
    three_rolls.click("Filter")
    assert len(three_rolls.log) == 3


@pytest.mark.parametrize(
    ("form", "start", "note"),
    [
        ("CSV, for a spreadsheet", "\ufeffId,", ",'=1+1 | café,"),
        ("Markdown", "| Id |", "| =1+1 \\| café |"),
        ("JSON", "[", json.dumps("=1+1 | café")),
    ],
)
def test_a_note_stays_text_in_each_export(three_rolls, save_as, form, start, note):
    path = save_as("out.txt")
    three_rolls.menu("File", "Export history")
    three_rolls.choose("Format", form)
    three_rolls.click("Export")
    three_rolls.finish_job()
    assert path.read_text("utf-8").startswith(start)
    assert note in path.read_text("utf-8")


def test_history_is_grouped_by_evening_not_by_date(gm, monkeypatch):
    for at in ("2030-01-04T21:00", "2030-01-05T01:30", "2030-01-05T19:00"):
        monkeypatch.setattr("companion.storage.recorder.timestamp", lambda at=at: f"{at}:00+01:00")
        gm.click("Roll")
    rows = gm.rows("History")
    assert (len(rows), rows[0], rows[2]) == (5, "Saturday 5 January 2030", "Friday 4 January 2030")


def test_a_command_line_roll_appears_in_the_open_window(party):
    subprocess.run(
        [sys.executable, "-m", "companion", "roll", "power-roll", "--faces", "9,9", "--who", "korva"], check=True
    )
    party.wait(lambda: len(party.log) == 1)
    assert party.log[0].startswith("Korva")
    assert party.result == "Tier 3"
    assert party.formula == "2d12 vs 2d8"


def test_a_new_roll_brings_the_history_back_to_the_top(gm):
    gm.press(*["Ctrl+R"] * 15)
    gm.find("History").scrollToBottom()
    gm.press("Ctrl+R")
    assert gm.find("History").verticalScrollBar().value() == 0


def test_a_search_reads_a_long_history_a_stretch_at_a_time(gm, monkeypatch):
    gm.press("Ctrl+2", "Ctrl+R", "Ctrl+1", *["Ctrl+R"] * 12)
    monkeypatch.setattr("companion.storage.history._SEARCHED_AT_ONCE", 1)
    statuses = []
    gm.window.record.history.model.searching.connect(statuses.append)
    gm.type("Search the history", "chaos")
    gm.wait(lambda: len(gm.log) == 1 and not statuses[-1].startswith("Searching"))
    assert "Searching… 50%" in statuses
    assert statuses[-1] == ""


def test_a_search_is_cleared_with_a_click(three_rolls):
    cross = three_rolls.find("Search the history").findChild(QToolButton)
    assert not cross.isVisible()
    three_rolls.type("Search the history", "hammer")
    assert len(three_rolls.log) == 1
    assert cross.isVisible()
    QTest.mouseClick(cross, Qt.MouseButton.LeftButton)
    assert len(three_rolls.log) == 3


def test_an_entry_shows_its_result_again_and_restores_its_setup(gm, load_dice):
    load_dice(9, 9)
    gm.click("Edge", "Skill (+2)", "Roll", "Skill (+2)")
    gm.press("Ctrl+2", "Ctrl+R")
    gm.click_row("History", "Tier 3")
    assert gm.result == "Tier 3"
    gm.click("More")
    gm.pick("Set this roll up again")
    assert gm.formula == "2d10 + 4"
    assert gm.window.tabs.currentIndex() == 0


def test_the_history_says_which_rolls_are_still_to_be_applied_or_corrected(table, load_dice):
    def lines_of_the_roll():
        return next(row for row in table.window.record.history.model.rows if isinstance(row, RollView)).log_lines

    load_dice(5, 5)
    table.click("Korva", "Target Warden", "Roll")
    assert lines_of_the_roll() == ["Hammer blow on Warden: 8\N{NO-BREAK SPACE}damage", "to apply"]
    table.click("Apply")
    assert len(lines_of_the_roll()) == 1
    table.press("V")
    assert lines_of_the_roll()[-1] == "voided, damage to correct"


def test_a_roll_that_cannot_be_read_does_not_open_the_menu_of_the_one_shown_before(three_rolls, monkeypatch):
    def fail(_history, _roll_id):
        raise StorageError("The disk cannot be read.")

    monkeypatch.setattr(History, "entry", fail)
    three_rolls.click_row("History", "Kick", right=True)
    assert "The disk cannot be read." in three_rolls.reads()
    assert QApplication.activePopupWidget() is None
