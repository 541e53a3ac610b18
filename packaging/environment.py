"""Makes and mends the virtual environment of a checkout. It needs nothing but Python itself."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

# What pip prints, and the cause. A failed connection also makes it find no versions, so that comes first.
_CAUSES = {
    r"ensurepip is not": "On Debian or Ubuntu, run: sudo apt-get install python3-venv",
    r"No space left|not enough space": "The disk is full.",
    r"CERTIFICATE_VERIFY_FAILED": "The index’s certificate was not trusted. A proxy or a wrong clock does that.",
    r"NewConnectionError|ProxyError|ConnectTimeout|timed out|Connection (reset|refused|aborted|broken)": (
        "The package index could not be reached. Check the connection, and run this again."
    ),
    r"Permission denied|Access is denied|being used by another process": (
        "A file in it could not be written. Close Table Companion if it is open, and run this again."
    ),
    r"[Ll]ong [Pp]ath": "The folder’s path is too long for Windows. Move the checkout nearer the top of the drive.",
    r"No matching distribution|ResolutionImpossible": "The package index has no build of a library for this Python.",
}
_HAS_PIP = "import sys, pip; sys.exit(sys.version != sys.argv[1])"
_HAS_THE_APP = (
    "import importlib.util as u; assert all(map(u.find_spec, ['companion', 'msgspec', 'pyqtgraph', 'PySide6']))"
)


class Environment:
    """The checkout's .venv. A stamp is a file in it that says a step is done for today's dependencies."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.folder = root / ".venv"
        self.python = self.folder / "bin/python"
        if os.name == "nt":
            self.python = self.folder / "Scripts/python.exe"
        self._constraints = root / "packaging" / "constraints.txt"
        self._unfinished = self.folder / "installing"  # It is left behind if pip is cut off.
        wanted = bytes(root) + (root / "pyproject.toml").read_bytes() + self._constraints.read_bytes()
        self._wanted = hashlib.sha256(wanted).hexdigest().encode()

    def prepare(self, extra: str) -> None:
        """Install the app and that extra, unless they are there. Exits with the cause if it cannot."""
        stamps = {"app", extra or "app"}
        if all(map(self.is_stamped, stamps)) and self._runs(_HAS_THE_APP):
            return
        print(f"Setting up {self.folder}. This happens once, and needs the internet.", file=sys.stderr)
        project = "."
        if extra:
            project = f".[{extra}]"
        sound = self._runs(_HAS_PIP, sys.version) and not self._unfinished.exists()
        if sound:
            self._install(project)
        # pip takes a package for installed even if its files have gone.
        if not (sound and self._runs(_HAS_THE_APP)):
            self._make()
            self._install(project)
        for name in stamps:
            self.stamp(name)

    def is_stamped(self, name: str) -> bool:
        stamp = self.folder / f"ready-{name}"
        return stamp.is_file() and stamp.read_bytes() == self._wanted

    def stamp(self, name: str) -> None:
        (self.folder / f"ready-{name}").write_bytes(self._wanted)

    def _runs(self, code: str, *arguments: str) -> bool:
        try:
            return not subprocess.run([self.python, "-I", "-c", code, *arguments], capture_output=True).returncode
        except OSError:
            return False

    def _make(self) -> None:
        if Path(sys.prefix).resolve() == self.folder.resolve():
            sys.exit(f"{self.folder} must be made again, which it cannot do itself. Run deactivate, then this again.")
        if self.folder.exists():
            print("It is half made, or from another Python, so it is being replaced.", file=sys.stderr)
        made = _captured([sys.executable, "-m", "venv", "--clear", self.folder], self.root)
        if made.returncode:
            shutil.rmtree(self.folder, ignore_errors=True)
            sys.exit(f"{made.stdout}\nCould not make {self.folder}. {cause_of(made.stdout)}")

    def _install(self, project: str) -> None:
        pip: list[str | Path] = [self.python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        self._unfinished.touch()
        try:
            installed = _captured([*pip, "-c", self._constraints, "-e", project], self.root)
        finally:
            self._point_at_the_checkout()
        self._unfinished.unlink()
        if installed.returncode:
            sys.exit(f"{installed.stdout}\nCould not set up {self.folder}. {cause_of(installed.stdout)}")

    def _point_at_the_checkout(self) -> None:
        """Make the path to the checkout relative, and so plain ASCII. pip writes UTF-8, which Windows misreads."""
        for pointer in self.folder.glob("[Ll]ib/**/site-packages/*table_companion.pth"):
            pointer.write_text(os.path.relpath(self.root, pointer.parent), "ascii")


def cause_of(output: str) -> str:
    """Say why pip or venv failed, from what it printed."""
    causes = (cause for pattern, cause in _CAUSES.items() if re.search(pattern, output))
    return next(causes, "The cause is in the lines above.")


def _captured(command: list[str | Path], folder: Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    )
