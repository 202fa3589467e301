"""A long frame as the answers, items and classes of a replay."""

import math
from collections.abc import Hashable
from typing import NamedTuple

import pandas as pd

from ds_widget._aggregate.tables.coding import encode
from ds_widget._base import marks
from ds_widget._base.errors import InputError
from ds_widget._base.frames import Frame, long_frame
from ds_widget._base.ids import Id, is_missing
from ds_widget._base.questions import Names
from ds_widget._kinds.kind import Kind
from ds_widget._kinds.label_book import LabelBook
from ds_widget._kinds.registry import as_kind

_PLAYED = ["item_id", "worker", "label", "note", "seconds", marks.KIND]


class Recording(NamedTuple):
    """What a long frame holds for a replay."""

    answers: pd.DataFrame  # the rows that have a label, with the arguments of `record` in order
    items: dict[Id, object]
    classes: list[Id] | Kind


def read_recording(annotations: Frame, classes: Names | Kind | None) -> Recording:
    """Split a long frame into answers, items and classes."""
    frame = long_frame(annotations)
    declared = None if classes is None else as_kind(classes)
    coded = encode(frame, None if declared is None else LabelBook(declared))
    frame = frame.loc[:, ~frame.columns.duplicated()]
    labelled = [not is_missing(label) for label in frame["label"].tolist()]
    answers = frame.loc[labelled].reindex(columns=_PLAYED)
    if answers.empty:
        raise InputError("There is nothing to replay: no row of the annotations has a label.")
    seconds = pd.to_numeric(answers["seconds"], errors="coerce")
    answers["seconds"] = seconds.where(seconds.between(0, math.inf, inclusive="left"))
    rows = _texts_by_item(frame)
    contents = {item: _content(rows[item]) for item in coded.items.tolist()}
    return Recording(answers, contents, declared or coded.classes.tolist())


def _texts_by_item(frame: pd.DataFrame) -> dict[Hashable, dict[Hashable, object]]:
    """Return the columns of text that are the same in all of an item's rows."""
    others = frame.drop(columns=_PLAYED, errors="ignore")
    texts = others.loc[:, [pd.api.types.infer_dtype(others[name]) == "string" for name in others]]
    by_item = texts.groupby(frame["item_id"].to_numpy(), sort=False)
    return by_item.first().loc[:, by_item.nunique().max() == 1].to_dict("index")


def _content(row: dict[Hashable, object]) -> object:
    cells = {name: cell for name, cell in row.items() if not is_missing(cell)}
    return cells if len(row) > 1 else next(iter(cells.values()), "")
