"""Deals items to a function, and saves its answers as they arrive."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ds_widget._base.checks import check_count
from ds_widget._base.errors import InputError
from ds_widget._base.interrupts import postponed
from ds_widget._base.progress import notebook_options
from ds_widget._base.wording import count
from ds_widget._state.batch import Batch
from ds_widget._state.content import Content, unpack
from ds_widget._state.mirroring import in_mirror, mirror_of
from ds_widget._state.session import Session
from ds_widget._work.llms.asker import Asker
from ds_widget._work.llms.both_orders import BothOrders, joined, reconciled
from ds_widget._work.llms.calling import GLANCE, Caller, Returned
from ds_widget._work.llms.json_text import whole_json
from ds_widget._work.llms.patience import Patience
from ds_widget._work.llms.reasoning import without_reasoning
from ds_widget._work.llms.replies import Reply, read_reply
from ds_widget._work.llms.responses import said_in
from ds_widget._work.llms.result import ModelRun, failure_table, printable
from ds_widget._work.llms.retrying import Fault, SetUpError
from ds_widget._work.llms.saving import Saver
from ds_widget._work.llms.schema import form_of
from ds_widget._work.llms.supply import Supply

MOST_CONCURRENT = 1000

# Is told the items that were asked about and that are expected. It returns False to stop the run.
Watch = Callable[[int, int], bool]


@dataclass(frozen=True)
class Pace:
    """How a function is called."""

    concurrency: int
    batch_size: int | None
    retries: int | None

    def __post_init__(self) -> None:
        check_count("batch_size", 1 if self.batch_size is None else self.batch_size, 1)
        check_count("concurrency", self.concurrency, 1)
        check_count("retries", 0 if self.retries is None else self.retries, 0)
        if self.concurrency > MOST_CONCURRENT:
            raise InputError(
                f"concurrency is {self.concurrency:,}, and the limit is {MOST_CONCURRENT:,}."
            )

    @property
    def n_calls(self) -> int:
        """Twice the concurrency keeps every thread busy while answers are saved."""
        return 1 if self.concurrency == 1 else 2 * self.concurrency

    @property
    def n_items(self) -> int:
        return self.n_calls * (self.batch_size or 1)


class Run:
    """The calls that are under way, and what came of the others.

    The function is not asked about the items whose replies are `known`.
    """

    def __init__(
        self,
        session: Session,
        asker: Asker,
        saver: Saver,
        supply: Supply,
        pace: Pace,
        known: Mapping[int, Reply] = {},
    ) -> None:
        self._session, self._asker, self._saver = session, asker, saver
        self._supply, self._pace, self._known = supply, pace, known
        self._patience = Patience()
        self._calls: dict[Future[Returned], list[int]] = {}  # with their items
        self._failures: dict[int, str] = {}
        self._unsaved_failures: list[int] = []
        self._labelled = 0
        self._why_stopped = ""

    def work(self, watch: Watch | None) -> ModelRun:
        """Run to the end. Without a `watch`, show a bar."""
        if watch is None:
            self._work_with_bar()
        else:
            self._work(watch)
        with self._session.reading() as state:
            failures = failure_table((state.items.ids[i], why) for i, why in self._failures.items())
        tokens, why = self._asker.tokens, self._why_stopped
        return ModelRun(self._labelled, failures, bool(why), tokens.input, tokens.output, why)

    def _work_with_bar(self) -> None:
        from tqdm import tqdm

        def show(n_asked: int, n_expected: int) -> bool:
            if self._failures:
                latest = printable(next(reversed(self._failures.values()))[:60])
                bar.set_postfix_str(f"{len(self._failures)} failed: {latest}", False)
            bar.total = n_expected
            bar.update(n_asked - bar.n)
            return True

        name = printable(str(self._saver.worker))
        options = notebook_options()
        options |= {"ncols": 140} if options else {}  # room for the latest failure
        with tqdm(total=self._supply.expected, desc=name, unit="item", **options) as bar:
            self._work(show)
            bar.total = bar.total if self._why_stopped else bar.n  # some were finished on the way

    def _work(self, watch: Watch) -> None:
        caller = Caller(self._asker.ask, self._pace.concurrency, self._pace.retries)
        try:
            while not self._why_stopped and self._start_calls(caller):
                wait(self._calls, GLANCE, FIRST_COMPLETED)
                self._save_arrived()
                n_asked = self._labelled + len(self._failures)
                if not watch(n_asked, max(self._supply.expected, n_asked)):
                    self._why_stopped = "It was stopped."
        finally:
            with postponed:
                arrived = (call for call in self._calls if call.done())
                self._calls = {c: self._calls[c] for c in arrived if not c.exception()}
                caller.close()
                self._save_arrived()
                self._supply.release()

    def _start_calls(self, caller: Caller) -> bool:
        """Start calls until enough are under way, and say whether there is any."""
        size = self._pace.batch_size
        while len(self._calls) < self._pace.n_calls:
            asking = (item for items in self._calls.values() for item in items)
            is_probing = self._patience.is_doubtful
            if not (items := self._supply.take(size or 1, asking, probing=is_probing)):
                break
            if known := [item for item in items if item in self._known]:
                replies = [self._known[item] for item in known]
                self._calls[call := Future[Returned]()] = known
                call.set_result(Returned(replies if size else replies[0], None))
            if contents := self._contents([item for item in items if item not in self._known]):
                self._calls[self._start(caller, list(contents.values()))] = list(contents)
        return bool(self._calls)

    def _start(self, caller: Caller, contents: list[object]) -> Future[Returned]:
        """Ask about some items, and again in the mirror if their order could sway the answer."""

        def start(values: list[object]) -> Future[Returned]:
            return caller.start(values if self._pace.batch_size else values[0])

        with self._session.reading():
            mirror = mirror_of(self._session.question_states())
        # The function may change what it is given, so the mirror is made first.
        mirrored = [in_mirror(content, mirror) for content in contents] if mirror else []
        call = start(contents)
        if not mirror or (call.done() and call.exception()):
            return call
        return joined(call, start(mirrored))

    def _contents(self, items: list[int]) -> dict[int, object]:
        contents: dict[int, object] = {}
        with self._session.reading() as state:
            for item in (item for item in items if item not in state.items.removed):
                try:
                    if state.shown_content(item) == {"row": {}}:
                        raise InputError(
                            "All of the item's columns are hidden, so it says nothing."
                        )
                    contents[item] = self._asker.content(item)
                except InputError as error:  # its picture may be gone, too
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
                    self._saver.failure(batch, item)
            self._unsaved_failures.clear()
            for call, (n_saved, error) in zip(ended, outcomes, strict=True):
                self._count(self._calls.pop(call), n_saved, error)

    def _count(self, items: list[int], n_saved: int, error: Exception | None) -> None:
        self._labelled += n_saved
        if n_saved or error is None:
            self._patience.answered()
            return
        self._patience.failed(error, as_before=self._supply.failed_before.keys() >= set(items))
        if isinstance(error, SetUpError):
            self._why_stopped = str(error)
        elif self._patience.is_spent and not self._why_stopped:
            in_a_row = count(self._patience.in_a_row, "failure")
            self._why_stopped = f"It stopped after {in_a_row} in a row."

    def _stage(self, batch: Batch, call: Future[Returned]) -> tuple[int, Exception | None]:
        """Add one call's answers to a batch. Return their number, and the last error."""
        items, n_saved, problem = self._calls[call], 0, None
        try:
            value, seconds = call.result()
            orders = value if isinstance(value, BothOrders) else [value]
            values = [_listed(v, len(items)) if self._pace.batch_size else [v] for v in orders]
        except Exception as error:
            self._fail(items, error)
            return 0, error
        form = form_of(batch.questions)
        names = [question.name for question in batch.state.questions]
        for item, *each in zip(items, *values, strict=True):
            try:
                content = _read_content(batch, item)
                reply, *mirrored = (read_reply(said, form, names, content) for said in each)
                if mirrored:
                    self._saver.both_ways(batch, item, reply, mirrored[0])
                    reply = reconciled(batch.questions, reply, mirrored[0])
            except Exception as error:
                self._fail([item], problem := error)
                continue
            self._saver.answer(batch, item, reply, seconds and seconds / len(items))
            n_saved += 1
        return n_saved, problem

    def _fail(self, items: list[int], error: Exception) -> None:
        self._failures |= dict.fromkeys(items, Fault.of(error).in_words(error))
        self._unsaved_failures += [] if isinstance(error, SetUpError) else items
        self._supply.put_aside(items)


def _read_content(batch: Batch, item: int) -> Content:
    """Return an item as it was shown, if any question's labels point into it."""
    is_needed = any(question.kind.reads_content for question in batch.questions)
    return unpack(batch.state.shown_content(item)) if is_needed else None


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
