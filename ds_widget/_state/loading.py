"""Applies the log's entries to a project's state, one at a time or in bulk."""

from collections.abc import Iterable
from itertools import groupby

from ds_widget._base.errors import StoreError
from ds_widget._base.progress import Progress
from ds_widget._state.events import EVENT_TYPES, AddItem, Answer, Change, EditItem, event_of
from ds_widget._state.project_state import ProjectState
from ds_widget._state.store.log import Columns, Entry, entries_from

_MISUNDERSTOOD = LookupError, TypeError, ValueError, AttributeError, AssertionError


def apply_entry(state: ProjectState, entry: Entry) -> Change | None:
    """Apply the next event, and return what the model must follow."""
    change = _apply(state, entry)
    _link(state)
    return change


def apply_chunks(state: ProjectState, chunks: Iterable[Columns], total: int) -> None:
    """Apply `total` events. Runs of items or answers go by whole columns, which is much quicker."""
    with Progress("Loading", total, "events") as progress:
        for chunk in chunks:
            start = 0
            for event_type, same in groupby(chunk[2]):
                end = start + len(list(same))
                _apply_run(state, event_type, [column[start:end] for column in chunk])
                start = end
            progress.update(start)
    _link(state)


def _link(state: ProjectState) -> None:
    for question in state.questions:
        question.answers.link()


def _apply_run(state: ProjectState, event_type: str, run: Columns) -> None:
    meaning = EVENT_TYPES.get(event_type)
    if meaning is None or not issubclass(meaning, AddItem | Answer) or meaning is EditItem:
        for entry in entries_from(run):
            _apply(state, entry)
        return
    try:
        meaning.apply_run(state, run)
    except _MISUNDERSTOOD as error:
        raise _not_understood(f"An event after number {state.seq} ({event_type!r})") from error
    state.seq = run[0][-1]


def _apply(state: ProjectState, entry: Entry) -> Change | None:
    try:
        change = event_of(entry).apply(state, entry)
    except _MISUNDERSTOOD as error:
        raise _not_understood(f"Event {entry.seq} ({entry.event_type!r})") from error
    state.seq = entry.seq
    return change


def _not_understood(what: str) -> StoreError:
    return StoreError(
        f"{what} of the project cannot be understood. If a newer ds_widget wrote it, upgrade; "
        "otherwise restore the project from a backup."
    )
