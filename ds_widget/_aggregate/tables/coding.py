"""A long frame to integer codes that do not depend on the order of its rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ds_widget._base.errors import InputError, did_you_mean, listing
from ds_widget._base.frames import long_frame
from ds_widget._base.ids import Id, as_id, check_class_count, id_index, is_missing, sort_order
from ds_widget._base.messages import fix
from ds_widget._base.sorting import stable_order
from ds_widget._kinds.kind import Kind
from ds_widget._kinds.tags.kind import Tags, as_tags
from ds_widget._model.answers import NONE, Answers, Codes, Mask


@dataclass(frozen=True)
class Coded:
    """Answers sorted by item and worker, with the sorted ids that the codes stand for."""

    answers: Answers
    items: pd.Index
    workers: pd.Index
    classes: pd.Index
    n_replaced: int = 0  # rows that gave way to a later answer of the same worker on the same item


def encode(annotations: Any, tags: Tags | None = None) -> Coded:
    """Code a long frame. A worker's last answer on an item counts; a missing label is no vote.

    With `tags`, each distinct set of them is a class, as a tuple.
    """
    coded = _rows(annotations, tags)
    answers = last_answers(coded.answers)
    return replace(coded, answers=answers, n_replaced=len(coded.answers) - len(answers))


def class_codes(given: Sequence[Id], classes: Kind, where: str) -> Codes:
    """Return the place of each given class among the declared ones. `where` says who gave them."""
    places = {name: code for code, name in enumerate(classes.names)}
    if unknown := [name for name in given if name not in places]:
        what = {"classes": "among the classes", "scale": "on the scale", "tags": "among the tags"}
        raise InputError(
            f"{where} {listing(unknown)}, which {'is' if len(unknown) == 1 else 'are'} not "
            f"{what[classes.kind]}: {listing(places, 12)}.{did_you_mean(unknown[0], places)}"
        )
    return np.array([places[name] for name in given], np.intp)


def with_classes(coded: Coded, classes: Kind) -> Coded:
    """Code the labels by declared classes, in their order. Some may have no answer."""
    codes = class_codes(coded.classes.tolist(), classes, "The annotations hold")
    answers = replace(coded.answers, label=codes[coded.answers.label], n_classes=len(classes.names))
    return replace(coded, answers=answers, classes=id_index(classes.names))


def encode_as_given(annotations: Any) -> Coded:
    """Code a piece of a stream: ids in order of arrival, item by item, and only those in a vote."""
    coded = _rows(annotations)
    item, items = pd.factorize(coded.answers.item)
    rows = np.sort(last_of_each(item * len(coded.workers) + coded.answers.worker))
    rows = rows[np.argsort(item[rows], kind="stable")]
    worker, workers = pd.factorize(coded.answers.worker[rows])
    label, classes = pd.factorize(coded.answers.label[rows])
    answers = Answers(item[rows], worker, label, len(items), len(workers), len(classes))
    return Coded(answers, coded.items[items], coded.workers[workers], coded.classes[classes])


def _rows(annotations: Any, tags: Tags | None = None) -> Coded:
    """Code each row that has a label, and leave the rows in their order."""
    frame = long_frame(annotations)
    if tags is None:
        label, classes = code_column(frame["label"], "class")
        check_class_count(len(classes))
    else:
        label, classes = code_tag_sets(frame["label"], tags, "The annotations hold")
    item, items = code_column(frame["item_id"], "item id")
    worker, workers = code_column(frame["worker"], "worker")
    _check_one_question(frame, item)
    voted = label != NONE
    for name, empty in (("item_id", item == NONE), ("worker", voted & (worker == NONE))):
        if empty.any():
            row = frame.index[empty.argmax()]
            raise InputError(f"Row {row} has no {name}. Fill it in, or drop the row.")
    answers = Answers(item, worker, label, len(items), len(workers), len(classes))
    answers = answers if voted.all() else answers.take(voted)
    return Coded(answers, items.rename("item_id"), workers.rename("worker"), classes)


def _check_one_question(frame: pd.DataFrame, item: Codes) -> None:
    """Refuse answers to several questions. A `question` that is just the item's text may stay."""
    if list(frame.columns).count("question") != 1:
        return
    asked = frame["question"].dropna().astype(str)
    if (asked.groupby(item[frame["question"].notna()]).nunique() > 1).any():
        raise InputError(
            f"The annotations answer several questions: {listing(asked.unique().tolist())}."
            + fix("Take the rows of one, as {question}.annotations() does.")
        )


def last_answers(answers: Answers) -> Answers:
    """Return each worker's last answer on each item, sorted by item and worker."""
    return answers.take(last_of_each(answers.item * answers.n_workers + answers.worker))


def last_of_each(keys: Codes) -> Codes:
    """Return the position of each key's last use, in the order of the keys."""
    order = stable_order(keys)
    in_order = keys[order]
    last = np.ones(len(keys), dtype=bool)
    last[:-1] = in_order[1:] != in_order[:-1]
    return order[last]


def code_column(column: pd.Series, what: str) -> tuple[Codes, pd.Index]:
    """Return each cell's code, NONE for a missing one, and the sorted distinct values."""
    if isinstance(column.dtype, np.dtype) and column.dtype.kind == "i" and len(column):
        return _code_integers(column.to_numpy(np.int64))
    try:
        codes, distinct = pd.factorize(column)
    except TypeError:
        for value in column:
            if not is_missing(value):
                as_id(value, what)
        raise
    values = distinct.tolist()
    if set(map(type, values)) == {str}:  # the usual case needs no check of each value's type
        present = [i for i, value in enumerate(values) if value.strip()]
        order = sorted(present, key=values.__getitem__)
        ids = [values[i] for i in order]
    else:
        present = [i for i, value in enumerate(values) if not is_missing(value)]
        plain = [as_id(values[i], what) for i in present]
        ranks = sort_order(plain)
        order, ids = [present[i] for i in ranks], [plain[i] for i in ranks]
    recode = np.full(len(values) + 1, NONE)  # the last entry answers factorize's -1
    recode[order] = np.arange(len(order))
    return recode[codes], id_index(ids)


def code_tag_sets(labels: Iterable[object], tags: Tags, where: str) -> tuple[Codes, pd.Index]:
    """Return each label's code, NONE for a missing one, and the distinct sets as tuples."""
    spellings: dict[tuple[Id, ...], int] = {}
    given = [
        NONE
        if is_missing(label)
        else spellings.setdefault(tuple(as_id(t, "tag") for t in as_tags(label)), len(spellings))
        for label in labels
    ]
    used = list(dict.fromkeys(chain.from_iterable(spellings)))
    places, names = dict(zip(used, class_codes(used, tags, where), strict=True)), tags.names
    sets = [tuple(sorted({places[tag] for tag in spelling})) for spelling in spellings]
    codes = {each: code for code, each in enumerate(sorted(set(sets)))}
    recode = np.array([*map(codes.get, sets), NONE], np.intp)
    return recode[given], id_index([tuple(names[tag] for tag in each) for each in codes])


def tag_matrix(labels: Iterable[tuple[Id, ...]], tags: Tags) -> Mask:
    """Return whether each label holds each tag: (labels, tags)."""
    names = tags.names
    return np.array([[tag in label for tag in names] for label in labels], bool).reshape(
        -1, len(names)
    )


def _code_integers(values: NDArray[np.int64]) -> tuple[Codes, pd.Index]:
    low = int(values.min())
    if int(values.max()) - low > 4 * len(values):
        codes, distinct = pd.factorize(values, sort=True)
        return codes, pd.Index(distinct)
    offsets = values - low  # few enough to look up in a table, which beats hashing
    used = np.bincount(offsets) > 0
    codes = offsets if used.all() else (np.cumsum(used) - 1)[offsets]
    return codes, pd.Index(np.flatnonzero(used) + low)
