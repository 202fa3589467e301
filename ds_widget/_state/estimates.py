"""The two estimates of a project, live and full, behind the same tables."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ds_widget._base.ids import Id
from ds_widget._base.policy import Policy
from ds_widget._estimators.auto import Fitted, fit_auto
from ds_widget._model.answers import Codes, Floats
from ds_widget._model.reliability import Reliability, assess
from ds_widget._routing.outlook import labels_needed
from ds_widget._routing.stopping import statuses
from ds_widget._state.project_state import ProjectState
from ds_widget._state.session import Session
from ds_widget._tables.coding import Coded
from ds_widget._tables.estimates import confusion_table
from ds_widget._tables.items import consensus_table, probability_table
from ds_widget._tables.progress import progress_table
from ds_widget._tables.workers import Roster, worker_table


@dataclass(frozen=True)
class ItemEstimate:
    """The items at one moment, safe to read without the lock."""

    items: pd.Index
    classes: pd.Index
    probabilities: Floats
    n_labels: Codes
    gold: Codes
    policy: Policy

    @cached_property
    def confidence(self) -> Floats:
        return self.probabilities.max(axis=1)

    @cached_property
    def status(self) -> Codes:
        return statuses(self.confidence, self.n_labels, self.gold, self.policy)


@dataclass(frozen=True)
class WorkerEstimate:
    """The workers at one moment, safe to read without the lock."""

    roster: Roster
    classes: pd.Index
    reliability: Reliability


class Tables(ABC):
    """The tables that the full fit and the live model both give."""

    _session: Session

    @abstractmethod
    def _item_estimate(self) -> ItemEstimate: ...

    @abstractmethod
    def _worker_estimate(self) -> WorkerEstimate: ...

    def consensus(self) -> pd.DataFrame:
        """Return each item's `label, probability, n_annotations, status, tie`, by `item_id`."""
        now = self._item_estimate()
        return consensus_table(now.items, now.classes, now.probabilities, now.n_labels, now.status)

    def probabilities(self) -> pd.DataFrame:
        """Return a row for each item and a column for each class."""
        now = self._item_estimate()
        return probability_table(now.items, now.classes, now.probabilities)

    def workers(self) -> pd.DataFrame:
        """Return each worker's accuracy, with its 95% interval, and any flags."""
        now = self._worker_estimate()
        return worker_table(now.roster, now.reliability)

    def confusion_matrix(self, worker: Id, *, counts: bool = False) -> pd.DataFrame:
        """Return how a worker answers (columns) for each true class (rows).

        Rows sum to 1. With `counts=True` they hold expected counts, fit to be a later prior.
        """
        with self._session.reading() as state:
            name = state.workers.ids[state.workers.code(worker)]
        now = self._worker_estimate()
        matrices = now.reliability.counts if counts else now.reliability.confusion
        return confusion_table(now.classes, matrices[now.roster.names.tolist().index(name)])

    def progress(self) -> pd.Series:
        """Return the items by status, the expected accuracy, and the labels needed and saved.

        `expected_accuracy` is over the items that have a label. `labels_saved` counts what the
        items that are done did not need of a fixed overlap of the policy's `max_labels`.
        """
        now, workers = self._item_estimate(), self._worker_estimate()
        needed = labels_needed(
            now.probabilities, now.n_labels, now.gold, workers.reliability, now.policy
        )
        return progress_table(now.confidence, now.n_labels, now.status, now.policy, needed)


class Live(Tables):
    """The online model's estimate: up to date after every label, and ready at once."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def _item_estimate(self) -> ItemEstimate:
        with self._session.reading() as state:
            model = self._session.live()
            arrays = model.probabilities().copy(), model.n_labels.copy(), model.gold.copy()
            items, classes = state.items.index("item_id"), state.classes.index()
            return ItemEstimate(items, classes, *arrays, state.policy)

    def _worker_estimate(self) -> WorkerEstimate:
        with self._session.reading() as state:
            reliability = self._session.live().reliability()
            return WorkerEstimate(_roster(state), state.classes.index(), reliability)


class FullFit:
    """The full fit of one state of the state. It is computed on first use, outside the lock."""

    def __init__(self, state: ProjectState) -> None:
        self.seq = state.seq
        self._policy, self._gold, self._roster = state.policy, state.gold_codes(), _roster(state)
        names = state.items.index("item_id"), self._roster.names, state.classes.index()
        self._coded = Coded(state.coded_answers(), *names)

    @cached_property
    def fitted(self) -> Fitted:
        return fit_auto(self._coded, self._gold, self._roster.voice)

    @cached_property
    def items(self) -> ItemEstimate:
        names, fit = (self._coded.items, self._coded.classes), self.fitted
        return ItemEstimate(*names, fit.probabilities, fit.n_labels, self._gold, self._policy)

    @cached_property
    def workers(self) -> WorkerEstimate:
        answers, voice = self._coded.answers, self._roster.voice
        reliability = assess(answers, self.fitted.probabilities, gold=self._gold, voice=voice)
        return WorkerEstimate(self._roster, self._coded.classes, reliability)


def _roster(state: ProjectState) -> Roster:
    codes = range(len(state.workers))
    is_model = np.isin(codes, list(state.models))
    seconds = np.array([state.answers.pace(worker) for worker in codes])
    return Roster(state.workers.index("worker"), is_model, state.voices(), seconds)
