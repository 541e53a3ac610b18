"""Starts Table Companion from a checkout, setting up what it needs the first time.

python packaging/start.py [ARGUMENTS]    the app, or its command line
python packaging/start.py test [OPTIONS] the tests; options go to pytest
python packaging/start.py bench [NAMES]  the benchmarks
python packaging/start.py bundle         a build that needs no Python, in dist/
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import system_libraries

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# The extra dependencies that each task needs, and what it runs.
TASKS = {
    "test": ("test", ["-m", "pytest"]),
    "bench": ("test", ["-m", "tests.benchmarks"]),
    "bundle": ("bundle", ["packaging/bundle.py"]),
}


def prepare(extra: str) -> None:
    """Needs the network only when the dependencies have changed since it last ran."""
    constraints = ROOT / "packaging" / "constraints.txt"
    wanted = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes() + constraints.read_bytes()).hexdigest()
    stamps = [ENVIRONMENT / f"ready-{name}" for name in {"app", extra or "app"}]
    if PYTHON.exists() and all(stamp.exists() and stamp.read_text() == wanted for stamp in stamps):
        return
    print(f"Setting up {ENVIRONMENT}. This happens once, and needs the internet.", file=sys.stderr)
    if not PYTHON.exists() and subprocess.call([sys.executable, "-m", "venv", "--clear", ENVIRONMENT]):
        shutil.rmtree(ENVIRONMENT, ignore_errors=True)
        sys.exit("Could not make a Python environment. On Debian or Ubuntu, run: sudo apt-get install python3-venv")
    project = f".[{extra}]" if extra else "."
    install = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*install, "-c", constraints, "-e", project], cwd=ROOT, stdout=sys.stderr):
        sys.exit("Could not install the dependencies. Check the connection, and run this again.")
    for stamp in stamps:
        stamp.write_text(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this script is what an older Python meets first.
        sys.exit("Table Companion needs Python 3.11 or later.")
    task = TASKS.get(arguments[0]) if arguments else None
    prepare(task[0] if task else "")
    opens_window = not arguments or "--share" in arguments
    if sys.platform == "linux" and (task or opens_window):
        # The tests need no display, and so fewer libraries.
        system_libraries.provide(ENVIRONMENT, "offscreen" if arguments[:1] == ["test"] else "xcb")
        if arguments[:1] == ["test"]:
            system_libraries.provide_chromium()
    if task:
        return subprocess.call([PYTHON, *task[1], *arguments[1:]], cwd=ROOT)
    if os.name == "nt" and not arguments:
        subprocess.Popen([PYTHON.with_name("pythonw.exe"), "-m", "companion"])
        return 0
    return subprocess.call([PYTHON, "-m", "companion", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
