"""From coded answers of any kind to the table that `aggregate` returns."""

from dataclasses import replace
from typing import Any, cast

import numpy as np
import pandas as pd

from ds_widget._aggregate.auto import outcome
from ds_widget._aggregate.base import Estimator, coded_probabilities
from ds_widget._aggregate.tables.coding import Coded
from ds_widget._aggregate.tables.features import features_for
from ds_widget._base.errors import InputError
from ds_widget._base.ids import id_index, sort_order
from ds_widget._base.policy import Policy
from ds_widget._kinds.label_book import LabelBook
from ds_widget._kinds.registry import undeclared
from ds_widget._model.answers import NONE, Codes, Floats, Mask
from ds_widget._model.arrays import one_hot
from ds_widget._model.content.features import NOT_FOR_TAGS, Features
from ds_widget._model.evidence import Evidence
from ds_widget._model.live import LiveModel
from ds_widget._model.status import VoteCounts, statuses
from ds_widget._model.team import Team


def fitted_consensus(
    coded: Coded,
    book: LabelBook | None,
    gold: Codes,
    team: Team,
    *,
    estimator: Estimator | None,
    prior: Floats | None,
    features: Any,
) -> pd.DataFrame:
    """Fit and tabulate. With no `book`, the labels are classes that nobody declared."""
    book = LabelBook(undeclared(coded.classes.tolist())) if book is None else book
    kind, items = book.kind, coded.items.tolist()
    if features is not None and not kind.one_class:
        raise InputError(NOT_FOR_TAGS)
    results = kind.results(kind, book.coded)
    space = results.modelling.space(book.coded)
    if estimator is None:
        answers = replace(coded.answers, n_classes=space.n_labels)
        evidence = Evidence(space, answers, gold, team, earlier_counts=prior)
        if own := results.modelling.own_fit(evidence):
            model = cast("LiveModel", own.estimate(Policy()))
            return results.consensus_table(model, np.arange(len(items)), coded.items)
        content = None if features is None else Features.of(items, features_for(features, items))
        names = coded.items, coded.workers, id_index(kind.names)
        probabilities, sureness, votes = outcome(evidence, names, content)
    else:
        pinned = np.flatnonzero(gold != NONE)
        if results.modelling.asks_each_class and results.modelling.by_class:
            holds = book.holds()
            probabilities = np.column_stack([_one_class(estimator, coded, own) for own in holds.T])
            probabilities[pinned] = holds[gold[pinned]]
            sureness = np.maximum(probabilities, 1 - probabilities).min(axis=1)
        else:
            probabilities = _whole_labels(estimator, coded)
            probabilities[pinned] = one_hot(gold[pinned], len(book))
            sureness = probabilities.max(axis=1, initial=0)
        votes = VoteCounts.plain(coded.answers.per_item())
    status = statuses(sureness, votes, gold, Policy())
    return results.table_from(coded.items, probabilities, votes.n_labels, status, Policy())


def _whole_labels(estimator: Estimator, coded: Coded) -> Floats:
    """Run an estimator as it would run alone: on the labels that were given, sorted."""
    answers, probabilities = coded.answers, np.zeros((len(coded.items), len(coded.classes)))
    used = np.flatnonzero(np.bincount(answers.label, minlength=len(coded.classes)))
    names = [repr(n) if isinstance(n, tuple) else n for n in coded.classes[used].tolist()]
    order = sort_order(names)
    place = np.zeros(len(coded.classes), np.intp)
    place[used[order]] = np.arange(len(used))
    given = replace(answers, label=place[answers.label], n_classes=len(used))
    alone = replace(coded, answers=given, classes=id_index(names).take(order))
    probabilities[:, used[order]] = coded_probabilities(estimator, alone)
    return probabilities


def _one_class(estimator: Estimator, coded: Coded, holds: Mask) -> Floats:
    """Run an estimator on whether the label has one class. `holds` says which labels do."""
    ticked = holds[coded.answers.label].astype(np.intp)
    if len(np.unique(ticked)) < 2:
        return np.where(coded.answers.per_item() > 0, float(ticked.any()), 0.5)
    answers = replace(coded.answers, label=ticked, n_classes=2)
    two_classes = replace(coded, answers=answers, classes=pd.Index([False, True]))
    return coded_probabilities(estimator, two_classes)[:, 1]
