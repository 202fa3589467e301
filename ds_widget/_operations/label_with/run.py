"""Deals items to a function, and saves its answers as they arrive."""

import warnings
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ds_widget._base.checks import check_count
from ds_widget._base.errors import InputError, Notice
from ds_widget._base.ids import Id, spelling
from ds_widget._base.interrupts import postponed
from ds_widget._base.wording import count
from ds_widget._operations.items import ItemIds, item_codes
from ds_widget._operations.label_with.calling import GLANCE, Caller, Returned
from ds_widget._operations.label_with.json_text import whole_json
from ds_widget._operations.label_with.patience import Patience
from ds_widget._operations.label_with.reasoning import without_reasoning
from ds_widget._operations.label_with.replies import read_reply
from ds_widget._operations.label_with.responses import said_in
from ds_widget._operations.label_with.retrying import Fault
from ds_widget._operations.label_with.schema import form_of
from ds_widget._operations.label_with.supply import Supply
from ds_widget._operations.recording import save_together
from ds_widget._serving.choosing import answered_by, budget_left
from ds_widget._state import events
from ds_widget._state.batch import Batch
from ds_widget._state.content import Content, unpack
from ds_widget._state.project_state import ProjectState
from ds_widget._state.session import Session

MOST_CONCURRENT = 1000


@dataclass(frozen=True, repr=False)
class ModelRun:
    """What `label_with` did. `failures` has the columns `item_id` and `problem`."""

    labelled: int
    failures: pd.DataFrame
    stopped: bool = False  # early, after a long run of failures
    _why: str = ""  # it stopped, or asked about nothing

    def __repr__(self) -> str:
        text = f"{self.labelled:,} items labelled, {len(self.failures):,} failed"
        if not len(self.failures):
            return _printable(f"{text}. {self._why}" if self._why else text)
        item, problem = self.failures.iloc[-1 if self.stopped else 0]
        which = f"{self._why} The last" if self.stopped else "The first"
        return _printable(f"{text} (see .failures). {which}, {item!r}: {problem:.500}")


def label_with(
    session: Session,
    fn: Callable[[Any], object],
    worker: Id,
    *,
    limit: int | None,
    include_done: bool,
    only: ItemIds | None,
    concurrency: int,
    batch_size: int | None,
    retries: int | None,
) -> ModelRun:
    """Do what `Project.label_with` describes."""
    if not callable(fn):
        raise InputError(f"{fn!r} is not callable. Give a function from an item to its class.")
    check_count("limit", 0 if limit is None else limit, 0)
    check_count("batch_size", 1 if batch_size is None else batch_size, 1)
    check_count("concurrency", concurrency, 1)
    check_count("retries", 0 if retries is None else retries, 0)
    if concurrency > MOST_CONCURRENT:
        raise InputError(f"concurrency is {concurrency:,}, and the limit is {MOST_CONCURRENT:,}.")
    with session.reading() as state:
        worker = state.workers.present(worker)
        chosen = None if only is None else item_codes(state, only)
        _check_not_a_person(state, worker)

    # Twice the concurrency keeps every thread busy while answers are saved.
    n_calls = 1 if concurrency == 1 else 2 * concurrency
    supply = Supply(session, worker, chosen, limit, include_done, n_calls * (batch_size or 1))
    if supply.expected:
        run = _Run(session, worker, batch_size, supply)
        result = run.work(Caller(fn, concurrency, retries), n_calls)
    else:
        why = "" if limit == 0 or chosen == [] else _why_idle(session, worker, chosen)
        result = ModelRun(0, _failure_table([]), _why=why)
    if len(result.failures) or not (supply.expected or limit == 0 or chosen == []):
        warnings.warn(f"{_printable(str(worker))}: {result!r}", Notice, stacklevel=3)
    return result


def _check_not_a_person(state: ProjectState, worker: Id) -> None:
    """Refuse a name under which a function's answers would be mixed with a person's."""
    if state.workers.find(worker) in state.models:
        return
    people = (name for code, name in enumerate(state.workers.ids) if code not in state.models)
    for name in (*people, *state.invited):
        if spelling(name) == spelling(worker) and not _is_only_grouped(state, name):
            raise InputError(
                f"{name!r} is a person in this project. Give the function a name of its own. "
                f"If {name!r} is a model, call project.mark_as_model({name!r}) first."
            )


def _is_only_grouped(state: ProjectState, name: Id) -> bool:
    """Whether a name was only put in a group, as several prompts may be before they answer."""
    code = state.workers.find(name)
    if code is None or code not in state.groups or code in state.people or name in state.invited:
        return False
    return not any(question.answers.current[code] for question in state.questions)


def _why_idle(session: Session, worker: Id, chosen: list[int] | None) -> str:
    """Say why there is nothing to ask."""
    with session.reading() as state:
        answered, n_items = answered_by(session, worker), len(state.items.kept())
        if not n_items:
            return "The project has no items."
        if chosen is None and budget_left(session) <= 0 and len(answered) < n_items:
            return "The policy's budget is spent."
    if answered:
        return (
            f"{worker!r} has already answered every item that it could be asked about. "
            "To try a changed function or prompt, give it a new name as worker=."
        )
    return "No item needs its answer. With include_done=True it is asked about the done ones too."


class _Run:
    """The calls that are under way, and what came of the others."""

    def __init__(
        self, session: Session, worker: Id, batch_size: int | None, supply: Supply
    ) -> None:
        self._session, self._worker, self._batch_size = session, worker, batch_size
        self._supply, self._patience = supply, Patience()
        self._calls: dict[Future[Returned], list[int]] = {}  # with their items
        self._failures: dict[int, str] = {}
        self._unsaved_failures: list[int] = []
        self._labelled = 0
        self._why_stopped = ""

    def work(self, caller: Caller, n_calls: int) -> ModelRun:
        from tqdm.auto import tqdm

        name = _printable(str(self._worker))
        with tqdm(total=self._supply.expected, desc=name, unit="item") as bar:
            try:
                while not self._why_stopped and self._start_calls(caller, n_calls):
                    while not wait(self._calls, GLANCE, FIRST_COMPLETED).done:
                        pass
                    self._save_arrived()
                    if self._failures:
                        latest = _printable(next(reversed(self._failures.values()))[:60])
                        bar.set_postfix_str(f"{len(self._failures)} failed: {latest}", False)
                    n_asked = self._labelled + len(self._failures)
                    bar.total = max(bar.total, n_asked)  # items may be added on the way
                    bar.update(n_asked - bar.n)
            finally:
                with postponed:
                    arrived = (call for call in self._calls if call.done())
                    self._calls = {c: self._calls[c] for c in arrived if not c.exception()}
                    caller.close()
                    self._save_arrived()
                    self._supply.release()
            bar.total = bar.total if self._why_stopped else bar.n  # some were finished on the way
        with self._session.reading() as state:
            rows = [(state.items.ids[item], why) for item, why in self._failures.items()]
        return ModelRun(
            self._labelled, _failure_table(rows), bool(self._why_stopped), self._why_stopped
        )

    def _start_calls(self, caller: Caller, n_calls: int) -> bool:
        """Start calls until there are `n_calls`, and say whether there is any."""
        while len(self._calls) < n_calls:
            asking = (item for items in self._calls.values() for item in items)
            is_probing = self._patience.is_doubtful
            if not (items := self._supply.take(self._batch_size or 1, asking, probing=is_probing)):
                break
            if contents := self._contents(items):
                values = list(contents.values())
                call = caller.start(values if self._batch_size else values[0])
                self._calls[call] = list(contents)
        return bool(self._calls)

    def _contents(self, items: list[int]) -> dict[int, object]:
        contents: dict[int, object] = {}
        with self._session.reading() as state:
            for item in (item for item in items if item not in state.items.removed):
                try:
                    contents[item] = _shown(self._session, item)
                except InputError as error:  # its picture is gone, or nothing of it is shown
                    self._fail([item], error)
        return contents

    def _save_arrived(self) -> None:
        """Save, in one transaction, the answers and the failures of every call that has ended."""
        ended = [call for call in self._calls if call.done()]
        if not ended and not self._unsaved_failures:
            return
        # On a thread, as on this one, a KeyboardInterrupt or the like ends the run.
        fatal = [e for call in ended if (e := call.exception()) and not isinstance(e, Exception)]
        if fatal:
            raise fatal[0]
        with postponed:
            with self._session.writing() as batch:
                outcomes = [self._stage(batch, call) for call in ended]
                for item in self._unsaved_failures:
                    batch.add(events.NoAnswer(batch.state.items.ids[item], self._worker))
            self._unsaved_failures.clear()
            for call, (n_saved, error) in zip(ended, outcomes, strict=True):
                self._count(self._calls.pop(call), n_saved, error)

    def _count(self, items: list[int], n_saved: int, error: Exception | None) -> None:
        self._labelled += n_saved
        if n_saved or error is None:
            self._patience.answered()
            return
        self._patience.failed(error, as_before=self._supply.failed_before.keys() >= set(items))
        if self._patience.is_spent and not self._why_stopped:
            in_a_row = count(self._patience.in_a_row, "failure")
            self._why_stopped = f"It stopped after {in_a_row} in a row."

    def _stage(self, batch: Batch, call: Future[Returned]) -> tuple[int, Exception | None]:
        """Add one call's answers to a batch. Return their number, and the last error."""
        items, n_saved, problem = self._calls[call], 0, None
        try:
            value, seconds = call.result()
            values = _listed(value, len(items)) if self._batch_size else [value]
        except Exception as error:
            self._fail(items, error)
            return 0, error
        form = form_of(batch.questions)
        names = [question.name for question in batch.state.questions]
        for item, each in zip(items, values, strict=True):
            try:
                reply = read_reply(each, form, names, _read_content(batch, item))
            except Exception as error:
                self._fail([item], problem := error)
                continue
            if not len(batch):
                self._mark_as_model(batch)
            labels = {question: reply.labels[question.name] for question in batch.questions}
            name, spent = batch.state.items.ids[item], seconds / len(items)
            save_together(
                batch, name, self._worker, labels, reply.note, spent, odds=reply.probabilities
            )
            n_saved += 1
        return n_saved, problem

    def _mark_as_model(self, batch: Batch) -> None:
        """Mark the worker together with its first answer, so that a failed run marks nobody."""
        state = batch.state
        if not self._labelled and state.workers.find(self._worker) not in state.models:
            _check_not_a_person(state, self._worker)
            batch.add(events.MarkAsModel(self._worker))

    def _fail(self, items: list[int], error: Exception) -> None:
        self._failures |= dict.fromkeys(items, Fault.of(error).in_words(error))
        self._unsaved_failures += items
        self._supply.put_aside(items)


def _shown(session: Session, item: int) -> object:
    if (content := session.shown_content(item)) == {}:
        raise InputError("All of the item's columns are hidden. Show some with set_display.")
    return content


def _read_content(batch: Batch, item: int) -> Content:
    """Return an item as it was shown, if any question's labels point into it."""
    is_needed = any(question.asks.reads_content for question in batch.questions)
    return unpack(batch.state.shown_content(item)) if is_needed else None


def _printable(text: str) -> str:
    """Spell out the characters that a terminal would obey. An error may quote any item."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def _failure_table(rows: list[tuple[Id, str]]) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=["item_id", "problem"], dtype=object)


def _listed(value: Any, n_items: int) -> list[object]:
    """Return a batch's answers. With one too few, nobody knows which item each belongs to."""
    value = said_in(value) if not isinstance(value, list) else value
    if isinstance(value, str) and isinstance(listed := whole_json(without_reasoning(value)), list):
        value = listed
    if isinstance(value, pd.DataFrame):
        value = value.to_dict("records")
    if isinstance(value, str | bytes | dict) or not isinstance(value, Iterable):
        raise InputError(f"The answer is {value!r:.80}. With batch_size, return a list.")
    if len(values := list(value)) != n_items:
        raise InputError(f"The function returned {len(values)} answers for {n_items} items.")
    return values
