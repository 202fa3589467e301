"""Turns a project's items, or the features stored for them, into the classifier's input."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from ds_widget._aggregate.tables.features import Vectors
from ds_widget._base.errors import StoreError
from ds_widget._base.lazy import lazy
from ds_widget._model.content.features import Features
from ds_widget._state.content import Stored
from ds_widget._state.item_contents import ItemContents
from ds_widget._state.project_state import ProjectState
from ds_widget._state.store.log import Log
from ds_widget._state.stored_features import Rows, unpack


class FeatureSnapshot:
    """A project's features at one moment. It is made under the lock, and decoded without it."""

    def __init__(self, state: ProjectState, log: Log) -> None:
        stored = state.features
        self.edition, self._ids = edition_of(state), list(state.items.ids)
        self._own, self._columns = stored.source == "items", learnt_columns(state)
        self._contents, self._blob_of = ItemContents(), dict(stored.blob_of)
        self._contents.texts = list(state.contents.texts)
        digests = set(stored.blob_of.values())
        self._blobs = {digest: (stored.blobs[digest], read(log, digest)) for digest in digests}

    def is_of(self, state: ProjectState) -> bool:
        return (self.edition, len(self._ids)) == (edition_of(state), len(state.items))

    @lazy
    def features(self) -> Features:
        if self._own:
            texts, numbers = own_features(self._contents, self._columns)
            known = np.all(np.isfinite(numbers), axis=1)
            vectors = np.where(known[:, None], numbers, 0) if numbers.shape[1] else None
            return Features(self._ids, known, texts, vectors)
        n, blobs = len(self._ids), self._blobs.items()
        first = next((rows for _, (_, rows) in blobs), [])
        table: Any = [""] * n if isinstance(first, list) else np.zeros((n, first.shape[1]), "f4")
        for digest, (items, rows) in blobs:
            for item, row in zip(items, rows, strict=True):
                if self._blob_of.get(item) == digest:
                    table[item] = row
        return Features.of(self._ids, table, np.isin(np.arange(n), list(self._blob_of)))


class FeatureKeeper:
    """Keeps the latest snapshot for all questions, so that texts are hashed once."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._latest: FeatureSnapshot | None = None

    def snapshot(self, state: ProjectState) -> FeatureSnapshot | None:
        """Return the features as they are now, or None if the project does not learn from any."""
        if not state.features.is_on:
            self._latest = None
        elif self._latest is None or not self._latest.is_of(state):
            self._latest = FeatureSnapshot(state, self._log)
        return self._latest


def learnt_columns(state: ProjectState) -> list[str] | None:
    """Return the items' own columns that are learnt from. One that is hidden later drops out."""
    stored, shown = state.features, state.shown_columns
    if shown is None:
        return stored.columns
    allowed = {*shown, *stored.named_hidden, *{"content"}.difference(state.column_verdicts)}
    return [name for name in stored.columns or ["content", *shown] if name in allowed]


def edition_of(state: ProjectState) -> str:
    """Return what changes whenever the features may have, but for new items' own content."""
    stored = state.features
    if not stored.is_on:
        return ""
    columns = learnt_columns(state) if stored.source == "items" else None
    return f"{stored.chosen_at} {stored.changed_at} {state.contents.revision} {columns}"


def read(log: Log, digest: str) -> Rows:
    """Return the rows of a blob of features."""
    if (blob := log.blob(digest)) is None:
        raise StoreError(
            "Some of the project's stored features are gone. If items were just erased, try "
            "again; otherwise give them to learn_from_content anew."
        )
    return unpack(blob)


def column_kinds(contents: Iterable[Stored]) -> dict[str, bool]:
    """Return the columns that hold any text, as True, and those with only numbers, as False.

    An item that is no row has the one column `content`.
    """
    return _kinds(_values(stored, None) for stored in contents)


def own_features(
    contents: Iterable[Stored], columns: Sequence[str] | None
) -> tuple[list[str] | None, Vectors]:
    """Return the items' texts, if any has one, and their numeric columns, with NaN in the gaps.

    Without `columns`, numbers count only where there is no text.
    """
    rows = [_values(stored, columns) for stored in contents]
    kinds = _kinds(rows)
    has_text, names = any(kinds.values()), sorted(name for name in kinds if not kinds[name])
    names = [] if has_text and columns is None else names
    texts = ["\n".join(_strings([row[name] for name in sorted(row)])) for row in rows]
    cells = [[_number(row.get(name)) for name in names] for row in rows] if names else []
    numbers = np.array(cells, np.float32).reshape(len(rows), len(names))
    return texts if has_text or not names else None, numbers


def _kinds(rows: Iterable[dict[str, Any]]) -> dict[str, bool]:
    kinds: dict[str, bool] = {}
    for row in rows:
        for name, value in row.items():
            if isinstance(value, int | float):
                kinds.setdefault(name, False)
            elif not kinds.get(name) and any(_strings(value)):
                kinds[name] = True
    return kinds


def _values(stored: Stored, columns: Sequence[str] | None) -> dict[str, Any]:
    cells = stored.get("row", {"content": stored})
    return {name: cells[name].get("value") for name in cells if columns is None or name in columns}


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _strings(part)


def _number(value: Any) -> float:
    return value if isinstance(value, int | float) and abs(value) < 1e38 else np.nan
