"""What a question holds of its audits."""

from collections.abc import Container
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ds_widget._base.ids import Id
from ds_widget._model.answers import NONE, Codes
from ds_widget._state.goal_audit import GoalAudit

GoldSource = Literal["given", "review", "audit"]


@dataclass(frozen=True, eq=False)
class Draw:
    """One audit's random sample. The questions that it was drawn for share it."""

    id: int  # of its event
    population: Codes  # sorted
    sample: list[int]  # in random order, which is the order of the card
    n: int  # that were asked for
    seed: int | None


class ReplacedGold(NamedTuple):
    label: int
    reviewed: bool


class Audits:
    """The draws and their answers. An answer stays what it was, whatever becomes of the gold."""

    def __init__(self) -> None:
        self.draws: list[Draw] = []
        self.goal_audit = GoalAudit()
        self.by_goal = False  # the latest audit has a goal, in place of a sample of a set size
        self.ended = False  # by the lead, so that it asks for nothing more
        self.answers: dict[int, int] = {}  # item -> label, or NONE if it was skipped; in order
        self.auditors: dict[int, Id | None] = {}  # by item
        self.replaced: dict[int, ReplacedGold] = {}  # by item
        self.withdrawn: set[int] = set()  # items that had an answer once
        self.early_gold: set[int] = set()  # items that were gold at the first draw
        self.relabelled: set[int] = set()  # items, since the first draw
        self.revision = 0  # grows with each change to the answers
        self.n_changes = 0  # to the goal, the draws or the end

    @property
    def is_started(self) -> bool:
        return bool(self.draws) or self.goal_audit.goal is not None

    @property
    def open_goal(self) -> float | None:
        """The goal that is being worked for, or watched over once it is shown."""
        return self.goal_audit.goal if self.by_goal and not self.ended else None

    def sample(self) -> list[int]:
        """Return the latest audit's items, in the order of their draw."""
        if self.by_goal:
            return list(self.goal_audit.place)
        return self.draws[-1].sample if self.draws else []

    def unanswered(self, removed: Container[int]) -> list[int]:
        """Return those of them that have neither an answer nor a skip."""
        return [item for item in self.sample() if item not in self.answers and item not in removed]

    def labels(self) -> dict[int, int]:
        """Return the answers that are no skip."""
        return {item: label for item, label in self.answers.items() if label != NONE}

    def recode(self, new_code: list[int]) -> None:
        """Follow a renumbering of the labels. An answer whose class has gone is asked for again."""
        self.answers = {
            item: label if label == NONE else new_code[label]
            for item, label in self.answers.items()
            if label == NONE or new_code[label] != NONE
        }
        self.replaced = {
            item: gold._replace(label=new_code[gold.label])
            for item, gold in self.replaced.items()
            if new_code[gold.label] != NONE
        }
