"""A long frame to integer codes that do not depend on the order of its rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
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
from ds_widget._kinds.label_book import LabelBook
from ds_widget._model.answers import NONE, Answers, Codes


@dataclass(frozen=True)
class Coded:
    """Answers sorted by item and worker, with the sorted ids that the codes stand for."""

    answers: Answers
    items: pd.Index
    workers: pd.Index
    classes: pd.Index
    n_replaced: int = 0  # rows that gave way to a later answer of the same worker on the same item


def encode(annotations: Any, book: LabelBook | None = None) -> Coded:
    """Code a long frame. A worker's last answer on an item counts; a missing label is no vote.

    With a `book`, the labels are checked and get its codes, and `classes` are all of its labels.
    """
    one_class = book is None or book.kind.one_class
    coded = _rows(annotations, None if one_class else book)
    if book is not None and one_class:
        coded = with_classes(coded, book.kind)
    answers = last_answers(coded.answers)
    return replace(coded, answers=answers, n_replaced=len(coded.answers) - len(answers))


def class_codes(given: Sequence[Id], classes: Kind, where: str) -> Codes:
    """Return the place of each given class among the declared ones. `where` says who gave them."""
    places = {name: code for code, name in enumerate(classes.names)}
    if unknown := [name for name in given if name not in places]:
        among = "on the scale" if classes.ordered else f"among the {classes.terms.many}"
        raise InputError(
            f"{where} {listing(unknown)}, which {'is' if len(unknown) == 1 else 'are'} not "
            f"{among}: {listing(places, 12)}.{did_you_mean(unknown[0], places)}"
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


def _rows(annotations: Any, book: LabelBook | None = None) -> Coded:
    """Code each row that has a label, and leave the rows in their order."""
    frame = long_frame(annotations)
    if book is None:
        label, classes = code_column(frame["label"], "class")
        check_class_count(len(classes))
    else:
        label, classes = code_labels(frame["label"], book, "The annotations hold"), labels_in(book)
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


def code_labels(labels: Iterable[object], book: LabelBook, where: str) -> Codes:
    """Enter labels in a book, in an order of its own, and return their codes. NONE is missing."""
    kind = book.kind

    @cache
    def place_of(name: Id) -> int:
        return int(class_codes([name], kind, where)[0])

    def code_of(value: object) -> int:
        return place_of(as_id(value, kind.terms.one))

    coded = [None if is_missing(label) else kind.check(label, code_of) for label in labels]
    codes = {
        each: book.enter(each) for each in sorted({c for c in coded if c is not None}, key=repr)
    }
    return np.array([NONE if label is None else codes[label] for label in coded], np.intp)


def labels_in(book: LabelBook) -> pd.Index:
    """Return a book's labels, in the order of their codes."""
    return id_index(list(map(book.named, range(len(book)))))


def _code_integers(values: NDArray[np.int64]) -> tuple[Codes, pd.Index]:
    low = int(values.min())
    if int(values.max()) - low > 4 * len(values):
        codes, distinct = pd.factorize(values, sort=True)
        return codes, pd.Index(distinct)
    offsets = values - low  # few enough to look up in a table, which beats hashing
    used = np.bincount(offsets) > 0
    codes = offsets if used.all() else (np.cumsum(used) - 1)[offsets]
    return codes, pd.Index(np.flatnonzero(used) + low)
