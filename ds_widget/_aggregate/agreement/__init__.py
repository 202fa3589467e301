"""How well workers agree, with no model of the truth."""

import math
from dataclasses import replace
from typing import Any, get_args

import numpy as np
import pandas as pd

from ds_widget._aggregate.agreement.coefficients import Level, Weights
from ds_widget._aggregate.agreement.tables import Agreement
from ds_widget._aggregate.tables.coding import encode
from ds_widget._base.errors import InputError, did_you_mean, listing
from ds_widget._base.frames import long_frame
from ds_widget._base.ids import Id
from ds_widget._base.questions import Names
from ds_widget._kinds.kind import Kind
from ds_widget._kinds.label_book import LabelBook
from ds_widget._kinds.registry import KINDS, as_kind
from ds_widget._model.answers import Floats


def krippendorff_alpha(
    annotations: Any, *, level: Level = "nominal", classes: Names | Kind | None = None
) -> float:
    """Return Krippendorff's alpha: 1 is full agreement, 0 is chance.

    Labels may be lists of tags. Two answers then disagree by the number of tags that differ.

    Where only one class was ever given it is 1, since nobody disagreed. With no shared item it
    raises. An ordinal disagreement counts by the square of the number of answers that rank between
    the two, and an interval one by the square of the gap. Words are one apart.

    Args:
        annotations: A pandas, Polars or Arrow table. A worker's last answer on an item counts.
        level: "nominal" counts every disagreement alike. For ratings, "ordinal" goes by the order
            of the steps, and "interval" by the difference between them.
        classes: A `Scale`, where the steps are words. An ordered Categorical does as well.

    >>> frame = pd.DataFrame(
    ...     {"item_id": [1, 1, 2, 2, 3, 3], "worker": list("ababab"), "label": [1, 1, 5, 5, 1, 2]}
    ... )
    >>> [round(krippendorff_alpha(frame, level=level), 2) for level in ("nominal", "interval")]
    [0.55, 0.96]
    """
    _check_choice("level", level, get_args(Level))
    value = _read(annotations, classes, ordered=level != "nominal").alpha(level)
    if math.isnan(value):
        raise InputError(
            "No item has answers from two workers, so there is no agreement to measure. "
            "Have some items labelled twice."
        )
    return value


def pairwise_agreement(
    annotations: Any, *, weights: Weights | None = None, classes: Names | Kind | None = None
) -> pd.DataFrame:
    """Return a row for each pair of workers who share an item, with Cohen's kappa.

    The columns are `worker_a, worker_b, n_shared, agreement, kappa`. Kappa is over the items that
    the two share, and is 1 where they only ever gave one class. For tags it pools them all.

    Args:
        annotations: A pandas, Polars or Arrow table. A worker's last answer on an item counts.
        weights: "linear" or "quadratic" adds `weighted_kappa`, in which a disagreement counts by
            the gap between the two ratings, or by its square. A `Scale` has "quadratic" anyway.
        classes: A `Scale`, where the steps are words. An ordered Categorical does as well.

    >>> frame = pd.DataFrame(
    ...     {"item_id": [1, 1, 2, 2, 3, 3], "worker": list("ababab"), "label": [1, 1, 5, 5, 1, 2]}
    ... )
    >>> pairwise_agreement(frame, weights="linear").round(2)
      worker_a worker_b  n_shared  agreement  kappa  weighted_kappa
    0        a        b         3       0.67    0.5            0.82
    """
    _check_choice("weights", weights, (None, *get_args(Weights)))
    return _read(annotations, classes, ordered=weights is not None).by_pair(weights or "quadratic")


def class_agreement(annotations: Any, *, classes: Names | Kind | None = None) -> pd.DataFrame:
    """Return a row for each class or tag, to show which of them workers disagree about.

    `agreement` is the chance that a second worker gives the class where one worker did, and
    `alpha` is Krippendorff's for that class against all the others.

    Both are NaN for a class that was never compared. `n_annotations` counts its answers.

    Args:
        annotations: A pandas, Polars or Arrow table. A worker's last answer on an item counts.
        classes: The rows, in their order. Without it, they are the classes that occur.

    >>> frame = pd.DataFrame(
    ...     {"item_id": [1, 1, 2, 2, 3, 3], "worker": list("ababab"), "label": list("xxyyxz")}
    ... )
    >>> class_agreement(frame)["agreement"].round(2).to_dict()
    {'x': 0.67, 'y': 1.0, 'z': 0.0}
    """
    return _read(annotations, classes, ordered=False).by_class()


def _check_choice(name: str, value: object, choices: tuple[str | None, ...]) -> None:
    if not isinstance(value, str | None) or value not in choices:
        hint = did_you_mean(value, filter(None, choices))
        raise InputError(f"{name} is {value!r}. Choose from {listing(choices)}.{hint}")


def _read(annotations: Any, classes: Names | Kind | None, *, ordered: bool) -> Agreement:
    """Code a long frame. With `ordered`, its labels must have places on a scale."""
    frame = long_frame(annotations)
    guesses = (kind.from_labels(frame["label"]) for kind in KINDS.values())
    declared = next(filter(None, guesses), None) if classes is None else as_kind(classes)
    if ordered and declared is not None and not declared.one_class:
        raise InputError(f"{declared.terms.title} have no order. Leave out level= and weights=.")
    dtype, scale = frame["label"].dtype, declared is not None and declared.ordered
    steps = dtype.categories if isinstance(dtype, pd.CategoricalDtype) and dtype.ordered else ()
    if len(steps) > 1 and not scale and (ordered or declared is None):
        declared, scale = as_kind(list(steps)), ordered
    book = None if declared is None else LabelBook(declared)
    coded = encode(frame, book)
    if book is not None and not book.kind.one_class:
        return Agreement.on(coded.answers, coded.workers, book)
    found = Agreement.of(coded.answers, coded.workers, coded.classes, scale=scale)
    if ordered and not scale:
        return replace(found, values=_numbers(coded.classes.tolist()))
    return found


def _numbers(labels: list[Id]) -> Floats:
    """Return labels as numbers. They may be text, as in a file that was read without types."""
    numbers = pd.to_numeric(pd.Series(labels, dtype=object), errors="coerce").astype(float)
    words = [label for label, n in zip(labels, numbers, strict=True) if not math.isfinite(n)]
    if words:
        raise InputError(
            f"The labels {listing(words)} are not numbers, so their order is unknown. "
            "Give the steps from one end to the other, as classes=dsw.Scale([...])."
        )
    return np.asarray(numbers, np.float64)
