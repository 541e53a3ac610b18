"""CSV that a spreadsheet opens safely."""

import csv
import io
from collections.abc import Iterable

BYTE_ORDER_MARK = "\ufeff"  # Excel reads a file as UTF-8 only if it starts with this.


def csv_row(cells: Iterable[str | float]) -> str:
    """Return a leading apostrophe keeps a spreadsheet from running text as a formula."""
    text = io.StringIO()
    csv.writer(text).writerow(
        f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@")) else cell for cell in cells
    )
    return text.getvalue()
