"""How much one link may ask of the server. docs/colleagues.md lists these."""

import time

LARGEST_MESSAGE = 100_000  # bytes: the longest note fits, however it is escaped
MOST_PAGES = 8  # open at once
RATE, BURST = 50, 500  # messages a second, and at once: a page returns with its whole outbox
GREETING_SECONDS = 10  # in which a connection must show its token


class Allowance:
    """A token bucket. Refused messages run up a debt, which tells a flood from a busy page."""

    def __init__(self) -> None:
        self._left: float = BURST
        self._debt: float = 0
        self._at = time.monotonic()

    @property
    def flooded(self) -> bool:
        return self._debt > BURST

    def take(self) -> bool:
        """Count a message, and say whether it is allowed."""
        now = time.monotonic()
        earned, self._at = (now - self._at) * RATE, now
        self._left, self._debt = min(BURST, self._left + earned), max(0, self._debt - earned)
        allowed = self._left >= 1
        self._left -= allowed
        self._debt += not allowed
        return allowed
