"""The widget behind the card and the review, and its side of js/card/protocol.d.ts."""

import logging
import math
import threading
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from ds_widget._base.errors import Error, InputError, StoreError
from ds_widget._jupyter.card.feed import Feed
from ds_widget._jupyter.card.inbox import Inbox, Message
from ds_widget._jupyter.card.options import Options
from ds_widget._jupyter.card.supplier import Supplier
from ds_widget._jupyter.lifetime import close_on_rerun
from ds_widget._serving.backend import CardBackend, Choice, QueueState, Receipt
from ds_widget._serving.dashboard_queries import DashboardQueries

STATIC = Path(__file__).parents[1] / "static"
AHEAD = 64  # items: enough for a burst of keys while the kernel is held up
PAGE = 25  # rows of a list
REST = 0.15  # seconds between rankings while keys come fast
CHANGES = ("answer", "skip", "undo")


class Screen(anywidget.AnyWidget):
    """Nothing is acknowledged before it is saved, and no request is carried out twice."""

    _esm = (STATIC / "card.js").read_text(encoding="utf-8")
    _css = (STATIC / "card.css").read_text(encoding="utf-8")

    progress = traitlets.Dict(read_only=True, help="Counts of what is done and what remains.")

    project: Any  # the `Project` that made this widget

    _closed = True  # until it is whole: a failed constructor leaves nothing to close

    def __init__(
        self, station: CardBackend, options: Options, *, review: bool, may_rename: bool
    ) -> None:
        super().__init__()
        self._station = station
        self._feed = Feed(options, {"review": review, "mayRename": may_rename})
        self._supplier = Supplier(station, options)
        self._overview = DashboardQueries(station.session)
        # Requests may come on a subshell's thread, beside the polling thread and the cells.
        self._lock = threading.RLock()
        self._inboxes = defaultdict[str, Inbox](Inbox)
        self._showing: int | None = None
        self._dealt: int | None = None  # the project's version then; None when a deal is owed
        self._rested_at = 0.0
        self._closed = False
        self.on_msg(self._on_message)
        self._stop_watching = self._overview.watch(self._follow)
        close_on_rerun(self)
        self._refresh()

    def close(self) -> None:
        """Stop following the project and give up the claimed items. The project stays open."""
        if not self._closed:
            with self._lock:
                self._closed = True
                self._stop_watching()
                self._station.release()
                self._supplier.close()
                self.layout.close()
        super().close()

    def _introduce(self, name: str) -> None:
        raise InputError("This card takes no name.")

    def _saved(self, receipt: Receipt) -> None:
        """React to an action that has just been saved and acknowledged."""

    def _seat(self, station: CardBackend) -> None:
        with self._lock:
            self._station.release()
            self._station, self._showing = station, None
            self._refresh()

    def _on_message(self, _: object, request: Message, buffers: object) -> None:
        if self._closed:
            return
        if "ask" in request:
            self._read(request)
            return
        with self._lock:
            inbox, done = self._inboxes[request["view"]], []
            repeated = request["seq"] <= inbox.done
            for reply in inbox.take(request, lambda next: self._handle(next, inbox)):
                self.send(reply)
                if not (repeated or reply.get("retry")):
                    done.append(inbox.receipts.get(reply["seq"]))
        for receipt in filter(None, done):
            self._saved(receipt)
        # In a burst, the polling thread catches up after the last key.
        if done and (request["op"] not in CHANGES or time.monotonic() >= self._rested_at):
            self._follow()

    def _handle(self, request: Message, inbox: Inbox) -> Message:
        try:
            self._dealt = None
            return {"result": self._carry_out(request, inbox)}
        except (StoreError, KeyboardInterrupt) as error:
            return {"error": str(error) or "Interrupted.", "retry": request["op"] in CHANGES}
        except Exception as error:
            return {"error": explain(error)}

    def _carry_out(self, request: Message, inbox: Inbox) -> object:
        op, editions = request["op"], self._feed.editions
        if op == "open":
            self._feed.forget()
            return None
        edition = editions[request["edition"]]
        station, note = edition.station, request.get("note", "").strip()
        result = None
        if op == "answer":
            choice = Choice(edition.scheme, request["position"])
            seconds = float(request["seconds"]) if 0 <= request["seconds"] < math.inf else 0.0
            inbox.receipts[request["seq"]] = station.answer(request["key"], choice, note, seconds)
        elif op == "skip":
            inbox.receipts[request["seq"]] = station.skip(request["key"], note)
        elif op == "undo":
            result = self._undo(station, request, inbox)
        elif op == "list":
            standings, total = station.standings(request["start"], PAGE)
            items = self._feed.listed(station, standings)
            result = {"items": items, "start": request["start"], "size": PAGE, "total": total}
        elif op == "name":
            self._introduce(request["name"])
        if station is self._station:
            self._showing = result["key"] if op == "undo" and result else request["showing"]
        return result

    def _undo(self, station: CardBackend, request: Message, inbox: Inbox) -> Message | None:
        seq, target = request["seq"], request["target"]
        if target is None:
            # Decided once: after a failure, "the latest" might be the one before.
            inbox.receipts[seq] = receipt = inbox.receipts.get(seq) or station.latest()
            station.undo(receipt)
            return self._feed.item(station, receipt.key)
        if target in inbox.receipts:  # else it was refused, and there is nothing to take back
            station.undo(inbox.receipts[target])
        return None

    def _read(self, request: Message) -> None:
        address = {"view": request["view"], "ask": request["ask"]}
        try:
            result, buffers = self._supplier.supply(request)
        except Exception as error:
            self.send(address | {"error": explain(error), "retry": isinstance(error, StoreError)})
        else:
            self.send(address | {"result": result}, buffers)

    def _follow(self) -> None:
        hand = self._refresh(unless_fresh=True)
        if hand is not None and hand.unchecked:
            try:
                self._station.look_further()  # slow, so outside the lock
            except Error as error:
                self._report(error)
            else:
                self._refresh()

    def _refresh(self, *, unless_fresh: bool = False) -> QueueState | None:
        """Deal again, and tell the browser what has changed."""
        with self._lock:
            if self._closed:
                return None
            began = time.monotonic()
            try:
                version = self._overview.version
                if unless_fresh and version == self._dealt:
                    return None
                hand = self._station.deal(self._showing, AHEAD)
                state = self._feed.state(self._station, hand)
            except Exception as error:
                self._report(error)
                return None
            self._dealt, self._showing = version, next(iter(hand.keys), None)
            if state:
                self.send({"state": state})
            self._rested_at = time.monotonic() + max(REST, time.monotonic() - began)
        self.set_trait("progress", hand.progress)
        return hand

    def _report(self, error: Exception) -> None:
        with self._lock:
            self._dealt = None
            self._feed.forget()
            self.send({"problem": explain(error)})


def explain(error: Exception) -> str:
    """Return an error in words. Jupyter would show nothing of one that is raised in a handler."""
    if isinstance(error, Error):
        return str(error)
    logging.getLogger("ds_widget").error("The card met an error", exc_info=error)
    return f"{type(error).__name__}: {error}"
