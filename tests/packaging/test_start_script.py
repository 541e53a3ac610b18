import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
unsupported = runpy.run_path(str(ROOT / "packaging" / "start.py"))["unsupported"]
cause_of = runpy.run_path(str(ROOT / "packaging" / "environment.py"))["cause_of"]


@pytest.mark.parametrize(
    ("system", "words"),
    [
        (((3, 10), "", "", "AMD64"), "Python 3.11 to 3.15, and this is 3.10"),
        (((3, 16), "", "", "AMD64"), "Python 3.11 to 3.15, and this is 3.16"),
        (((3, 12), "13.6.1", "", "arm64"), "macOS 14 or later"),
        (((3, 12), "", "2.31", "x86_64"), "glibc 2.34 or later"),
        (((3, 12), "", "2.36", "aarch64"), "glibc 2.39 or later"),
    ],
)
def test_a_system_that_qt_has_no_build_for_is_told_what_it_lacks(system, words):
    assert words in unsupported(*system)


@pytest.mark.parametrize(
    "system", [((3, 11), "", "", "AMD64"), ((3, 15), "14.0", "", "arm64"), ((3, 13), "", "2.34", "x86_64")]
)
def test_the_oldest_and_newest_that_it_has_are_let_through(system):
    assert unsupported(*system) == ""


@pytest.mark.parametrize(
    ("printed", "words"),
    [
        ("Retrying after NewConnectionError(…)\nERROR: No matching distribution found for lark", "connection"),
        ("ERROR: No matching distribution found for numpy==2.4.6", "no build"),
        ("OSError: [Errno 28] No space left on device", "disk is full"),
        ("OSError: [WinError 5] Access is denied: 'Qt6Core.dll'", "Close Table Companion"),
        ("Something new", "lines above"),
    ],
)
def test_only_a_failed_connection_is_blamed_on_the_connection(printed, words):
    assert words in cause_of(printed)


@pytest.mark.packaged
def test_a_spoilt_environment_in_an_oddly_named_clone_is_made_again(tmp_path):
    clone = tmp_path / "Zoë's table"
    shutil.copytree(ROOT, clone, ignore=shutil.ignore_patterns(".*", "build", "dist"))
    # As one is left when its Python is uninstalled.
    python = clone / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    python.parent.mkdir(parents=True)
    python.write_text("not a program")
    start = [sys.executable, clone / "packaging" / "start.py", "odds", "1d2"]
    first, second = (subprocess.run(start, cwd=tmp_path, capture_output=True, text=True) for _ in range(2))
    assert "1: 50%" in first.stdout
    assert (second.stdout, second.stderr) == (first.stdout, "")
