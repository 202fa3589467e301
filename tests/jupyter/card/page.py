"""The browser's side of the card's protocol, in a few lines."""

import json
import secrets


class Page:
    def __init__(self, card):
        self.card = card
        self.view = secrets.token_hex(4)
        self.seq = 0
        self.messages = []
        self.items = {}
        self.buffers = []
        card.send = self._receive
        self.request("open")

    @property
    def names(self):
        return [each["name"] for each in self.setup["classes"]]

    @property
    def queue(self):
        """The keys of the items to come, after asking for them afresh."""
        self.request("look", showing=next(iter(self.state["queue"]), None))
        return self.state["queue"]

    def message(self, op, **fields):
        self.seq += 1
        edition = self.setup["edition"] if op != "open" else None
        usual = {"view": self.view, "seq": self.seq, "op": op, "edition": edition, "showing": None}
        return usual | ({"seconds": self.seq / 10} if op == "answer" else {}) | fields

    def send(self, message):
        """Deliver a message, and return the replies that it brings."""
        start = len(self.messages)
        self.card._handle_custom_msg(message, [])
        return [reply for reply in self.messages[start:] if reply.get("view") == self.view]

    def request(self, op, **fields):
        [reply] = self.send(self.message(op, **fields))
        return reply

    def answer(self, position, **fields):
        return self.request("answer", **{"key": self.queue[0], "position": position} | fields)

    def read(self, op, key, **fields):
        usual = {"view": self.view, "ask": 1, "column": None, "start": 0, "keep": []}
        [reply] = self.send(usual | {"op": op, "key": key} | fields)
        return reply

    def _receive(self, message, buffers=None):
        message = json.loads(json.dumps(message, ensure_ascii=False, allow_nan=False).encode())
        self.buffers = buffers or self.buffers
        if state := message.get("state"):
            if "setup" in state:
                self.setup = state["setup"]
            self.items |= {item["key"]: item for item in state["items"]}
            self.state = state
        self.messages.append(message)


def open_card(project, worker=None, **options):
    return project.annotate(worker, panels=False, **options).card
