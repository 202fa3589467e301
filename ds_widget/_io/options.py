"""The keywords with which a user says how to read a file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import IO, Any

from ds_widget._base.errors import InputError
from ds_widget._base.files import PathLike
from ds_widget._base.frames import Frame
from ds_widget._io.question import FileQuestion
from ds_widget._kinds.kind import Kind

Source = PathLike | IO[bytes] | IO[str] | Frame
ColumnName = str | int  # a name, or a position counted from 0
LabelColumns = (
    ColumnName | Sequence[ColumnName] | Mapping[str, ColumnName]
)  # one, several, or by question


@dataclass(frozen=True)
class ReadOptions:
    """The keywords of `read_annotations`."""

    item: ColumnName | None = None
    worker: ColumnName | Sequence[ColumnName] | None = None
    label: LabelColumns | None = None
    format: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    classes: Mapping[Any, Any] | None = None
    workers: Mapping[Any, Any] | None = None
    questions: tuple[FileQuestion, ...] = ()  # to read; a label that is a class is never mended
    other_questions: tuple[FileQuestion, ...] = ()  # of the same project, and to be passed over
    may_be_texts: bool = True  # whether the file may have one text a line, as only items can

    def __post_init__(self) -> None:
        if self.label is not None and not self.label_columns:
            raise InputError(f"label={self.label!r} names no column. Name one, or leave it out.")
        for column in self.columns:
            if isinstance(column, bool) or not isinstance(column, str | int):
                raise InputError(f"{column!r} names no column. Give a name, or a position from 0.")
        if isinstance(self.classes, Kind):
            raise InputError(
                "Here classes= maps the file's classes to the project's. Declare a Scale or Tags "
                "where the project is made: Project(..., classes=...)."
            )
        for keyword in ("classes", "workers"):
            if not isinstance(getattr(self, keyword), Mapping | None):
                raise InputError(
                    f"{keyword}= maps the file's names to yours. Give a dict: {{'old': 'new'}}."
                )

    def about(self, question: FileQuestion, label: LabelColumns | None) -> "ReadOptions":
        """Return the options for reading one question, whose answers are under `label`."""
        others = tuple(other for other in self.all_questions if other is not question)
        return replace(self, label=label, questions=(question,), other_questions=others)

    @property
    def question(self) -> FileQuestion:
        """The one question to read."""
        return self.questions[0] if self.questions else FileQuestion()

    @property
    def all_questions(self) -> tuple[FileQuestion, ...]:
        """The questions to read, and those to pass over."""
        return (*self.questions, *self.other_questions)

    @property
    def label_columns(self) -> list[Any]:
        """The columns, or a tool's questions, that `label` names."""
        if isinstance(self.label, Mapping):
            return list(self.label.values())
        if isinstance(self.label, list | tuple):
            return list(self.label)
        return [] if self.label is None else [self.label]

    @property
    def label_column(self) -> ColumnName | None:
        """The one question's column, if it was named."""
        return self.label if isinstance(self.label, str | int) else None

    @property
    def class_mapping(self) -> dict[Any, Any]:
        """What `classes` says of the file's classes, without what it says of empty cells."""
        return {old: new for old, new in (self.classes or {}).items() if old not in ("", None)}

    @property
    def worker_columns(self) -> list[ColumnName] | None:
        """The workers of a wide table, if they were listed."""
        return list(self.worker) if isinstance(self.worker, list | tuple) else None

    @property
    def worker_column(self) -> ColumnName | None:
        """The column that holds the workers, if it was named."""
        return self.worker if isinstance(self.worker, str | int) else None

    @property
    def columns(self) -> list[Any]:
        """Every column that a keyword names."""
        workers: Any = self.worker_columns or (self.worker,)
        named = [self.item, *workers, *self.label_columns]
        return [column for column in named if column is not None]

    @property
    def by_position(self) -> bool:
        """Whether the columns are given by position alone, so that no header is needed."""
        columns = self.columns
        return bool(columns) and all(isinstance(column, int) for column in columns)
