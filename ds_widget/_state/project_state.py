"""What a project holds at one moment. Only the events in `events.py` change it."""

import numpy as np

from ds_widget._base.ids import Id
from ds_widget._base.policy import Policy
from ds_widget._model.answers import NONE, Answers, Codes
from ds_widget._state.answer_table import AnswerTable
from ds_widget._state.codebook import Codebook
from ds_widget._state.item_contents import ItemContents


class ProjectState:
    """Items, workers, classes, answers and rules. Each of the first three goes by its code."""

    def __init__(self) -> None:
        self.seq = 0  # of the last event applied
        self.created = 0.0  # the time of the first
        self.items = Codebook("item id")
        self.workers = Codebook("worker")
        self.classes = Codebook("class")
        self.answers = AnswerTable()
        self.first_answers: list[int] = []  # the ids of the answers that brought a new worker
        self.contents = ItemContents()
        self.descriptions: dict[Id, str] = {}
        self.first_classes: list[int] = []  # those that the project was made with
        self.policy = Policy()
        self.earlier_policy = self.policy  # the last one that was not solo
        self.declared_policy: Policy | None = None  # the last one given to the constructor
        self.guidelines = ""
        self.gold: dict[int, int] = {}  # item -> class
        self.reviewed: dict[int, None] = {}  # items whose gold was set in review, in that order
        self.skips: dict[int, tuple[int, int]] = {}  # id -> item, worker
        self.skip_notes: dict[int, str] = {}  # by id
        self.had_gold: set[int] = set()  # items, though it may have been cleared since
        self.undone_skips: set[tuple[int, int]] = set()  # item, worker
        self.excluded: set[int] = set()
        self.models: set[int] = set()
        self.groups: dict[int, int] = {}  # worker -> the id of the event that grouped them

    def coded_answers(self) -> Answers:
        """Return the current answers, in the order of their arrival."""
        sizes = len(self.items), len(self.workers), len(self.classes)
        return Answers(*self.answers.codes(self.answers.current_rows()), *sizes)

    def gold_codes(self) -> Codes:
        """Return each item's gold class, or NONE."""
        gold = np.full(len(self.items), NONE)
        gold[list(self.gold)] = list(self.gold.values())
        return gold

    def voices(self) -> Codes:
        """Return whose vote each worker's counts as: shared within a group, NONE if excluded."""
        voice = np.arange(len(self.workers))
        first: dict[int, int] = {}
        for worker, group in self.groups.items():
            voice[worker] = first.setdefault(group, worker)
        voice[list(self.excluded)] = NONE
        return voice

    def skipped(self, worker: int) -> dict[int, int]:
        """Return a worker's skips, as id -> item."""
        return {id: item for id, (item, by) in self.skips.items() if by == worker}

    def enrol(self, worker: Id) -> int:
        """Return a worker's code, giving a newcomer the next one."""
        code = self.workers.find(worker)
        if code is None:
            code = self.workers.add(worker)
            self.answers.add_worker()
        return code
