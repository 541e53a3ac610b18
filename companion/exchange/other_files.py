"""Tells what kind of file something is that cannot be imported, so that the user learns what they picked."""

from pathlib import Path

# Each kind of JSON object, with keys that it always has. The first that fits is taken.
_KINDS_AND_KEYS = (
    ("a question for the Lab, which opens there under Questions", {"format", "setups"}),
    ("a Foundry VTT actor", {"type", "items", "system"}),
    ("a Foundry VTT actor", {"type", "items", "data"}),  # Older versions of Foundry have this layout.
    ("a Foundry VTT item", {"type", "img", "system"}),
    ("a Forge Steel monster group", {"monsters", "malice", "information"}),
    ("a Forge Steel monster", {"characteristics", "encounterValue"}),
    ("a Forge Steel sourcebook", {"ancestries", "monsterGroups"}),
    ("a Forge Steel encounter", {"id", "name", "description", "groups"}),
    ("a Roll20 character", {"schema_version", "character"}),
    ("a Roll20 character", {"schema_version", "attribs"}),
    ("a D&D Beyond character", {"classes", "race", "baseHitPoints"}),
    ("a Pathbuilder character", {"success", "build"}),
    ("a 5etools bestiary", {"monster"}),
    ("a D&D statblock", {"hit_points", "challenge_rating"}),
    ("a single Steel Compendium ability or trait", {"type", "feature_type"}),
    ("a Table Companion history", {"who", "faces", "outcome"}),
    ("a Table Companion history", {"event", "changes", "taken_back"}),
)
_KIND_BY_SUFFIX = {
    ".sqlite": "a campaign (File > Open campaign opens one)",
    ".toml": "a homebrew game (it belongs in the homebrew folder)",
    ".csv": "a spreadsheet",
    ".xlsx": "a spreadsheet",
    ".md": "a Markdown page",
    ".pdf": "a PDF",
    ".zip": "a ZIP archive (unpack it, and import the folder)",
}


def kind_of_document(document: object) -> str:
    """Return what a JSON document seems to be, such as "a Foundry VTT actor", or "" if it is not known.

    A list goes by its first entry.
    """
    if isinstance(document, list) and document:
        document = document[0]
    if not isinstance(document, dict):
        return ""
    for kind, keys in _KINDS_AND_KEYS:
        if document.keys() >= keys:
            return kind
    return kind_of_document(document.get("data"))  # A web service may wrap its answer in this.


def kind_of_file(file: Path) -> str:
    """Return what a file that is not JSON seems to be by its name, such as "a PDF", or "" if that is not known."""
    return _KIND_BY_SUFFIX.get(file.suffix.lower(), "")
