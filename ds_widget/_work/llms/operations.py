"""The three ways to run a function: at work, on trial against the gold, and as a preview."""

import warnings
from functools import reduce
from operator import and_
from typing import Any

import pandas as pd

from ds_widget._base.checks import check_count
from ds_widget._base.errors import InputError, Notice
from ds_widget._base.ids import Id
from ds_widget._base.messages import fix
from ds_widget._state.session import Session
from ds_widget._work.items.preparing import ItemIds, item_codes
from ds_widget._work.labelling.choosing import answered_by, budget_left
from ds_widget._work.llms.asker import Asker, asker_of
from ds_widget._work.llms.replies import Reply
from ds_widget._work.llms.result import ModelRun, printable
from ds_widget._work.llms.run import Pace, Run, Watch
from ds_widget._work.llms.saving import (
    ModelAnswers,
    TrialAnswers,
    Unsaved,
    check_not_a_person,
    is_new_version,
)
from ds_widget._work.llms.supply import Supply, gold_in_order
from ds_widget._work.llms.versions import (
    examples_of,
    prompts_of,
    trial_events,
    trials_of,
)

_NEW_NAME = "To try a changed function or prompt, give it a new name."


def label_with(
    session: Session,
    fn: object,
    worker: Id,
    *,
    limit: int | None = None,
    include_done: bool = False,
    only: ItemIds | None = None,
    concurrency: int = 1,
    batch_size: int | None = None,
    retries: int | None = None,
    watch: Watch | None = None,
) -> ModelRun:
    """Do what `Project.label_with` describes. A `watch` takes the place of bars and notices."""
    pace = Pace(concurrency, batch_size, retries)
    check_count("limit", 0 if limit is None else limit, 0)
    worker, asker = _prepared(session, fn, worker, pace)
    with session.reading() as state:
        chosen = None if only is None else item_codes(state, only)
        examples = _examples(session, worker, asker)
        known = {} if _has_changed(session, worker, asker) else _tried_replies(session, worker)
    supply = Supply(session, worker, chosen, limit, include_done, pace.n_items, barred=examples)
    if supply.expected:
        result = Run(session, asker, ModelAnswers(worker, asker.version), supply, pace, known).work(
            watch
        )
    elif limit == 0 or chosen == []:
        return ModelRun()
    else:
        result = ModelRun(_why=_why_idle(session, worker, chosen))
    if watch is None and (len(result.failures) or not supply.expected):
        _tell(worker, result)
    return result


def try_model(
    session: Session,
    fn: object,
    worker: Id,
    *,
    limit: int | None = None,
    concurrency: int = 1,
    batch_size: int | None = None,
    retries: int | None = None,
    watch: Watch | None = None,
) -> ModelRun:
    """Ask about the gold items that this version has not answered, and cast no vote."""
    pace = Pace(concurrency, batch_size, retries)
    check_count("limit", 1 if limit is None else limit, 1)
    worker, asker = _prepared(session, fn, worker, pace)
    with session.reading():
        gold = gold_in_order(session)
        if not gold:
            raise InputError(
                "No item is settled yet, so there is nothing to try a model on."
                + fix(
                    "Settle some with audit(), review() or set_gold().",
                    screen="Settle some in an audit or in review first.",
                )
            )
        if _has_changed(session, worker, asker):
            raise InputError(
                f"{worker!r} has answered another prompt: the model, its instructions, the "
                "guidelines or the classes have changed. Give this version a new name."
            )
        done = _examples(session, worker, asker) | _tried(session, worker)
    # The limit is on the sample, so that a repeated call compares the versions on the same items.
    supply = Supply(session, worker, gold[:limit], None, True, pace.n_items, barred=done)
    if supply.expected:
        saver = TrialAnswers(worker, asker.version)
        result = Run(session, asker, saver, supply, pace).work(watch)
    else:
        result = ModelRun(_why=f"{worker!r} has already answered the settled items. {_NEW_NAME}")
    if watch is None and (len(result.failures) or not supply.expected):
        _tell(worker, result)
    return result


def preview(
    session: Session, fn: object, n: int = 3, *, watch: Watch | None = None
) -> pd.DataFrame:
    """Ask about the first `n` items, and save nothing: `item_id, label, note, problem`."""
    asker, saver, pace = asker_of(fn, session, None, None), Unsaved(), Pace(1, None, None)
    with session.reading() as state:
        examples = set(asker.version.examples if asker.version else ())
        items = [item for item in state.items.kept().tolist() if item not in examples][:n]
        ids = {item: state.items.ids[item] for item in items}
    supply = Supply(session, None, items, None, True, pace.n_items)
    run = Run(session, asker, saver, supply, pace).work(watch or (lambda done, expected: True))
    rows: list[tuple[Any, ...]] = []
    for item, reply in saver.replies.items():
        label = reply.labels if len(reply.labels) > 1 else next(iter(reply.labels.values()))
        rows.append((ids[item], label, reply.note, None))
    rows += [(name, None, None, problem) for name, problem in run.failures.to_numpy()]
    return pd.DataFrame(rows, columns=["item_id", "label", "note", "problem"], dtype=object)


def _prepared(session: Session, fn: object, worker: Id, pace: Pace) -> tuple[Id, Asker]:
    with session.reading() as state:
        worker = state.workers.present(worker)
        check_not_a_person(state, worker)
    return worker, asker_of(fn, session, worker, pace.batch_size)


def _tell(worker: Id, result: ModelRun) -> None:
    warnings.warn(f"{printable(str(worker))}: {result!r}", Notice, stacklevel=4)


def _examples(session: Session, worker: Id, asker: Asker) -> set[int]:
    """Return the items whose answer a worker has been told, or is about to be."""
    own = asker.version.examples if asker.version else ()
    return examples_of(session.project.state, worker).union(own)


def _has_changed(session: Session, worker: Id, asker: Asker) -> bool:
    """Whether a name is known to have stood for another prompt."""
    state, version = session.project.state, asker.version
    if version is None or all(p.question != version.question for p in prompts_of(state, worker)):
        return False
    return is_new_version(state, worker, version)


def _tried(session: Session, worker: Id) -> set[int]:
    """Return the items that have a trial answer to every question."""
    return reduce(and_, (set(trials_of(q, worker)) for q in session.question_states()))


def _tried_replies(session: Session, worker: Id) -> dict[int, Reply]:
    """Return the trial answers that can become votes, so that no item is paid for twice."""
    prompts = prompts_of(session.project.state, worker)
    replies = {item: Reply({}, {}, None) for item in _tried(session, worker)}
    for question in session.question_states():
        since = max((p.id for p in prompts if p.question in (None, question.name)), default=0)
        trials = trials_of(question, worker)
        replies = {item: reply for item, reply in replies.items() if trials[item].id > since}
        saved = trial_events(session, (trials[item] for item in replies))
        for item, reply in replies.items():
            event = saved[trials[item].id]
            reply.labels[question.name] = question.kind.named(trials[item].label)
            odds = dict(event.probabilities or ())
            if odds and odds.keys() <= question.classes.codes.keys():
                reply.probabilities[question.name] = odds
            replies[item] = Reply(reply.labels, reply.probabilities, event.note)
    return replies


def _why_idle(session: Session, worker: Id, chosen: list[int] | None) -> str:
    """Say why there is nothing to ask."""
    with session.reading() as state:
        answered, n_items = answered_by(session, worker), len(state.items.kept())
        if not n_items:
            return "The project has no items."
        if chosen is None and budget_left(session) <= 0 and len(answered) < n_items:
            return "The policy's budget is spent."
    if answered:
        return f"{worker!r} has already answered every item that it could be asked. {_NEW_NAME}"
    return "No item needs its answer. With include_done=True it is asked about the done ones too."
