"""The tables of a question with tags, where they differ from those of classes."""

from itertools import compress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ds_widget._base.records import STATUS_NAMES, Status
from ds_widget._kinds.tags.space import OUTCOMES, chosen, sureness_of
from ds_widget._model.answers import Codes, Floats, Mask
from ds_widget._model.arrays import TIE


def tag_labels(tags: pd.Index, holds: Mask, known: Mask | bool = True) -> NDArray[np.object_]:
    """Turn rows of (items, tags) into tuples of tags, and into None where they are not `known`."""
    names = tags.tolist()
    tuples = (tuple(compress(names, row)) for row in holds.tolist())
    return np.where(known, np.fromiter(tuples, object, len(holds)), np.array(None))


def tag_consensus_table(
    items: pd.Index, tags: pd.Index, probabilities: Floats, n_labels: Codes, status: Codes
) -> pd.DataFrame:
    """Return `consensus()`. The probability is that of the least sure tag."""
    labelled, least = status != Status.UNLABELLED, sureness_of(probabilities).min(axis=1)
    columns = {
        "label": tag_labels(tags, chosen(probabilities), labelled),
        "probability": np.where(labelled, least, np.nan),
        "n_annotations": n_labels,
        "status": pd.Index(STATUS_NAMES).take(status),
        "tie": labelled & (least <= 0.5 + TIE),
    }
    return pd.DataFrame(columns, index=items)


def tag_gold_table(
    items: pd.Index, tags: pd.Index, gold: Mask, held_out: Floats, answered: Mask
) -> pd.DataFrame:
    """Return `gold()`, from the probabilities with each item's own gold answer withheld."""
    crowd = chosen(held_out)
    columns = {
        "label": tag_labels(tags, gold),
        "crowd_label": tag_labels(tags, crowd, answered),
        "crowd_probability": np.where(answered, sureness_of(held_out).min(axis=1), np.nan),
        "agrees": pd.arrays.BooleanArray((crowd == gold).all(axis=1), ~answered),
    }
    return pd.DataFrame(columns, index=items)


def outcome_table(tags: pd.Index, outcomes: Floats) -> pd.DataFrame:
    """Return `confusion_matrix()`: a row for each tag, and a column for each outcome."""
    columns = pd.Index(OUTCOMES, name="outcome")
    return pd.DataFrame(outcomes, index=tags.rename("tag"), columns=columns)
