"""A table file's items, and the annotations or the column of labels that it may hold."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id, is_missing, sort_order
from ds_widget._base.questions import LONE_QUESTION
from ds_widget._io import cells, vocabulary
from ds_widget._io.clean_annotations import CleanAnnotations
from ds_widget._io.details import item_content, item_gold
from ds_widget._io.formats import recognise
from ds_widget._io.items import item_table
from ds_widget._io.labels import names_in
from ds_widget._io.options import ReadOptions
from ds_widget._io.question import Question
from ds_widget._io.reading import read
from ds_widget._io.tables import read_tables
from ds_widget._kinds.kind import Kind
from ds_widget._operations.editing import mark_as_model
from ds_widget._operations.import_report import ImportReport
from ds_widget._operations.importing import for_project, import_readings
from ds_widget._operations.sources import guessing
from ds_widget._operations.sources.files import with_files
from ds_widget._serving.labelling import worker_spelled
from ds_widget._state.session import Session

Role = Literal["person", "model", "gold"]

NO_COLUMN = ""  # no table has a column of this name
_ROW = "\0row"  # the column that is added to number the rows
_SAMPLE = 2000  # items that a guess looks at


@dataclass(frozen=True)
class Choices:
    """How the user said to read a table. None is left to a guess."""

    sheet: str | None = None
    encoding: str | None = None
    item: str | None = None  # `NO_COLUMN` numbers the rows
    worker: str | None = None  # `NO_COLUMN` says that each row is an item
    label: str | None = None
    headless: bool | None = None  # whether the first line of a lone column is an item
    author: str | None = None  # the worker of answers that name none
    role: Role | None = None  # of those answers


@dataclass(frozen=True)
class _ShortName:
    """A path that messages call by its name alone."""

    path: Path

    def __fspath__(self) -> str:
        return str(self.path)

    def __str__(self) -> str:
        return self.path.name


class TableSource:
    """Raises if the file holds no table. What a choice can mend is kept as a problem instead."""

    def __init__(self, path: Path, choices: Choices) -> None:
        self._file, self.choices = _ShortName(path), choices
        tables = read_tables(self._file, ReadOptions(encoding=choices.encoding))
        self.sheets = [table.part or "" for table in tables] if len(tables) > 1 else []
        chosen = [table for table in tables if table.part == choices.sheet]
        keyed = [table for table in tables if table.fitting(vocabulary.ITEM)]
        self.table = (chosen or keyed or tables)[0]
        self.notes = list(self.table.notes)
        self.rows: dict[Id, dict[str, Any]] = {}  # by item
        self.id_column: str | None = None
        self.id_problem: str | None = None  # why there are no items
        self.answers_problem: str | None = None  # why what look like annotations cannot be read
        self.label_column: str | None = None  # of a table that has a row an item
        self.author: str | None = None  # where the answers name no worker
        self.headless: bool | None = None  # where that is in doubt
        self.role: Role = "model" if choices.role == "model" else "person"
        self.kind: str = "classes"
        self._classes: dict[str, dict[str, list[Id]]] = {}
        self.readings = self._find_annotations()
        self._take_annotated_items() if self.readings else self._take_rows()
        self.fields = list({name: None for row in self.rows.values() for name in row})
        if not self.readings:
            self._find_label_column()
        self.rows = {item: with_files(row, path.parent) for item, row in self.rows.items()}

    @property
    def items(self) -> dict[Id, Any]:
        """The items, as a project takes them. One that has no content shows its id."""
        return {item: row or str(item) for item, row in self.rows.items()}

    @property
    def is_numbered(self) -> bool:
        """Whether the items' ids are only their places in the table."""
        return self.id_column is None and not self.readings

    def sample(self) -> list[dict[str, Any]]:
        return list(islice(self.rows.values(), _SAMPLE))

    def telling(self, questions: Mapping[str, Kind]) -> list[str]:
        """Return the fields that may give the answer away, by their names or their values."""
        classes = {cells.name_key(name) for each in questions.values() for name in each}
        return [
            name
            for name in self.fields
            if name == self.label_column or guessing.may_tell(name, self._values(name), classes)
        ]

    def classes(self, kind: str) -> dict[str, list[Id]]:
        """Return the classes that the file uses, by question. A lone one is read as `kind`."""
        kind = "classes" if kind == "scale" else kind  # a scale is read only by its steps
        if kind not in self._classes:
            readings = self.readings
            try:
                if self.label_column or (len(readings) == 1 and kind != self.kind):
                    name = readings[0].options.question.name if readings else LONE_QUESTION
                    readings = self._read_answers(ReadOptions(questions=(Question(name, kind),)))
                self._classes[kind] = {r.options.question.name: _classes_of(r) for r in readings}
            except InputError:
                self._classes[kind] = {}  # importing says why
        return self._classes[kind]

    def _read_answers(self, asking: ReadOptions) -> list[CleanAnnotations]:
        """Read the annotations, or the column of labels, for the questions of `asking`."""
        if self.label_column is not None:
            return self._read_label_column(self.label_column, asking.questions)
        return read(self._file, self._options(asking))

    def import_into(self, session: Session, *, add_classes: bool, dry_run: bool) -> ImportReport:
        """Import the answers, and mark their author if that is a model."""
        readings = self._read_answers(for_project(session, ReadOptions()))
        report = import_readings(session, readings, add_classes=add_classes, dry_run=dry_run)
        if self.author and self.role == "model" and not dry_run:
            mark_as_model(session, worker_spelled(session, self.author))
        return report

    def _options(self, asking: ReadOptions) -> ReadOptions:
        own = self.choices
        return replace(
            asking,
            item=own.item or None,
            worker=own.worker or None,
            label=own.label,
            sheet=own.sheet,
            encoding=own.encoding,
            workers=None if self.author is None else {None: self.author},
        )

    # Annotations

    def _find_annotations(self) -> list[CleanAnnotations]:
        """The readers refuse lists of labels, and answers by nobody, until they are asked for."""
        if self.choices.item == NO_COLUMN and self.choices.worker:
            self.answers_problem = "Annotations need a column that says which item each is on."
        if NO_COLUMN in (self.choices.item, self.choices.worker):
            return []
        expected = bool(self.choices.worker) or self._looks_annotated()
        while True:
            try:
                asked = (Question(kind="tags"),) if self.kind == "tags" else ()
                readings = self._read_answers(ReadOptions(questions=asked))
            except InputError as error:
                if expected and self.kind != "tags" and "dsw.Tags" in str(error):
                    self.kind = "tags"
                elif expected and self.author is None and "workers={None" in str(error):
                    self.author = self._author(self._file.path.stem)
                else:
                    self.answers_problem = str(error) if expected else None
                    readings = []
                    break
            else:
                break
        if all(reading.label.missing.all() for reading in readings):
            self.kind, self.author = "classes", None
            return []
        return readings

    def _looks_annotated(self) -> bool:
        try:
            return recognise(self.table, self._options(ReadOptions())) is not None
        except InputError:
            return True

    def _author(self, otherwise: str) -> str:
        return " ".join((self.choices.author or "").split()) or otherwise

    def _take_annotated_items(self) -> None:
        for reading in self.readings:
            own = replace(reading, notes=[])
            for item, row in item_content(own).items():
                self.rows[item] = self.rows.get(item) or row
            self.notes += [note for note in own.notes if note not in self.notes]
        name = self.readings[0].raw.item.name
        self.id_column = name if isinstance(name, str) and name in self.table.columns else None

    # A row an item

    def _take_rows(self) -> None:
        table, choices = self.table, self.choices
        if len(table.columns) == 1 and table.has_header and not table.typed:
            guess = guessing.header_is_item(table)
            self.headless = guess if choices.headless is None else choices.headless
            table.frame = guessing.with_header_as_item(table) if self.headless else table.frame
        if table.frame.empty:
            raise InputError(f"{table.name} has a header and no rows. Export it again.")
        table = replace(table, notes=[])
        try:
            wanted = choices.item if choices.item in (NO_COLUMN, *table.columns) else None
            self.id_column = guessing.guess_id(table) if wanted is None else wanted or None
            if self.id_column is None:
                table.frame = table.frame.assign(**{_ROW: range(len(table.frame))})
            frame = item_table(table, ReadOptions(item=self.id_column or _ROW))
        except InputError as error:
            self.id_problem = str(error)
            return
        names, rows = list(map(str, frame.columns)), frame.to_numpy(object).tolist()
        self.rows = {
            item: {n: None if is_missing(v) else v for n, v in zip(names, row, strict=True)}
            for item, row in zip(frame.index.tolist(), rows, strict=True)
        }

    def _values(self, name: str) -> list[Any]:
        return [row[name] for row in self.sample() if row.get(name) is not None]

    def _find_label_column(self) -> None:
        telling = (name for name in self.telling({}) if name in self.table.columns)
        guess = next((n for n in telling if guessing.may_be_labels(self._values(n))), None)
        name = self.choices.label if self.choices.label in self.table.columns else guess
        if name is None or not self.rows or (self.answers_problem and not self.choices.label):
            return
        self.label_column, self.author = name, self._author(name)
        usual: Role = "model" if guessing.names_a_model(name) else "person"
        named_gold = name in self.table.fitting(vocabulary.GOLD)
        self.role = self.choices.role or ("gold" if named_gold else usual)
        if any(isinstance(value, list) and len(value) != 1 for value in self._values(name)):
            self.kind = "tags"

    def _read_label_column(self, name: str, asked: tuple[Question, ...]) -> list[CleanAnnotations]:
        if len(asked) > 1 and not (asked := tuple(q for q in asked if q.name == name)):
            raise InputError(f"There are several questions, and none is called {name!r}.")
        rows = self.table.frame.index
        labels = pd.Series([row.get(name) for row in self.rows.values()], rows, dtype=object)
        given = {"label": labels} | ({"gold": labels} if self.role == "gold" else {})
        ids = pd.Series(list(self.rows), rows, dtype=object)
        frame = pd.DataFrame({"item_id": ids, "worker": self.author, **given})
        readings = read(frame, ReadOptions(format="long", questions=asked))
        for reading in readings:
            reading.name = self.table.name
            # Gold is spelt as the labels are, so they stay until the classes are declared.
            if self.role == "gold" and reading.options.question.classes:
                reading.label = reading.label.without(~reading.label.missing)
        return readings


def _classes_of(reading: CleanAnnotations) -> list[Id]:
    gold = item_gold(replace(reading, notes=[], left_out=reading.left_out.copy()))
    names = names_in([*reading.label.values, *gold.values()])
    return [names[position] for position in sort_order(names)]
