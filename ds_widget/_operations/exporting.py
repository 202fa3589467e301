"""The tables that a project writes to files."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from ds_widget._base.errors import InputError, did_you_mean
from ds_widget._base.files import PathLike
from ds_widget._io.writers import format_of, write_table
from ds_widget._operations.estimate_tables import EstimateTables
from ds_widget._operations.results import annotations, items
from ds_widget._state.session import Session
from ds_widget._tables import exports


def _independent(session: Session) -> pd.DataFrame:
    """Return the answers for a tool that would take each of them for a vote."""
    with session.reading():
        counted = [np.asarray(q.answers.id)[q.counted_rows()] for q in session.question_states()]
        table = annotations(session)
    return table[table["id"].isin(np.concatenate(counted))]


def _wide(session: Session) -> pd.DataFrame:
    with session.reading() as state:
        return exports.wide_table(annotations(session), state.items.kept_index("item_id"))


def _cleanlab(session: Session) -> pd.DataFrame:
    with session.reading() as state:
        classes = {question.name: question.classes.ids for question in session.question_states()}
        return exports.cleanlab_table(_independent(session), state.items.index("item_id"), classes)


def _crowdkit(session: Session) -> pd.DataFrame:
    kept = _independent(session).filter(["item_id", "worker", "question", "label"])
    return kept.rename(columns={"item_id": "task"})


TABLES: dict[str, Callable[[Session], pd.DataFrame]] = {
    "consensus": lambda session: EstimateTables(session).consensus(),
    "items": lambda session: exports.with_items(
        EstimateTables(session).consensus(), items(session)
    ),
    "probabilities": lambda session: EstimateTables(session).probabilities(),
    "annotations": annotations,
    "wide": _wide,
    "workers": lambda session: EstimateTables(session).workers(),
    "crowdkit": _crowdkit,
    "cleanlab": _cleanlab,
}


def table_of(session: Session, table: str) -> pd.DataFrame:
    """Return one of `TABLES`, ready for a writer."""
    if not isinstance(table, str) or table not in TABLES:
        raise InputError(
            f"There is no table {table!r}. Choose from {', '.join(TABLES)}."
            f"{did_you_mean(table, TABLES)}"
        )
    return exports.flat(TABLES[table](session))


def export(session: Session, path: PathLike, table: str, format: str | None) -> Path:
    """Write one of `TABLES`. A wrong format is refused before the model is fitted."""
    format = format_of(path, format)
    return write_table(table_of(session, table), path, format)
