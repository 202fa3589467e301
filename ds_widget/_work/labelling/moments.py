"""Tells what came later: a key that waited in a browser, or something that was saved meanwhile.

No device's clock is trusted. Each message to a page carries the number of the log's last event and
the time here, and the page dates a key from the last such message. Whatever was in the log by then
came before the key. Only for what came after it are the times compared.
"""

from typing import NamedTuple

from ds_widget._state import events
from ds_widget._state.session import Session
from ds_widget._state.store.log import entries_from

_DECISIONS = events.SetGold, events.ClearGold, events.AuditAnswer, events.ClearAudit


class Request(NamedTuple):
    """A page's command, and the moment at which its key was pressed."""

    name: str  # saved with its events, so that a repeat saves nothing
    seen: int  # the last event that the page had heard of
    time: float

    def is_before(self, session: Session, event: int) -> bool:
        """Whether an event happened after the key. Only while the lock is held."""
        if event <= self.seen:
            return False
        [entry] = entries_from(next(session.log.chunks_at([event])))
        return entry.time > self.time


def decided_within(session: Session, key: int, seqs: range) -> bool:
    """Whether one of some events changed an item's gold or its audit answer."""
    with session.reading() as state:
        item, asked = state.items.ids[key], [None, *(q.name for q in session.question_states())]
        chunks = (chunk for chunk in session.log.chunks_at(seqs) if item in chunk[3])
        entries = (entry for chunk in chunks for entry in entries_from(chunk) if entry.item == item)
        return any(
            isinstance(event, _DECISIONS) and event.question in asked
            for event in map(events.event_of, entries)
        )
