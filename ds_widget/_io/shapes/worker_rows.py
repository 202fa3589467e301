"""A row a worker and a column an item, as a survey form saves its responses."""

import numpy as np
import pandas as pd

from ds_widget._base.errors import InputError, listing
from ds_widget._base.ids import is_missing
from ds_widget._base.messages import fix, worded
from ds_widget._io import forms, vocabulary
from ds_widget._io.options import ReadOptions
from ds_widget._io.raw import RawAnnotations, filled_cells, no_annotations, other_columns
from ds_widget._io.shapes import answer_columns
from ds_widget._io.table import Table


def recognises(table: Table, options: ReadOptions) -> bool:
    """Whether each row is another person's, and several columns draw on the same classes."""
    if options.worker_columns or options.item is not None or options.label is not None:
        return False
    if table.fitting(vocabulary.LABEL, table.not_asked) or table.fitting((vocabulary.CONTENT,)):
        return False
    worker = _worker_column(table, options)
    timed = bool(table.fitting(vocabulary.FORM_TIME))
    if not (worker or timed) or sum(map(vocabulary.is_numbered_worker, table.columns)) > 1:
        return False
    if worker and not answer_columns.never_repeats(table.frame[worker]):
        return False
    if forms.is_export(table.columns) and not table.fitting(vocabulary.ITEM[:-1]):
        return len(_item_columns(table, worker, options)) > 1
    groups = answer_columns.find(table, [worker], options.question).groups
    if groups and timed and vocabulary.are_questions(groups[0]):
        return True
    # Beside a column that was named as the workers', a bare `id` numbers the rows.
    names_items = table.fitting(vocabulary.ITEM if options.worker is None else vocabulary.ITEM[:-1])
    leads = options.worker is not None or timed or worker == table.columns[0]
    return bool(groups and worker) and leads and not names_items


def read(table: Table, options: ReadOptions) -> RawAnnotations:
    """Read a row for each filled cell. The columns' names are the items' ids."""
    if options.worker_columns or options.item is not None or options.label is not None:
        raise InputError(
            worded("With {format} each column is an item.", format="worker-rows")
            + fix(
                "Leave out {item} and {label}, and give {worker} as the one column that names "
                "the workers."
            )
        )
    worker = _worker_column(table, options)
    items = _item_columns(table, worker, options)
    if not items:
        raise no_annotations(table)
    others = other_columns(table, [worker, *items])
    table.notes.append(
        f"Each row of {table.name} was read as a worker, "
        + (f"named by column {worker!r}" if worker else "numbered from 0")
        + f", and these columns as items: {listing(items, 20)}. "
        + (f"Left out: {listing(others, 50)}." if others else "No column was left out.")
    )
    rows, columns, labels = filled_cells(table.frame[items])
    void = forms.no_votes(table.frame)
    return RawAnnotations(
        item=pd.Series(np.array(items, dtype=object)[columns], labels.index, dtype=object),
        worker=(table.frame[worker] if worker else table.row_numbers()).iloc[rows],
        label=labels,
        void=None if void is None else void.iloc[rows],
        lists_unanswered=True,
    )


def _item_columns(table: Table, worker: str | None, options: ReadOptions) -> list[str]:
    people = frozenset().union(*vocabulary.RESPONDENT, *vocabulary.PERSON)
    taken = [n for n in table.columns if vocabulary.key(n) in people or vocabulary.is_remark(n)]
    if table.fitting(vocabulary.FORM_TIME):
        taken += forms.own_columns(table.columns)
    found = answer_columns.find(table, [worker, *taken, *table.not_asked], options.question)
    group = found.likely()
    chosen = {*group, *(n for n in found.resembling(group) if not found.is_larger(n, group))}
    return [name for name in table.columns if name in chosen]


def _worker_column(table: Table, options: ReadOptions) -> str | None:
    if options.worker_column is not None:
        return table.named("worker", options.worker_column)
    named = [*table.fitting(vocabulary.WORKER), *table.fitting(vocabulary.RESPONDENT)]
    if options.format is not None or table.fitting(vocabulary.FORM_TIME):
        named += table.fitting(vocabulary.PERSON)
    if options.format is not None and table.columns[0] not in table.fitting(vocabulary.FORM_TIME):
        first, *others = (answer_columns.value_counts(table.frame[name]) for name in table.columns)
        named += table.columns[:1] if first.keys() - set().union(*others) else []
    # A form that was filled in anonymously has the same word, or none, in every row.
    enough = min(2, len(table.frame))
    counts = {name: answer_columns.value_counts(table.frame[name]) for name in named}
    named = [n for n in named if len(counts[n]) >= enough and counts[n]["anonymous"] < 2]
    named += table.fitting(vocabulary.RESPONDENT[1:]) if named else []
    complete = (name for name in named if not any(map(is_missing, table.frame[name])))
    return next(complete, named[0] if named else None)
