"""The history as CSV, Markdown, JSON or plain lines, a piece at a time."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from companion.exchange.spreadsheet import BYTE_ORDER_MARK, csv_row
from companion.storage.files import replacing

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


Cells = Mapping[str, str | int]  # By the name of the column. Any may be left out.
# A program that reads CSV or JSON may expect only rolls, so those forms have events only on request.
FORMS_WITH_EVENTS = ("markdown", "text")


class Exported(Protocol):
    """A roll or an event, already in words."""

    def as_line(self) -> str:
        """Return the record as one line of the plain text export."""

    def as_cells(self) -> Cells:
        """Return the record's cells in a CSV or Markdown table, by the name of the column."""

    def as_json(self) -> dict[str, Any]:
        """Return the record as an object of the JSON export."""


Batches = Iterable[tuple[float, Sequence[Exported]]]  # Each with the share done so far.


def export(batches: Batches, form: str) -> Iterator[tuple[float, str]]:
    """Yield an export piece by piece, as pairs of the share done so far (0 to 1) and the next text.

    ``form`` is "csv", "markdown", "json" or "text".
    """
    layout = _LAYOUTS[form]
    yield 0, layout.opening
    separator_before_batch = ""  # No separator comes before the first record.
    for done, records in batches:
        if not records:
            yield done, ""
            continue
        batch_text = layout.separator.join(layout.write_record(record) for record in records)
        yield done, separator_before_batch + batch_text
        separator_before_batch = layout.separator
    yield 1, layout.closing


def export_to(path: Path, batches: Batches, form: str) -> Iterator[float]:
    """Write an export, and yield the share done so far. Stopping early leaves whatever was at ``path`` as it was."""
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        for done, text in export(batches, form):
            file.write(text)
            yield done


def _cells(record: Exported) -> list[str | int]:
    """Return a record's row of the table: a cell for each column, which is empty if the record has nothing for it."""
    cells = record.as_cells()
    return [cells.get(column, "") for column in _COLUMNS]


def _markdown_row(cells: Iterable[str | int]) -> str:
    """Return a row of a Markdown table, with a backslash before each character that Markdown would interpret."""
    escaped = [re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", str(cell)) for cell in cells]
    return "| " + " | ".join(escaped) + " |\n"


class _Layout(NamedTuple):
    """How one form of export is written. The ``separator`` stands between two records."""

    write_record: Callable[[Exported], str]
    opening: str = ""
    separator: str = ""
    closing: str = ""


_LAYOUTS = {
    "csv": _Layout(lambda record: csv_row(_cells(record)), opening=BYTE_ORDER_MARK + csv_row(_COLUMNS)),
    "markdown": _Layout(
        lambda record: _markdown_row(_cells(record)),
        opening=_markdown_row(_COLUMNS) + _markdown_row(["---"] * len(_COLUMNS)),
    ),
    "json": _Layout(lambda record: json.dumps(record.as_json()), opening="[", separator=",\n", closing="]\n"),
    "text": _Layout(lambda record: f"{record.as_line()}\n"),
}
