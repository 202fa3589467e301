"""The flags that a worker can get, as the screen and the tables word them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Flag:
    """A warning about a worker. "{other}" in the sentence stands for the worker `other`."""

    name: str
    sentence: str
    other: int | None = None


GUESSING = Flag(
    "guessing",
    "Their answers match the others' about as often as chance would, "
    "as if picked at random or always the same.",
)
DRIFTING = Flag(
    "drifting", "Their recent answers match the others' much less often than their earlier ones."
)
COPYING = Flag(
    "copying", "They make the same mistakes as {other} far more often than chance would explain."
)
FAVOURS_A_SIDE = Flag(
    "favours a side",
    "They choose the candidate on one side far more often than its merits would explain.",
)
LITTLE_OVERLAP = Flag(
    "too little overlap",
    "Too few of their answers can be checked against another worker or gold, "
    "so their accuracy is not known yet.",
)
