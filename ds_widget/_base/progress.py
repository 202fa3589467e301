"""A progress bar, in a notebook or on a terminal, for work that has taken over a second."""

import sys
import threading
import time
from contextvars import ContextVar
from functools import partial
from secrets import token_hex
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
            self._bar = _bar_for(self._doing, self._total, self._count, self._unit)


def _bar_for(doing: str, total: int | None, done: int, unit: str) -> Any:
    from tqdm import tqdm

    in_notebook = notebook_options()
    return tqdm(
        desc=doing,
        total=total,
        initial=done,
        unit=f" {unit}",
        unit_scale=(total or done) > 9999,
        leave=False,
        disable=False if in_notebook else None,  # None is off, unless it goes to a terminal
        **in_notebook,
    )


def notebook_options() -> dict[str, Any]:
    """Return what makes tqdm draw in a notebook's cell, or nothing outside a notebook."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    options = {"ncols": 90, "position": 0}
    return {"file": _CellOutput(shell), **options} if hasattr(shell, "kernel") else {}


class _CellOutput:
    """Shows the last line written to it in one output of a cell, and ends empty.

    tqdm's own bar for notebooks is a widget, which leaves an error in a notebook that is reloaded.
    """

    encoding = "utf-8"

    def __init__(self, shell: Any) -> None:
        self._publish = partial(shell.display_pub.publish, transient={"display_id": token_hex(8)})
        self._shown: str | None = None

    def write(self, text: str) -> None:
        line = text.strip()
        if text and line != self._shown:
            self._publish({"text/plain": line} if line else {}, update=self._shown is not None)
            self._shown = line

    def flush(self) -> None:
        """Each line is sent as it is written."""
