"""The one change to saved events: erased items lose their content and their notes."""

from collections.abc import Sequence
from itertools import chain

from ds_widget._base.ids import Id
from ds_widget._state.events import AddItem, EditItem
from ds_widget._state.item_contents import ERASED
from ds_widget._state.store.log import Log, entries_from
from ds_widget._state.store.values import to_json


def overwrite(log: Log, items: Sequence[Id], blobs: Sequence[str]) -> None:
    """Overwrite the items' events and delete some blobs, in the transaction of an `Erase`."""
    details: dict[int, str | None] = {}
    for entry in chain.from_iterable(map(entries_from, log.chunks_at(log.events_on(items)))):
        if entry.event_type in (AddItem.event_type, EditItem.event_type):
            details[entry.seq] = ERASED
        elif entry.detail and entry.detail.pop("note", None) is not None:
            details[entry.seq] = to_json(entry.detail or None)
    log.erase(details, blobs)
