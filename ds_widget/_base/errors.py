"""The exceptions and the warning that users can meet."""

import difflib
from collections.abc import Iterable
from itertools import islice

from ds_widget._base.messages import Fix, message_of


class Error(Exception):
    """The base of every error that a user can cause. Its text is its `cause` and its `fixes`."""

    @property
    def cause(self) -> str:
        """What is the matter."""
        return message_of(self).cause

    @property
    def fixes(self) -> list[Fix]:
        """The advice that depends on where the user is: in code, at a screen or in a terminal."""
        return message_of(self).fixes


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
