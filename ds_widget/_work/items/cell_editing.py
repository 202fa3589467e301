"""Mends an item's cells from what a person has typed into a form."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from urllib.parse import urlsplit

from ds_widget._base.errors import InputError
from ds_widget._base.records import Media
from ds_widget._base.wording import count
from ds_widget._state import events
from ds_widget._state.batch import Batch
from ds_widget._state.content import Stored
from ds_widget._state.media import kind_of, mime_of
from ds_widget._state.session import Session
from ds_widget._work.items.bulk_actions import Done
from ds_widget._work.items.editing import n_voided
from ds_widget._work.items.preparing import refuse_erased

EditableColumn = str | None  # None is the one cell of an item that is no row


class WouldWithdrawError(InputError):
    """An edit changes words that answers point to."""


def editable_cells(stored: Stored, columns: Sequence[str] | None) -> dict[EditableColumn, str]:
    """Return the text of each of these columns, but for media that is stored in the project."""
    cells = _cells(stored)
    names: Sequence[EditableColumn] = (columns or []) if "row" in stored else [None]
    texts = {name: _as_typed(cells.get(name, {"value": None})) for name in names}
    return {name: text for name, text in texts.items() if text is not None}


def edit_cells(
    session: Session,
    item: int,
    columns: Sequence[str] | None,
    changes: Mapping[EditableColumn, tuple[str, str]],
    *,
    withdraw: bool = False,
) -> Done:
    """Change some of an item's `columns`, each from one text to another. The other cells stay."""
    with session.writing() as batch:
        state = batch.state
        refuse_erased(state, [item])
        name, before = state.items.ids[item], state.contents[item]
        texts, cells = editable_cells(before, columns), _cells(before)
        for column, (was, typed) in changes.items():
            if column not in texts:
                raise InputError(f"The column {column!r} cannot be edited in this table.")
            if texts[column] != was:
                raise InputError(
                    "Somebody has just changed this item, so nothing was saved. Copy your text, "
                    "and open the item again."
                )
            cells[column] = _stored(session, cells.get(column, {"value": None}), typed)
        after = {"row": cells} if "row" in before else cells[None]
        voided = n_voided(state, item, after) if after != before else 0
        if voided and not withdraw:
            raise WouldWithdrawError(
                f"This changes words that are marked, so it withdraws {count(voided, 'answer')} "
                "for good. Save again to go ahead."
            )
        if after != before:
            batch.add(events.EditItem(name, after))

    def back(later: Batch) -> None:
        if later.state.contents[item] == after != before:
            if n_voided(later.state, item, before):
                raise InputError("The edit stays, since the new words have been marked meanwhile.")
            later.add(events.EditItem(name, before))

    caveat = f"It withdrew {count(voided, 'answer')}, which Undo does not bring back."
    return Done(f"Edited item {name}.", session, [back], caveat * bool(voided))


def _cells(stored: Stored) -> dict[EditableColumn, Stored]:
    return dict(stored["row"]) if "row" in stored else {None: stored}


def _as_typed(cell: Stored) -> str | None:
    if "media" in cell:
        return None if cell["media"]["source"] == "blob" else str(cell["media"]["location"])
    value = "" if cell["value"] is None else cell["value"]
    indent = 2 if len(str(value)) > 80 else None
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=indent)
    return text.encode(errors="replace").decode()  # half of a surrogate pair cannot be sent


def _stored(session: Session, old: Stored, typed: str) -> Stored:
    """Return typed text as a cell of the old one's kind: text stays text, and a number a number."""
    if "media" in old:
        return {"media": asdict(_media(session, typed.strip()))}
    value = old["value"]
    if isinstance(value, str):
        # A browser's field ends each line in "\n".
        return {"value": typed.replace("\n", "\r\n") if "\r\n" in value else typed}
    if not typed.strip():
        return {"value": None}
    with suppress(ValueError, RecursionError):
        parsed = json.loads(typed)
        spelt = json.dumps(parsed, allow_nan=False)
        # In an empty cell, "1.10" may be a version.
        if value is not None or (type(parsed) in (int, float) and spelt == typed):
            return {"value": parsed}
    if isinstance(value, list | dict):
        raise InputError('This cell holds JSON, as in ["a", "b"]. Check its brackets and quotes.')
    return {"value": typed}


def _media(session: Session, location: str) -> Media:
    on_the_web, mime = location.startswith(("http://", "https://")), None
    with suppress(ValueError):
        mime = mime_of(urlsplit(location).path if on_the_web else location)
    if mime is None:
        raise InputError(f"{location!r} is not the path or the URL of a picture, sound or film.")
    if not on_the_web:
        session.folders.find(location, session.advice)
    return Media(kind_of(mime), "url" if on_the_web else "path", location, mime)
