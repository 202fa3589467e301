"""What a file says beside the votes: the items' content, gold, times and notes."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ds_widget._base import cells
from ds_widget._base.ids import Id, is_missing
from ds_widget._base.messages import fix
from ds_widget._base.questions import Label
from ds_widget._io import labels, vocabulary
from ds_widget._io.clean_annotations import CleanAnnotations
from ds_widget._io.items import content_values
from ds_widget._io.raw import n_varying
from ds_widget._io.times import read_durations, read_times


@dataclass(frozen=True)
class Details:
    """`content` and `gold` go by item; the arrays are parallel to the reading's rows."""

    content: dict[Id, dict[str, Any]]
    gold: dict[Id, Label]
    times: np.ndarray  # seconds since the epoch, NaN where unknown
    seconds: np.ndarray | None
    notes: np.ndarray | None

    def columns(self) -> dict[str, Any]:
        """Return the optional columns of a long frame."""
        is_timed = not np.isnan(self.times).all()
        micros = np.round(self.times * 1e6).astype("datetime64[us]") if is_timed else None
        columns = {"time": micros, "seconds": self.seconds, "note": self.notes}
        return {name: column for name, column in columns.items() if column is not None}


def read_details(reading: CleanAnnotations) -> Details:
    """Return the details, and add to the reading's notes what could not be read."""
    raw = reading.raw
    times = np.full(len(raw.item), np.nan)
    if raw.time is not None:
        times, problem = read_times(raw.time, raw.month_first)
        if problem:
            reading.notes.append(
                f"Times in {reading.name} gave way to the time of the import, since {problem}. "
                "Write them as 2024-01-31 09:30."
            )
    if raw.note is not None:
        noted = np.array([not is_missing(note) for note in raw.note.tolist()], bool)
        if lost := int((noted & reading.label.missing & ~reading.skipped).sum()):
            reading.left_out["notes that have no label beside them"] = lost
    return Details(
        content=item_content(reading),
        gold=item_gold(reading),
        times=times,
        seconds=None if raw.seconds is None else read_durations(raw.seconds),
        notes=None if raw.note is None else raw.note.to_numpy(object),
    )


def item_content(reading: CleanAnnotations) -> dict[Id, dict[str, Any]]:
    """Return each item's fields: the columns that are the same in all of its rows."""
    rows = np.flatnonzero(~reading.item.missing)
    codes = reading.item.codes[rows]
    content: dict[Id, dict[str, Any]] = {item: {} for item in reading.item.values}
    for name, whole in reading.raw.content.items():
        # A tool's own columns can tell where a worker lives.
        if name.startswith(("_", "Unnamed: ")) or vocabulary.key(name) in vocabulary.PRIVATE:
            continue
        column = whole.iloc[rows]
        differing, several = n_varying(column, codes.tolist())
        # Someone may have mended a text in one of its rows; any other such column is the workers'.
        mended = vocabulary.key(name) in vocabulary.CONTENT and differing <= several / 2
        if differing:
            fate = "The first row's was kept" if mended else "It was left out"
            reading.notes.append(
                f"Column {name!r} differs between the rows of {differing:,} of the items. {fate}."
            )
        if differing and not mended:
            continue
        filled = np.flatnonzero([not is_missing(cell) for cell in column.tolist()])
        items, first = np.unique(codes[filled], return_index=True)
        values = content_values(column.iloc[filled[first]], reading.typed)
        if _gives_answers_away(reading, name, values):
            continue
        for code, value in zip(items.tolist(), values, strict=True):
            content[reading.item.values[code]][name] = value
    return content


def _gives_answers_away(reading: CleanAnnotations, name: str, values: list[Any]) -> bool:
    """Whether a column holds labels or results, and so is no part of what an item shows."""
    if not values or vocabulary.key(name) in vocabulary.CONTENT:
        return False
    questions = reading.options.all_questions
    given = reading.options.question.cells.names_in(reading.label.values)
    names = [*given, *(n for q in questions for n in q.classes)]
    classes = set(map(cells.name_key, names))
    keys = [cells.name_key(value) for value in values[:1000]]
    is_short = sum(map(len, keys)) <= 30 * len(keys)
    fitting = [q.cells.share_in(values) for q in questions if q.cells.pooled_as and is_short]
    holds_classes = max([sum(key in classes for key in keys) / len(keys), *fitting]) >= 0.8
    if holds_classes or (vocabulary.is_result(name) and is_short):
        reading.notes.append(
            f"Column {name!r} of {reading.name} looks like labels or results, so new items do "
            "not show it." + fix("To show it, add the items before you import.")
        )
        return True
    return False


def item_gold(reading: CleanAnnotations) -> dict[Id, Label]:
    """Return the gold of each item that has exactly one, spelt as the labels are."""
    if reading.raw.gold is None:
        return {}
    options, reader = reading.options, reading.options.question.cells
    gold = labels.read_labels(reading.raw.gold, reading.raw, options, reading.name)
    gold = gold.without(gold.among(reading.sheet_errors) | reading.item.missing)
    if not reader.kind.one_class:
        gold, _ = labels.mapped_within(gold, options)
    else:
        gold = gold if reading.typed else gold.as_numbers("class")
        gold, _ = gold.mapped(options.class_mapping, "class")
    given = [*reader.names_in(reading.label.values), *options.question.classes]
    spelt = {cells.name_key(name): name for name in reversed(given)}
    keys = set(map(cells.name_key, reader.names_in(gold.values)))
    if keys and keys <= {"true", "false", "yes", "no", "0", "1"} and keys.isdisjoint(spelt):
        reading.notes.append(
            f"The gold of {reading.name} says yes or no, not a class, and was left out."
        )
        return {}
    if reader.is_closed:
        gold = labels.conformed(gold, options, lambda rows: f"{reading.row(rows)}, as gold")
    elif reader.kind.one_class:
        gold = gold.recode(
            v if v in given else spelt.setdefault(cells.name_key(v), v) for v in gold.values
        )
    items, codes = np.unique([reading.item.codes[~gold.missing], gold.codes[~gold.missing]], axis=1)
    torn = np.bincount(items)[items] > 1
    if torn.any():
        reading.left_out["gold answers that contradict each other"] = int(torn.sum())
    pairs = zip(items[~torn].tolist(), codes[~torn].tolist(), strict=True)
    return {reading.item.values[item]: gold.values[code] for item, code in pairs}
