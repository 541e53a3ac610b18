"""Collects the licences of everything that goes into the bundle."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

HERE = Path(__file__).resolve().parent
_QT = """Qt and Qt for Python are copyright The Qt Company Ltd and other contributors, and are used unmodified under the
GNU LGPL version 3, below. They are separate shared libraries in this folder, which you may replace. Their source is at
https://code.qt.io. Qt includes further components, among them ICU, whose licences are listed at
https://doc.qt.io/qt-6/licenses-used-in-qt.html."""


def notices(binaries: Iterable[str]) -> str:
    """Return the text of all the licences. ``binaries`` are the paths that shared libraries were copied from."""
    python = [Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), Path(sys.base_prefix, "LICENSE.txt")]
    sections = [
        ("Qt", "\n\n".join([_QT, *(_read(path) for path in sorted((HERE / "licences").iterdir()))])),
        ("Python", next((_read(path) for path in python if path.exists()), "Python Software Foundation License")),
        ("Inter", _read(HERE.parent / "resources" / "fonts" / "OFL.txt")),
        *map(_distribution, sorted({"pyinstaller", *_requirements("table-companion")}, key=str.lower)),
        *_debian_packages(binaries),
    ]
    return "Table Companion includes the following.\n" + "".join(
        f"\n{'=' * 79}\n{name}\n\n{text}\n" for name, text in sections
    )


def _requirements(name: str) -> Iterator[str]:
    for requirement in metadata.requires(name) or ():
        needed = re.split(r"[^\w.-]", requirement)[0]
        if "extra ==" not in requirement and any(metadata.distributions(name=needed)):
            yield needed
            yield from _requirements(needed)


def _distribution(name: str) -> tuple[str, str]:
    found = metadata.distribution(name)
    texts = [file for file in found.files or () if re.match("LICEN[CS]E|COPYING|NOTICE", file.name, re.IGNORECASE)]
    stated = (found.metadata.get_all("License-Expression") or found.metadata.get_all("License") or [""])[0]
    return f"{name} {found.version}", "\n\n".join([stated[:200], *(_read(Path(file.locate())) for file in texts)])


def _debian_packages(binaries: Iterable[str]) -> list[tuple[str, str]]:
    """Return the name and licence of each of the build machine's packages that a Linux bundle draws on."""
    patterns = [f"*/{Path(path).name}" for path in binaries if path.startswith(("/lib", "/usr/lib"))]
    if not patterns or not shutil.which("dpkg"):
        return []
    owners = subprocess.run(["dpkg", "--search", *patterns], capture_output=True, text=True).stdout
    files = {name: Path("/usr/share/doc", name, "copyright") for name in re.findall(r"^[^\s:,]+", owners, re.MULTILINE)}
    return [(name, _read(path)) for name, path in sorted(files.items()) if path.exists()]


def _read(path: Path) -> str:
    return path.read_text("utf-8", errors="replace")
