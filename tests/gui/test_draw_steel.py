import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QScrollArea

from tests.statblocks import statblock, write


@pytest.fixture
def director(gm):
    assert not gm.all("Kind") and not gm.all("Difficulty") and not gm.all("Monsters…")
    gm.choose("Rules", "Draw Steel")
    gm.type("Characteristic", 2)
    return gm


def test_a_natural_19_beats_a_double_bane_and_the_edition_is_remembered(director, load_dice):
    director.click("Second bane")
    assert director.odds == ["79%", "18%", "3%"] and "Critical hit: 3%" in director.reads()
    load_dice(10, 9)
    director.click("Roll")
    assert director.result == "Tier 3, critical"
    director.restart()
    director.add_character("Korva")
    assert director.find("Rules").currentText() == "Draw Steel"


def test_a_test_and_its_hero_token(director, load_dice):
    director.choose("Difficulty", "Medium test")
    assert director.odds == ["0%", "36%", "43%", "18%", "3%"]
    for words in ("Any success: 64%", "With a hero token: 87.04%", "consequence: 43%", "reward: 3%"):
        assert words in director.reads()
    load_dice(1, 1, 5, 5)
    director.click("Roll", "Hero token")
    assert director.result == "Success, consequence" and not director.find("Hero token").isEnabled()


def test_an_edge_left_on_does_not_change_a_saving_throw(director, load_dice):
    director.click("Edge")
    director.choose("Kind", "Saving throw")
    assert director.odds == ["50%", "50%"]
    director.click("Saves on: less")
    load_dice(4)
    director.click("Roll")
    assert "Failure (4 = 4" in director.log[0] and director.odds == ["40%", "60%"]


def test_an_opposed_roll(director):
    director.choose("Kind", "Opposed")
    director.click("Second edge", "Opponent", "Opponent: Bane")
    director.type("Opponent: Characteristic", 3)
    assert director.odds == ["17.6%", "4.8%", "77.6%"]


def test_several_targets_share_one_roll(director, load_dice, cli):
    director.choose("Kind", "Several targets")
    director.click("Edit Target 1")
    director.answer("Name", "Orc")
    director.click("Target 2: Edge")
    assert director.find("Odds for each").accessibleDescription() == (
        "Orc: Tier 1 36%, Tier 2 43%, Tier 3 21%. Target 2: Tier 1 21%, Tier 2 43%, Tier 3 36%"
    )
    load_dice(5, 4)
    director.click("Roll")
    assert director.result == "Tier 1, Tier 2" and not director.find("Target 2: Edge").isChecked()
    director.click("Amend", "Orc: Edge", "Orc: Edge", "Remove Target 2", "Amend")
    assert cli("history", "--json")[0]["parts"] == [{"name": "Orc", "total": 11, "outcome": "tier_2"}]


def test_a_group_test_is_one_entry(director, load_dice):
    for name in "ABCD":
        director.add_character(name)
        director.type("Characteristic", 2)
        director.save_roll("Climb")
    director.click("GM")
    director.choose("Kind", "Group test")
    assert not director.find("Roll").isEnabled() and "Add at least one hero" in director.reads()
    for name in "ABCD":
        director.click("Add to Group")
        director.pick(f"{name} · Climb")
    assert "Any success: 86.376448%" in director.reads()
    load_dice(1, 1, 5, 5, 2, 2, 8, 8)
    director.click("Roll")
    assert director.log == ["GM · Group test: Success (2 of 4 succeed)"]


def test_a_champion_against_the_team(gm, load_dice):
    gm.press("Ctrl+3")
    gm.add_character("Ilse")
    gm.click("Boosted")
    gm.save_roll("Kick")
    gm.click("GM", "Champion")
    gm.choose("Against", "A team")
    for choice in ("Ilse · Kick", "A new opponent"):
        gm.click("Add to Team")
        gm.pick(choice)
    gm.click("Edit Opponent 2", "Trait die: d4", "Save")
    assert len(gm.odds) == 3 and "Ilse: Lose 46.5" in gm.find("Odds for each").accessibleDescription()
    load_dice(4, 4, 4, 8, 8, 8, 1, 2)
    gm.click("Roll")
    assert "Beats 1 (12 against 24, 3)" in gm.log[0] and gm.find("Ilse: Boosted").isChecked()


def test_tier_texts_expected_damage_and_the_better_bet(director, load_dice):
    for name, texts in (("Jab", ("4 damage", "4 damage", "4")), ("Maul", ("", "5 damage", "10 damage; <b>push</b>"))):
        director.save_roll(name)
        assert "Expected damage" not in director.reads()
        director.click("Edit the saved roll")
        director.pick("What each outcome does")
        for tier, text in enumerate(texts, 1):
            director.type(f"Tier {tier}", text)
        director.click("Save")
    director.menu("Characters", "Saved rolls", "Save these changes")
    assert "Expected damage: 4.25" in director.reads() and "5 damage" in director.reads()
    load_dice(9, 9)
    director.click("Roll")
    assert "10 damage; <b>push</b>" in director.reads(director.window.result)
    director.menu("Characters", "Compare")
    assert "Most expected damage: Maul." in director.reads()


def test_a_dropped_bestiary_shows_progress_and_keeps_the_row_short(gm, tmp_path, monkeypatch):
    monkeypatch.setattr("companion.gui.dialogs.progress._SLICE_SECONDS", 0)
    path = write(tmp_path / "all.json", {"monsters": [statblock(f"Imp {number}") for number in range(416)]})
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(str(path))])
    at = (
        QPointF(600, 300),
        Qt.DropAction.CopyAction,
        dropped,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.NoModifier,
    )

    def drop():
        for event in (QDragEnterEvent(*at), QDropEvent(*at)):
            QApplication.sendEvent(gm.window.windowHandle(), event)

    drop()
    assert gm.all("Progress")
    gm.click("Cancel")
    assert len(gm.window.context.live.characters) == 1
    monkeypatch.setattr("companion.gui.dialogs.progress._SLICE_SECONDS", 0.03)
    drop()
    gm.wait(lambda: "416 monsters added" in gm.reads())
    assert "no roll of its own" in gm.find("Details").toPlainText()
    gm.click("Close", "Monsters…")
    gm.answer("Search the monsters", "imp 307")
    gm.click("Close", "Imp 307", "Splat")
    assert not gm.all("Imp 1") and gm.formula == "2d10 + 2" and "Expected damage: 4.54" in gm.reads()
    gm.click("Might -1")
    assert gm.formula == "2d10 - 1"
    gm.click("Monsters…", "Clear the table", "Close")
    assert not gm.all("Imp 307")


def test_monsters_import_from_a_folder_by_menu(gm, tmp_path, open_files):
    open_files(write(tmp_path / "beasts" / "deep" / "imp.json", statblock()).parent.parent)
    gm.menu("File", "Import a folder")
    gm.wait(lambda: "1 monster added" in gm.reads())


def test_an_opponent_keeps_their_own_dice_when_another_is_amended_away(gm, load_dice):
    gm.press("Ctrl+3")
    gm.choose("Against", "A team")
    for _ in range(2):
        gm.click("Add to Team")
        gm.pick("A new")
    load_dice(3, 4, 1, 1, 8, 8)
    gm.click("Roll", "Amend", "Remove Opponent 1", "Amend")
    assert "Beats none (7 against 16" in gm.log[0]


@pytest.mark.parametrize("larger", [0, 2, 5])
def test_a_result_with_its_damage_fits_without_scrolling(gm, tmp_path, cli, load_dice, larger):
    cli("import", write(tmp_path / "imp.json", statblock()))
    gm.wait(lambda: bool(gm.all("Monsters…")))
    gm.click("Monsters…")
    gm.answer("Search the monsters", "imp")
    gm.click("Close", "Mud Imp")
    gm.press(*["Ctrl+="] * larger, "Ctrl+P")
    assert gm.window.display.result.height() > gm.window.display.height() / 5
    gm.choose("Kind", "Several targets")
    gm.click("Add to Targets")
    gm.pick("GM")
    load_dice(6, 6)
    gm.click("Roll")
    assert "GM: Tier" in gm.reads(gm.window.result) and gm.window.size().toTuple() == (1280, 720)
    for view in (gm.window.result.view, gm.window.display.result):
        assert view.findChild(QScrollArea).verticalScrollBar().maximum() == 0
