"""Every tuned constant of the tags model. docs/tags-model.md says how they were chosen."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TagTuning:
    """A spread is the standard deviation of a normal prior on log-odds."""

    # People. Each pair is for adding a tag that is absent, and for finding one that is present.
    stranger_recall: float = 0.8
    stranger_false: float = 0.15  # of the ticks that a tag gets
    crowd_spread: tuple[float, float] = (1.0, 0.5)
    tag_spread: tuple[float, float] = (0.7, 0.4)
    worker_spread: tuple[float, float] = (0.7, 0.7)

    # The prior on each tag
    vote_anchor: float = 0.08  # the part of a tag's share that stays where the vote put it
    models_spread: float = 1.0  # of what the models' vote says, on all tags
    models_tag_spread: float = 0.7  # and on each one
    share_kept: float = 0.25  # the part of the log-odds of a tag's share that is not tempered

    clear_majority: float = 0.55  # of people's votes, weighted by skill: rarity cannot undo it


TAG_TUNING = TagTuning()
