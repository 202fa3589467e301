"""The shapes in which a project's tables go to files and to other tools."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from ds_widget._base.errors import InputError
from ds_widget._base.ids import id_index
from ds_widget._base.questions import Classes, Tags
from ds_widget._model.answers import NONE
from ds_widget._tables.coding import encode
from ds_widget._tables.items import labels_of

MAX_WIDE_CELLS = 200_000_000


def flat(frame: pd.DataFrame) -> pd.DataFrame:
    """Return a table with its named index as the first column, and distinct texts for names."""
    if frame.index.name is not None:
        frame = frame.reset_index(allow_duplicates=True)
    return frame.set_axis(id_index(distinct_names(frame.columns)), axis=1)


def with_items(consensus: pd.DataFrame, items: pd.DataFrame) -> pd.DataFrame:
    """Return the items' own columns, then the consensus. The consensus keeps its names."""
    taken = [consensus.index.name, *consensus.columns]
    names = [f"{name}_of_item" if name in taken else name for name in items.columns]
    joined = pd.concat([items.reindex(consensus.index), consensus], axis=1, ignore_index=True)
    return joined.set_axis(id_index([*names, *consensus.columns]), axis=1)


def wide_table(
    annotations: pd.DataFrame, items: pd.Index, tags: Tags | None = None
) -> pd.DataFrame:
    """Return a row for each of `items`, and a column for each worker."""
    coded = encode(annotations, tags)
    if len(items) * len(coded.workers) > MAX_WIDE_CELLS:
        raise InputError(
            f"{len(items):,} items by {len(coded.workers):,} workers is past the limit of "
            f"{MAX_WIDE_CELLS:,} cells for a wide table. Export table='annotations'."
        )
    answers = coded.answers
    codes = np.full((len(coded.workers), len(items)), NONE)
    codes[answers.worker, items.get_indexer(coded.items)[answers.item]] = answers.label
    columns = {
        position: pd.Series(labels := labels_of(coded.classes, own), items, dtype=labels.dtype)
        for position, own in enumerate(codes)
    }
    return pd.DataFrame(columns, index=items).set_axis(coded.workers.rename(None), axis=1)


def cleanlab_table(annotations: pd.DataFrame, items: pd.Index, classes: Classes) -> pd.DataFrame:
    """Return the wide table of the items that have an answer, with classes counted from 0."""
    names, answered = classes.names, items[items.isin(annotations["item_id"])]
    if isinstance(classes, Tags):
        numbers = annotations["label"].map(lambda tags: tuple(map(names.index, tags)))
        return wide_table(annotations.assign(label=numbers), answered, Tags(range(len(names))))
    codes = id_index(names).get_indexer(pd.Index(annotations["label"]))
    return wide_table(annotations.assign(label=codes), answered)


def distinct_names(names: Iterable[object]) -> list[str]:
    found: dict[str, None] = {}
    for name in map(str, names):
        while name in found:
            name += "_"
        found[name] = None
    return list(found)
