"""What a project holds of the models that were tried, and of the instructions given."""

from collections.abc import Sequence
from typing import NamedTuple

from ds_widget._base.ids import Id
from ds_widget._base.questions import Label
from ds_widget._kinds.kind import Kind
from ds_widget._model.answers import NONE


class Instructions(NamedTuple):
    """The guidelines, or a model's prompt, from one event on."""

    id: int  # of the event
    time: float
    text: str
    worker: Id | None = None  # None for the guidelines
    model: str | None = None
    examples: tuple[int, ...] = ()  # items that were shown with their gold
    question: str | None = None  # if the prompt asked only one of several


class Trial(NamedTuple):
    """An answer that is no vote. Its note stays in the log, where an erasure finds it."""

    id: int  # of the event
    label: Label  # coded
    edition: int  # of the item


class Trials:
    """One question's trial answers."""

    def __init__(self) -> None:
        self.by_worker: dict[Id, dict[int, Trial]] = {}  # then by item

    def recode(self, kind: Kind, new_class: Sequence[int]) -> None:
        """Follow a renumbering of the classes, after which the question is `kind`."""

        def new(own: int) -> int | None:
            return None if new_class[own] == NONE else new_class[own]

        for worker, own in self.by_worker.items():
            self.by_worker[worker] = {
                item: trial._replace(label=label)
                for item, trial in own.items()
                if (label := kind.recode(trial.label, new)) is not None
            }
