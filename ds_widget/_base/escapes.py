"""Keeps text as text in a spreadsheet. The writers escape it, and the readers undo that."""

import re

# Text that already starts with an apostrophe gets one more, so that the escape can be undone.
# Numbers and bare signs, which are common classes, are no formulas.
_FORMULA = re.compile(r"'*(?![+-]+\Z|[+-][0-9]+(?:\.[0-9]+)?\Z)[=+\-@\t\r]")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_XML_ESCAPE = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_")


def escape_formula(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula.

    >>> [escape_formula(text) for text in ("=1+1", "-1", "plain")]
    ["'=1+1", '-1', 'plain']
    """
    return f"'{text}" if _FORMULA.match(text) else text


def unescape_formula(text: str) -> str:
    """Undo `escape_formula`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def escape_controls(text: str) -> str:
    """Spell the characters that XML cannot hold as Excel does: `_x000D_`."""
    return _NOT_IN_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def unescape_controls(text: str) -> str:
    """Undo `escape_controls`."""
    return _XML_ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)
