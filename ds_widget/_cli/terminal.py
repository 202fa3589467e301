"""What the command line prints, in a form that a file's text cannot steer the terminal with."""

import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from tqdm import tqdm

from ds_widget._base.messages import Term, message_of

# The flags whose names are not the keywords'.
_FLAGS = {"workers": "--map-worker", "classes": "--map-class", "questions": "--question"}
_PHRASES = {
    "as_tags": "list the tags with --tags",
    "as_spans": "list their classes with --spans",
    "set_display": "run `ds-widget columns`",
}
_MARKS = {"mark_as_model": "--model", "mark_as_person": "--person"}
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def with_flags(message: str) -> str:
    """Word one of the library's messages for the command line.

    >>> from ds_widget._base.messages import worded
    >>> with_flags(worded("Say which, as in {label}.", label="topic"))
    "Say which, as in --label 'topic'."
    """
    return message_of(message).reworded(_flag, lambda fix: fix.command)


def tell(message: str, kind: str = "notice") -> None:
    """Print a notice or an error."""
    tqdm.write(f"ds-widget: {kind}: {_inert(with_flags(message))}", file=sys.stderr)


def show(text: str) -> None:
    """Print a result in UTF-8, as the tables are, whatever the locale."""
    sys.stdout.buffer.write(f"{_inert(text)}\n".encode(errors="backslashreplace"))


@contextmanager
def standard_output() -> Iterator[BinaryIO]:
    """Yield the place for a table or a page. On a terminal, its control characters are spelt."""
    if not sys.stdout.isatty():
        yield sys.stdout.buffer
        return
    with tempfile.TemporaryFile() as draft:
        yield draft
        draft.seek(0)
        for line in draft:
            show(line.decode().removesuffix("\n"))


def _flag(term: Term) -> str:
    name, value = term
    if name in _PHRASES:
        return _PHRASES[name]
    if name in _MARKS:
        return f"import with {_MARKS[name]} {value!r}"
    if name == "models":
        said = value if isinstance(value, dict) else dict.fromkeys(value, True)
        return " ".join(f"{'--model' if said[who] else '--person'} {who!r}" for who in said)
    flag = _FLAGS.get(name, f"--{name.replace('_', '-')}")
    if value is ... or value is True or isinstance(value, set):
        return flag
    if isinstance(value, dict):
        return " ".join(f"{flag} {_pair(name, old, new)}" for old, new in value.items())
    if not isinstance(value, list):
        return f"{flag} {value!r}"
    if ... in value:
        return f"{flag} once for each"
    # One --worker alone would name a long table's column of workers.
    wide = ["--format wide"] * (name == "worker" and len(value) == 1)
    return " ".join([*wide, *(f"{flag} {each!r}" for each in value)])


def _pair(keyword: str, old: object, new: object) -> str:
    """Spell OLD=NEW, in which an empty side stands for none."""
    if new == []:
        return "'=[]'"
    left, right = ("" if side in (None, "") else repr(side) for side in (old, new))
    return f"{left}={'NAME' if keyword == 'workers' else right}"


def _inert(text: str) -> str:
    """Spell out control characters, so that a file's text cannot steer the terminal."""
    return _CONTROLS.sub(lambda match: repr(match[0])[1:-1], text)
