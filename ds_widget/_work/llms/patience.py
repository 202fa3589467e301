"""Decides when a function has failed so often that the run should stop."""

from ds_widget._base.errors import InputError
from ds_widget._work.llms.no_answer import Refusal
from ds_widget._work.llms.retrying import Fault

GIVE_UP = 10  # failures in a row


class Patience:
    """Counts failures in a row, and tells a broken function from a stretch of bad items."""

    def __init__(self) -> None:
        self.in_a_row = 0
        self._strikes = 0.0
        # A function that fails on many items and answers the others earns longer stretches.
        self._allowed = float(GIVE_UP)
        self._has_answered = False

    @property
    def is_doubtful(self) -> bool:
        """Whether the next items should come from elsewhere in the queue."""
        return self.in_a_row >= GIVE_UP / 2

    @property
    def is_spent(self) -> bool:
        return self._strikes >= self._allowed

    def answered(self) -> None:
        self._allowed = min(self._allowed + self._strikes, 10 * GIVE_UP)
        self.in_a_row, self._strikes, self._has_answered = 0, 0.0, True

    def failed(self, error: Exception, *, as_before: bool) -> None:
        """Count a call that gave no answer. `as_before`: its items failed in an earlier run."""
        fault = Fault.of(error)
        self.in_a_row += 1
        if fault.is_too_long:
            self._strikes = self._allowed
        elif fault.may_pass:  # it has been tried several times
            self._strikes += 2 * self._allowed / GIVE_UP
        elif isinstance(error, Refusal):
            self._strikes += 0 if self._has_answered or as_before else 0.5
        elif not (as_before and isinstance(error, InputError)):
            self._strikes += 1
