"""The shapes in which a project's tables go to files and to other tools."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from ds_widget._aggregate.tables.coding import encode
from ds_widget._base.errors import InputError
from ds_widget._base.ids import id_index, labels_of
from ds_widget._base.messages import fix
from ds_widget._kinds.kind import Kind
from ds_widget._model.answers import NONE

MAX_WIDE_CELLS = 200_000_000


def flat(frame: pd.DataFrame) -> pd.DataFrame:
    """Return a table with its named index as the first column, and distinct texts for names."""
    if isinstance(frame.columns, pd.MultiIndex):  # a question above each class
        frame = frame.set_axis(id_index([f"{a}_{b}" for a, b in frame.columns]), axis=1)
    if frame.index.name is not None:
        frame = frame.reset_index(allow_duplicates=True)
    return frame.set_axis(id_index(distinct_names(frame.columns)), axis=1)


def with_items(consensus: pd.DataFrame, items: pd.DataFrame) -> pd.DataFrame:
    """Return the items' own columns, then the consensus. The consensus keeps its names."""
    taken = [consensus.index.name, *consensus.columns]
    names = [f"{name}_of_item" if name in taken else name for name in items.columns]
    joined = pd.concat([items.reindex(consensus.index), consensus], axis=1, ignore_index=True)
    return joined.set_axis(id_index([*names, *consensus.columns]), axis=1)


def wide_table(annotations: pd.DataFrame, items: pd.Index) -> pd.DataFrame:
    """Return a row for each of `items`, and a column for each worker.

    With a column `question`, an item has a row for each question.
    """
    if "question" in annotations:
        return _wide_by_question(annotations, items)
    numbers, labels = pd.factorize(annotations["label"].to_numpy(object))
    coded = encode(annotations.assign(label=numbers))
    _check_size(len(items), len(coded.workers))
    answers = coded.answers
    codes = np.full((len(coded.workers), len(items)), NONE)
    codes[answers.worker, items.get_indexer(coded.items)[answers.item]] = answers.label
    names = id_index(labels[coded.classes.to_numpy(int)].tolist())
    columns = {
        position: pd.Series(own_labels := labels_of(names, own), items, dtype=own_labels.dtype)
        for position, own in enumerate(codes)
    }
    return pd.DataFrame(columns, index=items).set_axis(coded.workers.rename(None), axis=1)


def cleanlab_table(
    annotations: pd.DataFrame, items: pd.Index, kinds: Mapping[str, Kind]
) -> pd.DataFrame:
    """Return the wide table of the items that have an answer, with classes counted from 0.

    `kinds` are each question's, by its name.
    """
    asked = annotations["question"] if len(kinds) > 1 else [*kinds] * len(annotations)
    numbers = [
        kinds[name].map_classes(label, kinds[name].code_of)
        for name, label in zip(asked, annotations["label"].tolist(), strict=True)
    ]
    numbered = annotations.assign(label=pd.Series(numbers, annotations.index, dtype=object))
    return wide_table(numbered, items[items.isin(annotations["item_id"])])


def _wide_by_question(annotations: pd.DataFrame, items: pd.Index) -> pd.DataFrame:
    names = annotations["question"].unique().tolist()
    workers = encode(annotations.drop(columns="question").assign(label=0)).workers.rename(None)
    _check_size(len(items) * len(names), len(workers))
    parts = [
        wide_table(annotations[annotations["question"] == name].drop(columns="question"), items)
        for name in names
    ]
    # As objects, so that one question's stars do not become floats beside another's gaps.
    parts = [part.astype(object).reindex(columns=workers).astype(object) for part in parts]
    joined = pd.concat(parts) if parts else pd.DataFrame(index=items[:0])
    joined.insert(0, "question", pd.Index(names).repeat(len(items)), allow_duplicates=True)
    return joined.iloc[np.argsort(np.tile(np.arange(len(items)), len(names)), kind="stable")]


def _check_size(n_rows: int, n_workers: int) -> None:
    if n_rows * n_workers > MAX_WIDE_CELLS:
        raise InputError(
            f"{n_rows:,} items by {n_workers:,} workers is past the limit of "
            f"{MAX_WIDE_CELLS:,} cells for a wide table."
            + fix("Export {table}.", table="annotations")
        )


def distinct_names(names: Iterable[object]) -> list[str]:
    found: dict[str, None] = {}
    for name in map(str, names):
        while name in found:
            name += "_"
        found[name] = None
    return list(found)
