"""The exceptions and the warning that users can meet."""

import difflib
from collections.abc import Iterable
from itertools import islice


class Error(Exception):
    """The base of every error that a user can cause."""


class InputError(Error, ValueError):
    """An argument, a frame or a file is wrong. Nothing was changed."""


class StoreError(Error):
    """The project's file or database cannot be read or written just now."""


class NoProjectError(InputError, StoreError):
    """The location holds no project yet, and no classes were given to make one."""


class Notice(UserWarning):
    """The call worked, and did something that the user should know of."""


def listing(values: Iterable[object], limit: int = 8) -> str:
    """Name the first few values, for a message."""
    shown = [repr(value) for value in islice(values, limit + 1)]
    return ", ".join(shown[:limit]) + (", ..." if len(shown) > limit else "")


def did_you_mean(value: object, known: Iterable[object]) -> str:
    """Return a sentence that names the nearest known value, or nothing."""
    by_text = {str(other).casefold(): other for other in islice(known, 5000)}
    close = difflib.get_close_matches(str(value).casefold(), by_text, n=1, cutoff=0.75)
    return f" Did you mean {by_text[close[0]]!r}?" if close else ""
