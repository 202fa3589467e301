"""How large a file may be. Each limit is checked before the work that it guards."""

from ds_widget._base.errors import InputError

MAX_BYTES = 2 * 1024**3  # of a file, and of all that an archive unpacks to
MAX_CELLS = 500_000_000
MAX_SHEET_CELLS = 50_000_000
MAX_COLUMNS = 20_000
MAX_MEMBERS = 10_000
MAX_DEPTH = 100


def check(name: str, amount: int, limit: int, unit: str) -> None:
    """Refuse a file that is past a limit."""
    if amount > limit:
        raise InputError(
            f"{name} is past the limit of {limit:,} {unit}. Split it, or leave out what is not "
            "needed. `ds-widget aggregate --stream` takes a long table of any length."
        )


def check_shape(name: str, n_rows: int, n_columns: int) -> None:
    """Refuse a table with too many columns or cells."""
    check(name, n_columns, MAX_COLUMNS, "columns")
    check(name, n_rows * n_columns, MAX_CELLS, "cells")


class Budget:
    """What all the files and sheets of one source come to, counted before they are read."""

    def __init__(self, name: str) -> None:
        self._name, self._n_bytes, self._n_cells, self._n_sheet_cells = name, 0, 0, 0

    def add_bytes(self, n: int) -> None:
        """Count what a workbook or a Parquet file unpacks to."""
        self._n_bytes += n
        check(self._name, self._n_bytes, MAX_BYTES, "unpacked bytes")

    def add_cells(self, n: int) -> None:
        """Count cells, with the empty ones that a short row stands for."""
        self._n_cells += n
        check(self._name, self._n_cells, MAX_CELLS, "cells")

    def add_sheet_cells(self, n: int) -> None:
        """Count a workbook's cells, which take far longer to read."""
        self._n_sheet_cells += n
        check(self._name, self._n_sheet_cells, MAX_SHEET_CELLS, "cells")
