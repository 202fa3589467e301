"""Questions that each have their own columns: one, or one for each tag, or one for each worker."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from ds_widget._base.errors import InputError, listing
from ds_widget._base.ids import is_missing
from ds_widget._base.messages import fix
from ds_widget._base.questions import LONE_QUESTION
from ds_widget._io import vocabulary
from ds_widget._io.options import ReadOptions
from ds_widget._io.question import FileQuestion
from ds_widget._io.question_names import Chosen, as_asked
from ds_widget._io.raw import holding_answers, no_annotations
from ds_widget._io.shapes import tag_columns
from ds_widget._io.table import Table
from ds_widget._io.vocabulary import key


class FilePart(NamedTuple):
    """The tables that hold one question's answers, and how to read them."""

    tables: list[Table]
    options: ReadOptions


def split(
    name: str, tables: list[Table], options: ReadOptions, is_tool: bool = False
) -> list[FilePart]:
    """Return a part for each question to read, without the columns of any other question."""
    if len(options.all_questions) > 1 or len(options.label_columns) > 1:
        options = by_name(tables[0], options)
    listed = options.label_columns if isinstance(options.label, list | tuple) else []
    if len(options.questions) == 1 and options.question.cells.takes_ticks and len(listed) > 1:
        ticks = [[table.named("label", column) for column in listed] for table in tables]
        return [_ticked(tables, ticks, options)]
    own = {q.name: [_columns_of(t, q, options) for t in tables] for q in options.all_questions}
    chosen = _chosen(name, tables[0], [q for q in options.questions if any(own[q.name])], options)
    for question, label in chosen:
        if label is not None or question.name not in own:
            named = [isinstance(label, str) and table.has(label) for table in tables]
            own[question.name] = [
                [table.named("label", str(label))] if has else []
                for table, has in zip(tables, named, strict=True)
            ]
    parts = []
    for question, label in chosen:
        narrowed = [
            _narrowed(table, question.name, {q: c[at] for q, c in own.items()}, len(chosen) > 1)
            for at, table in enumerate(tables)
        ]
        part = FilePart(narrowed, options.about(question, label))
        parts.append(part if label is not None else _located(part, own[question.name], is_tool))
    return parts


def by_name(table: Table, options: ReadOptions) -> ReadOptions:
    """Turn positions into names, which stay true when columns are set aside."""

    def named(keyword: str) -> object:
        def one(column: object) -> object:
            return table.named(keyword, column) if isinstance(column, int) else column

        given = getattr(options, keyword)
        if isinstance(given, Mapping):
            return {name: one(column) for name, column in given.items()}
        return list(map(one, given)) if isinstance(given, list | tuple) else one(given)

    names: dict[str, Any] = {keyword: named(keyword) for keyword in ("item", "worker", "label")}
    return replace(options, **names)


def _chosen(name: str, table: Table, present: list[FileQuestion], options: ReadOptions) -> Chosen:
    if options.label is not None:
        return as_asked(options)
    if len(options.questions) < 2:
        return [(options.question, None)]
    if not present and table.frame.empty:
        raise no_annotations(table)
    if not present:
        asks = [question.name for question in options.questions]
        raise InputError(
            f"{name} does not say which of the questions {listing(asks, 30)} it answers. Its "
            f"columns are: {listing(table.columns, 30)}."
            + fix(
                "Name each question's column, as in {label}, or choose one with {question}.",
                label={asks[0]: "column"},
                question=asks[0],
                screen="Choose one question first.",
            )
        )
    return [(question, None) for question in present]


def _columns_of(table: Table, question: FileQuestion, options: ReadOptions) -> list[str]:
    """Return a question's own column, or its column for each tag, or that for each worker."""
    is_named = question.name != LONE_QUESTION or len(options.all_questions) > 1
    if is_named and table.has(question.name):
        return [table.named("label", question.name)]
    may_be_ticked = question.cells.takes_ticks and (is_named or not table.fitting(vocabulary.LABEL))
    if may_be_ticked and (ticks := tag_columns.find(table, question)):
        return ticks
    if not is_named or options.worker is not None or table.fitting(vocabulary.WORKER):
        return []
    rest = {name: vocabulary.beside(name, question.name) for name in table.columns}
    checks = (vocabulary.is_result, vocabulary.is_detail, vocabulary.is_text)
    return [
        n for n, worker in rest.items() if worker and not any(check(worker) for check in checks)
    ]


def _narrowed(table: Table, name: str, columns: dict[str, list[str]], is_shared: bool) -> Table:
    """Return a table without the answers and the gold of the other questions."""
    others = {column for own in columns.values() for column in own} - {*columns[name]}
    if not others and not is_shared:
        return table
    answers = table.frame[[*others, *columns[name]]].to_numpy(object).tolist()
    rows = zip(table.frame.index, answers, strict=True)
    untouched = [number for number, row in rows if all(map(is_missing, row))]
    others |= {gold for each in others | (columns.keys() - {name}) for gold in table.gold_of(each)}
    notes = [*table.notes]
    own_gold = {gold for each in (name, *columns[name]) for gold in table.gold_of(each)}
    if is_shared and (unclear := {*table.fitting(vocabulary.GOLD)} - others - own_gold):
        others |= unclear
        notes.append(
            f"Column {min(unclear)!r} of {table.name} does not say whose gold it is, and was left "
            f"out. Name it after its question, as in '{next(iter(columns))}_gold'."
        )
    frame = table.frame.drop(columns=list(others - {*columns[name]}))
    return replace(table, frame=frame, notes=notes, untouched=untouched)


def _located(part: FilePart, own: list[list[str]], is_tool: bool) -> FilePart:
    """Say where a question's answers are, as far as its name and its kind tell."""
    tables, options = part
    question = options.question
    for table, columns in zip(tables, own, strict=True):
        if not columns:
            continue
        if key(columns[0]) == key(question.name):
            return FilePart(tables, replace(options, label=columns[0]))
        if question.cells.takes_ticks and columns == tag_columns.find(table, question):
            return _ticked(tables, own, options)
        workers = {column: vocabulary.beside(column, question.name) for column in columns}
        if len(tables) == 1 and len({*workers.values()} - {*table.columns}) == len(columns):
            names = workers | dict.fromkeys(table.gold_of(question.name)[:1], "gold")
            table.notes.append(
                f"These columns of {table.name} were read as workers' answers to "
                f"{question.name!r}: {listing(columns, 50)}."
            )
            table.frame = table.frame.rename(columns=names)
            return FilePart([table], replace(options, worker=list(workers.values())))
    names_of_kind = vocabulary.tiers(question.cells.columns)
    if not names_of_kind or is_tool or options.worker_columns:
        return part
    for table in tables:
        usual, labels = table.fitting(names_of_kind), table.fitting(vocabulary.LABEL)
        fitting = holding_answers(table, table.columns, question)
        is_long = options.worker is not None or options.workers or table.fitting(vocabulary.WORKER)
        # Beside other columns of answers, as in a wide table, `score` is their result.
        is_alone = {*fitting} <= {*usual, *table.fitting(vocabulary.ITEM)}
        if usual and (is_long or is_alone) and not {*labels} & {*fitting}:
            return FilePart(tables, replace(options, label=table.find("label", names_of_kind)))
    return part


def _ticked(tables: list[Table], ticks: list[list[str]], options: ReadOptions) -> FilePart:
    question, into = options.question, f"{options.question.name} (ticked)"
    folded = [
        tag_columns.folded(table, question, columns, into) if columns else table
        for table, columns in zip(tables, ticks, strict=True)
    ]
    return FilePart(folded, options.about(question, into))
