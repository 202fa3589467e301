"""A file's annotations once they are clean, and the account of what was left out."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from ds_widget._base import cells, marks
from ds_widget._base.ids import Id, id_index
from ds_widget._base.messages import joined
from ds_widget._io.coded_column import CodedColumn, Mask
from ds_widget._io.formats import TOOLS
from ds_widget._io.options import ReadOptions
from ds_widget._io.raw import RawAnnotations


@dataclass
class CleanAnnotations:
    """One question's rows as clean, parallel columns. Rows that are no vote have no label."""

    name: str
    format: str
    options: ReadOptions
    raw: RawAnnotations
    typed: bool
    item: CodedColumn
    worker: CodedColumn
    label: CodedColumn
    skipped: Mask
    notes: list[str]
    left_out: Counter[str] = field(default_factory=Counter)
    unused: list[str] = field(default_factory=list)  # notes on mappings that found no use
    class_spellings: list[list[Id]] = field(default_factory=list)  # each was made one class

    @property
    def tool_ids(self) -> bool:
        """Whether a labelling tool made up the items' ids, so that they may not be the user's."""
        return self.format in TOOLS and self.options.item is None

    @property
    def sheet_errors(self) -> set[Id]:
        """The values that stand for a spreadsheet's failure, unless the user has such a class."""
        own = {*self.options.question.classes, *(self.options.classes or ())}
        return {error for error in cells.SHEET_ERRORS if error not in own}

    def annotations(self) -> pd.DataFrame:
        """Return the votes, in the file's order."""
        rows = ~self.label.missing if self.label.missing.any() else slice(None)
        columns = {"item_id": self.item, "worker": self.worker, "label": self.label}
        votes = {name: names.array(rows) for name, names in columns.items()}
        return pd.DataFrame({**votes, **self.marks_at(rows)}, copy=False)

    def marks_at(self, rows: Mask | slice) -> dict[str, Any]:
        """Return the columns that say who is a model and who saw others' answers, if any do."""
        columns = {
            marks.KIND: self.raw.worker_kind,
            marks.IN_VIEW: self.raw.in_view,
            marks.MIRRORED: self.raw.mirrored,
        }
        return {name: each.to_numpy()[rows] for name, each in columns.items() if each is not None}

    def with_unlabelled(self, items: Iterable[Id]) -> pd.DataFrame:
        """Return the votes, and a row with no label for each of `items` that has none."""
        labelled = set(self.item.without(self.label.missing).values)
        if not (rest := [item for item in items if item not in labelled]):
            return self.annotations()
        bare = pd.DataFrame({"item_id": id_index(rest), "worker": None, "label": None})
        return pd.concat(
            [self.annotations().astype(object), bare.astype(object)], ignore_index=True
        )

    def pairs(self) -> pd.Series:
        """Return a number for each row that is the same for one worker's rows on one item."""
        return pd.Series(self.item.codes * (len(self.worker.values) + 1) + self.worker.codes)

    def leave_out(self, rows: Mask, why: str) -> None:
        """Take the vote from some rows, and count those that had one."""
        if count := int((rows & ~self.label.missing).sum()):
            self.left_out[why] += count
            self.label = self.label.without(rows)

    def row(self, rows: Mask) -> str:
        """Name the first of some rows, for a message."""
        return f"Row {self.raw.item.index[rows][0]} of {self.name}"


def notes_of(readings: list[CleanAnnotations]) -> list[str]:
    """Return what the user should know of how a file's questions were read, each thing once."""
    unused = [note for note in readings[0].unused if all(note in r.unused for r in readings)]
    return list(dict.fromkeys([*(note for each in readings for note in each.notes), *unused]))


def notices(readings: list[CleanAnnotations]) -> list[str]:
    """Return those notes, and a count of what was left out."""
    left_out = sum((reading.left_out for reading in readings), Counter[str]())
    return [*notes_of(readings), *left_out_notice(readings[0].name, left_out)]


def left_out_notice(name: str, left_out: Mapping[str, int]) -> list[str]:
    """Return one sentence that counts what was left out, if anything was."""
    counts = joined("; ", (f"{n:,} " + why for why, n in left_out.items()))
    return [f"Left out of {name}: " + counts + "."] if counts else []
