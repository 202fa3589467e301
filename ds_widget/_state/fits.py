"""Keeps a question's live model level with its state, and on its latest fit."""

import threading
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple, cast

from ds_widget._aggregate.auto import IdIndexes, fit_auto
from ds_widget._aggregate.online import OnlineDawidSkene
from ds_widget._base.progress import Progress
from ds_widget._kinds.modelling import Modelling
from ds_widget._model.answers import NONE
from ds_widget._model.em import OnRound
from ds_widget._model.evidence import Evidence
from ds_widget._model.fit import Fit
from ds_widget._model.live import LiveModel
from ds_widget._model.live.paper import PaperModel, replayed
from ds_widget._model.published.online import OnlineScheme
from ds_widget._model.tuning import TUNING
from ds_widget._state.background import BackgroundFits
from ds_widget._state.estimates import (
    FullFit,
    audited_model,
    evidence_of,
    mark_removed,
    names_of,
    sample_of,
    space_of,
    team_of,
)
from ds_widget._state.events import Change
from ds_widget._state.fit_cache import FitCache
from ds_widget._state.item_features import FeatureKeeper, FeatureSnapshot, edition_of
from ds_widget._state.project_state import QuestionState

LARGE = 300_000  # answers * classes, from which a live model with no fit starts on a quick one
STALE = 0.25  # the share of changed answers past which a fit is no place to start from


class _Finished(NamedTuple):
    seq: int  # of the state that was fitted
    fit: Fit

    @property
    def rank(self) -> tuple[int, bool, bool]:
        return self.seq, self.fit.complete, self.fit.content is not None


class _Task(NamedTuple):
    """All that a fit needs, safe to read without the lock."""

    evidence: Evidence
    names: IdIndexes
    content: FeatureSnapshot | None
    modelling: Modelling

    def own_fit(self, on_round: OnRound | None = None) -> Fit | None:
        """The keeper needs no more of a fit than an `OwnFit` has."""
        return cast("Fit | None", self.modelling.own_fit(self.evidence, on_round))


def _edition(fit: Fit) -> str:
    return fit.content.edition if fit.content else ""


def _unlearnt(state: QuestionState, fit: Fit) -> float:
    """Return the share of the project's features that a fit has not seen."""
    if _edition(fit) != (edition_of(state.project) if state.kind.one_class else ""):
        return 1.0
    learnt = fit.content
    return 1 - len(learnt.known) / len(state.items) if learnt and len(state.items) else 0.0


class _Built(NamedTuple):
    model: LiveModel
    audit: int  # the revision of the audit answers that it is recalibrated on


class ModelKeeper:
    """Builds the live model on first use, and moves it onto each fit that finishes.

    While a widget watches, fits run in the background. Otherwise reading the live model runs one
    when it is due. Call the methods only while the project's lock is held.
    """

    def __init__(
        self,
        paper_model: OnlineDawidSkene | None,
        watched: Callable[[], bool],
        features: FeatureKeeper,
        cache: FitCache | None = None,
    ) -> None:
        self._cache = cache
        self.revision = 0  # grows with each fit that finishes
        self._paper_model, self._watched, self._features = paper_model, watched, features
        self._latest: _Finished | None = None  # set by whichever thread has fitted
        self._adopted: _Finished | None = None
        self._prepared: _Built | None = None  # made from a background fit, off the lock
        self._live: LiveModel | None = None
        self._audit = 0  # as in `_Built`, for the live model
        self._owed: list[Callable[[], None]] = []  # the steps that the live model is behind
        self._full: FullFit | None = None
        self._background = BackgroundFits()
        # One full fit at a time: a second would double the memory, and is mostly the same fit.
        self._fitting = threading.Lock()

    @property
    def latest_fit(self) -> Fit | None:
        """The last fit that finished."""
        return self._latest.fit if self._latest else None

    def _is_news(self, fit: Fit, seq: int) -> bool:
        latest = self._latest
        return latest is None or _Finished(seq, fit).rank > latest.rank

    def _offer(self, fit: Fit, seq: int) -> None:
        """Take a fit of the state as of event `seq`. This one may be called without the lock."""
        if self._is_news(fit, seq):
            self._latest = _Finished(seq, fit)
            self.revision += 1
            if self._cache:
                self._cache.save(fit)

    def live(self, state: QuestionState) -> LiveModel:
        """Return the live model."""
        self.catch_up()
        if self._live is None or self._adopted is not self._latest:
            self._live = self._build(state)
        # While a fit is on its way, new audit answers wait for it, so that no key pays for this.
        if self._audit != state.audits.revision and not (self._live.behind and self._watched()):
            self._live = self._build(state)
        unlearnt = _unlearnt(state, self._live.fit)
        if (self._live.fit_is_due or unlearnt > TUNING.refit_growth) and not self._watched():
            self._fit(self._task(state), state.project.seq)
            self._live = self._build(state)
        elif unlearnt:
            self._live.n_changes = max(self._live.n_changes, 1)  # so that it is behind
        self._live.set_policy(state.policy)
        return mark_removed(self._live, state.items.removed)

    def full_fit(self, state: QuestionState) -> FullFit:
        """Return the full fit of this state."""
        if self._full is None or self._full.seq != state.project.seq:
            fit = partial(self._fit, self._task(state), state.project.seq)
            self._full = FullFit(state, fit)
        return self._full

    def poll(self, state: QuestionState) -> None:
        """Start a fit in the background, if the live model is behind and the time is right."""
        if self._live is None or not (live := self.live(state)).behind:
            return
        if self._background.is_time(len(live.index) * live.space.n_classes, due=live.fit_is_due):
            task, seq, policy = self._task(state), state.project.seq, state.policy
            sample, audit = sample_of(state), state.audits.revision

            def fit_and_prepare(on_round: OnRound) -> None:
                with self._fitting:
                    fit = self._fitted(task, on_round)
                    if self._is_news(fit, seq):
                        model = audited_model(fit, policy, sample)
                        model.reliability()
                        self._prepared = _Built(model, audit)
                        self._offer(fit, seq)

            self._background.start(fit_and_prepare)

    def will_follow(self, state: QuestionState, n_events: int) -> bool:
        """Whether to `follow` so many new events one by one. If not, the live model is dropped."""
        # Building the model from its fit costs about a thousandth of a step for each answer.
        if n_events >= 50 + state.answers.count // 1000:
            self._background.note_change()
            self._live = None
        return self._live is not None

    def follow(self, state: QuestionState, change: Change | None) -> None:
        """Note the steps that an event calls for. They wait, as the store's lock may be held."""
        if change is not None:
            self._background.note_change()
        if change is not None and change.is_everything:
            self._live = None
        if self._live is None:
            return
        live, owe = self._live, self._owed.append
        if (live.index.n_items, live.index.n_workers) != (len(state.items), len(state.workers)):
            owe(partial(live.grow, len(state.items), team_of(state)))
        if live.space.n_labels < len(state.book):
            if not (space := space_of(state)).extends(live.space):
                self._live = None
                return
            owe(partial(live.set_space, space))
        item, worker, _ = change or Change()
        if item is not None and worker is not None:
            owe(partial(live.answer, item, worker, state.answers.label_of(item, worker)))
        elif item is not None and item not in state.items.removed:
            label, reviewed = state.gold.get(item, NONE), item in state.reviewed
            owe(partial(live.set_gold, item, label, reviewed=reviewed and label != NONE))

    def catch_up(self) -> None:
        """Take the steps that wait."""
        # The model is set aside meanwhile, so one that an interrupt leaves half done is dropped.
        live, self._live, steps, self._owed = self._live, None, self._owed, []
        if live is not None:
            for step in steps:
                step()
        self._live = live

    def forget(self) -> None:
        """Drop the live model, since the state is being built again."""
        self._live = None

    def close(self) -> None:
        """Stop fitting in the background."""
        self._background.stop()

    def _task(self, state: QuestionState) -> _Task:
        content = self._features.snapshot(state.project) if state.kind.one_class else None
        return _Task(evidence_of(state), names_of(state), content, state.kind.modelling(state.kind))

    def _fit(self, task: _Task, seq: int) -> Fit:
        with Progress("Waiting for the model", unit="rounds") as progress:
            while self._fitting.locked():
                progress.update(0)  # so that the stop button acts
                time.sleep(0.01)
        with self._fitting:
            self._offer(fit := self._fitted(task), seq)
        return fit

    def _fitted(self, task: _Task, on_round: OnRound | None = None) -> Fit:
        """Return a complete fit of the evidence: the latest one, if nothing has changed since."""
        (evidence, names, content, _), fit = task, self.latest_fit
        edition = content.edition if content else ""
        if fit and fit.complete and _edition(fit) == edition and evidence.same_as(fit.evidence):
            return fit
        if own := task.own_fit(on_round):
            return own
        features = content.features if content else None
        fit = fit_auto(evidence, names, on_round=on_round, features=features, curve=True)
        return replace(fit, content=replace(fit.content, edition=edition)) if fit.content else fit

    def _build(self, state: QuestionState) -> LiveModel:
        """Make the live model from the latest fit and the changes since, or else from a new fit.

        That one leaves out the content, for which nobody should wait under the lock.
        """
        scheme = self._live.scheme if isinstance(self._live, PaperModel) else None
        evidence, start = evidence_of(state), self._latest or self._cached(state)
        changes = evidence.changes_since(start.fit.evidence) if start else None
        # A live model that has kept up took those steps already, and the next fit is on its way.
        kept_up = self._live is not None and self._watched()
        stale = changes is None or (not kept_up and len(changes) > STALE * len(evidence.answers))
        if start is None or stale:
            quick = len(evidence.answers) * len(state.classes) >= LARGE
            task = _Task(evidence, names_of(state), None, state.kind.modelling(state.kind))
            fit = task.own_fit() or fit_auto(evidence, task.names, quick=quick)
            start = _Finished(state.project.seq, fit)
            changes = None
            if self._cache:
                self._cache.save(start.fit)
        if start is not self._latest and (stale or self._latest is None):
            self._latest = start
            self.revision += 1
        live = self._model_of(start.fit, state, evidence, scheme)
        if changes is not None:
            live.catch_up(evidence, changes)
        self._adopted = start
        return live

    def _cached(self, state: QuestionState) -> _Finished | None:
        """Return the kept fit, where a new one would be a quick one anyway."""
        is_large = state.answers.count * len(state.classes) >= LARGE
        fit = self._cache.load() if self._cache and is_large else None
        return None if fit is None else _Finished(0, fit)

    def _model_of(
        self, fit: Fit, state: QuestionState, evidence: Evidence, scheme: OnlineScheme | None
    ) -> LiveModel:
        prepared, self._prepared = self._prepared, None
        if self._paper_model is None or not state.kind.one_class:
            if prepared and prepared.model.fit is fit:
                self._audit = prepared.audit
                return prepared.model
            self._audit = state.audits.revision
            return audited_model(fit, state.policy, sample_of(state))
        self._audit = state.audits.revision
        return PaperModel(
            fit, state.policy, scheme or replayed(self._paper_model.schedule, evidence)
        )
