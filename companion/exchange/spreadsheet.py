"""CSV that a spreadsheet opens safely."""

import csv
import io
from collections.abc import Iterable

BYTE_ORDER_MARK = "\ufeff"  # Excel reads a file as UTF-8 only if it starts with this.


def csv_row(cells: Iterable[str | float]) -> str:
    """Return one line of CSV, with its line ending. No cell in it can be run as a formula."""
    text = io.StringIO()
    csv.writer(text).writerow(map(_not_a_formula, cells))
    return text.getvalue()


def _not_a_formula(cell: str | float) -> str | float:
    """Put an apostrophe before any text that a spreadsheet would run as a formula."""
    if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@")):
        return f"'{cell}"
    return cell
