"""`label_with`: a callable as a worker."""

import secrets
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import pandas as pd

from ds_widget._base.checks import check_count
from ds_widget._base.errors import InputError, Notice, listing
from ds_widget._base.ids import Id
from ds_widget._base.questions import Label
from ds_widget._io.cells import name_key, nested
from ds_widget._operations.import_matching import question_of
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
                    label = _as_labels(session, fn(_content(session, item)))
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


def _as_labels(session: Session, answer: object) -> dict[str, Label]:
    """Return the label that an answer gives each question. A model may write them as JSON."""
    with session.reading() as state:
        questions = list(map(question_of, session.question_states()))
        names = [question.name for question in state.questions]
    given = (
        nested(answer.strip().strip("`").removeprefix("json"))
        if isinstance(answer, str)
        else answer
    )
    given = {name_key(k): v for k, v in given.items()} if isinstance(given, Mapping) else {}
    exact = answer if isinstance(answer, Mapping) else {}
    if len(questions) == 1 and name_key(questions[0].name) not in given:
        return {questions[0].name: questions[0].label(answer)}
    asked = [question.name for question in questions]
    if unknown := given.keys() - map(name_key, names):
        raise InputError(
            f"The answer names {listing(sorted(unknown))}. The questions are {listing(names, 30)}."
        )
    if lacking := [name for name in asked if name_key(name) not in given]:
        raise InputError(
            f"The answer {answer!r:.200} lacks {listing(lacking, 30)}. Map each question to its "
            "answer, or choose one with project.question(name)."
        )
    return {q.name: q.label(exact.get(q.name, given[name_key(q.name)])) for q in questions}


def _content(session: Session, item: Id) -> Content:
    with session.reading() as state:
        return session.plain_content(state.items.codes[item])
