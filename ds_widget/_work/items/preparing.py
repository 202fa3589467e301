"""The user's items, in any of their forms, as ids with stored content."""

import hashlib
import json
import os
import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias, Union

import numpy as np
import pandas as pd

from ds_widget._base.errors import InputError, Notice, listing
from ds_widget._base.files import PathLike
from ds_widget._base.frames import Frame, as_frame, is_frame
from ds_widget._base.ids import Id, as_id
from ds_widget._base.messages import fix
from ds_widget._base.progress import Progress
from ds_widget._base.size_limits import check_text
from ds_widget._io.reading import read_items
from ds_widget._state import events
from ds_widget._state.batch import Batch
from ds_widget._state.column_samples import column_samples
from ds_widget._state.content import Packer, Stored, blobs_in
from ds_widget._state.media import MediaFolders, describe_left_out, mime_of
from ds_widget._state.project_state import ProjectState
from ds_widget._state.session import Session
from ds_widget._state.store.values import encode
from ds_widget._work.items.frame_ids import indexed_by_id
from ds_widget._work.items.hiding import stage_new_columns

ItemSource: TypeAlias = Union[Mapping[Any, Any], pd.Series, Frame, Iterable[Any], PathLike]  # noqa: UP007
ItemIds: TypeAlias = Id | Iterable[Id]
_CELLS, _ROWS = 100_000, 1000  # of a frame that are packed at a time; a cell may be a long text


@dataclass(frozen=True)
class Items:
    """Items that are checked and ready to store."""

    contents: dict[Id, str]  # as JSON
    blobs: dict[str, bytes]
    by_position: bool = False
    same_columns: bool = False
    folder: Path | None = None  # whose files they are
    source: str | None = None  # the SHA-256 of the table file that they were read from

    def stage(self, batch: Batch, questions: Mapping[str, Iterable[Id]] | None = None) -> int:
        """Add the new ones to a batch and count them. Other content under a known id raises."""
        new = self.new_to(batch.state)
        details = [self.contents[item] for item in new]
        if new:
            samples = column_samples(details, same_columns=self.same_columns)
            stage_new_columns(batch, samples, questions)
        if self.source and self.source not in batch.state.sources:
            batch.add(events.ReadSource(self.source))
        batch.add_many(events.AddItem, new, details=details)
        batch.new_items.update(new)
        if self.blobs:  # only the new items' own, or an erased picture would come back
            digests = (d for item in new for d in blobs_in(json.loads(self.contents[item])))
            batch.blobs |= {digest: self.blobs[digest] for digest in digests}
        return len(new)

    def new_to(self, state: ProjectState) -> list[Id]:
        codes, known = state.items.codes, state.contents
        changed = [
            item
            for item, content in self.contents.items()
            if item in codes and codes[item] not in known.erased
            if not known.holds(codes[item], content)
        ]
        if changed:
            cause = " Their ids are their positions: is the order new?" if self.by_position else ""
            raise InputError(
                f"The project has other content for {len(changed):,} of these items "
                f"({listing(changed)}), and its labels belong to that content.{cause}"
                + fix(
                    "Mend them with edit_items, give the new content new ids, or use another path.",
                    screen="Mend them under Items, or give the new content new ids.",
                )
            )
        return [item for item in self.contents if item not in codes]


def item_codes(state: ProjectState, ids: ItemIds, *, even_removed: bool = False) -> list[int]:
    """Return the codes of one item or several, each once. An unknown id raises."""
    if is_frame(ids):
        frame = as_frame(ids)
        ids = frame.get("item_id", frame.index)
    elif isinstance(ids, pd.Series) and ids.dtype.kind == "b":
        raise InputError("These are true or false, and no ids. For a mask, give mask.index[mask].")
    elif isinstance(ids, str) or not isinstance(ids, Iterable):
        ids = [ids]
    return list(dict.fromkeys(state.items.code(id, even_removed=even_removed) for id in ids))


def on_items(session: Session, ids: ItemIds | None) -> Session:
    """Return a session whose cards serve only the items that a user named, if any were."""
    with session.reading() as state:
        return session if ids is None else session.on_items(item_codes(state, ids))


def refuse_erased(state: ProjectState, items: Iterable[int]) -> None:
    if erased := [state.items.ids[item] for item in items if item in state.contents.erased]:
        raise InputError(f"These items were erased for good: {listing(erased)}.")


def prepare_for(session: Session, items: ItemSource) -> Items:
    """Read items for a project that has some, whose columns stay columns."""
    with session.reading() as state:
        columns = list(state.column_verdicts)
    return prepare_items(items, session.folders, columns)


def prepare_items(items: ItemSource, folders: MediaFolders, columns: Collection[str] = ()) -> Items:
    """Read a mapping, a Series, a frame, a list, a folder or a table file."""
    packer, source = Packer(folders), None
    by_position = not (is_frame(items) or isinstance(items, Mapping | pd.Series))
    if isinstance(items, str | os.PathLike):
        path = Path(items).expanduser()
        if os.path.isdir(path):
            folders.allow(path)
            found = _from_folder(path, packer)
            return Items({item: encode(stored) for item, stored in found.items()}, {}, folder=path)
        items = read_items(path)
        packer, by_position = Packer(folders, path.parent), isinstance(items.index, pd.RangeIndex)
        if path.is_file():  # a pipe can be read only once
            with path.open("rb") as file:
                source = hashlib.file_digest(file, "sha256").hexdigest()
    ids, contents = _split(items, packer, columns)
    repeated = [item for item, count in Counter(ids).items() if count > 1]
    if repeated:
        raise InputError(
            f"These item ids are duplicates: {listing(repeated)}. Each item needs its own id; "
            "a frame's ids are its column item_id, or else its index."
        )
    stored, n_bytes = {}, 0
    with Progress("Preparing", len(ids), "items") as progress:
        for item, content in zip(ids, contents, strict=True):
            stored[item], n_bytes = content, n_bytes + len(content)
            check_text(n_bytes)
            progress.update()
    return Items(stored, packer.blobs, by_position, is_frame(items), source=source)


def _split(items: Any, packer: Packer, columns: Collection[str]) -> tuple[list[Id], Iterator[str]]:
    """Return the ids, and the JSON of each one's content as it is asked for."""
    ids: Iterable[object]
    if is_frame(items):
        frame = as_frame(items)
        if frame.columns.has_duplicates:
            twice = frame.columns[frame.columns.duplicated()]
            raise InputError(f"The items have more than one column {listing(twice)}. Rename one.")
        # Polars and Arrow have no index, so their `item_id` is never content.
        frame = indexed_by_id(frame, columns if frame is items else set(columns) - {"item_id"})
        return [as_id(item, "item id") for item in frame.index], _rows(frame, packer)
    if isinstance(items, Mapping | pd.Series):
        ids, contents = items.keys(), [content for _, content in items.items()]
    elif isinstance(items, Iterable) and not isinstance(items, bytes | set | frozenset):
        contents = list(items)
        ids = range(len(contents))
    else:
        raise InputError(
            f"The items have the type {type(items).__name__}. "
            "Give a mapping, a Series, a DataFrame, a list, a folder or a table file."
        )
    return [as_id(item, "item id") for item in ids], (encode(packer.pack(c)) for c in contents)


def _rows(frame: pd.DataFrame, packer: Packer) -> Iterator[str]:
    """Yield the JSON of each row as `packer` would pack it, with numbers done by the column."""
    columns = {str(name): column for name, column in frame.items()}
    cells = ",".join(f"{encode(name).replace('%', '%%')}:%s" for name in columns)
    template, step = f'{{"row":{{{cells}}}}}', min(1 + _CELLS // max(len(columns), 1), _ROWS)
    for start in range(0, len(frame), step):
        parts = [_cells(column.iloc[start : start + step], packer) for column in columns.values()]
        rows = zip(*parts, strict=True) if parts else [()] * len(frame.index[start : start + step])
        yield from map(template.__mod__, rows)


def _cells(column: pd.Series, packer: Packer) -> list[str]:
    values = column.tolist()
    numeric = isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf"
    if numeric and not np.isinf(column).any():
        numbers = encode(values)[1:-1].replace("NaN", "null")
        return [f'{{"value":{number}}}' for number in numbers.split(",")]
    return [encode(packer.cell(value)) for value in values]


def _from_folder(folder: Path, packer: Packer) -> dict[Id, Stored]:
    """Return the media and text files below a folder, each under its path from there."""
    contents: dict[Id, Stored] = {}
    others: list[Path] = []
    n_bytes = 0
    for path in sorted(folder.rglob("*")):
        relative = path.relative_to(folder)
        if path.is_dir() or any(part.startswith(".") for part in relative.parts):
            continue
        if mime_of(path):
            contents[relative.as_posix()] = packer.file(path)
        elif path.suffix.lower() in (".txt", ".md"):
            try:
                check_text(n_bytes := n_bytes + path.stat().st_size)
                contents[relative.as_posix()] = {"value": path.read_text("utf-8-sig")}
            except (OSError, UnicodeDecodeError) as error:
                raise InputError(f"{str(path)!r} cannot be read as UTF-8 text: {error}") from None
        else:
            others.append(relative)
    left_out = describe_left_out(others)
    if not contents:
        raise InputError(
            f"The folder {str(folder)!r} holds no images, sounds, films or texts.{left_out}"
        )
    if left_out:
        warnings.warn(f"Not every file in {str(folder)!r} became an item.{left_out}", Notice, 2)
    return contents
