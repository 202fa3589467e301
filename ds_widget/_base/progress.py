"""A progress bar, in a notebook or on a terminal, for work that has taken over a second."""

import threading
import time
from contextvars import ContextVar
from typing import Any, Self

from ds_widget._base import interrupts

DELAY = 1.0  # seconds

_due: ContextVar[float | None] = ContextVar("due", default=None)  # of the outermost work's bar


class Progress:
    """Counts the steps of some work. Each step is also a place for the stop button to act.

    The delay runs from the outermost `Progress`, so a job of several short parts gets a bar too.
    Work on a background thread shows nothing.

    >>> with Progress("Reading", total=2) as progress:
    ...     progress.update(2)
    """

    def __init__(self, doing: str, total: int | None = None, unit: str = "rows") -> None:
        self._doing, self._total, self._unit = doing, total, unit
        self._count = 0
        self._due = float("inf")
        self._outer: float | None = None
        self._bar: Any = None

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():
            self._outer = _due.get()
            self._due = self._outer or time.monotonic() + DELAY
            _due.set(self._due)
        return self

    def __exit__(self, *exception: object) -> None:
        _due.set(self._outer)
        if self._bar is not None:
            self._bar.close()

    def update(self, steps: int = 1) -> None:
        interrupts.check()
        self._count += steps
        if self._bar is not None:
            self._bar.update(steps)
        elif time.monotonic() >= self._due:
            # Made only now: in a notebook even a bar that never shows is three widgets.
            from tqdm.auto import tqdm

            self._bar = tqdm(
                desc=self._doing,
                total=self._total,
                initial=self._count,
                unit=f" {self._unit}",
                unit_scale=(self._total or self._count) > 9999,
                leave=False,
                disable=None,  # unless it goes to a notebook or a terminal
            )
