"""Runs redraws in the background, seldom enough that they do not get in a worker's way."""

import threading
import time
from collections.abc import Callable


class Throttle:
    """Runs `work` soon after each `request`, and rests in between. Idle, it has no thread.

    A rest lasts `least` seconds, or `factor` times the processor time that the work took. The
    clock would also count waiting for a busy cell, which is no reason to rest.
    """

    def __init__(self, work: Callable[[], None], *, least: float, factor: float) -> None:
        self._work, self._least, self._factor = work, least, factor
        self._lock = threading.Lock()
        self._wanted = self._running = False
        self._stopped = threading.Event()
        self._rested = 0.0

    def request(self) -> None:
        with self._lock:
            self._wanted = True
            if not self._running and not self._stopped.is_set():
                self._running = True
                threading.Thread(target=self._run, name="ds-widget-redraw", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def rest_after(self, cost: float) -> float:
        return max(self._least, self._factor * cost)

    def _run(self) -> None:
        while not self._stopped.wait(max(self._rested - time.monotonic(), 0)):
            self._wanted = False
            start = time.thread_time()
            self._work()
            self._rested = time.monotonic() + self.rest_after(time.thread_time() - start)
            with self._lock:
                if not self._wanted:
                    self._running = False
                    return
