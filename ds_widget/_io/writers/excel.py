"""Excel workbooks."""

from datetime import UTC, datetime
from typing import Any, BinaryIO

import pandas as pd

from ds_widget._base.errors import InputError
from ds_widget._base.escapes import escape_controls, escape_formula
from ds_widget._base.extras import require
from ds_widget._io.writers.cells import as_text, rows

_MAX_ROWS, _MAX_COLUMNS, _MAX_TEXT = 1_048_575, 16_384, 32_767
_EXACT = 10**11  # Excel shows a longer number rounded, and saves it so as CSV


def write(frame: pd.DataFrame, file: BinaryIO) -> None:
    """Write one sheet. Text is marked as text, so that `=1+1` is never a formula."""
    openpyxl = require("openpyxl", extra="excel", purpose="Writing an Excel file")
    if len(frame) > _MAX_ROWS or frame.shape[1] > _MAX_COLUMNS:
        raise InputError(
            f"The table has {len(frame):,} rows and {frame.shape[1]:,} columns, and a sheet holds "
            f"{_MAX_ROWS:,} by {_MAX_COLUMNS:,}. Export it as CSV or Parquet."
        )
    # All cells are checked first: a sheet that is left half-written leaks a temporary file.
    header, body = [_value(name) for name in frame.columns], list(rows(frame, _value))
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Sheet1")
    sheet.freeze_panes = "A2"
    for position in range(1, len(header) + 1):
        sheet.column_dimensions[openpyxl.utils.get_column_letter(position)].width = 20

    def marked(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        cell = openpyxl.cell.WriteOnlyCell(sheet, value)
        cell.data_type = "s"
        if escape_formula(value) != value:
            cell.quotePrefix = True  # it stays text even when the cell is edited
        return cell

    for row in (header, *body):
        sheet.append([marked(value) for value in row])
    book.save(file)


def _value(cell: Any) -> Any:
    if isinstance(cell, datetime):
        return cell.astimezone(UTC).replace(tzinfo=None) if cell.tzinfo else cell
    if isinstance(cell, float) or (isinstance(cell, int) and abs(cell) < _EXACT):
        return cell
    text = escape_controls(as_text(cell))
    if len(text) > _MAX_TEXT:
        raise InputError(
            f"The text that starts {text[:40]!r} has {len(text):,} characters, and a cell of a "
            f"sheet holds {_MAX_TEXT:,}. Export the table as CSV or Parquet."
        )
    return text
