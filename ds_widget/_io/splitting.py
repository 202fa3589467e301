"""Which part of a file answers which question. Each part is then read as a file with one.

The questions may be a tool's own, be named in a column, be a sheet each, or head a column each.
"""

import operator
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any

import pandas as pd

from ds_widget._base import cells
from ds_widget._base.errors import InputError, did_you_mean, listing
from ds_widget._base.ids import is_missing
from ds_widget._base.messages import fix, worded
from ds_widget._base.questions import MAX_QUESTIONS
from ds_widget._io import question_columns, vocabulary
from ds_widget._io.formats import FORMATS, tool_of
from ds_widget._io.options import ReadOptions
from ds_widget._io.question_columns import FilePart
from ds_widget._io.question_names import choose, match
from ds_widget._io.raw import each, n_varying
from ds_widget._io.shapes import part_rows, tag_columns, worker_sheets
from ds_widget._io.table import Table
from ds_widget._io.vocabulary import key

_SAMPLE = 1000  # rows


def split(name: str, tables: list[Table], options: ReadOptions) -> list[FilePart]:
    """Return a part for each question that is to be read."""
    for table in tables:
        if tool := tool_of(table, options):
            if hasattr(FORMATS[tool], "questions"):
                return _by_tool(name, tables, table, tool, options)
            return question_columns.split(name, tables, options, is_tool=True)
    if len(options.questions) == 1:
        tables = [part_rows.joined(table, options) for table in tables]
    if options.question.cells.takes_ticks and len(options.questions) == 1:
        tables, options = _with_verdicts(tables, options)
    for table in tables:
        if column := question_column(table, options):
            return _by_rows(name, tables, column, options)
    sheets = [match(worker_sheets.worker_of(table), options.questions) for table in tables]
    if len(options.all_questions) > 1 and any(sheets):
        pairs = [(q, table) for q, table in zip(sheets, tables, strict=True) if q]
        if len({question.name for question, _ in pairs}) == len(pairs):
            unread = [t.part for q, t in zip(sheets, tables, strict=True) if not q]
            pairs[0][1].notes += [f"Not read, of {name}: {listing(unread, 30)}."] if unread else []
            own = [([table], options.about(question, options.label)) for question, table in pairs]
            return [question_columns.split(name, *each)[0] for each in own]
    return question_columns.split(name, [_spread(table, options) for table in tables], options)


def question_column(table: Table, options: ReadOptions) -> str | None:
    """Return the column that names each row's question. `question` may also be an item's text."""
    taken = {key(column) for column in options.columns} | vocabulary.KNOWN
    usual = [name for name in table.fitting(vocabulary.QUESTION) if key(name) not in taken]
    known = {key(question.name) for question in options.all_questions}
    for name in table.columns if len(known) > 1 else usual:
        texts = set(map(cells.word, table.frame[name].iloc[:_SAMPLE].tolist())) - {""}
        values = set(map(key, texts))
        if key(name) not in taken and values & known and (name in usual or values <= known):
            return name
        are_names = (
            texts and not vocabulary.are_questions(list(texts)) and len(texts) <= MAX_QUESTIONS
        )
        if (
            name in usual
            and len(known) > 1
            and are_names
            and known.isdisjoint(map(key, table.columns))
        ):
            return name
    ids = table.fitting(vocabulary.ITEM) if options.item is None else [options.item]
    if not usual or not ids or (isinstance(ids[0], str) and not table.has(ids[0])):
        return None
    column, items = table.frame[usual[0]], table.chosen("item", ids[0]).astype(str).tolist()
    differing, several = n_varying(column, items)
    few = column.astype(str).nunique() <= MAX_QUESTIONS
    return usual[0] if few and 2 * differing > several else None


def _with_verdicts(tables: list[Table], options: ReadOptions) -> tuple[list[Table], ReadOptions]:
    if options.label is not None and options.label_column is None:
        return tables, options
    folded = [tag_columns.with_verdicts(table, options) for table in tables]
    if all(map(operator.is_, folded, tables)):
        return tables, options
    return folded, replace(question_columns.by_name(tables[0], options), label="tag")


def _by_tool(
    name: str, tables: list[Table], table: Table, tool: str, options: ReadOptions
) -> list[FilePart]:
    question = options.question
    if tool == "toloka" and options.label is None and len(options.questions) == 1:
        ticks = tag_columns.find(table, question) if question.cells.takes_ticks else []
        if ticks:  # an output field for each tag
            folded = tag_columns.folded(table, question, ticks, "OUTPUT:tags")
            return [FilePart([folded], options.about(question, "tags"))]
    named = FORMATS[tool].questions(table, options)
    chosen = choose(name, named, options, is_tool=True)
    unread = [own for own in named if all(own != label for _, label in chosen)]
    if unread and options.label is None and len(options.questions) > 1:
        table.notes.append(f"Not read, of {name}: {listing(unread, 30)}.")
    return [
        FilePart([replace(table, notes=[*table.notes]) for table in tables], options.about(*each))
        for each in chosen
    ]


def _by_rows(name: str, tables: list[Table], column: str, options: ReadOptions) -> list[FilePart]:
    """Split by a column of questions. `label=` names the labels' column, or else questions."""
    tables = [table for table in tables if column in table.columns]
    first, options = tables[0], question_columns.by_name(tables[0], options)
    label = options.label if isinstance(options.label, str) and first.has(options.label) else None
    options = options if label is None else replace(options, label=None)
    if label is None and first.fitting(vocabulary.WORKER) and not first.fitting(vocabulary.LABEL):
        label = first.find("label", (vocabulary.names("value"), *vocabulary.OF_KINDS))
    asked = _questions_of_rows(tables, column, options)
    named = list(dict.fromkeys(value for names in asked for value in names.unique()))
    if not options.questions and options.label is None and len(named) > 1:
        first.notes.append(
            f"Column {column!r} of {name} names several questions: {listing(named, 30)}."
            + fix("To read one alone, give {label}.", label=named[0])
        )
    parts = []
    for question, source in choose(name, named, options):
        own = [source] if source in named else [n for n in named if key(n) == key(source)]
        if not own:
            raise InputError(
                worded(
                    "{label} is neither a column of {} nor one of its questions, which are: {}.{}",
                    name,
                    listing(named, 30),
                    did_you_mean(source, named),
                    label=source,
                )
            )
        frames = (
            t.frame[names.isin(own).to_numpy()] for t, names in zip(tables, asked, strict=True)
        )
        rows = [
            replace(table, frame=frame.drop(columns=column), notes=[*table.notes])
            for table, frame in zip(tables, frames, strict=True)
        ]
        parts.append(FilePart(rows, options.about(question, label)))
    return parts


def _questions_of_rows(tables: list[Table], column: str, options: ReadOptions) -> list[pd.Series]:
    """Return the question of each table's rows, with one spelling for each."""
    spelt: dict[str, str] = {}

    @cache
    def named(text: str) -> str:
        question = match(text, options.all_questions)
        return question.name if question else spelt.setdefault(text.casefold(), text)

    asked = []
    for table in tables:
        names = each(table.frame[column], lambda c: "" if is_missing(c) else named(str(c).strip()))
        if (blank := names.eq("")).any():
            raise InputError(
                f"Row {names.index[blank][0]} of {table.name} names no question in column "
                f"{column!r}. Fill it in, or delete the row."
            )
        asked.append(names)
    return asked


def _spread(table: Table, options: ReadOptions) -> Table:
    """Give labels that map questions to answers, as `record` takes them, a column for each."""
    labels = table.fitting(vocabulary.LABEL)
    if len(options.all_questions) < 2 or len(labels) != 1:
        return table
    given: list[Any] = [
        {} if is_missing(cell) else cells.nested(cell) for cell in table.frame[labels[0]]
    ]
    if not any(given) or not all(isinstance(cell, Mapping) for cell in given):
        return table
    named = list({name: None for cell in given for name in cell})
    choose(table.name, list(map(str, named)), options)  # refuses an unknown question
    index = table.frame.index
    columns = {str(n): pd.Series([cell.get(n) for cell in given], index, object) for n in named}
    return replace(table, frame=table.frame.drop(columns=labels).assign(**columns))
