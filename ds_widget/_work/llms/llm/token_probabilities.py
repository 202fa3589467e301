"""From the probabilities of a reply's tokens to those of the classes."""

import math
import re
from collections.abc import Sequence
from typing import Any

from ds_widget._base.ids import Id
from ds_widget._kinds.replies import as_json
from ds_widget._work.llms.schema import Field


def class_probabilities(tokens: Sequence[Any], field: Field) -> dict[Id, float] | None:
    """Return each class's probability, or None if the tokens do not spell one in the field.

    Along the class that was written, each token that the model passed over gives its probability
    to the classes that it would have led to.
    """
    text = b"".join(map(_bytes_of, tokens))
    keys = list(re.finditer(rb'"%s"\s*:' % re.escape(field.key.encode()), text))
    if not keys:
        return None
    start = keys[-1].end()
    values = {as_json(s).encode(): name for s, name in field.question.spellings.items()}
    found, path, at = dict.fromkeys(values.values(), 0.0), 1.0, 0
    written = [n for value, n in values.items() if _is_whole(value, text[start:].lstrip())]
    if len(written) != 1:
        return None
    for token in tokens:
        own = _bytes_of(token)
        before, at = text[:at], at + len(own)
        if at <= start:
            continue
        if len(_led_to(before[start:], values)) == 1:
            break
        chances = {_bytes_of(other): other.logprob for other in token.top_logprobs or ()}
        chances[own] = token.logprob
        rivals = {o: _led_to((before + o)[start:], values) for o in chances if o != own}
        # A token that leaves as much open as this one, such as another space, decides nothing.
        still_open = _led_to((before + own)[start:], values)
        for other, names in rivals.items():
            if names != still_open and len(names) < len(values):
                for name in names:
                    found[name] += path * math.exp(chances[other]) / len(names)
        if len(still_open) < len(_led_to(before[start:], values)):
            same = [own, *(other for other, names in rivals.items() if names == still_open)]
            path *= sum(math.exp(chances[each]) for each in same)
    found[written[0]] += path
    total = sum(found.values())
    return {name: value / total for name, value in found.items()} if total > 0 else None


def _led_to(beginning: bytes, values: dict[bytes, Id]) -> list[Id]:
    """Return the classes that a field's value may still become."""
    begun = beginning.lstrip()
    return [n for value, n in values.items() if value.startswith(begun) or _is_whole(value, begun)]


def _is_whole(value: bytes, text: bytes) -> bool:
    """Whether a text is a value and then something else. 1 is not the start of 10."""
    return text.startswith(value) and bool(re.match(rb"[\s,}]", text[len(value) :]))


def _bytes_of(token: Any) -> bytes:
    """A token may be a part of a character, which only its bytes can tell."""
    return bytes(token.bytes) if getattr(token, "bytes", None) else str(token.token).encode()
