"""Times the import of some monsters, a file each, into a new campaign."""

import json
import sys
import time
from contextlib import redirect_stdout
from io import StringIO

from companion.launch import main
from companion.storage.files import data_folder
from tests.statblocks import full_statblock, write


def bestiary(folder, size):
    """Each has eight features, as a real leader has."""
    for number in range(size):
        block = full_statblock(f"Monster {folder.name} {number}")
        write(folder / f"{number}.json", block | {"features": block["features"] * 2})
    return folder


def timed_import(size):
    folder = bestiary(data_folder() / str(size), size)
    began = time.perf_counter()
    with redirect_stdout(StringIO()) as printed:
        main(["import", *map(str, folder.iterdir())])
    assert printed.getvalue().startswith(f"{size:,} monster")
    return time.perf_counter() - began


if __name__ == "__main__":
    timed_import(1)  # So that loading code and making the campaign are not counted.
    print(json.dumps({"time": timed_import(int(sys.argv[1]))}))
