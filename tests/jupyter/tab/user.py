"""Somebody at a form, who can use only the fields and the buttons that it shows."""

import json


def walk(nodes):
    for node in nodes:
        if not isinstance(node, str):
            yield node
            yield from walk(node[2])


def words(node):
    return node if isinstance(node, str) else " ".join(filter(None, map(words, node[2])))


class User:
    def __init__(self, form):
        self.form, self.sent = form, []
        form.send = lambda message, buffers=None: self.sent.append((message, buffers))

    @property
    def text(self):
        return " ".join(map(words, self.form.tree))

    @property
    def mistakes(self):
        """What stands beside each field that is wrong."""
        return {n[1]["data-for"]: words(n) for n in self._having("data-for") if words(n)}

    def shown(self, field):
        element, attributes, _ = self._control(field)
        is_text = element == "textarea" or attributes.get("type") == "text"
        return attributes["data-value"] if is_text else json.loads(attributes["data-value"])

    def fill(self, fields=(), **more):
        for field, value in dict(fields, **more).items():
            element, _, options = self._control(field)
            assert element != "select" or json.dumps(value) in [o[1]["value"] for o in options]
            self.form.receive({"changes": {field: json.dumps(value)}})
        return self

    def click(self, name):
        """Press the last button of this name, which is the one that confirms."""
        buttons = self._having("data-pick")
        named = [b for b in buttons if name == b[1].get("aria-label", words(b[2][0]))]
        assert named, f"No button {name!r} in: {self.text}"
        self.form.receive({"pick": named[-1][1]["data-pick"]})
        return self

    def _control(self, field):
        found = [node for node in self._having("data-field") if node[1]["data-field"] == field]
        assert found, f"No field {field!r} in: {self.text}"
        return found[0]

    def _having(self, attribute):
        return [node for node in walk(self.form.tree) if attribute in node[1]]
