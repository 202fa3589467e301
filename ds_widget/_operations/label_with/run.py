"""Deals items to a function, and saves its answers as they arrive."""

import secrets
import warnings
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ds_widget._base.checks import check_count
from ds_widget._base.errors import InputError, Notice
from ds_widget._base.ids import Id
from ds_widget._base.interrupts import postponed
from ds_widget._operations.import_matching import question_of
from ds_widget._operations.items import ItemIds, item_codes
from ds_widget._operations.label_with.calling import Caller, Returned
from ds_widget._operations.label_with.replies import read_reply
from ds_widget._operations.recording import save_together
from ds_widget._serving.choosing import answered_by, ranking, release, serve
from ds_widget._state import events
from ds_widget._state.batch import Batch
from ds_widget._state.session import Session

AT_ONCE = 10  # items under one claim, at least
MOST_CONCURRENT = 1000
GIVE_UP = 10  # calls in a row that fail after all their retries


@dataclass(frozen=True, repr=False)
class ModelRun:
    """What `label_with` did. `failures` has the columns `item_id` and `problem`."""

    labelled: int
    failures: pd.DataFrame
    stopped: bool = False  # early, after a long run of failures

    def __repr__(self) -> str:
        text = f"{self.labelled:,} items labelled, {len(self.failures):,} failed"
        if len(self.failures):
            item, problem = self.failures.iloc[-1 if self.stopped else 0]
            which = f"It stopped after {GIVE_UP} failures in a row. The last" * self.stopped
            text += f" (see .failures). {which or 'The first'}, {item!r}: {problem}"
        return text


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
    retries: int,
) -> ModelRun:
    """Do what `Project.label_with` describes."""
    if not callable(fn):
        raise InputError(f"{fn!r} is not callable. Give a function from an item to its class.")
    check_count("limit", 0 if limit is None else limit, 0)
    check_count("batch_size", 1 if batch_size is None else batch_size, 1)
    check_count("concurrency", concurrency, 1)
    check_count("retries", retries, 0)
    if concurrency > MOST_CONCURRENT:
        raise InputError(f"concurrency is {concurrency:,}, and the limit is {MOST_CONCURRENT:,}.")
    with session.writing() as batch:
        state = batch.state
        worker, chosen = state.workers.present(worker), None
        if only is not None:
            chosen = item_codes(state, only)
        if state.workers.codes.get(worker) not in state.models:
            batch.add(events.MarkAsModel(worker))

    # Twice the concurrency keeps every thread busy while answers are saved.
    n_calls = 1 if concurrency == 1 else 2 * concurrency
    supply = _Supply(session, worker, chosen, limit, include_done, n_calls * (batch_size or 1))
    run = _Run(session, worker, batch_size, gives_up=retries > 0)
    result = run.work(Caller(fn, concurrency, retries), supply, n_calls)
    if len(result.failures):
        warnings.warn(f"{worker}: {result!r}", Notice, stacklevel=3)
    return result


class _Supply:
    """The items to ask about, each once: those that were chosen, or else the suggested ones."""

    def __init__(
        self,
        session: Session,
        worker: Id,
        chosen: list[int] | None,
        limit: int | None,
        include_done: bool,
        ahead: int,
    ) -> None:
        self._session, self._worker, self._include_done = session, worker, include_done
        self._holder, self._ahead = secrets.token_hex(8), max(ahead, AT_ONCE)
        self._waiting = deque[int]()
        with session.reading() as state:
            self._left = len(state.items) if limit is None else limit  # that may still be served
            if chosen is None:
                best = ranking(session, self._left, worker, include_done=include_done)
                self.expected = len(best.items)
            else:
                answered = answered_by(session, worker)
                self._waiting += [item for item in chosen if item not in answered][: self._left]
                self.expected, self._left = len(self._waiting), 0

    def take(self, n: int, asking: Iterable[int], failed: Iterable[int]) -> list[int]:
        """Return up to `n` items. Those that it is `asking` about stay claimed."""
        if len(self._waiting) < n and self._left:
            wanted = min(self._left, self._ahead)
            more = serve(
                self._session,
                self._holder,
                self._worker,
                wanted,
                held=[*asking, *self._waiting],
                avoid=list(failed),
                include_done=self._include_done,
            )
            self._waiting += more
            self._left = self._left - len(more) if more else 0
        return [self._waiting.popleft() for _ in range(min(n, len(self._waiting)))]

    def release(self) -> None:
        release(self._session, self._holder, self._worker)


class _Run:
    """The calls that are under way, and what came of the others."""

    def __init__(
        self, session: Session, worker: Id, batch_size: int | None, *, gives_up: bool
    ) -> None:
        self._session, self._worker, self._batch_size = session, worker, batch_size
        self._gives_up = gives_up
        self._calls: dict[Future[Returned], list[int]] = {}  # with their items
        self._failures: dict[int, str] = {}
        self._labelled = self._failed_in_a_row = 0
        self._stopped = False

    def work(self, caller: Caller, supply: _Supply, n_calls: int) -> ModelRun:
        from tqdm.auto import tqdm

        with tqdm(total=supply.expected, desc=str(self._worker), unit="item") as bar:
            try:
                while not self._stopped and self._start_calls(caller, supply, n_calls):
                    wait(self._calls, return_when=FIRST_COMPLETED)
                    self._save_arrived()
                    if self._failures:
                        latest = next(reversed(self._failures.values()))
                        bar.set_postfix_str(f"{len(self._failures)} failed: {latest[:60]}", False)
                    n_asked = self._labelled + len(self._failures)
                    bar.total = max(bar.total, n_asked)  # gold checks come on top
                    bar.update(n_asked - bar.n)
            finally:
                with postponed:
                    arrived = (call for call in self._calls if call.done())
                    self._calls = {c: self._calls[c] for c in arrived if not c.exception()}
                    caller.close()
                    self._save_arrived()
                    supply.release()
            bar.total = bar.total if self._stopped else bar.n  # some were finished on the way
        with self._session.reading() as state:
            rows = [(state.items.ids[item], why) for item, why in self._failures.items()]
        failures = pd.DataFrame(rows, columns=["item_id", "problem"], dtype=object)
        return ModelRun(self._labelled, failures, self._stopped)

    def _start_calls(self, caller: Caller, supply: _Supply, n_calls: int) -> bool:
        """Start calls until there are `n_calls`, and say whether there is any."""
        while len(self._calls) < n_calls:
            asking = (item for items in self._calls.values() for item in items)
            if not (items := supply.take(self._batch_size or 1, asking, self._failures)):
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
                    contents[item] = self._session.plain_content(item)
                except InputError as error:  # its picture is gone
                    self._fail([item], error)
        return contents

    def _save_arrived(self) -> None:
        """Save, in one transaction, the answers of every call that has ended."""
        ended = [call for call in self._calls if call.done()]
        if not ended:
            return
        # On a thread, as on this one, a KeyboardInterrupt or the like ends the run.
        fatal = [e for call in ended if (e := call.exception()) and not isinstance(e, Exception)]
        if fatal:
            raise fatal[0]
        with postponed:
            with self._session.writing() as batch:
                saved = [self._stage(batch, call) for call in ended]
            for call, n_saved in zip(ended, saved, strict=True):
                del self._calls[call]
                self._labelled += n_saved
                self._failed_in_a_row = 0 if n_saved else self._failed_in_a_row + 1
                self._stopped |= self._gives_up and self._failed_in_a_row >= GIVE_UP

    def _stage(self, batch: Batch, call: Future[Returned]) -> int:
        """Add one call's answers to a batch, and count them."""
        items, n_saved = self._calls[call], 0
        try:
            value, seconds = call.result()
            values = _listed(value, len(items)) if self._batch_size else [value]
        except Exception as error:
            self._fail(items, error)
            return 0
        asked = list(map(question_of, batch.questions))
        names = [question.name for question in batch.state.questions]
        for item, each in zip(items, values, strict=True):
            try:
                reply = read_reply(each, asked, names)
            except Exception as error:
                self._fail([item], error)
                continue
            labels = {question: reply.labels[question.name] for question in batch.questions}
            name, spent = batch.state.items.ids[item], seconds / len(items)
            save_together(
                batch, name, self._worker, labels, reply.note, spent, odds=reply.probabilities
            )
            n_saved += 1
        return n_saved

    def _fail(self, items: list[int], error: Exception) -> None:
        self._failures |= dict.fromkeys(items, f"{type(error).__name__}: {error}")


def _listed(value: Any, n_items: int) -> list[object]:
    """Return a batch's answers. With one too few, nobody knows which item each belongs to."""
    if isinstance(value, pd.DataFrame):
        value = value.to_dict("records")
    if isinstance(value, str | bytes | dict) or not isinstance(value, Iterable):
        raise InputError(f"The answer is {value!r:.80}. With batch_size, return a list.")
    if len(values := list(value)) != n_items:
        raise InputError(f"The function returned {len(values)} answers for {n_items} items.")
    return values
