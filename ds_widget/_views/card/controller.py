"""Carries out a card's requests, and keeps its pages up to date."""

import threading
import time
from collections.abc import Callable

from msgspec import convert

from ds_widget._base.errors import Error, InputError, StoreError
from ds_widget._base.ids import Id
from ds_widget._base.records import Annotation
from ds_widget._views.card import protocol
from ds_widget._views.card.changes import Changes
from ds_widget._views.card.media import MediaServer, Renderer
from ds_widget._views.card.options import CardOptions
from ds_widget._views.card.ordering import Pages
from ds_widget._views.card.protocol import LONGEST_NOTE, Message
from ds_widget._views.card.replies import MALFORMED, as_json, explain
from ds_widget._views.card.state_sync import SchemaVersion, StateSync
from ds_widget._work.labelling.backend import backend_for, worker_spelled
from ds_widget._work.labelling.card_backend import CardBackend, QueueState, Receipt
from ds_widget._work.labelling.choosing import CLAIM_SECONDS

AHEAD = 64  # items: enough for a burst of keys while the kernel is held up
PAGE = 25  # rows of a list
REST = 0.15  # seconds between rankings while keys come fast
CHANGES = ("answer", "skip", "note", "settle", "undo")
LONGEST_NAME = 60  # characters of an item, in a notice about it


class CardController:
    """Nothing is acknowledged before it is saved, and no command is carried out twice.

    A host gives each message from the page to `receive`, on any thread, and `send` takes messages
    and their bytes back. Only with `on_name` may the page say who the worker is.

    The page is not trusted. It can reach only the items and the columns that it was sent.
    """

    def __init__(
        self,
        backend: CardBackend,
        options: CardOptions,
        send: Callable[[Message, list[bytes]], object],
        *,
        on_progress: Callable[[dict[str, int]], object] = lambda _: None,
        on_name: Callable[[Id], object] | None = None,
        renderer: Renderer | None = None,
    ) -> None:
        self.backend = backend
        self.on_annotation: list[Callable[[Annotation], object]] = []
        self._send, self._on_progress, self._on_name = send, on_progress, on_name
        self._session = backend.session
        self._sync = StateSync(options, may_rename=on_name is not None)
        self._media = MediaServer(backend.session, options, renderer)
        self._lock = threading.RLock()
        self._pages = Pages()
        self._changes = Changes(self._pages)
        self._showing: int | None = None
        self._ranked: int | None = None  # the project's version then; None when a ranking is owed
        self._rested_at = 0.0
        self._away = False  # whether the page that spoke last has the card out of sight
        self._heard_at = time.monotonic()
        self._saved: list[Annotation] = []  # and not yet called back with
        self._closed = False
        self._stop_watching = self._session.watcher.watch(self._follow)
        self._refresh()

    def close(self) -> None:
        """Stop following the project and give up the claimed items."""
        with self._lock:
            self._closed = True
            self._stop_watching()
            self.backend.release()

    def set_worker(self, worker: Id | None) -> None:
        with self._lock:
            if worker != self.backend.worker:
                self.backend.release()
                self.backend, self._showing = backend_for(self._session, worker), None
                self._refresh()

    def receive(self, request: Message) -> None:
        if self._closed:
            return
        try:
            address = convert(request, protocol.Address)
        except MALFORMED as error:
            self._send({"error": self._explain(error)}, [])
            return
        if address.seq is None:
            reply, buffers = self._read(request)
            self._send(reply | {"view": address.view, "read": address.read}, buffers)
            return
        with self._lock:
            page, self._heard_at = self._pages.of(address), time.monotonic()
            before = page.done
            for reply, _ in page.take(address.seq, request, self._handle):
                self._send(reply | {"view": address.view, "clock": self._clock()}, [])
            saved, self._saved = self._saved, []
            progressed = page.done > before
        for annotation in saved:
            self._call_back(annotation)
        # In a burst, the polling thread catches up after the last key.
        if progressed and (request.get("op") not in CHANGES or time.monotonic() >= self._rested_at):
            self._follow()

    def _clock(self) -> list[float]:
        """Return what a page dates its keys from; see `moments`."""
        return [self._session.project.state.seq, time.time()]

    def _handle(self, seq: int, request: Message) -> Message:
        self._ranked = None
        try:
            result = self._carry_out(request, seq)
        except (StoreError, KeyboardInterrupt) as error:
            return {"error": self._explain(error), "retry": request.get("op") in CHANGES}
        except Exception as error:
            return {"error": self._explain(error)}
        return {"result": as_json(result)}

    def _explain(self, error: BaseException) -> str:
        return explain(error) if isinstance(error, Exception) else "Interrupted."

    def _carry_out(self, request: Message, seq: int) -> object:
        command: protocol.Command = convert(request, protocol.AnyCommand)
        address, self._away = convert(request, protocol.Address), command.away
        if isinstance(command, protocol.Open):
            self._sync.forget()
            return None
        version = self._check(command, address)
        backend, showing = version.backend, command.showing
        result: object = None
        match command:
            case protocol.Change() | protocol.Undo():
                receipt = self._changes.save(command, address, version)
                if isinstance(command, protocol.Undo) and command.target is None:
                    item = self._sync.item(backend, receipt.key)
                    result = {"item": item, "note": receipt.note or ""}
                    showing = item.key if item.status is None else showing
                elif isinstance(command, protocol.Change):
                    self._saved += [receipt.annotation] if receipt.annotation else []
                    result = self._outcome(backend, receipt)
            case protocol.Get(key=key):
                if backend.is_removed(key):
                    raise InputError("That item has been removed from the project.")
                result = self._sync.item(backend, key)
            case protocol.List(start=start):
                keys = backend.list_keys()
                items = [self._sync.item(backend, key) for key in keys[start : start + PAGE]]
                result = {"items": items, "start": start, "size": PAGE, "total": len(keys)}
            case protocol.More():
                backend.offer_more()
            case protocol.Pick(question=question):
                if (picked := backend.pick(question)) is not self.backend:
                    self.backend, self._showing = picked, None
            case protocol.Name(name=name):
                if self._on_name is None:
                    raise InputError("This card's worker is fixed, so it takes no name.")
                self.set_worker(worker := worker_spelled(self._session, name))
                self._on_name(worker)
        if backend is self.backend:
            self._showing = (
                showing if showing is not None and self._offered(showing, backend) else None
            )
        return result

    def _outcome(self, backend: CardBackend, receipt: Receipt) -> Message | None:
        """Return what the worker must be told of a change, with a line that names its item."""
        if receipt.notice is None:
            return None
        name = self._sync.summary(backend, receipt.key)
        name = name if len(name) <= LONGEST_NAME else f"{name[:LONGEST_NAME]}…"
        return {"notice": f"“{name}”: {receipt.notice}", "offer": receipt.offer}

    def _check(self, command: protocol.Command, address: protocol.Address) -> SchemaVersion:
        """Return what was on screen for a command, or refuse one that no card could have given."""
        version = self._sync.version_named(command.setup, self.backend)
        if version is None:
            self._sync.forget()
            raise InputError("The card was out of date, and has been refreshed. Please try again.")
        if isinstance(command, protocol.Change | protocol.Get):
            key, backend = command.key, version.backend
            resumed = command.draft if isinstance(command, protocol.Get) else bool(address.origin)
            _check_offered(
                key, self._offered(key, backend) or (resumed and backend.may_resume(key))
            )
        if isinstance(command, protocol.Change) and len(command.note) > LONGEST_NOTE:
            raise InputError(
                f"The note has {len(command.note):,} characters. Shorten it to {LONGEST_NOTE:,}."
            )
        return version

    def _offered(self, key: int, backend: CardBackend) -> bool:
        return key in self._sync.offered[backend.worker] or backend.dealt_earlier(key)

    def _read(self, request: Message) -> tuple[Message, list[bytes]]:
        try:
            read = convert(request, protocol.Media | protocol.Render)
            sent = any(read.key in keys for keys in list(self._sync.offered.values()))
            _check_offered(read.key, sent or self.backend.dealt_earlier(read.key))
            result, buffers = self._serve(read)
        except Exception as error:
            return {"error": self._explain(error), "retry": isinstance(error, StoreError)}, []
        return {"result": result}, buffers

    def _serve(self, read: protocol.Media | protocol.Render) -> tuple[Message, list[bytes]]:
        [content] = self.backend.contents([read.key])
        return self._media.serve(read, content)

    def _call_back(self, annotation: Annotation) -> None:
        for callback in list(self.on_annotation):
            try:
                callback(annotation)
            except Exception as error:
                failure = f"on_annotation raised {type(error).__name__}: {error}"
                self._send({"notice": f"The answer was saved, but {failure}"}, [])

    def _follow(self) -> None:
        queue = self._refresh(unless_fresh=True)
        if queue is not None and queue.needs_fit:
            self._refit()

    def _refit(self) -> None:
        try:
            self.backend.refit()  # slow, so outside the lock
        except Error as error:
            self._report(error)
        else:
            self._refresh()

    def _refresh(self, *, unless_fresh: bool = False) -> QueueState | None:
        """Rank the items again, and tell the page what has changed."""
        with self._lock:
            if self._closed:
                return None
            began = time.monotonic()
            try:
                version = self._session.revision()
                if unless_fresh and version == self._ranked:
                    return None
                # A page that was closed, or left alone, has fallen silent.
                self.backend.attend(not self._away and began - self._heard_at < CLAIM_SECONDS)
                queue = self.backend.queue(self._showing, AHEAD)
                state = self._sync.state(self.backend, queue)
            except Exception as error:
                self._report(error)
                return None
            self._ranked, self._showing = version, next(iter(queue.keys), None)
            if state:
                self._send({"state": as_json(state), "clock": self._clock()}, [])
            self._rested_at = time.monotonic() + max(REST, time.monotonic() - began)
        self._on_progress(queue.progress)
        return queue

    def _report(self, error: Exception) -> None:
        with self._lock:
            self._ranked = None
            self._sync.forget()
            self._send({"problem": self._explain(error)}, [])


def _check_offered(key: int, offered: bool) -> None:
    if not offered:
        raise InputError(f"Item {key} was not offered on this card.")
