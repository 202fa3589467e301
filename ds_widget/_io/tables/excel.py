"""Excel workbooks."""

import io
import re
import warnings
from typing import Any

from ds_widget._base.escapes import unescape_controls
from ds_widget._base.extras import require
from ds_widget._base.progress import Progress
from ds_widget._io import limits
from ds_widget._io.options import ReadOptions
from ds_widget._io.table import Table
from ds_widget._io.tables import archive, grid

_MERGE = re.compile(rb'mergeCell ref="([A-Z]{1,3}\d+:[A-Z]{1,3}\d+)"')


def read_sheets(name: str, data: bytes, options: ReadOptions) -> list[Table]:
    """Return the table on each sheet that has one."""
    # openpyxl warns of styles and extensions that it would lose in saving.
    with (
        archive.reading(f"{name} as an Excel workbook"),
        warnings.catch_warnings(action="ignore"),
        Progress("Reading the sheets") as progress,
    ):
        sheets = _sheet_rows(name, data, progress)
    tables = []
    for title, rows in sheets.items():
        where = f"sheet {title!r} of {name}" if len(sheets) > 1 else name
        if table := grid.from_sheet(where, rows, options):
            table.part = title
            tables.append(table)
    return tables


def _sheet_rows(name: str, data: bytes, progress: Progress) -> dict[str, list[list[Any]]]:
    openpyxl = require("openpyxl", extra="excel", purpose="Reading an Excel file")
    package = archive.open_zip(name, data)
    reader = openpyxl.reader.excel.ExcelReader(io.BytesIO(data), read_only=True, data_only=True)
    reader.read()
    parts = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
    sheets, n_cells = {}, 0
    for sheet in reader.wb.worksheets:
        sheet.reset_dimensions()  # the size that a sheet declares is often wrong
        rows = []
        for row in sheet.iter_rows(values_only=True):
            progress.update()
            n_cells += len(row) + 1
            limits.check(name, n_cells, limits.MAX_SHEET_CELLS, "cells")
            rows.append([unescape_controls(c) if isinstance(c, str) else c for c in row])
            while rows[-1] and rows[-1][-1] is None:
                rows[-1].pop()
        area = len(rows) * max(map(len, rows), default=0)
        limits.check(name, area, limits.MAX_SHEET_CELLS, "cells")
        # The quick, read-only mode of openpyxl does not tell of merged cells.
        for merged in _MERGE.findall(archive.unpack(package, parts[sheet.title])):
            column, top, _, bottom = openpyxl.utils.range_boundaries(merged.decode())
            _fill_down(rows[top - 1 : bottom], column - 1)
        sheets[sheet.title] = rows
    return sheets


def _fill_down(rows: list[list[Any]], column: int) -> None:
    """Give each row of a merged cell its value."""
    if rows and column < len(rows[0]):
        for row in rows[1:]:
            row.extend([None] * (column + 1 - len(row)))
            row[column] = rows[0][column]
