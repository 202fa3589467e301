"""Ids and details as the databases hold them, and back again, exactly."""

import json
import re
from typing import Any

from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id

# ASCII escapes carry NUL and lone surrogates, which neither database takes in text.
_encode = json.JSONEncoder(separators=(",", ":")).encode
_UNSAFE = re.compile("[\0\ud800-\udfff]")
_BETWEEN_SURROGATES = re.compile("(?<=[\ud800-\udbff])(?=[\udc00-\udfff])")


def to_json(value: object) -> str | None:
    """Return an id or a detail as JSON text. None stays None, for SQL's NULL."""
    if value is None:
        return None
    if type(value) is int and value.bit_length() < 64:
        return str(value)
    if isinstance(value, str) and not value.isascii():
        # A JSON reader fuses two adjacent surrogates into one character, so they are kept apart.
        pieces = _BETWEEN_SURROGATES.split(value)
        value = pieces if len(pieces) > 1 else value
    try:
        return _encode(value)
    except (TypeError, ValueError) as error:
        raise InputError(f"A value cannot be saved: {error}. Use text or numbers.") from error


def from_json(joined: str | None) -> list[Any]:
    """Decode what `to_json` wrote, joined by commas: one call to the parser for a whole column."""
    values: list[Any] = json.loads(f"[{joined or ''}]")
    if list in set(map(type, values)):
        return ["".join(value) if type(value) is list else value for value in values]
    return values


def to_native(value: Id | None) -> Id | bytes | None:
    """Return plain text and 64-bit integers as they are, and any other id as a blob of JSON."""
    if type(value) is str:
        if value.isprintable() or not _UNSAFE.search(value):
            return value
    elif value is None or (type(value) is int and value.bit_length() < 64):
        return value
    return str(to_json(value)).encode()
