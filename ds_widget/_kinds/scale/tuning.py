"""The constants of the scale's model. docs/scale-model.md says which data chose them."""

from dataclasses import dataclass

Habits = tuple[float, float, float, float, float]  # as in `habits.py`


@dataclass(frozen=True)
class ScaleTuning:
    """A spread is the standard deviation of a normal prior."""

    stranger: Habits = (0.0, 0.3, 2.0, 0.0, 0.0)
    crowd_spread: Habits = (1.0, 1.0, 1.0, 0.2, 0.1)  # of the crowd's habits, around a stranger's
    spread: float = 0.4  # of a person's around the crowd's
    lapse: float = 0.005  # the share of anybody's ratings that has nothing to do with the item
    rare: float = 0.06  # a step with less of the votes is given about as rarely as it has been


SCALE = ScaleTuning()
