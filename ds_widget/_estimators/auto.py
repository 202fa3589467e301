"""Runs the full fit on canonical codes, so that only the answers themselves decide it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ds_widget._base.ids import sort_order
from ds_widget._base.policy import Policy
from ds_widget._base.progress import Progress
from ds_widget._content.features import Features
from ds_widget._content.learning import fit_with_content
from ds_widget._content.lesson import lesson_of, with_lesson
from ds_widget._model.answers import NONE, Answers, Codes
from ds_widget._model.em import OnRound
from ds_widget._model.evidence import Evidence, Team
from ds_widget._model.fit import Fit, full_fit
from ds_widget._model.live import LiveModel
from ds_widget._questions.tags import TagEvidence, TagsModel, fit_tags

Names = tuple[pd.Index, pd.Index, pd.Index]  # the ids of the items, the workers and the classes


class Order(NamedTuple):
    """New codes for everything. Each array lists the old codes in their new order."""

    items: Codes
    workers: Codes
    classes: Codes
    rows: Codes  # of the answers


def fit_auto(
    evidence: Evidence,
    names: Names,
    *,
    quick: bool = False,
    on_round: OnRound | None = None,
    features: Features | None = None,
    curve: bool = False,
) -> Fit:
    """Fit with everything in the order of its id, and return the fit under the caller's codes.

    `on_round` is called after each round of EM. Without it, a long fit shows a progress bar.
    With `features` it learns from the content too, and with `curve` measures how that has gone.
    """
    items, workers, classes = map(_in_order, names)
    if isinstance(evidence, TagEvidence):  # its labels are sets, and its tags keep their order
        classes = np.lexsort(evidence.sets.T)
    elif evidence.solver:  # a scale keeps its order
        classes = np.arange(len(classes))
    answers = evidence.answers
    keys = _places(items)[answers.item] * len(workers) + _places(workers)[answers.worker]
    order = Order(items, workers, classes, np.argsort(keys))
    with Progress("Fitting the model", unit="rounds") as progress:
        ordered, on_round = _evidence_in(order, evidence), on_round or progress.update
        if isinstance(ordered, TagEvidence):
            fit = fit_tags(replace(ordered, sets=ordered.sets[classes]), on_round, quick=quick)
        elif features is None:
            fit = full_fit(ordered, on_round, quick=quick)
        else:
            fit = fit_with_content(
                ordered, features, items, order.rows if curve else None, on_round
            )
    back = Order(*map(_places, order))
    if not isinstance(evidence, TagEvidence) and not evidence.solver:
        fit = _classes_in(back.classes, fit)
    if lesson := lesson_of(fit):
        fit = with_lesson(fit, lesson.recoded(back.items, back.classes), evidence.item_prior)
        if (prior := fit.evidence.item_prior) is not None:
            evidence = replace(evidence, item_prior=prior[np.ix_(back.items, back.classes)])
    return _fit_in(back, fit, evidence)


def model_of(fit: Fit, policy: Policy) -> LiveModel:
    """Return the live model that starts from a fit."""
    return (TagsModel if isinstance(fit.evidence, TagEvidence) else LiveModel)(fit, policy)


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
    columns = slice(None) if isinstance(evidence, TagEvidence) else classes  # tags stay in order
    return replace(
        evidence,
        answers=Answers(*codes, old.n_items, old.n_workers, old.n_classes),
        gold=_recode(evidence.gold[items], classes),
        team=Team(_recode(evidence.team.group[workers], workers), evidence.team.is_model[workers]),
        item_prior=None if prior is None else prior[items][:, columns],
        earlier_counts=None if counts is None else counts[np.ix_(workers, classes, classes)],
    )


def _fit_in(order: Order, fit: Fit, evidence: Evidence) -> Fit:
    """Return the same fit with its items, workers and answers coded as in `evidence`."""
    items, workers, _, rows = order
    is_gold = fit.evidence.gold != NONE
    return replace(
        fit,
        evidence=evidence,
        parameters=fit.parameters.of_workers(workers),
        belief=fit.belief[items],
        probabilities=fit.probabilities[items],
        votes=fit.votes.take(items),
        marks=fit.marks.take(rows, 0),
        held_out=fit.held_out[(np.cumsum(is_gold) - 1)[items[is_gold[items]]]],
    )


def _classes_in(classes: Codes, fit: Fit) -> Fit:
    """Return a fit's results with the classes in this order."""
    people, prior = fit.parameters.workers, fit.parameters.prior
    people = replace(people, bias=people.bias[:, classes])
    prior = replace(
        prior,
        class_shares=prior.class_shares[classes],
        intercept=prior.intercept[classes],
        class_trust=prior.class_trust[classes],
    )
    states = (np.arange(len(people.ease))[:, None] * len(classes) + classes).ravel()
    return replace(
        fit,
        parameters=replace(fit.parameters, workers=people, prior=prior),
        belief=fit.belief.take(states, 1),
        probabilities=fit.probabilities.take(classes, 1),
        held_out=fit.held_out.take(classes, 1),
    )
