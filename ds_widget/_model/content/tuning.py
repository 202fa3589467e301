"""The constants of learning from content. docs/content.md says on which data they were chosen."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ContentTuning:
    """The constants, by the step that reads them."""

    # The classifier
    least_items: int = 20  # with an answer and features, before anything is learnt
    text_penalty: float = 2.0  # of the ridge, on rows of length 1
    folds: tuple[int, int] = (5, 10)  # for much text, and for little

    # The prior
    gate: float = 2.5  # the z-score from which the content is believed
    strong: float = 4.0  # and from which it also helps to rate the workers, and is learnt again
    slope_spread: float = 2.0  # of the normal prior on the log-odds for a standard deviation
    anchors: float = 30.0  # items with two people or gold, at which workers' ratings count half
    weight: float = 0.9  # of the content's log-odds in the consensus
    fading: int = 3  # answers on an item, beyond which that weight falls in proportion
    colleague_answers: int = 10  # with fewer from everybody else, a person works alone

    # Routing
    random_every: int = 4  # one unlabelled item in so many is served at random


CONTENT = ContentTuning()
