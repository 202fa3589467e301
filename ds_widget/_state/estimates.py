"""What the model says of a project's items and workers at one moment."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ds_widget._audit.model import audited_model
from ds_widget._audit.sample import Sample
from ds_widget._base.lazy import lazy
from ds_widget._base.policy import Policy
from ds_widget._base.records import Status
from ds_widget._estimators.auto import Names
from ds_widget._model.answers import Codes, Floats, Mask
from ds_widget._model.evidence import Evidence, Team
from ds_widget._model.fit import Fit
from ds_widget._model.live import LiveModel
from ds_widget._model.workers.ratings import Reliability
from ds_widget._questions.scale import Steps, solver_of
from ds_widget._questions.tags import TagEvidence, TagsModel
from ds_widget._state.project_state import QuestionState
from ds_widget._state.stated_odds import stated_prior
from ds_widget._tables.workers import Roster


@dataclass(frozen=True)
class ItemEstimate:
    """The items at one moment, safe to read without the lock."""

    items: pd.Index
    classes: pd.Index
    policy: Policy
    probabilities: Floats
    confidence: Floats
    n_labels: Codes
    gold: Codes
    status: Codes
    done_by_models: Mask
    sets: Mask | None  # for tags: whether each label holds each tag
    is_scale: bool

    @classmethod
    def of(cls, model: LiveModel, names: Names) -> "ItemEstimate":
        """Copy what a model says of the items that are not removed."""
        kept = np.flatnonzero(model.status != Status.REMOVED)
        return cls(
            names[0] if len(kept) == len(names[0]) else names[0].take(kept),
            names[2],
            model.policy,
            model.probabilities().take(kept, 0),
            model.confidence[kept],
            model.n_labels[kept],
            model.gold[kept],
            model.status[kept],
            model.done_by_models[kept],
            model.sets if isinstance(model, TagsModel) else None,
            isinstance(model.parameters.nearness, Steps),
        )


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
    def items(self) -> ItemEstimate:
        """What the fit says of the items."""
        return ItemEstimate.of(self.model, self.names)

    @lazy
    def workers(self) -> WorkerEstimate:
        """What the fit says of the workers."""
        return WorkerEstimate(self.roster, self.names[2], self.model.reliability())


def mark_removed(model: LiveModel, items: Collection[int]) -> LiveModel:
    """Give removed items their status. To the model itself they are items without an answer."""
    if items:
        model.status[list(items)] = Status.REMOVED
    return model


def evidence_of(state: QuestionState) -> Evidence:
    """Return what the model is given of a project."""
    given = (
        state.coded_answers(),
        state.gold_codes(),
        (team := team_of(state)),
        stated_prior(state, team),
    )
    if state.is_tags:
        return TagEvidence(*given, sets=state.tag_matrix())
    return Evidence(*given, solver=solver_of(state.classes.ids) if state.kind == "scale" else None)


def sample_of(state: QuestionState) -> Sample:
    """Return the audit answers that count."""
    labels = state.audits.labels()
    items = sorted(labels.keys() - state.items.removed)
    truth = np.array([labels[item] for item in items], np.intp)
    return Sample(np.array(items, np.intp), state.tag_matrix()[truth] if state.is_tags else truth)


def team_of(state: QuestionState) -> Team:
    """Return what is declared about a project's workers."""
    return Team(
        state.project.voices(), np.isin(np.arange(len(state.workers)), list(state.project.models))
    )


def names_of(state: QuestionState) -> Names:
    """Return the ids of a project's items, workers and classes."""
    return state.items.index("item_id"), state.workers.index("worker"), state.classes.index()


def roster_of(state: QuestionState) -> Roster:
    """Return what is known of a project's workers without a model."""
    seconds = np.array([state.answers.pace(worker) for worker in range(len(state.workers))])
    return Roster(state.workers.index("worker"), team_of(state), seconds)
