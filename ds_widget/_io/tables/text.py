"""Text in any encoding, to UTF-8."""

import re

import chardet

from ds_widget._base.errors import InputError

_FENCED = re.compile(rb"\s*```\w*[ \t]*(\r?\n.*)```\s*", re.DOTALL)  # as an LLM writes a table


def to_utf8(name: str, data: bytes, given: str | None) -> tuple[bytes, list[str]]:
    """Return the text as UTF-8 with no byte-order mark, and a notice if the encoding is a guess."""
    encoding, notes = encoding_of(name, data, given)
    try:
        if encoding != "utf-8" or not data.isascii():
            data = data.decode(encoding).removeprefix("\ufeff").encode()
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"Line {line} of {name} is not {encoding} text. Save the table as CSV in UTF-8, or "
            "give encoding=, such as 'cp1252'."
        ) from error
    fenced = _FENCED.fullmatch(data)
    return (fenced[1] if fenced else data).replace(b"\0", b""), notes


def encoding_of(name: str, data: bytes, given: str | None) -> tuple[str, list[str]]:
    """Return the encoding of a file or of its start, and a notice if that is a guess."""
    if given is not None:
        try:
            "a".encode(given)
        except (LookupError, TypeError, ValueError) as error:
            raise InputError(f"encoding={given!r} is unknown. Try 'cp1252'.") from error
        return given, []
    # Only the part past the leading ASCII tells encodings apart. It starts at a whole character.
    foreign = None if data.isascii() else re.search(rb"[\x80-\xff]", data)
    sample = data[max(foreign.start() - 1000, 0) // 4 * 4 :] if foreign else data[:64]
    era = chardet.EncodingEra.MODERN_WEB
    encoding = chardet.detect(sample, encoding_era=era, compat_names=False)["encoding"]
    if encoding is None or encoding == "ascii":
        return "utf-8", []
    if encoding.startswith("utf"):
        return encoding, []
    word = re.search(r"\w{0,20}[^\0-\x7f]\w{0,20}|$", data.decode(encoding, "replace"))
    return encoding, [
        f"{name} is not UTF-8, and was read as {encoding}. If {word and word[0]!r} looks wrong, "
        "give encoding=."
    ]
