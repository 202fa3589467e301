"""The constants of learning from content. docs/content.md says on which data they were chosen."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ContentTuning:
    """The constants, by the step that reads them."""

    # The classifier
    text_penalty: float = 2.0  # of the ridge, on rows of length 1
    folds: tuple[int, int] = (5, 10)  # for much text, and for little

    # The prior
    gate: float = 2.5  # the z-score from which the content is believed
    fading: int = 3  # answers on an item, beyond which the content's weight falls in proportion

    # Routing
    random_every: int = 4  # one unlabelled item in so many is served at random


CONTENT = ContentTuning()
