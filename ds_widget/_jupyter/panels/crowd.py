"""Workers as the panels show them, and which few of a crowd to show."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import pandas as pd

from ds_widget._base.ids import Id
from ds_widget._base.wording import percent
from ds_widget._jupyter.panels.colours import PALETTE
from ds_widget._jupyter.panels.markup import Node, cut, span, swatch
from ds_widget._kinds.kind import Kind
from ds_widget._kinds.results import Figures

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
    kind: type[Kind]  # of the question
    figures: Figures
    colour: str = ""

    @property
    def assessed(self) -> bool:
        """Whether the accuracy rests on enough evidence to be stated."""
        unknown = math.isnan(self.accuracy)
        return self.n_annotations > 0 and NO_OVERLAP not in self.flags and not unknown

    @property
    def concerns(self) -> list[str]:
        """The flags that are about the worker, and not about the evidence."""
        return [flag for flag in self.flags if flag != NO_OVERLAP]

    @property
    def marks(self) -> list[str]:
        """Why the lead should be able to find this worker."""
        return ["excluded"] * self.excluded + self.concerns

    def name(self) -> Node:
        """Return the name with its colour, the same in every panel."""
        return span(
            "inline",
            swatch(self.colour, model=self.model),
            cut(self.id, "excluded" if self.excluded else ""),
            span("badge", "model") if self.model else None,
        )

    def rating(self) -> str:
        return f"{percent(self.accuracy)} {self.kind.terms.rated}"

    def estimate(self) -> str:
        if not self.assessed:
            return "Too little overlap with others to say how accurate."
        interval = f"{percent(self.low)} to {percent(self.high)}"
        text = f"{self.rating()} (95% interval: {interval})."
        return f"{text} {self.kind.results.about_worker(self.figures)}".rstrip()


@dataclass(frozen=True)
class WorkerFilter:
    """Which workers of a crowd the user wants to see."""

    search: str = ""
    order: str = "notable"  # or "flagged", "best" or "worst", which come in pages
    page: int = 0


@cache
def split_flags(text: str) -> tuple[str, ...]:
    return tuple(flag.strip() for flag in text.split(",") if flag.strip())


def read_workers(table: pd.DataFrame, colleagues: set[Id], kind: type[Kind]) -> dict[Id, Worker]:
    """Return the rows as plain values: on tables this small, pandas is most of a redraw's cost."""
    names = ["n_annotations", "accuracy", "accuracy_low", "accuracy_high", "seconds", "excluded"]
    ids, every = table.index.tolist(), table.columns.tolist()
    further = {
        n: table[n].tolist() for n in every[every.index("accuracy_high") + 1 : every.index("flags")]
    }
    columns = [
        *(table[name].tolist() for name in names),
        [each == "model" for each in table["kind"].tolist()],
        map(split_flags, table["flags"].tolist()),
        [worker in colleagues for worker in ids],
        [kind] * len(ids),
        [{name: own[at] for name, own in further.items()} for at in range(len(ids))],
    ]
    return dict(zip(ids, map(Worker, ids, *columns), strict=True))


def choose(
    crowd: Mapping[Id, Worker], limit: int, chosen: Sequence[Id], wanted: WorkerFilter
) -> list[Id]:
    """Return at most `limit` of the crowd: the `chosen`, and those whom the filter puts first.

    They come in the order of their accuracy, which for "worst" starts with the lowest.
    """
    ranked = _ranked(crowd, limit, wanted)
    if wanted.order != "notable":
        # A page leaves one place free, so that selecting a worker pushes nobody off it.
        size = limit - 1
        ranked = ranked[wanted.page % count_pages(crowd, limit, wanted) * size :][:size]
    few = list(dict.fromkeys([*chosen, *(worker.id for worker in ranked)]))[:limit]
    sign = 1 if wanted.order == "worst" else -1
    return sorted(few, key=lambda each: sign * crowd[each].accuracy if crowd[each].assessed else 2)


def count_pages(crowd: Mapping[Id, Worker], limit: int, wanted: WorkerFilter) -> int:
    if wanted.order == "notable":
        return 1
    return max(math.ceil(len(_ranked(crowd, limit, wanted)) / (limit - 1)), 1)


def _ranked(crowd: Mapping[Id, Worker], limit: int, wanted: WorkerFilter) -> list[Worker]:
    """Return the workers who match the search, in the order in which they get a place."""
    search = wanted.search.strip().casefold()
    pool = [worker for worker in crowd.values() if search in str(worker.id).casefold()]
    pool.sort(key=lambda worker: (worker.excluded, not worker.colleague, -worker.n_annotations))
    # By the far end of the interval, so that a few lucky answers do not top the list.
    if wanted.order == "best":
        return sorted(pool, key=lambda worker: -worker.low if worker.assessed else 2)
    if wanted.order == "worst":
        return sorted(pool, key=lambda worker: worker.high if worker.assessed else 2)
    marked = [worker for worker in pool if worker.marks]
    if wanted.order == "flagged":
        return marked
    exact = [worker for worker in pool if search == str(worker.id).casefold()]
    # Flags that nobody has acted on may take all but two places, and the excluded fill up to half.
    n_flagged = sum(not worker.excluded for worker in marked)
    first = marked[: min(max(n_flagged, limit // 2), limit - 2)]
    return [*exact, *first, *pool]
