"""Gathers the probabilities that models gave with their answers, for the prior on each item."""

from dataclasses import replace

import numpy as np

from ds_widget._model.answers import NONE
from ds_widget._model.evidence import Evidence
from ds_widget._model.model_probabilities import conviction_of, earned_odds
from ds_widget._model.votes import Votes
from ds_widget._state.project_state import QuestionState


def with_model_odds(state: QuestionState, evidence: Evidence) -> Evidence:
    """Add what the probabilities of the models that count have earned, if they gave any."""
    given, answers, space = state.answers.probabilities, evidence.answers, evidence.space
    if not given:
        return evidence
    rows = state.counted_rows()
    stated = np.isin(rows, list(given)) & evidence.team.models[answers.worker]
    if not stated.any():
        return evidence
    convictions = []
    for model in np.unique(answers.worker[stated]).tolist():
        own = stated & (answers.worker == model)
        odds = np.zeros((np.count_nonzero(own), space.n_classes))
        for at, row in enumerate(rows[own].tolist()):
            odds[at, list(given[row])] = list(given[row].values())
        conviction = conviction_of(space.by_option(odds), space.options(answers.label[own]))
        convictions.append(np.zeros((answers.n_items, conviction.size // len(odds))))
        convictions[-1][answers.item[own]] = conviction.reshape(len(odds), -1)

    votes, gold = Votes(evidence), space.options(evidence.gold)
    vote, said = (votes.per_option(votes.weight * by) for by in (votes.by_model, votes.by_person))
    vote /= np.maximum(vote.sum(axis=1, keepdims=True), 1)
    said[gold != NONE, gold[gold != NONE]] += 2  # gold is surer than a person
    odds = earned_odds(np.reshape(convictions, (len(convictions), *vote.shape)), vote, said)
    return replace(evidence, model_odds=odds.reshape(answers.n_items, -1))
