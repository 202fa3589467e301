"""A long table that is larger than memory, in chunks that hold whole items."""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import BinaryIO

import numpy as np
import pandas as pd

from ds_widget._base import cells
from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id
from ds_widget._base.progress import Progress
from ds_widget._io.clean import clean
from ds_widget._io.clean_annotations import CleanAnnotations, left_out_notice
from ds_widget._io.formats import recognise, with_known_format
from ds_widget._io.options import ReadOptions
from ds_widget._io.shapes import long
from ds_widget._io.splitting import question_column
from ds_widget._io.table import Table
from ds_widget._io.tables import archive, read_chunks


class Stream:
    """Yields long frames. Item ids are text, and a row with no vote has no label."""

    def __init__(self, name: str, file: BinaryIO, options: ReadOptions, progress: Progress) -> None:
        self._progress = progress
        self._name, self._file = name, file
        self._options = replace(with_known_format(options), may_be_texts=False)
        self._notes: dict[str, None] = {}
        self._left_out: Counter[str] = Counter()
        self._classes: dict[str, Id] = {}  # the first spelling under each key
        self._unused: set[str] | None = None

    def __iter__(self) -> Iterator[pd.DataFrame]:
        # A database with no name lives in a temporary file, so the ids seen take no memory.
        with closing(sqlite3.connect("")) as seen, archive.reading(self._name):
            seen.execute("CREATE TABLE items (id TEXT PRIMARY KEY) WITHOUT ROWID")
            held = None
            for table in self._tables():
                chunk = self._frame(table)
                chunk = chunk if held is None else pd.concat([held, chunk])
                if chunk.empty:
                    continue
                items = chunk["item_id"].to_numpy()
                starts = np.flatnonzero(np.append(True, items[1:] != items[:-1]))
                self._check_new(seen, chunk.iloc[starts[held is not None :]])
                held = chunk.iloc[starts[-1] :]
                if starts[-1]:
                    yield chunk.iloc[: starts[-1]]
            if held is not None:
                yield held

    def notices(self) -> list[str]:
        """Return what the user should know, once the stream has ended."""
        unused = sorted(self._unused or ())
        return [*self._notes, *unused, *left_out_notice(self._name, self._left_out)]

    def _check_new(self, seen: sqlite3.Connection, firsts: pd.DataFrame) -> None:
        before = seen.total_changes
        try:
            seen.executemany("INSERT INTO items VALUES (?)", zip(firsts["item_id"].tolist()))
        except sqlite3.IntegrityError:
            again = firsts.iloc[seen.total_changes - before]
            raise InputError(
                f"{self._name} is not grouped by item: {again['item_id']!r} comes back in row "
                f"{again.name}, after other items. Sort the file by item, or leave out --stream."
            ) from None
        except sqlite3.Error as error:
            raise InputError(f"The temporary folder is full ({error}). Set TMPDIR.") from error

    def _frame(self, table: Table) -> pd.DataFrame:
        # Whether a whole column holds numbers is not known until the end.
        reading = clean(
            replace(table, typed=True), "long", long.read(table, self._options), self._options
        )
        self._take_notes(reading)
        columns = {
            "item_id": (reading.item, cells.id_key),
            "worker": (reading.worker, cells.id_key),
            "label": (reading.label, self._class),
        }
        kept = ~reading.item.missing
        arrays = {
            name: np.array([*map(convert, names.values), None], dtype=object)[names.codes[kept]]
            for name, (names, convert) in columns.items()
        }
        arrays |= reading.marks_at(kept)
        return pd.DataFrame(arrays, index=reading.raw.item.index[kept], dtype=object)

    def _class(self, label: Id) -> Id:
        number = cells.number(label, "class")
        label = label if number is None else number
        first = self._classes.setdefault(cells.name_key(label), label)
        if first != label:
            self._notes[f"{label!r} in {self._name} was read as {first!r}."] = None
        return first

    def _take_notes(self, reading: CleanAnnotations) -> None:
        self._notes |= dict.fromkeys(reading.notes[: max(50 - len(self._notes), 0)])
        self._left_out += reading.left_out
        unused = set(reading.unused)
        self._unused = unused if self._unused is None else self._unused & unused

    def _tables(self) -> Iterator[Table]:
        tables = read_chunks(self._name, self._file, self._options, self._progress)
        first = next(tables, None)
        if first is None:
            raise InputError(f"{self._name} is empty: it holds no table. Export it again.")
        if (format := recognise(first, self._options)) not in ("long", None):
            raise InputError(
                f"--stream takes a long table, and {self._name} is in the {format} format. Leave "
                "out --stream."
            )
        if column := question_column(first, self._options):
            raise InputError(
                f"--stream takes one question, and column {column!r} of {self._name} names "
                "several. Leave out --stream."
            )
        yield first
        for table in tables:
            # A field that a run of JSON records lacks is an empty column.
            missing = first.frame.columns.difference(table.frame.columns)
            yield replace(
                table, frame=table.frame.assign(**dict.fromkeys(missing)), has_header=True
            )
