import os
import re
import shutil
import socket
import subprocess
import sys
import urllib.request

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.conftest import ODD_NAME

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def host(sheets, gm, monkeypatch):
    monkeypatch.setattr("companion.gui.models.sharing.addresses", lambda: {"127.0.0.1": "Loopback"})
    monkeypatch.setattr("companion.gui.dialogs.invite.addresses", lambda: {"127.0.0.1": "Loopback"})
    gm.window.context.sharing.port = 0
    assert not gm.all("Phones are on")
    return gm


@pytest.fixture
def page(browser, host):
    host.menu("Table", "Invite players")
    host.click("Korva", ODD_NAME)
    address = re.search(r"http://\S+", host.reads())[0]
    assert not host.find("QR code").pixmap().isNull()
    host.click("Close")
    context = browser.new_context(viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True)
    opened, problems = context.new_page(), []
    opened.on("pageerror", problems.append)
    opened.on("dialog", problems.append)
    opened.on("request", lambda request: request.url.startswith(address.partition("#")[0]) or problems.append(request))
    opened.goto(address)
    expect(opened.locator("#characters button")).to_have_text(["Korva", ODD_NAME])
    tap(opened, "Korva")
    expect(opened.locator("#formula")).to_have_text("2d10 + 2")
    yield opened
    assert opened.evaluate("document.documentElement.scrollWidth") == 360
    context.close()
    assert problems == []


def tap(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=True).tap()


def odds(page):
    return expect(page.locator(".outcome b"))


def test_a_player_reads_the_windows_odds_and_rolls(page, host, load_dice):
    host.press("Ctrl+P")
    host.click("Korva", "Edge")
    tap(page, "Edge")
    odds(page).to_have_text(host.odds)
    host.click("GM", "Bane")
    load_dice(8, 6)
    tap(page, "Roll")
    expect(page.locator("#result strong")).to_have_text("Tier 3")
    expect(page.locator("#formula")).to_have_text("2d10 + 2")
    host.wait(lambda: host.result == "Tier 3")
    assert host.log[0].startswith("Korva · Hammer") and "Tier 3" in host.reads(host.window.display)
    assert host.formula == "2d10 - 2" and host.find("GM").isChecked()


def test_real_dice_rerolls_and_every_kind_of_control(page, host, cli):
    tap(page, "Bonus: more", "Bonus: more")
    expect(page.locator("#formula")).to_have_text("2d10 + 4")
    host.choose("Rules", "Draw Steel")
    tap(page, "Power Roll")
    page.get_by_label("Kind of roll").select_option("Test")
    expect(page.locator("#odds")).to_contain_text("With a hero token")
    tap(page, "Dice")
    page.get_by_label("Dice", exact=True).fill("")
    page.keyboard.type("4d6kh3")
    expect(page.locator("#odds")).to_contain_text("Mean: 12.24")
    tap(page, "Runepunk", "My dice")
    page.get_by_label("Faces").fill("1 1 1 8")
    tap(page, "Record")
    expect(page.locator("#error")).to_contain_text("exploding Chaos die")
    page.get_by_label("Faces").fill("1 1 1 8 2")
    tap(page, "Record")
    expect(page.locator("#result strong")).to_have_text("Failure")
    tap(page, "My dice", "Re-roll")
    expect(page.locator("#log li")).to_have_count(2)
    assert [(roll["real_dice"], roll["reroll_of"]) for roll in cli("history", "--json")] == [(True, None), (False, 1)]


def test_a_call_and_a_new_homebrew_arrive_by_themselves(page, host):
    host.press("Ctrl+2")
    host.click("Korva")
    host.choose("Difficulty", "Hard -3")
    host.click("Call for this roll")
    odds(page).to_have_text(host.odds)
    expect(page.get_by_label("Difficulty")).to_have_count(0)
    tap(page, "Roll")
    expect(page.locator("#result")).to_contain_text("hard -3")
    expect(page.locator("#formula")).to_have_text("2d10 + 2")
    host.menu("File", "New homebrew")
    host.answer("Name", "Moves")
    tap(page, "Moves")
    odds(page).to_have_text(host.odds)


def test_a_player_fights_a_foe_and_keeps_their_choices_through_a_reload(page, host, load_dice):
    host.press("Ctrl+3")
    host.add_character("Ogre", foe=True)
    host.click("Trait die: d12")
    host.save_roll("Smash")
    tap(page, "Kung Fu Demigods", "Ogre", "Boosted")
    expect(page.locator("#formula")).to_have_text("3d8 vs Ogre")
    page.reload()
    load_dice(8, 8, 8, 12, 11)
    expect(page.locator("#formula")).to_have_text("3d8 vs Ogre")
    tap(page, "Roll")
    expect(page.locator("#result")).to_contain_text("24 against 23")
    expect(page.locator("#formula")).to_have_text("2d8 vs Ogre")


def test_a_secret_call_shows_no_odds(page, host):
    host.press("Ctrl+2")
    host.click("Korva", "Secret", "Call for this roll")
    expect(page.locator("#odds")).to_have_text("The GM is keeping this roll secret.")
    tap(page, "Roll")
    expect(page.locator("#result strong")).to_have_text("Secret")


def test_a_dropped_connection_loses_and_repeats_nothing(page, host, cli):
    page.context.set_offline(True)
    expect(page.locator("#status")).to_contain_text("Reconnecting")
    host.click(ODD_NAME, "Roll", "Roll")
    tap(page, "Roll")
    page.context.set_offline(False)
    expect(page.locator("#log li")).to_have_count(3)

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page.route("**/api/roll", lose_the_answer)
    tap(page, "Roll")
    expect(page.locator("#log li")).to_have_count(4)
    page.unroute_all(behavior="wait")
    page.reload()
    expect(page.locator("#name")).to_have_text("Korva")
    expect(page.locator("#result")).to_be_visible()
    expect(page.locator("#log li").last).to_contain_text(ODD_NAME)
    assert len(cli("history", "--json")) == page.locator("#log li").count() == 4


@pytest.mark.parametrize("action", ["Remove Korva", "Renew the code"])
def test_the_gm_sees_a_phone_and_shuts_it_out(page, host, action):
    host.click("Roll", "Phones are on")
    host.wait(lambda: "Korva · 127.0.0.1" in host.reads())
    host.click(action)
    expect(page.locator("#status")).to_contain_text("Scan the code")
    expect(page.locator("#log li")).to_have_count(0)
    host.click("Stop sharing", "Close")
    assert not host.all("Phones are on")


def test_no_network_and_a_busy_port_are_explained(host, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        host.window.context.sharing.port = busy.getsockname()[1]
        host.menu("Table", "Invite players")
        assert "is in use" in host.reads()
        host.type("Port", 0)
        host.click("Start sharing")
        assert "http://127.0.0.1:" in host.reads()
    host.click("Stop sharing", "Close")
    for module in ("models.sharing", "dialogs.invite"):
        monkeypatch.setattr(f"companion.gui.{module}.addresses", dict)
    host.menu("Table", "Invite players")
    assert "on no network" in host.reads()


def test_share_prints_the_join_address():
    command = [sys.executable, "-m", "companion", "--share", "--host", "127.0.0.1", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as app:
        try:
            address = app.stdout.readline().strip()
            assert re.fullmatch(r"http://127\.0\.0\.1:\d+/#[\w-]{22}", address)
            assert (
                b"Table Companion" in urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address).read()
            )
        finally:
            app.terminate()
