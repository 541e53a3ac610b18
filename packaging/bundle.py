"""Builds dist/table-companion, which runs without Python. Run it with `python packaging/start.py bundle`."""

import shutil
import subprocess
import sys
from pathlib import Path

import PyInstaller.__main__
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

HERE = Path(__file__).resolve().parent
BUILD = HERE.parent / "build"
DIST = HERE.parent / "dist"
MOST_MB_ON_LINUX = 220


def main() -> None:
    BUILD.mkdir(exist_ok=True)
    reader = QImageReader(str(HERE.parent / "resources" / "icon.svg"))
    reader.setScaledSize(QSize(256, 256))
    icon = BUILD / {"win32": "icon.ico", "darwin": "icon.icns"}.get(sys.platform, "icon.png")
    if not reader.read().save(str(icon)):
        sys.exit(f"Could not write {icon}.")
    options = ["--noconfirm", "--clean", "--log-level=WARN", f"--workpath={BUILD}", f"--distpath={DIST}"]
    PyInstaller.__main__.run([*options, str(HERE / "table-companion.spec")])

    bundle = DIST / "table-companion"
    shutil.copy(BUILD / "THIRD-PARTY-NOTICES.txt", bundle)
    if sys.platform == "linux":
        _strip(bundle / "_internal")
        shutil.copy(icon, bundle / "table-companion.png")
        for name in ("table-companion.desktop", "add-to-menu.sh"):
            shutil.copy(HERE / name, bundle)
    size = sum(path.lstat().st_size for path in bundle.rglob("*")) / 1e6
    print(f"{bundle}: {size:.0f} MB")
    if sys.platform == "linux" and size >= MOST_MB_ON_LINUX:
        sys.exit(f"The bundle must stay under {MOST_MB_ON_LINUX} MB.")


def _strip(folder: Path) -> None:
    """Remove the debug symbols from Python's own libraries. Stripping would break some that wheels bring."""
    libraries = [path for pattern in ("libpython*", "python*/lib-dynload/*.so") for path in folder.glob(pattern)]
    if libraries and shutil.which("strip"):
        subprocess.run(["strip", "--strip-debug", *libraries], check=True)


if __name__ == "__main__":
    main()
