"""Workers as the panels show them, and which few of a crowd to show."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ds_widget._ids import Id
from ds_widget._ui.panels.colours import PALETTE
from ds_widget._ui.panels.markup import Node, cut, span, swatch
from ds_widget._ui.panels.words import percent

NO_OVERLAP = "too little overlap"
MOST_SHOWN = len(PALETTE)


@dataclass(frozen=True)
class Worker:
    """A row of `workers()`, with a colour."""

    id: Id
    colour: str
    n_annotations: int
    accuracy: float
    low: float
    high: float
    seconds: float
    flags: tuple[str, ...]
    model: bool
    excluded: bool

    @classmethod
    def from_row(cls, worker: Id, row: Any, colour: str) -> "Worker":
        return cls(
            worker,
            colour,
            row.n_annotations,
            row.accuracy,
            row.accuracy_low,
            row.accuracy_high,
            row.seconds,
            split_flags(row.flags),
            model=row.kind == "model",
            excluded=row.excluded,
        )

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


def split_flags(text: str) -> tuple[str, ...]:
    return tuple(flag.strip() for flag in text.split(",") if flag.strip())


def assessed(table: pd.DataFrame) -> pd.Series:
    """Return `Worker.assessed` for every row."""
    return (table["n_annotations"] > 0) & ~table["flags"].str.contains(NO_OVERLAP, regex=False)


def choose(
    table: pd.DataFrame, limit: int, *, chosen: Sequence[Id], search: str = "", order: str = ""
) -> list[Id]:
    """Return at most `limit` workers of `table`, the most accurate first.

    The `chosen` always have a place. The other places go to those who match `search`: in the
    `order` "best" or "worst", or else half to the flagged and the rest to the most active.
    """
    accuracy = table["accuracy"].where(assessed(table))
    pool = table.sort_values("n_annotations", ascending=False, kind="stable")
    wanted = search.strip().casefold()
    if wanted:
        pool = pool.loc[[wanted in str(worker).casefold() for worker in pool.index]]
    if order in ("best", "worst"):
        # By the far end of the interval, so that three lucky answers do not top the list.
        bound = pool["accuracy_high"] if order == "worst" else -pool["accuracy_low"]
        first = bound[assessed(pool)].sort_values(kind="stable").index
    else:
        flagged = pool["excluded"] | ~pool["flags"].isin(["", NO_OVERLAP])
        first = pool.index[flagged][: limit // 2]
    exact = [worker for worker in pool.index.tolist() if wanted == str(worker).casefold()]
    present = [worker for worker in chosen if worker in table.index]
    few = list(dict.fromkeys([*present, *exact, *first.tolist(), *pool.index.tolist()]))[:limit]
    ranks = accuracy.fillna(-1).to_dict()
    return sorted(few, key=lambda worker: -ranks[worker])
