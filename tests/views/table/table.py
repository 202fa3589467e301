"""The browser's side of the table's protocol, on a real widget."""

import json
import secrets

QUERY = {"search": "", "filters": {}, "sort": None, "descending": False}


class Table:
    def __init__(self, widget):
        self.widget, self.messages, self.buffers = widget, [], []
        self.view, self.seq = secrets.token_hex(4), 0
        widget._send = lambda message, buffers=None: (
            message["method"] == "custom" and self._receive(message["content"], buffers)
        )
        self.do("open")

    @property
    def rows(self):
        """Each row's cells as text, by the columns' titles."""
        titles = [column["title"] for column in self.setup["columns"] if column["role"]]
        return [
            dict(zip(titles, map(_text, row["cells"]), strict=True))
            for row in self.state["page"]["rows"]
        ]

    @property
    def ids(self):
        return [row["Item"] for row in self.rows]

    def spans(self, style):
        cells = (cell for row in self.state["page"]["rows"] for cell in row["cells"])
        return [s["text"] for cell in cells for s in cell if style in s.get("style", "").split()]

    def find(self, search="", sort=None, descending=False, **filters):
        """Ask by what is on screen: the titles of filters, options and columns."""
        chosen = {}
        for title, value in filters.items():
            [found] = [each for each in self.setup["filters"] if each["title"].startswith(title)]
            options = {shown: id for id, shown, _ in found["options"]}
            chosen[found["id"]] = options[value] if options else value
        columns = {column["title"]: column["id"] for column in self.setup["columns"]}
        query = {"search": search, "filters": chosen, "descending": descending}
        self.do("find", query=query | {"sort": sort and columns[sort]})
        return self.ids

    def act(self, op, **fields):
        return self.do(op, **self.context | fields)

    def undo(self):
        return self.do("undo", target=self.state["undo"])

    @property
    def context(self):
        return {"seen": self.state["selection"]["version"], "setup": self.setup["id"]}

    def do(self, op, **fields):
        reply = self.request(op, **fields)
        assert "error" not in reply, reply
        return reply["result"]

    def request(self, op, **fields):
        self.seq += 1
        return self.send({"op": op, "seq": self.seq} | fields)

    def read(self, op, **fields):
        return self.send({"op": op, "read": 1} | fields)

    def send(self, message):
        start = len(self.messages)
        self.widget._handle_custom_msg({"view": self.view} | message, [])
        [reply] = [each for each in self.messages[start:] if each.get("view") == self.view]
        return reply

    def _receive(self, message, buffers):
        message = json.loads(json.dumps(message, ensure_ascii=False, allow_nan=False).encode())
        assert "problem" not in message, message
        self.buffers = buffers or self.buffers
        if state := message.get("state"):
            self.setup, self.state = state["setup"] or self.setup, state
        self.messages.append(message)


def _text(cell):
    plain = all(span.get("style", "match") == "match" for span in cell)
    return ("" if plain else " ").join(span["text"] for span in cell)
