"""`aggregate`: a long frame in, the consensus out."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ds_widget._aggregate.base import Estimator
from ds_widget._aggregate.batch import KOS, DawidSkene, MajorityVote, SpectralDawidSkene
from ds_widget._aggregate.consensus import fitted_consensus
from ds_widget._aggregate.online import OnlineDawidSkene
from ds_widget._aggregate.tables.coding import Coded, code_labels, encode, labels_in
from ds_widget._base import marks
from ds_widget._base.errors import InputError, Notice, did_you_mean, listing
from ds_widget._base.frames import answer_frame
from ds_widget._base.ids import Id, as_id, check_class_count, id_index, is_missing
from ds_widget._base.messages import worded
from ds_widget._base.model_names import names_a_model
from ds_widget._base.questions import Label, Names
from ds_widget._base.size_limits import Load, check_memory
from ds_widget._base.wording import count
from ds_widget._kinds.kind import Kind
from ds_widget._kinds.label_book import LabelBook
from ds_widget._kinds.modelling import Modelling
from ds_widget._kinds.registry import as_kind
from ds_widget._model.answers import NONE, Codes, Floats, Mask
from ds_widget._model.team import Team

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
    classes: Names | Kind | None = None,
    method: str | Estimator = "auto",
    gold: Mapping[Any, Any] | pd.Series | None = None,
    groups: Iterable[Iterable[Id]] | None = None,
    prior: Mapping[Any, pd.DataFrame] | None = None,
    models: marks.Models | None = None,
    features: Any = None,
) -> pd.DataFrame:
    """Return the consensus of a frame with the columns `item_id`, `worker` and `label`.

    The result is the table of `Project.consensus`, under the default policy. For tags, a `method`
    other than "auto" runs on each tag alone, and there is no `prior`.

    Args:
        annotations: A pandas, Polars or Arrow table. A worker's last answer on an item counts,
            and a `Notice` says how many earlier ones were left out.
        classes: A list, a `Scale` for ratings, or `Tags` for labels that are lists. Any other
            label is then an error. Without it, the classes are the labels that occur, in no order.
        method: "auto", "dawid_skene", "online", "majority", "spectral", "kos" or an estimator.
            Only "auto" takes `groups`, `prior`, `models` and `features`.
        gold: Maps items to their known classes. Under "auto" it also rates the workers.
        groups: Lists of workers who share one vote.
        prior: Maps a person to their `confusion_matrix(worker, counts=True)` from another project.
        models: The workers who are models, besides those whom the column `worker_kind` or a name
            such as `gpt-4o` shows to be. `{"gemini": False}` says that one is a person, and `[]`
            that all are. Models' answers count as far as people and gold bear them out.
        features: The items' content, by item id: a Series of texts or a numeric frame. A classifier
            learns from it, and counts as far as it predicts the answers. Not for `Tags`.

    >>> answers = pd.DataFrame({"item_id": [1, 1, 1], "worker": [*"abc"], "label": [*"xxy"]})
    >>> aggregate(answers).loc[1, "label"]
    'x'
    """
    estimator = _estimator(method)
    book = None if classes is None else LabelBook(as_kind(classes))
    if features is not None and estimator is not None:
        raise InputError(f'Only method="auto" learns from features, not {method!r}.')
    if prior and estimator is not None:
        raise _only_auto(method)
    if prior and book is not None and not book.kind.one_class:
        raise InputError(
            f"A prior is for classes. {book.kind.terms.title} take gold, groups and models."
        )
    annotations = answer_frame(annotations)
    coded, gold_codes = _with_gold(_encode(annotations, book), gold, book)
    _check_size(coded, book)
    team = _team(coded, groups, models, marks.stated_models(annotations), method)
    return fitted_consensus(
        coded,
        book,
        gold_codes,
        team,
        estimator=estimator,
        prior=_prior(coded, prior or None),
        features=features,
    )


def _check_size(coded: Coded, book: LabelBook | None) -> None:
    load = Load(len(coded.items), len(coded.classes), len(coded.answers), len(coded.workers))
    if book is not None:
        load = load._replace(n_classes=len(book.kind.names), labels=book.coded)
    check_memory((Modelling if book is None else book.kind.modelling).fit_bytes(load), [load])


def _encode(annotations: Any, book: LabelBook | None) -> Coded:
    coded = encode(annotations, book)
    if coded.n_replaced:
        warnings.warn(
            f"Left out {count(coded.n_replaced, 'answer')}: the same worker answers the same item "
            "again in a later row, and only the last counts. To count repeated ratings, give "
            "each round a worker name of its own.",
            Notice,
            stacklevel=3,
        )
    return coded


def _estimator(method: object) -> Estimator | None:
    if isinstance(method, Estimator):
        return method
    if not isinstance(method, str) or method not in ("auto", *METHODS):
        names = listing(["auto", *METHODS])
        raise InputError(f"There is no method {method!r}. Give an estimator, or one of {names}.")
    return METHODS[method]() if method in METHODS else None


def _team(
    coded: Coded,
    groups: Iterable[Iterable[Id]] | None,
    models: marks.Models | None,
    stated: dict[Id, bool],
    method: object,
) -> Team:
    shared, said = _groups(coded, groups or ()), marks.said_models(models)
    _named(coded, said, "to mark as a model")
    if method != "auto" and (groups or any(said.values())):
        raise _only_auto(method)
    workers = coded.workers.tolist()
    known = dict.fromkeys(workers, False) if models is not None and not said else stated | said
    unsaid = [name for name in workers if name not in known]
    guessed = list(filter(names_a_model, unsaid))
    is_model = coded.workers.isin([*guessed, *filter(known.get, known)])
    notices = marks.taken_for_people(unsaid if is_model.any() else ())
    if method != "auto":
        notices = [_counted_as_people(coded.workers[is_model].tolist())] * is_model.any().item()
        is_model = np.zeros_like(is_model)
    elif guessed:
        undo = worded("give {models}", models={guessed[0]: False})
        notices.insert(0, marks.taken_for_models(guessed, undo))
    for notice in notices:
        warnings.warn(notice, Notice, stacklevel=3)
    return Team(shared, is_model)


def _counted_as_people(models: list[Id]) -> str:
    return (
        f"The method that you chose counts models ({listing(models)}) as it counts people, so they "
        "can outvote a person. The default method does not."
    )


def _only_auto(method: object) -> InputError:
    return InputError(f'Only method="auto" takes groups, models and a prior, not {method!r}.')


def _known_labels(gold: Any, book: LabelBook | None) -> dict[Id, Label]:
    if not isinstance(gold, Mapping | pd.Series | None):
        raise InputError(f"gold is a {type(gold).__name__}. Give a mapping from item to class.")
    pairs = () if gold is None else gold.items()
    given = {as_id(item, "item id"): label for item, label in pairs if not is_missing(label)}
    if book is None:
        return {item: as_id(label, "class") for item, label in given.items()}
    codes = code_labels(given.values(), book, "The gold holds")
    return dict(zip(given, map(book.named, codes.tolist()), strict=True))


def _with_gold(coded: Coded, gold: Any, book: LabelBook | None) -> tuple[Coded, Codes]:
    """Add the items and classes that only the gold names, and code the gold."""
    known = _known_labels(gold, book)
    if not known:
        return coded, np.full(len(coded.items), NONE)
    labels = coded.classes if book is None else labels_in(book)
    items, classes = (
        {name: code for code, name in enumerate(dict.fromkeys([*old.tolist(), *new]))}
        for old, new in ((coded.items, known), (labels, known.values()))
    )
    for what, old, new in (
        ("items", coded.items, known),
        ("classes", labels, known.values()),
    ):
        if len(old) and {type(name) is str for name in new}.isdisjoint(type(n) is str for n in old):
            raise InputError(
                f"The gold's {what} ({listing(new, 3)}) and the annotations' "
                f"({listing(old.tolist(), 3)}) are of different types. Convert one of them."
            )
    if book is None:
        check_class_count(len(classes))
    codes = np.full(len(items), NONE)
    codes[[items[item] for item in known]] = [classes[label] for label in known.values()]
    answers = replace(coded.answers, n_items=len(items), n_classes=len(classes))
    names = id_index(list(items), "item_id"), coded.workers, id_index(list(classes))
    return Coded(answers, *names), codes


def _groups(coded: Coded, groups: Iterable[Iterable[Id]]) -> Codes:
    code = np.arange(len(coded.workers))
    for group in groups:
        if isinstance(group, str) or not isinstance(group, Iterable):
            raise InputError(f"The group {group!r} is no list. Give groups=[['a', 'b'], ...].")
        members = np.isin(code, code[_named(coded, group, "to group")])
        code[members] = code[members].min(initial=len(code))
    return code


def _named(coded: Coded, workers: Iterable[Id], purpose: str) -> Mask:
    """Return which of the workers are among those named, who must all have answers."""
    names, known = [as_id(name, "worker") for name in workers], set(coded.workers.tolist())
    if unknown := [name for name in names if name not in known]:
        hint = did_you_mean(unknown[0], known)
        raise InputError(f"The annotations have no worker {listing(unknown)} {purpose}.{hint}")
    return coded.workers.isin(names)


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
