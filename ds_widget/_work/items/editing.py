"""Mends the content of items that a project has."""

import json
import warnings

from ds_widget._base.errors import InputError, Notice, listing
from ds_widget._base.ids import Id
from ds_widget._state import events
from ds_widget._state.content import Stored, blobs_in, unpack
from ds_widget._state.project_state import ProjectState
from ds_widget._state.session import Session
from ds_widget._work.items.hiding import stage_added_columns, telling_of_hidden_columns
from ds_widget._work.items.preparing import ItemSource, item_codes, prepare_for, refuse_erased


def edit_items(session: Session, items: ItemSource) -> int:
    """Give items new content, and count those that it changes."""
    prepared = prepare_for(session, items)
    with telling_of_hidden_columns(session), session.writing() as batch:
        state = batch.state
        if prepared.by_position and len(prepared.contents) != len(state.items):
            raise InputError("A list does not say which items to edit. Map each id to its content.")
        codes = item_codes(state, list(prepared.contents), even_removed=True)
        refuse_erased(state, codes)
        columns: dict[str, Stored] = {}
        voided: list[Id] = []
        for item, text in zip(codes, prepared.contents.values(), strict=True):
            old = state.contents[item]
            if (new := _edited(old, json.loads(text), state.items.ids[item])) != old:
                voided += [state.items.ids[item]] * n_voided(state, item, new)
                batch.add(events.EditItem(state.items.ids[item], new))
                batch.blobs |= {d: prepared.blobs[d] for d in blobs_in(new) if d in prepared.blobs}
                columns |= new.get("row", {})
        if n_changed := len(batch):
            stage_added_columns(batch, columns)
    if voided:
        warnings.warn(
            f"{len(voided):,} answers and gold labels were withdrawn, since the words that they "
            f"mark have changed. These are asked again: {listing(dict.fromkeys(voided))}.",
            Notice,
            stacklevel=3,
        )
    return n_changed


def n_voided(state: ProjectState, item: int, new: Stored) -> int:
    """Count the labels that point into an item, and cannot follow it to its new content."""
    count = 0
    for question in (each for each in state.questions if each.kind.reads_content):
        codes = [question.answers.label[row] for row in question.answers.rows_on(item)]
        codes += [question.gold[item]] if item in question.gold else []
        change = question.content_for(item), unpack(new)
        count += sum(
            question.kind.after_edit(question.book.coded[c], *change) is None for c in codes
        )
    return count


def _edited(old: Stored, given: Stored, name: object) -> Stored:
    """A row changes only in the columns that are given. A plain item is the column "content"."""
    cells = old.get("row", {"content": old})
    if "row" not in given:
        if "row" not in old:
            return given
        if len(cells) > 1 and "content" not in cells:
            raise InputError(
                f"Item {name!r} has the columns {', '.join(cells)}. Say which to change, as in "
                f"{{{name!r}: {{{next(iter(cells))!r}: ...}}}}."
            )
        given = {"row": {"content" if "content" in cells else next(iter(cells), "content"): given}}
    cells = cells | given["row"]
    return cells["content"] if "row" not in old and len(cells) == 1 else {"row": cells}
