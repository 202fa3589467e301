"""Runs the full fit on canonical codes, so that only the answers themselves decide it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ds_widget._base.ids import sort_order
from ds_widget._base.progress import Progress
from ds_widget._model.answers import NONE, Answers, Codes
from ds_widget._model.em import OnRound
from ds_widget._model.evidence import Evidence, Team
from ds_widget._model.fit import Fit, full_fit

Names = tuple[pd.Index, pd.Index, pd.Index]  # the ids of the items, the workers and the classes


class Order(NamedTuple):
    """New codes for everything. Each array lists the old codes in their new order."""

    items: Codes
    workers: Codes
    classes: Codes
    rows: Codes  # of the answers


def fit_auto(
    evidence: Evidence, names: Names, *, quick: bool = False, on_round: OnRound | None = None
) -> Fit:
    """Fit with everything in the order of its id, and return the fit under the caller's codes.

    `on_round` is called after each round of EM. Without it, a long fit shows a progress bar.
    """
    items, workers, classes = map(_in_order, names)
    answers = evidence.answers
    keys = _places(items)[answers.item] * len(workers) + _places(workers)[answers.worker]
    order = Order(items, workers, classes, np.argsort(keys))
    with Progress("Fitting the model", unit="rounds") as progress:
        fit = full_fit(_evidence_in(order, evidence), on_round or progress.update, quick=quick)
    return _fit_in(Order(*map(_places, order)), fit, evidence)


def _in_order(ids: pd.Index) -> Codes:
    if ids.dtype.kind == "i":
        return np.argsort(ids.to_numpy())
    return np.array(sort_order(ids.tolist()), np.intp)


def _places(old_codes: Codes) -> Codes:
    """Return each old code's place in a list of them."""
    places = np.empty_like(old_codes)
    places[old_codes] = np.arange(len(old_codes))
    return places


def _recode(codes: Codes, old_codes: Codes) -> Codes:
    """Replace each code by its place in `old_codes`. NONE stays NONE."""
    return np.append(_places(old_codes), NONE)[codes]


def _evidence_in(order: Order, evidence: Evidence) -> Evidence:
    """Return the same evidence under other codes."""
    items, workers, classes, rows = order
    old, prior, counts = evidence.answers.take(rows), evidence.item_prior, evidence.earlier_counts
    codes = _recode(old.item, items), _recode(old.worker, workers), _recode(old.label, classes)
    return replace(
        evidence,
        answers=Answers(*codes, old.n_items, old.n_workers, old.n_classes),
        gold=_recode(evidence.gold[items], classes),
        team=Team(_recode(evidence.team.group[workers], workers), evidence.team.is_model[workers]),
        item_prior=None if prior is None else prior[np.ix_(items, classes)],
        earlier_counts=None if counts is None else counts[np.ix_(workers, classes, classes)],
    )


def _fit_in(order: Order, fit: Fit, evidence: Evidence) -> Fit:
    """Return the same fit under other codes, which are those of `evidence`."""
    items, workers, classes, rows = order
    parameters = fit.parameters.of_workers(workers)
    people, prior = parameters.workers, parameters.prior
    people = replace(people, bias=people.bias[:, classes])
    prior = replace(
        prior,
        class_shares=prior.class_shares[classes],
        intercept=prior.intercept[classes],
        class_trust=prior.class_trust[classes],
    )
    states = (np.arange(len(people.ease))[:, None] * len(classes) + classes).ravel()
    is_gold = fit.evidence.gold != NONE
    gold_rows = (np.cumsum(is_gold) - 1)[items[is_gold[items]]]
    return replace(
        fit,
        evidence=evidence,
        parameters=replace(parameters, workers=people, prior=prior),
        belief=fit.belief[np.ix_(items, states)],
        probabilities=fit.probabilities[np.ix_(items, classes)],
        votes=fit.votes.take(items),
        marks=fit.marks.take(rows, 0),
        held_out=fit.held_out[np.ix_(gold_rows, classes)],
    )
