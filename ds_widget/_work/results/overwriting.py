"""Which files an export may take the place of: an earlier export, and never a source."""

from collections.abc import Collection
from contextlib import closing
from pathlib import Path

import pandas as pd

from ds_widget._base import marks
from ds_widget._base.errors import InputError
from ds_widget._base.files import PathLike, as_path, check_replaceable
from ds_widget._base.progress import Progress
from ds_widget._io.options import ReadOptions
from ds_widget._io.source_files import digests_of, files_of
from ds_widget._io.tables import archive, read_chunks, read_tables
from ds_widget._state.session import Session
from ds_widget._work.results.tables import items

_SAMPLE = 2000  # rows
_EXPORTED = (
    {"item_id", "label", "probability", "status"},
    {"item_id", "worker", "label", "id", "time", "seconds", "note"},
    {"worker", "kind", "flags"},
    {"item_id", "text", "spans", "tokens", "ner_tags", "status"},
)
_CROWDKIT = {"task", "worker", "question", "label", marks.KIND}


def check_target(session: Session, path: PathLike) -> None:
    """Refuse to write over a project, or over a file that this one's items or answers came from.

    A file that was read is known by its digest. One that came by way of a frame, or was edited
    since, is known by what it holds.
    """
    target = as_path(path)
    check_replaceable(target)
    if not files_of(target):
        return
    with session.reading() as state:
        sources, workers = set(state.sources), {w for w in state.workers.ids if isinstance(w, str)}
    if sources and not sources.isdisjoint(digests_of(target)):
        raise InputError(f"The project's items or answers came from {path}. Choose another name.")
    for table in _tables_in(target):
        if not _is_an_export(table) and (what := _what_it_holds(session, table, workers)):
            raise InputError(
                f"{path} holds the project's {what} and is no earlier export, so it may be where "
                "they came from. Choose another name, or delete that file first."
            )


def _tables_in(path: Path) -> list[pd.DataFrame]:
    """Return the top of each table in a file, and none if it is no table."""
    try:
        with archive.reading(str(path)), path.open("rb") as file:
            start = file.read(64).lstrip()
            file.seek(0)
            if start.startswith(b"<"):  # a report
                return []
            if start.startswith(archive.ZIP):
                tables = read_tables(path, ReadOptions())
            else:
                with (
                    Progress("Reading", unit="bytes") as progress,
                    closing(read_chunks(str(path), file, ReadOptions(), progress)) as chunks,  # type: ignore[type-var]
                ):
                    tables = [next(chunks)]
    except InputError:
        return []
    return [table.frame.iloc[:_SAMPLE] for table in tables]


def _is_an_export(table: pd.DataFrame) -> bool:
    names = set(table.columns)
    by_question = {"item_id", "status"} <= names and any(n.endswith("_status") for n in names)
    is_crowdkit = list(table.columns[:2]) == ["task", "worker"] and names <= _CROWDKIT
    return by_question or is_crowdkit or any(map(names.issuperset, _EXPORTED))


def _what_it_holds(session: Session, table: pd.DataFrame, workers: Collection[str]) -> str | None:
    with session.reading() as state:
        classes = {str(name) for question in state.questions for name in question.classes.ids}
    # Wide exports start with `item_id`, and have only classes under the workers' names.
    is_keyed = list(table.columns[:1]) == ["item_id"]
    cells = table.drop(columns=["item_id", "question"] if is_keyed else [], errors="ignore")
    texts = _texts(cells) - classes
    if not texts.isdisjoint(workers) or (not is_keyed and any(n in workers for n in table)):
        return "answers"
    return "items" if texts and not texts.isdisjoint(_texts(items(session))) else None


def _texts(table: pd.DataFrame) -> set[str]:
    """Return the cells that have a letter in them."""
    cells = {cell.strip() for cell in table.to_numpy(object).flat if isinstance(cell, str)}
    return {cell for cell in cells if any(map(str.isalpha, cell))}
