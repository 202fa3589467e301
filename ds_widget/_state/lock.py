"""The lock around an open project, which neither the stop button nor a fork can leave held."""

import os
import threading
import weakref

from ds_widget._base import interrupts

_locks: "weakref.WeakSet[threading.RLock]" = weakref.WeakSet()
_held_for_fork: "list[threading.RLock]" = []
_registry = threading.RLock()


class ProjectLock:
    """A re-entrant lock. While the main thread holds it, the stop button is postponed."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        with _registry:
            _locks.add(self._lock)

    def __enter__(self) -> None:
        interrupts.postponed.__enter__()
        try:
            while not self._lock.acquire(timeout=0.05):
                interrupts.check()
        except BaseException:
            interrupts.postponed.__exit__()
            raise

    def __exit__(self, *exception: object) -> None:
        self._lock.release()
        interrupts.postponed.__exit__()


# A child has only the thread that forked. Had another been inside a project just then, its locks,
# and SQLite's, would stay held for ever. So a fork waits until none is.


def _take_all() -> None:
    _registry.acquire()
    for lock in list(_locks):
        lock.acquire()
        _held_for_fork.append(lock)


def _release_all() -> None:
    while _held_for_fork:
        _held_for_fork.pop().release()
    _registry.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_take_all, after_in_parent=_release_all, after_in_child=_release_all)
