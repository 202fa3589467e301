"""Puts one page's requests in order, and sees that each is carried out once."""

from collections.abc import Callable, Iterator
from typing import Any

from ds_widget._serving.backend import Receipt

Message = dict[str, Any]

KEPT = 1000  # replies and receipts: more than the browser can undo or be waiting for


class Inbox:
    """Subshells can reorder messages, and the browser repeats those that got no reply."""

    def __init__(self) -> None:
        self.receipts: dict[int, Receipt] = {}
        self.done = 0  # every request up to this one
        self._early: dict[int, Message] = {}
        self._replies: dict[int, Message] = {}

    def take(self, request: Message, handle: Callable[[Message], Message]) -> Iterator[Message]:
        """Handle every request whose turn has come, and yield the replies.

        A reply with `retry` leaves its request undone, and later ones wait for it to come again.
        """
        if request["seq"] in self._replies:
            yield self._replies[request["seq"]]
        elif request["seq"] > self.done:
            self._early[request["seq"]] = request
        while (seq := self.done + 1) in self._early:
            reply = handle(self._early.pop(seq)) | {"view": request["view"], "seq": seq}
            if not reply.get("retry"):
                self.done, self._replies[seq] = seq, reply
                self._replies.pop(seq - KEPT, None)
                self.receipts.pop(seq - KEPT, None)
            yield reply
