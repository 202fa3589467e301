"""A table file's items, and the annotations or the columns of labels that it may hold."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, cast

import pandas as pd

from ds_widget._base import cells
from ds_widget._base.display import Verdict
from ds_widget._base.errors import InputError, listing
from ds_widget._base.ids import Id, is_missing, sort_order
from ds_widget._base.marks import split_heading
from ds_widget._base.messages import message_of
from ds_widget._base.model_names import names_a_model
from ds_widget._base.questions import LONE_QUESTION
from ds_widget._base.wording import count
from ds_widget._io import vocabulary
from ds_widget._io.clean_annotations import CleanAnnotations
from ds_widget._io.details import item_content, item_gold
from ds_widget._io.formats import recognise
from ds_widget._io.items import item_table, with_first_row
from ds_widget._io.options import ReadOptions
from ds_widget._io.question import FileQuestion, without_classes
from ds_widget._io.reading import read
from ds_widget._io.sensitive_columns import Asked, judge_columns, may_be_labels
from ds_widget._io.source_files import digests_of
from ds_widget._io.tables import read_tables
from ds_widget._kinds.kind import Kind
from ds_widget._kinds.registry import KINDS
from ds_widget._state import events
from ds_widget._state.session import Session
from ds_widget._work.importing.report import ImportReport
from ds_widget._work.importing.staging import for_project, import_readings
from ds_widget._work.items.adding import place_items
from ds_widget._work.sources import guessing
from ds_widget._work.sources.authors import (
    NO_COLUMN,
    VOTERS,
    Author,
    AuthorChoices,
    read_columns,
    take_gold,
)
from ds_widget._work.sources.files import with_files
from ds_widget._work.sources.placing import place_rows, unchanged_rows

_USUAL = next(iter(KINDS))  # the kind that a file is read as, until it shows otherwise
_ROW = "\0row"  # the column that is added to number the rows
_SAMPLE = 2000  # items that a guess looks at
_MOST_AUTHORS = 100  # a wide table with more columns is a crowd's, and gets no choice for each


@dataclass(frozen=True)
class Choices:
    """How the user said to read a table. None is left to a guess."""

    sheet: str | None = None
    encoding: str | None = None
    item: str | None = None  # `NO_COLUMN` numbers the rows
    worker: str | None = None  # `NO_COLUMN` says that each row is an item
    label: str | None = None
    headless: bool | None = None  # whether the first line is an item
    authors: AuthorChoices = field(default_factory=AuthorChoices)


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
        self.notes, self.columns = list(self.table.notes), list(self.table.columns)
        self.rows: dict[Id, dict[str, Any]] = {}  # by item
        self.id_column: str | None = None
        self.id_problem: str | None = None  # why there are no items
        self.answers_problem: str | None = None  # why what look like annotations cannot be read
        self.label_column: str | None = None  # the first of a table that has a row an item
        self.authors: list[Author] = []  # of the columns of labels, or of answers by nobody
        self.headless: bool | None = None  # where that is in doubt
        self.is_derived = False  # whether the items were made from the rows
        self.kind = _USUAL
        self._classes: dict[str, dict[str, list[Id]]] = {}
        self.readings = self._find_annotations()
        self._take_annotated_items() if self.readings else self._take_rows()
        self.fields = list({name: None for row in self.rows.values() for name in row})
        if not self.readings:
            self._find_label_columns()
        self.rows = {item: with_files(row, path.parent) for item, row in self.rows.items()}

    def with_items(self, frame: pd.DataFrame, notes: list[str]) -> "TableSource":
        """Return this file with other items, which were made from its rows and hold no labels."""
        made = copy(self)
        made.table, made.fields = replace(self.table, frame=frame), list(frame.columns)
        made.notes, made.is_derived = [*self.table.notes, *notes], True
        made.readings, made.authors, made._classes = [], [], {}  # noqa: SLF001 (its own class)
        made.id_column = made.label_column = made.id_problem = made.answers_problem = None
        rows = enumerate(frame.to_dict("records"))
        made.rows = {n: with_files(cast(Any, row), self._file.path.parent) for n, row in rows}
        return made

    @property
    def items(self) -> dict[Id, Any]:
        """The items, as a project takes them. One that has no content shows its id."""
        return {item: row or str(item) for item, row in self.rows.items()}

    @property
    def is_numbered(self) -> bool:
        """Whether the items' ids are only their places in the table."""
        if self.readings:
            return self.readings[0].raw.numbered and bool(self.fields)
        return self.id_column is None

    @property
    def has_people(self) -> bool:
        """Whether any of the answers to import is a person's."""
        if self.authors:
            return any(author.role == "person" for author in self.authors)
        return not all(names_a_model(name) for r in self.readings for name in r.worker.values)

    @property
    def _is_wide(self) -> bool:
        return [reading.format for reading in self.readings] == ["wide"]

    def sample(self) -> list[dict[str, Any]]:
        """Return rows from all over the table, which may be sorted by its label."""
        return list(self.rows.values())[:: 1 + len(self.rows) // _SAMPLE]

    def verdicts(self, questions: Mapping[str, Kind]) -> dict[str, Verdict]:
        """Return what the rule for hiding makes of each field. A column of labels tells too."""
        sample = self.sample()
        judged = judge_columns({n: _values(sample, n) for n in self.fields}, Asked.of(questions))
        labels = {author.column for author in self.authors if author.role != "left out"}
        return {name: "answer" if name in labels else own for name, own in judged.items()}

    def classes(self, asked: type[Kind]) -> dict[str, list[Id]]:
        """Return the classes that the file uses, by question. A lone one is read as `asked`."""
        kind = _USUAL if asked.cells.is_closed else asked.name  # such a kind needs its classes
        if kind not in self._classes:
            readings = self.readings
            try:
                if self.label_column or (len(readings) == 1 and kind != self.kind):
                    name = readings[0].options.question.name if readings else LONE_QUESTION
                    readings = self._read_answers(
                        ReadOptions(questions=(FileQuestion(name, without_classes(kind)),))
                    )
                self._classes[kind] = {r.options.question.name: _classes_of(r) for r in readings}
            except InputError:
                self._classes[kind] = {}  # importing says why
        return self._classes[kind]

    def _read_answers(self, asking: ReadOptions) -> list[CleanAnnotations]:
        """Read the annotations, or the columns of labels, for the questions of `asking`."""
        wanted = [author for author in self.authors if author.role != "left out"]
        if self.authors and not wanted:
            raise InputError("Every column of labels is left out. Say what one of them holds.")
        if self.label_column is not None:
            return read_columns(self.table, self.rows, wanted, asking.questions)
        if NO_COLUMN in (self.choices.item, self.choices.worker):
            problem = self.answers_problem or self.id_problem
            raise InputError(problem or "Choose the column that holds the labels.")
        options = self._options(asking)
        if not self.authors or self.authors[0].column == NO_COLUMN:
            return read(self._file, options)
        names = {split_heading(author.column)[0]: author.name for author in wanted}
        options = replace(options, workers={a: b for a, b in names.items() if a != b} or None)
        if all(_is_as_read(author, self.readings[0]) for author in self.authors):
            return read(self._file, options)
        readings = read(self._file, replace(options, worker=[a.column for a in wanted]))
        take_gold(readings[0], [a.column for a in wanted if a.role == "gold"])
        return readings

    def add_to(self, session: Session) -> tuple[dict[Id, Id], int]:
        """Add the items. Return the project's id for each, and how many are new."""
        labels = [author.column for author in self.authors]
        if not self.fields and self.id_column and vocabulary.is_text(self.id_column):
            places = place_rows(session, {text: {self.id_column: text} for text in self.rows}, ())
        else:
            find = place_rows if self.is_numbered else unchanged_rows
            places = find(session, self.rows, labels)
        rest = {item: content for item, content in self.items.items() if item not in places}
        ids, n_new = place_items(session, list(rest.values()) if self.is_numbered else rest)
        self.note_as_source(session)
        return places | dict(zip(rest, ids.values(), strict=True)), n_new

    def note_as_source(self, session: Session) -> None:
        """Have the project remember the file, so that no export takes its place."""
        digests = digests_of(self._file.path)
        with session.writing() as batch:
            for digest in set(digests) - batch.state.sources:
                batch.add(events.ReadSource(digest))

    def import_into(
        self,
        session: Session,
        *,
        dry_run: bool,
        add_classes: bool = False,
        replace: bool = False,
        places: Mapping[Id, Id] | None = None,
    ) -> ImportReport:
        """Import the answers, each as a person's or a model's. `places` is from `add_to`."""
        readings = self._read_answers(for_project(session, ReadOptions()))
        if self.is_numbered and self.label_column:
            places = places or self._places(session)
        for reading in readings:
            if places and not reading.raw.numbered:  # the import finds those by their text
                reading.item = reading.item.recode(places.get(id, id) for id in reading.item.values)
        roles = {cells.name_key(author.name): author.role for author in self.authors}
        workers = (name for reading in readings for name in reading.worker.values)
        said = {name: roles.get(cells.name_key(name)) for name in workers}
        models = {name: role == "model" for name, role in said.items() if role in VOTERS}
        return import_readings(
            session,
            readings,
            add_classes=add_classes,
            dry_run=dry_run,
            source=self._file.path,
            models=models or None,
            replace=replace,
        )

    def _places(self, session: Session) -> dict[Id, Id]:
        """A row's number is no id, so what the row shows must say which item it is."""
        places = place_rows(session, self.rows, [author.column for author in self.authors])
        if lost := len(self.rows) - len(places):
            raise InputError(
                f"{self.table.name} has no column of ids, and the text does not tell which item is "
                f"meant in {count(lost, 'row')}. Choose the column of ids, or if these items are "
                "new, bring the file in under Add items."
            )
        return places

    def _options(self, asking: ReadOptions) -> ReadOptions:
        own, nameless = self.choices, [a.name for a in self.authors if a.column == NO_COLUMN]
        return replace(
            asking,
            item=own.item or None,
            worker=own.worker or None,
            label=own.label,
            sheet=own.sheet,
            encoding=own.encoding,
            workers={None: nameless[0]} if nameless else None,
        )

    # Annotations

    def _find_annotations(self) -> list[CleanAnnotations]:
        """The readers refuse lists of labels, and answers by nobody, until they are asked for."""
        if self.choices.item == NO_COLUMN and self.choices.worker:
            self.answers_problem = "Annotations need a column that says which item each is on."
        if NO_COLUMN in (self.choices.item, self.choices.worker):
            return []
        expected = bool(self.choices.worker) or self._looks_annotated()
        # Labels that point into the text are no classes, and only their own kind can read them.
        kinds = [_USUAL, *(name for name, kind in KINDS.items() if kind.reads_content and expected)]
        for kind in kinds:
            self.kind, self.authors = kind, []
            try:
                readings = self._read_as_advised() if expected else self._read_as_kind()
            except InputError as error:
                if expected and kind == _USUAL:
                    self.answers_problem = message_of(error)
                continue
            if not all(reading.label.missing.all() for reading in readings):
                self.answers_problem = None
                return readings
            break
        self.kind, self.authors = _USUAL, []
        return []

    def _read_as_kind(self) -> list[CleanAnnotations]:
        asked = (FileQuestion(kind=without_classes(self.kind)),) if self.kind != _USUAL else ()
        return self._read_answers(ReadOptions(questions=asked))

    def _read_as_advised(self) -> list[CleanAnnotations]:
        """Read the file, and follow an error's advice to name another kind, or the worker."""
        try:
            return self._read_as_kind()
        except InputError as error:
            told = message_of(error)
            advised = next((name for name in KINDS if told.offers(f"as_{name}")), None)
            if advised and self.kind == _USUAL:
                self.kind = advised
            elif not self.authors and told.offers("workers"):
                self.authors = [self.choices.authors.author(NO_COLUMN, self._file.path.stem)]
            else:
                raise
        return self._read_as_advised()

    def _looks_annotated(self) -> bool:
        try:
            return recognise(self.table, self._options(ReadOptions())) is not None
        except InputError:
            return True

    def _take_annotated_items(self) -> None:
        for reading in self.readings:
            own = replace(reading, notes=[])
            for item, row in item_content(own).items():
                self.rows[item] = self.rows.get(item) or row
            self.notes += [note for note in own.notes if note not in self.notes]
        name = self.readings[0].raw.item.name
        self.id_column = name if isinstance(name, str) and name in self.table.columns else None
        if self._is_wide:
            raw = self.readings[0].raw
            used = {*raw.worker.unique(), *([] if raw.gold is None else [raw.gold.name])}
            columns = [name for name in self.table.columns if {name, split_heading(name)[0]} & used]
            if len(columns) == len(used) <= _MOST_AUTHORS:
                self.authors = [self.choices.authors.author(name, name) for name in columns]

    # A row an item

    def _take_rows(self) -> None:
        table, choices = self.table, self.choices
        if table.has_header and not table.typed:
            own = with_first_row(replace(table, notes=[]), ReadOptions())
            if not own.has_header or len(table.columns) == 1:
                self.headless = not own.has_header if choices.headless is None else choices.headless
            if self.headless:
                frame = guessing.with_header_as_item(table) if own.has_header else own.frame
                table = self.table = replace(table, frame=frame, has_header=False)
        if table.frame.empty:
            raise InputError(f"{table.name} has a header and no rows. Export it again.")
        table = replace(table, notes=[])
        try:
            wanted = choices.item if choices.item in (NO_COLUMN, *table.columns) else None
            self.id_column = guessing.guess_id(table) if wanted is None else wanted or None
            if self.id_column is None:
                table.frame = table.frame.assign(**{_ROW: range(len(table.frame))})
            elif choices.worker == NO_COLUMN:
                table.frame = self.table.frame = self._without_repeats(self.id_column)
            frame = item_table(table, ReadOptions(item=self.id_column or _ROW))
        except InputError as error:
            self.id_problem = message_of(error)
            return
        names, rows = list(map(str, frame.columns)), frame.to_numpy(object).tolist()
        self.rows = {
            item: {n: None if is_missing(v) else v for n, v in zip(names, row, strict=True)}
            for item, row in zip(frame.index.tolist(), rows, strict=True)
        }

    def _without_repeats(self, ids: str) -> pd.DataFrame:
        """With its workers set aside, a long table is read for what it says of each item."""
        whole = self.table.frame
        frame, differing = guessing.one_row_an_item(self.table, ids)
        has_workers = self.table.fitting(vocabulary.WORKER) or any(
            may_be_labels(whole[name].iloc[:_SAMPLE].tolist()) for name in differing
        )
        if len(frame) == len(whole) or not has_workers or len(frame.columns) < 2:
            return whole
        if self.choices.label in differing:
            raise InputError(
                f"Column {self.choices.label!r} differs between the rows of one item, so it holds "
                "several workers' answers. Choose the column of workers."
            )
        if differing:
            self.notes.append(
                f"The rows of each item are taken as one, without {listing(differing)}, in which "
                "they differ."
            )
        return frame

    def _find_label_columns(self) -> None:
        """The first is the chosen one. Others are wanted if they answer its question too."""
        sample, chosen = self.sample(), self.choices.label
        telling = [n for n, own in self.verdicts({}).items() if own == "answer"]
        values = {n: _values(sample, n) for n in (*telling, chosen) if n in self.table.columns}
        found = [
            n for n in values if n and may_be_labels(values[n]) and not vocabulary.is_detail(n)
        ]
        first = chosen if chosen in self.fields else next(iter(found), None)
        if first is None or not self.rows or (self.answers_problem and not chosen):
            return
        self.label_column = first
        for name in dict.fromkeys([first, *found]):
            is_alike = not chosen and guessing.share_labels(values[first], values[name])
            self.authors.append(
                self.choices.authors.author(name, name, wanted=name == first or is_alike)
            )
        self.kind = next((n for n, k in KINDS.items() if k.form(k).suits(values[first])), _USUAL)


def _values(rows: list[dict[str, Any]], name: Any) -> list[Any]:
    """As in a project, a file counts as a long text, whatever it is called."""
    held = (row[name] for row in rows if row.get(name) not in (None, "", [], {}))
    return ["a file " * 30 if isinstance(cell, Path) else cell for cell in held]


def _is_as_read(author: Author, reading: CleanAnnotations) -> bool:
    """Whether the reader of wide tables would take a column for what the user does."""
    is_gold = reading.raw.gold is not None and reading.raw.gold.name == author.column
    return author.role != "left out" and is_gold == (author.role == "gold")


def _classes_of(reading: CleanAnnotations) -> list[Id]:
    gold = item_gold(replace(reading, notes=[], left_out=reading.left_out.copy()))
    names = reading.options.question.cells.names_in([*reading.label.values, *gold.values()])
    return [names[position] for position in sort_order(names)]
