"""Each way of installing, used away from the checkout, in a real window."""

import json
import os
import re
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import pytest

pytestmark = pytest.mark.packaged
ROOT = Path(__file__).parents[2]
BUNDLE = ROOT / "dist" / "table-companion"


@pytest.fixture(scope="module")
def display():
    with subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-nolisten", "tcp"], stdout=subprocess.PIPE
    ) as xvfb:
        yield f":{int(xvfb.stdout.readline())}"
        xvfb.terminate()


@pytest.fixture(params=["wheel", "git", "bundle"])
def program(request, tmp_path):
    if request.param == "bundle":
        subprocess.run(["cp", "-a", BUNDLE, tmp_path / "moved here"], check=True)
        return tmp_path / "moved here" / "table-companion"
    source = f"git+{ROOT.as_uri()}"
    if request.param == "wheel":
        subprocess.run([sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, ROOT], check=True)
        (source,) = tmp_path.glob("*.whl")
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    programs = tmp_path / "env" / "bin"
    subprocess.run(
        [programs / "pip", "install", "-q", "-c", ROOT / "packaging" / "constraints.txt", source], check=True
    )
    assert (programs / "table-companion-window").exists()
    return programs / "table-companion"


def test_the_window_the_command_line_and_the_phone_page(program, display, tmp_path, folder):
    # No PATH: the bundle must not find a Python there.
    alone = {"cwd": tmp_path, "env": {"DISPLAY": display, "HOME": str(tmp_path), "COMPANION_DATA_DIR": str(folder)}}

    def run(*arguments):
        return json.loads(subprocess.check_output([program, *arguments, "--json"], **alone))

    def xdotool(*arguments):
        return subprocess.check_output(
            ["xdotool", *arguments], env=os.environ | {"DISPLAY": display}, timeout=60, text=True
        )

    assert run("roll", "4d6kh3", "--faces", "1,2,3,4")["total"] == 9
    assert run("odds", ROOT / "resources" / "homebrew" / "d20-check.toml")["outcomes"][1]["probability"] == "3/10"
    share = [program, "--share", "--host", "127.0.0.1", "--port", "0"]
    with subprocess.Popen(share, stdout=subprocess.PIPE, text=True, **alone) as app:
        try:
            site = app.stdout.readline().partition("/#")[0]
            fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
            parts = re.findall(r'(?:href|src)="(/.*?)"', fetch(site).read().decode())
            assert len(parts) == 4
            assert all(fetch(site + part).read() for part in [*parts, "/link.js", "/bold.otf"])
            window = xdotool("search", "--sync", "--onlyvisible", "--name", "Table Companion").split()[-1]
            xdotool(
                "windowfocus", "--sync", window, "sleep", "1", "key", "--delay", "400", "ctrl+5", "ctrl+2", "ctrl+r"
            )
            for _ in range(50):
                if len(history := run("history")) == 2:
                    break
                time.sleep(0.2)
            assert history[-1]["system"] == "runepunk"
            xdotool("key", "--delay", "600", "ctrl+i", "Escape")
            xdotool("windowfocus", "--sync", window, "sleep", "0.5", "key", "ctrl+q")
            assert app.wait(timeout=20) == 0
        finally:
            app.kill()
    assert not (folder / "errors.log").exists()


def test_the_bundle_has_its_notices_icon_and_menu_entry(tmp_path):
    notices = (BUNDLE / "THIRD-PARTY-NOTICES.txt").read_text("utf-8")
    assert all(name in notices for name in ("GNU LESSER", "numpy", "aiohttp", "segno", "lark", "Open Font"))
    subprocess.run([BUNDLE / "add-to-menu.sh"], env=os.environ | {"XDG_DATA_HOME": str(tmp_path)}, check=True)
    entry = (tmp_path / "applications" / "table-companion.desktop").read_text("utf-8")
    assert all(Path(path).is_file() for path in re.search(r'Exec="(.*)"\nIcon=(.*)', entry).groups())
