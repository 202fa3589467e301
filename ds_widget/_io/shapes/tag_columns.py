"""Tags that are ticked: a 0/1 column for each, or a row for each with a yes or a no beside it."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from ds_widget._base.errors import InputError, listing
from ds_widget._base.ids import Id, is_missing
from ds_widget._io import cells, vocabulary
from ds_widget._io.question import Question
from ds_widget._io.table import Table

_VERDICTS = (vocabulary.names("value present applies selected checked"), *vocabulary.LABEL)


def find(table: Table, question: Question) -> list[str]:
    """Return the columns that are named as the question's tags, if there are enough to tell."""
    names = [name for name in table.columns if question.find(_tag(name, question)) is not None]
    # A tag may be called `text` or `question`, as another column is.
    names = [
        n for n in names if vocabulary.key(n) not in vocabulary.KNOWN or is_ticks(table.frame[n])
    ]
    ticked = [name for name in names if is_ticks(table.frame[name])]
    return names if ticked and len(names) >= min(2, len(question.classes)) else []


def is_ticks(column: pd.Series) -> bool:
    """Whether each cell says yes or no, or is empty."""
    return all(cells.ticked(cell) is not None for cell in set(map(cells.word, column.tolist())))


def folded(table: Table, question: Question, columns: Sequence[str], into: str) -> Table:
    """Return the table with one column of lists in place of a column for each tag."""
    tags = [_tag(name, question) for name in columns]
    rows = table.frame[list(columns)].to_numpy(object).tolist()
    lists: list[list[Id] | None] = []
    for number, row in zip(table.frame.index, rows, strict=True):
        marks = [
            cells.word(c) == cells.word(t) or cells.ticked(c)
            for t, c in zip(tags, row, strict=True)
        ]
        if None in marks:
            at = marks.index(None)
            raise InputError(
                f"Row {number} of {table.name} has {row[at]!r:.60} under the tag {columns[at]!r}. "
                "Write 1 or 0 there."
            )
        chosen = [tag for tag, mark in zip(tags, marks, strict=True) if mark]
        lists.append(None if all(map(is_missing, row)) else chosen)
    rest = table.frame.drop(columns=list(columns))
    note = f"These columns of {table.name} were read as tags: {listing(columns, 50)}."
    if absent := [tag for tag in question.classes if tag not in map(question.find, tags)]:
        note += f" It has none for {listing(absent)}, so no answer holds those."
    if others := [
        n for n in rest if vocabulary.key(n) not in vocabulary.KNOWN and is_ticks(rest[n])
    ]:
        note += f" Left out: {listing(others)}. To choose the columns yourself, give label=[...]."
    frame = rest.assign(**{into: pd.Series(lists, rest.index, dtype=object)})
    return replace(table, frame=frame, notes=[*table.notes, note])


def verdict_column(table: Table) -> str | None:
    """Return the column that says of each row's `tag` whether it fits, if there is one."""
    names = table.fitting(_VERDICTS) if table.has("tag") else []
    return names[0] if len(names) == 1 and is_ticks(table.frame[names[0]]) else None


def with_verdicts(table: Table, verdict: str) -> Table:
    """Return the table with each row's tag in a list, which is empty where it does not fit."""
    name = table.named("label", "tag")
    pairs = zip(table.frame[name].tolist(), table.frame[verdict].tolist(), strict=True)
    lists = [[tag] if cells.ticked(mark) else [] for tag, mark in pairs]
    frame = table.frame.drop(columns=verdict)
    return replace(table, frame=frame.assign(**{name: pd.Series(lists, frame.index, dtype=object)}))


def _tag(column: str, question: Question) -> Id:
    """Return the tag that a column stands for: `ui`, `areas_ui`, `tag: ui` or `Areas [ui]`."""
    if question.find(column) is None:
        for prefix in (question.name, "tag", "tags", "label", "is", "has"):
            if rest := vocabulary.beside(column, prefix):
                return rest
    return column
