"""Excel workbooks."""

import io
import re
import warnings
from collections.abc import Iterator
from functools import reduce
from typing import IO, Any

from ds_widget._base.escapes import unescape_controls
from ds_widget._base.extras import require
from ds_widget._base.progress import Progress
from ds_widget._io import limits
from ds_widget._io.options import ReadOptions
from ds_widget._io.table import Table
from ds_widget._io.tables import archive, grid

_SHEET = re.compile(r"worksheets/[^/]+\.xml$")
_PLACE = re.compile(rb' r="([A-Z]{0,3})(\d{1,18})"')
_MERGE = re.compile(rb'mergeCell ref="([A-Z]{1,3}\d+:[A-Z]{1,3}\d+)"')


def measure(name: str, data: bytes, budget: limits.Budget) -> None:
    """Count a workbook's bytes and cells in its XML, since openpyxl builds a whole row at once."""
    with archive.reading(f"{name} as an Excel workbook"), archive.open_zip(name, data) as package:
        budget.add_bytes(sum(member.file_size for member in package.infolist()))
        for member in filter(_SHEET.search, package.namelist()):
            with package.open(member) as file:
                _measure_sheet(name, file, budget)


def _measure_sheet(name: str, file: IO[bytes], budget: limits.Budget) -> None:
    run = height = counted = n_rows = 0  # `run`: the cells so far of an unfinished row
    while piece := file.read(2**20):
        *rows, last = piece.split(b"row>")
        for row in rows:
            run += _n_cells(row)
            # A row that skips columns, like a sheet that skips rows, stands for empty cells.
            place = _PLACE.match(row, max(row.rfind(b' r="'), 0))
            column = reduce(lambda n, letter: 26 * n + letter - 64, place[1], 0) if place else 0
            limits.check(name, max(run, column), limits.MAX_COLUMNS, "columns")
            budget.add_sheet_cells(max(run, column))
            height, run = max(height, int(place[2]) if place else 0), 0
        run += _n_cells(last)
        n_rows += piece.count(b"<row") + piece.count(b":row ")
        limits.check(name, run, limits.MAX_COLUMNS, "columns")
        budget.add_sheet_cells(max(height, n_rows) - counted)
        counted = max(height, n_rows)


def _n_cells(xml: bytes) -> int:
    return sum(map(xml.count, (b"<c ", b"<c>", b"<c/", b":c ")))


def read_sheets(name: str, data: bytes, options: ReadOptions) -> Iterator[Table]:
    """Yield the table on each sheet that has one."""
    # openpyxl warns of styles and extensions that it would lose in saving.
    with (
        archive.reading(f"{name} as an Excel workbook"),
        warnings.catch_warnings(action="ignore"),
        Progress("Reading the sheets") as progress,
    ):
        sheets = _sheet_rows(name, data, progress)
    for title, rows in sheets.items():
        where = f"sheet {title!r} of {name}" if len(sheets) > 1 else name
        if table := grid.from_sheet(where, rows, options):
            table.part = title
            yield table


def _sheet_rows(name: str, data: bytes, progress: Progress) -> dict[str, list[list[Any]]]:
    openpyxl = require("openpyxl", extra="excel", purpose="Reading an Excel file")
    package = archive.open_zip(name, data)
    reader = openpyxl.reader.excel.ExcelReader(io.BytesIO(data), read_only=True, data_only=True)
    reader.read()
    parts = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
    sheets, budget = {}, limits.Budget(name)
    for sheet in reader.wb.worksheets:
        sheet.reset_dimensions()  # the size that a sheet declares is often wrong
        rows, width, area = [], 0, 0
        for row in sheet.iter_rows(values_only=True):
            progress.update()
            # A sheet may show one long text in many cells, and holds it only once.
            budget.add_bytes(sum(len(cell) for cell in row if isinstance(cell, str)))
            rows.append([unescape_controls(c) if isinstance(c, str) else c for c in row])
            while rows[-1] and rows[-1][-1] is None:
                rows[-1].pop()
            width = max(width, len(rows[-1]), 1)
            budget.add_sheet_cells(len(rows) * width - area)
            area = len(rows) * width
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
