"""What one cell means as an item, a worker or a class."""

import ast
import json
import math
import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

import numpy as np

from ds_widget._base.errors import InputError, listing
from ds_widget._base.ids import Id, as_id, is_missing, spelling
from ds_widget._base.messages import fix

ONLY_CLASSES = " Boxes and free text cannot be read." + fix(
    "For spans in a text, {as_spans}.", screen="Spans in a text need a question with spans."
)
SHEET_ERRORS = ("#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!")

_REGION_FIELDS = {"start", "start_offset", "x", "xmin", "x1", "left", "points", "bbox", "text"}
_YES = ("1", "1.0", "true", "yes", "y", "x", "on", "checked", "present", "✓", "✔", "☑")
_NO = ("", "0", "0.0", "false", "no", "n", "-", "off", "unchecked", "absent", "☐")
_TICKS = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)

# Not 1.000, which may be a thousand; not 007, which is a name.
_WHOLE = re.compile(r"(0|-?[1-9][0-9]{0,99})(?:[.,]00?|\.0{4,})?")
_EXPONENT = re.compile(r"-?[0-9](?:\.[0-9]+)?[eE][+-][0-9]{1,3}")
_FULL_WIDTH = {ord(char) + 0xFEE0: char for char in "0123456789.-"}
_ROUNDED = 1e11  # from here on, a spreadsheet saves a number as 1.23457E+11


def plain(cell: Any, what: str) -> Id | None:
    """Return the cell's value without stray spaces, or None if it is empty."""
    if what == "class":
        cell = _only_choice(cell)
    if isinstance(cell, str):
        text = cell.strip()
        return (text if text.isascii() else unicodedata.normalize("NFC", text)) or None
    if is_missing(cell):
        return None
    if isinstance(cell, date | time):
        # A spreadsheet makes dates of ids that look like them.
        midnight = isinstance(cell, datetime) and cell.time() == time()
        return str(cell)[:10] if midnight else str(cell)
    if isinstance(cell, Decimal):
        cell = int(cell) if cell == cell.to_integral() else float(cell)
    value = as_id(cell, what)
    if isinstance(value, float) and value.is_integer():
        if abs(value) >= 2**53:
            raise _rounded(value, what)
        return int(value)
    return value


def number(value: Id, what: str) -> int | float | None:
    """Return the number that a value plainly spells, or None if that would lose something.

    >>> [number(text, "class") for text in ("7", "7.0", "0.5", "007", "1.10")]
    [7, 7, 0.5, None, None]
    """
    if not isinstance(value, str):
        return value
    value = value if value.isascii() else value.translate(_FULL_WIDTH)
    if whole := _WHOLE.fullmatch(value):
        return int(whole[1])
    try:
        found = float(value)
    except ValueError:
        return None
    if _EXPONENT.fullmatch(value):
        if abs(found) >= _ROUNDED:
            raise _rounded(value, what)
        return int(found) if found.is_integer() else found
    return found if math.isfinite(found) and found and repr(found) == value else None


def name_key(name: Id) -> str:
    """Return the key under which `Billing`, `billing ` and `billing.` are one name."""
    text = spelling(unicodedata.normalize("NFKC", str(name)))
    return text.removesuffix(".") if text[-2:-1].isalpha() else text


def id_key(item: Id) -> str:
    """Return the key under which 7, "7" and "7.0" are one item. Case and 007 still count."""
    text = str(item).strip()
    text = text if text.isascii() else unicodedata.normalize("NFC", text)
    whole = text[-1:] == "0" and _WHOLE.fullmatch(text)
    return whole[1] if whole else text


def is_true(cell: object) -> bool:
    """Whether a cell says yes."""
    return str(cell).strip().casefold() in ("true", "1", "1.0", "yes")


def ticked(cell: object) -> bool | None:
    """Whether a cell ticks a box, or None if it says neither yes nor no. An empty one says no."""
    return _TICKS.get(word(cell))


def word(cell: object) -> str:
    """Return a status, in lower case."""
    return "" if is_missing(cell) else str(cell).strip().casefold()


def nested(cell: Any) -> Any:
    """Return the list or mapping that a cell holds or spells, or else the cell."""
    if isinstance(cell, np.ndarray | tuple):
        return list(cell)
    if isinstance(cell, str) and (text := cell.strip())[:1] + text[-1:] in ("[]", "{}"):
        with suppress(ValueError, RecursionError):
            return json.loads(text)
        # pandas writes lists as Python does.
        if text[1:2] in "'{[(" and "\\" not in text:
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return ast.literal_eval(text)
    return cell


def _only_choice(cell: Any) -> Any:
    """Take the class out of `["bug"]` or `{"choices": ["bug"]}`."""
    value = nested(cell)
    if isinstance(value, dict) and value.keys() == {"choices"}:
        value = nested(value["choices"])
    elif isinstance(value, dict) and not value:
        return None  # MTurk's empty box
    elif isinstance(value, dict) and _REGION_FIELDS.isdisjoint(value):
        raise InputError(
            f"The label {cell!r:.80} is an object with the fields {listing(value)}, not one "
            "class."
            + fix(
                "Put the class in a column of its own, and name that with {label}.",
                screen="Put the class in a column of its own, and choose that.",
            )
        )
    elif isinstance(value, dict) or (
        isinstance(value, list)
        and any(isinstance(v, dict | list | tuple | np.ndarray) for v in value)
    ):
        raise InputError(f"The label {cell!r:.80} is no choice of class." + ONLY_CLASSES)
    elif isinstance(cell, str) and not (
        isinstance(value, list) and (len(value) != 2 or all(isinstance(c, str) for c in value))
    ):
        return cell  # such as the interval [1, 5]
    if isinstance(value, list) and len(value) <= 1:
        return value[0] if value else None
    return value


def _rounded(value: object, what: str) -> InputError:
    return InputError(
        f"The {what} {value!r} is a long number that has lost digits, as happens in a "
        "spreadsheet. Export the file again with that column as text."
    )
