"""Ids and details as the databases hold them, and back again, exactly."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any

from ds_widget._base.errors import InputError, StoreError
from ds_widget._base.ids import Id

# ASCII escapes carry NUL and lone surrogates, which neither database takes in text.
encode = json.JSONEncoder(separators=(",", ":")).encode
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
        return encode(value)
    except (TypeError, ValueError) as error:
        raise InputError(f"A value cannot be saved: {error}. Use text or numbers.") from error


def from_json(joined: str | None) -> list[Any]:
    """Decode what `to_json` wrote, joined by commas: one call to the parser for a whole column."""
    values: list[Any] = json.loads(f"[{joined or ''}]")
    if list in set(map(type, values)):
        return ["".join(value) if type(value) is list else value for value in values]
    return values


def details_from(texts: Sequence[str | None]) -> Sequence[Any]:
    """Decode a column of details."""
    if not any(texts):
        return texts
    try:
        return list(json.loads(f"[{','.join([text or 'null' for text in texts])}]"))
    except ValueError as error:
        raise StoreError("An event is damaged. Restore the project from a backup.") from error


def split_details(joined: str | None) -> list[str | None]:
    """Split a column of details that a query joined by line breaks, which their JSON never has."""
    return [] if joined is None else [text or None for text in joined.split("\n")]


def column_as(convert: Callable[[Any], Any], ids: Sequence[Id | None]) -> list[Any]:
    """Apply `to_json` or `to_native` to a column, once for each distinct id where that is safe."""
    if not set(map(type, ids)) <= {str, int, type(None)}:
        return list(map(convert, ids))  # 1, 1.0 and True are one key, as are 0.0 and -0.0
    converted = {id: convert(id) for id in set(ids)}
    return list(map(converted.__getitem__, ids))


def native_column(ids: Sequence[Any]) -> Sequence[Any]:
    """Apply `to_native` to a column."""
    plain = set(map(type, ids)) == {int} and max(max(ids), -min(ids)).bit_length() < 64
    return ids if plain else column_as(to_native, ids)


def to_native(value: Id | None) -> Id | bytes | None:
    """Return plain text and 64-bit integers as they are, and any other id as a blob of JSON."""
    if type(value) is str:
        if value.isprintable() or not _UNSAFE.search(value):
            return value
    elif value is None or (type(value) is int and value.bit_length() < 64):
        return value
    return str(to_json(value)).encode()
