"""Finds the files that ship with the app."""

from pathlib import Path


def resource(name: str) -> Path:
    """Return the path of a file that ships with the app."""
    package = Path(__file__).parent
    # A wheel or a bundle holds resources inside the package. A checkout holds them beside it.
    if (package / "_resources").is_dir():
        return package / "_resources" / name
    return package.parent / "resources" / name
