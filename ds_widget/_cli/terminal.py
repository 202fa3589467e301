"""What the command line prints, in a form that a file's text cannot steer the terminal with."""

import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from tqdm import tqdm

# The library's messages name keywords. Here they name the flags that stand for them.
_FLAGS = {
    r"workers=\{None: 'name'\}": "--map-worker =NAME",
    r"workers=\{('[^']*'|[\w.-]+): 'name'\}": r"--map-worker \1=NAME",
    r"\bmodels=\{('[^']*'|[\w.-]+): False\}": r"--person \1",
    r"\bmodels=\[('[^']*'|[\w.-]+)\]": r"--model \1",
    r"call project\.mark_as_(person|model)\(('[^']*'|[\w.-]+)\)": r"import with --\1 \2",
    r"call set_display\(columns=\[\.*\]\)": "run `ds-widget columns`",
    r"\breplace=True": "--replace",
    r"classes=\{'': None\}": "--map-class =",
    r"classes=\{'': \[\]\}": "--map-class '=[]'",
    r"declare the classes as dsw\.Tags\(\[.*?\]\)": "list the tags with --tags",
    r"\bdsw\.Tags\b": "--tags",
    r"\blabel=\[\.*\]": "--label once for each",
    r"\bproject\.question\(('[^']*'|name)\)": r"--question \1",
    r"\bquestions=(?!\w)": "--question",
    r"classes=\{('[^']*'|[\w.-]+): None\}": r"--map-class \1=",
    r"classes=\{('[^']*'|[\w.-]+): ('[^']*'|[\w.-]+)\}": r"--map-class \1=\2",
    r"\(None leaves": "(an empty name leaves",
    r"\bclasses=(\{\.\.\.\}|(?= maps))": "--map-class",
    r"\bworkers=(?= maps)": "--map-worker",
    r"\bworker=\[\.*\]": "--worker once for each",
    r"\badd_classes=True": "--add-classes",
    r"[Gg]ive classes=? to make one|To make one, give classes=": "`ds-widget import` makes one",
    r"(?<![\w?&'/-])(item|worker|label|format|sheet|encoding|table)=(?=['\"\d])": r"--\1 ",
    r"(?<![\w?&'/-])(item|worker|label|format|sheet|encoding|table)=(?!\w)": r"--\1",
}
_NAME = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\d+"""
_WORKER_LIST = re.compile(rf"\bworker=\[((?:(?:{_NAME})(?:, )?+)++)\]")
_LABELS = re.compile(rf"\blabel=[\[{{]((?:(?:{_NAME})(?:[,:] )?+)++)[\]}}]")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def with_flags(message: str) -> str:
    """Word one of the library's messages for the command line.

    >>> with_flags("Say which, as in label='topic'.")
    "Say which, as in --label 'topic'."
    """
    message = _WORKER_LIST.sub(_worker_flags, message)
    message = _LABELS.sub(_label_flags, message)
    for keyword, flag in _FLAGS.items():
        message = re.sub(keyword, flag, message)
    return message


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


def _worker_flags(listed: re.Match[str]) -> str:
    flags = [f"--worker {name}" for name in re.findall(_NAME, listed[1])]
    return " ".join(flags if len(flags) > 1 else ["--format wide", *flags])


def _label_flags(listed: re.Match[str]) -> str:
    pairs = re.findall(rf"({_NAME})(?:: ({_NAME}))?", listed[1])
    return " ".join(f"--label {name}{'=' * bool(column)}{column}" for name, column in pairs)


def _inert(text: str) -> str:
    """Spell out control characters, so that a file's text cannot steer the terminal."""
    return _CONTROLS.sub(lambda match: repr(match[0])[1:-1], text)
