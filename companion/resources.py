"""Finds the files that ship with the app."""

from pathlib import Path


def manual_folder() -> Path:
    """Return the manual's folder: ``_docs`` inside an installed package, or else the ``docs`` of a checkout."""
    package = Path(__file__).parent
    if (package / "_docs").is_dir():
        return package / "_docs"
    return package.parent / "docs"


def resource(name: str) -> Path:
    """Return the path of a file that ships with the app."""
    package = Path(__file__).parent
    # A wheel or a bundle holds resources inside the package. A checkout holds them beside it.
    if (package / "_resources").is_dir():
        return package / "_resources" / name
    return package.parent / "resources" / name
