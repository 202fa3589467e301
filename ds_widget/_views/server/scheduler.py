"""Shares one project among many cards, so that saving never waits behind a crowd of rankings."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import TypeVar

Result = TypeVar("Result")
Job = Callable[[], None]

LONGEST_WITHOUT_RANKING = 0.5  # seconds, so that a flood of requests leaves no card empty


class Scheduler:
    """One thread carries out requests as they come, and ranks in the gaps between them.

    More threads would only queue for the project's lock, in no useful order.
    """

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._requests: deque[Job] = deque()
        self._rankings: dict[Job, float] = {}  # each with the time at which it is due
        self._ranked_at = 0.0
        self._closed = False
        self._fitting: set[Job] = set()
        self._fitter = ThreadPoolExecutor(1, "ds-widget-fit")
        self._thread = threading.Thread(target=self._run, name="ds-widget-cards", daemon=True)
        self._thread.start()

    def submit(self, work: Callable[[], Result]) -> Future[Result]:
        """Do some work after all that was submitted before."""
        future = Future[Result]()
        with self._changed:
            self._requests.append(partial(_fulfil, future, work))
            self._changed.notify()
        return future

    def rank(self, job: Job, delay: float) -> None:
        """Run a job once, however often it is asked for, when it is due and nothing else waits."""
        with self._changed:
            due = time.monotonic() + delay
            self._rankings[job] = min(due, self._rankings.get(job, due))
            self._changed.notify()

    def fit(self, job: Job) -> None:
        """Run a slow job on another thread, unless it is waiting there already."""

        def run() -> None:
            self._fitting.discard(job)
            _logged(job)

        if job not in self._fitting:
            self._fitting.add(job)
            self._fitter.submit(run)

    def close(self) -> None:
        """Finish the requests, and drop the rest."""
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._thread.join()
        self._fitter.shutdown(cancel_futures=True)

    def _run(self) -> None:
        while job := self._next():
            _logged(job)

    def _take_turn(self, ranking: Job) -> None:
        _logged(ranking)
        self._ranked_at = time.monotonic()

    def _next(self) -> Job | None:
        with self._changed:
            while not self._closed:
                now = time.monotonic()
                first = min(self._rankings, key=self._rankings.__getitem__, default=None)
                starved = now - self._ranked_at > LONGEST_WITHOUT_RANKING
                if first and self._rankings[first] <= now and (starved or not self._requests):
                    del self._rankings[first]
                    return partial(self._take_turn, first)
                if self._requests:
                    break
                self._changed.wait(self._rankings[first] - now if first else None)
            return self._requests.popleft() if self._requests else None


def _fulfil(future: Future[Result], work: Callable[[], Result]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)


def _logged(job: Job) -> None:
    try:
        job()
    except Exception:
        logging.getLogger("ds_widget").exception("A colleague's card failed to follow the project")
