"""A host for the card's controller, and the browser's side of the protocol, in a few lines."""

import json
import secrets
import time

from ds_widget._views.card.controller import CardController
from ds_widget._views.card.options import read_options
from ds_widget._work.audit.backend import open_audit
from ds_widget._work.labelling.backend import backend_for
from ds_widget._work.review.backend import open_review


class Page:
    def __init__(self):
        self.messages = []
        self.items = {}
        self.buffers = []
        self.clock = None

    @classmethod
    def of(cls, project, worker=None, *, review=False, audit=False, **options):
        """Open a page on a controller of its own, with no widget."""
        page, session = cls(), project._session
        page.controller = CardController(
            open_review(session)
            if review
            else (open_audit if audit else backend_for)(session, worker),
            read_options(session, **{"show_answers": review} | options),
            lambda *message: page.receive(*message),
            on_progress=lambda counts: setattr(page, "progress", counts),
            on_name=(lambda name: None) if worker is None and not (review or audit) else None,
        )
        page.deliver = page.controller.receive
        return page.reload()

    @classmethod
    def of_widget(cls, widget):
        page = cls()
        widget._send = lambda message, buffers=None: (
            message["method"] == "custom" and page.receive(message["content"], buffers)
        )
        page.deliver = lambda message: widget._handle_custom_msg(message, [])
        return page.reload()

    def reload(self):
        self.view, self.seq = secrets.token_hex(4), 0
        self.request("open")
        return self

    @property
    def classes(self):
        return self.setup["questions"][0]["classes"]

    @property
    def names(self):
        return [each["name"] for each in self.classes]

    @property
    def queue(self):
        """The keys of the items to come, after asking for them afresh."""
        self.request("refresh", showing=next(iter(self.state["keys"]), None))
        return self.state["keys"]

    @property
    def ending(self):
        """What the card says in place of an item, as one text."""
        assert self.queue == []
        return " ".join([self.state["ending"]["title"], *self.state["ending"]["lines"]])

    @property
    def listed(self):
        return self.request("list", start=0)["result"]["items"]

    def finish(self, position_of):
        while self.queue:
            self.answer(position_of(self.state["keys"][0]))

    def message(self, op, **fields):
        """`position` is short for the `choices` of one class in one question."""
        if "position" in fields:
            fields = {"choices": [fields.pop("position")]} | fields
        self.seq += 1
        setup = self.setup["id"] if op != "open" else None
        usual = {"view": self.view, "seq": self.seq, "op": op, "setup": setup, "showing": None}
        return usual | ({"seconds": self.seq / 10} if op == "answer" else {}) | fields

    def pressed(self, op, **fields):
        """Return the command of a key that is pressed now, to be sent later."""
        edition = self.items.get(fields.get("key"), {}).get("edition", "")
        return self.message(op, given=[self.clock[0], time.time()], edition=edition, **fields)

    def resume(self, *left):
        """Send the commands that another page left, and return their replies."""
        own = ({"origin": [each["view"], each["seq"]]} | self.message("refresh") for each in left)
        kept = ("view", "seq", "origin")
        return [
            self.send(each | {name: mine[name] for name in kept})[0]
            for each, mine in zip(left, own, strict=True)
        ]

    def send(self, message):
        """Deliver a message, and return the replies that it brings."""
        start = len(self.messages)
        self.deliver(message)
        return [reply for reply in self.messages[start:] if reply.get("view") == self.view]

    def request(self, op, **fields):
        [reply] = self.send(self.message(op, **fields))
        return reply

    def answer(self, position, **fields):
        return self.request("answer", **{"key": self.queue[0], "position": position} | fields)

    def read(self, op, key, **fields):
        usual = {"view": self.view, "read": 1, "column": None, "start": 0, "keep": []}
        [reply] = self.send(usual | {"op": op, "key": key} | fields)
        return reply

    def receive(self, message, buffers):
        message = json.loads(json.dumps(message, ensure_ascii=False, allow_nan=False).encode())
        self.buffers = buffers or self.buffers
        if state := message.get("state"):
            self.setup = state["setup"] or self.setup
            self.items |= {item["key"]: item for item in state["items"]}
            self.state = state["queue"]
        self.clock = message.get("clock", self.clock)
        self.messages.append(message)
