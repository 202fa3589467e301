"""Changes the content of items that a project has: mends it, or destroys it."""

import json
from collections.abc import Iterable, Iterator

from ds_widget._base.errors import InputError, StoreError
from ds_widget._operations.bulk_actions import stage_removal
from ds_widget._operations.import_matching import text_fingerprint
from ds_widget._operations.items import (
    ItemIds,
    ItemSource,
    item_codes,
    prepare_items,
    refuse_erased,
)
from ds_widget._operations.learning import stage_erasure
from ds_widget._state import events
from ds_widget._state.content import Stored, blobs_in
from ds_widget._state.item_contents import ItemContents, fingerprint
from ds_widget._state.session import Session


def edit_items(session: Session, items: ItemSource) -> int:
    """Give items new content, and count those that it changes."""
    prepared = prepare_items(items, session.folders)
    with session.writing() as batch:
        state = batch.state
        if prepared.by_position and len(prepared.contents) != len(state.items):
            raise InputError("A list does not say which items to edit. Map each id to its content.")
        codes = item_codes(state, list(prepared.contents), even_removed=True)
        refuse_erased(state, codes)
        for item, text in zip(codes, prepared.contents.values(), strict=True):
            old = state.contents[item]
            if (new := _edited(old, json.loads(text), state.items.ids[item])) != old:
                batch.add(events.EditItem(state.items.ids[item], new))
                batch.blobs |= {d: prepared.blobs[d] for d in blobs_in(new) if d in prepared.blobs}
        return len(batch)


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


def erase(session: Session, ids: ItemIds) -> None:
    """Remove some items, and destroy their content, features and notes in the store."""
    with session.writing() as batch:
        state, contents = batch.state, batch.state.contents
        items = item_codes(state, ids, even_removed=True)
        stage_removal(batch, items)
        if fresh := [item for item in items if item not in contents.erased]:
            batch.erased += [state.items.ids[item] for item in fresh]
            batch.erased_blobs += _own_blobs(contents, fresh)
            stage_erasure(batch, session, fresh)
            batch.add(events.Erase(batch.erased, [_fingerprints(contents, i) for i in fresh]))
    try:
        with session.reading():
            session.log.scrub()
    except StoreError as error:
        raise StoreError(
            f"The items are erased, but traces may be left in the store's free space. {error} "
            "Erasing them again removes those."
        ) from error


def _fingerprints(contents: ItemContents, item: int) -> list[str]:
    """Return what tells the item's content when an old cell or an old import brings it again."""
    versions = contents.versions(item)
    found = [*map(fingerprint, versions), *map(text_fingerprint, versions)]
    return list(dict.fromkeys(found))


def _own_blobs(contents: ItemContents, items: list[int]) -> set[str]:
    """Return the pictures and sounds that these items have held, and no other item has."""

    def held_by(some: Iterable[int]) -> Iterator[str]:
        return (d for item in some for each in contents.versions(item) for d in blobs_in(each))

    own = set(held_by(items))
    return own and own.difference(held_by(set(range(len(contents))).difference(items)))
