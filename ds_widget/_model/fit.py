"""The full fit: calibrated class probabilities from all current answers.

It finds who repeats whom (`copying`), runs EM without and with hard items and keeps the likelier
(`em`), sets the temperatures (`calibration`), and scores every item (`scoring`).
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ds_widget._model.answers import NONE, Answers, Codes, Floats, Mask
from ds_widget._model.arrays import blocks
from ds_widget._model.beliefs import add_prior
from ds_widget._model.calibration import gold_temperatures, informative_votes, seen_correlation
from ds_widget._model.copying.pairs import find_leaders
from ds_widget._model.counts import ConfusionCounts
from ds_widget._model.em import OnRound, Solution, solve
from ds_widget._model.evidence import Evidence, Order
from ds_widget._model.parameters import Parameters
from ds_widget._model.scoring import ItemScores, WorkerRecords, as_probabilities, counted_weight
from ds_widget._model.status import VoteCounts
from ds_widget._model.tuning import TUNING
from ds_widget._model.votes import Votes
from ds_widget._model.workers.marks import N_MARKS, Marks, mark, usual_agreement

GOLD_FOLDS = 3
HARD_CLASSES = 10  # with more, too few items would be hard to repay a second run of EM
HARD_SIZE = 15_000_000  # answers * classes, above which that run is left out too
CORRELATION_SAMPLE = 100_000  # answers * states
BLOCK = 1 << 18  # answers * states that are scored at once


@dataclass(frozen=True)
class Fit:
    """The model of some evidence. It holds only arrays and numbers, and nothing writes to them."""

    evidence: Evidence
    parameters: Parameters
    belief: Floats  # (items, states): what the workers' counts are made of
    weight: Floats  # (answers,): how much of its item's belief each answer adds to the counts
    probabilities: Floats  # (items, classes), calibrated; a gold item's row is one-hot
    votes: VoteCounts
    marks: Marks
    held_out: Floats  # (gold items, classes), each with its own gold answer withheld
    complete: bool  # False for a quick fit, which is never exported

    def reordered(self, order: Order, evidence: Evidence) -> "Fit":
        """Return the same fit under other codes, which are those of `evidence`."""
        items, workers, classes, rows = order
        kinds = np.arange(len(self.parameters.workers.ease))
        states = (kinds[:, None] * len(classes) + classes).ravel()
        is_gold = self.evidence.gold != NONE
        gold_rows = (np.cumsum(is_gold) - 1)[items[is_gold[items]]]
        return Fit(
            evidence,
            self.parameters.of_workers(workers).of_classes(classes),
            self.belief[np.ix_(items, states)],
            self.weight[rows],
            self.probabilities[np.ix_(items, classes)],
            self.votes.take(items),
            self.marks.take(rows, 0),
            self.held_out[np.ix_(gold_rows, classes)],
            self.complete,
        )


def full_fit(evidence: Evidence, on_round: OnRound | None = None, *, quick: bool = False) -> Fit:
    """Fit answers that are sorted by item. `on_round` is called after each round of EM.

    A `quick` fit is a few rounds of plain EM, for a live model to start from meanwhile.
    """
    answers, model = evidence.answers, _Model(evidence, on_round, quick=quick)
    held_out = np.zeros((np.count_nonzero(evidence.gold != NONE), answers.n_classes))
    if len(held_out) and not quick:
        held_out = _calibrate_on_gold(model, evidence, on_round)
    probabilities = np.empty((answers.n_items, answers.n_classes))
    votes = VoteCounts.plain(np.zeros(answers.n_items, np.intp))
    marks = np.empty((len(answers), N_MARKS), np.float32)
    for items, rows, scores in model.all_scores():
        probabilities[items] = scores.probabilities()
        votes.put(items, scores.vote_counts(probabilities[items]))
        marks[rows] = mark(scores, probabilities[items])
    learnt = model.parameters, model.belief, model.weight
    return Fit(
        evidence, *learnt, probabilities, votes, marks, as_probabilities(held_out), not quick
    )


def _calibrate_on_gold(model: "_Model", evidence: Evidence, on_round: OnRound | None) -> Floats:
    """Set the model's gold temperature. Return the gold items' log-odds without their gold."""
    gold, pinned = evidence.gold, np.flatnonzero(evidence.gold != NONE)
    held_out = np.empty((len(pinned), evidence.answers.n_classes))
    for fold in range(min(GOLD_FOLDS, len(pinned))):
        hidden = np.isin(np.arange(len(gold)), pinned[fold::GOLD_FOLDS])
        blind = _Model(replace(evidence, gold=np.where(hidden, NONE, gold)), on_round, like=model)
        held_out[fold::GOLD_FOLDS] = blind.scores(hidden).log_odds()
    answered = model.n_votes[pinned] > 0
    factor, without_own = gold_temperatures(held_out[answered], gold[pinned[answered]])
    model.parameters = replace(model.parameters, gold_temperature=factor)
    held_out[answered] /= without_own[:, None]
    return held_out * answered[:, None]


def worker_records(
    evidence: Evidence, belief: Floats, weight: Floats, checked: Mask, vouched: Mask
) -> WorkerRecords:
    """Sum the answers up for each worker, with their counts from an earlier project."""
    answers, earlier = evidence.answers, evidence.earlier_counts
    n_checked, n_vouched = (
        np.bincount(answers.worker[rows], minlength=answers.n_workers).astype(np.float64)
        for rows in (checked, vouched)
    )
    records = WorkerRecords(ConfusionCounts(answers, weight, belief), n_checked, n_vouched)
    if earlier is not None:
        earlier = earlier * evidence.team.people[:, None, None]
        worker, given = np.nonzero(earlier.sum(axis=1))
        for cell in zip(worker.tolist(), given.tolist(), strict=True):
            records.counts.open_cell(*cell)
        amounts = np.zeros((len(worker), belief.shape[1]))
        amounts[:, : answers.n_classes] = earlier[worker, :, given]
        records.counts.add(worker, given, amounts)
        n_checked += earlier.sum(axis=(1, 2))
        n_vouched += earlier.sum(axis=(1, 2))
    return records


class _Model:
    """The parameters and counts that EM finds. `like` lends its pairs, kinds and correlation."""

    def __init__(
        self,
        evidence: Evidence,
        on_round: OnRound | None,
        *,
        like: "_Model | None" = None,
        quick: bool = False,
    ) -> None:
        self._evidence, votes = evidence, Votes(evidence)
        self.n_votes = votes.n_votes
        heard = (votes.n_people > 0) | (evidence.gold != NONE)
        part = votes if heard.all() else Votes(evidence.on(heard))
        leader, copies = (
            np.full(votes.answers.n_workers, NONE),
            np.zeros(votes.answers.n_workers, bool),
        )
        if like:
            leader, copies = like.parameters.leader, like.parameters.copies
            hard = like.parameters.workers.has_hard_items
            solution = solve(part, leader, hard=hard, on_round=on_round)
        elif quick:
            solution = solve(part, leader, quick=True, on_round=on_round)
        else:
            solution = _likelier(part, leader, on_round, may_be_hard=_may_be_hard(part))
            hard = solution.workers.has_hard_items
            leader, copies = find_leaders(part.evidence, hard=hard, on_round=on_round)
            if (leader != NONE).any():
                # The pair may be all that had made some items look hard.
                solution = _likelier(part, leader, on_round, may_be_hard=hard)
        self.belief = np.zeros((len(heard), solution.belief.shape[1]))
        self.belief[heard] = solution.belief
        self.parameters: Parameters = Parameters(
            solution.workers,
            solution.prior,
            leader,
            solution.share,
            copies,
            solution.information,
            n_anchors=int(np.count_nonzero((votes.n_people > 1) | (evidence.gold != NONE))),
            agreement=usual_agreement(part),
        )
        del solution
        self.weight = counted_weight(self.parameters, votes)[0]
        self._records = worker_records(
            evidence, self.belief, self.weight, votes.checked, votes.vouched
        )
        correlation = like.parameters.correlation if like else self._correlation(votes.n_people)
        self.parameters = replace(self.parameters, correlation=correlation)

    def scores(self, items: Mask) -> ItemScores:
        """Score some items."""
        answers = self._evidence.answers
        return self._scores(self._evidence.on(items), np.flatnonzero(items[answers.item]))

    def all_scores(self) -> Iterator[tuple[slice, slice, ItemScores]]:
        """Score all items, a block at a time. Yields the items, their rows and their scores."""
        evidence, answers = self._evidence, self._evidence.answers
        width = self.belief.shape[1] * (1 + len(answers) // max(answers.n_items, 1))
        for items in blocks(answers.n_items, width, BLOCK):
            rows = slice(*np.searchsorted(answers.item, [items.start, items.stop]))
            sizes = items.stop - items.start, answers.n_workers, answers.n_classes
            codes = answers.item[rows] - items.start, answers.worker[rows], answers.label[rows]
            prior = None if evidence.item_prior is None else evidence.item_prior[items]
            part = Evidence(Answers(*codes, *sizes), evidence.gold[items], evidence.team, prior)
            yield items, rows, self._scores(part, rows)

    def _scores(self, part: Evidence, rows: Codes | slice) -> ItemScores:
        own = self.belief.take(self._evidence.answers.item[rows], 0) * self.weight[rows, None]
        return ItemScores(self.parameters, self._records, Votes(part), own)

    def _correlation(self, n_people: Codes) -> float:
        """Estimate the correlation between answers, on a sample of items with three people."""
        telling = np.flatnonzero(n_people >= 3)
        stride = 1 + int(n_people[telling].sum()) * self.belief.shape[1] // CORRELATION_SAMPLE
        scores = self.scores(np.isin(np.arange(len(n_people)), telling[::stride]))
        votes, item = scores.votes, scores.votes.answers.item
        prior = np.zeros((votes.answers.n_items, self.belief.shape[1]))
        add_prior(prior, self.parameters.prior.log_odds(votes), self.parameters.workers.kind_shares)
        n_others = informative_votes(self.parameters, votes, scores.weight)
        n_others *= 1 - 1 / votes.n_people
        rows = scores.weight == 1  # a repeat or a group's member is too well predicted
        others, likelihood = scores.others()[rows], scores.likelihood[rows]
        seen = seen_correlation(prior[item[rows]], others, n_others[item[rows]], likelihood)
        # Where most items stop at two answers, those with a third were picked for their
        # disagreement, which looks like correlation and is none.
        typical = (len(telling) / max(np.count_nonzero(n_people >= 2), 1)) ** 2
        return typical * seen + (1 - typical) * TUNING.typical_correlation


def _may_be_hard(votes: Votes) -> bool:
    """Whether hard items could show, which takes three people, and are worth a second run of EM."""
    k = votes.answers.n_classes
    return (
        k <= HARD_CLASSES
        and votes.by_person.sum() * k <= HARD_SIZE
        and votes.n_people.max(initial=0) > 2
    )


def _likelier(
    votes: Votes, leader: Codes, on_round: OnRound | None, *, may_be_hard: bool
) -> Solution:
    """Run EM without hard items and perhaps with. They are kept if they are clearly likelier."""
    plain = solve(votes, leader, on_round=on_round)
    if not may_be_hard:
        return plain
    hard = solve(votes, leader, hard=True, on_round=on_round)
    needed = TUNING.hard_gain[0] + TUNING.hard_gain[1] * votes.answers.n_items
    return hard if hard.log_likelihood > plain.log_likelihood + needed else plain
