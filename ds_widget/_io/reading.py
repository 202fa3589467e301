"""Reading annotations and items: from a file to tables, to raw annotations, to clean ones."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ds_widget._base.errors import InputError, Notice, listing
from ds_widget._base.messages import fix
from ds_widget._base.progress import Progress
from ds_widget._base.questions import LONE_QUESTION, Names
from ds_widget._io import labels, vocabulary
from ds_widget._io.clean import clean, name_alike
from ds_widget._io.clean_annotations import CleanAnnotations, notices
from ds_widget._io.formats import FORMATS, recognise, with_known_format
from ds_widget._io.items import item_table, with_first_row
from ds_widget._io.options import ColumnName, LabelColumns, ReadOptions, Source
from ds_widget._io.question import FileQuestion
from ds_widget._io.shapes import worker_sheets
from ds_widget._io.splitting import split
from ds_widget._io.table import Table
from ds_widget._io.tables import archive, read_tables
from ds_widget._kinds.kind import Kind
from ds_widget._kinds.registry import as_questions

_BATCH = dict.fromkeys(("response", "result", "error"), "the replies") | dict.fromkeys(
    ("body", "params"), "the requests"
)


def read_annotations(
    source: Source,
    *,
    item: ColumnName | None = None,
    worker: ColumnName | Sequence[ColumnName] | None = None,
    label: LabelColumns | None = None,
    format: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    classes: Mapping[Any, Any] | Kind | None = None,
    workers: Mapping[Any, Any] | None = None,
    questions: Mapping[str, Names] | None = None,
) -> pd.DataFrame:
    """Read a table or a labelling tool's export as a frame of `item_id`, `worker` and `label`.

    Rows that are no vote, such as rejected work, are left out with a `Notice`. Where several
    questions are read, the frame also has the column `question`.

    Args:
        source: A path, an open file, or a pandas, Polars or Arrow frame. The kind of file is told
            from its content.
        item: The column of item ids, by name or by position from 0.
        worker: The column of workers, or a list of the columns that are a wide table's workers.
        label: The column of labels, or the question of an export that has several. A list names
            several questions, or a column for each tag. A mapping gives each question's name in
            the file.
        format: The table's shape or the tool that wrote it, such as "wide" or "mturk".
        sheet: The sheet of a workbook, or the file in a zip.
        encoding: The text's encoding, such as "cp1251", where the guess is wrong.
        classes: Maps the file's classes to yours, or to None to leave those answers out. Or a
            `Scale` or `Tags`, to read the labels as those.
        workers: The same for workers. `{None: "ann"}` names the worker of a file that has none.
        questions: The questions to read, as `Project` takes them.

    >>> import io
    >>> read_annotations(io.StringIO("Item;Rater;Label\\n007;ann;bug\\n7;ann;billing\\n"))
      item_id worker    label
    0     007    ann      bug
    1       7    ann  billing
    """
    if isinstance(classes, Kind):
        if questions is not None:
            raise InputError("Give classes= for one question or questions= for several, not both.")
        questions = {LONE_QUESTION: classes}
        classes = None
    declared = {} if questions is None else as_questions(questions)
    asked = tuple(FileQuestion.declared(name, own) for name, own in declared.items())
    options = ReadOptions(item, worker, label, format, sheet, encoding, classes, workers, asked)
    readings = read(source, options)
    for reading in readings:
        conform(reading)
        _tell_of_repeats(reading)
    tell(notices(readings))
    frames = [reading.annotations() for reading in readings]
    if len(frames) == 1 and len(asked) < 2:
        return frames[0]
    frame = pd.concat([each.astype({"label": object}) for each in frames], ignore_index=True)
    names = pd.Index([reading.options.question.name for reading in readings])
    frame.insert(2, "question", names.repeat(list(map(len, frames))))
    return frame


def read_items(
    source: Source,
    *,
    item: ColumnName | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a table with a row an item, as a frame indexed by id that `Project(items=)` takes.

    Args:
        source: A path, an open file or a frame, of the kinds that `read_annotations` takes.
        item: The column of ids, where that is not called `item_id`, `id`, `item` or `task`.
        sheet: The sheet of a workbook, or the file in a zip.
        encoding: The text's encoding, such as "cp1251", where the guess is wrong.

    >>> import io
    >>> read_items(io.StringIO("id,text\\n007,Refund please\\n7,It crashes\\n"))["text"].to_dict()
    {'007': 'Refund please', '7': 'It crashes'}
    """
    options = ReadOptions(item=item, sheet=sheet, encoding=encoding)
    tables = read_tables(source, options)
    keyed = [
        t for t in tables if (t.has(item) if isinstance(item, str) else t.fitting(vocabulary.ITEM))
    ]
    table = with_first_row(_only(source, keyed or tables), options)
    frame = item_table(table, options)
    tell(table.notes)
    return frame


def read(source: Source, options: ReadOptions) -> list[CleanAnnotations]:
    """Read all that a file says of annotations and their items, for each question in it."""
    options = replace(with_known_format(options), may_be_texts=False)
    with Progress("Finding the annotations", total=3, unit="steps") as progress:
        tables = read_tables(source, options)
        _refuse_batch_file(tables[0], options)
        progress.update()
        found = []
        for part in split(archive.name_of(source), tables, options):
            table, format = _choose(source, *part)
            found.append((table, format, FORMATS[format].read(table, part.options), part.options))
        progress.update()
        readings = [clean(*each) for each in found]
    if len(readings) > 1:
        name_alike(readings)
    answered = [reading.options.question for reading in readings]
    absent = [question.name for question in options.questions if question not in answered]
    if absent and options.label is None:
        readings[0].notes.append(f"{readings[0].name} has no answers to {listing(absent, 30)}.")
    return readings


def conform(reading: CleanAnnotations) -> None:
    """Spell the labels as their question does, and refuse others, if its classes were declared."""
    if reading.options.question.classes:
        reading.label = labels.conformed(reading.label, reading.options, reading.row)


def _refuse_batch_file(table: Table, options: ReadOptions) -> None:
    """Refuse the requests or the replies of OpenAI's or Anthropic's batch API."""
    if "custom_id" not in table.columns or options.label_column not in (None, *_BATCH):
        return
    for field, what in _BATCH.items():
        if any(isinstance(cell, dict) for cell in table.cells(field).iloc[:100]):
            raise InputError(
                f"{table.name} holds {what} of an LLM's batch API, not a table of labels."
                + fix(
                    "Take the text of each reply out, and give project.label_with a function "
                    "that looks it up, or make a table of item_id (from custom_id), worker "
                    "and label.",
                    screen="Take the text of each reply out, and make a table of item_id, worker "
                    "and label.",
                )
            )


def _tell_of_repeats(reading: CleanAnnotations) -> None:
    """Speak of a worker's differing rows on one item, which may be more than a change of mind."""
    voted = ~reading.label.missing
    pairs = reading.pairs()
    if np.diff(np.sort(pairs.to_numpy())).all():
        return
    rows = pd.DataFrame({"pair": pairs, "label": reading.label.codes})[voted]
    rows = rows[rows["pair"].duplicated(keep=False)].drop_duplicates()
    if len(again := rows.index[rows["pair"].duplicated()]):
        place = reading.row(np.isin(np.arange(len(voted)), again))
        reading.notes.append(
            f"{place} gives a worker another label on the same item, as {len(again):,} rows do "
            "in all. Only the last will count."
            + fix(
                "If each row is one of several tags, {as_tags}.",
                screen="If each row is one of several tags, make the question one of tags.",
            )
            + " If the rows answer different questions, name those in a column called question."
        )


def _choose(source: Source, tables: list[Table], options: ReadOptions) -> tuple[Table, str]:
    """Return the table that holds the annotations, which may be several joined, and its format."""
    name = archive.name_of(source)
    if options.format == "worker-sheets":
        return worker_sheets.join_chosen(name, tables, options), options.format
    formats = [recognise(table, options) for table in tables]
    if set(formats) == {"doccano"} and tables[0].part:
        return worker_sheets.join(name, tables), "doccano"
    known = [(table, format) for table, format in zip(tables, formats, strict=True) if format]
    sheets = worker_sheets.workers_tables(tables, options)
    if not known and len(sheets) > 1 and worker_sheets.share_items(sheets, options):
        return worker_sheets.join_chosen(name, tables, options), "worker-sheets"
    advice = (
        fix("If each is one worker's, give {format}.", format="worker-sheets")
        if len(sheets) > 1
        else ""
    )
    if not known and len(tables) > 1 and not advice:
        advice = fix("If each is one worker's, name the columns with {item} and {label}.")
    table = _only(source, [table for table, _ in known] or tables, advice)
    if others := [other.part for other in tables if other is not table]:
        table.notes.append(
            f"Only {table.part!r} of {name} was read, not {listing(others, 30)}." + advice
        )
    # The reader of long tables is the one that says what a table of no known shape lacks.
    return table, known[0][1] if known else "long"


def _only(source: Source, tables: list[Table], advice: str = "") -> Table:
    if len(tables) > 1:
        raise InputError(
            f"{archive.name_of(source)} holds several tables: "
            f"{listing((table.part for table in tables), 30)}."
            + fix("Say which, as in {sheet}.", sheet=tables[0].part, screen="Choose which.")
            + advice
        )
    return tables[0]


def tell(notices: Iterable[str]) -> None:
    """Warn, at the line that called the caller."""
    for notice in notices:
        warnings.warn(notice, Notice, stacklevel=3)
