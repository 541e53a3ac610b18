"""Starting, resuming and stopping sharing."""

import re
import socket
import subprocess
import sys
import time
import urllib.request

import pytest
import wakepy
import zxingcpp
from msgspec.structs import replace
from PySide6.QtGui import QImage

from companion.gui.widgets.switch import Switch


def listens(address):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", int(re.search(r":(\d+)/", address)[1]))) == 0


def test_the_qr_code_in_a_screenshot_is_the_join_address(host, address):
    host.click("Phones are on")
    picture = host.front().grab().toImage().convertToFormat(QImage.Format.Format_Grayscale8)
    pixels = picture.constBits().cast("B", (picture.height(), picture.bytesPerLine()))
    assert [each.text for each in zxingcpp.read_barcodes(pixels)] == [address]


def test_a_long_name_leaves_every_switch_in_view(host):
    host.add_character("Brother Anselm of the Ninth Marsh Monastery" + " W" * 18)
    host.menu("Table", "Invite players")
    switches = host.front().findChildren(Switch)
    assert [each.visibleRegion().boundingRect() == each.rect() for each in switches] == [True] * 4


def test_a_restart_offers_to_resume_and_does_not_listen_until_asked(host, address):
    host.restart()
    assert not listens(address)
    host.click("Resume sharing", "Phones are on")
    assert address in host.reads()


@pytest.mark.parametrize("why", ["it was stopped", "that was another evening"])
def test_sharing_is_not_offered_again_if(host, address, why):
    if why == "it was stopped":
        host.click("Phones are on", "Stop sharing", "Close")
    settings = host.window.context.settings
    host.quit()
    if why != "it was stopped":
        settings.update(shared=replace(settings.preferences.shared, at=time.time() - 86_400))
    host.start()
    assert not host.all("Resume sharing")


@pytest.mark.parametrize("refused", [False, True])
def test_the_laptop_is_kept_awake_or_the_gm_is_told(host, monkeypatch, refused):
    monkeypatch.setenv("WAKEPY_FORCE_FAILURE", str(int(refused)))
    host.menu("Table", "Invite players")
    assert ("would not let the app keep the laptop awake" in host.reads(), "http://" in host.reads()) == (refused, True)
    assert wakepy.modecount() == 1
    host.click("Stop sharing")
    assert wakepy.modecount() == 0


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
