"""The steps in which a load passes through the answers."""

from collections.abc import Iterator

EXACT = 400  # the latest answers are taken one at a time
GROWTH = 0.1  # a step's length, as a share of the way to the nearer end
FIRST_STEPS = 200  # the first step takes one such part of the answers
UNFINISHED = 1500  # in one step, the most items to judge that have more answers to come
SETTLING_WORK = 500_000  # answers that may be judged again before the latest ones
MAX_SWEEPS = 10


def step_ends(n: int) -> Iterator[int]:
    """Yield where each step over `n` older answers ends.

    Steps grow, and then shrink again: the latest workers' history stays as fine as it was.
    """
    done = 0
    while done < n:
        early = max(GROWTH * done, n / FIRST_STEPS)
        late = GROWTH * (n - done + EXACT // 10)
        done = min(done + 1 + int(min(early, late)), n)
        yield done


def settling_sweeps(n: int) -> int:
    """Return how often `n` older answers are judged again. The more there are, the less it helps."""
    return min(SETTLING_WORK // max(n, 1), MAX_SWEEPS)
