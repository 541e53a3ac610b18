"""The page on a bad evening: hasty thumbs, a failing link, reloads and restarts."""

import pytest
from playwright.sync_api import expect

from tests.web.conftest import ODD_NAME, choose_game, cut, roll, tap, text


def edges(cli):
    return [each["setup"]["edges"] for each in cli("history", "--json")]


def test_a_double_tap_is_one_roll(page, cli):
    tap(page, "Edge")
    page.evaluate("{ const stopped = performance.now(); performance.now = () => stopped; 0 }")
    tap(page, "Roll")
    text(page, "result").to_be_visible()
    tap(page, "Roll")
    # Requests are sent in order, so once this one is answered, a second roll would have been made.
    tap(page, "Bane")
    text(page, "formula").to_have_text("2d10")
    assert edges(cli) == [1]


def test_what_was_tapped_with_no_link_is_rolled_once_after_a_reload(page, host, cli):
    cut(page)
    host.click(ODD_NAME, "Roll")
    tap(page, "Edge", "Roll")
    text(page, "error").to_contain_text("if the laptop is back")
    page.reload()
    page.unroute_all()
    text(page, "result").to_contain_text("edge +2")
    text(page, "log li").to_have_count(2)
    assert edges(cli) == [0, 1]


def test_a_roll_that_waited_too_long_is_not_made_and_that_is_said(page, cli):
    cut(page)
    tap(page, "Roll")
    page.clock.set_system_time(page.evaluate("Date.now()") / 1000 + 300)
    page.unroute_all()
    text(page, "error").to_contain_text("Nothing was rolled. The laptop was out of reach for too long.")
    assert edges(cli) == []


@pytest.mark.parametrize("secret_call", [False, True])
def test_a_roll_tapped_while_the_laptop_restarts_is_the_one_that_was_set_up(page, host, cli, secret_call):
    if secret_call:
        host.click("Korva", "Secret", "Call for this roll")
        text(page, "odds h2").to_have_text("The GM calls for a secret roll")
    with page.expect_response("**/api/change"):
        tap(page, "Edge")
    host.restart()
    roll(page)
    text(page, "error").to_contain_text("if the laptop is back within two minutes")
    host.click("Resume sharing")
    text(page, "result").to_be_visible()
    text(page, "error").to_be_hidden()
    assert [(each["setup"]["edges"], each["secret"]) for each in cli("history", "--json", "--secrets")] == [
        (1, secret_call)
    ]


def test_a_roll_is_refused_if_its_move_was_changed_before_sharing_resumed(page, host, cli):
    host.restart()
    host.click("Korva")
    host.right_click("Hammer")
    host.pick("Rename")
    host.answer("Name", "Anvil")
    tap(page, "Roll")
    host.click("Resume sharing")
    text(page, "error").to_contain_text("Nothing was rolled.")
    assert edges(cli) == []


def test_a_second_tab_does_not_lose_the_firsts_waiting_roll(page, address, cli):
    other = page.context.new_page()
    other.goto(address)
    text(other, "formula").to_have_text("2d10 + 2")
    cut(page)
    tap(page, "Edge", "Roll")
    with other.expect_response("**/api/form"):
        other.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    page.reload()
    page.unroute_all()
    text(page, "result").to_contain_text("edge +2")
    assert edges(cli) == [1]


def test_with_no_link_a_tap_shows_at_once_and_a_second_takes_it_back(page, cli):
    cut(page)
    tap(page, "Edge")
    expect(page.get_by_label("Edge", exact=True).last).to_have_attribute("aria-pressed", "true")
    tap(page, "Edge", "Roll")
    page.unroute_all()
    text(page, "result").to_be_visible()
    assert edges(cli) == [0]


def test_roll_waits_for_the_form_that_follows_a_roll(page):
    page.route("**/api/form", lambda route: route.abort())
    tap(page, "Roll")
    text(page, "result strong").to_be_visible()
    text(page, "roll").to_be_disabled()
    page.unroute_all()
    text(page, "roll").to_be_enabled()


def test_a_tap_just_as_a_call_arrives_rolls_nothing_and_its_fields_start_afresh(page, host, cli):
    tap(page, "More")
    page.get_by_label("Bonus", exact=True).fill("2")
    text(page, "formula").to_have_text("2d10 + 4")
    page.evaluate(
        "new MutationObserver(() => document.querySelector('#roll').click())"
        ".observe(odds, {subtree: true, attributeFilter: ['class']})"
    )
    host.click("Korva", "Call for this roll")
    text(page, "error").to_contain_text("the roll has just changed")
    assert (page.get_by_label("Bonus", exact=True).input_value(), edges(cli)) == ("0", [])


def test_real_dice_being_typed_outlast_a_reload(page):
    tap(page, "My dice")
    page.get_by_label("Faces").fill("9 9")
    page.reload()
    tap(page, "Record")
    text(page, "result").to_contain_text("9 + 9")


@pytest.mark.parametrize("restart", [False, True])
def test_a_roll_whose_answer_was_lost_is_not_made_again(page, host, cli, restart):
    def lose_the_answer(route):
        if not edges(cli):
            route.fetch()
        route.abort()

    page.route("**/api/roll", lose_the_answer)
    tap(page, "Roll")
    text(page, "log li").to_have_count(1)
    if restart:
        host.restart()
        host.click("Resume sharing")
    page.unroute_all(behavior="wait")
    page.reload()
    text(page, "result strong").to_be_visible()
    text(page, "error").to_be_hidden()
    assert edges(cli) == [0]


def test_a_result_and_its_reroll_outlast_a_reload(page, load_dice):
    choose_game(page, "Runepunk")
    load_dice(3, 3, 3, 3)
    tap(page, "Roll")
    text(page, "result strong").to_have_text("Failure")
    page.reload()
    text(page, "result strong").to_have_text("Failure")
    text(page, "result button").to_have_text("Re-rollsuccess 56.1%, worse 0.29%")


def test_modifiers_outlast_another_game_a_call_and_a_reload(page, host):
    tap(page, "Edge")
    choose_game(page, "Runepunk")
    choose_game(page, "Power Roll")
    text(page, "formula").to_have_text("2d10 + 4")
    host.click("Korva", "Call for this roll")
    text(page, "odds h2").to_have_text("The GM calls for Hammer")
    tap(page, "Bane")
    text(page, "formula").to_have_text("2d10")
    page.reload()
    text(page, "formula").to_have_text("2d10")
    tap(page, "Hammer")
    text(page, "formula").to_have_text("2d10 + 4")


def test_a_number_out_of_range_stops_the_roll_until_it_is_corrected(page, cli):
    tap(page, "Custom roll")
    text(page, "formula").to_have_text("2d10")  # The fields are made afresh when the new roll arrives.
    page.get_by_label("Characteristic", exact=True).fill("1")
    text(page, "formula").to_have_text("2d10 + 1")
    page.keyboard.type("7")
    text(page, "formula").to_have_text("2d10")
    tap(page, "Edge", "Roll")
    text(page, "formula").to_have_text("2d10 + 2")
    text(page, "error").to_have_text("Characteristic must be a whole number from -5 to 5.")
    assert edges(cli) == []
    page.get_by_label("Characteristic", exact=True).fill("3")
    text(page, "error").to_be_hidden()
    tap(page, "Roll")
    text(page, "result").to_contain_text("characteristic +3")


def test_a_renamed_move_stays_selected(page, host):
    host.click("Korva", "Bonus: more")
    host.save_roll("Maul")
    tap(page, "Maul")
    host.right_click("Maul")
    host.pick("Rename")
    host.answer("Name", "Anvil")
    text(page, "odds h2").to_have_text("Anvil")
    text(page, "formula").to_have_text("2d10 + 3")


def test_others_sitting_down_and_being_called_leave_the_field_and_the_scrolling_alone(page, new_page, host):
    page.set_viewport_size({"width": 360, "height": 480})
    choose_game(page, "Kung Fu Demigods")
    tap(page, "More")
    field = page.get_by_label("Modifier", exact=True)
    field.fill("1")
    text(page, "formula").to_contain_text("+ 1")
    scrolled = page.evaluate("(modifiers.scrollTop = 60, modifiers.scrollTop)")
    for happening in (lambda: tap(new_page(), ODD_NAME), lambda: host.click(ODD_NAME, "Call for this roll")):
        with page.expect_request_finished(lambda request: request.url.endswith("/api/form")):
            happening()
    page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
    expect(field).to_be_focused()
    assert (field.input_value(), scrolled, page.evaluate("modifiers.scrollTop")) == ("1", 60, 60)


def test_a_request_for_a_character_with_one_long_name_shows_its_start(page, new_page, host):
    name = "Korva" + "a" * 40
    host.right_click("Korva")
    host.pick("Rename")
    host.answer("Name", name)
    tap(new_page(), name)
    host.wait(lambda: bool(host.all(f"Give {name}")))
    assert f"asks for {name[:27]}…" in host.find(f"Give {name}").text()


def test_a_fresh_browser_gets_its_character_back_with_one_click_of_the_gms(page, new_page, host):
    tap(page, "Edge")
    fresh = new_page()
    tap(fresh, "Korva")
    text(fresh, "characters").to_contain_text("Waiting for the GM")
    host.wait(lambda: bool(host.all("Give Korva")))
    host.click("Give Korva")
    text(fresh, "formula").to_have_text("2d10 + 4")
    text(page, "reason").to_have_text("The GM has given your character to another phone.")


def test_picking_the_address_in_use_shuts_nobody_out(page, host, address):
    host.click("Phones are on")
    host.choose("Address", "127.0.0.1 (Loopback)")
    assert address in host.reads()
    tap(page, "Roll")
    text(page, "result").to_be_visible()


@pytest.mark.parametrize(
    ("action", "words"), [("Remove Korva", "has removed this phone"), ("Renew the code", "has renewed the code")]
)
def test_a_phone_that_is_shut_out_is_told_why_even_after_a_reload(page, host, action, words):
    host.click("Roll", "Phones are on")
    host.wait(lambda: "Korva · 127.0.0.1" in host.reads())
    host.click(action)
    text(page, "reason").to_contain_text(words)
    text(page, "log li").to_have_count(0)
    page.reload()
    text(page, "reason").to_contain_text(words)


@pytest.mark.parametrize("how", ["stopping", "opening another campaign"])
def test_a_phone_is_told_when_sharing_stops_and_no_seats_are_promised(page, host, how):
    if how == "stopping":
        host.click("Phones are on", "Stop sharing", "Close")
    else:
        host.menu("Help", "Try a sample table")
    text(page, "reason").to_contain_text("has stopped sharing")
    text(page, "link").to_have_text("Not at the table")
    assert host.all("Resume sharing") == []


def test_a_phone_is_told_that_its_character_was_deleted_until_that_is_undone(page, host):
    host.right_click("Korva")
    host.pick("Delete")
    text(page, "reason").to_have_text("The GM has deleted Korva.")
    host.click("Undo")
    text(page, "name").to_have_text("Korva")
    text(page, "reason").to_be_hidden()
