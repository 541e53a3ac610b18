import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.statblocks import statblock, write

HAMMER = {"name": "Hammer", "system": "power-roll", "setup": {"characteristic": 2}}
ODD_NAME = "<img src=x onerror=alert(1)>"
SKIP_A_SECOND = "{ const now = performance.now.bind(performance); performance.now = () => now() + 1000; 0 }"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]


@pytest.fixture
def sheets(tmp_path, cli):
    characters = [{"name": name, "rolls": [HAMMER]} for name in ("Korva", ODD_NAME, "Villain")]
    cli("import", write(tmp_path / "party.json", characters), write(tmp_path / "imp.json", statblock()))


@pytest.fixture
def host(sheets, gm, monkeypatch):
    """The GM's window, on a laptop whose only network is loopback."""
    monkeypatch.setattr("companion.gui.models.sharing.addresses", lambda: {"127.0.0.1": "Loopback"})
    monkeypatch.setattr("companion.gui.dialogs.invite.addresses", lambda: {"127.0.0.1": "Loopback"})
    gm.window.context.sharing.port = 0
    return gm


@pytest.fixture
def address(host):
    """The join address, once Korva and one other are open to players."""
    host.menu("Table", "Invite players")
    host.click("Korva", ODD_NAME)
    shown = re.search(r"http://\S+", host.reads())[0]
    host.click("Close")
    return shown


@pytest.fixture(scope="session")
def browser():
    # The headless shell comes first because the whole browser builds its own toolbars for every page, which is slow.
    chromium = shutil.which("chromium-headless-shell") or shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def new_page(browser, address):
    """Opens the join address in a fresh browser, the size of a small phone."""
    pages, problems = [], []

    def opened():
        page = browser.new_context(viewport={"width": 360, "height": 640}, has_touch=True, is_mobile=True).new_page()
        page.set_default_timeout(10_000)
        page.on("pageerror", problems.append)
        page.on("dialog", problems.append)
        page.on(
            "request", lambda request: request.url.startswith(address.partition("#")[0]) or problems.append(request)
        )
        page.goto(address)
        pages.append(page)
        return page

    yield opened
    widths = [page.evaluate("document.documentElement.scrollWidth - innerWidth") for page in pages]
    for page in pages:
        page.context.close()
    assert (problems, set(widths)) == ([], {0})


@pytest.fixture
def page(new_page):
    """Korva's phone."""
    opened = new_page()
    expect(opened.locator("#characters button")).to_have_text(["Korva", ODD_NAME])
    tap(opened, "Korva")
    expect(opened.locator("#formula")).to_have_text("2d10 + 2")
    return opened


def tap(page, *names):
    """A modifier can be both under More and beside Roll. The one beside Roll is the last."""
    for name in names:
        page.get_by_role("button", name=name, exact=True).last.tap()


def text(page, name):
    return expect(page.locator(f"#{name}"))


def cut(page):
    """Requests fail, though the page itself can still be loaded."""
    page.route("**/api/*", lambda route: route.abort())
    page.evaluate("dispatchEvent(new Event('offline'))")
    text(page, "link").to_have_text("Reconnecting…")


def roll(page, verb="Roll"):
    """Taps Roll, long enough after the last time that it is not a double tap."""
    page.evaluate(SKIP_A_SECOND)
    tap(page, verb)


def choose_game(page, title):
    tap(page, "Table")
    with page.expect_response("**/api/form"):
        page.get_by_label("Game").select_option(title)
    page.locator("#tabs button").first.tap()
