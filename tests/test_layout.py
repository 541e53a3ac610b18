"""What import-linter cannot say about the layout of the code."""

import ast
from collections import defaultdict
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "companion"


def public_types(path):
    """Yields the names of a module's classes and type aliases."""
    for node in ast.parse(path.read_text("utf-8")).body:
        if isinstance(node, ast.ClassDef):
            name = node.name
        elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            name = node.targets[0].id
        else:
            continue
        if name[0].isupper() and not name.isupper():
            yield name


def test_each_name_of_a_type_has_one_meaning():
    homes = defaultdict(list)
    for path in SOURCE.rglob("*.py"):
        for name in public_types(path):
            homes[name].append(path.name)
    assert "Roll" in homes
    assert {name: files for name, files in homes.items() if len(files) > 1} == {}
