"""Calls the user's function: several at a time, async or not, and again after a failure."""

import asyncio
import inspect
import os
import re
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from time import perf_counter
from typing import Any, NamedTuple

from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception_type,
    stop_after_attempt,
    wait_exponential,
    wait_random,
)

FIRST_WAIT, LONGEST_WAIT = 0.5, 60.0  # seconds before a retry
_RATE_LIMIT = re.compile(r"\b429\b|rate.?limit|too.?many.?requests", re.IGNORECASE)


class Returned(NamedTuple):
    value: Any
    seconds: float  # that the last attempt took


class _Stopped(BaseException):
    """Ends a call that was waiting when the run ended."""


class Caller:
    """Runs calls until it is closed. With a concurrency of 1, they run on the caller's thread."""

    def __init__(self, function: Callable[[Any], object], concurrency: int, retries: int) -> None:
        self._function, self._retries = function, retries
        self._pool = ThreadPoolExecutor(concurrency, "ds-widget-ask") if concurrency > 1 else None
        self._coroutines: set[Future[Any]] = set()
        self._changed = threading.Condition()
        self._n_limited = 0  # calls that met a rate limit, and are not through yet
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
        limited = False

        def note_limit(attempt: RetryCallState) -> None:
            nonlocal limited
            if not limited and _is_rate_limit(_error_of(attempt)):
                limited = True
                self._count_limited(1)

        # New calls would use up the allowance while the refused ones wait, and starve them.
        self._wait(lambda: not self._n_limited, None)
        retrying = Retrying(
            retry=retry_if_exception_type(Exception),
            stop=stop_after_attempt(1 + self._retries),
            wait=_backoff,
            before_sleep=note_limit,
            sleep=lambda seconds: self._wait(lambda: False, seconds),
            reraise=True,
        )
        try:
            return retrying(self._attempt, argument)
        finally:
            if limited:
                self._count_limited(-1)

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
            value = coroutine.result()
        return Returned(value, perf_counter() - start)

    def _wait(self, until: Callable[[], bool], seconds: float | None) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._closed or until(), seconds)
        if self._closed:
            raise _Stopped

    def _count_limited(self, change: int) -> None:
        with self._changed:
            self._n_limited += change
            self._changed.notify_all()


def _backoff(attempt: RetryCallState) -> float:
    """Double the wait with each attempt, but wait at least as long as a server has asked."""
    doubling = wait_exponential(FIRST_WAIT, LONGEST_WAIT) + wait_random(0, FIRST_WAIT)
    return max(doubling(attempt), min(_retry_after(_error_of(attempt)), LONGEST_WAIT))


def _error_of(attempt: RetryCallState) -> BaseException | None:
    return attempt.outcome.exception() if attempt.outcome else None


def _retry_after(error: BaseException | None) -> float:
    """Read the header Retry-After from the error of an HTTP client, if it has one."""
    headers = getattr(getattr(error, "response", error), "headers", None)
    seconds = str(headers.get("Retry-After", "") if hasattr(headers, "get") and headers else "")
    return float(seconds) if re.fullmatch(r"\d+(\.\d+)?", seconds) else 0.0


def _is_rate_limit(error: BaseException | None) -> bool:
    return bool(_retry_after(error) or _RATE_LIMIT.search(f"{type(error).__name__} {error}"))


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
