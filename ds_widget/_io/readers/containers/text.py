"""Text in any encoding, to UTF-8."""

import codecs
import re

from ds_widget._base.errors import InputError

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
# What Windows saves as plain CSV outside western Europe.
_CODE_PAGES = ["cp1251", "cp1253", "cp1255", "cp1256", "cp874", "cp932", "euc_kr", "gb2312", "big5"]
# Nearly any bytes are valid in these extensions, so they are tried last.
_EXTENDED = {"gb2312": "gb18030", "euc_kr": "cp949", "big5": "cp950"}
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a]")
_FENCE = re.compile(rb"\s*```\w*[ \t]*\r?\n")
_FOREIGN_WORD = re.compile(rb"[A-Za-z]{0,20}[\x80-\xff][@-\xff]*")  # a second byte may be ASCII
_SAMPLE = 1024**2


def to_utf8(name: str, data: bytes, encoding: str | None) -> tuple[bytes, list[str]]:
    """Return the text as UTF-8 with no byte-order mark, and a note if the encoding was guessed."""
    encoding, notes = choose(name, data, encoding)
    if encoding != "utf-8" or not data.isascii():
        try:
            data = data.decode(encoding).removeprefix("\ufeff").encode()
        except UnicodeError as error:
            line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise InputError(
                f"Line {line} of {name} is not {encoding} text. Save the file as UTF-8, or give "
                "encoding=, such as 'cp1252'."
            ) from error
    head = data[:4096]
    if len(_CONTROL.findall(head)) > 16 + len(head) // 20:
        raise InputError(f"{name} is not text, Excel or Parquet. Export the table as CSV.")
    if fence := _FENCE.match(data):
        data = b"\n" + data[fence.end() :].rstrip().removesuffix(b"```")
    return data.replace(b"\0", b""), notes


def choose(name: str, data: bytes, given: str | None) -> tuple[str, list[str]]:
    """Return the encoding of a file or of its start, and a note if that is a guess."""
    if given is not None:
        try:
            "a".encode(given)
        except (LookupError, TypeError, ValueError) as error:
            raise InputError(f"encoding={given!r} is unknown. Try 'cp1252'.") from error
        return given, []
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding, []
    head = data[:64]
    for encoding, high_bytes in (("utf-16-le", head[1::2]), ("utf-16-be", head[::2])):
        if high_bytes.count(0) > len(head) / 4:
            return encoding, []
    if data.isascii() or _mostly_utf8(data):
        return "utf-8", []
    first = max(next(re.finditer(rb"[\x80-\xff]", data)).start() - 20, 0)
    words = _FOREIGN_WORD.findall(data[first : first + _SAMPLE])
    encoding = _code_page(name, words)
    sample = words[0].decode(encoding, "replace")[:40]
    return encoding, [
        f"{name} is not UTF-8, and was read as {encoding}. If {sample!r} looks wrong, give "
        "encoding=."
    ]


def _mostly_utf8(data: bytes) -> bool:
    """A stray byte in UTF-8 is damage: reading on in a code page would garble all the rest."""
    text = data.decode("utf-8", "replace")
    broken = text.count("\ufffd") - data.count("\ufffd".encode())
    return not broken or len(text) - len(text.encode("ascii", "ignore")) > 3 * broken


def _code_page(name: str, words: list[bytes]) -> str:
    # Detectors misjudge a few accents in a short file; other scripts come in runs of high bytes.
    in_runs = sum(bool(re.search(rb"[\x80-\xff]{3}|^[\x80-\xff]{2}$", word)) for word in words)
    if in_runs <= len(words) / 4:
        return "cp1252"
    from charset_normalizer import from_bytes

    for candidates in (_CODE_PAGES, list(_EXTENDED.values())):
        if best := from_bytes(b" ".join(words[:2000]), cp_isolation=candidates).best():
            return _EXTENDED.get(best.encoding, best.encoding)
    raise InputError(
        f"{name} is not UTF-8 text, and its encoding is unclear. Save it as UTF-8, or give "
        "encoding=, such as 'cp1251'."
    )
