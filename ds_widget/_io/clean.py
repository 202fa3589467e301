"""From the cells that a source found to clean annotations, with an account of the rest."""

import numpy as np
import pandas as pd

from ds_widget._base import cells
from ds_widget._base.errors import InputError, listing
from ds_widget._base.ids import Id
from ds_widget._base.messages import fix, term
from ds_widget._io import labels, tag_answers
from ds_widget._io.classes import check_classes
from ds_widget._io.clean_annotations import CleanAnnotations
from ds_widget._io.coded_column import CodedColumn
from ds_widget._io.marked_rows import with_marks
from ds_widget._io.options import ReadOptions
from ds_widget._io.raw import REPLACED, SKIPPED, RawAnnotations, emptied
from ds_widget._io.table import Table
from ds_widget._io.times import read_times

_MAY_MEAN_NOTHING = ("na", "n/a", "nan", "null", "none", "-", "*", ".", "?")
_NO_NUMBER = {"NA", "NaN", "nan", "NULL", "null", "<NA>"}  # as R, pandas and SQL write a gap


def clean(table: Table, format: str, raw: RawAnnotations, options: ReadOptions) -> CleanAnnotations:
    """Clean what a source found, and refuse what cannot be told."""
    raw = with_marks(table, format, raw, options)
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
        label=labels.read_labels(label, raw, options, table.name),
        skipped=void if raw.void is None else raw.void.eq(SKIPPED).to_numpy(),
        notes=table.notes,
    )
    if raw.void is not None:
        reading.left_out.update(raw.void.dropna())
    unanswered = reading.label.missing & ~void & ~reading.worker.missing & ~reading.item.missing
    reader = options.question.cells
    if reader.empty is not None:
        tag_answers.read_blanks(reading, unanswered & ~raw.item.index.isin(table.untouched))
        unanswered &= reading.label.missing
    if unanswered.any() and not raw.lists_unanswered:
        reading.left_out["with no label"] = int(unanswered.sum())
    reading.leave_out(
        reading.label.among(reading.sheet_errors), "with a spreadsheet error for a label"
    )
    _leave_out_gaps(reading)
    _clean_items(reading)
    _clean_workers(reading)
    if not reader.kind.one_class:
        _clean_within(reading)
    elif reader.is_closed:
        _conform(reading)
    else:
        _clean_classes(reading)
    _drop_outdated(reading)
    return reading


def name_alike(readings: list[CleanAnnotations]) -> None:
    """Give an item or a worker one name under all questions, not 7 here and "7" there."""
    typed = readings[0].typed
    for role, key in (("item", str if typed else cells.id_key), ("worker", cells.name_key)):
        columns: list[CodedColumn] = [getattr(reading, role) for reading in readings]
        if any(len(set(map(key, column.values))) < len(column.values) for column in columns):
            continue  # the file tells such names apart
        values = [value for column in columns for value in column.values]
        starts = np.cumsum([0, *(len(column.values) for column in columns[:-1])])
        codes = [
            np.where(c.missing, -1, c.codes + at) for c, at in zip(columns, starts, strict=True)
        ]
        as_text = not typed and str in set(map(type, values))
        joined = CodedColumn(np.concatenate(codes), values).recode(
            map(str, values) if as_text else values
        )
        distinct = (list(dict.fromkeys(group)) for group in joined.spellings(key))
        groups = [group for group in distinct if len(group) > 1]
        _tell_of_spellings(readings[0], groups, role)
        first = {value: group[0] for group in groups for value in group}
        for reading, column in zip(readings, columns, strict=True):
            own = map(str, column.values) if as_text else column.values
            setattr(reading, role, column.recode(first.get(value, value) for value in own))


def _leave_out_gaps(reading: CleanAnnotations) -> None:
    """Among numbers, `NA` is a gap and no class, unless the user has named it."""
    options, values = reading.options, reading.label.values
    named = set(map(cells.name_key, [*options.question.classes, *options.class_mapping]))
    gaps = {
        value for value in _NO_NUMBER.intersection(values) if cells.name_key(value) not in named
    }
    others = [value for value in values if value not in gaps]
    if gaps and others and options.question.cells.kind.one_class and all(map(_is_number, others)):
        gap = min(gaps)
        advice = fix("(to make it a class, pass {classes})", classes={gap: gap})
        why = f"with {gap!r} among numbers" + advice
        reading.leave_out(reading.label.among(gaps), why)


def _is_number(value: Id) -> bool:
    return cells.number(value, "class") is not None


def _clean_items(reading: CleanAnnotations) -> None:
    item = reading.item
    if (nameless := item.missing & ~reading.label.missing).any():
        raise InputError(
            f"{reading.row(nameless)} has a label and no item id."
            + fix(
                "Fill it in, delete the row, or name another column with {item}.",
                screen="Fill it in, delete the row, or choose another column of ids.",
            )
        )
    item = item if reading.typed else item.as_numbers("item id")
    types = set(map(type, item.values))
    if len(types) > 1 or (types == {str} and ".0\n" in "\n".join([*item.values, ""])):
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
        advice = fix("To give those answers to one worker, pass {workers}.", workers={None: "name"})
        if reading.format == "doccano":
            advice = " doccano has them only in the names of the files in its zip." + advice
        if anonymous.all():
            raise InputError(f"{reading.name} has no worker ids." + advice)
        if reading.format in ("long", "tag-rows"):
            raise InputError(f"{reading.row(nameless)} has a label and no worker." + advice)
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
    chosen = set(options.question.classes)
    if options.classes:
        if not reading.typed and chosen.isdisjoint(reading.label.values):
            reading.label = reading.label.as_numbers("class")
        _map_classes(reading)
        chosen |= set(options.class_mapping.values())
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
            f"{odd[0]!r} in {reading.name} was read as a class."
            + fix("If it means no answer, pass {classes}.", classes={odd[0]: None})
        )


def _conform(reading: CleanAnnotations) -> None:
    _map_classes(reading)
    written = reading.label.values
    reading.label = labels.conformed(reading.label, reading.options, reading.row)
    reading.notes += reading.options.question.cells.doubts(written, reading.name)


def _clean_within(reading: CleanAnnotations) -> None:
    label, unused = labels.mapped_within(reading.label, reading.options)
    _tell_of_unused(reading, unused, "classes")
    reading.leave_out(label.missing, "with a class mapped to None")
    reading.label = label
    if reading.options.question.cells.takes_ticks:
        tag_answers.join_rows(reading)


def _map_classes(reading: CleanAnnotations) -> None:
    label, unused = reading.label.mapped(reading.options.class_mapping, "class")
    _tell_of_unused(reading, unused, "classes")
    reading.leave_out(label.missing, "with a class mapped to None")
    reading.label = label


def _drop_outdated(reading: CleanAnnotations) -> None:
    """A worker's last row on an item counts, so drop any that a newer answer stands above."""
    raw = reading.raw
    if raw.time is None:
        return
    pairs = reading.pairs()[~reading.label.missing]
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
    reading.unused += [
        term(keyword) + f" maps {old!r}, which {reading.name} lacks." for old in unused
    ]
