"""The full fit: calibrated class probabilities from all current answers.

It finds who repeats whom (`copying`), runs EM without and with hard items and keeps the likelier
(`em`), sets the temperatures (`calibration`), and scores every item (`scoring`).
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import numpy as np

from ds_widget._model.answers import NONE, Codes, Floats, Mask
from ds_widget._model.calibration import gold_temperatures, informative_votes, seen_correlation
from ds_widget._model.copying import find_leaders
from ds_widget._model.em import OnRound, Solution, solve
from ds_widget._model.evidence import Evidence
from ds_widget._model.parameters import Parameters
from ds_widget._model.scoring import Scorer, as_probabilities
from ds_widget._model.status import VoteCounts
from ds_widget._model.tuning import TUNING
from ds_widget._model.votes import Votes
from ds_widget._model.workers.marks import N_MARKS, Marks

GOLD_FOLDS = 3
HARD_CLASSES = 10  # with more, too few items would be hard to repay a second run of EM
HARD_SIZE = 15_000_000  # answers * classes, above which that run is left out too
CORRELATION_SAMPLE = 100_000  # answers * states

Given = TypeVar("Given", bound=Evidence)


@dataclass(frozen=True)
class Fit:
    """The model of some evidence. It holds only arrays and numbers, and nothing writes to them."""

    evidence: Evidence
    parameters: Parameters
    belief: Floats  # (items, states): what the workers' counts are made of
    probabilities: Floats  # (items, classes), calibrated; a gold item's row is one-hot
    votes: VoteCounts
    marks: Marks
    held_out: Floats  # (gold items, classes), each with its own gold answer withheld
    complete: bool  # False for a quick fit, which is never exported


def full_fit(evidence: Evidence, on_round: OnRound | None = None, *, quick: bool = False) -> Fit:
    """Fit the model. `on_round` is called after each round of EM.

    A `quick` fit is a few rounds of plain EM, for a live model to start from meanwhile.
    """
    answers, scorer = evidence.answers, _learn(evidence, on_round, quick=quick)
    held_out = np.zeros((np.count_nonzero(evidence.gold != NONE), answers.n_classes))
    if len(held_out) and not quick:
        held_out = _calibrate_on_gold(scorer, evidence, on_round)
    n_marks = N_MARKS + len(scorer.parameters.nearness.measures)
    judged = *judge_all(scorer, answers.n_classes, n_marks), as_probabilities(held_out)
    return Fit(evidence, scorer.parameters, scorer.belief, *judged, complete=not quick)


def judge_all(scorer: Scorer, n_classes: int, n_marks: int) -> tuple[Floats, VoteCounts, Marks]:
    """Return every item's probabilities and votes, and every answer's marks."""
    n_items = scorer.index.n_items
    probabilities = np.empty((n_items, n_classes))
    votes = VoteCounts.plain(np.zeros(n_items, np.intp))
    marks = np.empty((len(scorer.index), n_marks), np.float32)
    for scores in scorer.scores(np.arange(n_items)):
        probabilities[scores.items] = part = scores.probabilities()
        for column, counts in zip(votes, scores.vote_counts(part), strict=True):
            column[scores.items] = counts
        marks[scores.rows] = scores.marks(part)
    return probabilities, votes, marks


def _calibrate_on_gold(scorer: Scorer, evidence: Evidence, on_round: OnRound | None) -> Floats:
    """Set the scorer's gold temperature. Return the gold items' log-odds without their gold."""
    held_out, answered = without_own_gold(
        evidence,
        evidence.answers.n_classes,
        partial(_learn, on_round=on_round, like=scorer.parameters),
    )
    truth = evidence.gold[evidence.gold != NONE]
    factor, without_own = gold_temperatures(held_out[answered], truth[answered])
    scorer.parameters = replace(scorer.parameters, gold_temperature=factor)
    held_out[answered] /= without_own[:, None]
    return held_out


def without_own_gold(
    evidence: Given, n_classes: int, learn: Callable[[Given], Scorer]
) -> tuple[Floats, Mask]:
    """Return the gold items' log-odds from fits without their gold, and whether each has a vote."""
    gold, pinned = evidence.gold, np.flatnonzero(evidence.gold != NONE)
    held_out, answered = np.empty((len(pinned), n_classes)), pinned < 0
    for fold in (slice(i, None, GOLD_FOLDS) for i in range(min(GOLD_FOLDS, len(pinned)))):
        rest = replace(evidence, gold=gold.copy())
        rest.gold[pinned[fold]] = NONE
        scores = learn(rest).score(pinned[fold])
        held_out[fold], answered[fold] = scores.log_odds(), scores.votes.n_votes > 0
    return held_out * answered[:, None], answered


def _learn(
    evidence: Evidence,
    on_round: OnRound | None,
    *,
    like: Parameters | None = None,
    quick: bool = False,
) -> Scorer:
    """Find the parameters and beliefs by EM. `like` lends its pairs, kinds and correlation."""
    votes = Votes(evidence)
    heard = (votes.n_people > 0) | (evidence.gold != NONE)
    part = votes if heard.all() else Votes(evidence.on(heard))
    leader = like.leader if like else np.full(evidence.answers.n_workers, NONE)
    copies = np.zeros(len(leader), bool)
    hard = like is not None and like.workers.hard
    solution = solve(part, leader, hard=hard, quick=quick, on_round=on_round)
    if not like and not quick:
        solution = _likelier(solution, part, leader, on_round)
        hard = solution.workers.hard
        leader, copies = find_leaders(part.evidence, hard=hard, on_round=on_round)
        if (leader != NONE).any():
            solution = solve(part, leader, on_round=on_round)
            if hard:  # the pair may be all that had made some items look hard
                solution = _likelier(solution, part, leader, on_round)
    belief = np.zeros((len(heard), solution.belief.shape[1]))
    belief[heard] = solution.belief
    learnt = solution.workers, solution.prior, leader, solution.share, copies
    n_anchors = int(np.count_nonzero((votes.n_people > 1) | (evidence.gold != NONE)))
    parameters = Parameters(*learnt, n_anchors, part.agreement, nearness=solution.nearness)
    del solution
    scorer = Scorer(evidence, parameters, belief)
    correlation = like.correlation if like else correlation_of(scorer, votes.n_people)
    scorer.parameters = replace(scorer.parameters, correlation=correlation)
    return scorer


def _likelier(plain: Solution, votes: Votes, leader: Codes, on_round: OnRound | None) -> Solution:
    """Run EM again with hard items, where three people could show them. Keep the likelier."""
    k = votes.answers.n_classes
    if k > HARD_CLASSES or votes.by_person.sum() * k > HARD_SIZE or (votes.n_people < 3).all():
        return plain
    hard = solve(votes, leader, hard=True, on_round=on_round)
    needed = TUNING.hard_gain[0] + TUNING.hard_gain[1] * votes.answers.n_items
    return hard if hard.log_likelihood > plain.log_likelihood + needed else plain


def correlation_of(scorer: Scorer, n_people: Codes) -> float:
    """Estimate the correlation between answers, on a sample of items with three people."""
    telling = np.flatnonzero(n_people >= 3)
    stride = 1 + int(n_people[telling].sum()) * scorer.belief.shape[1] // CORRELATION_SAMPLE
    scores = scorer.score(telling[::stride])
    votes, parameters = scores.votes, scorer.parameters
    n_others = informative_votes(parameters, votes, scores.weight) * (1 - 1 / votes.n_people)
    rows = scores.weight == 1  # a repeat or a group's member is too well predicted
    seen = seen_correlation(*scores.decisions(rows, n_others[votes.answers.item[rows]]))
    # Where most items stop at two answers, those with a third were picked for their
    # disagreement, which looks like correlation and is none.
    typical = (len(telling) / max(int((n_people >= 2).sum()), 1)) ** 2
    return typical * seen + (1 - typical) * TUNING.typical_correlation
