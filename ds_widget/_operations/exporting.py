"""The tables that a project writes to files."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd

from ds_widget._base.errors import InputError, did_you_mean
from ds_widget._base.files import PathLike
from ds_widget._io.writers import format_of, write_table
from ds_widget._operations.project import ProjectBase
from ds_widget._tables import exports


def _wide(project: ProjectBase) -> pd.DataFrame:
    return exports.wide_table(project.annotations(), _item_ids(project))


def _cleanlab(project: ProjectBase) -> pd.DataFrame:
    return exports.cleanlab_table(project.annotations(), _item_ids(project), project.classes)


def _item_ids(project: ProjectBase) -> pd.Index:
    with project._session.reading() as state:
        return state.items.index("item_id")


TABLES: dict[str, Callable[[ProjectBase], pd.DataFrame]] = {
    "consensus": lambda project: project.consensus(),
    "items": lambda project: exports.with_items(project.consensus(), project.items()),
    "probabilities": lambda project: project.probabilities(),
    "annotations": lambda project: project.annotations(),
    "wide": _wide,
    "workers": lambda project: project.workers(),
    "crowdkit": lambda project: exports.crowdkit_table(project.annotations()),
    "cleanlab": _cleanlab,
}


def table_of(project: ProjectBase, table: str) -> pd.DataFrame:
    """Return one of `TABLES`, ready for a writer."""
    if not isinstance(table, str) or table not in TABLES:
        raise InputError(
            f"There is no table {table!r}. Choose from {', '.join(TABLES)}."
            f"{did_you_mean(table, TABLES)}"
        )
    return exports.flat(TABLES[table](project))


def export(project: ProjectBase, path: PathLike, table: str, format: str | None) -> Path:
    """Write one of `TABLES`. A wrong format is refused before the model is fitted."""
    format = format_of(path, format)
    return write_table(table_of(project, table), path, format)
