"""Every tuned constant of the scale's model. docs/benchmarks.md has the data that chose them."""

from dataclasses import dataclass

Habits = tuple[float, float, float, float]  # lean, log of the noise, log-odds of a lapse, stretch


@dataclass(frozen=True)
class ScaleTuning:
    """Lengths are in quarters of the scale. A spread is the standard deviation of a prior."""

    least_quarter: float = 0.75  # steps: a scale of two or three is no easier for being short

    # People
    stranger: Habits = (0.0, -0.4, -3.0, 0.0)
    crowd_spread: Habits = (0.1, 1.0, 1.0, 0.02)  # of the crowd's habits, around a stranger's
    bell_spread: Habits = (0.45, 0.3, 1.5, 0.08)  # of a person's, around the crowd's
    peak_spread: Habits = (0.35, 0.7, 1.0, 0.22)  # the same where the noise is peaked
    row_answers: float = 15.0  # pseudo-answers that draw each row of a matrix to the habits
    row_growth: float = 5.0  # and so many more for each answer that the habits were fitted to
    likelihood_fall: float = 1.0  # below its best, at which the habits and shares stay as they are

    # The steps' shares
    share_smoothing: float = 20.0  # the penalty on the squared third differences of their logs

    # Models
    models: Habits = (0.0, -0.2, -3.0, 0.0)  # all together, as they err around the true step
    models_spread: Habits = (0.5, 0.7, 1.0, 0.2)
    model_lean_spread: float = 0.5  # of each model's own lean
    model_weight_spread: float = 1.0  # of the logarithm of its weight in the models' mean
    step_spread: float = 0.5  # of the log-odds that each step gets whatever the models say

    # The label
    miss_cost: float = 2.5  # steps that a wrong label costs on top of its distance

    # Routing and review
    near_share: float = 0.1  # of the scale, and one step at least: answers this close nearly agree
    spread_weight: float = 0.5  # the steps of doubt for each further step between the answers


SCALE = ScaleTuning()
