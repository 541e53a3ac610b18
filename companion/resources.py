"""Finds the files that ship with the app."""

from pathlib import Path


def resource(name: str) -> Path:
    """Return a wheel or bundle holds resources inside the package; a checkout holds them beside it."""
    package = Path(__file__).parent
    packed = package / "_resources"
    return (packed if packed.is_dir() else package.parent / "resources") / name
