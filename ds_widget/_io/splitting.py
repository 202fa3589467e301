"""Which part of a file answers which question. Each part is then read as a file with one.

The questions may be named in a column, head a column each, be a sheet each, or be a tool's own.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from ds_widget._base.errors import InputError, did_you_mean, listing
from ds_widget._base.ids import is_missing
from ds_widget._base.questions import LONE_QUESTION, MAX_QUESTIONS
from ds_widget._io import vocabulary
from ds_widget._io.formats import FORMATS, tool_of
from ds_widget._io.options import Column, ReadOptions
from ds_widget._io.question import Question
from ds_widget._io.raw import each, n_varying
from ds_widget._io.shapes import tag_columns, worker_sheets
from ds_widget._io.table import Table
from ds_widget._io.vocabulary import key

_USUAL = {"scale": vocabulary.RATING, "tags": vocabulary.TAGS}


class Part(NamedTuple):
    """The tables that hold one question's answers, and how to read them."""

    tables: list[Table]
    options: ReadOptions


def split(name: str, tables: list[Table], options: ReadOptions) -> list[Part]:
    """Return a part for each question that is to be read."""
    tools = [(table, tool) for table in tables if (tool := tool_of(table, options))]
    if tools and hasattr(FORMATS[tools[0][1]], "questions"):
        named = FORMATS[tools[0][1]].questions(tools[0][0])
        chosen = _choose(name, named, options, is_tool=True)
        return [Part(_copies(tables), options.about(q, label)) for q, label in chosen]
    if not tools and (
        column := next(filter(None, (question_column(t, options) for t in tables)), None)
    ):
        return _by_rows(name, tables, column, options)
    sheets = {worker_sheets.worker_of(table): table for table in tables if table.part}
    if len(options.all_questions) > 1 and any(_match(s, options.questions) for s in sheets):
        asked = [(_match(sheet, options.questions), table) for sheet, table in sheets.items()]
        parts = [
            split(name, [replace(t, part=None)], options.about(q, options.label))
            for q, t in asked
            if q
        ]
        if unread := [table.part for question, table in asked if not question]:
            parts[0][0].tables[0].notes.append(f"Not read, of {name}: {listing(unread, 30)}.")
        return [part for (part,) in parts]
    return _by_columns(name, tables, options, is_tool=bool(tools))


def question_column(table: Table, options: ReadOptions) -> str | None:
    """Return the column that names each row's question. `question` may also be an item's text."""
    taken = {key(column) for column in options.columns} | vocabulary.KNOWN
    usual = table.fitting(vocabulary.QUESTION)
    known = {key(question.name) for question in options.all_questions}
    for name in table.columns if len(known) > 1 else usual:
        if key(name) not in taken:
            values = set(map(key, table.frame[name].iloc[:1000].dropna().tolist())) - {""}
            if values & known and (name in usual or values <= known):
                return name
    ids = table.fitting(vocabulary.ITEM) if options.item is None else [options.item]
    if not usual or key(usual[0]) in taken or not ids:
        return None
    if isinstance(ids[0], str) and not table.has(ids[0]):
        return None
    column, items = table.frame[usual[0]], table.chosen("item", ids[0]).astype(str).tolist()
    differing, several = n_varying(column, items)
    few = column.astype(str).nunique() <= MAX_QUESTIONS
    return usual[0] if few and 2 * differing > several else None


def _by_rows(name: str, tables: list[Table], column: str, options: ReadOptions) -> list[Part]:
    tables = [table for table in tables if column in table.columns]
    label = options.label
    is_column = isinstance(label, int) or (isinstance(label, str) and tables[0].has(label))
    options = _by_name(tables[0], options)
    label = options.label if is_column else None
    asked = [
        each(t.frame[column], lambda c: "" if is_missing(c) else str(c).strip()) for t in tables
    ]
    for table, names in zip(tables, asked, strict=True):
        if (blank := names.eq("")).any():
            raise InputError(
                f"Row {names.index[blank][0]} of {table.name} names no question in column "
                f"{column!r}. Fill it in, or delete the row."
            )
    spelt = dict.fromkeys(value for names in asked for value in names.unique())
    exact = {question.name for question in options.all_questions}
    first: dict[str, str] = {}
    same = {v: v if v in exact else first.setdefault(v.casefold(), v) for v in spelt}
    same = {v: q.name if (q := _match(v, options.all_questions)) else s for v, s in same.items()}
    named = list(dict.fromkeys(same.values()))
    parts = []
    for question, source in _choose(
        name, named, replace(options, label=None) if is_column else options
    ):
        own = [v for v in spelt if source == same[v]] or [v for v in spelt if key(source) == key(v)]
        if not own:
            raise InputError(
                f"label={source!r} is neither a column of {name} nor one of its questions, which "
                f"are: {listing(named, 30)}.{did_you_mean(source, named)}"
            )
        rows = [
            replace(
                t, frame=t.frame[names.isin(own).to_numpy()].drop(columns=column), notes=[*t.notes]
            )
            for t, names in zip(tables, asked, strict=True)
        ]
        parts.append(Part(rows, options.about(question, label)))
    if not options.questions and len(parts) > 1:
        parts[0].tables[0].notes.append(
            f"Column {column!r} of {name} names several questions: {listing(named, 30)}. To read "
            f"one alone, give label={named[0]!r}."
        )
    return parts


def _choose(
    file: str, named: list[str], options: ReadOptions, is_tool: bool = False
) -> list[tuple[Question, Column | None]]:
    """Pair the questions to read with those that a file names. None lets a tool's reader pick."""
    if options.label is not None:
        return _as_asked(options)
    if not options.questions:
        return [(Question(), None)] if is_tool else [(Question(name), name) for name in named]
    matches = {name: _match(name, options.all_questions) for name in named}
    chosen = [(q, name) for q in options.questions for name in named if matches[name] is q]
    unknown = [n for n in named if not (matches[n] or (is_tool and vocabulary.is_remark(n)))]
    if len(options.all_questions) == 1 and is_tool:
        is_named = chosen and chosen[0][0].name != LONE_QUESTION
        return [chosen[0] if is_named else (options.question, None)]
    if (
        len(options.questions) == 1
        and not chosen
        and len(unknown) == 1
        and (is_tool or len(named) == 1)
    ):
        return [(options.question, unknown[0])]
    if chosen and (not unknown or len(options.questions) == 1 < len(options.all_questions)):
        return list(chosen)
    asks = [question.name for question in options.questions]
    if not unknown:
        raise InputError(
            f"{file} holds no answers to {listing(asks)}. Its questions are: "
            f"{listing(named, 30) or 'none'}."
        )
    free = [name for name in asks if name not in (question.name for question, _ in chosen)]
    pairs = {q.name: name for q, name in chosen} | dict(zip(free, unknown, strict=False))
    advice = f"label={pairs[asks[0]]!r}" if len(asks) == 1 else f"label={pairs}"
    raise InputError(
        f"{file} has answers to {listing(unknown, 30)}, and the project asks {listing(asks, 30)}."
        f"{did_you_mean(unknown[0], free)} Say which of the file's questions to read, as in "
        f"{advice}, or make a project that has them all with questions=."
    )


def _as_asked(options: ReadOptions) -> list[tuple[Question, Column | None]]:
    """Return the questions that `label=` names, each with its place in the file."""
    label = options.label
    sources = options.label_columns
    if not isinstance(label, Mapping) and len(sources) == 1 and len(options.questions) < 2:
        return [(options.question, sources[0])]
    chosen: list[tuple[Question, Column | None]] = []
    for name, source in zip(label if isinstance(label, Mapping) else sources, sources, strict=True):
        question = (
            _match(str(name), options.questions) if options.questions else Question(str(name))
        )
        if question is None or any(question.name == other.name for other, _ in chosen):
            asks = [each.name for each in options.questions] or [str(name)]
            raise InputError(
                f"label= names {name!r}, and the questions to read are {listing(asks, 30)}, each "
                f"once.{did_you_mean(name, asks)} Map each to its name in the file, as in "
                f"label={{{asks[0]!r}: {source!r}}}. Columns that are each a tag need dsw.Tags."
            )
        chosen.append((question, source))
    return chosen


def _by_columns(name: str, tables: list[Table], options: ReadOptions, is_tool: bool) -> list[Part]:
    if len(options.all_questions) > 1 or len(options.label_columns) > 1:
        options = _by_name(tables[0], options)
    listed = options.label_columns if isinstance(options.label, list | tuple) else []
    if len(options.questions) == 1 and options.question.kind == "tags" and len(listed) > 1:
        ticks = [[table.named("label", column) for column in listed] for table in tables]
        return [_ticked(tables, ticks, options)]
    own = {q.name: [_columns_of(t, q, options) for t in tables] for q in options.all_questions}
    if options.label is not None:
        chosen = _as_asked(options)
    elif len(options.questions) < 2:
        chosen = [(options.question, None)]
    elif not (chosen := [(q, None) for q in options.questions if any(own[q.name])]):
        asks = [question.name for question in options.questions]
        raise InputError(
            f"{name} does not say which of the questions {listing(asks, 30)} it answers. Its "
            f"columns are: {listing(tables[0].columns, 30)}. Name each question's column, as in "
            f"label={{{asks[0]!r}: 'column'}}, or choose one with project.question({asks[0]!r})."
        )
    for question, label in chosen:
        if label is not None:
            own[question.name] = [
                [t.named("label", label)] if t.has(str(label)) else [] for t in tables
            ]
    parts = []
    for question, label in chosen:
        mine = own.get(question.name, [[]] * len(tables))
        narrowed = []
        for at, table in enumerate(tables):
            others = {c for columns in own.values() for c in columns[at]} - {*mine[at]}
            others |= {gold for column in others for gold in table.gold_of(column)}
            others |= {gold for q in own if q != question.name for gold in table.gold_of(q)}
            if len(chosen) > 1 and (
                unclear := {*table.fitting(vocabulary.GOLD)} - others - {*mine[at]}
            ):
                others |= unclear
                table.notes.append(
                    f"Column {min(unclear)!r} of {table.name} does not say whose gold it is, and "
                    f"was left out. Name it after its question, as in '{chosen[0][0].name}_gold'."
                )
            frame = table.frame.drop(columns=list(others - {*mine[at]}))
            narrowed.append(replace(table, frame=frame, notes=[*table.notes]))
        one = options.about(question, label)
        parts.append(
            Part(narrowed, one) if label is not None else _locate(narrowed, mine, one, is_tool)
        )
    return parts


def _columns_of(table: Table, question: Question, options: ReadOptions) -> list[str]:
    """Return a question's own column, or its column for each tag, or that for each worker."""
    is_named = question.name != LONE_QUESTION or len(options.all_questions) > 1
    if is_named and table.has(question.name):
        return [table.named("label", question.name)]
    may_be_ticked = question.kind == "tags" and (is_named or not table.fitting(vocabulary.LABEL))
    if may_be_ticked and (ticks := tag_columns.find(table, question)):
        return ticks
    if not is_named or options.worker is not None or table.fitting(vocabulary.WORKER):
        return []
    rest = {name: vocabulary.beside(name, question.name) for name in table.columns}
    kinds = (vocabulary.is_result, vocabulary.is_detail, vocabulary.is_text)
    return [n for n, worker in rest.items() if worker and not any(kind(worker) for kind in kinds)]


def _locate(tables: list[Table], own: list[list[str]], options: ReadOptions, is_tool: bool) -> Part:
    """Say where a question's answers are, as far as its name and its kind tell."""
    question = options.question
    at = next((at for at, columns in enumerate(own) if columns), None)
    if at is not None:
        table, columns = tables[at], own[at]
        if key(columns[0]) == key(question.name):
            return Part(tables, replace(options, label=columns[0]))
        if question.kind == "tags" and columns == tag_columns.find(table, question):
            return _ticked(tables, own, options)
        workers = {column: vocabulary.beside(column, question.name) for column in columns}
        if len({*workers.values()} - {*table.columns}) == len(columns):
            names = workers | dict.fromkeys(table.gold_of(question.name)[:1], "gold")
            table.notes.append(
                f"These columns of {table.name} were read as workers' answers to "
                f"{question.name!r}: {listing(columns, 50)}."
            )
            table.frame = table.frame.rename(columns=names)
            return Part([table], replace(options, worker=list(workers.values())))
    if question.kind == "classes" or is_tool or options.worker_columns:
        return Part(tables, options)
    if question.kind == "tags" and (verdict := tag_columns.verdict_column(tables[0])):
        tables = [
            tag_columns.with_verdicts(t, verdict) if t.has(verdict, "tag") else t for t in tables
        ]
    for table in tables:
        if not table.fitting(vocabulary.LABEL) and (
            usual := table.find("label", _USUAL[question.kind])
        ):
            return Part(tables, replace(options, label=usual))
    return Part(tables, options)


def _ticked(tables: list[Table], ticks: list[list[str]], options: ReadOptions) -> Part:
    question, into = options.question, f"{options.question.name} (ticked)"
    folded = [
        tag_columns.folded(table, question, columns, into) if columns else table
        for table, columns in zip(tables, ticks, strict=True)
    ]
    return Part(folded, options.about(question, into))


def _by_name(table: Table, options: ReadOptions) -> ReadOptions:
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


def _match(name: str, questions: tuple[Question, ...]) -> Question | None:
    exact = (question for question in questions if question.name == name)
    alike = (question for question in questions if key(question.name) == key(name) != "")
    return next(exact, None) or next(alike, None)


def _copies(tables: list[Table]) -> list[Table]:
    return [replace(table, notes=[*table.notes]) for table in tables]
