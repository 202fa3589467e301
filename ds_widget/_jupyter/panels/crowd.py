"""Workers as the panels show them, and which few of a crowd to show."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import pandas as pd

from ds_widget._base.ids import Id
from ds_widget._base.wording import percent
from ds_widget._jupyter.panels.colours import PALETTE
from ds_widget._jupyter.panels.markup import Node, cut, span, swatch

NO_OVERLAP = "too little overlap"
MOST_SHOWN = len(PALETTE)


class Worker(NamedTuple):
    """A row of `workers()`. It gets its colour when it is shown."""

    id: Id
    n_annotations: int
    accuracy: float
    low: float
    high: float
    seconds: float
    excluded: bool
    model: bool
    flags: tuple[str, ...]
    colleague: bool  # and not a name in an import
    colour: str = ""

    @property
    def assessed(self) -> bool:
        """Whether the accuracy rests on enough evidence to be stated."""
        return self.n_annotations > 0 and NO_OVERLAP not in self.flags

    @property
    def concerns(self) -> list[str]:
        """The flags that are about the worker, and not about the evidence."""
        return [flag for flag in self.flags if flag != NO_OVERLAP]

    def name(self) -> Node:
        """Return the name with its colour, the same in every panel."""
        return span(
            "inline",
            swatch(self.colour, model=self.model),
            cut(self.id, "excluded" if self.excluded else ""),
            span("badge", "model") if self.model else None,
        )

    def estimate(self) -> str:
        if not self.assessed:
            return "Too little overlap with others to say how accurate."
        interval = f"{percent(self.low)} to {percent(self.high)}"
        return f"{percent(self.accuracy)} accurate (95% interval: {interval})."


@cache
def split_flags(text: str) -> tuple[str, ...]:
    return tuple(flag.strip() for flag in text.split(",") if flag.strip())


def read_workers(table: pd.DataFrame, colleagues: set[Id]) -> dict[Id, Worker]:
    """Return the rows as plain values: on tables this small, pandas is most of a redraw's cost."""
    names = ["n_annotations", "accuracy", "accuracy_low", "accuracy_high", "seconds", "excluded"]
    ids = table.index.tolist()
    columns = [
        *(table[name].tolist() for name in names),
        [kind == "model" for kind in table["kind"].tolist()],
        map(split_flags, table["flags"].tolist()),
        [worker in colleagues for worker in ids],
    ]
    return dict(zip(ids, map(Worker, ids, *columns), strict=True))


def choose(
    crowd: Mapping[Id, Worker], limit: int, chosen: Sequence[Id], search: str, order: str
) -> list[Id]:
    """Return at most `limit` of the crowd, the most accurate first.

    The `chosen` always have a place. The other places go to those who match `search`: in the
    `order` "best" or "worst", or else half to the flagged and the rest to the most active,
    colleagues before an imported crowd.
    """
    wanted = search.strip().casefold()
    pool = [worker for worker in crowd.values() if wanted in str(worker.id).casefold()]
    pool.sort(key=lambda worker: (not worker.colleague, -worker.n_annotations))
    if order in ("best", "worst"):
        # By the far end of the interval, so that a few lucky answers do not top the list.
        first = [worker for worker in pool if worker.assessed]
        first.sort(key=lambda worker: worker.high if order == "worst" else -worker.low)
    else:
        first = [worker for worker in pool if worker.concerns or worker.excluded][: limit // 2]
    exact = [worker for worker in pool if wanted == str(worker.id).casefold()]
    ids = [*(each for each in chosen if each in crowd), *(w.id for w in (*exact, *first, *pool))]
    few = list(dict.fromkeys(ids))[:limit]
    return sorted(few, key=lambda each: -crowd[each].accuracy if crowd[each].assessed else 1)
