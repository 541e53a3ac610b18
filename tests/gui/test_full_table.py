"""The window with five heroes of 14 moves each, and eight foes."""

import pytest
from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QSpinBox

from companion.gui.context import Context
from companion.gui.window import Window, first_size
from companion.launch import serve
from tests.full_table import FOES, HEROES
from tests.statblocks import write


def clicks(user, *names):
    before = user.clicks
    user.click(*names)
    return user.clicks - before


@pytest.mark.parametrize(
    ("tab", "move", "against"), [(1, "Quake", "on"), (2, "Pistols", "against"), (3, "Silk whip", "against")]
)
def test_a_move_against_a_target_and_the_next_hero_take_three_clicks_each(table, tab, move, against):
    table.press(f"Ctrl+{tab}", "2")
    assert clicks(table, move, "Target Warden", "Roll") == 3
    assert clicks(table, "Tam", move, "Roll") == 3
    assert [line.partition(":")[0] for line in table.log] == [
        f"{who} · {move} {against} Warden" for who in ("Tam", "Korva")
    ]


def test_a_test_takes_four_clicks_and_one_more_for_its_difficulty(table, cli):
    table.click("Korva")
    assert clicks(table, "Test", "Agility", "Skill (+2)", "Roll") == 4
    table.click("Tam")
    assert clicks(table, "Test", "Presence", "Skill (+2)", "Difficulty: Hard", "Roll") == 5
    setups = [
        (roll["name"], *map(roll["setup"].get, ("characteristic", "skill", "difficulty")))
        for roll in cli("history", "--json")
    ]
    assert setups == [("Agility", 1, True, "medium"), ("Presence", 2, True, "hard")]


def test_a_saving_throw_takes_two_clicks_and_leaves_the_ability(table):
    table.click("Korva", "Quake")
    assert clicks(table, "Save", "Roll") == 2
    table.click("Ability", "Roll")
    assert [line.partition(":")[0] for line in table.log] == ["Korva · Quake", "Korva · Saving throw"]


@pytest.mark.parametrize(("tab", "move"), [(1, "Quake"), (3, "Silk whip")])
def test_one_roll_against_the_whole_party_takes_three_clicks(table, cli, tab, move):
    table.press(f"Ctrl+{tab}")
    table.click("Jade Ogre")
    assert clicks(table, move, "Target all heroes", "Roll") == 3
    assert len(cli("history", "--json")[0]["parts"]) == 5


def test_the_bars_stay_with_several_targets_and_say_whose_they_are(table):
    table.click("Marsh Witch", "Quake", "Target all heroes", "Tam: Bane")
    assert table.find("Odds of each outcome").height() >= 118
    assert "The large bars are for Korva." in table.reads()


def test_rows_of_targets_keep_their_room_beside_the_bars_of_the_playtest(table):
    table.choose("Rules", "2d10 playtest")
    table.click("Korva", "Target all foes")
    rows = table.find("Odds for each")
    assert rows.visibleRegion().boundingRect() == rows.rect()


def test_all_says_whom_it_leaves_out_of_a_side_too_large_for_one_roll(table, cli, tmp_path):
    rats = [{"name": f"Rat {number}", "foe": True, "rolls": []} for number in range(1, 7)]
    cli("import", write(tmp_path / "rats.json", rats))
    table.wait(lambda: bool(table.all("Rat 6")))
    table.click("Korva", "Target all foes")
    assert "at most 12 targets. Left out: Rat 5 and Rat 6." in table.reads()
    assert table.formula.endswith("on 12 foes")
    table.click("Target all foes")
    assert table.formula == "2d10 + 2"


KINDS_OF_ROLL = [
    (1, ["Target Warden"]),
    (1, ["Target all foes"]),
    (1, ["Target Bog Raider 1", "More modifiers"]),
    (1, ["Reed Archers", "Target all heroes"]),
    (1, ["Sparks", "Target Reed Archers"]),
    (1, ["Custom roll"]),
    (1, ["Test"]),
    (1, ["Test", "Custom roll"]),
    (1, ["Test", "Test: Group", "Target all heroes"]),
    (1, ["Test", "Test: Opposed", "Opponent"]),
    (1, ["Test", "Test: Opposed", "Target Warden"]),
    (1, ["Save"]),
    (1, ["GM", "Test", "Test: Opposed"]),
    (2, ["Opposed"]),
    (2, ["Target Warden"]),
    (2, ["Reed Archers"]),
    (3, ["Opponent"]),
    (3, ["Custom roll", "Against: A number"]),
    (3, ["Custom roll", "Your side"]),
    (3, ["Target all foes"]),
    (3, ["GM"]),
    (4, ["Against: A number"]),
]


@pytest.mark.parametrize(("tab", "choices"), KINDS_OF_ROLL, ids=str)
def test_every_modifier_and_roll_are_wholly_visible(table, tab, choices):
    table.press(f"Ctrl+{tab}", "2")
    table.click(*choices, "Roll")
    for size in ((1280, 720), (1366, 768)):
        table.window.resize(*size)
        table.settle()
        assert table.window.size().toTuple() == size
        assert_controls_are_wholly_visible(table.window)
        assert all(table.find(name).visibleRegion().boundingRect() == table.find(name).rect() for name in FOES)


def assert_controls_are_wholly_visible(window):
    controls = [window.setup.roll, window.setup.enter_dice, window.setup.secret]
    for part in (window.setup.panel, window.odds.targets):
        controls += [
            each
            for kind in (QAbstractButton, QComboBox, QSpinBox)
            for each in part.findChildren(kind)
            if each.isVisible()
        ]
    assert len(controls) > 3
    for control in controls:
        assert control.visibleRegion().boundingRect() == control.rect(), control.accessibleName()
        if control.inherits("QPushButton"):
            assert control.fontMetrics().horizontalAdvance(control.text()) < control.width(), control.text()


def test_the_modifiers_stay_in_place_from_one_character_to_the_next(table):
    places = set()
    for name in ("Korva", "Warden", "Wren"):
        table.click(name)
        places.add(tuple(table.find(each).mapTo(table.window, QPoint()).toTuple() for each in ("Bane", "Roll")))
    assert len(places) == 1


def test_the_spread_of_totals_shows_with_a_full_table(table):
    table.click("Korva", "Target Warden")
    assert table.find("Spread of totals").height() >= 60


def test_the_first_window_fits_a_small_screen_with_its_frame_and_a_task_bar():
    size = first_size(QSize(1366, 768 - 48))
    assert (size.width() + 16 <= 1366, size.height() + 39 <= 768 - 48) == (True, True)


def test_a_window_asks_for_no_more_width_before_it_is_shown_than_after(table, qtbot):
    # The first demand is the one that a window manager acts on, and it may push the window off a small screen.
    opening = Window(Context(table.folder, serve))
    qtbot.addWidget(opening)
    first_demand = opening.minimumSizeHint().width()
    opening.resize(1280, 720)
    opening.show()
    table.settle()
    assert first_demand <= opening.minimumSizeHint().width()


def test_with_large_text_the_history_folds_away_first(table):
    table.press(*["Ctrl+="] * 3)
    assert (table.window.record.isVisible(), table.window.roster.isVisible()) == (False, True)
    assert table.window.size().toTuple() == (1280, 720)
    table.click("Unfold the history")
    assert (table.window.record.isVisible(), table.window.roster.isVisible()) == (True, False)
    table.click("Unfold the history")
    assert (table.window.record.isVisible(), table.window.roster.isVisible()) == (False, True)


def test_each_move_shows_its_odds_against_the_scene(table):
    table.press("Ctrl+2", "2")
    table.choose("Difficulty", "Hard -3")
    assert table.worth("Rune hacking") == "Rune hacking: +4, success 65.5%."
    table.click("Target Warden")
    listed = table.worth("Pistols")
    table.click("Pistols")
    assert listed == f"Pistols: +3, wins {table.odds[-1]}."


def test_a_costly_move_is_worked_out_later_and_one_out_of_reach_says_so(gm, cli, tmp_path):
    rolls = [{"name": dice, "system": "dice", "setup": {"expression": dice}} for dice in ("2d6", "60d20", "1000d1000")]
    cli("import", write(tmp_path / "in.json", [{"name": "Korva", "rolls": rolls}]))
    gm.wait(lambda: bool(gm.all("Korva")))
    gm.press("Ctrl+4", "2")
    assert gm.worth("60d20") == "60d20: 60d20, mean 630."
    assert "?. Exact odds for this roll are out of reach" in gm.worth("1000d1000")


def test_every_option_of_a_dropdown_shows_its_odds_and_previews_them(table):
    table.press("Ctrl+2", "2")
    table.click("Difficulty")
    box = table.window.setup.panel.fields["difficulty"].box
    table.wait(lambda: "…" not in box.itemData(9, Qt.ItemDataRole.AccessibleTextRole))
    assert [box.itemData(at, Qt.ItemDataRole.AccessibleTextRole) for at in (3, 9)] == [
        "Hard -3, 65.5%",
        "Mythical -30, 0.075%",
    ]
    QTest.keyClick(box.view(), Qt.Key.Key_Down)
    assert table.window.odds.charts.outcomes.columns[1].previewed_percent == "34.4%"
    QTest.keyClick(box.view(), Qt.Key.Key_Escape)
    assert table.window.odds.charts.outcomes.columns[1].previewed_percent == ""


def test_targets_with_the_same_odds_share_a_row_and_each_has_a_row_in_the_result(table, load_dice):
    table.click("Marsh Witch", "Target all heroes", "Tam: Edge")
    rows = [(row.names, row.note) for row in table.window.odds.charts.rows]
    assert rows == [
        (["Korva", *HEROES[3:]], "each: 4.7 damage"),
        (["Tam"], "5.6 damage"),
        (["Ilse"], "4.7 damage, drops 10%"),
    ]
    load_dice(5, 6)
    table.click("Roll")
    assert list(table.result_rows) == HEROES
    assert table.result_rows["Tam"] == "13 | Tier 2 | 6 damage | 23 → 17 | push 2"
    assert table.result_rows["Ilse"] == "11 | Tier 1 | 3 damage | 9 → 6 | push 1"
    QTest.mouseClick(table.window.odds, Qt.MouseButton.LeftButton)
    assert not table.find("Tam: Edge").isChecked()


def test_a_marker_on_the_spread_belongs_to_the_character_who_rolled(table, load_dice):
    load_dice(5, 4)
    table.click("Korva", "Roll")
    assert table.window.odds.charts.spreads.totals.rolled_value == 11
    table.click("Bog Raider 3")
    assert (table.formula, table.window.odds.charts.spreads.totals.rolled_value) == ("2d10 + 2", None)


def test_a_group_test_is_the_ringed_heroes_each_with_their_own_characteristic(table, load_dice):
    table.click("GM", "Test", "Test: Group", "Might")
    assert not table.find("Roll").isEnabled()
    assert "characters who take part" in table.reads()
    table.click("Target Korva", "Target Tam", "Target Ilse", "Ilse: Skill")
    table.choose("Tam answers with", "Presence +2")
    load_dice(5, 5, 5, 5, 4, 5)
    table.click("Roll")
    answers = "Korva with Might, Tam with Presence, Ilse with Might"
    assert table.log == [f"GM · Might, medium group test, by 3 heroes: Success (2 of 3 succeed, {answers})"]
    totals = {name: row.partition(" | ")[0] for name, row in table.result_rows.items()}
    assert totals == {"Korva": "12", "Tam": "12", "Ilse": "9"}


def test_a_champion_against_the_team(table, load_dice):
    table.press("Ctrl+3")
    table.click("Jade Ogre", "Target all heroes", "Target Wren")
    for hero, trait in (("Korva", "Crane style d12"), ("Tam", "Stone hide d10"), ("Ilse", "Silk whip d10")):
        table.choose(f"{hero} answers with", trait)
    table.choose("Brother Anselm of the Marsh answers with", "Stone hide d8")
    assert table.odds[-1] == "52%"
    assert (table.find("Odds for Korva").text(), "chance to beat" in table.reads()) == ("66.2%", True)
    table.click("More for Tam", "Bonus dice: more", "Close")
    load_dice(6, 4, 5, 12, 7, 1, 5, 6, 6, 7, 3, 3)
    table.click("Roll")
    assert table.result == "Beats 3 of 4"
    assert table.result_rows["Korva"] == "19 | against 15 | Wins | Crane style"


def test_either_side_of_a_runepunk_contest_rerolls(table, load_dice):
    table.press("Ctrl+2", "2")
    load_dice(1, 1, 1, 2, 4, 4, 4, 3, 6, 6, 6, 6, 1, 1, 1, 2)
    table.click("Target Warden", "Roll")
    assert table.result_rows == {"Korva": "9 | Failure | Rune hacking +4", "Warden": "17 | Success 1 | Rune hacking +2"}
    table.click("Re-roll (2 left)")
    assert "28 against 15" in table.log[0]
    assert not table.find("Re-roll (1 left)").isEnabled()
    table.click("Re-roll for Warden")
    assert "28 against 5" in table.log[0]
    assert "re-roll by Warden" in table.log[0]


def test_minions_roll_as_one_entry(table):
    table.press("Ctrl+2")
    table.click("Reed Archers", "Roll")
    assert (len(table.odds), len(table.log)) == (7, 1)
    assert "at least one succeeds" in table.reads(table.window.setup)
    table.click("Reed Archers")
    assert table.figures["any critical failure"] == "11.6%"


def test_undo_asks_before_taking_away_characters_who_have_rolled(table):
    table.click("Korva", "Roll")
    table.press("Ctrl+Z")
    assert table.all("Korva")
    assert "Undo the import? Korva has rolled since" in table.reads()
    table.click("Undo")
    assert not table.all("Korva")


def test_after_an_area_attack_one_click_chooses_the_opponent(table):
    table.click("Korva", "Target all foes", "Test", "Test: Opposed")
    assert not table.find("Roll").isEnabled()
    table.click("Target Warden")
    assert "opposed test, against Warden" in table.reads()


def test_the_ways_to_make_a_test_stay_under_the_pointer(table):
    table.click("Korva", "Test")
    places = set()
    for way in ("Group", "Opposed", "Alone"):
        table.click(f"Test: {way}")
        places.add(table.find("Test: Alone").mapTo(table.window, QPoint()).toTuple())
    assert len(places) == 1


def test_each_member_of_a_mixed_team_is_told_which_throw_they_met(table, load_dice):
    table.press("Ctrl+3")
    table.add_character("Sable")
    table.click("Warden", "Target Korva", "Target Sable")
    assert "the first throw meets Sable, and the others meet a second throw" in table.reads()
    load_dice(4, 4, 4, 1, 1, 5, 5, 5, 5)
    table.click("Roll")
    assert table.result_rows["Korva"].startswith("10 | against 2 | Wins")
    assert table.result_rows["Sable"].startswith("10 | against 12 | Beaten")
