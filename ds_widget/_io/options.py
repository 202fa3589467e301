"""The keywords with which a user says how to read a file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import IO, Any

from ds_widget._base.errors import InputError
from ds_widget._base.files import PathLike
from ds_widget._base.frames import Frame
from ds_widget._base.ids import Id

Source = PathLike | IO[bytes] | IO[str] | Frame
Column = str | int  # a name, or a position counted from 0


@dataclass(frozen=True)
class ReadOptions:
    """The keywords of `read_annotations`."""

    item: Column | None = None
    worker: Column | Sequence[Column] | None = None
    label: Column | None = None
    format: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    classes: Mapping[Any, Any] | None = None
    workers: Mapping[Any, Any] | None = None
    project_classes: Sequence[Id] = ()  # in an import; a label that is one of them is never mended

    def __post_init__(self) -> None:
        for column in self.columns:
            if isinstance(column, bool) or not isinstance(column, str | int):
                raise InputError(f"{column!r} names no column. Give a name, or a position from 0.")
        for keyword in ("classes", "workers"):
            if not isinstance(getattr(self, keyword), Mapping | None):
                raise InputError(
                    f"{keyword}= maps the file's names to yours. Give a dict: {{'old': 'new'}}."
                )

    @property
    def worker_columns(self) -> list[Column] | None:
        """The workers of a wide table, if they were listed."""
        return list(self.worker) if isinstance(self.worker, list | tuple) else None

    @property
    def worker_column(self) -> Column | None:
        """The column that holds the workers, if it was named."""
        return self.worker if isinstance(self.worker, str | int) else None

    @property
    def columns(self) -> list[Any]:
        """Every column that a keyword names."""
        workers: Any = self.worker_columns or (self.worker,)
        named = [self.item, *workers, self.label]
        return [column for column in named if column is not None]

    @property
    def by_position(self) -> bool:
        """Whether the columns are given by position alone, so that no header is needed."""
        columns = self.columns
        return bool(columns) and all(isinstance(column, int) for column in columns)
