"""The colours of workers and of statuses."""

import threading
import weakref
from collections.abc import Mapping

from ds_widget._base.ids import Id

# Okabe and Ito's palette for colour-blind readers. Its black and yellow each vanish on one of
# Jupyter's themes, and give way to a violet and a grey.
PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#6f4fc4", "#8c8c8c")

STATUS = {
    "gold": "#e6b800",
    "done": "#009e73",
    "contested": "#d55e00",
    "open": "#56b4e9",
    "unlabelled": "rgba(140, 140, 140, 0.35)",
}
INK = "var(--dsw-ink)"
PAPER = "var(--dsw-paper)"
ACCENT = "var(--dsw-accent)"

_given: weakref.WeakKeyDictionary[object, dict[Id, str]] = weakref.WeakKeyDictionary()
_lock = threading.Lock()


def worker_colours(project: object, arrivals: Mapping[Id, int]) -> dict[Id, str]:
    """Return a different colour for each of a few workers, given the order they joined in.

    That order decides, so colleagues see the same colours. In a crowd, workers keep their colour
    in all of the project's widgets until it meets itself: then the later in `arrivals` gives way.
    """
    with _lock:
        given = _given.setdefault(project, {})
        holders: dict[str, Id] = {}
        for worker in sorted(arrivals, key=lambda worker: worker not in given):
            own = given.get(worker, PALETTE[arrivals[worker] % len(PALETTE)])
            holders.setdefault(own, worker)
        free = [colour for colour in PALETTE if colour not in holders]
        displaced = [worker for worker in arrivals if worker not in holders.values()]
        holders |= zip(free, displaced, strict=False)
        colours = {worker: colour for colour, worker in holders.items()}
        given |= colours
        return colours
