"""What the estimators return, beside the probabilities."""

import numpy as np
import pandas as pd

from ds_widget._model.answers import NONE, Codes, Floats
from ds_widget._model.arrays import blocks
from ds_widget._tables.coding import Coded
from ds_widget._tables.items import TIE, labels_of


def winners(probabilities: Floats) -> Codes:
    """Return each row's likeliest class; of several that differ by rounding alone, the first."""
    codes = np.full(len(probabilities), NONE)
    for block in blocks(*probabilities.shape):
        part = probabilities[block].T.copy()
        codes[block] = (part >= part.max(axis=0) - TIE).argmax(axis=0)
    return codes


def label_series(coded: Coded, probabilities: Floats) -> pd.Series:
    """Return each item's label, missing for an item with no answer."""
    codes = np.where(coded.answers.per_item() > 0, winners(probabilities), NONE)
    labels = labels_of(coded.classes, codes)
    return pd.Series(labels, index=coded.items, name="label")


def confusion_table(classes: pd.Index, confusion: Floats) -> pd.DataFrame:
    """Return `confusion_matrix()`: the true class in rows, the answer in columns."""
    return pd.DataFrame(confusion, index=classes.rename("true"), columns=classes.rename("answer"))
