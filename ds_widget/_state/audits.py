"""What a question holds of its audits."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from ds_widget._base.ids import Id
from ds_widget._model.answers import NONE, Codes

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
        self.answers: dict[int, int] = {}  # item -> label, or NONE if it was skipped; in order
        self.auditors: dict[int, Id | None] = {}  # by item
        self.replaced: dict[int, ReplacedGold] = {}  # by item
        self.withdrawn: set[int] = set()  # items that had an answer once
        self.early_gold: set[int] = set()  # items that were gold at the first draw
        self.relabelled: set[int] = set()  # items, since the first draw
        self.revision = 0  # grows with each change to the answers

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
