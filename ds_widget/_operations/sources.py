"""A first look at a file or a folder that a project is to be made from."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from ds_widget._base.errors import InputError, listing
from ds_widget._base.ids import Id, is_missing, sort_order
from ds_widget._base.questions import LONE_QUESTION, Classes, Kind
from ds_widget._io import cells, vocabulary
from ds_widget._io.clean_annotations import CleanAnnotations
from ds_widget._io.details import item_content, item_gold
from ds_widget._io.formats import recognise
from ds_widget._io.items import id_column, item_table
from ds_widget._io.labels import names_in
from ds_widget._io.options import ReadOptions
from ds_widget._io.question import Question
from ds_widget._io.reading import read
from ds_widget._io.table import Table
from ds_widget._io.tables import read_tables
from ds_widget._state.media import mime_of

NO_COLUMN = ""  # no table has a column of this name
_ROW = "\0row"  # the column that is added to number the rows
_FEW = 30  # distinct values: more than this, and a column is no list of classes
_SAMPLE = 2000  # items that a guess looks at
_LABELS = frozenset().union(*vocabulary.LABEL, *vocabulary.RATING, *vocabulary.TAGS)


@dataclass(frozen=True)
class Choices:
    """How the user said to read a table. None is left to a guess."""

    sheet: str | None = None
    encoding: str | None = None
    item: str | None = None  # `NO_COLUMN` numbers the rows
    worker: str | None = None  # `NO_COLUMN` says that each row is an item
    label: str | None = None

    def options(self) -> ReadOptions:
        item, worker = self.item or None, self.worker or None
        return ReadOptions(item, worker, self.label, sheet=self.sheet, encoding=self.encoding)


@dataclass(eq=False)
class TableSource:
    """A table file's items, and the annotations that it may hold. Reading it can raise."""

    path: Path
    choices: Choices = field(default_factory=Choices)

    def __post_init__(self) -> None:
        tables = read_tables(self.path, replace(self.choices.options(), sheet=None))
        self.sheets = [table.part or "" for table in tables] if len(tables) > 1 else []
        chosen = [table for table in tables if table.part == self.choices.sheet]
        keyed = [table for table in tables if table.fitting(vocabulary.ITEM)]
        self.table = (chosen or keyed or tables)[0]
        self.notes = list(self.table.notes)
        self.items: dict[Id, Any] = {}
        self.id_column: str | None = None
        self.id_problem: str | None = None  # why there are no items
        self.answers_problem: str | None = None  # why what look like annotations cannot be read
        self.label_column: str | None = None  # of a table of items: somebody's labels
        self.kind: Kind = "classes"
        self._classes: dict[Kind, dict[str, list[Id]]] = {}
        self.readings = self._read_annotations()
        if self.readings:
            self._take_annotated_items()
        else:
            self._take_rows()
        self.fields = list({n: None for row in self.items.values() if _is_row(row) for n in row})
        if not self.readings:
            self.label_column = self.choices.label or self._guess_label_column()
        self.items = {id: _with_files(row, self.path.parent) for id, row in self.items.items()}

    def classes(self, kind: Kind) -> dict[str, list[Id]]:
        """Return the classes that the file uses, by question. A lone one is read as `kind`."""
        kind = "classes" if kind == "scale" else kind  # a scale is read only by its steps
        if kind not in self._classes:
            try:
                readings = self.readings
                if len(readings) < 2 and (self.label_column or (readings and kind != self.kind)):
                    name = readings[0].options.question.name if readings else LONE_QUESTION
                    readings = self.read_answers(ReadOptions(questions=(Question(name, kind),)))
                self._classes[kind] = {r.options.question.name: _classes_of(r) for r in readings}
            except InputError:
                self._classes[kind] = {}  # importing says why
        return self._classes[kind]

    def read_answers(self, asking: ReadOptions) -> list[CleanAnnotations]:
        """Read the annotations, or the column of labels as the answers of a worker of its name."""
        questions, others = asking.questions, asking.other_questions
        if self.label_column is None or not self.items:
            options = replace(self.choices.options(), questions=questions, other_questions=others)
            return read(self.path, options)
        if len(questions) > 1:
            questions = tuple(q for q in questions if q.name == self.label_column)
        if not questions:
            raise InputError(f"No question is called {self.label_column!r}, as the column is.")
        labels = self.table.frame[self.label_column].to_numpy(object)
        columns = {"item_id": list(self.items), "worker": self.label_column, "label": labels}
        frame = pd.DataFrame(columns, index=self.table.frame.index)
        readings = read(frame, ReadOptions(format="long", questions=questions))
        for reading in readings:
            reading.name = self.table.name
            if not self.table.typed and questions[0].kind != "tags" and not questions[0].classes:
                reading.label = reading.label.as_numbers("class")
        return readings

    def telling(self, questions: Mapping[str, Classes]) -> list[str]:
        """Return the fields that may give the answer away, by their names or their values."""
        classes = {cells.name_key(name) for each in questions.values() for name in each}
        found = []
        for name in self.fields:
            values = self._values(name)
            named = vocabulary.is_result(name) or vocabulary.is_label(name)
            usual = vocabulary.key(name) in _LABELS and _are_few(values)
            holds = sum(value in classes for value in values) >= 0.8 * len(values) > 0
            if named or usual or holds or name == self.label_column:
                found.append(name)
        return found

    def _values(self, name: str) -> list[str]:
        rows = list(self.items.values())[:_SAMPLE]
        filled = (row[name] for row in rows if _is_row(row) and row.get(name) is not None)
        return [cells.name_key(str(value)[:200]) for value in filled]

    def _guess_label_column(self) -> str | None:
        telling = [name for name in self.telling({}) if name in self.table.columns]
        return next((name for name in telling if _are_few(self._values(name))), None)

    def _read_annotations(self) -> list[CleanAnnotations]:
        choices, options = self.choices, self.choices.options()
        if NO_COLUMN in (choices.item, choices.worker):
            return []
        try:
            try:
                readings = read(self.path, options)
            except InputError as error:
                readings = self._read_tags(error)
        except InputError as error:
            if choices.worker or self._looks_annotated(options):
                self.answers_problem = str(error)
            return []
        return [] if all(reading.label.missing.all() for reading in readings) else readings

    def _read_tags(self, refusal: InputError) -> list[CleanAnnotations]:
        """Lists of labels are refused unless they are asked for."""
        if "Tags" not in str(refusal):
            raise refusal
        try:
            readings = self.read_answers(ReadOptions(questions=(Question(kind="tags"),)))
        except InputError:
            raise refusal from None
        self.kind = "tags"
        return readings

    def _looks_annotated(self, options: ReadOptions) -> bool:
        try:
            return recognise(self.table, options) is not None
        except InputError:
            return True

    def _take_annotated_items(self) -> None:
        for reading in self.readings:
            own = replace(reading, notes=[])
            for item, row in item_content(own).items():
                self.items[item] = self.items.get(item) or row
            self.notes += [note for note in own.notes if note not in self.notes]
        self.items = {item: row or str(item) for item, row in self.items.items()}
        name = self.readings[0].raw.item.name
        self.id_column = name if isinstance(name, str) and name in self.table.columns else None

    def _take_rows(self) -> None:
        table = replace(self.table, notes=[])
        try:
            if table.frame.empty:
                raise InputError(f"{table.name} has a header and no rows. Export it again.")
            chosen = self.choices.item
            self.id_column = _guess_id(table) if chosen is None else chosen or None
            if self.id_column is None:
                numbers = [str(n) for n in range(len(table.frame))]
                table.frame = table.frame.assign(
                    **{_ROW: range(len(numbers)) if table.typed else numbers}
                )
            frame = item_table(table, ReadOptions(item=self.id_column or _ROW))
        except InputError as error:
            self.id_problem = str(error)
        else:
            names = list(map(str, frame.columns))
            rows = frame.to_numpy(object).tolist()
            self.items = {
                item: {n: None if is_missing(v) else v for n, v in zip(names, row, strict=True)}
                for item, row in zip(frame.index.tolist(), rows, strict=True)
            }


def unreachable_files(items: Mapping[Id, Any], folder: Path) -> str | None:
    """Say if items name files that are missing, or that a project in `folder` may not read."""
    rows = (row.values() for row in list(items.values())[:_SAMPLE] if _is_row(row))
    files = [Path(os.path.realpath(c)) for row in rows for c in row if isinstance(c, Path)]
    lost = [file.name for file in files if not (file.is_file() and folder in file.parents)]
    if not lost:
        return None
    return (
        f"Some of the files that the table names are missing, or lie outside the project's folder, "
        f"and will not show: {listing(lost, 3)}."
    )


def _guess_id(table: Table) -> str | None:
    """Return the column of a usual name, or else the first like `ticket_id` that never repeats."""
    likely = (name for name in table.columns if vocabulary.words(name)[-1:] == ["id"])
    whole = (name for name in likely if not any(map(_is_blank, table.frame[name])))
    return id_column(table) or next((n for n in whole if table.frame[n].map(str).is_unique), None)


def _is_blank(cell: object) -> bool:
    return is_missing(cell) or not str(cell).strip()


def _with_files(row: Any, folder: Path) -> Any:
    """Return a row whose names of media files count from the table's own folder."""

    def is_file(cell: object) -> bool:
        if not isinstance(cell, str) or len(cell) > 1000 or "://" in cell or "\0" in cell:
            return False
        return bool(mime_of(cell)) and (len(cell.split()) == 1 or os.path.isfile(folder / cell))

    if not _is_row(row):
        return row
    return {n: folder / os.path.expanduser(c) if is_file(c) else c for n, c in row.items()}


def _is_row(content: object) -> bool:
    return isinstance(content, dict)


def _are_few(values: list[str]) -> bool:
    """Whether these could be labels: short, and of few kinds."""
    return 0 < len(set(values)) <= _FEW and sum(map(len, values)) <= 30 * len(values)


def _classes_of(reading: CleanAnnotations) -> list[Id]:
    gold = item_gold(replace(reading, notes=[], left_out=reading.left_out.copy()))
    names = names_in([*reading.label.values, *gold.values()])
    return [names[position] for position in sort_order(names)]
