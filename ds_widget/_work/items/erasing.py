"""Erases items: destroys their content, features and notes in the store."""

import warnings
from collections.abc import Iterable, Iterator

from ds_widget._base.errors import Notice, StoreError
from ds_widget._base.interrupts import postponed
from ds_widget._state import events
from ds_widget._state.content import blobs_in
from ds_widget._state.item_contents import ItemContents, fingerprint
from ds_widget._state.session import Session
from ds_widget._work.content.learning import stage_erasure
from ds_widget._work.importing.matching import text_fingerprint
from ds_widget._work.items.bulk_actions import stage_removal
from ds_widget._work.items.preparing import (
    ItemIds,
    item_codes,
)

_STOPPED = (
    "The erasure was stopped before it had finished, so the content may still be in the store's "
    "files. Erase the same items again to finish."
)


def erase(session: Session, ids: ItemIds) -> None:
    """Remove some items, and destroy their content, features and notes in the store."""
    with postponed:  # so that stop acts only where the store waits, and never between the two steps
        try:
            _overwrite(session, ids)
            _scrub(session)
        except KeyboardInterrupt as stop:
            stop.add_note(_STOPPED)
            warnings.warn(_STOPPED, Notice, stacklevel=3)  # a caller may catch the interrupt
            raise


def _overwrite(session: Session, ids: ItemIds) -> None:
    with session.writing() as batch:
        state, contents = batch.state, batch.state.contents
        items = item_codes(state, ids, even_removed=True)
        stage_removal(batch, items)
        if fresh := [item for item in items if item not in contents.erased]:
            batch.erased += [state.items.ids[item] for item in fresh]
            batch.erased_blobs += _own_blobs(contents, fresh)
            stage_erasure(batch, session, fresh)
            batch.add(events.Erase(batch.erased, [_fingerprints(contents, i) for i in fresh]))


def _scrub(session: Session) -> None:
    try:
        with session.reading():
            session.log.scrub()
    except StoreError as error:
        raise StoreError(
            "The erasure is not finished: the items are gone from the project, but their content "
            f"is still in the store's files. {error} Then erase the same items again to finish."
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
