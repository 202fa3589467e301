"""What the live model and the full fit say of a project's items and workers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ds_widget._base.policy import Policy
from ds_widget._estimators.auto import Fitted, fit_auto
from ds_widget._model.answers import Codes, Floats
from ds_widget._model.live import LiveModel
from ds_widget._model.reliability import Reliability, assess
from ds_widget._routing.stopping import statuses
from ds_widget._state.project_state import ProjectState
from ds_widget._tables.coding import Coded
from ds_widget._tables.workers import Roster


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


def live_items(state: ProjectState, model: LiveModel) -> ItemEstimate:
    """Copy what the live model says of the items."""
    arrays = model.probabilities().copy(), model.n_labels.copy(), model.gold.copy()
    return ItemEstimate(state.items.index("item_id"), state.classes.index(), *arrays, state.policy)


def live_workers(state: ProjectState, model: LiveModel) -> WorkerEstimate:
    """Copy what the live model says of the workers."""
    return WorkerEstimate(_roster(state), state.classes.index(), model.reliability())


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
