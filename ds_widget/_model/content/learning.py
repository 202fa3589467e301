"""The full fit with the content as a prior on each item.

1. Fit the answers alone, and regress what they say on the features, out of fold.
2. Unless the scores surely go with the answers, stop: the fit stands as it is.
3. Rate the workers under that prior, and regress once more. The targets are again the answers'
   evidence alone, since the classifier must not learn from itself.
4. Fit with the prior. It fades where many have answered, since words and people are misled alike.

The answers of a person who works alone stand: the content only points out their likely mistakes.
"""

from dataclasses import replace

import numpy as np
from scipy import special

from ds_widget._model.answers import NONE, Codes, Floats, Mask
from ds_widget._model.content.answer_odds import AnswerLogOdds, as_rated, at_face_value, shares_of
from ds_widget._model.content.calibration import log_odds, z_score
from ds_widget._model.content.classifier import Classifier
from ds_widget._model.content.features import Features
from ds_widget._model.content.queue import queue_ranks
from ds_widget._model.content.tuning import CONTENT
from ds_widget._model.content_prior import ContentPrior, Curve
from ds_widget._model.em import OnRound
from ds_widget._model.evidence import Evidence
from ds_widget._model.fit import Fit, full_fit
from ds_widget._model.tuning import TUNING
from ds_widget._model.votes import Votes

NO_CURVE = Curve(np.empty(0, np.intp), np.empty(0), 0.0)


def fit_with_content(
    evidence: Evidence, features: Features, items: Codes, arrival: Codes | None, on_round: OnRound
) -> Fit:
    """Fit the evidence, whose items have the rows `items` of the features.

    With `arrival`, which numbers the answers in the order they came, it measures a curve too.
    """
    fit, votes = full_fit(evidence, on_round), Votes(evidence)
    known, random_order, is_gold = (
        features.known[items],
        features.random_order[items],
        evidence.gold != NONE,
    )
    labelled = (votes.n_votes > 0) | is_gold
    rows = np.flatnonzero(known & labelled)
    rows = rows[np.argsort(random_order[rows])]
    heard, typical, unchecked = _answer_odds(fit, rows, alone := _is_alone(votes))
    shares = shares_of(targets := heard.probabilities())
    silent = np.tile(shares, (len(items), 1)), np.zeros(len(items)), np.zeros(len(items), bool)
    learnt = ContentPrior(known, *silent, shares, len(rows), alone, NO_CURVE)
    if len(rows) < TUNING.known_answers or len(shares) < 2:
        return replace(fit, content=learnt)

    classifier = Classifier(features, items, rows, on_round, evidence.space)
    scores = classifier.scores(targets)
    learnt = replace(learnt, tells=z_score(scores[rows], targets) >= CONTENT.gate)
    if arrival is not None:
        curve = classifier.curve(targets, scores, _spent(votes, arrival)[rows])
        learnt = replace(learnt, curve=curve)
    if not learnt.tells:
        return replace(fit, content=learnt)

    judged = ((votes.n_people > 0) | is_gold)[rows]
    z = _z_beyond_models(scores[rows], heard, judged)

    def prior() -> Floats:
        added = log_odds(scores, heard.before[judged], heard.people[judged], rows[judged])
        return added * known[:, None]

    if alone:
        # Their gold tends to lie on likely mistakes. Unless the content vouches for their other
        # answers, those would all seem as bad.
        if z >= CONTENT.gate and (votes.by_person & votes.is_tested).any():
            fit = full_fit(replace(evidence, content_odds=prior(), content_decides=False), on_round)
    elif z >= CONTENT.gate:
        under = full_fit(replace(evidence, content_odds=prior()), on_round, quick=True)
        heard = heard.toward(as_rated(under, rows), 1)
        scores = classifier.scores(heard.probabilities())
        # The workers were rated by the content, so they alone cannot say how good that is.
        heard = heard.toward(typical, unchecked / 2)
        weight = 1 / np.maximum(votes.n_people / CONTENT.fading, 1)
        fit = full_fit(replace(evidence, content_odds=prior() * weight[:, None]), on_round)
        learnt = replace(learnt, counts=True)

    before = np.tile(np.log(shares), (len(rows), 1))
    added = log_odds(scores, before, heard.before + heard.people - before, rows) * known[:, None]
    probabilities = special.softmax(np.log(shares) + added, axis=1)
    ranks, at_random = queue_ranks(probabilities, ~labelled, random_order)
    learnt = replace(learnt, probabilities=probabilities, queue_rank=ranks, at_random=at_random)
    return replace(fit, content=learnt)


def _answer_odds(fit: Fit, rows: Codes, alone: bool) -> tuple[AnswerLogOdds, AnswerLogOdds, float]:
    """Return the reading of the answers to learn from, that at face value, and the latter's part.

    Without overlap, the fit's view of the workers is a guess, and mostly too low a one.
    """
    typical = at_face_value(fit, rows, alone=alone)
    if alone or not len(rows):
        return typical, typical, 1.0
    rated = as_rated(fit, rows)
    unchecked = TUNING.known_answers / (TUNING.known_answers + fit.parameters.n_anchors)
    if fit.evidence.space.near_miss(0):  # only the fit knows that most errors are near misses
        typical = typical.toward(rated, 0.5)
    before = rated.before + unchecked * (typical.before - rated.before)
    return rated.toward(typical, unchecked)._replace(before=before), typical, unchecked


def _is_alone(votes: Votes) -> bool:
    """Whether all people but the busiest have hardly answered. A group is one person."""
    groups = votes.evidence.team.group[votes.answers.worker[votes.by_person]]
    return bool(len(groups) - np.bincount(groups).max(initial=0) < TUNING.enough_overlap)


def _z_beyond_models(scores: Floats, heard: AnswerLogOdds, judged: Mask) -> float:
    """Test the scores on what people and gold add to the models' answers, if there are any."""
    surprises = heard.probabilities() - special.softmax(heard.before, axis=1)
    enough = np.count_nonzero(judged) >= TUNING.known_answers
    return z_score(scores[judged], surprises[judged]) if enough else 0.0


def _spent(votes: Votes, arrival: Codes) -> Codes:
    """Return for each item the answers that had been given when the next item was begun."""
    first = np.full(votes.answers.n_items, len(arrival))
    np.minimum.at(first, votes.answers.item, arrival)
    starts = np.union1d(first, len(arrival))
    return starts[np.searchsorted(starts, first, side="right").clip(max=len(starts) - 1)]
