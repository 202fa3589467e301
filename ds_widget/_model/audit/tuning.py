"""Every tuned constant of the audit. docs/quality.md says on which data they were chosen."""

from dataclasses import dataclass


@dataclass(frozen=True)
class AuditTuning:
    """The constants, by the part that reads them. A spread is the scale of a prior."""

    # Recalibration
    sharpness_spread: float = 0.35  # of the logarithm of what multiplies the log-odds
    own_answers: float = 90.0  # audited, at which a correction for one worker is half believed

    # The interval
    offset_spread: float = 1.5  # of a Cauchy prior on real less stated log-odds; the sample decides
    slope_spread: float = 0.4  # of the slope of real log-odds on stated ones, around 1
    # The mean and spread of what labels have gained since the sample beyond the stated log-odds,
    # in parts of the stated gain. That is a cautious one.
    drift: tuple[float, float] = (0.5, 0.8)
    gold_mistakes: tuple[float, float] = (0.2, 6.0)  # a beta prior: wrong and right gold


AUDIT = AuditTuning()
