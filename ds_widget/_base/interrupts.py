"""Holds the stop button back while a lock is held or a change is half made.

Python can raise KeyboardInterrupt between any two steps, also on the way into or out of a `with`
block. A notebook then keeps the traceback, and with it the open transaction. So inside
`postponed`, a press only takes effect at the next `check`, or at the end of the block.
"""

# The wrappers in `signal` are slow enough to show in the time that an answer takes to save.
import _signal as signal  # type: ignore[import-not-found]
import threading
from collections.abc import Callable
from types import FrameType


class _Postponed:
    """Only the main thread is ever interrupted, so on other threads this does nothing."""

    def __init__(self) -> None:
        self._depth = 0
        self._handler: Callable[[int, FrameType | None], object] | None = None  # the user's own
        self._pressed = False

    def __enter__(self) -> None:
        if threading.current_thread() is threading.main_thread():
            if not self._depth and callable(handler := signal.getsignal(signal.SIGINT)):
                self._pressed, self._handler = False, handler
                signal.signal(signal.SIGINT, self._note)
            self._depth += 1

    def __exit__(self, *exception: object) -> None:
        if threading.current_thread() is threading.main_thread():
            self._depth -= 1
            if not self._depth and self._handler is not None:
                handler, self._handler = self._handler, None
                signal.signal(signal.SIGINT, handler)
                if self._pressed:
                    handler(signal.SIGINT, None)

    def check(self) -> None:
        """Raise an interrupt that waits. Long work calls this wherever it can safely stop."""
        if (
            self._pressed
            and self._handler
            and threading.current_thread() is threading.main_thread()
        ):
            self._pressed = False
            self._handler(signal.SIGINT, None)

    def _note(self, number: int, frame: FrameType | None) -> None:
        self._pressed = True


postponed = _Postponed()
check = postponed.check
