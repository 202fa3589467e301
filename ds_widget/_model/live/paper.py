"""A live model whose probabilities and confusion matrices are those of the paper's scheme."""

from collections.abc import Callable

import numpy as np

from ds_widget._base.policy import Policy
from ds_widget._model.answers import NONE, Codes, Floats
from ds_widget._model.evidence import Evidence
from ds_widget._model.fit import Fit
from ds_widget._model.index import AnswerIndex
from ds_widget._model.live.model import LiveModel
from ds_widget._model.published.online import OnlineScheme
from ds_widget._model.scoring import ItemScores
from ds_widget._model.status import VoteCounts
from ds_widget._model.team import Team


class PaperModel(LiveModel):
    """Each changed answer is one iteration of `scheme`, which has seen the answers so far.

    The scheme is not calibrated, and takes groups and models for independent people. Ratings and
    flags are those of any live model.
    """

    def __init__(self, fit: Fit, policy: Policy, scheme: OnlineScheme) -> None:
        super().__init__(fit, policy)
        self.scheme = scheme
        self._unpublished.update(range(self.index.n_items))

    def grow(self, n_items: int, team: Team) -> None:
        super().grow(n_items, team)
        self.scheme.grow(n_workers=self.index.n_workers, n_classes=self.space.n_classes)

    def answer(self, item: int, worker: int, label: int) -> None:
        n_changes = self.n_changes
        super().answer(item, worker, label)
        if self.n_changes > n_changes and worker != NONE and self.team.group[worker] != NONE:
            _iterate(self.scheme, self.index, self.index.by_item.of(item), self.team)

    def confusion_of(self, worker: int) -> Floats:
        return self.scheme.confusion(np.array([worker]))[0]

    def _stated(self, agreed: Floats, votes: VoteCounts, gold: Codes) -> Floats:
        return agreed.copy()

    def _probabilities(self, scores: ItemScores) -> Floats:
        votes, probabilities = scores.votes, scores.probabilities()
        free = (votes.n_votes > 0) & (votes.evidence.gold == NONE)
        probabilities[free] = self.scheme.evaluate(votes.answers.take(votes.weight > 0))[0][free]
        return probabilities


def replayed(schedule: Callable[[int], float], evidence: Evidence) -> OnlineScheme:
    """Return the scheme after one iteration for each answer, in the order of their arrival."""
    answers, index = evidence.answers, AnswerIndex(evidence.answers)
    scheme = OnlineScheme(schedule, answers.n_classes)
    scheme.grow(n_workers=answers.n_workers, n_classes=answers.n_classes)
    for row in np.flatnonzero(evidence.team.group[answers.worker] != NONE).tolist():
        rows = index.by_item.of(answers.item.item(row))
        _iterate(scheme, index, rows[rows <= row], evidence.team)
    return scheme


def _iterate(scheme: OnlineScheme, index: AnswerIndex, rows: Codes, team: Team) -> None:
    rows = rows[team.group[index.worker[rows]] != NONE]
    if len(rows):
        scheme.step(index.worker[rows], index.label[rows])
