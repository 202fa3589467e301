"""Carries out a table's requests, and keeps its pages up to date."""

import threading
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from msgspec import ValidationError, convert
from msgspec.structs import replace

from ds_widget._base.errors import InputError, StoreError
from ds_widget._base.ids import Id
from ds_widget._base.throttle import Throttle
from ds_widget._base.wording import count
from ds_widget._state.session import Session
from ds_widget._views.card.options import CardOptions
from ds_widget._views.card.ordering import Pages
from ds_widget._views.card.protocol import Address, Message
from ds_widget._views.card.replies import as_json, explain
from ds_widget._views.table import protocol
from ds_widget._views.table.actions import act, named
from ds_widget._views.table.download import csv_of
from ds_widget._views.table.paging import Pager
from ds_widget._views.table.reads import read_item
from ds_widget._views.table.selection import TableSelection
from ds_widget._work.items.bulk_actions import Done, vote_at_stake, votes_stay
from ds_widget._work.items.cell_editing import WouldWithdrawError, edit_cells
from ds_widget._work.items.erasing import erase
from ds_widget._work.items.preparing import ItemIds, item_codes
from ds_widget._work.labelling.backend import worker_spelled

UNDO_DEPTH = 20  # actions


class ShownCard(NamedTuple):
    """A card that the host has made. The page mounts it by its `id`."""

    id: str
    close: Callable[[], object]


class _Undoable(NamedTuple):
    done: Done
    selection: list[int]


class TableController:
    """A host gives each message from the page to `receive`, on any thread, and `send` takes
    messages and their bytes back. `open_card` makes a worker's card on a session's items.

    The page is not trusted. It can reach only the columns that the options name.
    """

    def __init__(
        self,
        session: Session,
        worker: Id | None,
        options: CardOptions,
        send: Callable[[Message, list[bytes]], object],
        *,
        open_card: Callable[[Session, Id], ShownCard],
        on_selection: Callable[[list[Id]], object] = lambda _: None,
    ) -> None:
        self._session, self._worker, self._options = session, worker, options
        self._send, self._open_card, self._on_selection = send, open_card, on_selection
        self._selection = TableSelection()
        self._pager = Pager(session, options.given_columns, self._selection)
        self._pager.relist()
        self._lock = threading.RLock()
        self._pages = Pages()
        self._undoable: dict[int, _Undoable] = {}  # by number, the latest last
        self._n_actions = 0
        self._questioned: protocol.EditRequest | None = None
        self._card: ShownCard | None = None
        self._sent: protocol.TableState | None = None
        self._opened = self._closed = False
        self._throttle = Throttle(self._follow, least=0.3, factor=4)
        self._stop_watching = session.watcher.watch(self._throttle.request)

    def close(self) -> None:
        """Stop following the project, and close the card if one is open."""
        with self._lock:
            self._closed = True
            self._stop_watching()
            self._throttle.stop()
            self._close_card()

    def set_worker(self, worker: Id | None) -> None:
        with self._lock:
            self._worker = worker
            self._follow()

    def select(self, ids: ItemIds) -> list[Id]:
        """Make some items the selection, and return the project's own form of their ids."""
        with self._lock:
            before = self._selection.version
            with self._session.reading() as state:
                self._selection.set(item_codes(state, ids, even_removed=True), None)
            if self._selection.version != before:
                self._follow()
            return self._ids(self._selection)

    def receive(self, request: Message) -> None:
        if self._closed:
            return
        try:
            address = convert(request, Address)
        except ValidationError as error:
            self._send({"error": explain(error)}, [])
            return
        if address.seq is None:
            reply, buffers = self._read(request)
            self._send(reply | {"view": address.view, "read": address.read}, buffers)
            return
        with self._lock:
            before, handle = self._selection.version, partial(self._handle, address.view)
            for reply, _ in self._pages.of(address).take(address.seq, request, handle):
                self._send(reply | {"view": address.view}, [])
            if self._selection.version != before:
                self._tell_selection()

    def _handle(self, page: str, seq: int, request: Message) -> Message:
        """Carry out a command. The state that it leads to goes out before its reply."""
        try:
            reply = {
                "result": as_json(self._carry_out(convert(request, protocol.AnyCommand), page))
            }
        except KeyboardInterrupt:
            reply = {"error": "Interrupted."}
        except Exception as error:
            reply = {"error": explain(error)}
        self._refresh()
        return reply

    def _carry_out(self, command: protocol.TableCommand, page: str) -> str | None:
        """Return what was done, in words, if the project has changed."""
        match command:
            case protocol.OpenRequest():
                self._opened, self._sent = True, None
            case protocol.FindRequest(query=query):
                self._pager.find(query)
            case protocol.RelistRequest():
                self._pager.relist()
            case protocol.TurnRequest(start=start):
                self._pager.turn(start)
            case protocol.SelectRequest(first=first, last=last, on=on):
                self._selection.change(self._pager.between(first, last), page, on=on)
            case protocol.SelectAllRequest(on=on):
                self._selection.set(self._pager.matching() if on else [], page)
            case protocol.BackRequest():
                self._close_card()
            case protocol.UndoRequest(target=target):
                return self._undo(target, page)
            case protocol.EditRequest():
                return self._edit(command)
            case protocol.Action(seen=seen):
                self._selection.check_seen(page, seen)
                return self._act(command, page)
        return None

    def _act(self, action: protocol.Action, page: str) -> str | None:
        keys = list(self._selection)
        ids = self._ids(keys)
        if (
            isinstance(action, protocol.LabelRequest | protocol.CardRequest)
            and action.name is not None
        ):
            if self._worker is not None:
                raise InputError(f"This table's worker is {self._worker!r}, so it takes no name.")
            self._worker = worker_spelled(self._session, action.name)
        if isinstance(action, protocol.CardRequest):
            return self._start_card(ids, named(self._worker))
        if isinstance(action, protocol.EraseRequest):
            if action.count != len(ids):
                raise InputError("The selection has just changed, so nothing was erased.")
            self._undoable.clear()  # or Undo would seem to offer the items back
            erase(self._session, ids)
            message = f"Erased {count(len(ids), 'item')} for good."
        else:
            done = act(self._session, action, ids, self._worker, self._pager.schemas)
            message = self._remember(done, keys)
        # What was labelled must not come along unseen into the next action.
        if not isinstance(action, protocol.PrioritizeRequest | protocol.AssignRequest):
            self._selection.set([], page)
        self._pager.relist()
        return message

    def _edit(self, edit: protocol.EditRequest) -> str:
        """An edit that would withdraw answers goes ahead when it comes a second time."""
        self._check_offered(edit.key)
        texts = {change.column: (change.was, change.text) for change in edit.changes}
        again, self._questioned = edit == self._questioned, None
        try:
            done = edit_cells(self._session, edit.key, self._options.columns, texts, withdraw=again)
        except WouldWithdrawError:
            self._questioned = edit
            raise
        return self._remember(done, list(self._selection))

    def _start_card(self, ids: list[Id], worker: Id) -> str | None:
        """Serve those of the items on which no vote of the worker's would be lost."""
        with self._session.reading() as state:
            questions = self._session.question_states()
            items = [
                item
                for item in item_codes(state, ids)
                if not any(vote_at_stake(question, item, worker) for question in questions)
            ]
        if not items:
            raise InputError(votes_stay(len(ids)))
        self._close_card()
        self._card = self._open_card(self._session.on_items(items, from_table=True), worker)
        return votes_stay(len(ids) - len(items)) if len(items) < len(ids) else None

    def _remember(self, done: Done, selection: list[int]) -> str:
        """Keep an action for Undo, and return what to say of it."""
        self._n_actions += 1
        self._undoable[self._n_actions] = _Undoable(done, selection)
        self._undoable.pop(self._n_actions - UNDO_DEPTH, None)
        return done.message

    def _check_offered(self, key: int) -> None:
        if key not in self._pager.offered:
            raise InputError(f"Item {key} was not shown in this table.")

    def _undo(self, target: int, page: str) -> str:
        if target != max(self._undoable, default=None):
            raise InputError("There is nothing to undo: that is not this table's latest action.")
        done, keys = entry = self._undoable.pop(target)
        try:
            done.undo()
        except StoreError:
            self._undoable[target] = entry  # it may work later
            raise
        self._selection.set(keys, page)
        self._pager.relist()
        return f"Undone: {done.summary}"

    def _read(self, request: Message) -> tuple[Message, list[bytes]]:
        try:
            read = convert(request, protocol.AnyRead)
            if isinstance(read, protocol.DownloadRequest):
                ids = self._ids(self._selection)
                return {"result": len(ids)}, [csv_of(self._session, ids, self._options.columns)]
            self._check_offered(read.key)
            result, buffers = read_item(self._session, self._options, read)
        except Exception as error:
            return {"error": explain(error)}, []
        return {"result": as_json(result)}, buffers

    def _follow(self) -> None:
        with self._lock:
            if self._card is None:  # the card's keys come first
                self._refresh()

    def _refresh(self) -> None:
        """Send the page its state, unless it has that already."""
        if self._closed or not self._opened:
            return
        try:
            setup, page, selected = self._pager.look(self._worker)
        except Exception as error:
            self._sent = None
            self._send({"problem": explain(error)}, [])
            return
        latest, card = max(self._undoable, default=None), self._card and self._card.id
        state = protocol.TableState(setup, self._pager.query, page, selected, latest, card)
        if state != self._sent:
            known = self._sent is not None and self._sent.setup == setup
            self._send({"state": as_json(replace(state, setup=None) if known else state)}, [])
            self._sent = state

    def _tell_selection(self) -> None:
        try:
            self._on_selection(self._ids(self._selection))
        except Exception as error:
            failure = f"An observer of the selection raised {type(error).__name__}: {error}"
            self._send({"notice": failure}, [])

    def _close_card(self) -> None:
        if self._card is not None:
            self._card.close()
            self._card = None

    def _ids(self, keys: Iterable[int]) -> list[Id]:
        with self._session.reading() as state:
            return [state.items.ids[key] for key in keys]
