import runpy
import subprocess
from pathlib import Path

import pytest

from companion.system_libraries import apt_commands, debian_package

SCRIPT = runpy.run_path(str(Path(__file__).parents[2] / "packaging" / "linux_packages.py"))


@pytest.mark.parametrize(
    ("library", "package"),
    [
        ("libxcb-icccm.so.4", "libxcb-icccm4"),
        ("libEGL.so.1", "libegl1"),
        ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
        ("libdbus-1.so.3", "libdbus-1-3"),
        ("libglib-2.0.so.0", "libglib2.0-0"),
    ],
)
def test_debian_names(library, package):
    assert debian_package(library) == package


def test_someone_who_cannot_be_asked_gets_the_command_and_nothing_runs(monkeypatch, capsys):
    monkeypatch.setattr("os.geteuid", lambda: 1000, raising=False)
    monkeypatch.setattr(subprocess, "call", lambda *_, **__: pytest.fail("installed without asking"))
    SCRIPT["install"]("Qt needs libEGL.so.1.", apt_commands(["libegl1"]))
    assert "sudo apt-get install -y -qq --no-install-recommends libegl1" in capsys.readouterr().err
