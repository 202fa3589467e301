"""The full fit of tags: a calibrated probability for each tag of each item."""

from dataclasses import replace
from functools import partial

import numpy as np

from ds_widget._model.answers import NONE, Codes, Floats, Mask
from ds_widget._model.calibration import gold_temperatures
from ds_widget._model.copying import find_leaders
from ds_widget._model.em import OnRound, solve
from ds_widget._model.evidence import Evidence
from ds_widget._model.fit import Fit, correlation_of, judge_all, without_own_gold
from ds_widget._model.scoring import counted_weight
from ds_widget._model.votes import Votes
from ds_widget._questions.tags.em import solve_tags
from ds_widget._questions.tags.evidence import TagEvidence
from ds_widget._questions.tags.marks import N_TAG_MARKS
from ds_widget._questions.tags.prior import TagPrior
from ds_widget._questions.tags.rates import TagRates
from ds_widget._questions.tags.scoring import (
    TagParameters,
    TagScorer,
    as_two_classes,
    chosen,
    short_of_certain,
    sureness_of,
)

COMMON_SETS = 8  # that the test for copying tells apart; all others share as many classes again


def fit_tags(evidence: TagEvidence, on_round: OnRound | None = None, *, quick: bool = False) -> Fit:
    """Fit the model. Its probabilities are (items, tags). `quick` is as for classes."""
    n_workers, use = evidence.answers.n_workers, np.full(evidence.sets.shape[1], 0.5)
    votes = Votes(evidence)
    parameters = TagParameters(
        TagRates.of_strangers(n_workers, use),
        TagPrior.unfitted(n_workers, use),
        *_copying(evidence, on_round, quick=quick),
        n_anchors=0,
        agreement=0.0,
    )
    scorer = _learn(evidence, parameters, on_round, quick=quick)
    scorer.parameters = replace(
        scorer.parameters, correlation=correlation_of(scorer, votes.n_people)
    )
    held_out = np.zeros((np.count_nonzero(evidence.gold != NONE), len(use)))
    if len(held_out) and not quick:
        held_out = _calibrate_on_gold(scorer, evidence, on_round)
    judged = *judge_all(scorer, len(use), N_TAG_MARKS), short_of_certain(held_out)
    return Fit(evidence, scorer.parameters, scorer.belief, *judged, complete=not quick)


def _learn(
    evidence: TagEvidence, like: TagParameters, on_round: OnRound | None, *, quick: bool = False
) -> TagScorer:
    """Find the rates, the prior and the beliefs by EM. The rest is as in `like`."""
    votes = Votes(evidence)
    weight = counted_weight(like, votes)[0]
    rates, prior, belief = solve_tags(votes, evidence.sets, weight, quick=quick, on_round=on_round)
    n_anchors = int(np.count_nonzero((votes.n_people > 1) | (evidence.gold != NONE)))
    learnt = replace(like, workers=rates, prior=prior, n_anchors=n_anchors)
    return TagScorer(evidence, learnt, belief)


def _copying(
    evidence: TagEvidence, on_round: OnRound | None, *, quick: bool
) -> tuple[Codes, Floats, Mask]:
    """Return whom each worker repeats, how often, and whether that is sure enough for a flag.

    Somebody who copies repeats whole answers, so this is the test for classes, on the sets.
    """
    answers, n = evidence.answers, evidence.answers.n_workers
    if quick or not len(answers):
        return np.full(n, NONE), np.zeros(n), np.zeros(n, bool)
    uses = np.bincount(answers.label[evidence.team.people[answers.worker]], None, answers.n_classes)
    rank = np.argsort(np.argsort(-uses, kind="stable"))
    lumped = np.where(rank < COMMON_SETS, rank, COMMON_SETS + rank % COMMON_SETS)
    k = int(np.clip(np.count_nonzero(uses), 2, 2 * COMMON_SETS))
    lumped = np.append(np.minimum(lumped, k - 1), NONE)
    coarse = replace(answers, label=lumped[answers.label], n_classes=k)
    plain = Evidence(coarse, lumped[evidence.gold], evidence.team)
    plain = plain.on((Votes(plain).n_people > 0) | (plain.gold != NONE))
    leader, copies = find_leaders(plain, hard=False, on_round=on_round)
    if (leader == NONE).all():
        return leader, np.zeros(n), copies
    return leader, solve(Votes(plain), leader, on_round=on_round).share, copies


def _calibrate_on_gold(
    scorer: TagScorer, evidence: TagEvidence, on_round: OnRound | None
) -> Floats:
    """Set the scorer's gold temperature. Return the gold items' log-odds without their gold."""
    learn = partial(_learn, like=scorer.parameters, on_round=on_round)
    held_out, answered = without_own_gold(evidence, evidence.sets.shape[1], learn)
    stated = short_of_certain(held_out[answered])
    truth = evidence.sets[evidence.gold[evidence.gold != NONE][answered]]
    # Gold that was picked where the consensus is wrong says nothing of other items.
    if (chosen(stated) == truth).all(axis=1).sum() > sureness_of(stated).prod(axis=1).sum() / 2:
        decisions = as_two_classes(held_out[answered]), truth.ravel().astype(np.intp)
        factor, without_own = gold_temperatures(*decisions)
        scorer.parameters = replace(scorer.parameters, gold_temperature=factor)
        held_out[answered] /= without_own.reshape(truth.shape)
    return held_out
