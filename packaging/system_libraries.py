"""Finds the Linux libraries that Qt really lacks, by asking the linker. Qt's own error often blames the wrong one."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

_IRREGULAR_DEBIAN_NAMES = {
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgthread-2.0.so.0": "libglib2.0-0",
    "libz.so.1": "zlib1g",
}


def missing(environment: Path, platform: str) -> list[str]:
    patterns = ("lib/libQt6Widgets.so.6", "lib/libQt6OpenGLWidgets.so.6", f"plugins/platforms/libq{platform}.so")
    binaries = [path for name in patterns for path in environment.glob(f"lib/python*/site-packages/PySide6/Qt/{name}")]
    if not binaries or not shutil.which("ldd"):
        return []
    report = subprocess.run(["ldd", *binaries], capture_output=True, text=True, env={**os.environ, "LC_ALL": "C"})
    return sorted(set(re.findall(r"(\S+) => not found", report.stdout)))


def debian_package(library: str) -> str:
    name, _, version = library.lower().partition(".so.")
    return _IRREGULAR_DEBIAN_NAMES.get(library, f"{name}{'-' if name[-1].isdigit() else ''}{version}")


def install_commands(libraries: list[str]) -> list[list[str]]:
    if shutil.which("apt-get"):
        return apt_commands(sorted(set(map(debian_package, libraries))))
    for manager in ("dnf", "zypper"):
        if shutil.which(manager):
            return [[manager, "install", "-y", *(f"{library}()(64bit)" for library in libraries)]]
    return []


def apt_commands(packages: list[str]) -> list[list[str]]:
    return [["apt-get", "update", "-qq"], ["apt-get", "install", "-y", "-qq", "--no-install-recommends", *packages]]


def install(commands: list[list[str]], reason: str) -> bool:
    """Root goes ahead; anyone else is asked. If nothing is installed, the exact command is printed."""
    root = os.geteuid() == 0
    commands = commands if root else [["sudo", *command] for command in commands]
    print(f"{reason} This installs it:\n    {' && '.join(map(shlex.join, commands))}", file=sys.stderr)
    if not root and not (
        shutil.which("sudo") and sys.stdin.isatty() and input("Run it now? [y/N] ").lower()[:1] == "y"
    ):
        return False
    # A stale mirror can fail the update and still serve the packages, so only the last command decides.
    return [subprocess.call(command, stdout=sys.stderr) for command in commands][-1] == 0


def provide(environment: Path, platform: str) -> None:
    libraries = missing(environment, platform)
    if not libraries:
        return
    reason = f"Qt needs {', '.join(libraries)}."
    if commands := install_commands(libraries):
        install(commands, reason)
    else:
        print(f"{reason} Install them with your package manager (on Arch, `pacman -F` names each).", file=sys.stderr)


def provide_chromium() -> None:
    """The phone page is tested in it. Without it those tests are skipped, except in CI."""
    if not shutil.which("chromium") and shutil.which("apt-get"):
        install(apt_commands(["chromium"]), "The tests of the phone page need Chromium.")
