"""`label_with`: a callable as a worker."""

import secrets
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from numbers import Integral
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd

from ds_widget._base.errors import InputError, Notice, StoreError, listing
from ds_widget._base.ids import Id, as_id, spelling
from ds_widget._base.records import Status
from ds_widget._model.answers import NONE
from ds_widget._operations.recording import Recording, worker_name
from ds_widget._routing.stopping import statuses
from ds_widget._serving.choosing import ranking, release, serve
from ds_widget._tables.log import failure_table

AT_ONCE = 10  # items under one claim


@dataclass(frozen=True, repr=False)
class ModelRun:
    """What `label_with` did. `failures` has the columns `item_id` and `problem`."""

    labelled: int
    failures: pd.DataFrame

    def __repr__(self) -> str:
        text = f"{self.labelled:,} items labelled, {len(self.failures):,} failed"
        if len(self.failures):
            item, problem = self.failures.iloc[0]
            text += f" (see .failures). The first, {item!r}: {problem}"
        return text


class ModelWorker(Recording, ABC):
    """Runs a callable over a project's queue."""

    @abstractmethod
    def _plain_content(self, item_id: Id) -> Any: ...

    def label_with(
        self,
        fn: Callable[[Any], Any],
        *,
        worker: Id,
        limit: int | None = None,
        include_done: bool = False,
    ) -> ModelRun:
        """Let `fn(content)` answer the suggested items, as a worker that is marked as a model.

        Each answer is saved at once, so after an interrupt the same call carries on. An exception,
        or an answer that is no class, is reported and is no vote; the next call tries it again.
        `limit` caps the calls of `fn`. `include_done=True` also asks about items that are done.
        """
        if not callable(fn):
            raise InputError(f"{fn!r} is not callable. Give a function from an item to its class.")
        if limit is not None and (not isinstance(limit, Integral) or limit < 0):
            raise InputError(f"limit is {limit!r}. Give the number of items to label, 0 or more.")
        with self._session.writing() as batch:
            state = batch.state
            worker = worker_name(state, worker)
            if state.workers.codes.get(worker) not in state.models:
                batch.add("model", worker=worker)
        holder = secrets.token_hex(8)
        try:
            run = self._run(fn, holder, worker, limit, include_done)
        finally:
            with suppress(StoreError):
                release(self._session, holder, worker)
        if len(run.failures):
            warnings.warn(f"{worker}: {run!r}", Notice, stacklevel=2)
        if run.labelled and (count := self._done_by_models_alone()):
            warnings.warn(
                f"{count:,} items are done on the word of models alone, so no person will be "
                "served them. Models often share their errors. To have people check them, count "
                "the models as one voice with group_workers, or raise the policy's min_labels.",
                Notice,
                stacklevel=2,
            )
        return run

    def _run(
        self, fn: Callable[[Any], Any], holder: str, worker: Id, limit: int | None, done: bool
    ) -> ModelRun:
        from tqdm.auto import tqdm

        session = self._session
        with session.reading() as state:
            left = len(state.items) if limit is None else limit
            total = len(ranking(state, session.live(), left, worker, include_done=done).items)
        labelled, failures = 0, dict[Id, str]()
        with tqdm(total=total, desc=str(worker), unit="item") as bar:
            while left and (
                items := serve(
                    session, holder, worker, min(left, AT_ONCE), avoid=failures, include_done=done
                )
            ):
                for item in items:
                    start = perf_counter()
                    try:
                        label = self._as_class(fn(self._plain_content(item)))
                    except Exception as error:
                        failures[item] = f"{type(error).__name__}: {error}"
                        bar.set_postfix_str(f"{len(failures)} failed: {failures[item][:60]}", False)
                    else:
                        self.record(
                            item, worker=worker, label=label, seconds=perf_counter() - start
                        )
                        labelled += 1
                    bar.total = max(bar.total, bar.n + 1)  # gold checks come on top
                    bar.update()
                left -= len(items)
            bar.total = bar.n  # some items were finished on the way
        return ModelRun(labelled, failure_table(list(failures.items())))

    def _done_by_models_alone(self) -> int:
        """Count the done items that no person has answered, if models have several voices."""
        with self._session.reading() as state:
            voice = state.voices()
            if len(set(voice[list(state.models)].tolist()) - {NONE}) < 2:
                return 0
            model, answers = self._session.live(), state.coded_answers()
            status = statuses(model.confidence, model.n_labels, model.gold, state.policy)
            is_person = (voice != NONE) & ~np.isin(np.arange(len(voice)), list(state.models))
        unseen = answers.take(is_person[answers.worker]).per_item() == 0
        return int(np.count_nonzero(unseen & (status == Status.DONE)))

    def _as_class(self, answer: object) -> Id:
        """Return the class that an answer names, whatever its case and spaces."""
        name = as_id(answer, "class")
        with self._session.reading() as state:
            classes = state.classes
            if (code := classes.find(name)) is not None:
                return classes.ids[code]
            alike = [other for other in classes.ids if spelling(other) == spelling(name)]
            if len(alike) != 1:
                raise InputError(f"The answer {answer!r} is none of {listing(classes.ids)}.")
            return alike[0]
