"""Starts Table Companion from a checkout, setting up what it needs the first time.

python packaging/start.py [ARGUMENTS]    the app, or its command line
python packaging/start.py test [OPTIONS] the tests; options go to pytest
python packaging/start.py quick          the tests that take about a minute together
python packaging/start.py bench [NAMES]  the benchmarks
python packaging/start.py bundle         a build that needs no Python, in dist/
"""

from __future__ import annotations

import os
import platform
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from environment import Environment

ROOT = Path(__file__).resolve().parent.parent
# The extra dependencies that each task needs, and what it runs.
TASKS = {
    "test": ("test", ["-m", "pytest", "-n", "auto"]),
    "quick": ("test", ["-m", "pytest", "-n", "auto", "--quick"]),
    "bench": ("test", ["-m", "tests.benchmarks"]),
    "bundle": ("bundle", ["packaging/bundle.py"]),
}
# PySide6's wheels set these.
OLDEST_PYTHON = (3, 11)
NEWEST_PYTHON = (3, 15)
LEAST_MACOS = "14"
LEAST_GLIBC = "2.34"
LEAST_GLIBC_ON_ARM = "2.39"


def unsupported(python: tuple[int, ...], macos: str, glibc: str, machine: str) -> str:
    """Say what this system lacks, or nothing if it will do. A version is empty where it does not apply."""
    if not OLDEST_PYTHON <= python <= NEWEST_PYTHON:
        wanted = f"{_dotted(OLDEST_PYTHON)} to {_dotted(NEWEST_PYTHON)}"
        return f"Table Companion needs Python {wanted}, and this is {_dotted(python)}."
    least_glibc = LEAST_GLIBC
    if machine == "aarch64":
        least_glibc = LEAST_GLIBC_ON_ARM
    for name, found, least in (("macOS", macos, LEAST_MACOS), ("glibc", glibc, least_glibc)):
        # A Python that was built before macOS 11 calls every later one 10.16.
        if found not in ("", "10.16") and _numbers(found) < _numbers(least):
            return f"Table Companion needs {name} {least} or later, as Qt does, and this is {found}."
    return ""


def _dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")[:2]]


def main(arguments: list[str]) -> int:
    glibc = ""
    if sys.platform == "linux":
        glibc = platform.libc_ver()[1]
    if lack := unsupported(sys.version_info[:2], platform.mac_ver()[0], glibc, platform.machine()):
        sys.exit(lack)
    from environment import Environment  # Only now, as an older Python could not load it.

    environment = Environment(ROOT)
    if arguments and arguments[0] in TASKS:
        return _run_task(environment, arguments[0], arguments[1:])
    return _run_app(environment, arguments)


def _run_task(environment: Environment, task: str, options: list[str]) -> int:
    extra, command = TASKS[task]
    environment.prepare(extra)
    if "pytest" in command:
        _install_system_libraries(environment, "offscreen")  # The tests need no display, and so fewer libraries.
    else:
        _install_system_libraries(environment, "xcb")
    # Bytecode is always kept, or each of the many processes that the tests start would compile everything again.
    variables = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    return subprocess.call([environment.python, *command, *options], cwd=ROOT, env=variables)


def _run_app(environment: Environment, arguments: list[str]) -> int:
    environment.prepare("")
    opens_window = not arguments or "--share" in arguments
    if opens_window and not environment.is_stamped("xcb"):
        _install_system_libraries(environment, "xcb")
    if os.name == "nt" and not arguments:
        subprocess.Popen([environment.python.with_name("pythonw.exe"), "-m", "companion"])
        return 0
    return subprocess.call([environment.python, "-m", "companion", *arguments])


def _install_system_libraries(environment: Environment, qt_platform: str) -> None:
    if sys.platform != "linux":
        return
    if subprocess.call([environment.python, ROOT / "packaging" / "linux_packages.py", qt_platform]) == 0:
        environment.stamp(qt_platform)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
