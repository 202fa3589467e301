"""What may name an item, a worker or a class."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ds_widget._base.errors import InputError
from ds_widget._base.messages import fix

Id = str | int | float | bool

MAX_CLASSES = 1000


def is_missing(value: object) -> bool:
    """Whether a cell holds nothing. The texts "None" and "NA" are something."""
    if isinstance(value, str):
        return not value.strip()
    if isinstance(value, float | np.floating):
        return math.isnan(value)
    return value is None or value is pd.NA or value is pd.NaT


def as_id(value: object, what: str) -> Id:
    """Return `value` as a plain Python scalar. `what` says what it names, such as "worker"."""
    if type(value) is int or (type(value) is str and value.strip()):
        return value
    if isinstance(value, np.number | np.bool_ | np.str_):
        value = value.item()
    if is_missing(value):
        raise InputError(f"The {what} is empty ({value!r}). Give a name or a number.")
    if isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if what in ("class", "step") and isinstance(value, list | tuple | set | frozenset | np.ndarray):
        raise InputError(
            f"The label {value!r} is a list, but a worker gives one class an item."
            + fix(
                "For any number of them, {as_tags}.",
                screen="For any number of them, make the question one of tags.",
            )
        )
    raise InputError(f"The {what} {value!r} is a {type(value).__name__}. Use text or a number.")


def check_class_count(count: int) -> None:
    """Refuse a number of classes whose confusion matrices would not fit in memory."""
    if count > MAX_CLASSES:
        raise InputError(
            f"There are {count:,} classes, and the limit is {MAX_CLASSES:,}. "
            "The label column may be the wrong one: does it hold ids or free text?"
        )


def sort_order(ids: Sequence[Id]) -> list[int]:
    """Return the positions of `ids` in their one canonical order: numbers, then text."""
    return sorted(range(len(ids)), key=lambda i: (isinstance(ids[i], str), ids[i]))


def spelling(name: Id) -> str:
    """Return the key under which `Billing` and `billing `, or `1` and `1.0`, are one name."""
    text = " ".join(str(name).split()).casefold()
    whole, point, fraction = text.partition(".")
    if point and whole.lstrip("-").isdigit() and not fraction.strip("0"):
        return whole
    return text


def id_index(ids: Any, name: str | None = None) -> pd.Index:
    """Return an index in which every id keeps its type and its exact value."""
    mixed = len(set(map(type, ids))) != 1
    try:
        index: pd.Index = pd.Index(
            ids, name=name, dtype=object if mixed else None, tupleize_cols=False
        )
    except (
        UnicodeEncodeError
    ):  # Arrow, which keeps pandas' text, cannot hold half of a surrogate pair
        index = pd.Index(ids, name=name, dtype=pd.StringDtype("python", na_value=np.nan))
    return index


def labels_of(classes: pd.Index, codes: np.ndarray) -> Any:
    """Turn class codes into classes. A negative code is missing, and makes no integer a float."""
    if (codes >= 0).all():
        return classes.array.take(codes)
    nullable = classes.dtype.kind in "iub"
    return (pd.array(classes.to_numpy()) if nullable else classes.array).take(
        codes, allow_fill=True
    )
