"""Calls to a model on a thread of their own, so that a screen can follow and stop them."""

import threading
from collections.abc import Callable

from ds_widget._jupyter.tab.form import explain

JobWatch = Callable[[int, int], bool]


class ModelJob:
    """Runs `work`, which reports its progress to the function that it is given."""

    def __init__(
        self, title: str, work: Callable[[JobWatch], object], on_change: Callable[[], object]
    ) -> None:
        self.title, self.n_done, self.n_expected = title, 0, 0
        self.is_running, self.is_stopping = True, False
        self.result: object = None
        self.problem: str | None = None
        self._on_change = on_change
        self._thread = threading.Thread(
            target=self._run, args=[work], name="ds-widget-model", daemon=True
        )
        self._thread.start()

    def stop(self, patience: float = 0) -> None:
        """Have it start no more calls. The answers that have arrived are saved."""
        self.is_stopping = True
        self._thread.join(patience)

    def _watch(self, n_done: int, n_expected: int) -> bool:
        if (n_done, n_expected) != (self.n_done, self.n_expected):
            self.n_done, self.n_expected = n_done, n_expected
            self._on_change()
        return not self.is_stopping

    def _run(self, work: Callable[[JobWatch], object]) -> None:
        try:
            self.result = work(self._watch)
        except Exception as error:
            self.problem = explain(error)
        finally:
            self.is_running = False
            self._on_change()
