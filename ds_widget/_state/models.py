"""Keeps a project's live model and its latest full fit level with its state."""

from collections.abc import Callable
from functools import partial

from ds_widget._estimators.online import OnlineDawidSkene
from ds_widget._model.answers import NONE
from ds_widget._model.live import LiveModel
from ds_widget._model.online import OnlineScheme
from ds_widget._state.estimates import FullFit
from ds_widget._state.events import EVERYTHING, Change
from ds_widget._state.project_state import ProjectState


class ModelKeeper:
    """Builds each model on first use. Call it only while the session's lock is held."""

    def __init__(self, paper_model: OnlineDawidSkene | None) -> None:
        self._paper_model = paper_model
        self._live: LiveModel | None = None
        self._owed: list[Callable[[], None]] = []  # the steps that the live model is behind
        self._last_fit: FullFit | None = None

    def live(self, state: ProjectState) -> LiveModel:
        """Return the live model."""
        self.catch_up()
        if self._live is None:
            paper = self._paper_model
            self._live = LiveModel(
                state.coded_answers(),
                gold=state.gold_codes(),
                voice=state.voices(),
                scheme=OnlineScheme(paper.schedule, len(state.classes)) if paper else None,
            )
        return self._live

    def full_fit(self, state: ProjectState) -> FullFit:
        """Return the full fit of this state."""
        if self._last_fit is None or self._last_fit.seq != state.seq:
            self._last_fit = FullFit(state)
        return self._last_fit

    def will_follow(self, state: ProjectState, n_events: int) -> bool:
        """Whether to `follow` so many new events one by one. If not, the live model is dropped."""
        # Loading the model afresh costs about a hundredth of a single step for each answer.
        if n_events >= min(200 + state.answers.count // 100, 5000):
            self._live = None
        return self._live is not None

    def follow(self, state: ProjectState, change: Change | None) -> None:
        """Note the steps that an event calls for. They wait, as the store's lock may be held."""
        if change == EVERYTHING:
            self._live = None
        if self._live is None:
            return
        live, owe = self._live, self._owed.append
        owe(partial(live.grow, n_items=len(state.items), n_workers=len(state.workers)))
        item, worker = change or (None, None)
        if item is not None and worker is not None:
            owe(partial(live.answer, item, worker, state.answers.label_of(item, worker)))
        elif item is not None:
            owe(partial(live.set_gold, item, state.gold.get(item, NONE)))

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
