"""Columns of a wide table that were worked out from the workers' ratings, and are no workers."""

import numpy as np
import pandas as pd

from ds_widget._base.errors import InputError, listing
from ds_widget._base.messages import fix
from ds_widget._io import vocabulary
from ds_widget._io.shapes.answer_columns import SAMPLE
from ds_widget._io.table import Table

_NAMES_TOO = vocabulary.names("min max range sd spread diff")  # Max and SD may be people
_ROUNDING = 0.051
_ENOUGH_ROWS = 3
_MOST_WORKERS = 50  # nobody adds up more in a sheet, and the comparison takes their square


def without(table: Table, workers: list[str]) -> list[str]:
    """Return the workers but for such columns, and refuse any that stand among the figures."""
    if len(workers) <= _MOST_WORKERS:
        top = table.frame[workers].iloc[:SAMPLE].astype(str)
        numbers = top.apply(lambda c: pd.to_numeric(c.str.replace(",", "."), errors="coerce"))
        workers = []
        for name in numbers:
            if len(workers) < 2 or not _is_computed(numbers[name], numbers[workers]):
                workers.append(str(name))
    place = {name: at for at, name in enumerate(table.columns)}
    figures = (n for n in table.columns if vocabulary.is_statistic(n) and workers[1:])
    first = next((name for name in figures if place[name] > place[workers[1]]), None)
    after = [name for name in workers if first and place[name] > place[first]]
    if not all(map(vocabulary.is_numbered_worker, after)):
        raise InputError(
            f"In {table.name}, {listing(after)} stands past the figures in {first!r}, so it "
            "may be no worker."
            + fix("List the workers, as in {worker}.", worker=workers[: -len(after)])
        )
    return workers


def _is_computed(column: pd.Series, ratings: pd.DataFrame) -> bool:
    """Whether a column is a figure of each row's ratings. Whole numbers may be that by chance."""
    rows = np.isfinite(column) & (np.isfinite(ratings).sum(axis=1) > 1)
    is_named = not _NAMES_TOO.isdisjoint(vocabulary.words(str(column.name)))
    if rows.sum() < _ENOUGH_ROWS or not (is_named or (column[rows] % 1).any()):
        return False
    given = ratings[rows].where(np.isfinite(ratings[rows]))
    low, high = given.min(axis=1), given.max(axis=1)
    figures = [given.mean(axis=1), given.median(axis=1), given.sum(axis=1), low, high, high - low]
    figures += [spread(axis=1, ddof=n) for spread in (given.var, given.std) for n in (0, 1)]
    # A third worker who gives half points may well match the others wherever those agree.
    if not is_named and (given % 1 > 0).any(axis=None):
        figures = figures[:1] if (high > low).sum() >= _ENOUGH_ROWS else []
    return any(np.allclose(column[rows], each, rtol=0, atol=_ROUNDING) for each in figures)
