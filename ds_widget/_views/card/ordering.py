"""Puts one page's commands in order, and sees that each is carried out once."""

from collections.abc import Callable, Iterator

from ds_widget._views.card.protocol import Address, Message
from ds_widget._work.labelling.card_backend import Receipt

KEPT = 1000  # replies and receipts: more than the browser can undo or be waiting for
MOST_PAGES = 100  # whose commands are remembered; each reload is a new page


class CommandOrder:
    """Threads can reorder messages, and the browser repeats those that got no reply."""

    def __init__(self, first: int) -> None:
        """Start at command `first`, as the page may be older than this controller."""
        self.receipts: dict[int, Receipt] = {}  # by the number of the command
        self.done = first - 1  # every command up to this one
        self.undoing: dict[int, Receipt] = {}  # what an undo with no target has picked
        self.resumed_at: int | None = None  # the log's end when another page first spoke for it
        self._early: dict[int, Message] = {}
        self._replies: dict[int, Message] = {}

    def take(
        self, seq: int, command: Message, handle: Callable[[int, Message], Message]
    ) -> Iterator[tuple[Message, Receipt | None]]:
        """Handle every command whose turn has come. Yield its reply, and what it newly saved.

        A reply with `retry` leaves its command undone, and later ones wait for it to come again.
        """
        if seq in self._replies:
            yield self._replies[seq], None
        elif self.done < seq <= self.done + KEPT:
            self._early[seq] = command
        while (seq := self.done + 1) in self._early:
            reply = handle(seq, self._early.pop(seq)) | {"seq": seq}
            if not reply.get("retry"):
                self.done, self._replies[seq] = seq, reply
                self._replies.pop(seq - KEPT, None)
                self.receipts.pop(seq - KEPT, None)
            yield reply, self.receipts.get(seq) if self.done == seq else None


class Pages:
    """The order of each page's commands, for the pages that spoke last."""

    def __init__(self) -> None:
        self._orders: dict[str, CommandOrder] = {}  # the latest comes last
        self._absent: dict[str, CommandOrder] = {}

    def named(self, view: str) -> CommandOrder:
        """Return the order of a page that may never have spoken to this controller."""
        if view not in self._absent and len(self._absent) >= MOST_PAGES:
            del self._absent[next(iter(self._absent))]
        return self._orders.get(view) or self._absent.setdefault(view, CommandOrder(1))

    def of(self, address: Address) -> CommandOrder:
        order = self._orders.pop(address.view, None) or CommandOrder(address.oldest)
        if absent := self._absent.pop(address.view, None):
            order.receipts |= absent.receipts
        if len(self._orders) >= MOST_PAGES:
            del self._orders[next(iter(self._orders))]
        self._orders[address.view] = order
        return order
