"""The main journey in WebKit, the engine of every iPhone browser."""

import json
import socket
import subprocess
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

import pytest

from tests.web.conftest import SKIP_A_SECOND

pytestmark = pytest.mark.webkit
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class WebKit:
    """Just enough of WebDriver."""

    def __init__(self, port):
        self.url = f"http://127.0.0.1:{port}/session"
        options = {"binary": str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"))), "args": ["--automation"]}
        wanted = {"capabilities": {"alwaysMatch": {"webkitgtk:browserOptions": options}}}
        self.url += "/" + self.until(lambda: self.ask("", wanted))["sessionId"]

    def ask(self, path, body=None, method=None):
        data = None if body is None else json.dumps(body).encode()
        with _DIRECT.open(urllib.request.Request(self.url + path, data, method=method), timeout=30) as response:
            return json.load(response)["value"]

    def until(self, attempt):
        deadline = time.monotonic() + 20
        while time.monotonic() < deadline:
            with suppress(OSError):
                if found := attempt():
                    return found
            time.sleep(0.1)
        raise TimeoutError

    def element(self, selector):
        return "/element/" + next(iter(self.ask("/element", {"using": "css selector", "value": selector}).values()))

    def tap(self, *names):
        for name in names:
            self.until(
                lambda name=name: [
                    self.ask(self.element(f'button[aria-label="{name}"]:not([hidden] *)') + "/click", {})
                ]
            )

    def reads(self, selector, words):
        return self.until(lambda: words in self.ask(self.element(selector) + "/text"))


@pytest.fixture
def webkit():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen(["WebKitWebDriver", "--host=127.0.0.1", f"--port={port}"]) as driver:
        try:
            browser = WebKit(port)
            yield browser
            browser.ask("", method="DELETE")
        finally:
            driver.terminate()


def test_a_player_joins_rolls_reloads_and_answers_a_call(webkit, address, host, load_dice, cli):
    webkit.ask("/url", {"url": address})
    webkit.tap("Korva", "Edge", "More", "Bonus: more")
    webkit.reads("#formula", "2d10 + 5")
    load_dice(6, 6, 1, 1)
    webkit.tap("Roll")
    webkit.reads("#result", "Tier 3")
    webkit.ask("/refresh", {})
    webkit.reads("#result", "Tier 3")
    host.click("Korva", "Bane", "Call for this roll")
    webkit.reads("#odds", "The GM calls for Hammer")
    webkit.ask("/execute/sync", {"script": SKIP_A_SECOND, "args": []})  # A tap just as a call arrives is not taken.
    webkit.tap("Roll")
    webkit.reads("#result", "Tier 1")
    assert [each["total"] for each in cli("history", "--json")] == [17, 2]
