"""Messages and progress bars, on standard error."""

import re
import sys
from typing import Any

from tqdm import tqdm

# The library's messages name keywords. Here they name the flags that stand for them.
_FLAGS = {
    r"workers=\{None: 'name'\}": "--map-worker =NAME",
    r"classes=\{('[^']*'|[\w.-]+): None\}": r"--map-class \1=",
    r"classes=\{('[^']*'|[\w.-]+): ('[^']*'|[\w.-]+)\}": r"--map-class \1=\2",
    r"\(None leaves": "(an empty name leaves",
    r"\bclasses=(\{\.\.\.\}|(?= maps))": "--map-class",
    r"\bworkers=(?= maps)": "--map-worker",
    r"\bworker=\[[^\]]*\]": "--worker once for each",
    r"\badd_classes=True": "--add-classes",
    r"[Gg]ive classes=? to make one|To make one, give classes=": "`ds-widget import` makes one",
    r"(?<![\w?&'/-])(item|worker|label|format|sheet|encoding|table)=(?=['\"\d])": r"--\1 ",
    r"(?<![\w?&'/-])(item|worker|label|format|sheet|encoding|table)=(?!\w)": r"--\1",
}
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def with_flags(message: str) -> str:
    """Word one of the library's messages for the command line.

    >>> with_flags("Say which, as in label='topic'.")
    "Say which, as in --label 'topic'."
    """
    for keyword, flag in _FLAGS.items():
        message = re.sub(keyword, flag, message)
    return message


def tell(message: str, kind: str = "notice") -> None:
    """Print a notice or an error."""
    tqdm.write(f"ds-widget: {kind}: {_inert(with_flags(message))}", file=sys.stderr)


def show(text: str) -> None:
    """Print a result in UTF-8, as the tables are, whatever the locale."""
    sys.stdout.buffer.write(f"{_inert(text)}\n".encode(errors="backslashreplace"))


def progress(doing: str, total: int | None, **options: Any) -> Any:
    """Return a bar that shows on a terminal, once the work has taken a second."""
    return tqdm(desc=doing, total=total, delay=1, leave=False, disable=None, **options)


def steps(total: int) -> Any:
    """Return a bar for work that reads a file, and then goes on in a few large steps."""
    return progress("Working", total, bar_format="{desc} {bar:20} step {n} of {total} done")


def _inert(text: str) -> str:
    """Spell out control characters, so that a file's text cannot steer the terminal."""
    return _CONTROLS.sub(lambda match: repr(match[0])[1:-1], text)
