"""Installs what Linux lacks for a platform of Qt's, and for the tests. It exits with 1 if Qt still lacks any."""

import shutil
import subprocess
import sys

from companion.system_libraries import Commands, advice, apt_commands, install_commands, missing_libraries


def install(needed: str, commands: Commands) -> None:
    """Print the commands and run them. Anyone but root is asked first."""
    print(advice(needed, commands), file=sys.stderr)
    if commands and commands[0][0] == "sudo" and not _agrees():
        return
    # A stale mirror can fail the update and still serve the packages, so every command is run.
    for command in commands:
        subprocess.call(command, stdout=sys.stderr)


def _agrees() -> bool:
    return bool(shutil.which("sudo")) and sys.stdin.isatty() and input("Run it now? [y/N] ").lower()[:1] == "y"


def main(platform: str) -> int:
    # Without Chromium the tests of the phone page are skipped, except in CI.
    has_chromium = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    if platform == "offscreen" and not has_chromium and shutil.which("apt-get"):
        install("The tests of the phone page need Chromium.", apt_commands(["chromium-headless-shell"]))
    if libraries := missing_libraries(platform):
        install(f"Qt needs {', '.join(libraries)}.", install_commands(libraries))
    return int(bool(libraries and missing_libraries(platform)))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
