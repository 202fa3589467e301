"""What a source finds in a table, and the helpers that several sources need."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ds_widget._base import cells
from ds_widget._base.errors import InputError, did_you_mean, listing
from ds_widget._base.ids import is_missing
from ds_widget._base.messages import fix, message_of, worded
from ds_widget._io import vocabulary
from ds_widget._io.options import ColumnName, ReadOptions
from ds_widget._io.question import FileQuestion
from ds_widget._io.table import Table
from ds_widget._kinds.cells import ToolReader

SKIPPED = "skipped by the worker"
REPLACED = "replaced by the worker's later answer"


@dataclass
class RawAnnotations:
    """Raw cells in parallel columns, a row an annotation, indexed by the file's row numbers.

    A row with no label still brings its item. `void` says why a row is no vote, or is None.
    """

    item: pd.Series
    worker: pd.Series
    label: pd.Series
    content: Mapping[str, pd.Series] = field(default_factory=dict)
    void: pd.Series | None = None
    gold: pd.Series | None = None
    time: pd.Series | None = None
    seconds: pd.Series | None = None
    note: pd.Series | None = None
    worker_kind: pd.Series | None = None  # "person" or "model", where the file says which
    in_view: pd.Series | None = None  # whose answers an informed worker saw
    mirrored: pd.Series | None = None  # how a shuffled item was shown
    numbered: bool = False  # whether the items have no ids but their row numbers
    month_first: bool = False  # whether the tool is known to write March 4 as 3/4
    lists_unanswered: bool = False  # whether a row with no label is usual, and needs no notice
    joiner: str | None = None  # what the tool writes between several choices
    blank_is_no_tags: bool = False  # whether the tool writes nothing where no box was ticked

    @classmethod
    def from_records(cls, records: list[dict[str, Any]]) -> "RawAnnotations":
        """Build from one dict an annotation, with `row` and any of this class's columns."""
        index = pd.Index([record["row"] for record in records])

        def column(values: Iterable[Any]) -> pd.Series:
            return pd.Series(list(values), index=index, dtype=object)

        fields = {name: None for record in records for name in record.get("content", ())}
        content = {str(n): column(r.get("content", {}).get(n) for r in records) for n in fields}
        names = ("item", "worker", "label", "void", "gold", "time", "seconds")
        columns: dict[str, Any] = {n: column(r.get(n) for r in records) for n in names}
        return cls(content=content, **columns)


def each(column: pd.Series, convert: Any) -> pd.Series:
    """Convert each cell, with none of the guessing at types that `Series.map` does."""
    return pd.Series(list(map(convert, column.tolist())), column.index, object, column.name)


def by_kind(
    read: ToolReader, answers: pd.Series, content: Mapping[str, pd.Series], file: str
) -> pd.Series:
    """Have a kind of question make a cell of each answer, with its item's content at hand."""
    columns, found = {name: column.tolist() for name, column in content.items()}, []
    for at, (row, answer) in enumerate(answers.items()):
        try:
            own = {name: column[at] for name, column in columns.items()}
            found.append(None if is_missing(answer) else read(answer, own))
        except InputError as error:
            raise InputError(f"Row {row} of {file}: " + message_of(error)) from error
    return pd.Series(found, answers.index, object, answers.name)


def records_of(table: Table) -> pd.Series:
    """Return each row as a mapping."""
    return pd.Series(table.frame.to_dict("records"), table.frame.index, dtype=object)


def emptied(column: pd.Series, rows: Any) -> pd.Series:
    """Empty some cells. `Series.mask` would turn the other cells' integers into floats."""
    values = column.to_numpy(object, copy=True)
    values[rows] = None
    return pd.Series(values, column.index, object, column.name)


def filled_cells(answers: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, pd.Series]:
    """Return the rows, columns and values of the filled cells, and one cell of each empty row."""
    values = answers.to_numpy(dtype=object)
    filled = pd.notna(values)
    filled[filled] = [not isinstance(cell, str) or cell != "" for cell in values[filled]]
    filled[~filled.any(axis=1), 0] = True
    rows, columns = np.nonzero(filled)
    return rows, columns, pd.Series(values[filled], answers.index[rows], dtype=object)


def no_annotations(table: Table) -> InputError:
    """Return the error for a table that nobody has filled in."""
    return InputError(f"{table.name} has a header and no annotations. Export it again.")


def no_classification(table: Table) -> InputError:
    """Return the error for an export of some other kind of task."""
    return InputError(
        f"{table.name} holds no answers that are a choice of class." + cells.ONLY_CLASSES
    )


def reasons(status: pd.Series, by_word: Mapping[str, str]) -> pd.Series:
    """Return why each row is no vote, going by its status."""
    return each(status, lambda cell: by_word.get(cells.word(cell)))


def ids_from_content(table: Table, content: Mapping[str, pd.Series]) -> pd.Series:
    """Key items on what they show: the value of a lone field, or a digest of several."""
    if len(content) == 1:
        return next(iter(content.values()))
    if not content:
        raise InputError(
            f"Nothing in {table.name} names the items."
            + fix("Give their column as {item}.", screen="Choose the column of ids.")
        )
    ids = []
    for row in zip(*(content[name] for name in sorted(content)), strict=True):
        texts = ["" if is_missing(cell) else cells.id_key(cell) for cell in row]
        digest = hashlib.sha256(repr(texts).encode()).hexdigest()
        ids.append(f"item-{digest[:16]}" if any(texts) else None)
    return pd.Series(ids, index=table.frame.index, dtype=object)


def pick_question(
    table: Table, questions: Iterable[str], label: ColumnName | None, prefix: str = ""
) -> str:
    """Return the one question of an export, or the one that `label=` names."""
    names = list(questions)
    if label is not None:
        asked = table.named("label", label) if isinstance(label, int) else label
        keys = {name: {vocabulary.key(name), vocabulary.key(prefix + name)} for name in names}
        fits = [name for name in names if name == asked]
        fits = fits or [name for name in names if vocabulary.key(asked) in keys[name]]
        if not fits:
            raise InputError(
                worded(
                    "{label} is no question of {}, which has: {}.{}",
                    table.name,
                    listing(names, 30) or "none",
                    did_you_mean(label, names),
                    label=label,
                )
            )
    else:
        fits = [name for name in names if not vocabulary.is_remark(name)] or names
    if not fits:
        raise no_classification(table)
    if len(fits) > 1:
        raise table.ambiguous("label", fits)
    return fits[0]


def unmarked_answer(table: Table, item: pd.Series, columns: list[str], options: ReadOptions) -> str:
    """Find the answers among the items' own fields: only an answer differs within an item."""
    if options.label_column is not None:
        return table.named("label", options.label_column)
    ids = item.astype(str).to_numpy()
    columns = [n for n in columns if not (vocabulary.is_remark(n) or vocabulary.is_detail(n))]
    fits = [name for name in columns if varies(table.frame[name], ids)]
    fits = fits or [name for name in table.fitting(vocabulary.LABEL) if name in columns]
    if not fits and len(held := holding_answers(table, columns, options.question)) == 1:
        table.notes.append(
            f"Column {held[0]!r} of {table.name} was read as the label, since it alone holds "
            "answers to the question."
            + fix(
                "To choose another, give {label}.",
                screen="If that is wrong, choose the column of labels.",
            )
        )
        return held[0]
    if len(fits) > 1:
        raise table.ambiguous("label", fits)
    if not fits:
        raise InputError(
            f"No column of {table.name} can be told to hold the answers: none is called label, "
            "and none differs between an item's workers."
            + fix(
                "If one of {} does, give it as {label}.",
                listing(columns, 30),
                screen="If another column does, choose it for the labels.",
            )
            + " Otherwise the file was exported without its answers."
        )
    if not varies(table.frame[fits[0]], ids):
        # The uploaded data may have had a `label` of its own, beside the workers' answers.
        if others := [n for n in columns if n != fits[0] and not vocabulary.is_text(n)]:
            classes = set(map(cells.word, table.frame[fits[0]])) - {""}
            if rivals := [n for n in others if classes & set(map(cells.word, table.frame[n]))]:
                raise table.ambiguous("label", [*rivals, fits[0]])
            table.notes.append(
                f"Column {fits[0]!r} of {table.name} was read as the label, by its name alone."
                + fix(
                    "If the answers are in one of {}, give it as {label}.",
                    listing(others, 30),
                    screen="If that is wrong, choose the column of labels.",
                )
            )
    elif fits != table.fitting(vocabulary.LABEL):
        table.notes.append(
            f"Column {fits[0]!r} of {table.name} was read as the label, since it alone differs "
            "between an item's workers."
            + fix(
                "To choose another, give {label}.",
                screen="If that is wrong, choose the column of labels.",
            )
        )
    return fits[0]


def holding_answers(table: Table, columns: Iterable[str], question: FileQuestion) -> list[str]:
    """Return those of some columns that mostly hold answers, where the values can tell."""
    if question.cells.pooled_as is None:
        return []
    return [name for name in columns if question.cells.share_in(table.frame[name]) >= 0.5]


def n_varying(column: pd.Series, items: Any) -> tuple[int, int]:
    """Count the items whose filled cells in a column differ, and those that have several."""
    seen: dict[Any, str] = {}
    several, differing = set(), set()
    for item, cell in zip(items, column.tolist(), strict=True):
        if not is_missing(cell):
            text = " ".join(str(cell).split())
            if item in seen:
                several.add(item)
            if seen.setdefault(item, text) != text:
                differing.add(item)
    return len(differing), len(several)


def varies(column: pd.Series, items: Any) -> bool:
    """Whether any item has two different values in a column."""
    return n_varying(column, items)[0] > 0


def other_columns(table: Table, taken: Iterable[object]) -> dict[str, pd.Series]:
    """Return the columns that have no role, and so may describe the items."""
    names = table.frame.columns.difference([name for name in taken if name], sort=False)
    return {name: table.frame[name] for name in names}
