"""Finds the Linux libraries that Qt really lacks, by asking the linker. Qt's own error often blames the wrong one."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

Commands = list[list[str]]
_IRREGULAR_DEBIAN_NAMES = {
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgthread-2.0.so.0": "libglib2.0-0",
    "libz.so.1": "zlib1g",
}


def missing_libraries(platform: str) -> list[str]:
    """Return the missing libraries that Qt's widgets need on one of Qt's platforms, such as "xcb"."""
    package = find_spec("PySide6")
    if not (package and package.origin and shutil.which("ldd")):
        return []
    names = ("lib/libQt6Widgets.so.6", "lib/libQt6OpenGLWidgets.so.6", f"plugins/platforms/libq{platform}.so")
    binaries = [Path(package.origin).with_name("Qt") / name for name in names]
    # ldd lists the libraries that each file needs. LC_ALL=C keeps its report in English.
    report = subprocess.run(["ldd", *binaries], capture_output=True, text=True, env={**os.environ, "LC_ALL": "C"})
    return sorted(set(re.findall(r"(\S+) => not found", report.stdout)))


def debian_package(library: str) -> str:
    """Return the Debian package that holds a library, such as "libegl1" for "libEGL.so.1"."""
    name, _, version = library.lower().partition(".so.")
    if name[-1].isdigit():  # A hyphen keeps two numbers apart, as in "libx11-6".
        name += "-"
    return _IRREGULAR_DEBIAN_NAMES.get(library, name + version)


def install_commands(libraries: list[str]) -> Commands:
    """Return the commands that install some libraries, or none if we do not know the package manager."""
    if shutil.which("apt-get"):
        packages = {debian_package(library) for library in libraries}
        return apt_commands(sorted(packages))
    for manager in ("dnf", "zypper"):
        if shutil.which(manager):
            # These find a package by a library that it provides, which RPM writes as "libEGL.so.1()(64bit)".
            rpm_names = [f"{library}()(64bit)" for library in libraries]
            install = [manager, "install", "-y", *rpm_names]
            return _as_root([install])
    return []


def apt_commands(packages: list[str]) -> Commands:
    """Return the commands that refresh apt's lists and then install some Debian packages."""
    install = ["apt-get", "install", "-y", "-qq", "--no-install-recommends", *packages]
    return _as_root([["apt-get", "update", "-qq"], install])


def advice(needed: str, commands: Commands) -> str:
    """Return a message on how to install something. ``needed`` is a sentence that says what is missing."""
    if not commands:
        return f"{needed} Install that with your package manager (on Arch, `pacman -F` names the package)."
    shell_line = " && ".join(shlex.join(command) for command in commands)
    return f"{needed} This installs it:\n    {shell_line}"


def _as_root(commands: Commands) -> Commands:
    """Return the commands with "sudo" before each, unless this user is already root."""
    is_root = sys.platform == "linux" and os.geteuid() == 0
    if is_root:
        return commands
    return [["sudo", *command] for command in commands]
