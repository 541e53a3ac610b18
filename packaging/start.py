"""Starts Table Companion from a checkout, setting up what it needs the first time.

python packaging/start.py [ARGUMENTS]    the app, or its command line
python packaging/start.py test [OPTIONS] the tests; options go to pytest
python packaging/start.py bench [NAMES]  the benchmarks
python packaging/start.py bundle         a build that needs no Python, in dist/
"""

from __future__ import annotations

import os
import platform
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# The extra dependencies that each task needs, and what it runs.
TASKS = {
    "test": ("test", ["-m", "pytest"]),
    "bench": ("test", ["-m", "tests.benchmarks"]),
    "bundle": ("bundle", ["packaging/bundle.py"]),
}
# PySide6's wheels set these.
PYTHONS = (3, 11), (3, 15)
LEAST_MACOS, LEAST_GLIBC, LEAST_GLIBC_ON_ARM = "14", "2.34", "2.39"


def unsupported(python: tuple[int, ...], macos: str, glibc: str, machine: str) -> str:
    """What this system lacks, in a sentence; empty if nothing. A version is empty where it does not apply."""
    if not PYTHONS[0] <= python <= PYTHONS[1]:
        wanted, found = ("{}.{}".format(*each) for each in PYTHONS), "{}.{}".format(*python)
        return f"Table Companion needs Python {' to '.join(wanted)}, and this is {found}."
    least_glibc = LEAST_GLIBC_ON_ARM if machine == "aarch64" else LEAST_GLIBC
    for name, found, least in (("macOS", macos, LEAST_MACOS), ("glibc", glibc, least_glibc)):
        # A Python that was built before macOS 11 calls every later one 10.16.
        if found not in ("", "10.16") and _numbers(found) < _numbers(least):
            return f"Table Companion needs {name} {least} or later, as Qt does, and this is {found}."
    return ""


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")[:2]]


def main(arguments: list[str]) -> int:
    glibc = platform.libc_ver()[1] if sys.platform == "linux" else ""
    if lack := unsupported(sys.version_info[:2], platform.mac_ver()[0], glibc, platform.machine()):
        sys.exit(lack)
    from environment import Environment  # Only now, as an older Python could not load it.

    environment, task = Environment(ROOT), TASKS.get(arguments[0]) if arguments else None
    environment.prepare(task[0] if task else "")
    python, opens_window = environment.python, not arguments or "--share" in arguments
    # The tests need no display, and so fewer libraries.
    qt = "offscreen" if arguments[:1] == ["test"] else "xcb"
    unchecked = sys.platform == "linux" and (task or (opens_window and not environment.is_stamped(qt)))
    if unchecked and not subprocess.call([python, ROOT / "packaging" / "linux_packages.py", qt]):
        environment.stamp(qt)
    if task:
        return subprocess.call([python, *task[1], *arguments[1:]], cwd=ROOT)
    if os.name == "nt" and not arguments:
        subprocess.Popen([python.with_name("pythonw.exe"), "-m", "companion"])
        return 0
    return subprocess.call([python, "-m", "companion", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
