"""What a question holds of its audit with a goal."""

from collections.abc import Callable
from typing import NamedTuple

from ds_widget._base.questions import Label


class NotedLabel(NamedTuple):
    """The label that the proof is about, as it was exported before an item could be drawn."""

    coded: Label | None  # None if its class has gone
    edition: int  # of the item's content
    since: int  # the first draw that could have found this label
    open_since: int  # the first that could have found the item


class GoalAudit:
    """One run of draws, which goes on when the goal is changed, or set again after an end."""

    def __init__(self) -> None:
        self.goal: float | None = None  # the latest
        self.seed: int | None = None
        self.only: list[int] | None = None  # the items that it is about, unless that is all
        self.noted: dict[int, NotedLabel] = {}  # by item; a drawn item keeps its own
        self.place: dict[int, int] = {}  # item -> the number of its draw, in that order
        self.chances: list[float] = []  # by draw
        self.stakes: list[float] = []
        self.history: dict[int, float] = {}  # items checked -> the accuracy that was shown then
        self.n_expected = 0  # checks in all, by the latest plan
        self.is_shown = False  # the goal, at the last look
        self.was_shown = False  # this goal, at any look

    def recode(self, new: Callable[[Label], Label | None]) -> None:
        """Follow a renumbering of the classes."""
        labels = {each.coded for each in self.noted.values()}
        recoded = {label: None if label is None else new(label) for label in labels}
        self.noted = {i: each._replace(coded=recoded[each.coded]) for i, each in self.noted.items()}
