"""A player's whole turn on the phone, and the GM's side of it."""

import pytest
import wakepy
from playwright.sync_api import expect
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.gameplay.fight import POWER, listed_roll, sheet
from tests.statblocks import write
from tests.web.conftest import ODD_NAME, SKIP_A_SECOND, choose_game, cut, roll, tap, text


def skill(name, modifier):
    return {"name": name, "system": "runepunk", "setup": {"modifier": modifier}}


@pytest.fixture
def wren(page, host, cli, tmp_path):
    """Wren's phone, on her turn in a fight with an ogre and an imp."""
    moves = [
        listed_roll("Cut", "5 damage", most_targets=1),
        listed_roll("Crack", "8 damage; M < 9 prone", spends={"Fury": 3}, text="Effect: It rings."),
        listed_roll("Quake", "2 damage", keywords=["area"]),
        skill("Sneak", 2),
    ]
    brace = {"name": "Brace", "system": POWER, "spends": {"Fury": 1}, "text": "Take half."}
    hero = sheet("Wren", *moves, abilities=[brace], stamina=12, counters={"Fury": 4, "Surges": 2, "Recoveries": 8})
    hero["stats"]["runepunk"] = {"rerolls": 1}
    foes = [sheet("Ogre", skill("Notice", 4), skill("Sneak", 0), foe=True), sheet("Imp", foe=True, max_stamina=5)]
    host.choose("Rules", "Draw Steel")
    cli("import", write(tmp_path / "fight.json", [hero, *foes]))
    host.wait(lambda: bool(host.all("Wren")))
    host.click("Phones are on", "Open all", "Close", "Start a fight", "Wren", "Start Wren’s turn")
    tap(page, "Table", "Play someone else", "Give up", "Wren")
    text(page, "state").to_have_text("Your turn · winded")
    page.evaluate(SKIP_A_SECOND)  # A tap just after the laptop has changed the roll would not count.
    return page


def rolls(cli):
    return cli("history", "--json", "--secrets")


def wait_for_event(host, words):
    host.wait(lambda: any(words in line for line in host.events))


def test_a_move_on_a_new_target_with_an_edge_is_five_taps_on_one_screen(wren, cli):
    tap(wren, "Targets", "Imp")
    text(wren, "moves").to_be_visible()
    for name in ("Crack", "Targets", "Ogre", "Edge", "Roll"):
        expect(wren.get_by_role("button", name=name, exact=True)).to_be_in_viewport(ratio=1)
        tap(wren, name)
    text(wren, "result strong").to_be_in_viewport(ratio=1)
    for shown in wren.locator("#odds .outcome, #odds .text").all():
        expect(shown).to_be_in_viewport(ratio=1)
    result, odds = (wren.locator(name).bounding_box() for name in ("#result", "#odds"))
    assert result["y"] >= odds["y"] + odds["height"]
    text(wren, "result").to_contain_text("Crack on Ogre")
    text(wren, "odds").to_contain_text("Not enough Fury left")
    assert [each["setup"]["edges"] for each in rolls(cli)] == [1]


def test_allies_can_be_targets_and_open_all_opens_no_foe(wren):
    tap(wren, "Quake", "Targets", "Ogre")
    text(wren, "targets").to_be_hidden()  # The list closes by itself once the laptop has answered.
    tap(wren, "Targets", "Add Korva")
    text(wren, "odds h2").to_have_text("Quake on Korva and Ogre")
    tap(wren, "Ability", "Crack")
    text(wren, "odds h2").to_have_text("Crack on Ogre")
    tap(wren, "Table", "Play someone else", "Keep", "Play someone else", "Give up")
    expect(wren.locator("#characters button")).to_have_text(["Korva", ODD_NAME, "Villain", "Wren"])


def test_a_player_ends_their_turn_with_its_save_and_the_gm_can_undo_it(wren, host, load_dice):
    host.click("Stamina and conditions of Wren")
    host.choose("It lasts", "Save ends")
    host.click("Dazed", "Close")
    text(wren, "state").to_contain_text("dazed")
    load_dice(7)
    tap(wren, "End my turn")
    text(wren, "error").to_have_text("Your turn has ended. Save against dazed: 7, success.")
    text(wren, "end").to_be_disabled()
    wait_for_event(host, "Wren’s turn ends, by phone")
    host.press("Ctrl+Z")
    text(wren, "state").to_have_text("Your turn · winded · dazed")


def test_the_gm_is_reminded_of_a_hit_when_a_player_ends_their_turn(wren, host):
    tap(wren, "Targets", "Ogre", "Roll")
    text(wren, "verb").to_have_text("Roll")
    roll(wren, "End my turn")
    host.wait(lambda: "Wren · Cut on Ogre: to apply." in host.reads())
    host.click("Apply")
    assert host.all("Show it") == []


def test_a_token_can_pass_a_save_that_failed_at_the_end_of_a_turn(wren, host, load_dice):
    host.click("Stamina and conditions of Wren")
    host.choose("It lasts", "Save ends")
    host.click("Dazed", "Close")
    text(wren, "state").to_contain_text("dazed")
    tap(wren, "My dice", "End my turn")
    wren.get_by_label("Faces").fill("2")
    roll(wren, "Record")
    text(wren, "result strong").to_have_text("Failure")
    roll(wren, "Hero token")
    text(wren, "state").to_have_text("winded")


def test_the_end_of_a_turn_that_was_held_up_does_not_end_a_later_one(wren, host):
    cut(wren)
    tap(wren, "End my turn")
    host.click("Round 1")
    host.pick("Start round 2")
    host.click("Start Wren’s turn")
    wren.unroute_all()
    text(wren, "error").to_contain_text("Nothing was done.")
    text(wren, "end").to_be_enabled()


def test_a_tap_just_as_the_target_is_taken_away_rolls_nothing(wren, host, cli):
    tap(wren, "Targets", "Imp")
    text(wren, "odds h2").to_have_text("Cut on Imp")
    wren.evaluate(
        "new MutationObserver(() => document.querySelector('#roll').click())"
        ".observe(target, {subtree: true, attributeFilter: ['class']})"
    )
    host.right_click("Imp")
    host.pick("Hidden from the players")
    text(wren, "error").to_contain_text("the roll has just changed")
    assert rolls(cli) == []


def test_counters_a_recovery_and_a_move_with_no_roll_are_in_the_gms_history(wren, host):
    tap(wren, "My sheet", "Fury: more", "Spend a Recovery to heal 10", "Ability", "Brace")
    roll(wren, "Use")
    text(wren, "brief").to_have_text("22 · Fury 4")
    wait_for_event(host, "Wren uses Brace, by phone")
    host.click_row("History", "spends a Recovery, by phone", right=True)
    host.pick("Undo this change")
    text(wren, "brief").to_have_text("12 · Fury 4")


def test_a_counter_whose_answer_was_lost_is_changed_once_even_across_a_restart(wren, host):
    with wren.expect_event("requestfailed"):
        wren.route("**/api/act", lambda route: route.fetch() and route.abort())
        tap(wren, "My sheet", "Fury: more")
    cut(wren)
    host.restart()
    host.click("Resume sharing")
    wren.unroute_all(behavior="wait")
    with wren.expect_response("**/api/form"):
        tap(wren, "Surges: more")
    text(wren, "sheet").to_contain_text("Fury 5 · 3 surges")


def test_a_player_chooses_surges_and_the_gm_applies_them(wren, host):
    tap(wren, "Targets", "Ogre", "Roll", "Surges")
    expect(wren.locator("#extras button")).to_have_count(2)
    tap(wren, "2 surges: 4 more damage on Ogre")
    wait_for_event(host, "Wren chooses 2 surges")
    assert host.result_rows["Ogre"].startswith("9 damage")
    host.click("Apply")
    text(wren, "sheet").not_to_contain_text("surge")
    expect(wren.get_by_role("button", name="Surges", exact=True)).to_have_count(0)


def test_a_foe_answers_as_the_gm_has_set_and_the_laptop_throws_their_dice(wren, host, cli):
    host.press("Ctrl+2")
    host.click("Sneak", "Target Ogre")
    choose_game(wren, "Runepunk")
    tap(wren, "Targets", "Ogre")
    text(wren, "odds").to_contain_text("Ogre answers with Sneak")
    host.choose("Ogre answers with", "Notice +4")
    text(wren, "odds").to_contain_text("Ogre answers with Notice")
    host.click("Secret", "Modifier: more")
    tap(wren, "My dice")
    wren.get_by_label("Faces").fill("3.3.3.3")
    roll(wren, "Record")
    text(wren, "result").to_contain_text("Ogre answers with Notice")
    expect(wren.locator("#result .die")).to_have_count(4)
    assert rolls(cli)[0]["setup"]["vs_modifier"] == 4


def test_a_reroll_is_remembered_while_its_dice_are_typed(wren, cli):
    choose_game(wren, "Runepunk")
    text(wren, "odds").to_contain_text("with one re-roll")
    tap(wren, "My dice")
    expect(wren.get_by_label("Faces")).to_have_attribute("inputmode", "decimal")
    wren.get_by_label("Faces").fill("1 1 1 2")
    roll(wren, "Record")
    tap(wren, "Re-roll (1 left)")
    wren.get_by_label("Faces").fill("5 5 5 5")
    wren.reload()
    text(wren, "formula").to_have_text("the re-roll")
    roll(wren, "Record")
    text(wren, "brief").to_have_text("Re-rolls 0")
    text(wren, "odds").not_to_contain_text("with one re-roll")
    assert [each["reroll_of"] for each in rolls(cli)] == [None, 1]


def test_calling_twice_keeps_the_call_secret_and_keeps_its_bane(wren, host, cli):
    host.click("Bane", "Secret")
    host.press("C")
    host.click("Fury: more")
    host.press("C")
    assert "already been called for" in host.reads()
    text(wren, "odds h2").to_have_text("The GM calls for a secret roll")
    roll(wren)
    text(wren, "result strong").to_have_text("Secret")
    assert [(each["secret"], each["setup"]["banes"]) for each in rolls(cli)] == [(True, 1)]


def test_a_call_keeps_its_difficulty_and_its_bane_for_a_hero_who_lacks_the_move(page, wren, new_page, host, cli):
    korva = new_page()
    tap(korva, "Korva")
    text(korva, "formula").to_have_text("2d10 + 2")
    host.click("Test", "Difficulty: Hard", "Bane", "Secret", "Call several…", "Call")
    assert "Korva has no Might. Add it to their sheet, or call without Secret." in host.reads()
    host.click("Cancel", "Secret", "Call several…", "Call")
    text(korva, "odds h2").to_have_text("The GM calls for Might, hard test")
    expect(korva.get_by_label("Bane", exact=True).first).to_be_disabled()
    korva.get_by_label("Characteristic", exact=True).fill("1")
    tap(korva, "Bane", "Bane")
    text(korva, "formula").to_have_text("2d10 - 1")
    roll(korva)
    text(korva, "result").to_contain_text("Might, hard test")
    assert (rolls(cli)[0]["name"], rolls(cli)[0]["setup"]["banes"]) == ("Might", 1)


def test_the_phone_follows_the_gms_token_the_hiding_of_numbers_and_a_fallen_target(wren, host, load_dice):
    def show_foes():
        host.menu("File", "Campaign settings")
        host.click("Players see the foes’ numbers", "Save")

    show_foes()
    tap(wren, "Targets", "Imp", "Roll")
    host.wait(lambda: bool(host.all("Apply")))
    host.click("Apply")
    text(wren, "target").to_have_text("Choose a target")
    text(wren, "log").to_contain_text("5 → 0")
    show_foes()
    text(wren, "log").not_to_contain_text("5 → 0")
    load_dice(1, 1, 10, 8)
    tap(wren, "Test")
    roll(wren)
    text(wren, "result strong").to_have_text("Failure")
    host.wait(lambda: bool(host.all("Hero token")))
    host.click("Hero token")
    text(wren, "result strong").to_have_text("Success")


def test_a_circumstance_that_no_longer_applies_can_be_switched_off_and_help_needs_no_pointer(wren):
    tap(wren, "Flanking", "Quake", "More")
    text(wren, "odds").to_contain_text("Flanking does not apply")
    text(wren, "modifiers").to_contain_text("An edge on a melee strike.")
    tap(wren, "Flanking")
    text(wren, "odds").not_to_contain_text("Flanking")


def test_typing_in_the_numbers_opens_their_fields(page):
    choose_game(page, "Runepunk")
    tap(page, "Type in the numbers")
    expect(page.get_by_label("Modifier", exact=True)).to_be_in_viewport()
    expect(page.get_by_label("Modifier", exact=True)).to_have_attribute("inputmode", "numeric")


def test_earlier_rolls_can_be_fetched(page, host):
    host.press(*["Ctrl+R"] * 35)
    page.reload()
    tap(page, "Table")
    text(page, "log li").to_have_count(30)
    tap(page, "Show earlier rolls")
    text(page, "log li").to_have_count(35)
    text(page, "older").to_be_hidden()


def double_click(host, name):
    """Clicks twice at one place in the window, whatever has come to be there by the second time."""
    widget = host.find(name)
    window = widget.window()
    place = widget.mapTo(window, widget.rect().center())
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton)
    host.settle()
    if under := window.childAt(place):
        QTest.mouseDClick(under, Qt.MouseButton.LeftButton, pos=under.mapFrom(window, place))
        QTest.mouseRelease(under, Qt.MouseButton.LeftButton, pos=under.mapFrom(window, place))


def test_a_double_click_removes_one_phone(page, new_page, host):
    tap(new_page(), ODD_NAME)
    host.click("Phones are on")
    host.wait(lambda: bool(host.all(f"Remove {ODD_NAME}")))
    double_click(host, "Remove Korva")
    assert len(host.window.context.sharing.lobby.seats) == 1


def test_a_double_click_on_agree_withdraws_no_call(page, new_page, host):
    host.click(ODD_NAME, "Call for this roll")
    tap(new_page(), "Korva")
    host.wait(lambda: bool(host.all("Give Korva")))
    double_click(host, "Give Korva")
    assert len(host.window.context.sharing.calls) == 1


def test_the_screen_stays_on_while_sharing_or_while_the_display_is_open(host, address):
    host.press("Ctrl+P")
    host.click("Phones are on", "Stop sharing", "Close")
    assert wakepy.current_mode().name == "keep.presenting"
    host.window.display.close()
    assert wakepy.modecount() == 0
