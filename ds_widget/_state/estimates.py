"""What the model says of a project's items and workers at one moment."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
import pandas as pd

from ds_widget._aggregate.auto import IdIndexes
from ds_widget._aggregate.tables.workers import Roster
from ds_widget._base.lazy import lazy
from ds_widget._base.policy import Policy
from ds_widget._base.records import Status
from ds_widget._kinds.modelling import Consensus
from ds_widget._kinds.results import Results
from ds_widget._model.answers import NONE, Codes
from ds_widget._model.audit.recalibration import correction_of
from ds_widget._model.audit.sample import Sample
from ds_widget._model.evidence import Evidence
from ds_widget._model.fit import Fit
from ds_widget._model.live import LiveModel
from ds_widget._model.own_fit import OwnFit
from ds_widget._model.space import LabelSpace
from ds_widget._model.team import Team
from ds_widget._model.workers.ratings import Reliability
from ds_widget._state.model_probabilities import with_model_odds
from ds_widget._state.project_state import QuestionState


@dataclass(frozen=True)
class WorkerEstimate:
    """The workers at one moment, safe to read without the lock."""

    roster: Roster
    classes: pd.Index
    reliability: Reliability


class FullFit:
    """The full fit of a project at one moment. It is computed on first use, outside the lock."""

    def __init__(self, state: QuestionState, fit: Callable[[], Fit]) -> None:
        self.seq = state.project.seq
        self.names, self.roster = names_of(state), roster_of(state)
        self.results = state.kind.results(state.kind, list(state.book.coded))
        self._policy, self._fit = state.policy, fit
        self._removed, self._sample = list(state.items.removed), sample_of(state)

    @lazy
    def fitted(self) -> Fit:
        """The fit's own arrays."""
        return self._fit()

    @lazy
    def model(self) -> LiveModel:
        """The fit as a live model that takes no step, so that both are read in the same way."""
        return mark_removed(audited_model(self.fitted, self._policy, self._sample), self._removed)

    @lazy
    def workers(self) -> WorkerEstimate:
        """What the fit says of the workers."""
        return WorkerEstimate(self.roster, self.names[2], self.model.reliability())


def mark_removed(model: LiveModel, items: Collection[int]) -> LiveModel:
    """Give removed items their status. To the model itself they are items without an answer."""
    if items:
        model.status[list(items)] = Status.REMOVED
    return model


def space_of(state: QuestionState) -> LabelSpace:
    """Return what the model needs to know of a question's labels."""
    return state.kind.modelling(state.kind).space(state.book.coded)


def results_of(state: QuestionState) -> Results:
    """Return what reads a question's model in the terms of its kind. Only under the lock."""
    return state.kind.results(state.kind, state.book.coded)


def consensus_of(state: QuestionState, model: LiveModel, items: Codes | None = None) -> Consensus:
    """Return the coded label of some items, or of all."""
    items = np.arange(model.index.n_items) if items is None else items
    return state.kind.modelling(state.kind).consensus(model, state.book.coded, items)


def evidence_of(state: QuestionState) -> Evidence:
    """Return what the model is given of a question."""
    space, reviewed = space_of(state), np.zeros(len(state.items), bool)
    n_asked = n_asked_in(state, state.counted_rows()) if _has_grown(state) else None
    answers = replace(state.coded_answers(), n_classes=space.n_labels, n_asked=n_asked)
    reviewed[list(state.reviewed)] = True
    gold = state.gold_codes()
    evidence = Evidence(space, answers, gold, team_of(state), reviewed & (gold != NONE))
    return with_model_odds(state, evidence)


def n_asked_in(state: QuestionState, rows: Codes) -> Codes:
    """Count the classes that there were when each of some answers was given."""
    since = np.sort([state.added_classes.get(code, 0) for code in range(len(state.classes))])
    return since.searchsorted(np.array(state.answers.id)[rows])


def outdated_items(state: QuestionState, worker: int) -> Codes:
    """Return the items on which a worker's answer says nothing of a class that came later."""
    own = state.answers.current[worker] if _has_grown(state) else {}
    if not own:
        return np.empty(0, np.intp)
    rows = np.fromiter(own.values(), np.intp)
    return np.fromiter(own, np.intp)[n_asked_in(state, rows) < len(state.classes)]


def _has_grown(state: QuestionState) -> bool:
    """Whether a class has been added that needs a decision of its own."""
    return bool(state.added_classes) and state.kind.modelling.asks_each_class


def sample_of(state: QuestionState) -> Sample:
    """Return the audit answers that count."""
    labels = state.audits.labels()
    items = sorted(labels.keys() - state.items.removed)
    return Sample(np.array(items, np.intp), np.array([labels[item] for item in items], np.intp))


def audited_model(fit: Fit, policy: Policy, sample: Sample) -> LiveModel:
    """Return the live model that starts from a fit, with what the audit has shown."""
    if isinstance(fit, OwnFit):
        return cast("LiveModel", fit.estimate(policy))
    return LiveModel(fit, policy, correction_of(fit, sample))


def team_of(state: QuestionState) -> Team:
    """Return what is declared about a project's workers."""
    return Team(
        state.project.vote_groups(),
        np.isin(np.arange(len(state.workers)), list(state.project.models)),
    )


def names_of(state: QuestionState) -> IdIndexes:
    """Return the ids of a project's items, workers and classes."""
    return state.items.index("item_id"), state.workers.index("worker"), state.classes.index()


def roster_of(state: QuestionState) -> Roster:
    """Return what is known of a project's workers without a model."""
    seconds = np.array([state.answers.pace(worker) for worker in range(len(state.workers))])
    return Roster(state.workers.index("worker"), team_of(state), seconds)
