"""Which errors may pass, and how long to wait. It follows the clients of OpenAI and Anthropic."""

import email.utils
import math
import random
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ds_widget._base.errors import Error, InputError

FIRST_WAIT, LONGEST_WAIT = 0.5, 8.0  # seconds before a retry
LONGEST_ASKED_WAIT = 120.0  # a server that asks for more is not waited for

_PASSING_STATUSES = (408, 409, 429)  # and every one from 500
_PASSING_NAME = re.compile(
    r"Timeout|Connect|RateLimit|Retryable|Overloaded|Unavailable|Throttl|RemoteProtocol"
    r"|NetworkError|IncompleteRead|ServerDisconnected|URLError"
)
_LASTING_NAME = re.compile(r"FinishReasonError")  # the reply came, and was cut off or filtered
_RATE_LIMIT = re.compile(r"\b429\b|rate.?limit|too.?many.?requests", re.IGNORECASE)
_NO_CREDIT = re.compile(r"insufficient_quota|billing_(?:hard_limit|not_active)")
_OTHER_LOOP = re.compile(r"different (?:event )?loop|Event loop is closed")


class SetUpError(InputError):
    """No call can succeed until the user changes something, so the run stops at once."""


@dataclass(frozen=True)
class Fault:
    """What an exception says about trying again."""

    may_pass: bool | None  # None, if it does not say
    is_rate_limit: bool = False
    asked_wait: float = 0.0  # seconds
    is_other_loop: bool = False  # an async client's connection belongs to another event loop

    @classmethod
    def of(cls, error: BaseException) -> "Fault":
        """Judge an error by the first in its chain of causes that says anything."""
        if any(_OTHER_LOOP.search(str(each)) for each in _chain(error, with_context=True)):
            return cls(True, is_other_loop=True)
        faults = map(cls._of_one, _chain(error, with_context=False))
        return next((fault for fault in faults if fault.may_pass is not None), cls(None))

    @classmethod
    def _of_one(cls, error: BaseException) -> "Fault":
        names = " ".join(each.__name__ for each in type(error).__mro__)
        status, headers = _status_of(error), _headers_of(error)
        wait = _asked_wait(headers)
        is_limit = status == 429 if status else bool(_RATE_LIMIT.search(f"{names} {error}"))
        if headers.get("x-should-retry") in ("true", "false"):
            may_pass = headers["x-should-retry"] == "true"
        elif lacks_credit(error):
            may_pass = False
        elif status:
            may_pass = status in _PASSING_STATUSES or status >= 500
        elif isinstance(error, InputError) or _LASTING_NAME.search(names):
            may_pass = False
        elif is_limit or _PASSING_NAME.search(names):
            may_pass = True
        else:
            return cls(None)
        return cls(may_pass, may_pass and (is_limit or wait > 0), wait if may_pass else 0.0)

    @property
    def is_too_long(self) -> bool:
        return self.asked_wait > LONGEST_ASKED_WAIT

    def pause(self, n_failed: int) -> float:
        """Return the seconds to wait: as the server asks, or else doubling with each failure."""
        doubled = min(FIRST_WAIT * 2.0 ** min(n_failed - 1, 30), LONGEST_WAIT)
        return self.asked_wait or doubled * random.uniform(0.75, 1)

    def in_words(self, error: BaseException) -> str:
        """Describe the error, with what to do where its own words do not say."""
        if self.is_other_loop:
            return "The async client was used outside label_with. Make a new one just for it."
        wait = f" The server asks for a wait of {self.asked_wait / 60:,.0f} minutes."
        name = "" if isinstance(error, Error) else f"{type(error).__name__}: "
        return f"{name}{error}{wait * self.is_too_long}"


def lacks_credit(error: BaseException) -> bool:
    """Whether an error says that the money is spent. OpenAI sends that as a rate limit."""
    return bool(_NO_CREDIT.search(f"{getattr(error, 'code', '')} {error}"))


def _chain(error: BaseException | None, *, with_context: bool) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or (error.__context__ if with_context else None)


def _status_of(error: BaseException) -> int | None:
    for holder in (error, getattr(error, "response", None)):
        for name in ("status_code", "status", "code"):
            if isinstance(status := getattr(holder, name, None), int) and 400 <= status < 600:
                return status
    return None


def _headers_of(error: BaseException) -> dict[str, str]:
    for holder in (getattr(error, "response", None), error):
        headers: Any = getattr(holder, "headers", None)
        if hasattr(headers, "items"):
            return {str(name).lower(): str(value) for name, value in headers.items()}
    return {}


def _asked_wait(headers: dict[str, str]) -> float:
    """Read Retry-After in milliseconds, in seconds or as a date."""
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with suppress(ValueError):
            if 0 < (seconds := float(headers.get(name, "")) / per_second) < math.inf:
                return seconds
    with suppress(ValueError, OverflowError):
        if date := email.utils.parsedate_tz(headers.get("retry-after", "")):
            return max(email.utils.mktime_tz(date) - time.time(), 0.0)
    return 0.0
