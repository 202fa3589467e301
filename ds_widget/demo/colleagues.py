"""Simulated workers who label the demo's tickets beside the user."""

import random
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from ds_widget._base.errors import InputError, StoreError
from ds_widget._base.throttle import Throttle
from ds_widget._project import Project
from ds_widget.demo.made_up_tickets import CLASSES, tickets

if TYPE_CHECKING:
    from ds_widget._jupyter.annotator import Annotator

HEAD_START = 12  # labels each, there from the start: enough for the charts to draw
ON_THEIR_OWN = 40  # labels each, after which they only keep pace with the user
SECONDS_APART = 1.2


@dataclass(frozen=True)
class Colleague:
    """Knows the class of a share of the tickets. Otherwise picks a `favourite`, or any class."""

    name: str
    knows: float
    seconds: float
    favourite: str | None = None

    def answer(self, ticket: str, label: str) -> tuple[str, float]:
        """Return an answer and the seconds that it took: the same every time."""
        dice = random.Random(f"{self.name} {ticket}")
        if dice.random() >= self.knows:
            label = self.favourite or dice.choice(list(CLASSES))
        return label, self.seconds * dice.uniform(0.6, 1.4)


COLLEAGUES = (
    Colleague("careful (simulated)", knows=0.95, seconds=6),
    Colleague("sloppy (simulated)", knows=0.65, seconds=2.5),
    Colleague("biased (simulated)", knows=0.65, seconds=4, favourite="bug"),
    Colleague("guessing (simulated)", knows=0, seconds=0.8),
)


def add_colleagues(annotator: "Annotator") -> None:
    """Let four simulated workers label the demo's tickets for as long as `annotator` is open.

    They wait for the user after a while, so that there is always work left.
    """
    project = annotator.project
    labels = tickets()["model_label"]
    labels = labels[labels.index.isin(project.items().index)]
    if labels.empty:
        raise InputError("The simulated colleagues know only the items of demo.tickets().")
    work_ahead(project, labels, up_to=HEAD_START)

    def take_turn() -> None:
        # The card tells the user when the store fails, and their next label brings another turn.
        with suppress(StoreError):
            if annotator.comm is not None and work_ahead(project, labels):
                throttle.request()

    annotator.add_class("dsw-scroll-here")  # "Run All Cells" would leave it out of sight
    throttle = Throttle(take_turn, least=SECONDS_APART, factor=0)
    annotator.on_annotation(lambda _: throttle.request())
    annotator.observe(lambda _: throttle.stop(), "comm")
    throttle.request()


def work_ahead(project: Project, labels: pd.Series, up_to: int | None = None) -> bool:
    """Give each colleague one more ticket, or `up_to` so many. Return whether any took one."""
    answers = project.annotations(include_excluded=True)
    simulated = answers["worker"].isin([colleague.name for colleague in COLLEAGUES])
    users = answers.loc[~simulated, "item_id"].tolist()
    # The user's tickets come first: overlap is what tells how reliable the user is.
    queue = [ticket for ticket in dict.fromkeys([*users, *labels.index]) if ticket in labels]
    turns = []
    for colleague in COLLEAGUES:
        own = set(answers.loc[answers["worker"] == colleague.name, "item_id"])
        room = min(ON_THEIR_OWN + len(users) - len(own), 1) if up_to is None else up_to - len(own)
        fresh = [ticket for ticket in queue if ticket not in own][: max(room, 0)]
        turns += [(turn, colleague, ticket) for turn, ticket in enumerate(fresh)]
    for _, colleague, ticket in sorted(turns, key=lambda turn: turn[0]):
        label, seconds = colleague.answer(ticket, labels[ticket])
        project.record(ticket, worker=colleague.name, label=label, seconds=seconds)
    return bool(turns)
