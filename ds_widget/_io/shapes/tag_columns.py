"""Tags that are ticked: a 0/1 column for each, or a row for each with a yes or a no beside it."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from ds_widget._base import cells
from ds_widget._base.errors import InputError, listing
from ds_widget._base.ids import Id, is_missing
from ds_widget._base.messages import fix
from ds_widget._io import vocabulary
from ds_widget._io.options import ReadOptions
from ds_widget._io.question import FileQuestion
from ds_widget._io.raw import holding_answers
from ds_widget._io.table import Table

_VERDICTS = (vocabulary.names("value present applies selected checked score"), *vocabulary.LABEL)
_TAG_NAMES = (*vocabulary.QUESTION, *vocabulary.LABEL)


def find(table: Table, question: FileQuestion) -> list[str]:
    """Return the columns that are named as the question's tags, or as `tag1` and `tag2` are."""
    names = [
        name for name in table.columns if question.cells.find(_tag(name, question)) is not None
    ]
    # A tag may be called `text` or `answer`, as another column is.
    names = [
        n for n in names if vocabulary.key(n) not in vocabulary.KNOWN or is_ticks(table.frame[n])
    ]
    if len(names) >= min(2, len(question.classes)) and any(is_ticks(table.frame[n]) for n in names):
        return names
    stems = {"tag", "label", vocabulary.key(question.name)}
    slots = [n for n in table.columns if n[-1].isdigit() and vocabulary.key(n[:-1]) in stems]
    return slots if len(slots) > 1 and table.fitting(vocabulary.WORKER) else []


def is_ticks(column: pd.Series) -> bool:
    """Whether each cell says yes or no, or is empty."""
    return all(cells.ticked(cell) is not None for cell in set(map(cells.word, column.tolist())))


def folded(table: Table, question: FileQuestion, columns: Sequence[str], into: str) -> Table:
    """Return the table with one column of lists in place of some columns, and so for their gold."""
    golden = {gold: name for name in columns for gold in table.gold_of(name)}
    lists = {into: _lists(table, question, {name: name for name in columns})}
    if golden:
        lists[f"{into}_gold"] = _lists(table, question, golden)
    rest = table.frame.drop(columns=[*columns, *golden])
    note = f"These columns of {table.name} were read as tags: {listing(columns, 50)}."
    headed = {question.cells.find(_tag(name, question)) for name in columns} - {None}
    if headed and (absent := [tag for tag in question.classes if tag not in headed]):
        note += f" It has none for {listing(absent)}, so no answer holds those."
    if others := [
        n for n in rest if vocabulary.key(n) not in vocabulary.KNOWN and is_ticks(rest[n])
    ]:
        note += f" Left out: {listing(others)}." + fix(
            "To choose the columns yourself, give {label}.", label=[...]
        )
    return replace(table, frame=rest.assign(**lists), notes=[*table.notes, note])


def with_verdicts(table: Table, options: ReadOptions) -> Table:
    """Where each row has a tag and says whether it fits, return the tags that do as `tag`.

    `label=` may name either column.
    """
    question, given = options.question, options.label_column
    if isinstance(given, str) and not table.has(given):
        return table
    asked = [] if given is None else [table.named("label", given)]
    usual = frozenset().union(*_TAG_NAMES, *vocabulary.tiers(question.cells.columns))
    named = holding_answers(table, asked, question)
    marks = table.fitting(_VERDICTS, named) if named or not asked else asked
    if not named:
        plain = [name for name in table.columns if vocabulary.key(name) in usual]
        free = [name for name in table.columns if vocabulary.key(name) not in vocabulary.KNOWN]
        named = holding_answers(table, plain, question) or holding_answers(
            table, free if marks else [], question
        )
    verdicts = [name for name in marks if name not in named and is_ticks(table.frame[name])]
    if len(named) != 1 or len(verdicts) != 1 or all(map(is_missing, table.frame[verdicts[0]])):
        return table
    own = [_classes_in(cell, question) for cell in table.frame[named[0]].tolist()]
    if any(len(tags or ()) > 1 for tags in own):
        return table
    ticks = map(cells.ticked, table.frame[verdicts[0]].tolist())
    lists = [tags if tick else [] for tags, tick in zip(own, ticks, strict=True)]
    frame = table.frame.drop(columns=[*named, *verdicts])
    note = f"Column {verdicts[0]!r} of {table.name} was read as whether each row's tag fits."
    tags = pd.Series(lists, frame.index, dtype=object)
    return replace(table, frame=frame.assign(tag=tags), notes=[*table.notes, note])


def _lists(table: Table, question: FileQuestion, columns: dict[str, str]) -> pd.Series:
    """Return each row's tags. `columns` maps each column to the name that tells its tag."""
    tags = [_tag(name, question) for name in columns.values()]
    rows = table.frame[list(columns)].to_numpy(object).tolist()
    lists: list[list[Id] | None] = []
    for number, row in zip(table.frame.index, rows, strict=True):
        chosen = []
        for name, tag, cell in zip(columns, tags, row, strict=True):
            if (mark := cells.ticked(cell)) is not None:
                chosen += [tag] * mark
            elif question.cells.find(tag) is None or cells.word(cell) == cells.word(tag):
                chosen += _classes_in(cell, question) or []
            else:
                raise InputError(
                    f"Row {number} of {table.name} has {cell!r:.60} under the tag {name!r}. Write "
                    "1 or 0 there."
                )
        lists.append(None if all(map(is_missing, row)) else chosen)
    return pd.Series(lists, table.frame.index, dtype=object)


def _classes_in(cell: object, question: FileQuestion) -> list[Id] | None:
    label = question.cells.parse(cell)
    return None if label is None else question.cells.names_in([label])


def _tag(column: str, question: FileQuestion) -> Id:
    """Return the tag that a column stands for: `ui`, `areas_ui`, `tag: ui` or `Areas [ui]`."""
    if question.cells.find(column) is None:
        for prefix in (question.name, "tag", "tags", "label", "is", "has", "output"):
            if rest := vocabulary.beside(column, prefix):
                return rest
    return column
