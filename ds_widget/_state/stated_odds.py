"""Gathers the probabilities that models gave with their answers, for the prior on each item."""

import numpy as np

from ds_widget._estimators.stated_odds import lean_of, weighted_lean
from ds_widget._model.answers import NONE, Codes, Floats
from ds_widget._model.arrays import add_rows
from ds_widget._model.evidence import Team
from ds_widget._state.project_state import QuestionState


def stated_prior(state: QuestionState, team: Team) -> Floats | None:
    """Return log-odds (items, classes), or None if no model that counts gave probabilities."""
    table, n_items, k = state.answers, len(state.items), len(state.classes)
    if not table.probabilities:
        return None
    rows = state.counted_rows()
    item, worker, label = table.codes(rows)
    stated = np.isin(rows, list(table.probabilities)) & team.models[worker]
    if not stated.any():
        return None
    holds = state.tag_matrix().astype(np.float64) if state.is_tags else np.eye(k)

    def as_choices(shares: Floats, total: Floats | float = 1.0) -> Floats:
        """Each tag is a choice between two classes, absent and present."""
        return np.stack([total - shares, shares], -1).reshape(-1, 2) if state.is_tags else shares

    def tally(items: Codes, labels: Codes) -> Floats:
        sums = np.zeros((n_items, k))
        add_rows(sums, items, holds[labels])
        return as_choices(sums, np.bincount(items, minlength=n_items)[:, None].astype(np.float64))

    leans = []
    for model in np.unique(worker[stated]).tolist():
        own = stated & (worker == model)
        odds = np.zeros((np.count_nonzero(own), k))
        for at, row in enumerate(rows[own].tolist()):
            odds[at, list(table.probabilities[row])] = list(table.probabilities[row].values())
        lean = lean_of(as_choices(odds), as_choices(holds[label[own]]).argmax(axis=1))
        leans.append(np.zeros((n_items, lean.size // len(odds))))
        leans[-1][item[own]] = lean.reshape(len(odds), -1)

    gold, by_model, by_person = state.gold_codes(), team.models[worker], team.people[worker]
    pinned = np.flatnonzero(gold != NONE)
    vote = tally(item[by_model], label[by_model])
    vote /= np.maximum(vote.sum(axis=1, keepdims=True), 1)
    said = tally(item[by_person], label[by_person]) + tally(pinned, gold[pinned])
    prior = weighted_lean(np.reshape(leans, (len(leans), *vote.shape)), vote, said)
    return (prior[:, 1] - prior[:, 0]).reshape(n_items, k) if state.is_tags else prior
