"""What a project knows of one question's answers beyond their labels."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import pandas as pd

from ds_widget._model.answers import Answers, Codes, Mask

Rows = Iterable[Mapping[str, Any]]  # each item's cells, by column; a removed item has none


class AnswerFacts(NamedTuple):
    """A copy, so it can be used outside the project's lock."""

    answers: Answers  # those that count, and those of excluded workers
    mirrored: Codes  # by answer: 1 if its item was shown mirrored, 0 if not, NONE if not shuffled
    both_ways: (
        Codes  # a row for each item that a model saw twice: item, worker, two labels as shown
    )
    gold: Codes
    workers: pd.Index
    is_model: Mask
    is_excluded: Mask
    items: Any  # what `Results.read_items` made of them
