"""What the readers and the writers share: atomic writes, and text that stays text."""

import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ds_widget._errors import InputError

PathLike = str | os.PathLike[str]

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


def as_path(path: object) -> Path:
    """Return a user's path, with `~` expanded."""
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise InputError(f"Expected the path of a file, and got {path!r:.80}.")
    return Path(os.path.expanduser(path))


@contextmanager
def atomic_write(path: PathLike) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` once it is whole, or never."""
    target = Path(os.path.realpath(as_path(path)))
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        _check_replaceable(target)
        file = draft.open("xb")
        try:
            with file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. Check that its folder exists and "
            "has room, and that no other program holds the file."
        ) from error


def _check_replaceable(target: Path) -> None:
    if not target.exists():
        return
    if not target.is_file():
        raise InputError(f"{target} is a folder or a device. Give the name of a file.")
    with target.open("rb") as file:
        if file.read(16) == b"SQLite format 3\0":
            raise InputError(f"{target} is a project or another database. Choose another name.")
