"""Every name and figure can be read, with a full table, at each usual size of screen."""

from itertools import pairwise

import pytest
from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtWidgets import QWidget

from companion.gui.widgets.basic import ShrinkingLabel, label
from companion.gui.widgets.layouts import as_widget, column
from tests.full_table import FOES, HEROES
from tests.gui.ink import inks_of, unreadable

ANSELM = "Brother Anselm of the Marsh"
LONG_MOVE = "The mountain remembers your name"
SCENES = {
    "a strike": (1, [ANSELM, LONG_MOVE, "Target Bog Raider 1", "Flanking"]),
    "an area": (1, ["Korva", "Quake", "Target all foes"]),
    "an area on the party": (1, ["Marsh Witch", "Thrown axe", "Target all heroes", "Tam: Edge"]),
    "a fight": (1, ["Start a fight", ANSELM, f"Start {ANSELM}’s turn", "Shield rush", "Target Bog Raider 1"]),
    "a group test": (1, ["GM", "Test", "Test: Group", "Target all heroes"]),
    "a skill": (2, [ANSELM, "Sneaking"]),
    "a Runepunk contest": (2, ["Warden", f"Target {ANSELM}"]),
    "minions": (2, ["Reed Archers"]),
    "a duel": (3, [ANSELM, "Thousand palms", "Target Jade Ogre", "Boosted"]),
    "a Champion": (3, ["Jade Ogre", "Target all heroes"]),
    "a hero against eight": (3, ["Korva", "Target all foes"]),
}


def resize(user, width, height):
    user.window.resize(width, height)
    user.wait(lambda: user.window.context.enlargement == min(int(width / 128), int(height / 72)) / 10)
    wait_for_layout(user)


def wait_for_layout(user):
    """Waits until no widget moves. Each turn of the event loop carries a new size through only one nested layout."""
    seen = [None]

    def has_stopped():
        user.settle()
        seen.append([widget.geometry() for widget in user.window.findChildren(QWidget)])
        return seen[-1] == seen[-2]

    user.wait(has_stopped)


@pytest.mark.parametrize(("tab", "clicks"), SCENES.values(), ids=SCENES)
def test_nothing_is_clipped_or_too_small(table, tab, clicks):
    table.press(f"Ctrl+{tab}", "Ctrl+P")
    display = table.window.display
    display.resize(1280, 720)
    table.click(*clicks)
    assert table.odds
    faults = {}
    for size in ((1280, 720), (1366, 768), (1920, 1080)):
        resize(table, *size)
        faults[size, "odds"] = unreadable(table.window, 12) + unreadable(display, 22)
        table.click("Roll")
        wait_for_layout(table)
        faults[size, "result"] = unreadable(table.window, 12) + unreadable(display, 22)
        assert table.window.result.view.verticalScrollBar().maximum() == 0
        assert display.result.verticalScrollBar().maximum() == display.party.verticalScrollBar().maximum() == 0
        assert table.find("Odds of each outcome").height() >= 100
        table.window.context.results.shrink()
    assert {when: found for when, found in faults.items() if found} == {}


def test_both_re_rolls_of_a_tied_contest_fit_beside_a_long_name(table, load_dice):
    table.press("Ctrl+2")
    table.click("Warden", f"Target {ANSELM}")
    resize(table, 1280, 720)
    load_dice(3, 3, 2, 2, 4, 3, 2, 2)  # After a tie each button gives two chances, so it is at its widest.
    table.click("Roll")
    wait_for_layout(table)
    assert unreadable(table.window, 12) == []
    assert "worse" in table.find("Re-roll for them (1 left)").text()


@pytest.mark.parametrize("faces", [(3, 3, 2, 2, 4, 3, 2, 1), (3, 3, 2, 1, 4, 3, 2, 1)])
def test_a_greyed_re_roll_says_why_on_its_button(table, load_dice, faces):
    table.press("Ctrl+2")
    table.click("Korva", "Target Marsh Witch")
    resize(table, 1280, 720)
    load_dice(*faces)
    table.click("Roll")
    wait_for_layout(table)
    assert unreadable(table.window, 12) == []
    assert table.find("Re-roll for Marsh Witch").text().endswith("\nA Chaos 1 forbids a re-roll.")


def test_the_names_of_seven_outcomes_stand_apart(table):
    table.press("Ctrl+3")
    table.click("Jade Ogre", "Target all heroes", "Target Warden")
    resize(table, 1280, 720)
    chart = table.window.odds.charts.outcomes
    table.wait(lambda: len(chart.columns) == 7)
    names = [ink.area for ink in inks_of(chart.viewport()) if ink.text.startswith("Beats")]
    gaps = [right.left() - left.right() for left, right in pairwise(names)]
    assert len(gaps) == 6
    assert min(gaps) >= 8


def test_thirteen_outcomes_say_their_shared_word_once(table):
    table.press("Ctrl+3")
    table.click("Jade Ogre", "Target all heroes", *(f"Target {foe}" for foe in FOES[:7]))
    resize(table, 1280, 720)
    chart = table.window.odds.charts.outcomes
    table.wait(lambda: len(chart.columns) == 13)
    texts = [ink.text.strip() for ink in inks_of(chart.viewport())]
    assert texts[-14:] == ["Beats", "none", *map(str, range(1, 12)), "all"]


def test_a_lone_greyed_re_roll_gives_even_a_long_reason(gm, load_dice):
    gm.menu("File", "Campaign settings")
    gm.click("We play Vampire", "Save")
    gm.press("Ctrl+6")
    load_dice(5, 2, 7, 1, 3)
    gm.type("Hunger", "5")
    gm.click("Roll")
    wait_for_layout(gm)
    assert gm.find("Re-roll").text() == "Re-roll\nNone of these dice can be thrown again."
    assert unreadable(gm.window, 12) == []


def test_the_search_for_clipped_text_finds_each_kind(gm):
    cut_off = label("Brother Anselm of the Marsh")
    cut_short = ShrinkingLabel("Brother Anselm of the Marsh")
    small = label("Tam")
    small.setStyleSheet("font-size: 11px")
    sheet = as_widget(column(cut_off, cut_short, small))
    sheet.setFixedSize(QSize(90, 90))
    sheet.show()
    gm.settle()
    assert [fault.rpartition("' is ")[2] for fault in unreadable(sheet, 12)] == ["cut off", "cut short", "11 pixels"]


def test_at_the_largest_text_a_champions_opponents_keep_their_names(table):
    table.press("Ctrl+3", *["Ctrl+="] * 5)
    table.click("Jade Ogre", "Target all heroes")
    wait_for_layout(table)
    assert all(name in table.reads(table.window.odds) for name in HEROES)
    assert unreadable(table.window, 12) == []
    table.click("Roll")
    wait_for_layout(table)
    assert list(table.result_rows) == HEROES
    assert unreadable(table.window, 12) == []


def test_the_smallest_text_is_still_12_pixels(table):
    table.press(*["Ctrl+-"] * 2)
    table.click("Korva", "Target all foes", "Roll")
    assert unreadable(table.window, 12) == []


def test_a_larger_window_gives_larger_text(table):
    sizes = []
    for size in ((1280, 720), (1920, 1080), (1280, 720)):
        resize(table, *size)
        sizes.append(table.find("Roll").font().pixelSize())
    assert sizes == [21, 32, 21]


def test_a_wounded_hero_looks_wounded_and_the_expected_loss_is_hatched(table):
    table.click("Marsh Witch", "Target Ilse")
    bars = {name: table.find(name).creature.bar for name in ("Korva", "Ilse")}
    assert [(bar.now, bar.full, bar.is_low) for bar in bars.values()] == [(24, 30, False), (9, 30, True)]
    assert [name for name in HEROES + FOES if table.find(name).hatched_area] == ["Ilse"]
    hatched = table.find("Ilse").hatched_area.width()
    table.click("Second edge")
    assert table.find("Ilse").hatched_area.width() > hatched


def test_apply_stays_in_its_corner_when_the_result_shrinks(table):
    table.click("Korva", "Quake", "Target all foes", "Roll")
    heights = []
    places = []
    for _ in range(2):
        heights.append(table.window.result.height())
        places.append([table.find(name).mapTo(table.window, QPoint()) for name in ("Apply", "Roll", "Edge")])
        table.click("Tam")
    assert heights[0] > 3 * heights[1]
    assert places[0] == places[1]


def test_a_notice_does_not_cover_the_result_once_the_history_has_folded_away(table):
    table.click("Korva", "Target Warden", "Roll")
    notice, result = table.window.context.notice, table.window.result
    notice.warn("Marsh Witch · Hammer blow on Wren: to apply.")
    table.press(*["Ctrl+="] * 2)
    wait_for_layout(table)
    assert table.window.record.isHidden()
    assert notice.isVisible()
    assert not notice.geometry().intersects(QRect(result.mapTo(table.window, QPoint()), result.size()))


def test_a_dialog_with_charts_opens_at_the_size_that_it_asks_for(gm):
    gm.menu("Table", "Are my dice cursed")
    gm.finish_job()
    assert gm.front().height() == 660


def test_a_dialog_is_never_taller_than_its_screen(gm):
    gm.press(*["Ctrl+="] * 5)
    gm.menu("Table", "Are my dice cursed")
    gm.finish_job()
    assert gm.front().height() + 40 <= gm.window.screen().availableSize().height()
