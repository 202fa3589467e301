"""Runs the full fit on canonical codes, so that only the answers themselves decide it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ds_widget._base.ids import sort_order
from ds_widget._base.progress import Progress
from ds_widget._model.answers import NONE, Codes, Floats
from ds_widget._model.calibration import stated
from ds_widget._model.content.features import Features
from ds_widget._model.content.learning import fit_with_content
from ds_widget._model.em import OnRound
from ds_widget._model.evidence import Evidence
from ds_widget._model.fit import Fit, full_fit
from ds_widget._model.status import VoteCounts
from ds_widget._model.team import Team

IdIndexes = tuple[pd.Index, pd.Index, pd.Index]  # the ids of the items, the workers and the classes


class Order(NamedTuple):
    """New codes for items, workers and answers. Each lists the old codes in their new order."""

    items: Codes
    workers: Codes
    rows: Codes


def fit_auto(
    evidence: Evidence,
    names: IdIndexes,
    *,
    quick: bool = False,
    on_round: OnRound | None = None,
    features: Features | None = None,
    curve: bool = False,
) -> Fit:
    """Fit with items and workers in the order of their ids. The fit has the caller's codes.

    `on_round` is called after each round of EM. Without it, a long fit shows a progress bar.
    With `features` it learns from the content too, and with `curve` measures how that has gone.
    """
    order = _order_of(evidence, names)
    with Progress("Fitting the model", unit="rounds") as progress:
        ordered, on_round = _evidence_in(order, evidence), on_round or progress.update
        if features is None:
            fit = full_fit(ordered, on_round, quick=quick)
        else:
            arrival = order.rows if curve else None
            fit = fit_with_content(ordered, features, order.items, arrival, on_round)
    return _fit_in(Order(*map(_places, order)), fit, evidence)


def outcome(
    evidence: Evidence, names: IdIndexes, features: Features | None
) -> tuple[Floats, Floats, VoteCounts]:
    """Fit once, and return the probabilities to state, each item's sureness and its votes."""
    if features is None:
        order = _order_of(evidence, names)
        with Progress("Fitting the model", unit="rounds") as progress:
            fit = full_fit(_evidence_in(order, evidence), progress.update, items_only=True)
        back = _places(order.items)
        probabilities, votes = _in_place(fit.probabilities, back), fit.votes.take(back)
    else:
        fit = fit_auto(evidence, names, features=features)
        probabilities, votes = fit.probabilities, fit.votes
    space = evidence.space
    sureness = space.sureness(space.by_option(probabilities), 0).reshape(-1, space.n_decisions)
    return stated(probabilities, votes, space, fit.parameters), sureness.min(axis=1), votes


def _order_of(evidence: Evidence, names: IdIndexes) -> Order:
    items, workers, answers = _in_order(names[0]), _in_order(names[1]), evidence.answers
    keys = _places(items)[answers.item] * len(workers) + _places(workers)[answers.worker]
    return Order(items, workers, np.argsort(keys))


def _in_order(ids: pd.Index) -> Codes:
    if ids.dtype.kind == "i":
        return np.argsort(ids.to_numpy())
    return np.array(sort_order(ids.tolist()), np.intp)


def _places(old_codes: Codes) -> Codes:
    """Return each old code's place in a list of them."""
    places = np.empty_like(old_codes)
    places[old_codes] = np.arange(len(old_codes))
    return places


def _evidence_in(order: Order, evidence: Evidence) -> Evidence:
    """Return the same evidence under other codes."""
    items, workers, rows = order
    old, team, counts = evidence.answers.take(rows), evidence.team, evidence.earlier_counts
    answers = replace(old, item=_places(items)[old.item], worker=_places(workers)[old.worker])
    return replace(
        evidence.with_answers(answers, items),
        team=Team(np.append(_places(workers), NONE)[team.group[workers]], team.is_model[workers]),
        earlier_counts=None if counts is None else counts[workers],
    )


def _fit_in(order: Order, fit: Fit, evidence: Evidence) -> Fit:
    """Return the same fit with its items, workers and answers coded as in `evidence`."""
    items, workers, rows = order
    is_gold, odds = fit.evidence.gold != NONE, fit.evidence.content_odds
    return replace(
        fit,
        evidence=replace(
            evidence,
            content_odds=None if odds is None else odds[items],
            content_decides=fit.evidence.content_decides,
        ),
        parameters=fit.parameters.of_workers(workers),
        belief=_in_place(fit.belief, items),
        probabilities=_in_place(fit.probabilities, items),
        votes=fit.votes.take(items),
        marks=fit.marks.take(rows, 0),
        held_out=fit.held_out[(np.cumsum(is_gold) - 1)[items[is_gold[items]]]],
        content=fit.content and fit.content.take(items),
    )


def _in_place(table: Floats, items: Codes) -> Floats:
    """Reorder a table's rows without keeping a second one, which many classes make large."""
    table[:] = table[items]
    return table
