import os
import subprocess
import sys

import pytest

from companion.launch import main


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
@pytest.mark.parametrize("display", [{}, {"QT_QPA_PLATFORM": "absent"}])
def test_with_no_display_the_app_says_so(display):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {key: value for key, value in os.environ.items() if key not in hidden} | display
    ran = subprocess.run([sys.executable, "-m", "companion"], env=environment, capture_output=True, text=True)
    assert ran.returncode == 1
    assert "display" in ran.stderr
    assert "Traceback" not in ran.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has such libraries")
def test_a_missing_library_is_named_with_the_command_that_installs_it(tmp_path, folder):
    for name, script in {"ldd": "echo 'libxcb-cursor.so.0 => not found'", "apt-get": ""}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}")
        (tmp_path / name).chmod(0o755)
    environment = os.environ | {"PATH": str(tmp_path), "DISPLAY": "unused", "QT_QPA_PLATFORM": "absent"}
    ran = subprocess.run([sys.executable, "-m", "companion"], env=environment, capture_output=True, text=True)
    assert "Qt needs libxcb-cursor.so.0" in ran.stderr
    assert "apt-get install -y -qq --no-install-recommends libxcb-cursor0" in ran.stderr


@pytest.mark.skipif(os.name != "posix", reason="the box of Windows would wait for a click")
def test_with_no_console_a_failure_to_start_is_logged_and_shown_in_a_box(tmp_path, folder):
    (tmp_path / "zenity").write_text(f'#!/bin/sh\necho "$@" > "{tmp_path}/shown"')
    (tmp_path / "zenity").chmod(0o755)
    (tmp_path / "pyqtgraph.py").write_text("import a_library_that_is_not_installed")
    environment = os.environ | {"PATH": str(tmp_path), "PYTHONPATH": str(tmp_path)}
    without_console = "import sys; sys.stderr = None; import companion.__main__"
    # The box's program inherits the pipe, so this waits for that too.
    subprocess.run([sys.executable, "-c", without_console], env=environment, capture_output=True)
    assert "ModuleNotFoundError" in (folder / "errors.log").read_text("utf-8")
    assert "A library is missing" in (tmp_path / "shown").read_text()


def test_with_no_console_a_command_still_works(monkeypatch, cli):
    with monkeypatch.context() as windowless:
        windowless.setattr(sys, "stdout", None)
        windowless.setattr(sys, "stderr", None)
        assert main(["roll", "2d6"]) == 0
    assert len(cli("history", "--json")) == 1


def test_a_reader_that_has_seen_enough_is_no_error():
    command = [sys.executable, "-m", "companion", "odds", "300d20", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as app:
        app.stdout.close()
        assert (app.stderr.read(), app.wait()) == (b"", 0)
