"""The history as CSV, Markdown, JSON or plain lines, a piece at a time."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from companion.exchange.spreadsheet import BYTE_ORDER_MARK, csv_row
from companion.games import dice
from companion.storage.entry import Entry
from companion.storage.files import replacing
from companion.storage.history import History

_COLUMNS = (
    "Id",
    "Time",
    "Who",
    "Roll",
    "Game",
    "Outcome",
    "Total",
    "Faces",
    "Steps",
    "Marks",
    "Amendments",
    "Note",
    "Dice",
)


def export(history: History, form: str, secrets: bool) -> Iterator[tuple[float, str]]:
    """Yields the share done so far with the next piece of text."""
    opening, written, between, closing = _FORMS[form]
    yield 0, opening
    gap = ""
    for done, entries in history.batches(secrets):
        yield done, gap + between.join(map(written, entries)) if entries else ""
        gap = between if entries else gap
    yield 1, closing


def export_to(path: Path, history: History, form: str, secrets: bool) -> Iterator[float]:
    """Stopping early leaves whatever was at ``path`` as it was."""
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        for done, text in export(history, form, secrets):
            file.write(text)
            yield done


def _cells(entry: Entry) -> list[str | int]:
    roll = entry.roll
    assert roll
    return [
        entry.id,
        entry.at.isoformat(" "),
        entry.who,
        entry.what,
        entry.game,
        roll.total if roll.label == str(roll.total) else roll.label,
        roll.total,
        " ".join(map(str, roll.faces)),
        "; ".join([*entry.steps, *roll.besides]),
        ", ".join(entry.marks),
        "; ".join(entry.amendments),
        entry.note,
        str(roll.setup["expression"]) if entry.system == dice.GAME.id else "",
    ]


def _markdown_row(cells: Iterable[str | int]) -> str:
    return "| " + " | ".join(re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", str(cell)) for cell in cells) + " |\n"


# Each form is its opening, how an entry is written, what stands between two, and its closing.
_FORMS: dict[str, tuple[str, Callable[[Entry], str], str, str]] = {
    "csv": (BYTE_ORDER_MARK + csv_row(_COLUMNS), lambda entry: csv_row(_cells(entry)), "", ""),
    "markdown": (
        _markdown_row(_COLUMNS) + _markdown_row(["---"] * len(_COLUMNS)),
        lambda entry: _markdown_row(_cells(entry)),
        "",
        "",
    ),
    "json": ("[", lambda entry: json.dumps(entry.as_json()), ",\n", "]\n"),
    "text": ("", lambda entry: f"{entry.at:%Y-%m-%d %H:%M}  {entry.line}\n", "", ""),
}
