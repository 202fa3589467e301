"""Calls the user's function: several at a time, async or not, and again after a failure."""

import asyncio
import inspect
import math
import os
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache
from time import monotonic, perf_counter
from typing import Any, NamedTuple

from ds_widget._work.llms.retrying import Fault

DEFAULT_RETRIES = 2  # as in the clients of OpenAI and Anthropic
# On Windows the stop button wakes no waiting thread, so no wait is longer than this, in seconds.
GLANCE = 0.1


class Returned(NamedTuple):
    value: Any
    seconds: float | None  # that the last attempt took


class _Stopped(BaseException):
    """Ends a call that was waiting when the run ended."""


class Caller:
    """Runs calls until it is closed. With a concurrency of 1, they run on the caller's thread."""

    def __init__(
        self, function: Callable[[Any], object], concurrency: int, retries: int | None
    ) -> None:
        self._function, self._retries = function, retries
        self._pool = ThreadPoolExecutor(concurrency, "ds-widget-ask") if concurrency > 1 else None
        self._coroutines: set[Future[Any]] = set()
        self._changed = threading.Condition()
        self._n_limited = 0  # calls that met a rate limit, and are not through yet
        self._quiet_until = 0.0  # the time before which the server wants no call
        self._n_returned = 0
        self._closed = False

    def start(self, argument: object) -> Future[Returned]:
        """Call the function with one argument."""
        if self._pool is not None:
            return self._pool.submit(self._call, argument)
        future = Future[Returned]()
        try:
            future.set_result(self._call(argument))
        except Exception as error:
            future.set_exception(error)
        return future

    def close(self) -> None:
        """Start no more calls. One that has begun on a thread cannot be stopped, and is left."""
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for coroutine in list(self._coroutines):
            coroutine.cancel()
        if self._pool is not None:
            self._pool.shutdown(wait=False, cancel_futures=True)

    def _call(self, argument: object) -> Returned:
        # New calls would use up the allowance while the refused ones wait, and starve them.
        self._wait(lambda: not self._n_limited and monotonic() >= self._quiet_until)
        n_failed, n_counted, is_limited, n_returned = 0, 0, False, self._n_returned
        try:
            while True:
                try:
                    return self._attempt(argument)
                except Exception as error:
                    fault, n_failed = Fault.of(error), n_failed + 1
                    # While other calls get through, a rate limit only means waiting for a turn.
                    is_queuing = fault.is_rate_limit and self._n_returned > n_returned
                    n_counted += not (is_queuing and self._retries is None)
                    n_returned = self._n_returned
                    if fault.asked_wait and not fault.is_too_long:
                        self._quiet_until = max(self._quiet_until, monotonic() + fault.asked_wait)
                    if n_counted > self._retries_after(fault):
                        raise
                if fault.is_rate_limit and not is_limited:
                    is_limited = True
                    self._count_limited(1)
                self._wait(lambda: False, fault.pause(n_failed))
        finally:
            if is_limited:
                self._count_limited(-1)

    def _retries_after(self, fault: Fault) -> int:
        """Return how often to try again. Only the user's own number covers unknown errors."""
        if fault.may_pass is False or fault.is_too_long:
            return 0
        if fault.is_other_loop:  # the client drops that connection, and opens one on this loop
            return max(self._retries or 0, DEFAULT_RETRIES)
        if self._retries is None:
            return DEFAULT_RETRIES if fault.may_pass else 0
        return self._retries

    def _attempt(self, argument: object) -> Returned:
        start, value = perf_counter(), self._function(argument)
        if inspect.isawaitable(value):
            with self._changed:  # so that only one thread makes the loop
                loop = _loop(os.getpid())
            coroutine = asyncio.run_coroutine_threadsafe(_awaited(value), loop)
            self._coroutines.add(coroutine)
            if self._closed:
                coroutine.cancel()
            coroutine.add_done_callback(self._coroutines.discard)
            while not coroutine.done():
                wait([coroutine], GLANCE)
            value = coroutine.result()
        self._n_returned += 1
        return Returned(value, perf_counter() - start)

    def _wait(self, until: Callable[[], bool], seconds: float = math.inf) -> None:
        end = monotonic() + seconds
        with self._changed:
            while not (self._closed or until()) and (left := end - monotonic()) > 0:
                self._changed.wait(min(left, GLANCE))
        if self._closed:
            raise _Stopped

    def _count_limited(self, change: int) -> None:
        with self._changed:
            self._n_limited += change
            self._changed.notify_all()


async def _awaited(value: Awaitable[Any]) -> Any:
    return await value


@cache
def _loop(process: int) -> asyncio.AbstractEventLoop:
    """Return this process's loop for users' coroutines.

    A notebook's own loop is busy running the cell. This one is never closed, because an async
    client keeps its connections on the loop that first used it.
    """
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="ds-widget-async", daemon=True).start()
    return loop
