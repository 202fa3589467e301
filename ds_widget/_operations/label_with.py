"""`label_with`: a callable as a worker."""

import secrets
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import pandas as pd

from ds_widget._base.checks import check_count
from ds_widget._base.errors import InputError, Notice, listing
from ds_widget._base.ids import Id, as_id, spelling
from ds_widget._operations.recording import record
from ds_widget._serving.choosing import ranking, release, serve
from ds_widget._state import events
from ds_widget._state.content import Content
from ds_widget._state.session import Session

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


def label_with(
    session: Session, fn: Callable[[Any], object], worker: Id, limit: int | None, include_done: bool
) -> ModelRun:
    if not callable(fn):
        raise InputError(f"{fn!r} is not callable. Give a function from an item to its class.")
    if limit is not None:
        check_count("limit", limit, 0)
    with session.writing() as batch:
        state = batch.state
        worker = state.workers.present(worker)
        if state.workers.codes.get(worker) not in state.models:
            batch.add(events.MarkAsModel(worker))
    holder = secrets.token_hex(8)
    try:
        run = _run(session, fn, holder, worker, limit, include_done)
    finally:
        release(session, holder, worker)
    if len(run.failures):
        warnings.warn(f"{worker}: {run!r}", Notice, stacklevel=3)
    return run


def _run(
    session: Session,
    fn: Callable[[Any], Any],
    holder: str,
    worker: Id,
    limit: int | None,
    done: bool,
) -> ModelRun:
    from tqdm.auto import tqdm

    with session.reading() as state:
        left = len(state.items) if limit is None else limit
        total = len(ranking(session, left, worker, include_done=done).items)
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
                    label = _as_class(session, fn(_content(session, item)))
                except Exception as error:
                    failures[item] = f"{type(error).__name__}: {error}"
                    bar.set_postfix_str(f"{len(failures)} failed: {failures[item][:60]}", False)
                else:
                    record(session, item, worker, label, seconds=perf_counter() - start)
                    labelled += 1
                bar.total = max(bar.total, bar.n + 1)  # gold checks come on top
                bar.update()
            left -= len(items)
        bar.total = bar.n  # some items were finished on the way
    return ModelRun(
        labelled, pd.DataFrame(failures.items(), columns=["item_id", "problem"], dtype=object)
    )


def _as_class(session: Session, answer: object) -> Id:
    """Return the class that an answer names, whatever its case and spaces."""
    name = as_id(answer, "class")
    with session.reading_question() as state:
        classes = state.classes
        if (code := classes.find(name)) is not None:
            return classes.ids[code]
        alike = [other for other in classes.ids if spelling(other) == spelling(name)]
        if len(alike) != 1:
            raise InputError(f"The answer {answer!r} is none of {listing(classes.ids)}.")
        return alike[0]


def _content(session: Session, item: Id) -> Content:
    with session.reading() as state:
        return session.plain_content(state.items.codes[item])
