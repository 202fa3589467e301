"""From the cells that a source found to clean annotations, with an account of the rest."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ds_widget._base.errors import InputError, listing
from ds_widget._base.ids import Id
from ds_widget._io import cells
from ds_widget._io.classes import check_classes
from ds_widget._io.coded_column import CodedColumn, Mask
from ds_widget._io.options import ReadOptions
from ds_widget._io.raw import REPLACED, SKIPPED, RawAnnotations, emptied
from ds_widget._io.table import Table
from ds_widget._io.times import read_times

_SHEET_ERRORS = ("#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!")

_OWN_SHAPES = ("long", "wide", "worker-rows", "worker-sheets")
_MAY_MEAN_NOTHING = ("na", "n/a", "nan", "null", "none", "-", "*", ".", "?")


@dataclass
class CleanAnnotations:
    """A file's rows as clean, parallel columns. Rows that are no vote have no label."""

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
    unused: list[str] = field(default_factory=list)  # notes on mappings that raw no use
    class_spellings: list[list[Id]] = field(default_factory=list)  # each was made one class

    @property
    def tool_ids(self) -> bool:
        """Whether a labelling tool made up the items' ids, so that they may not be the user's."""
        return self.format not in _OWN_SHAPES and self.options.item is None

    @property
    def sheet_errors(self) -> set[Id]:
        """The values that stand for a spreadsheet's failure, unless the user has such a class."""
        own = {*self.options.project_classes, *(self.options.classes or ())}
        return {error for error in _SHEET_ERRORS if error not in own}

    def annotations(self) -> pd.DataFrame:
        """Return the votes, in the file's order."""
        rows = ~self.label.missing if self.label.missing.any() else slice(None)
        columns = {"item_id": self.item, "worker": self.worker, "label": self.label}
        return pd.DataFrame(
            {name: names.array(rows) for name, names in columns.items()}, copy=False
        )

    def with_unlabelled(self) -> pd.DataFrame:
        """Return the votes, and a row with no label for each item that has none."""
        rows = ~self.item.missing & ~np.isin(self.item.codes, self.item.codes[~self.label.missing])
        if not rows.any():
            return self.annotations()
        bare = pd.DataFrame({"item_id": self.item.array(rows), "worker": None, "label": None})
        return pd.concat(
            [self.annotations().astype(object), bare.astype(object)], ignore_index=True
        )

    def notices(self) -> list[str]:
        """Return all that the user should know of how the file was read."""
        return [*self.notes, *self.unused, *left_out_notice(self.name, self.left_out)]

    def leave_out(self, rows: Mask, why: str) -> None:
        """Take the vote from some rows, and count those that had one."""
        if count := int((rows & ~self.label.missing).sum()):
            self.left_out[why] += count
            self.label = self.label.without(rows)

    def row(self, rows: Mask) -> str:
        """Name the first of some rows, for a message."""
        return f"Row {self.raw.item.index[rows][0]} of {self.name}"


def left_out_notice(name: str, left_out: Mapping[str, int]) -> list[str]:
    """Return one sentence that counts what was left out, if anything was."""
    counts = "; ".join(f"{n:,} {why}" for why, n in left_out.items())
    return [f"Left out of {name}: {counts}."] if counts else []


def clean(table: Table, format: str, raw: RawAnnotations, options: ReadOptions) -> CleanAnnotations:
    """Clean what a source found, and refuse what cannot be told."""
    void = np.zeros(len(raw.label), bool) if raw.void is None else raw.void.notna().to_numpy()
    label = emptied(raw.label, void) if void.any() else raw.label
    reading = CleanAnnotations(
        name=table.name,
        format=format,
        options=options,
        raw=raw,
        typed=table.typed,
        item=CodedColumn.read(raw.item, "item id", table.name),
        worker=CodedColumn.read(raw.worker, "worker", table.name),
        label=CodedColumn.read(label, "class", table.name),
        skipped=void if raw.void is None else raw.void.eq(SKIPPED).to_numpy(),
        notes=table.notes,
    )
    if raw.void is not None:
        reading.left_out.update(raw.void.dropna())
    unanswered = reading.label.missing & ~void & ~reading.worker.missing & ~reading.item.missing
    if unanswered.any() and not raw.lists_unanswered:
        reading.left_out["with no label"] = int(unanswered.sum())
    reading.leave_out(
        reading.label.among(reading.sheet_errors), "with a spreadsheet error for a label"
    )
    _clean_items(reading)
    _clean_workers(reading)
    _clean_classes(reading)
    _drop_outdated(reading)
    return reading


def _clean_items(reading: CleanAnnotations) -> None:
    item = reading.item
    if (nameless := item.missing & ~reading.label.missing).any():
        raise InputError(
            f"{reading.row(nameless)} has a label and no item id. Fill it in, delete the row, or "
            "name another column with item=."
        )
    item = item if reading.typed else item.as_numbers("item id")
    kinds = set(map(type, item.values))
    if len(kinds) > 1 or (kinds == {str} and any(str(v).endswith(".0") for v in item.values)):
        groups = item.spellings(cells.id_key)
        item = item.merged(groups)
        _tell_of_spellings(reading, groups, "item")
    reading.item = item


def _clean_workers(reading: CleanAnnotations) -> None:
    options = reading.options
    worker = reading.worker if reading.typed else reading.worker.as_numbers("worker")
    anonymous = worker.missing
    if options.workers:
        worker, unused = worker.mapped(options.workers, "worker")
        _tell_of_unused(reading, unused, "workers")
        dropped = worker.missing if None in options.workers else worker.missing & ~anonymous
        reading.leave_out(dropped, "by a worker mapped to None")
    nameless = worker.missing & ~reading.label.missing
    if nameless.any():
        advice = "To give those answers to one worker, pass workers={None: 'name'}."
        if reading.format == "doccano":
            advice = f"doccano has them only in the names of the files in its zip. {advice}"
        if anonymous.all():
            raise InputError(f"{reading.name} has no worker ids. {advice}")
        if reading.format == "long":
            raise InputError(f"{reading.row(nameless)} has a label and no worker. {advice}")
        reading.leave_out(nameless, "with no worker id")
    groups = []
    for group in worker.spellings(cells.name_key):
        rows = worker.among(group)
        pairs = np.unique([reading.item.codes[rows], worker.codes[rows]], axis=1)
        # Two people whose ids differ only by case give themselves away by sharing an item.
        if reading.format in ("wide", "worker-sheets") or len(set(pairs[0])) < pairs.shape[1]:
            reading.notes.append(
                f"{listing(group)} in {reading.name} were kept as different workers."
            )
        else:
            groups.append(group)
    _tell_of_spellings(reading, groups, "worker")
    reading.worker = worker.merged(groups)


def _clean_classes(reading: CleanAnnotations) -> None:
    options = reading.options
    chosen = set(options.project_classes)
    if options.classes:
        if not reading.typed and chosen.isdisjoint(reading.label.values):
            reading.label = reading.label.as_numbers("class")
        label, unused = reading.label.mapped({**options.classes, None: None}, "class")
        _tell_of_unused(reading, unused, "classes")
        reading.leave_out(label.missing, "with a class mapped to None")
        reading.label, chosen = label, chosen | set(options.classes.values())
    label = reading.label
    if not reading.typed and not chosen.intersection(label.values):
        label = label.as_numbers("class")
    groups = [g for g in label.spellings(cells.name_key) if len(chosen.intersection(g)) < 2]
    groups = [sorted(group, key=lambda value: value not in chosen) for group in groups]
    label = label.merged(groups)
    _tell_of_spellings(reading, groups, "class")
    reading.label, reading.class_spellings = label, groups
    reading.notes += check_classes(reading.name, reading.raw, label, chosen)
    words = [v for v in label.values if isinstance(v, str) and not v.lstrip("-")[:1].isdigit()]
    odd = [word for word in words if word.casefold() in _MAY_MEAN_NOTHING and word not in chosen]
    if odd and (odd == words != label.values or reading.raw.lists_unanswered):
        reading.notes.append(
            f"{odd[0]!r} in {reading.name} was read as a class. If it means no answer, pass "
            f"classes={{{odd[0]!r}: None}}."
        )


def _drop_outdated(reading: CleanAnnotations) -> None:
    """A worker's last row on an item counts, so drop any that a newer answer stands above."""
    raw = reading.raw
    if raw.time is None:
        return
    pairs = pd.Series(reading.item.codes * len(reading.worker.values) + reading.worker.codes)
    pairs = pairs[~reading.label.missing]
    pairs = pairs[pairs.duplicated(keep=False)]
    times = pd.Series(read_times(raw.time.iloc[pairs.index], raw.month_first)[0], pairs.index)
    outdated = np.zeros(len(raw.time), bool)
    outdated[pairs.index] = times < times.groupby(pairs).cummax()
    reading.leave_out(outdated, REPLACED)


def _tell_of_spellings(reading: CleanAnnotations, groups: list[list[Id]], what: str) -> None:
    if groups:
        shown = "; ".join(f"{listing(group[1:])} as {group[0]!r}" for group in groups[:5])
        more = f"; and {len(groups) - 5:,} more" if len(groups) > 5 else ""
        reading.notes.append(
            f"{reading.name} spells one {what} in several ways. Read {shown}{more}."
        )


def _tell_of_unused(reading: CleanAnnotations, unused: list[Id], keyword: str) -> None:
    reading.unused += [f"{keyword}= maps {old!r}, which {reading.name} lacks." for old in unused]
