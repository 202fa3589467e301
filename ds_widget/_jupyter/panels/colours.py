"""The colours of workers and of statuses."""

import threading
import weakref
from collections import Counter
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

_given: weakref.WeakKeyDictionary[object, dict[Id, str]] = weakref.WeakKeyDictionary()
_lock = threading.Lock()


def worker_colours(project: object, arrivals: Mapping[Id, int]) -> dict[Id, str]:
    """Return the colours of workers who are shown together, given the order they joined in.

    The order decides, so colleagues see the same colours. In a crowd, a worker whose colour is
    on screen already takes a free one. Either way they keep it, in all of the project's widgets.
    """
    with _lock:
        given = _given.setdefault(project, {})
        used = Counter(given[worker] for worker in arrivals if worker in given)
        for worker in sorted(arrivals.keys() - given.keys(), key=arrivals.__getitem__):
            own = PALETTE[arrivals[worker] % len(PALETTE)]
            given[worker] = min((own, *PALETTE), key=used.__getitem__)
            used[given[worker]] += 1
        return {worker: given[worker] for worker in arrivals}
