"""`aggregate`: a long frame in, the consensus out."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ds_widget._base.errors import InputError, listing
from ds_widget._base.ids import Id, as_id, check_class_count, id_index, is_missing
from ds_widget._base.policy import Policy
from ds_widget._estimators.auto import fit_auto
from ds_widget._estimators.base import Estimator, coded_probabilities
from ds_widget._estimators.batch import KOS, DawidSkene, MajorityVote, SpectralDawidSkene
from ds_widget._estimators.online import OnlineDawidSkene
from ds_widget._model.answers import NONE, Codes, Floats
from ds_widget._model.arrays import one_hot
from ds_widget._routing.stopping import statuses
from ds_widget._tables.coding import Coded, encode
from ds_widget._tables.items import consensus_table

METHODS: dict[str, type[Estimator]] = {
    "dawid_skene": DawidSkene,
    "online": OnlineDawidSkene,
    "majority": MajorityVote,
    "spectral": SpectralDawidSkene,
    "kos": KOS,
}


def aggregate(
    annotations: Any,
    *,
    method: str | Estimator = "auto",
    gold: Mapping[Any, Id] | pd.Series | None = None,
    groups: Iterable[Iterable[Id]] | None = None,
    prior: Mapping[Any, pd.DataFrame] | None = None,
) -> pd.DataFrame:
    """Return the consensus of a frame with the columns `item_id`, `worker` and `label`.

    `method` is "auto", "dawid_skene", "online", "majority", "spectral", "kos" or an estimator.
    `gold` maps items to their known classes; under "auto" it also informs the workers' estimates.
    Only "auto" takes `groups`, lists of workers who count as one voice, and `prior`, which maps a
    worker to their `confusion_matrix(worker, counts=True)` from an earlier project.

    >>> answers = pd.DataFrame({"item_id": [1, 1, 1], "worker": [*"abc"], "label": [*"xxy"]})
    >>> aggregate(answers).loc[1, "label"]
    'x'
    """
    estimator = _estimator(method)
    plain = encode(annotations)
    coded, gold_codes = _with_gold(plain, {} if gold is None else gold)
    if estimator is None:
        fit = fit_auto(coded, gold_codes, _voices(coded, groups or ()), _prior(coded, prior))
        probabilities = fit.probabilities
    elif groups or prior:
        raise InputError(f'Only method="auto" takes groups and a prior, not {method!r}.')
    else:
        probabilities = np.zeros((len(coded.items), len(coded.classes)))
        probabilities[: len(plain.items), : len(plain.classes)] = coded_probabilities(
            estimator, plain
        )
        pinned = np.flatnonzero(gold_codes != NONE)
        probabilities[pinned] = one_hot(gold_codes[pinned], len(coded.classes))
    n_labels = coded.answers.per_item()
    status = statuses(probabilities.max(axis=1, initial=0), n_labels, gold_codes, Policy())
    return consensus_table(coded.items, coded.classes, probabilities, n_labels, status)


def _estimator(method: object) -> Estimator | None:
    if isinstance(method, Estimator):
        return method
    if not isinstance(method, str) or method not in ("auto", *METHODS):
        names = listing(["auto", *METHODS])
        raise InputError(f"There is no method {method!r}. Give an estimator, or one of {names}.")
    return METHODS[method]() if method in METHODS else None


def _with_gold(coded: Coded, gold: Any) -> tuple[Coded, Codes]:
    """Add the items and classes that only the gold names, and code the gold."""
    if not isinstance(gold, Mapping | pd.Series):
        raise InputError(f"gold is a {type(gold).__name__}. Give a mapping from item to class.")
    known = {as_id(i, "item id"): as_id(c, "class") for i, c in gold.items() if not is_missing(c)}
    if not known:
        return coded, np.full(len(coded.items), NONE)
    items, classes = (
        {name: code for code, name in enumerate(dict.fromkeys([*old.tolist(), *new]))}
        for old, new in ((coded.items, known), (coded.classes, known.values()))
    )
    for what, old, new in (
        ("items", coded.items, known),
        ("classes", coded.classes, known.values()),
    ):
        if len(old) and {type(name) is str for name in new}.isdisjoint(type(n) is str for n in old):
            raise InputError(
                f"The gold's {what} ({listing(new, 3)}) and the annotations' "
                f"({listing(old.tolist(), 3)}) are of different types. Convert one of them."
            )
    check_class_count(len(classes))
    codes = np.full(len(items), NONE)
    codes[[items[item] for item in known]] = [classes[label] for label in known.values()]
    answers = replace(coded.answers, n_items=len(items), n_classes=len(classes))
    names = id_index(list(items), "item_id"), coded.workers, id_index(list(classes))
    return Coded(answers, *names), codes


def _voices(coded: Coded, groups: Iterable[Iterable[Id]]) -> Codes:
    voice = np.arange(len(coded.workers))
    code_of = {name: code for code, name in enumerate(coded.workers.tolist())}
    for group in groups:
        if isinstance(group, str) or not isinstance(group, Iterable):
            raise InputError(f"The group {group!r} is no list. Give groups=[['a', 'b'], ...].")
        names = [as_id(name, "worker") for name in group]
        unknown = [name for name in names if name not in code_of]
        if unknown:
            raise InputError(f"The annotations have no worker {listing(unknown)} to group.")
        members = np.isin(voice, voice[[code_of[name] for name in names]])
        voice[members] = voice[members].min(initial=len(voice))
    return voice


def _prior(coded: Coded, prior: Mapping[Any, pd.DataFrame] | None) -> Floats | None:
    """Return (workers, true, given) counts. Workers and classes that are absent now drop out."""
    if prior is None:
        return None
    if not isinstance(prior, Mapping):
        raise InputError(
            f"prior is a {type(prior).__name__}. Map each worker to a frame of counts."
        )
    counts = np.zeros((len(coded.workers), len(coded.classes), len(coded.classes)))
    for code, worker in enumerate(coded.workers.tolist()):
        if worker in prior:
            counts[code] = _counts(worker, prior[worker], coded.classes)
    return counts


def _counts(worker: Id, matrix: Any, classes: pd.Index) -> Floats:
    if isinstance(matrix, pd.DataFrame) and all(a.is_unique for a in matrix.axes):
        numbers = matrix.apply(pd.to_numeric, errors="coerce")
        counts = numbers.reindex(index=classes, columns=classes, fill_value=0).to_numpy(float)
        named = all(axis.isin(classes).any() for axis in matrix.axes)
        if named and (np.isfinite(counts) & (counts >= 0)).all():
            return counts
    raise InputError(
        f"The prior of {worker!r} must be a frame of counts, none negative, with the true classes "
        f"({listing(classes.tolist())}) in its rows and the answers in its columns."
    )
